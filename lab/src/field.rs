//! The names of what is compared, and one way to look at an engine's state or a trace's.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};
use zztbox_game::state::{BoardInfo, Kind, Record, Sound, Stat, State, Value, World};

/// A record in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Top,
    World,
    BoardInfo,
    Sound,
    Stat(usize),
}

impl Part {
    /// Those that a state has one of, under their own names.
    pub const NESTED: [Self; 3] = [Self::World, Self::BoardInfo, Self::Sound];

    pub fn name(self) -> &'static str {
        match self {
            Self::Top => "",
            Self::World => "world",
            Self::BoardInfo => "board_info",
            Self::Sound => "sound",
            Self::Stat(_) => "stats",
        }
    }

    pub fn kinds(self) -> &'static [(&'static str, Kind)] {
        match self {
            Self::Top => State::FIELDS,
            Self::World => World::FIELDS,
            Self::BoardInfo => BoardInfo::FIELDS,
            Self::Sound => Sound::FIELDS,
            Self::Stat(_) => Stat::FIELDS,
        }
    }

    pub fn fields(self) -> impl Iterator<Item = Field> {
        self.kinds().iter().map(move |&(name, _)| Field { group: self.name(), name })
    }
}

/// Such as `tick` or `stats.p1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    group: &'static str,
    pub name: &'static str,
}

impl Field {
    /// Whether the engine ends a cycle, waits for a key, or fails.
    pub const ENGINE: Self = Self::alone("engine");
    pub const KEYS: Self = Self::alone("keys");
    pub const STAT_COUNT: Self = Self { group: "stats", name: "count" };
    pub const TILE_ELEMENT: Self = Self { group: "tiles", name: "element" };
    pub const TILE_COLOR: Self = Self { group: "tiles", name: "color" };
    /// The board's part of it.
    pub const SCREEN: Self = Self::alone("screen");
    pub const SIDEBAR: Self = Self::alone("sidebar");
    pub const TONES: Self = Self::alone("tones");

    const fn alone(name: &'static str) -> Self {
        Self { group: "", name }
    }

    /// All that a state has.
    pub fn of_state() -> impl Iterator<Item = Self> {
        let records = [Part::Top].into_iter().chain(Part::NESTED).chain([Part::Stat(0)]);
        records.flat_map(Part::fields).chain([
            Self::STAT_COUNT,
            Self::TILE_ELEMENT,
            Self::TILE_COLOR,
        ])
    }

    /// Those that an engine's state has: ZZT and Super ZZT each lack some.
    pub(crate) fn held_by(state: &State) -> Vec<Self> {
        let lacks = |field: &Self| {
            Part::NESTED.into_iter().any(|part| {
                let index = part.fields().position(|other| other == *field);
                index.is_some_and(|index| View::values(state, part).nth(index).flatten().is_none())
            })
        };
        Self::of_state().filter(|field| !lacks(field)).collect()
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.group, if self.group.is_empty() { "" } else { "." }, self.name)
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The fields that a name stands for, `stats.p1` or all of `stats`, and that name.
#[derive(Clone, Debug)]
pub struct Named(pub Vec<Field>, pub String);

impl FromStr for Named {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let all = || Field::of_state().chain([Field::SCREEN, Field::SIDEBAR, Field::TONES]);
        let name = name.trim().to_lowercase();
        let is_named =
            |field: &Field| !name.is_empty() && field.group == name || field.to_string() == name;
        let fields = Vec::from_iter(all().filter(is_named));
        if fields.is_empty() {
            return Err(format!("the fields are {}", list(&Vec::from_iter(all()))));
        }
        Ok(Self(fields, name))
    }
}

/// Such as `tick, world (health, ammo)`.
pub fn list(fields: &[Field]) -> String {
    let group = |fields: &[Field]| {
        let names = Vec::from_iter(fields.iter().map(|field| field.name)).join(", ");
        match fields {
            [only] => only.to_string(),
            [Field { group: "", .. }, ..] | [] => names,
            [first, ..] => format!("{} ({names})", first.group),
        }
    };
    Vec::from_iter(fields.chunk_by(|a, b| a.group == b.group).map(group)).join(", ")
}

pub(crate) type Values<'a> = Box<dyn Iterator<Item = Option<Value<'a>>> + 'a>;

/// `None` is what it does not tell.
pub(crate) trait View {
    /// In the order of the part's fields.
    fn values(&self, part: Part) -> Values<'_>;
    fn stat_count(&self) -> Option<usize>;
    /// Columns and rows, with the edge.
    fn extent(&self) -> (usize, usize);
    /// Its element and its colour.
    fn tile(&self, x: usize, y: usize) -> [Option<u8>; 2];
}

impl View for State {
    fn values(&self, part: Part) -> Values<'_> {
        match part {
            Part::Top => Box::new(Record::values(self)),
            Part::World => Box::new(self.world.values()),
            Part::BoardInfo => Box::new(self.board_info.values()),
            Part::Sound => Box::new(self.sound.iter().flat_map(Sound::values)),
            Part::Stat(index) => Box::new(self.stats[index].values()),
        }
    }

    fn stat_count(&self) -> Option<usize> {
        Some(self.stats.len())
    }

    fn extent(&self) -> (usize, usize) {
        let (width, height) = self.tiles.size();
        (width + 2, height + 2)
    }

    fn tile(&self, x: usize, y: usize) -> [Option<u8>; 2] {
        self.tiles.get(x, y).map_or([None; 2], |tile| [Some(tile.element), Some(tile.color)])
    }
}

/// A value as JSON has it.
pub(crate) struct Json<'a>(pub Value<'a>);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::Number(number) => serializer.serialize_i64(*number),
            Value::Bool(bool) => serializer.serialize_bool(*bool),
            Value::Text(text) => serializer.serialize_str(&text.to_string()),
            Value::Bytes(bytes) => serializer.collect_seq(bytes.iter()),
            Value::Texts(texts) => serializer.collect_seq(texts.iter().map(ToString::to_string)),
        }
    }
}
