//! What the monitor shows at one moment.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use codepage_437::CP437_WINGDINGS;

pub type Rgb = [u8; 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub character: u8,
    pub attribute: u8,
}

impl Cell {
    /// The character's picture in Unicode. Never a control character.
    pub fn glyph(self) -> char {
        match self.character {
            0 | 0xFF => ' ',
            character => CP437_WINGDINGS.decode(character),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cursor {
    pub column: usize,
    pub row: usize,
    pub lines: RangeInclusive<usize>,
}

/// Two screens that are equal draw the same picture, blinking included.
#[derive(Clone, PartialEq, Eq)]
pub struct Screen {
    pub columns: usize,
    pub rows: usize,
    /// Row by row.
    pub cells: Vec<Cell>,
    pub palette: [Rgb; 16],
    pub border: Rgb,
    /// Whether an attribute's top bit blinks, or else brightens the background.
    pub blinks: bool,
    /// Characters are nine dots wide, as on a VGA monitor.
    pub has_ninth_dot: bool,
    /// In a mode of 40 columns.
    pub(super) is_wide: bool,
    pub(super) monochrome: bool,
    pub(super) blinked_off: bool,
    pub(super) cursor: Option<Cursor>,
    pub(super) character_height: usize,
    pub(super) font_plane: Arc<Vec<u8>>,
    /// For attributes with bit 3 clear, and set.
    pub(super) font_starts: [usize; 2],
}

impl Screen {
    /// The characters, as lines with no trailing blanks.
    pub fn text(&self) -> String {
        let line = |cells: &[Cell]| {
            cells.iter().map(|cell| cell.glyph()).collect::<String>().trim_end().to_owned() + "\n"
        };
        self.cells.chunks(self.columns).map(line).collect()
    }

    /// Character and attribute bytes, as in text memory.
    pub fn bytes(&self) -> Vec<u8> {
        self.cells.iter().flat_map(|cell| [cell.character, cell.attribute]).collect()
    }

    /// Only these columns, of which there must be some.
    pub fn cropped(mut self, columns: Range<usize>) -> Self {
        self.cells = self
            .cells
            .chunks(self.columns)
            .flat_map(|row| &row[columns.clone()])
            .copied()
            .collect();
        self.cursor = self.cursor.filter(|cursor| columns.contains(&cursor.column));
        self.cursor.iter_mut().for_each(|cursor| cursor.column -= columns.start);
        Self { columns: columns.len(), ..self }
    }

    /// For a still picture: blinking text lit, and no cursor.
    pub fn steady(self) -> Self {
        Self { blinked_off: false, cursor: None, ..self }
    }

    pub fn is_blinked_off(&self, cell: Cell) -> bool {
        self.blinked_off && cell.attribute >= 0x80
    }

    /// The foreground and background of an attribute, as indices into the palette.
    pub fn colors(&self, attribute: u8) -> (u8, u8) {
        const BRIGHT: u8 = 8;
        let background = attribute >> 4 & if self.blinks { 7 } else { 15 };
        match attribute & 0x77 {
            _ if !self.monochrome => (attribute & 15, background),
            0x00 => (0, 0),
            0x70 => (attribute & BRIGHT, background),
            _ => (attribute & BRIGHT | 7, 0),
        }
    }
}
