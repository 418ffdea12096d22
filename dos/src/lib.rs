//! A PC with a BIOS and a DOS. [`Machine`] is the whole of it: a value that runs until a given
//! time, or until it has something to ask or to tell.
//!
//! Nothing here reads the host's clock or files, so a run depends only on its [`Config`] and on
//! each [`Input`] and its time.

mod bios;
mod chipset;
mod config;
pub mod drive;
mod effect;
mod ems;
mod idle;
mod kernel;
mod machine;
mod mouse;
mod pc;
mod rom;

/// What a guest can observe. A change to any of it adds a revision, and keeps the earlier ones.
pub const REVISION: u32 = 1;

pub use bios::video::{Font, Looks};
pub use config::{Config, Fonts, Profile};
pub use effect::{Effect, Stream, Unsupported};
pub use kernel::{BadExecutable, Crash, Ending, Executable, LaunchError};
pub use machine::{Input, Machine, Snapshot, Stop};
pub use mouse::MouseEvent;
pub use zztbox_cpu::{Address, Registers, Tuning, registers};
