//! What a maintainer can tell about an engine whose code is not recognised: a Turbo Pascal map, or
//! a layout file. `docs/probe.md` is the reference.

use std::collections::BTreeMap;

use zztbox_dos::Address;

use super::signature::Symbols;
use super::symbols;

/// The Reconstructions' names for variables, and the probe's.
const MAPPED: [(&str, &str); 12] = [
    ("CURRENTTICK", "tick"),
    ("CURRENTSTATTICKED", "acting"),
    ("GAMEPAUSED", "paused"),
    ("GAMEPLAYEXITREQUESTED", "leaving"),
    ("GAMESTATEELEMENT", "mode"),
    ("TICKTIMECOUNTER", "cycle_clock"),
    ("RANDSEED", "seed"),
    ("SOUNDISPLAYING", "sound_playing"),
    ("SOUNDCURRENTPRIORITY", "sound_priority"),
    ("SOUNDBUFFER", "sound_queue"),
    ("SOUNDBUFFERPOS", "sound_position"),
    ("SOUNDDURATIONCOUNTER", "sound_wait"),
];

type Offsets = &'static [(&'static str, u16)];

/// A map does not show a record's fields, so they are assumed only where its size is ZZT's or
/// Super ZZT's: the record, its size, and the offsets of symbols in it.
const RECORDS: [(&str, u16, Offsets); 4] = [
    ("BOARD", 8503, &[("tiles", 51), ("stat_count", 3399), ("stats", 3401), ("board_info", 8417)]),
    (
        "BOARD",
        19413,
        &[("tiles", 61), ("stat_count", 16133), ("stats", 16135), ("board_info", 19385)],
    ),
    ("WORLD", 1261, &[("board", 621)]),
    ("WORLD", 1159, &[("board", 213)]),
];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadHints {
    #[error("line {0}: {1}")]
    Line(usize, String),
    #[error("the map lists no symbols; compile with TPC /GP or /GD")]
    NoSymbols,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Map,
    Layout,
}

/// Segments are counted from the start of the program, as a map gives them.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    layout: Symbols,
    /// By address.
    publics: BTreeMap<usize, (Address, String)>,
    /// By address: a source file and a line in it.
    lines: BTreeMap<usize, (String, u32)>,
}

impl Hints {
    /// Adds a map or a layout file.
    pub fn read(&mut self, text: &str) -> Result<(), BadHints> {
        if text.contains("Start  Stop   Length") || text.contains("Publics by") {
            self.read_map(text);
            return if self.publics.is_empty() { Err(BadHints::NoSymbols) } else { Ok(()) };
        }
        for (number, line) in (1..).zip(text.trim_end_matches('\x1A').lines()) {
            let line = line.split('#').next().unwrap_or_default().trim();
            if !line.is_empty() {
                let (name, value) = setting(line).map_err(|cause| BadHints::Line(number, cause))?;
                self.layout.insert(name, value);
            }
        }
        Ok(())
    }

    fn read_map(&mut self, text: &str) {
        let mut file = None;
        for line in text.lines() {
            let words: Vec<_> = line.split_whitespace().collect();
            match (line.strip_prefix("Line numbers for "), file, &words[..]) {
                (Some(heading), ..) => file = heading.split(['(', ')']).nth(1),
                (_, Some(file), _) => self.lines.extend(words.chunks_exact(2).filter_map(|pair| {
                    Some((address(pair[1])?.linear(), (file.to_owned(), pair[0].parse().ok()?)))
                })),
                (_, None, &[at, name]) => {
                    self.publics.extend(address(at).map(|at| (at.linear(), (at, name.to_owned()))))
                }
                _ => {}
            }
        }
    }

    pub(super) fn symbols(&self, source: Source, program: u16) -> Symbols {
        let mut symbols = match source {
            Source::Layout => self.layout.clone(),
            Source::Map => self.mapped(),
        };
        for (&name, value) in &mut symbols {
            match name {
                "data" => *value += usize::from(program),
                _ if symbols::is_place(name) => *value += usize::from(program) * 16,
                _ => {}
            }
        }
        symbols
    }

    fn mapped(&self) -> Symbols {
        let public = |wanted| {
            let mut publics = self.publics.values();
            publics.find(|(_, name)| name.eq_ignore_ascii_case(wanted)).map(|&(at, _)| at)
        };
        let mut symbols: Symbols = MAPPED
            .iter()
            .filter_map(|&(theirs, ours)| Some((ours, public(theirs)?.offset.into())))
            .collect();
        symbols.extend(public("RANDSEED").map(|at| ("data", at.segment.into())));
        for (record, size, fields) in RECORDS {
            let Some(at) = public(record) else { continue };
            // The next variable may be aligned.
            let end = at.linear() + usize::from(size);
            let next = self.publics.range(at.linear() + 1..).next();
            if next.is_some_and(|(next, _)| (end..=end + 1).contains(next)) {
                symbols.extend(fields.iter().map(|&(name, by)| (name, (at + by).offset.into())));
            }
        }
        symbols
    }

    /// The public routine that starts at this distance into the program.
    pub(super) fn routine(&self, start: usize) -> Option<&str> {
        self.publics.get(&start).map(|(_, name)| &name[..])
    }

    /// The source line whose code ends at or after this distance into the program.
    pub(super) fn line(&self, after: usize) -> Option<String> {
        let (_, (file, line)) = self.lines.range(..after).next_back()?;
        Some(format!("{file} line {line}"))
    }
}

fn setting(line: &str) -> Result<(&'static str, usize), String> {
    let (name, value) = line.split_once('=').ok_or("a line is like `stats = 0x31D3`")?;
    let (name, value) = (name.trim(), value.trim().trim_matches('"').to_lowercase());
    let name =
        symbols::names().find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = std::collections::BTreeSet::from_iter(symbols::names());
            format!("there is no `{name}`; the names are {}", Vec::from_iter(names).join(", "))
        })?;
    if symbols::is_place(name) {
        let at = address(&value).ok_or(format!("`{name}` is a place in code, like 0B40:4300"))?;
        return Ok((name, at.linear()));
    }
    let number = match value.strip_prefix("0x") {
        Some(digits) => u16::from_str_radix(digits, 16),
        None => value.parse(),
    };
    let number = number.or(Err(format!("`{name}` is a number up to 65535, like 33 or 0x31D3")))?;
    Ok((name, number.into()))
}

fn address(text: &str) -> Option<Address> {
    let (segment, offset) = text.split_once(':')?;
    Some(Address::new(
        u16::from_str_radix(segment, 16).ok()?,
        u16::from_str_radix(offset, 16).ok()?,
    ))
}
