//! The text modes of IBM's MDA, CGA, EGA and VGA. Left out: graphics modes, smooth scrolling
//! and the split screen. The ninth dot of each character is drawn only on request.

use borsh::{BorshDeserialize, BorshSerialize};

mod adapter;
mod dac;
mod picture;
mod restyling;
mod retrace;
mod scan_out;
mod screen;

pub use adapter::{
    Adapter, FONT_PLANE_SIZE, GLYPH_STRIDE, Register, STANDARD_PALETTE, TextMode, font_block_start,
};
pub use dac::Dac;
pub use picture::Picture;
pub use retrace::Retrace;
pub use screen::{Cell, Rgb, Screen};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum Model {
    Mda,
    Cga,
    Ega,
    Vga,
}
