//! Screens that no adapter made, and changes of taste to those that one did.

use std::sync::Arc;

use super::{Cell, GLYPH_STRIDE, Rgb, Screen};

const GLYPHS: usize = 256;

impl Screen {
    pub const STANDARD_COLORS: [Rgb; 16] = [
        [0x00, 0x00, 0x00],
        [0x00, 0x00, 0xAA],
        [0x00, 0xAA, 0x00],
        [0x00, 0xAA, 0xAA],
        [0xAA, 0x00, 0x00],
        [0xAA, 0x00, 0xAA],
        [0xAA, 0x55, 0x00],
        [0xAA, 0xAA, 0xAA],
        [0x55, 0x55, 0x55],
        [0x55, 0x55, 0xFF],
        [0x55, 0xFF, 0x55],
        [0x55, 0xFF, 0xFF],
        [0xFF, 0x55, 0x55],
        [0xFF, 0x55, 0xFF],
        [0xFF, 0xFF, 0x55],
        [0xFF, 0xFF, 0xFF],
    ];

    /// In the standard colours, with bright backgrounds. A font is its glyphs' lines, in order.
    pub fn of_text(columns: usize, cells: Vec<Cell>, font: &[u8]) -> Self {
        Self {
            columns,
            rows: cells.len() / columns,
            cells,
            palette: Self::STANDARD_COLORS,
            border: [0; 3],
            blinks: false,
            has_ninth_dot: false,
            is_wide: false,
            monochrome: false,
            blinked_off: false,
            cursor: None,
            character_height: font.len() / GLYPHS,
            font_plane: plane_of(font),
            font_starts: [0; 2],
        }
    }

    pub fn has_font(&self, font: &[u8]) -> bool {
        let height = self.character_height;
        let is_at = |&start: &usize| {
            let glyphs = self.font_plane[start..].chunks(GLYPH_STRIDE);
            glyphs.zip(font.chunks(height)).all(|(own, other)| own.starts_with(other))
        };
        font.len() == GLYPHS * height && self.font_starts.iter().all(is_at)
    }

    pub fn set_font(&mut self, font: &[u8]) {
        let (old, new) = (self.character_height, font.len() / GLYPHS);
        if let Some(cursor) = &mut self.cursor {
            cursor.lines = cursor.lines.start() * new / old..=cursor.lines.end() * new / old;
        }
        (self.character_height, self.font_plane, self.font_starts) = (new, plane_of(font), [0; 2]);
    }

    /// What would blink stays lit or, if `brightens`, has a bright background.
    pub fn stop_blinking(&mut self, brightens: bool) {
        self.blinked_off = false;
        self.blinks &= !brightens;
    }
}

fn plane_of(font: &[u8]) -> Arc<Vec<u8>> {
    let mut plane = vec![0; GLYPHS * GLYPH_STRIDE];
    let glyphs = font.chunks(font.len() / GLYPHS);
    plane
        .chunks_mut(GLYPH_STRIDE)
        .zip(glyphs)
        .for_each(|(to, from)| to[..from.len()].copy_from_slice(from));
    Arc::new(plane)
}
