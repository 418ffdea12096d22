//! What a check reports.

use std::cmp::Ordering;
use std::fmt;

use zztbox_game::opening::Start;
use zztbox_game::state::Actor;
use zztbox_game::{Cause, Fault};

#[derive(Clone, Debug)]
pub struct Finding {
    pub problem: Problem,
    /// Those that were started on and showed it; none if it is the whole world's.
    pub boards: Vec<u16>,
    /// Where to start, and the script that shows it.
    pub way: Option<(Option<Start>, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    Fault(Fault),
    /// The values are those before and after.
    Koopo {
        from: u16,
        board: u16,
        victim: Actor,
        p1: [u8; 2],
        cycle: [i16; 2],
    },
    Large {
        size: usize,
        most: usize,
    },
    Grew {
        board: u16,
        size: usize,
        most: usize,
    },
    Crowded {
        count: usize,
        most: usize,
    },
    TooManyBoards {
        count: usize,
        most: usize,
    },
    TooLargeForDos {
        size: usize,
        fault: Fault,
    },
    RunAsTitle,
    NotRun(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    /// Near a limit, but within it.
    Warning,
    Note,
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        Self { problem, boards: Vec::new(), way: None }
    }
}

/// One finding for each problem, with the shortest way to it.
pub(super) fn merge(findings: Vec<Finding>) -> Vec<Finding> {
    let mut merged = Vec::<Finding>::new();
    for finding in findings {
        let Some(same) = merged.iter_mut().find(|other| other.problem == finding.problem) else {
            merged.push(finding);
            continue;
        };
        same.boards.extend(finding.boards);
        same.boards.dedup();
        if finding.way.as_ref().map(|way| way.1.len()) < same.way.as_ref().map(|way| way.1.len()) {
            same.way = finding.way;
        }
    }
    merged
}

impl Problem {
    pub fn severity(&self) -> Severity {
        match *self {
            Self::RunAsTitle => Severity::Note,
            Self::Large { size: count, most } | Self::Crowded { count, most } if count <= most => {
                Severity::Warning
            }
            _ => Severity::Error,
        }
    }

    /// A name for programs to go by.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Fault(fault) => match fault.cause {
                Cause::RuntimeError(_) => "runtime-error",
                Cause::WildJump(_) => "wild-jump",
                Cause::Hang => "hang",
                _ => "crash",
            },
            Self::Koopo { .. } => "koopo",
            Self::Large { .. } | Self::Grew { .. } => "board-size",
            Self::Crowded { .. } => "stat-count",
            Self::TooManyBoards { .. } => "board-count",
            Self::TooLargeForDos { .. } => "dos-memory",
            Self::RunAsTitle => "run-as-title",
            Self::NotRun(_) => "not-run",
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let side = |count: &usize, most| match count.cmp(most) {
            Ordering::Less => "near",
            Ordering::Equal => "at",
            Ordering::Greater => "past",
        };
        match self {
            Self::Fault(fault) => write!(f, "{fault}"),
            Self::Koopo { from, board, victim, p1, cycle } => write!(
                f,
                "Koopo bug: a duplicator on board {from} damages {victim} of board {board}: p1 {} becomes {}, and cycle {} becomes {}",
                p1[0], p1[1], cycle[0], cycle[1]
            ),
            Self::Large { size, most } => {
                write!(f, "it is {size} bytes, {} the limit of {most}", side(size, most))
            }
            Self::Grew { board, size, most } => {
                write!(f, "board {board} grows to {size} bytes, past the limit of {most}")
            }
            Self::Crowded { count, most } => {
                write!(
                    f,
                    "it has {count} stats besides the player, {} the limit of {most}",
                    side(count, most)
                )
            }
            Self::TooManyBoards { count, most } => {
                write!(f, "it has {count} boards, past the limit of {most}")
            }
            Self::TooLargeForDos { size, fault } => {
                write!(f, "its {size} bytes need more memory than real DOS had: {fault}")
            }
            Self::RunAsTitle => {
                write!(f, "the player cannot unpause, so it was run as a title board")
            }
            Self::NotRun(cause) => write!(f, "not run: {cause}"),
        }
    }
}
