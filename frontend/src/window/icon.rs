//! The player, white on blue.

use zztbox_devices::video::{Cell, Screen};
use zztbox_roms::FONTS;

pub const SIZE: usize = 64;

fn screen() -> Screen {
    Screen::of_text(1, vec![Cell { character: 2, attribute: 0x1F }], FONTS.lines_8)
}

/// Red, green, blue and alpha.
pub fn pixels() -> Vec<u8> {
    const MARGIN: usize = 8;
    let (screen, inner) = (screen(), SIZE - 2 * MARGIN);
    let face = screen.picture().resized(inner, inner);
    let pixel = |index: usize| {
        let [x, y] =
            [index % SIZE, index / SIZE].map(|at| at.checked_sub(MARGIN).filter(|&at| at < inner));
        let [red, green, blue] =
            x.zip(y).map_or(screen.palette[1], |(x, y)| face.pixels[y * inner + x]);
        [red, green, blue, 0xFF]
    };
    (0..SIZE * SIZE).flat_map(pixel).collect()
}
