//! How an engine has failed, in words.

use std::fmt;

use zztbox_dos::{Address, Crash, Ending};

use crate::state::Actor;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub cause: Cause,
    pub site: Option<Box<Site>>,
    pub board: Option<u16>,
    /// The stat whose turn it was.
    pub actor: Option<Box<Actor>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Turbo Pascal's number for it.
    RuntimeError(u16),
    /// To this linear address, which holds no code.
    WildJump(usize),
    Hang,
    Crash(Crash),
    Exit(u8),
    Interrupted,
}

/// A place in the engine's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// From the start of the program, as in a map and in Turbo Pascal's own message.
    pub address: Address,
    pub routine: Option<String>,
    pub source_line: Option<String>,
    pub doing: Option<&'static str>,
    /// The one that `doing` is done to.
    pub board: Option<u16>,
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self { cause, site: None, board: None, actor: None }
    }
}

impl Cause {
    /// `None` if the player just quit.
    pub(crate) fn of(ending: Ending) -> Option<Self> {
        match ending {
            Ending::Exited(0) | Ending::Resident(_) => None,
            Ending::Exited(status) => Some(Self::Exit(status)),
            Ending::Interrupted => Some(Self::Interrupted),
            Ending::Crashed(crash) => Some(Self::Crash(crash)),
        }
    }

    /// Whether more memory could have prevented it.
    pub fn may_be_lack_of_memory(self) -> bool {
        matches!(self, Self::RuntimeError(203 | 204))
    }

    /// Whether two engines have failed in the same way, wherever they were loaded.
    pub fn is_like(self, other: Self) -> bool {
        self == other
            || matches!(
                (self, other),
                (Self::WildJump(_), Self::WildJump(_)) | (Self::Crash(_), Self::Crash(_))
            )
    }
}

fn runtime_error(number: u16) -> &'static str {
    match number {
        2 | 3 => "file not found",
        4 => "too many open files",
        5 => "access to a file denied",
        100 => "a file is too short",
        101 => "disk full",
        6 | 102..=105 => "a file is not open",
        200 => "division by zero",
        201 => "a number is out of range",
        202 => "stack overflow",
        203 => "out of heap",
        204 => "invalid pointer (the heap is damaged, or full)",
        205..=207 | 215 => "arithmetic overflow",
        _ => "unknown error",
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::RuntimeError(number) => {
                write!(f, "runtime error {number}: {}", runtime_error(number))
            }
            Self::WildJump(to) => write!(f, "a wild jump to {to:05X}h, which holds no code"),
            Self::Hang => write!(f, "the engine hangs: it takes no key and ends no cycle"),
            Self::Crash(crash) => write!(f, "the engine crashed: {crash}"),
            Self::Exit(0) => write!(f, "the engine has quit"),
            Self::Exit(status) => write!(f, "the engine ended with error {status}"),
            Self::Interrupted => write!(f, "the engine was ended by Ctrl+Break"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        let site = self.site.as_deref();
        if let Some(doing) = site.and_then(|site| site.doing) {
            write!(f, ", while {doing}")?;
        }
        match (site.and_then(|site| site.board), self.board) {
            (Some(board), _) => write!(f, " {board}")?,
            (None, Some(board)) => write!(f, ", on board {board}")?,
            (None, None) => {}
        }
        if let Some(actor) = &self.actor {
            write!(f, ", in the turn of {actor}")?;
        }
        if let Some(Site { address, routine, source_line, .. }) = site {
            write!(f, " (")?;
            [routine, source_line]
                .into_iter()
                .flatten()
                .try_for_each(|name| write!(f, "{name}, "))?;
            write!(f, "at {address})")?;
        }
        Ok(())
    }
}
