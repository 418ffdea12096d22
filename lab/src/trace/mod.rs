//! States as JSON, and traces as JSON Lines. `docs/traces.md` is the specification.

mod reader;
mod writer;

use std::fmt;

pub use reader::{Reader, TraceError};
pub use writer::{Writer, write_state};
use zztbox_game::{Game, Stroke};

use crate::Turn;

/// An entry in a line's `keys`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// The key that starts a game, which ZZT and Super ZZT do not share.
    Play,
    Key(Stroke),
    None,
}

impl Input {
    pub fn turn(self, game: &Game) -> Turn {
        match self {
            Self::Play => Some(game.play_key()),
            Self::Key(stroke) => Some(stroke),
            Self::None => None,
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Play => f.write_str("play"),
            Self::Key(stroke) => write!(f, "{stroke}"),
            Self::None => f.write_str("no key"),
        }
    }
}

impl serde::Serialize for Input {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == Self::None { serializer.serialize_none() } else { serializer.collect_str(self) }
    }
}
