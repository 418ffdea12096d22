//! Scripts: a few words that play a game without a window. `docs/scripts.md` is the reference.

mod choices;
mod key_names;
mod parser;
mod player;
mod words;
mod writer;

use std::path::PathBuf;

use zztbox_devices::Time;

use crate::Stroke;
pub use choices::choices;
pub use parser::{SyntaxError, parse};
pub use player::{Failure, Observer, Player};
pub use writer::write;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub line: usize,
    /// As it was written.
    pub text: String,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Play,
    Press {
        stroke: Stroke,
        times: u32,
    },
    Type(Vec<Stroke>),
    WaitCycles(u32),
    WaitTime(Time),
    Until(Condition),
    /// For the host to carry out: a [`Player`] touches no file.
    Shot(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Board(u16),
    Text(String),
    Silence,
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "line {}: `{}`", self.line, self.text)
    }
}
