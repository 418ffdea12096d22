//! ZZT on a small world in a temporary folder.

use std::time::Duration;

use tempfile::TempDir;
use zztbox_conformance::suite;
use zztbox_devices::Time;
use zztbox_dos::{Config, Effect, Profile, Stream};
use zztbox_game::opening::Choices;
use zztbox_game::script::{self, Player};
use zztbox_game::{Event, Game, Rules};
use zztbox_lab::world::{Board, Stat, world};
use zztbox_roms::{Engine, FONTS};

pub const START: (u8, u8) = (30, 12);
const PLAYER_GLYPH: u8 = 2;

pub fn config(profile: Profile) -> Config {
    Config::new(profile, FONTS)
}

pub fn millis(time: Time) -> f64 {
    Duration::from(time).as_secs_f64() * 1000.0
}

pub fn empty_board() -> Board {
    Board::with_player(START)
}

pub fn board_with_code(code: &str) -> Board {
    empty_board().with((1, 1), Stat::object(b'O', 0x0E, code))
}

/// A world with this name inside it, which shows `message` when played.
pub fn titled(name: &str, message: &str) -> Vec<u8> {
    world(name, &[empty_board(), board_with_code(&format!("{message}\n"))])
}

pub fn folder_with(
    files: impl IntoIterator<Item = (impl AsRef<std::path::Path>, Vec<u8>)>,
) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files
        .into_iter()
        .for_each(|(name, contents)| std::fs::write(folder.path().join(name), contents).unwrap());
    folder
}

pub struct Session {
    pub game: Game,
    pub folder: TempDir,
    pub printed: Vec<u8>,
}

impl Session {
    /// At the title of a world whose later boards these are.
    pub fn new(engine: &Engine, config: &Config, boards: &[Board]) -> Self {
        let folder =
            folder_with([("TEST.ZZT", world("TEST", &[&[empty_board()], boards].concat()))]);
        Self::open(engine, config, folder, "TEST.ZZT")
    }

    /// Playing, one step to the right of the start.
    pub fn playing(engine: &Engine, board: Board) -> Self {
        let mut session = Self::new(engine, &config(Profile::Modern), &[board]);
        session.script("play; right");
        session
    }

    pub fn open(engine: &Engine, config: &Config, folder: TempDir, name: &str) -> Self {
        let choices = Choices { engine: Some(engine.default_name()), ..Choices::default() };
        let game = suite::plan(&folder.path().join(name), &choices)
            .unwrap()
            .start_under(Rules { records: true, ..Rules::default() }, config);
        let mut session = Self { game, folder, printed: Vec::new() };
        session.script("");
        session
    }

    pub fn script(&mut self, text: &str) {
        let mut events = Vec::new();
        let mut player = Player::start(&mut self.game, |event| events.push(event)).unwrap();
        for step in script::parse(text).unwrap() {
            let result = player.perform(&step.action);
            assert_eq!(result, Ok(()), "{step}\n{}", player.game.machine().screen().text());
        }
        events.into_iter().for_each(|event| self.note(event));
    }

    /// Lets time pass as the window does, and counts the cycles.
    pub fn pass(&mut self, duration: Time) -> usize {
        self.game.reports_waiting = false;
        let (until, mut cycles) = (self.now() + duration, 0);
        loop {
            match self.game.run(until) {
                Event::TimeReached => return cycles,
                Event::Rest(_) => cycles += 1,
                event => self.note(event),
            }
        }
    }

    pub fn now(&self) -> Time {
        self.game.machine().now()
    }

    pub fn text(&self) -> String {
        self.game.machine().screen().text()
    }

    #[track_caller]
    pub fn assert_shows(&self, wanted: &str) {
        assert!(self.text().contains(wanted), "no {wanted:?} in\n{}", self.text());
    }

    /// Where a character first is on the board.
    pub fn find(&self, character: u8) -> Option<(u8, u8)> {
        let cells = self.game.machine().screen().cells;
        let index = (0..cells.len())
            .find(|&index| index % 80 < 60 && cells[index].character == character)?;
        Some(((index % 80 + 1) as u8, (index / 80 + 1) as u8))
    }

    pub fn player(&self) -> (u8, u8) {
        self.find(PLAYER_GLYPH).expect("the player is in view")
    }

    fn note(&mut self, event: Event) {
        match event {
            Event::Effect(Effect::Drive(change)) => {
                assert_eq!(self.game.write_back(&change).unwrap(), None)
            }
            Event::Effect(Effect::Wrote(Stream::Printer, bytes)) => self.printed.extend(bytes),
            other => panic!("{other:?}"),
        }
    }
}
