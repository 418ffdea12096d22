//! From the adapter's registers and text memory to what the monitor shows.

use super::retrace::Raster;
use super::screen::Cursor;
use super::{Adapter, Cell, Model, Register, Rgb, Screen, font_block_start};
use crate::Time;

/// Keeps the picture's size sane whatever a program writes to the registers.
const MOST_COLUMNS: usize = 132;
const MOST_LINES: usize = 600;
const FRAMES_PER_CURSOR_BLINK: u64 = 16;
const FRAMES_PER_TEXT_BLINK: u64 = 32;

impl Adapter {
    /// `memory` is the whole megabyte.
    pub fn screen(&self, memory: &[u8], now: Time) -> Screen {
        let has_planes = self.model() >= Model::Ega;
        let height = self.character_height();
        let columns =
            (usize::from(self[Register::COLUMNS]) + usize::from(has_planes)).clamp(1, MOST_COLUMNS);
        let stride = if has_planes { usize::from(self[Register::OFFSET]) * 2 } else { columns };
        let rows = (self.lines().min(MOST_LINES) / height).max(1);

        let text = &memory[usize::from(self.text_segment()) * 16..][..self.text_size()];
        let start = usize::from(self.word(Register::START_ADDRESS));
        let cell_at = |index: usize| {
            let offset = (start + index) * 2 % text.len();
            Cell { character: text[offset], attribute: text[offset + 1] }
        };
        let mut cells = Vec::with_capacity(rows * columns);
        for first in (0..rows).map(|row| row * stride) {
            match text.get((start + first) * 2..(start + first + columns) * 2) {
                Some(row) => cells.extend(
                    row.as_chunks()
                        .0
                        .iter()
                        .map(|&[character, attribute]| Cell { character, attribute }),
                ),
                None => cells.extend((first..first + columns).map(cell_at)),
            }
        }

        let frame = Raster::of(self.model()).frame_number(now);
        let is_lit = |period: u64| frame % period < period / 2;
        let blinks = self.blinks();
        let select = self[Register::FONT_SELECT];
        Screen {
            columns,
            rows,
            palette: std::array::from_fn(|index| self.color(index as u8)),
            border: self.border(),
            blinks,
            has_ninth_dot: false,
            is_wide: columns <= 40,
            monochrome: self.is_monochrome(),
            blinked_off: blinks
                && !is_lit(FRAMES_PER_TEXT_BLINK)
                && cells.iter().any(|cell| cell.attribute >= 0x80),
            cursor: self.cursor(start, stride, height).filter(|cursor| {
                is_lit(FRAMES_PER_CURSOR_BLINK) && cursor.column < columns && cursor.row < rows
            }),
            character_height: height,
            font_plane: self.font_plane.clone(),
            font_starts: [select & 3 | select >> 2 & 4, select >> 2 & 3 | select >> 3 & 4]
                .map(font_block_start),
            cells,
        }
    }

    pub fn character_height(&self) -> usize {
        usize::from(self[Register::MAX_SCAN_LINE] & 0x1F) + 1
    }

    /// The scan lines that show text.
    pub fn lines(&self) -> usize {
        const DOUBLE_SCAN: u8 = 0x80;
        if self.model() < Model::Ega {
            return usize::from(self[Register::ROWS] & 0x7F) * self.character_height();
        }
        let overflow = usize::from(self[Register::OVERFLOW]);
        let last = usize::from(self[Register::LAST_LINE])
            | (overflow & 0x02) << 7
            | (overflow & 0x40) << 3;
        (last + 1) >> u8::from(self[Register::MAX_SCAN_LINE] & DOUBLE_SCAN != 0)
    }

    fn cursor(&self, start: usize, stride: usize, character_height: usize) -> Option<Cursor> {
        const HIDDEN: u8 = 0x20;
        let first = usize::from(self[Register::CURSOR_START] & (HIDDEN | 0x1F));
        let last = usize::from(self[Register::CURSOR_END] & 0x1F);
        let index = usize::from(self.word(Register::CURSOR_ADDRESS)).checked_sub(start)?;
        let cursor =
            Cursor { row: index.checked_div(stride)?, column: index % stride, lines: first..=last };
        (first <= last && first < character_height).then_some(cursor)
    }

    fn color(&self, attribute: u8) -> Rgb {
        const SELECTS_BITS_4_AND_5: u8 = 0x80;
        let is_dark = match self.model() {
            Model::Mda | Model::Cga => self.mode_control & Self::CGA_VIDEO_ON == 0,
            Model::Ega | Model::Vga => self[Register::CLOCKING] & Self::SCREEN_OFF != 0,
        };
        let entry = self[Register::Attribute(attribute & self[Register::PLANE_ENABLE])];
        let from_entry = if self[Register::MODE] & SELECTS_BITS_4_AND_5 == 0 { 0x3F } else { 0x0F };
        let index = entry & from_entry | self[Register::COLOR_SELECT] << 4 & !from_entry;
        if is_dark { [0; 3] } else { self.dac.rgb(index) }
    }

    fn border(&self) -> Rgb {
        match self.model() {
            Model::Mda => [0; 3],
            Model::Cga => self.color(self.color_select & 0x0F),
            Model::Ega | Model::Vga => self.dac.rgb(self[Register::BORDER]),
        }
    }
}
