//! Reading a trace, a line at a time, into the state that it tells of.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{BufRead, Read};

use serde_json::{Map, Value as Json};
use zztbox_game::state::{Kind, Text, Value};

use super::Input;
use crate::field::{Field, Part, Values, View};

const LONGEST_LINE: u64 = 16 << 20;
/// A stat's coordinates are bytes.
const SIDE: usize = 256;
const MOST_STATS: usize = 4096;
const OTHER_NAMES: &str = "keys, start_seed, lockstep, world, board_info, sound, stats, tiles";

#[derive(Debug, thiserror::Error)]
#[error("{name}: line {line}: {cause}")]
pub struct TraceError {
    name: String,
    line: usize,
    cause: String,
}

/// What a line says besides the state.
#[derive(Clone, Default)]
pub(crate) struct Line {
    pub cycle: Option<u64>,
    pub keys: Option<Vec<Input>>,
    pub start_seed: Option<u32>,
}

/// The values of a record that have been given.
type Known = Vec<Option<Value<'static>>>;

pub struct Reader {
    name: String,
    source: Box<dyn BufRead>,
    number: usize,
    /// `None` after the last.
    pub(crate) line: Option<Line>,
    is_in_lockstep: bool,
    pub(crate) fields: BTreeSet<Field>,
    top: Known,
    nested: [Known; 3],
    stats: Option<Vec<Known>>,
    tiles: Vec<[Option<u8>; 2]>,
    extent: (usize, usize),
}

impl Reader {
    /// Reads the first line. `name` is for messages.
    pub fn new(name: String, source: Box<dyn BufRead>) -> Result<Self, TraceError> {
        let mut reader = Self {
            name,
            source,
            number: 0,
            line: None,
            is_in_lockstep: true,
            fields: BTreeSet::new(),
            top: Known::new(),
            nested: Default::default(),
            stats: None,
            tiles: vec![[None; 2]; SIDE * SIDE],
            extent: (0, 0),
        };
        reader.advance()?;
        if reader.line.is_none() {
            return Err(reader.error("the trace has no cycle in it"));
        }
        Ok(reader)
    }

    /// Unless it has said otherwise.
    pub fn is_in_lockstep(&self) -> bool {
        self.is_in_lockstep
    }

    /// The seed that the current line gives.
    pub fn start_seed(&self) -> Option<u32> {
        self.line.as_ref()?.start_seed
    }

    pub(crate) fn error(&self, cause: impl ToString) -> TraceError {
        TraceError { name: self.name.clone(), line: self.number, cause: cause.to_string() }
    }

    pub(crate) fn advance(&mut self) -> Result<(), TraceError> {
        let before = self.line.take().and_then(|line| line.cycle);
        let Some(text) = self.next_text().map_err(|cause| self.error(cause))? else {
            return Ok(());
        };
        let line = self.read(&text).map_err(|cause| self.error(cause))?;
        if let Some((before, cycle)) = before.zip(line.cycle)
            && cycle != before + 1
            && cycle != 0
        {
            return Err(
                self.error(format!("cycle {cycle} follows {before}; each cycle has one line"))
            );
        }
        self.line = Some(line);
        Ok(())
    }

    /// The next line that is not blank.
    fn next_text(&mut self) -> Result<Option<String>, String> {
        loop {
            self.number += 1;
            let mut text = String::new();
            let mut limited = self.source.by_ref().take(LONGEST_LINE);
            match limited.read_line(&mut text).map_err(|error| error.to_string())? as u64 {
                0 => return Ok(None),
                LONGEST_LINE => return Err("it is longer than 16 MB".into()),
                _ if text.trim().trim_matches('\x1A').is_empty() => {}
                _ => return Ok(Some(text)),
            }
        }
    }

