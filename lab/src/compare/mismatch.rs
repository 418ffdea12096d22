//! The ways in which two states or screens differ.

use std::fmt;

use serde_json::{Value as JsonValue, json};
use zztbox_devices::video::{Cell, Screen};
use zztbox_game::state::{Actor, State, Value, element_name};
use zztbox_game::{Fault, Rest};
use zztbox_roms::catalogue::Family;

use crate::Moment;
use crate::field::{Field, Json, Part, View};

const PLAYER_GLYPH: u8 = 2;
const BOARD_COLUMNS: usize = 60;
const LONGEST_QUOTE: usize = 70;

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub field: Field,
    pub subject: Subject,
    pub values: [JsonValue; 2],
    /// The values in words.
    pub words: [String; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Game,
    Stat(Actor),
    /// A stat of which only traces tell.
    StatNumber(usize),
    Tile {
        x: usize,
        y: usize,
        element: String,
    },
    /// Counted from 1, so that on ZZT's screen they are the tile's.
    Cell {
        x: usize,
        y: usize,
    },
}

impl Subject {
    pub fn element(&self) -> Option<&str> {
        match self {
            Self::Stat(Actor { element, .. }) | Self::Tile { element, .. } => Some(element),
            _ => None,
        }
    }

    /// Whether it is the same one, though it may have moved or changed.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stat(a), Self::Stat(b)) => a.index == b.index,
            (Self::Tile { x, y, .. }, Self::Tile { x: other_x, y: other_y, .. }) => {
                (x, y) == (other_x, other_y)
            }
            _ => self == other,
        }
    }
}

impl Mismatch {
    pub(super) fn in_words(field: Field, words: [String; 2]) -> Self {
        Self { field, subject: Subject::Game, values: words.clone().map(JsonValue::from), words }
    }

    /// Such as `stat 1 (object at 20,5): p1`.
    pub fn name(&self) -> impl fmt::Display {
        let name = self.field.name;
        fmt::from_fn(move |f| match &self.subject {
            Subject::Game => write!(f, "{}", self.field),
            Subject::Stat(actor) => write!(f, "{actor}: {name}"),
            Subject::StatNumber(index) => write!(f, "stat {index}: {name}"),
            Subject::Tile { x, y, element } => write!(f, "tile {x},{y} ({element}): {name}"),
            Subject::Cell { x, y } => write!(f, "{name} at {x},{y}"),
        })
    }
}

/// Collects the mismatches of one moment.
pub(super) struct Judge<'a> {
    pub family: Family,
    pub ignored: &'a [Field],
    pub found: Vec<Mismatch>,
}

impl<'a> Judge<'a> {
    pub fn new(family: Family, ignored: &'a [Field]) -> Self {
        Self { family, ignored, found: Vec::new() }
    }

    pub fn moments(mut self, [a, b]: [&Moment; 2]) -> Vec<Mismatch> {
        let is_alike = match (&a.rest, &b.rest) {
            (Ok(a), Ok(b)) => (*a == Rest::Cycle) == (*b == Rest::Cycle),
            (Err(a), Err(b)) => a.cause.is_like(b.cause),
            _ => false,
        };
        if !is_alike {
            self.found
                .push(Mismatch::in_words(Field::ENGINE, [a, b].map(|each| conduct(&each.rest))));
        }
        if a.rest.is_err() || b.rest.is_err() {
            return self.found;
        }
        if let (Some(a), Some(b)) = (&a.state, &b.state)
            && a != b
        {
            self.states([a, b], Some(a));
        }
        // Screen and speaker would only repeat what the state has shown.
        if self.found.is_empty() && a.screen.cells != b.screen.cells {
            self.screens([&a.screen, &b.screen], a.state.as_ref());
        }
        if self.found.is_empty() && a.tones != b.tones {
            self.add(Field::TONES, || Subject::Game, [json!(a.tones), json!(b.tones)]);
        }
        self.found
    }

    /// `whole` is the side that can name a stat.
    pub fn states(&mut self, [a, b]: [&dyn View; 2], whole: Option<&State>) {
        self.record([a, b], Part::Top, || Subject::Game);
        // These drift with any difference, so they tell the least.
        let drifting: Vec<_> =
            self.found.extract_if(.., |each| matches!(each.field.name, "seed" | "tick")).collect();
        self.record([a, b], Part::World, || Subject::Game);
        if !self.found.iter().any(|each| each.field.name == "board") {
            self.stats([a, b], whole);
            self.tiles([a, b]);
            self.record([a, b], Part::BoardInfo, || Subject::Game);
        }
        self.record([a, b], Part::Sound, || Subject::Game);
        self.found.extend(drifting);
    }

