//! What the window, the terminal and the browser have in common.

pub mod pace;
pub mod pad;
mod sampler;
mod style;

pub use sampler::Sampler;
pub use style::{Blink, Look, Style};
