//! Writing ZZT worlds, for experiments, tests and benchmarks.

use std::collections::BTreeMap;

pub use zztbox_game::state::element;

pub const WIDTH: u8 = 60;
pub const HEIGHT: u8 = 25;

/// X and Y, from 1.
pub type Position = (u8, u8);

#[derive(Clone, Default)]
pub struct Stat {
    pub element: u8,
    pub color: u8,
    pub step: (i16, i16),
    pub cycle: i16,
    pub parameters: [u8; 3],
    /// ASCII, with `\n` ending each line.
    pub code: String,
    /// An earlier stat whose code it shares, in place of its own.
    pub bound_to: Option<u8>,
}

impl Stat {
    pub fn new(element: u8, color: u8, cycle: i16) -> Self {
        Self { element, color, cycle, ..Self::default() }
    }

    /// It copies what is to its east. A `rate` of 8 is the fastest.
    pub fn duplicator(phase: u8, rate: u8) -> Self {
        Self {
            step: (1, 0),
            parameters: [phase, rate, 0],
            ..Self::new(element::DUPLICATOR, 0x0F, 3 * (9 - i16::from(rate)))
        }
    }

    pub fn passage(to_board: u8) -> Self {
        Self { parameters: [0, 0, to_board], ..Self::new(element::PASSAGE, 0x1F, 0) }
    }

    /// One that acts on every cycle.
    pub fn object(character: u8, color: u8, code: impl Into<String>) -> Self {
        Self {
            parameters: [character, 0, 0],
            code: code.into(),
            ..Self::new(element::OBJECT, color, 1)
        }
    }
}

#[derive(Clone)]
pub struct Board {
    /// Element and colour.
    pub tiles: BTreeMap<Position, (u8, u8)>,
    stats: Vec<(Position, Stat)>,
    name: String,
    exit_east: u8,
    time_limit: i16,
}

impl Board {
    pub fn with_player(at: Position) -> Self {
        Self {
            tiles: BTreeMap::new(),
            stats: Vec::new(),
            name: "Title".into(),
            exit_east: 0,
            time_limit: 0,
        }
        .with(at, Stat::new(element::PLAYER, 0x1F, 1))
    }

    pub fn with(mut self, at: Position, stat: Stat) -> Self {
        self.tiles.insert(at, (stat.element, stat.color));
        self.stats.push((at, stat));
        self
    }

    /// With no stat.
    pub fn with_tile(mut self, at: Position, element: u8, color: u8) -> Self {
        self.tiles.insert(at, (element, color));
        self
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn with_exit_east(self, to_board: u8) -> Self {
        Self { exit_east: to_board, ..self }
    }

    pub fn with_time_limit(self, seconds: i16) -> Self {
        Self { time_limit: seconds, ..self }
    }

    /// As a board file holds it.
    pub fn encode(&self) -> Vec<u8> {
        const INFO_SIZE: usize = 86;
        let positions = (1..=HEIGHT).flat_map(|y| (1..=WIDTH).map(move |x| (x, y)));
        let tiles: Vec<_> =
            positions.map(|at| self.tiles.get(&at).copied().unwrap_or_default()).collect();
        let mut body = pascal_string(&self.name, 50);
        for run in tiles.chunk_by(PartialEq::eq).flat_map(|run| run.chunks(255)) {
            body.extend([run.len() as u8, run[0].0, run[0].1]);
        }
        let most_shots = u8::MAX;
        let before_limit = padded(vec![most_shots, 0, 0, 0, 0, self.exit_east], 68);
        body.extend(padded([before_limit, words(&[self.time_limit])].concat(), INFO_SIZE));
        body.extend(words(&[self.stats.len() as i16 - 1]));
        for &((x, y), ref stat) in &self.stats {
            body.extend([x, y]);
            body.extend(words(&[stat.step.0, stat.step.1, stat.cycle]));
            body.extend(stat.parameters);
            let code = if stat.bound_to.is_some() { "" } else { &stat.code };
            let length = stat.bound_to.map_or(code.len() as i16, |owner| -i16::from(owner));
            // No follower or leader, nothing underneath, no pointer, at the start of its code.
            body.extend(words(&[-1, -1, 0, 0, 0, 0, length, 0, 0, 0, 0]));
            body.extend(code.replace('\n', "\r").bytes());
        }
        [words(&[body.len() as i16]), body].concat()
    }
}

/// A world that starts on its second board, if it has one, with full health and some ammunition.
pub fn world(name: &str, boards: &[Board]) -> Vec<u8> {
    const VERSION: i16 = -1;
    let (last_board, ammo, health) = (boards.len() as i16 - 1, 10, 100);
    let header = [
        padded(words(&[VERSION, last_board, ammo]), 15),
        padded(words(&[health, last_board.min(1)]), 14),
        pascal_string(name, 20),
    ];
    padded(header.concat(), 512).into_iter().chain(boards.iter().flat_map(Board::encode)).collect()
}

/// A board file of Super ZZT's: empty, but for the player in the middle.
pub fn super_zzt_board() -> Vec<u8> {
    const INFO_SIZE: usize = 28;
    let (x, y) = (48, 40);
    let before = (usize::from(y) - 1) * 96 + usize::from(x) - 1;
    let empty =
        |count| vec![(); count].chunks(255).flat_map(|run| [run.len() as u8, 0, 0]).collect();
    let player =
        [vec![x, y], words(&[0, 0, 1]), vec![0; 3], words(&[-1, -1, 0, 0, 0, 0, 0])].concat();
    let tiles =
        [empty(before), vec![1, element::PLAYER, 0x1F], empty(96 * 80 - before - 1)].concat();
    let body =
        [pascal_string("Title", 60), tiles, padded(vec![u8::MAX], INFO_SIZE), words(&[0]), player]
            .concat();
    [words(&[body.len() as i16]), body].concat()
}

fn words(values: &[i16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn pascal_string(text: &str, capacity: usize) -> Vec<u8> {
    padded([&[text.len() as u8], text.as_bytes()].concat(), capacity + 1)
}

fn padded(mut bytes: Vec<u8>, size: usize) -> Vec<u8> {
    bytes.resize(size, 0);
    bytes
}
