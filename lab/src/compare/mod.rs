//! Finding the first cycle at which two engines, or their traces, differ.

mod blame;
mod explore;
mod following;
mod mismatch;
mod pair;
mod shrink;
mod traces;

pub use explore::{Exploration, Found};
pub use mismatch::{Mismatch, Subject};
pub use pair::Match;
pub use traces::{engine_with_trace, trace_with_trace};
use zztbox_devices::video::Screen;
use zztbox_game::Fault;
use zztbox_game::opening::{OpenError, Start};
use zztbox_game::probe::Unprobed;
use zztbox_game::script::{Failure, Step};
use zztbox_game::state::{Actor, State};

use crate::field::Field;
use crate::trace::TraceError;
use crate::{Moment, Turn};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Trace(#[from] TraceError),
    #[error("a trace needs an engine whose state can be read, but {0}")]
    Unprobed(#[from] Unprobed),
}

pub struct Outcome {
    /// Those in which the two agreed.
    pub cycles: u64,
    pub compared: Vec<Field>,
    /// What a trace leaves out.
    pub left_out: Vec<Field>,
    pub verdict: Verdict,
}

pub enum Verdict {
    Same,
    /// Both failed at the same moment, in the same way.
    BothFailed(Fault),
    /// They agreed, but the script could not go on.
    Unfinished(Step, Failure),
    /// Random play never ended a cycle.
    Stuck,
    Different(Box<Difference>),
}

pub struct Difference {
    pub cycle: u64,
    pub board: Option<u16>,
    pub board_name: Option<String>,
    /// The stat in whose turn it arose, as that turn began.
    pub during: Option<Actor>,
    /// The earliest first. Never empty.
    pub mismatches: Vec<Mismatch>,
    /// A trace has none.
    pub screens: [Option<Screen>; 2],
    /// An engine's moments up to this one, each with the turn that led to it.
    pub history: Vec<(Turn, Moment)>,
    turns: Vec<Turn>,
    /// How to get there, between two engines.
    pub script: Option<String>,
    pub start: Option<Start>,
}

impl Difference {
    /// `cycle` is used if there is no state to tell it.
    fn new(mismatches: Vec<Mismatch>, state: Option<&State>, cycle: u64) -> Self {
        Self {
            cycle: state.map_or(cycle, |state| state.cycle),
            board: state.map(|state| state.board),
            board_name: state.map(|state| state.board_info.name.to_string()),
            during: None,
            mismatches,
            screens: [None, None],
            history: Vec::new(),
            turns: Vec::new(),
            script: None,
            start: None,
        }
    }

    /// Has A and B change places.
    pub fn swap_sides(&mut self) {
        self.screens.reverse();
        for mismatch in &mut self.mismatches {
            mismatch.values.reverse();
            mismatch.words.reverse();
        }
    }
}
