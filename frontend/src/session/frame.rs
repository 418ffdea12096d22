//! What there is to show: the guest's screen, and zztbox's own text over it. That text is never in
//! the guest's memory.

use std::sync::Arc;

use codepage_437::CP437_WINGDINGS;
use zztbox_devices::video::{Cell, Picture, Screen};
use zztbox_roms::FONTS;

pub const COLUMNS: usize = 80;
pub const ROWS: usize = 25;
/// Where a thumbnail's top right corner is, in cells.
const INSET_CORNER: (usize, usize) = (78, 2);

#[derive(Clone, PartialEq)]
pub struct Frame {
    pub screen: Screen,
    pub overlay: Overlay,
    pub inset: Option<Arc<Picture>>,
    pub title: String,
    /// The picture is stretched to 4:3.
    pub has_tall_pixels: bool,
    pub scales_by_whole_numbers: bool,
    /// A click gives the mouse to the guest.
    pub takes_mouse: bool,
    /// Where it points means something.
    pub wants_pointer: bool,
}

/// `None` lets the screen through.
#[derive(Clone, Default, PartialEq)]
pub struct Overlay(Vec<Option<Cell>>);

impl Overlay {
    pub fn get(&self, column: usize, row: usize) -> Option<Cell> {
        *self.0.get(row * COLUMNS + column).filter(|_| column < COLUMNS)?
    }

    /// Cut or padded to `width`.
    pub fn write(
        &mut self,
        (column, row): (usize, usize),
        width: usize,
        attribute: u8,
        text: &str,
    ) {
        self.0.resize(COLUMNS * ROWS, None);
        let mut characters =
            text.chars().map(|character| CP437_WINGDINGS.encode(character).unwrap_or(b'?'));
        let cells = self.0.chunks_mut(COLUMNS).nth(row).unwrap_or_default();
        for cell in cells.iter_mut().skip(column).take(width) {
            *cell = Some(Cell { character: characters.next().unwrap_or(b' '), attribute });
        }
    }
}

impl Frame {
    pub fn picture(&self) -> Picture {
        let mut picture = self.screen.picture();
        let (width, height) = (picture.width, picture.height);
        if !self.overlay.0.is_empty() {
            let font: &[u8] = if height == 16 * ROWS { FONTS.lines_16 } else { FONTS.lines_14 };
            let cells = self.overlay.0.iter().map(|cell| cell.unwrap_or_default()).collect();
            let mut text = Screen::of_text(COLUMNS, cells, font);
            text.has_ninth_dot = self.screen.has_ninth_dot;
            let text = text.picture().resized(width, height);
            for (y, (to, from)) in picture.pixels.chunks_mut(width).zip(text.rows()).enumerate() {
                for column in (0..COLUMNS)
                    .filter(|&column| self.overlay.get(column, y * ROWS / height).is_some())
                {
                    let span = column * width / COLUMNS..(column + 1) * width / COLUMNS;
                    to[span.clone()].copy_from_slice(&from[span]);
                }
            }
        }
        if let Some(inset) = &self.inset
            && let Some(left) = (INSET_CORNER.0 * width / COLUMNS).checked_sub(inset.width)
        {
            let rows = picture.pixels.chunks_mut(width).skip(INSET_CORNER.1 * height / ROWS);
            rows.zip(inset.rows())
                .for_each(|(to, from)| to[left..][..from.len()].copy_from_slice(from));
        }
        picture
    }
}
