//! Seeded choices, and damage that favours the values at which code breaks.

use rand_mt::Mt64;

const WORDS: [u16; 14] =
    [0, 1, 2, 0x7F, 0x80, 0xFF, 0x100, 0x200, 0x7FFF, 0x8000, 0xFFF0, 0xFFFD, 0xFFFE, 0xFFFF];
#[rustfmt::skip]
const TOKENS: [&str; 32] = [
    "0", "1", "-1", "255", "256", "32767", "65535", "65536", "4294967295", "4294967296",
    "9223372036854775807", "18446744073709551615", "1e308", "0.5", "nan", "null", "true", "[]",
    "{}", "\"", "\\", "..", "*", "+", ";", "#", "\n", "\0", "\u{FEFF}", "é", "İ", "☺",
];

pub struct Dice(Mt64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Mt64::new(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit.max(1) as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn word(&mut self) -> u16 {
        match self.below(3) {
            0 => self.pick(&WORDS),
            1 => self.below(64) as u16,
            _ => self.0.next_u32() as u16,
        }
    }

    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.0.next_u32() as u8).collect()
    }

    pub fn damage(&mut self, original: &[u8]) -> Vec<u8> {
        let mut bytes = original.to_vec();
        for _ in 0..=self.pick(&[0, 0, 1, 3, 15]) {
            // Headers are at the start.
            let reach = self.pick(&[32, 600, usize::MAX, usize::MAX]).min(bytes.len());
            let (start, length) = (self.below(reach), 1 + self.below(40));
            let (span, new) = match self.below(12) {
                0 => (bytes.len(), Vec::new()),
                1 => (length, Vec::new()),
                2 => (0, self.bytes(length)),
                3..=7 => (2, self.word().to_le_bytes().into()),
                _ => (1, self.bytes(1)),
            };
            bytes.splice(start..(start + span).min(bytes.len()), new);
        }
        bytes
    }

    /// Changes whole words, numbers and lines, so that most of the text still parses.
    pub fn garble(&mut self, original: &str) -> String {
        let mut lines = Vec::from_iter(original.lines().map(String::from));
        for _ in 0..=self.pick(&[0, 0, 1, 4]) {
            let (at, other) = (self.below(lines.len()), self.below(lines.len()));
            match self.below(10) {
                0 => lines.swap(at, other),
                1 => lines[at] = lines[other].clone(),
                2 => lines[at].clear(),
                _ => lines[at] = self.garble_line(&lines[at], &lines[other]),
            }
        }
        String::from_iter(
            lines.iter().filter(|line| !line.is_empty()).map(|line| format!("{line}\n")),
        )
    }

    fn garble_line(&mut self, line: &str, other: &str) -> String {
        let split = |line: &str| {
            let characters = Vec::from_iter(line.chars());
            let runs = characters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric());
            Vec::from_iter(runs.map(String::from_iter).chain([String::new()]))
        };
        let mut tokens = split(line);
        let is_number = |&index: &usize| tokens[index].parse::<u64>().is_ok();
        let numbers = Vec::from_iter((0..tokens.len()).filter(is_number));
        let at = match numbers.is_empty() || self.one_in(3) {
            true => self.below(tokens.len()),
            false => self.pick(&numbers),
        };
        tokens[at] = match self.below(4) {
            0 => self.pick(&split(other)),
            1 => self.word().to_string(),
            _ => self.pick(&TOKENS).into(),
        };
        tokens.concat()
    }
}
