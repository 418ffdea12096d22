//! A board's tiles, with the edge around them.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile {
    pub element: u8,
    pub color: u8,
}

/// X and Y run from 1 on the board, and 0 is its edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiles {
    rows: usize,
    /// Column by column, as the engine has them.
    cells: Vec<[u8; 2]>,
}

impl Tiles {
    pub(crate) fn new(rows: usize, cells: Vec<[u8; 2]>) -> Self {
        Self { rows, cells }
    }

    /// Without the edge.
    pub fn size(&self) -> (usize, usize) {
        (self.cells.len() / self.rows - 2, self.rows - 2)
    }

    #[inline]
    pub fn get(&self, x: usize, y: usize) -> Option<Tile> {
        let &[element, color] = self.cells.get(x * self.rows + y).filter(|_| y < self.rows)?;
        Some(Tile { element, color })
    }

    /// Column by column, each with its X and Y; only those that differ from `before`, if given.
    pub fn changes<'a>(
        &'a self,
        before: Option<&'a Self>,
    ) -> impl Iterator<Item = (usize, usize, Tile)> + 'a {
        let columns = self.cells.chunks(self.rows).enumerate();
        columns.flat_map(move |(x, column)| {
            let old = before.and_then(|before| before.cells.chunks(before.rows).nth(x));
            let column = if old == Some(column) { &[] } else { column };
            let cells = column.iter().enumerate();
            cells
                .filter(move |&(y, cell)| old.and_then(|old| old.get(y)) != Some(cell))
                .map(move |(y, &[element, color])| (x, y, Tile { element, color }))
        })
    }
}
