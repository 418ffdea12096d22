//! Three title boards that stay busy for ever.

use rand_mt::Mt;

use zztbox_lab::world::element::*;
use zztbox_lab::world::{Board, HEIGHT, Position, Stat, WIDTH};

/// Draws as Python's `random` does, since the agreed screens are of worlds that it laid out.
struct Random(Mt);

impl Random {
    fn new(seed: u32) -> Self {
        Self(Mt::new_with_key([seed]))
    }

    fn below(&mut self, limit: usize) -> usize {
        let unused_bits = (limit as u32).leading_zeros();
        std::iter::repeat_with(|| (self.0.next_u32() >> unused_bits) as usize)
            .find(|&draw| draw < limit)
            .unwrap_or(0)
    }
}

/// A board with the player walled in, and its free places in random order.
fn walled_in_player() -> (Board, impl Iterator<Item = Position>) {
    let mut board = Board::with_player((1, 1));
    board.tiles.extend([(2, 1), (1, 2), (2, 2)].map(|at| (at, (SOLID, 0x07))));
    let mut free: Vec<_> = (4..=WIDTH).flat_map(|x| (1..=HEIGHT).map(move |y| (x, y))).collect();
    let mut random = Random::new(1991);
    for last in (1..free.len()).rev() {
        free.swap(last, random.below(last + 1));
    }
    (board, free.into_iter().rev())
}

/// ZZT-OOP: 120 objects that branch, set flags, send messages and move.
pub fn crowd() -> Board {
    let (board, free) = walled_in_player();
    (0..120).zip(free).fold(board, |board, (i, at)| {
        let (name, flag, letter) = (i % 12, i % 5, 65 + i % 26);
        let (other_name, other_flag) = ((i + 5) % 12, (i + 1) % 5);
        let code = format!(
            "@n{name}\n:a\n#if blocked rndns b\n#set f{flag}\n#char {letter}\n?rnd\n#a\n\
             :b\n#clear f{other_flag}\n#char 2\n#n{other_name}:a\n?rnd\n#a\n"
        );
        board.with(at, Stat::object(2, 9 + i % 7, code))
    })
}

/// Built-in creatures: movement, pushing, and bullets that add and remove stats.
pub fn herd() -> Board {
    const KINDS: [(u8, u8, i16); 7] = [
        (LION, 12, 2),
        (RUFFIAN, 13, 1),
        (TIGER, 11, 2),
        (HEAD, 9, 2),
        (SEGMENT, 9, 2),
        (CONVEYOR, 14, 3),
        (SPINNING_GUN, 15, 2),
    ];
    let (board, mut free) = walled_in_player();
    let mut board = (0..110).zip(&mut free).fold(board, |board, (i, at)| {
        let (element, color, cycle) = KINDS[usize::from(i % 7)];
        board.with(at, Stat { parameters: [i % 3, i % 4, 0], ..Stat::new(element, color, cycle) })
    });
    board.tiles.extend(free.take(150).map(|at| (at, (BOULDER, 0x06))));
    board
}

/// A 16 x 7 screen of objects that change character on every cycle, and a board-wide #change.
pub fn cinema() -> Board {
    const SHADES: [u8; 7] = [32, 176, 177, 178, 219, 220, 223];
    let mut random = Random::new(2020);
    let mut frame =
        |_| format!("#char {}\n{}", SHADES[random.below(7)], "/i".repeat(1 + random.below(3)));
    let places = (9..16).flat_map(|y| (22..38).map(move |x| (x, y)));
    let mut board = places.fold(walled_in_player().0, |board, at| {
        board.with(
            at,
            Stat::object(32, 0x0F, (0..7).map(&mut frame).collect::<String>() + "#restart\n"),
        )
    });
    board.tiles.extend((10..50).map(|x| ((x, 20), (BOULDER, 0x0C))));
    let code =
        "#change red boulder blue boulder\n/i/i#change blue boulder red boulder\n/i/i/i#restart\n";
    board.with((30, 3), Stat::object(1, 0x0E, code))
}
