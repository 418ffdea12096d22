//! Where the board is on the screen. Places and cells both count from 1.

use super::State;

/// The screen's column and row for the tile that Super ZZT's camera is at, and how many it shows.
const CORNER: [isize; 2] = [15, 3];
const SIZE: [isize; 2] = [24, 20];

type Pair = (usize, usize);

impl State {
    /// `None` for a place that is out of view.
    pub fn cell_showing(&self, place: Pair) -> Option<Pair> {
        self.camera().map_or(Some(place).filter(|&(x, y)| x > 0 && y > 0), |camera| {
            shift(place, camera, CORNER)
        })
    }

    pub fn place_shown_at(&self, cell: Pair) -> Option<Pair> {
        match self.camera() {
            Some(camera) => shift(cell, CORNER, camera),
            None => Some(cell).filter(|&(x, _)| x <= 60),
        }
    }

    fn camera(&self) -> Option<[isize; 2]> {
        Some([self.board_info.camera_x?.into(), self.board_info.camera_y?.into()])
    }
}

fn shift((x, y): Pair, from: [isize; 2], to: [isize; 2]) -> Option<Pair> {
    let axis = |at: usize, axis: usize| {
        let inside =
            Some(at as isize - from[axis]).filter(|inside| (0..SIZE[axis]).contains(inside))?;
        (inside + to[axis]).try_into().ok()
    };
    axis(x, 0).zip(axis(y, 1))
}
