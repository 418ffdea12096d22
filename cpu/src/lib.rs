//! An 8086 and 80186 interpreter with its megabyte of memory.
//!
//! Each instruction is decoded once, and its meaning is written once, in `execute`. Cold code runs
//! one step at a time. A hot path is recorded as a trace, which runs the same definitions
//! specialised at compile time. No guest can tell the two apart.
//!
//! Left out: bus cycles and the prefetch queue. Time is counted by [`Timing`].

mod cache;
mod cpu;
mod decode;
mod execute;
mod flags;
mod instruction;
mod memory;
pub mod registers;
mod snapshot;
mod trace;

pub use cache::Tuning;
pub use cpu::{Cpu, Model, Ports, Stop, Timing};
pub use flags::{Flag, Flags};
pub use memory::{Address, Memory};
pub use registers::Registers;
pub use snapshot::Snapshot;
#[cfg(feature = "profile")]
pub use trace::ProfiledInstruction;