    fn read(&mut self, text: &str) -> Result<Line, String> {
        let json = serde_json::from_str(text.trim_end()).map_err(|error| {
            let cause = error.to_string().replace("at line 1 column", "at column");
            format!("{cause}; each line is one whole JSON object")
        })?;
        let Json::Object(mut object) = json else { return Err("it is not a JSON object".into()) };
        if object.contains_key("screen") {
            return Err("it shows only the screen of an engine that could not be probed".into());
        }
        let mut take = |name| object.remove(name).filter(|value| !value.is_null());
        let keys = take("keys").map(|keys| list(&keys, "keys")?.iter().map(input).collect());
        let start_seed = take("start_seed").map(|seed| number(&seed, "start_seed"));
        if let Some(lockstep) = take("lockstep") {
            self.is_in_lockstep &= boolean(&lockstep).ok_or("`lockstep` is true or false")?;
        }
        for (part, known) in Part::NESTED.into_iter().zip(&mut self.nested) {
            if let Some(record) = take(part.name()) {
                merge(known, part, members(&record, part)?, &mut self.fields)?;
            }
        }
        take("stats").map_or(Ok(()), |stats| self.read_stats(list(&stats, "stats")?))?;
        take("tiles").map_or(Ok(()), |tiles| self.read_tiles(list(&tiles, "tiles")?))?;
        // A line that leaves out its number is not taken to repeat the last one's.
        self.top.first_mut().into_iter().for_each(|cycle| *cycle = None);
        merge(&mut self.top, Part::Top, &object, &mut self.fields)?;
        let cycle = object.get("cycle").filter(|cycle| !cycle.is_null());
        Ok(Line {
            cycle: cycle.map(|cycle| number(cycle, "cycle")).transpose()?,
            keys: keys.transpose()?,
            start_seed: start_seed.transpose()?,
        })
    }

    fn read_stats(&mut self, stats: &[Json]) -> Result<(), String> {
        if stats.len() > MOST_STATS {
            return Err(format!("it has more than {MOST_STATS} stats"));
        }
        self.fields.insert(Field::STAT_COUNT);
        let known = self.stats.get_or_insert_default();
        known.resize_with(stats.len(), Known::new);
        for (index, (known, stat)) in known.iter_mut().zip(stats).enumerate() {
            let part = Part::Stat(index);
            merge(known, part, members(stat, part)?, &mut self.fields)?;
        }
        Ok(())
    }

    fn read_tiles(&mut self, tiles: &[Json]) -> Result<(), String> {
        for tile in tiles {
            let (x, y, element, color) = match bytes(tile).as_deref() {
                Some(&[x, y, element]) => (x, y, element, None),
                Some(&[x, y, element, color]) => (x, y, element, Some(color)),
                _ => return Err("a tile is [x, y, element, color], each from 0 to 255".into()),
            };
            let (x, y) = (usize::from(x), usize::from(y));
            self.tiles[x * SIDE + y] = [Some(element), color];
            self.extent = (self.extent.0.max(x + 1), self.extent.1.max(y + 1));
            self.fields
                .extend([Field::TILE_ELEMENT].into_iter().chain(color.map(|_| Field::TILE_COLOR)));
        }
        Ok(())
    }
}

impl View for Reader {
    fn values(&self, part: Part) -> Values<'_> {
        let known = match part {
            Part::Top => &self.top,
            Part::World => &self.nested[0],
            Part::BoardInfo => &self.nested[1],
            Part::Sound => &self.nested[2],
            Part::Stat(index) => &self.stats.as_deref().unwrap_or_default()[index],
        };
        Box::new(known.iter().map(|value| value.as_ref().map(Value::borrowed)))
    }

    fn stat_count(&self) -> Option<usize> {
        self.stats.as_ref().map(Vec::len)
    }

    fn extent(&self) -> (usize, usize) {
        self.extent
    }

    fn tile(&self, x: usize, y: usize) -> [Option<u8>; 2] {
        self.tiles[x * SIDE + y]
    }
}

