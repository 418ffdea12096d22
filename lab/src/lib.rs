//! Experiments on engines. All run in lockstep, where a game is a series of turns: each gives the
//! engine one key or none, and ends at its next rest.

pub mod behaviours;
pub mod check;
pub mod compare;
pub mod field;
mod moment;
mod ration;
pub mod reel;
pub mod trace;
mod wanderer;
pub mod world;

pub use moment::{Moment, Turn};
