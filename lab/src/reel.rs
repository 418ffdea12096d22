//! The reel: a cinema world of the project's own. A grid of objects shows one frame each cycle, on
//! boards that advance by themselves.
//!
//! A board ends when its duplicator touches the board edge on the player's behalf. The stat with
//! that duplicator's index on the next board is then damaged, so boards take turns to have theirs
//! first and fourth, with a spare in the other place.

use std::collections::BTreeMap;

use crate::world::element::{EDGE, SOLID};
use crate::world::{Board, Position, Stat, world};

pub const NAME: &str = "REEL";
/// The stabilizer comes before it.
pub const FIRST_SCENE: u16 = 2;
pub const SCENES: usize = 32;
pub const FRAMES_IN_SCENE: usize = 12;
pub const COLUMNS: u8 = 15;
pub const ROWS: u8 = 9;

/// From dark to bright.
const DOTS: [u8; 7] = [b' ', 250, 249, 7, 254, 177, 219];
const COLORS: [u8; 8] = [0x0B, 0x0A, 0x0E, 0x0C, 0x0D, 0x09, 0x0F, 0x0B];
const WHITE_TEXT: u8 = 53;
const BLUE_TEXT: u8 = 47;
/// On the west edge, so that a way out to the east arrives just here.
const SEAT: Position = (1, 25);
const DUPLICATOR: Position = (2, 25);
/// Twelve sixteenths each, which last as long as a scene. Digits are drums.
const TUNE: [&str; 8] = [
    "a+c9e6cae9-a0+c6",
    "fa9+c6-af+c9-f0a6",
    "ce9g6ecg9+c0-g6",
    "gb9+d6-bg+d9-g0b6",
    "+ae9c6e-a+a9e0c6",
    "+fc9-a6+c-f+f9c0-a6",
    "+ec9-g6+c-e+g9e0c6",
    "+d-b9g6beg#9b44",
];

pub fn reel() -> Vec<u8> {
    let title = lettered(Board::with_player(SEAT), "Press P to start the reel");
    let stabilizer = lettered(Board::with_player((1, 24)), "Take your seat: press the down arrow");
    // Whatever the seed, it acts on a tick that is 4 modulo 12, which divides the counter's 420.
    let gate = Stat { cycle: 12, ..Stat::duplicator(5, 8) };
    let stabilizer = with_machinery(stabilizer, 4, gate, FIRST_SCENE as usize)
        .with_tile((1, 23), SOLID, 0)
        .with_tile((2, 24), SOLID, 0);
    let end = lettered(Board::with_player(SEAT), "The end. Press Q, and W for other worlds");
    let boards = [title.named("zztbox"), stabilizer.named("Stabilizer")].into_iter();
    world(NAME, &Vec::from_iter(boards.chain((0..SCENES).map(scene)).chain([end.named("The end")])))
}

/// Where a dot of the picture is on the board.
pub fn place(column: u8, row: u8) -> Position {
    (9 + 3 * column + 1, 4 + 2 * row)
}

/// The character that a dot shows in a frame. Every pattern is the same in each quarter, so that
/// four objects can share their code.
pub fn dot(frame: usize, column: u8, row: u8) -> u8 {
    let (x, y) = (usize::from(column.abs_diff(COLUMNS / 2)), usize::from(row.abs_diff(ROWS / 2)));
    // A wave has 24 steps.
    let phase = match frame / (4 * FRAMES_IN_SCENE) % 4 {
        0 => (9 * x * x + 16 * y * y).isqrt(),
        1 => 2 * x + 3 * y,
        2 => x * y + x + y,
        _ => (3 * x).max(5 * y),
    };
    let step = (phase + 24 - 2 * frame % 24) % 24;
    DOTS[step.abs_diff(12) / 2]
}

fn scene(number: usize) -> Board {
    // A duplicator that comes after the last board's has a turn in the cycle of arrival too.
    let (index, phase) = if number.is_multiple_of(2) { (1, 2) } else { (4, 1) };
    let board = frame(Board::with_player(SEAT))
        .with_tile((1, 24), SOLID, 0)
        .named(&format!("Scene {}", number + 1));
    let mut board =
        with_machinery(board, index, Stat::duplicator(phase, 8), FIRST_SCENE as usize + number + 1)
            .with(
                (60, 25),
                Stat::object(b' ', 0, format!("#play s{}\n", TUNE[number % TUNE.len()])),
            );
    let mut owners = BTreeMap::new();
    for (index, (column, row)) in
        (6..).zip((0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row))))
    {
        let dots = Vec::from_iter(
            (0..FRAMES_IN_SCENE).map(|frame| dot(number * FRAMES_IN_SCENE + frame, column, row)),
        );
        let change = |pair: &[u8]| {
            if pair[0] == pair[1] { "/i".into() } else { format!("/i#char {}\n", pair[1]) }
        };
        let code = dots.windows(2).map(change).collect::<String>() + "#end\n";
        let owner = *owners.entry(code.clone()).or_insert(index);
        let object = Stat::object(dots[0], COLORS[number / 4], code);
        board = board.with(
            place(column, row),
            Stat { bound_to: (owner != index).then_some(owner), ..object },
        );
    }
    board
}

/// Stats 1 to 4: the duplicator at its index, and spares.
fn with_machinery(board: Board, index: u8, duplicator: Stat, next_board: usize) -> Board {
    let board = board.with_tile((3, 25), EDGE, 0).with_exit_east(next_board as u8);
    (1..=4).fold(board, |board, each| match each == index {
        true => board.with(DUPLICATOR, Stat { color: 0, ..duplicator.clone() }),
        false => board.with((3 + each, 25), Stat { cycle: 0, ..Stat::object(b' ', 0, "") }),
    })
}

fn frame(board: Board) -> Board {
    let rim =
        (6..=56).flat_map(|x| [(x, 2), (x, 22)]).chain((2..=22).flat_map(|y| [(6, y), (56, y)]));
    write(rim.fold(board, |board, at| board.with_tile(at, SOLID, 0x01)), 22, BLUE_TEXT, " zztbox ")
}

fn lettered(board: Board, instruction: &str) -> Board {
    let lines = [
        (8, "z z t b o x"),
        (11, "A cinema of 32 boards that advance by"),
        (12, "themselves, played by the real engine"),
        (16, instruction),
    ];
    lines.into_iter().fold(frame(board), |board, (row, text)| write(board, row, WHITE_TEXT, text))
}

fn write(board: Board, row: u8, element: u8, text: &str) -> Board {
    (31 - text.len() as u8 / 2..)
        .zip(text.bytes())
        .fold(board, |board, (x, letter)| board.with_tile((x, row), element, letter))
}
