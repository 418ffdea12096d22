//! Sending a terminal only the cells that have changed.

use std::io::{self, Write};

use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::style::ResetColor;
use crossterm::terminal::{Clear, ClearType};
use zztbox_devices::video::{Cell, Rgb, Screen};

use crate::screen_file::ansi_color;
use crate::session::Frame;
use crate::session::frame::{COLUMNS, ROWS};

/// An index of the sixteen, and the colour that it has.
type Color = (u8, Rgb);

#[derive(Clone, Copy, PartialEq)]
struct Painted {
    glyph: char,
    colors: [Color; 2],
}

pub struct Painter {
    room: (usize, usize),
    has_true_color: bool,
    /// Columns and rows.
    size: (usize, usize),
    cells: Vec<Painted>,
}

impl Painter {
    pub fn new((columns, rows): (u16, u16)) -> Self {
        let has_true_color = crossterm::style::available_color_count() == u16::MAX;
        Self {
            room: (columns.into(), rows.into()),
            has_true_color,
            size: (0, 0),
            cells: Vec::new(),
        }
    }

    fn corner(&self) -> Option<(usize, usize)> {
        Some((self.room.0.checked_sub(self.size.0)? / 2, self.room.1.checked_sub(self.size.1)? / 2))
    }

    /// From 0 to 1 across and down the picture.
    pub fn place_of(&self, column: u16, row: u16) -> Option<[f64; 2]> {
        let (left, top) = self.corner()?;
        let share = |at: u16, start, length: usize| {
            Some(
                (usize::from(at).checked_sub(start).filter(|&at| at < length)? as f64 + 0.5)
                    / length as f64,
            )
        };
        Some([share(column, left, self.size.0)?, share(row, top, self.size.1)?])
    }

    pub fn changes(&mut self, frame: &Frame) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        let size = (frame.screen.columns.max(COLUMNS), frame.screen.rows.max(ROWS));
        if std::mem::replace(&mut self.size, size) != size {
            self.cells.clear();
            queue!(out, ResetColor, Clear(ClearType::All), MoveTo(0, 0))?;
            if self.corner().is_none() {
                let ((columns, rows), (wide, high)) = (self.room, size);
                write!(
                    out,
                    "The terminal is {columns} by {rows}.\r\nThe game needs {wide} by {high}.\r\nEnlarge it, or press Ctrl+C."
                )?;
            }
        }
        let Some((left, top)) = self.corner() else { return Ok(out) };
        let cells = Vec::from_iter(
            (0..size.0 * size.1).map(|index| paint(frame, index % size.0, index / size.0)),
        );
        let (mut next, mut pen) = (None, [None; 2]);
        for (index, cell) in
            cells.iter().enumerate().filter(|&(index, cell)| self.cells.get(index) != Some(cell))
        {
            if next.replace(index + 1) != Some(index) || index % size.0 == 0 {
                queue!(out, MoveTo((left + index % size.0) as u16, (top + index / size.0) as u16))?;
            }
            for ((pen, color @ (number, [red, green, blue])), base) in
                pen.iter_mut().zip(cell.colors).zip([30, 40])
            {
                match pen.replace(color) == Some(color) {
                    true => {}
                    false if self.has_true_color => {
                        write!(out, "\x1B[{};2;{red};{green};{blue}m", base + 8)?
                    }
                    false => write!(out, "\x1B[{}m", ansi_color(number, base))?,
                }
            }
            write!(out, "{}", cell.glyph)?;
        }
        self.cells = cells;
        Ok(out)
    }
}

fn paint(frame: &Frame, column: usize, row: usize) -> Painted {
    if let Some(cell) = frame.overlay.get(column, row) {
        let colors = [cell.attribute & 15, cell.attribute >> 4]
            .map(|index| (index, Screen::STANDARD_COLORS[usize::from(index)]));
        return Painted { glyph: cell.glyph(), colors };
    }
    let screen = &frame.screen;
    // Each of 40 columns takes two, and only what joins up sideways goes on into the second.
    let width = if screen.columns <= COLUMNS / 2 { 2 } else { 1 };
    let index = (column / width < screen.columns).then_some(row * screen.columns + column / width);
    let mut cell = index.and_then(|index| screen.cells.get(index).copied()).unwrap_or_default();
    if !column.is_multiple_of(width) {
        cell.character = continuation(cell);
    }
    let colors = <[u8; 2]>::from(screen.colors(cell.attribute))
        .map(|index| (index, screen.palette[usize::from(index)]));
    Painted { glyph: if screen.is_blinked_off(cell) { ' ' } else { cell.glyph() }, colors }
}

fn continuation(cell: Cell) -> u8 {
    match cell.glyph() {
        '░' | '▒' | '▓' | '█' | '▀' | '▄' => cell.character,
        '▐' => 0xDB,
        '─' | '┌' | '└' | '├' | '┬' | '┴' | '┼' | '╓' | '╙' | '╟' | '╥' | '╨' | '╫' => {
            0xC4
        }
        '═' | '╔' | '╚' | '╠' | '╦' | '╩' | '╬' | '╒' | '╘' | '╞' | '╤' | '╧' | '╪' => {
            0xCD
        }
        _ => b' ',
    }
}
