//! A stat, as a person would point it out.

use std::fmt;

use super::{Stat, State, Text, element_name};

const LONGEST_QUOTE: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actor {
    pub index: usize,
    pub element: String,
    /// What follows the `@` that its code starts with.
    pub name: Option<String>,
    pub x: u8,
    pub y: u8,
    /// The next that it will run.
    pub line: Option<CodeLine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeLine {
    /// From 1.
    pub number: usize,
    pub text: String,
}

impl State {
    pub fn actor(&self, index: usize) -> Option<Actor> {
        let stat = self.stats.get(index)?;
        let first_line = stat.code.0.split(|&byte| byte == b'\r').next().unwrap_or_default();
        Some(Actor {
            index,
            element: element_name(self.family, stat.element),
            name: first_line.strip_prefix(b"@").map(quote),
            x: stat.x,
            y: stat.y,
            line: stat.next_line(),
        })
    }
}

impl Stat {
    /// Passes over names, labels, comments and blank lines, which do nothing.
    pub fn next_line(&self) -> Option<CodeLine> {
        let position = usize::try_from(self.code_position).ok()?;
        let mut end = 0;
        let mut lines = (1..).zip(self.code.0.split(|&byte| byte == b'\r'));
        let (number, line) = lines.find(|(_, line)| {
            end += line.len() + 1;
            position + 1 < end && !matches!(line.first(), None | Some(b'@' | b':' | b'\''))
        })?;
        Some(CodeLine { number, text: quote(line) })
    }
}

fn quote(text: &[u8]) -> String {
    Text(text[..text.len().min(LONGEST_QUOTE)].to_vec()).to_string().replace('\0', " ")
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "stat {} ({}", self.index, self.element)?;
        self.name.iter().try_for_each(|name| write!(f, " @{name}"))?;
        write!(f, " at {},{})", self.x, self.y)
    }
}

impl fmt::Display for CodeLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.number, self.text)
    }
}
