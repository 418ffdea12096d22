//! The chips of a text-mode PC. Each is a plain value that is told the time when it needs it, and
//! knows nothing of the others; `zztbox-dos` wires them together.

mod footsteps;
pub mod game_port;
pub mod keyboard;
pub mod pic;
pub mod pit;
pub mod signal;
pub mod speaker;
mod synth;
mod time;
pub mod video;

pub use footsteps::remove_footsteps;
pub use synth::Synth;
pub use time::{PIT_HZ, Time};

/// What a read gives where no device drives the bus.
pub const OPEN_BUS: u8 = 0xFF;
