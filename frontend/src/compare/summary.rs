//! A comparison's result, and its words.

use std::path::Path;

use zztbox_lab::compare::{Difference, Mismatch, Outcome, Subject, Verdict};
use zztbox_lab::field::{self, Field};
use zztbox_roms::catalogue::sha256;

use super::Side;
use crate::report::{self, count};

const MOST_PRINTED: usize = 12;

#[derive(Default)]
pub struct Summary {
    pub game: String,
    pub sides: Vec<Identity>,
    /// `None` unless both are engines.
    pub are_identical: Option<bool>,
    pub notes: Vec<String>,
    /// How much was explored.
    pub extent: Option<String>,
    pub cycles: u64,
    pub compared: Vec<Field>,
    pub left_out: Vec<Field>,
    pub entries: Vec<Entry>,
    /// Why the comparison did not get to its end, though the two agreed.
    pub unfinished: Option<String>,
}

pub struct Identity {
    pub name: String,
    /// An engine's file, in words, and its hash.
    pub program: Option<(String, String)>,
}

pub struct Entry {
    pub difference: Box<Difference>,
    /// Those that were explored and showed it.
    pub boards: Vec<u16>,
    pub command: Option<String>,
}

impl Summary {
    pub fn new(game: &Path, sides: &[Side; 2]) -> Self {
        let identity = |side: &Side| match side {
            Side::Trace(name, _) => Identity { name: name.clone(), program: None },
            Side::Engine(plan, _) => {
                let (engine, bytes) = (&plan.engine, plan.engine.executable());
                let title =
                    engine.known().map(|known| format!("{}, ", known.title)).unwrap_or_default();
                let file = format!("{title}{}, {} bytes", engine.program, bytes.len());
                Identity { name: plan.label.clone(), program: Some((file, sha256(bytes))) }
            }
        };
        let [a, b] = sides.each_ref().map(identity);
        let is_timed =
            |side: &Side| matches!(side, Side::Trace(_, trace) if !trace.is_in_lockstep());
        let timed = "A trace was made without --lockstep, so sound and board time are not compared, and a time limit may run out on another cycle.";
        Self {
            game: game.display().to_string(),
            are_identical: a.program.as_ref().zip(b.program.as_ref()).map(|(a, b)| a.1 == b.1),
            sides: vec![a, b],
            notes: Vec::from_iter(sides.iter().any(is_timed).then(|| timed.into())),
            ..Self::default()
        }
    }

    pub fn take(&mut self, outcome: Outcome, command: impl Fn(&Difference) -> Option<String>) {
        (self.cycles, self.compared, self.left_out) =
            (outcome.cycles, outcome.compared, outcome.left_out);
        match outcome.verdict {
            Verdict::Same => {}
            Verdict::BothFailed(fault) => self.notes.push(format!("Both end alike: {fault}.")),
            Verdict::Unfinished(step, failure) => {
                self.unfinished = Some(format!("{step}: {failure}"))
            }
            Verdict::Stuck => {
                let advice =
                    "the player cannot unpause; --board N --as-title runs a board without one";
                self.unfinished = Some(advice.into());
            }
            Verdict::Different(difference) => self.entries.push(Entry {
                command: command(&difference),
                difference,
                boards: Vec::new(),
            }),
        }
    }

    pub fn has_finding(&self) -> bool {
        !self.entries.is_empty() || self.unfinished.is_some()
    }

    pub fn heading(&self) -> Vec<String> {
        let sameness = self.are_identical.map(|are_identical| match are_identical {
            true => "The two files are byte-identical. Running them anyway.".into(),
            false => "The two files are not byte-identical.".into(),
        });
        let side = |(letter, side): (char, &Identity)| match &side.program {
            Some((file, hash)) => {
                format!("{letter}: {} ({file}, SHA-256 {})", side.name, &hash[..12])
            }
            None => format!("{letter}: {} (a trace)", side.name),
        };
        sameness.into_iter().chain("AB".chars().zip(&self.sides).map(side)).collect()
    }

    pub fn conclusion(&self) -> String {
        let cycles = count(self.cycles, "cycle");
        let extent =
            self.extent.as_ref().map_or(cycles.clone(), |boards| format!("{cycles} on {boards}"));
        match (self.entries.len(), &self.unfinished, &self.extent) {
            (0, None, _) => format!("No difference in {extent}."),
            (0, Some(cause), _) => {
                format!("No difference in {extent}, but the comparison did not finish: {cause}.")
            }
            (_, _, None) => format!("They differ, after {cycles} in which they agreed."),
            (kinds, ..) => format!("{} of difference, in {extent}.", count(kinds, "kind")),
        }
    }

    /// Worth telling only where it is not simply everything.
    pub fn coverage(&self) -> Vec<String> {
        if self.are_identical.is_some() {
            return Vec::new();
        }
        let lists = [("Compared", &self.compared), ("Not compared", &self.left_out)];
        let lists = lists.into_iter().filter(|(_, fields)| !fields.is_empty());
        lists.map(|(label, fields)| format!("{label}: {}.", field::list(fields))).collect()
    }

    pub fn body(&self) -> Vec<String> {
        let entries =
            self.entries.iter().flat_map(|entry| [vec![String::new()], entry.lines()].concat());
        let gap = (!self.entries.is_empty()).then(String::new);
        let closing = [self.notes.clone(), self.coverage(), vec![self.conclusion()]].concat();
        entries.chain(gap).chain(closing).collect()
    }
}

impl Entry {
    pub fn title(&self) -> String {
        let Difference { cycle, board, board_name, .. } = &*self.difference;
        let board = board.map(|board| format!(", on board {board}")).unwrap_or_default();
        let name =
            board_name.as_ref().filter(|name| !name.is_empty()).map(|name| format!(" ({name})"));
        format!("First difference at cycle {cycle}{board}{}", name.unwrap_or_default())
    }

    pub fn during(&self) -> Option<String> {
        let actor = self.difference.during.as_ref()?;
        let line = actor.line.as_ref().map(|line| format!(", from {line}")).unwrap_or_default();
        Some(format!("in the turn of {actor}{line}"))
    }

    pub fn seen_on(&self) -> Option<String> {
        (self.boards.len() > 1).then(|| format!("Seen from {}.", report::boards(&self.boards)))
    }

    fn lines(&self) -> Vec<String> {
        let mismatches = &self.difference.mismatches;
        let mut lines =
            vec![self.title() + if self.difference.during.is_some() { "," } else { ":" }];
        lines.extend(self.during().map(|during| during + ":"));
        let shown = &mismatches[..mismatches.len().min(MOST_PRINTED)];
        for of_one in shown.chunk_by(|a, b| a.subject == b.subject) {
            for each @ Mismatch { words: [a, b], .. } in of_one {
                lines.push(match each.field {
                    Field::ENGINE | Field::KEYS => format!("  A: {a}; B: {b}"),
                    _ => format!("  {} is {a} in A, {b} in B", each.name()),
                });
            }
            if let Subject::Stat(actor) = &of_one[0].subject {
                lines.extend(actor.line.as_ref().map(|line| format!("    its code is at {line}")));
            }
        }
        lines.extend(
            (mismatches.len() > shown.len())
                .then(|| format!("  and {} more", mismatches.len() - shown.len())),
        );
        lines.extend(self.seen_on());
        lines.extend(self.command.as_ref().map(|command| format!("To see it again: {command}")));
        lines
    }
}