fn label(part: Part, name: &str) -> String {
    let name: String = name.chars().take(40).collect();
    let path = match part {
        Part::Stat(index) => format!("stats[{index}].{name}"),
        _ => format!("{}.{name}", part.name()),
    };
    path.trim_matches('.').to_owned()
}

fn members(json: &Json, part: Part) -> Result<&Map<String, Json>, String> {
    json.as_object().ok_or_else(|| format!("`{}` is an object", label(part, "")))
}

/// A name that is misspelt would go uncompared, so only those that start with `_` may be unknown.
fn merge(
    known: &mut Known,
    part: Part,
    members: &Map<String, Json>,
    seen: &mut BTreeSet<Field>,
) -> Result<(), String> {
    let kinds = part.kinds();
    known.resize(kinds.len(), None);
    for (name, json) in members.iter().filter(|(name, _)| !name.starts_with('_')) {
        let Some(index) = kinds.iter().position(|(known, _)| known == name) else {
            let mut names = Vec::from_iter(kinds.iter().map(|&(name, _)| name));
            names.extend((part == Part::Top).then_some(OTHER_NAMES));
            return Err(format!(
                "there is no `{}`; the names are {}",
                label(part, name),
                names.join(", ")
            ));
        };
        let value = (!json.is_null()).then(|| value(json, kinds[index].1)).transpose();
        let value = value.map_err(|cause| format!("`{}` {cause}", label(part, name)))?;
        if known[index].is_none() && value.is_some() {
            seen.extend(part.fields().nth(index));
        }
        known[index] = value;
    }
    Ok(())
}

fn value(json: &Json, kind: Kind) -> Result<Value<'static>, String> {
    let text = |json: &Json| {
        let text = json.as_str().ok_or("is text")?;
        Text::encode(text)
            .map_err(|character| format!("has {character:?}, which code page 437 lacks"))
    };
    Ok(match kind {
        Kind::Number => Value::Number(whole(json).ok_or("is a whole number")?),
        Kind::Bool => Value::Bool(boolean(json).ok_or("is true or false")?),
        Kind::Text => Value::Text(Cow::Owned(text(json)?)),
        Kind::Bytes => {
            Value::Bytes(bytes(json).ok_or("is a list of numbers from 0 to 255")?.into())
        }
        Kind::Texts => {
            let texts = json.as_array().filter(|texts| texts.iter().all(Json::is_string));
            Value::Texts(
                texts.ok_or("is a list of texts")?.iter().map(text).collect::<Result<_, _>>()?,
            )
        }
    })
}

/// Some languages write 5 as 5.0.
fn whole(json: &Json) -> Option<i64> {
    let exact = |number: f64| (number.fract() == 0.0).then_some(number as i64);
    json.as_i64().or_else(|| exact(json.as_f64()?))
}

fn boolean(json: &Json) -> Option<bool> {
    json.as_bool().or_else(|| whole(json).filter(|bit| matches!(bit, 0 | 1)).map(|bit| bit == 1))
}

fn bytes(json: &Json) -> Option<Vec<u8>> {
    let byte = |json: &Json| json.as_bool().map(u8::from).or_else(|| whole(json)?.try_into().ok());
    json.as_array()?.iter().map(byte).collect()
}

fn number<T: TryFrom<i64>>(json: &Json, name: &str) -> Result<T, String> {
    let number = whole(json).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| format!("`{name}` is a whole number, not negative, that fits 32 bits"))
}

fn list<'a>(json: &'a Json, name: &str) -> Result<&'a [Json], String> {
    json.as_array().map(Vec::as_slice).ok_or_else(|| format!("`{name}` is a list"))
}

fn input(json: &Json) -> Result<Input, String> {
    match json {
        Json::Null => Ok(Input::None),
        Json::String(name) if name.eq_ignore_ascii_case("play") => Ok(Input::Play),
        Json::String(name) => {
            name.parse().map(Input::Key).map_err(|cause| format!("`keys`: {cause}"))
        }
        _ => Err("`keys` holds names of keys, and null".into()),
    }
}
