//! A [`Screen`] as pixels.

use super::{Cell, GLYPH_STRIDE, Rgb, Screen};

const GLYPH_WIDTH: usize = 8;

/// Square pixels: 40 columns are drawn twice as wide, and 200 lines twice as high.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture<Pixel = Rgb> {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<Pixel>,
}

/// For each line of a glyph, a byte of ones for each of its dots.
const SPREAD: [u64; 256] = {
    let (mut table, mut bit) = ([0; 256], 0);
    while bit < 256 * GLYPH_WIDTH {
        let (dots, x) = (bit / GLYPH_WIDTH, bit % GLYPH_WIDTH);
        table[dots] |= (dots as u64 >> (7 - x) & 1) * (0xFF << (8 * x));
        bit += 1;
    }
    table
};

impl<Pixel: Copy> Picture<Pixel> {
    pub fn rows(&self) -> impl Iterator<Item = &[Pixel]> {
        self.pixels.chunks(self.width)
    }

    /// Each new pixel is the nearest old one.
    pub fn resized(self, width: usize, height: usize) -> Self {
        if (width, height) == (self.width, self.height) {
            return self;
        }
        let columns = Vec::from_iter((0..width).map(|x| (2 * x + 1) * self.width / (2 * width)));
        let mut pixels = Vec::with_capacity(width * height);
        let mut last = None;
        for row in (0..height).map(|y| (2 * y + 1) * self.height / (2 * height)) {
            if last.replace(row) == Some(row) {
                pixels.extend_from_within(pixels.len() - width..);
            } else {
                let row = &self.pixels[row * self.width..][..self.width];
                pixels.extend(columns.iter().map(|&x| row[x]));
            }
        }
        Self { width, height, pixels }
    }
}

impl Screen {
    pub fn picture(&self) -> Picture {
        let Picture { width, height, pixels } = self.indexed_picture();
        let pixels =
            pixels.into_iter().map(|index| self.palette[usize::from(index & 15)]).collect();
        Picture { width, height, pixels }
    }

    /// Each pixel is an index into the palette.
    pub fn indexed_picture(&self) -> Picture<u8> {
        let (width, height) = (self.columns * self.cell_width(), self.rows * self.character_height);
        let mut spans = vec![[0; GLYPH_WIDTH]; self.columns * height];
        for (index, &cell) in self.cells.iter().enumerate() {
            let (column, row) = (index % self.columns, index / self.columns);
            let colors = <[u8; 2]>::from(self.colors(cell.attribute));
            let [foreground, background] = colors.map(|color| u64::from_ne_bytes([color; 8]));
            for line in 0..self.character_height {
                let dots =
                    if self.is_cursor(column, row, line) { 0xFF } else { self.dots(cell, line) };
                let lit = SPREAD[usize::from(dots)];
                spans[(row * self.character_height + line) * self.columns + column] =
                    (foreground & lit | background & !lit).to_le_bytes();
            }
        }
        let (whole_width, whole_height) = self.picture_size();
        let pixels =
            if self.has_ninth_dot { self.with_ninth_dots(&spans) } else { spans.into_flattened() };
        Picture { width, height, pixels }.resized(whole_width, whole_height)
    }

    fn cell_width(&self) -> usize {
        GLYPH_WIDTH + usize::from(self.has_ninth_dot)
    }

    /// It is background, except that the line-drawing characters repeat their eighth.
    fn with_ninth_dots(&self, spans: &[[u8; GLYPH_WIDTH]]) -> Vec<u8> {
        let mut pixels = Vec::with_capacity(spans.len() * self.cell_width());
        for (y, line) in spans.chunks(self.columns).enumerate() {
            for (span, cell) in
                line.iter().zip(&self.cells[y / self.character_height * self.columns..])
            {
                let joins = (0xC0..=0xDF).contains(&cell.character);
                pixels.extend(span);
                pixels.push(if joins {
                    span[GLYPH_WIDTH - 1]
                } else {
                    self.colors(cell.attribute).1
                });
            }
        }
        pixels
    }

    pub fn picture_size(&self) -> (usize, usize) {
        let lines = self.rows * self.character_height;
        (
            self.columns * self.cell_width() * (1 + usize::from(self.is_wide)),
            lines * if lines <= 200 { 2 } else { 1 },
        )
    }

    fn is_cursor(&self, column: usize, row: usize, line: usize) -> bool {
        self.cursor.as_ref().is_some_and(|cursor| {
            (cursor.column, cursor.row) == (column, row) && cursor.lines.contains(&line)
        })
    }

    /// One line of a cell, with the leftmost dot in the top bit.
    fn dots(&self, cell: Cell, line: usize) -> u8 {
        const UNDERLINED: u8 = 1;
        if self.is_blinked_off(cell) {
            return 0;
        }
        if self.monochrome && cell.attribute & 7 == UNDERLINED && line + 2 == self.character_height
        {
            return 0xFF;
        }
        let font = self.font_starts[usize::from(cell.attribute >> 3 & 1)];
        self.font_plane[font + usize::from(cell.character) * GLYPH_STRIDE + line]
    }
}
