//! What a guest does that matters outside the machine.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;

use crate::drive::Change;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Code page 437 text, written through DOS.
    Wrote(Stream, Vec<u8>),
    Drive(Change),
    /// Reported once each. The guest got the answer that a real PC gives to something unknown.
    Unsupported(Unsupported),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
    Printer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unsupported {
    Port(u16),
    /// By AH.
    Function {
        interrupt: u8,
        function: u8,
    },
    /// By AX.
    Subfunction {
        interrupt: u8,
        function: u16,
    },
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Port(port) => write!(f, "port {port:X}h"),
            Self::Function { interrupt, function } => {
                write!(f, "INT {interrupt:02X}h, AH={function:02X}h")
            }
            Self::Subfunction { interrupt, function } => {
                write!(f, "INT {interrupt:02X}h, AX={function:04X}h")
            }
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Outbox {
    effects: VecDeque<Effect>,
    reported: BTreeSet<Unsupported>,
}

impl Outbox {
    pub fn push(&mut self, effect: Effect) {
        self.effects.push_back(effect);
    }

    pub fn report(&mut self, unsupported: Unsupported) {
        if self.reported.insert(unsupported) {
            self.push(Effect::Unsupported(unsupported));
        }
    }

    /// What was reported stays so.
    pub fn emptied(self) -> Self {
        Self { effects: VecDeque::new(), ..self }
    }

    pub fn pop(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }
}
