//! What the machine is loaded with: fonts, the welcome program, and engines.
//!
//! No engine is part of zztbox. The [`catalogue`] knows some by hash, an [`Engine`] is read from
//! the user's files, and the [`Store`] keeps the installed ones.

pub mod archive;
pub mod catalogue;
mod engine;
mod engines;
mod error;
mod store;

pub use engine::Engine;
pub use engines::Engines;
pub use error::{Error, Problem};
pub use store::{Store, data_folder};

/// `fonts/README.md` says where they come from.
pub const FONTS: zztbox_dos::Fonts = zztbox_dos::Fonts {
    lines_8: include_bytes!(concat!(env!("OUT_DIR"), "/cga-8x8.bin")),
    lines_14: include_bytes!("../fonts/ega-8x14.bin"),
    lines_16: include_bytes!("../fonts/vga-8x16.bin"),
};

/// A COM file that shows off the machine when there is no engine. Its source is in `build/`.
pub const WELCOME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/WELCOME.COM"));
/// The welcome program's exit status when the user asks for the download.
pub const WELCOME_WANTS_ENGINE: u8 = 1;