    fn stats(&mut self, [a, b]: [&dyn View; 2], whole: Option<&State>) {
        let Some(counts) = a.stat_count().zip(b.stat_count()) else { return };
        if counts.0 != counts.1 {
            self.add(Field::STAT_COUNT, || Subject::Game, [counts.0.into(), counts.1.into()]);
        }
        for index in 0..counts.0.min(counts.1) {
            let actor = || whole.and_then(|state| state.actor(index));
            self.record([a, b], Part::Stat(index), || {
                actor().map_or(Subject::StatNumber(index), Subject::Stat)
            });
        }
    }

    fn tiles(&mut self, [a, b]: [&dyn View; 2]) {
        let ((columns, rows), other, family) = (a.extent(), b.extent(), self.family);
        for y in 0..rows.min(other.1) {
            for x in 0..columns.min(other.0) {
                let (a, b) = (a.tile(x, y), b.tile(x, y));
                let subject = || Subject::Tile {
                    x,
                    y,
                    element: element_name(family, a[0].unwrap_or_default()),
                };
                for (index, field) in
                    [Field::TILE_ELEMENT, Field::TILE_COLOR].into_iter().enumerate()
                {
                    if let Some((a, b)) = a[index].zip(b[index]).filter(|(a, b)| a != b) {
                        self.add(field, subject, [a.into(), b.into()]);
                    }
                }
            }
        }
    }

    fn record(&mut self, [a, b]: [&dyn View; 2], part: Part, subject: impl Fn() -> Subject) {
        for (field, values) in part.fields().zip(a.values(part).zip(b.values(part))) {
            if let (Some(a), Some(b)) = values
                && !is_same(field, &a, &b)
            {
                self.add(field, &subject, [a, b].map(|value| json!(Json(value))));
            }
        }
    }

    fn screens(&mut self, [a, b]: [&Screen; 2], state: Option<&State>) {
        let is_paused = state.map_or_else(|| a.text().contains("Paus"), |state| state.paused);
        if (a.columns, a.rows) != (b.columns, b.rows) {
            let sizes =
                [a, b].map(|screen| format!("{} by {}", screen.columns, screen.rows).into());
            return self.add(Field::SCREEN, || Subject::Game, sizes);
        }
        for (index, cells) in a.cells.iter().zip(&b.cells).enumerate().filter(|(_, (a, b))| a != b)
        {
            let (x, y) = (index % a.columns + 1, index / a.columns + 1);
            let is_sidebar = self.family == Family::Zzt && x > BOARD_COLUMNS;
            let cells: [&Cell; 2] = cells.into();
            // The blink starts from whatever was on the stack.
            let blinks = is_paused && cells.iter().any(|cell| cell.character == PLAYER_GLYPH);
            if !blinks && (!is_sidebar || state.is_none()) {
                let describe = |cell: &Cell| {
                    format!("{} ({}) in colour {}", cell.glyph(), cell.character, cell.attribute)
                        .into()
                };
                let field = if is_sidebar { Field::SIDEBAR } else { Field::SCREEN };
                self.add(field, || Subject::Cell { x, y }, cells.map(describe));
            }
        }
    }

    fn add(&mut self, field: Field, subject: impl Fn() -> Subject, values: [JsonValue; 2]) {
        if !self.ignored.contains(&field) {
            let words = self.words(field, &values);
            self.found.push(Mismatch { field, subject: subject(), values, words });
        }
    }

    fn words(&self, field: Field, values: &[JsonValue; 2]) -> [String; 2] {
        let texts = values.each_ref().map(|value| value.as_str().unwrap_or_default());
        let same_lines =
            texts[0].split('\n').zip(texts[1].split('\n')).take_while(|(a, b)| a == b).count();
        values.each_ref().map(|value| match value {
            JsonValue::Number(number) if field.name.ends_with("element") => {
                let element = number.as_u64().and_then(|number| number.try_into().ok());
                element.map_or(number.to_string(), |element| {
                    format!("{} ({element})", element_name(self.family, element))
                })
            }
            JsonValue::String(code) if field.name == "code" => {
                match code.split('\n').nth(same_lines) {
                    Some(line) => format!("line {}: {}", same_lines + 1, shorten(line)),
                    None => format!("no line {}", same_lines + 1),
                }
            }
            JsonValue::String(cell) if [Field::SCREEN, Field::SIDEBAR].contains(&field) => {
                cell.clone()
            }
            _ => shorten(&value.to_string()),
        })
    }
}

/// A port may hold the seed in a signed number.
fn is_same(field: Field, a: &Value, b: &Value) -> bool {
    a == b
        || matches!((a, b), (Value::Number(a), Value::Number(b)) if field.name == "seed" && a.abs_diff(*b) == 1 << 32)
}

fn shorten(text: &str) -> String {
    text.char_indices()
        .nth(LONGEST_QUOTE)
        .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

pub(super) fn conduct(rest: &Result<Rest, Fault>) -> String {
    match rest {
        Ok(Rest::Cycle) => "ends the cycle".into(),
        Ok(Rest::Waiting { .. }) => "waits for a key".into(),
        Err(fault) => fault.to_string(),
    }
}
