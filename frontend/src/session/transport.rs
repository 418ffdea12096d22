//! Watching a recording: its keys and its seek bar.

use std::time::{Duration, Instant};

use zztbox_devices::Time;
use zztbox_devices::keyboard::Key;
use zztbox_game::Stroke;
use zztbox_game::clock;
use zztbox_game::files::{Files, Folder};
use zztbox_game::recording::Survey;

use super::frame::{COLUMNS, Overlay, ROWS};
use super::notice::Notice;
use super::states::States;
use super::{Phase, Session, journal};

const SPEEDS: [f64; 9] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0];
const SKIP: Time = Time::from_millis(5000);
const LINGERS: Duration = Duration::from_secs(3);
const HELP: &str = " Space pause  . step  ←→ seek  PgUp PgDn board  ↑↓ speed  Enter take over";
pub const BAR_ROW: usize = ROWS - 2;

pub struct Transport {
    survey: Survey,
    /// As far as it plays right.
    end: Time,
    speed: usize,
    touched: Instant,
}

impl Transport {
    pub fn new(survey: Survey, end: Time) -> Self {
        Self { survey, end, speed: 3, touched: Instant::now() }
    }

    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub fn touch(&mut self) {
        self.touched = Instant::now();
    }

    pub fn is_shown(&self, is_frozen: bool) -> bool {
        is_frozen || self.touched.elapsed() < LINGERS
    }

    pub fn draw(&self, overlay: &mut Overlay, now: Time, is_frozen: bool) {
        let column_of = |time: Time| {
            (u128::from(time.0) * COLUMNS as u128 / u128::from(self.end.0 + 1)) as usize
        };
        let split = self.survey.split_at(now);
        let board =
            split.map(|split| format!("board {}: {}", split.board, split.name)).unwrap_or_default();
        let state = if is_frozen { "■".into() } else { format!("► {}x", self.speed()) };
        let status = format!(" {state}  {} / {}  {board}", clock::show(now), clock::show(self.end));
        overlay.write((0, BAR_ROW - 1), COLUMNS, 0x1F, &status);
        let marks =
            Vec::from_iter(self.survey.splits.iter().skip(1).map(|split| column_of(split.time)));
        for column in 0..COLUMNS {
            let (attribute, glyph) = match (column.cmp(&column_of(now)), marks.contains(&column)) {
                (std::cmp::Ordering::Equal, _) => (0x1F, "█"),
                (std::cmp::Ordering::Less, is_mark) => (0x1E, if is_mark { "╪" } else { "═" }),
                (_, is_mark) => (0x17, if is_mark { "┼" } else { "─" }),
            };
            overlay.write((column, BAR_ROW), 1, attribute, glyph);
        }
        overlay.write((0, BAR_ROW + 1), COLUMNS, 0x1B, HELP);
    }
}

impl Session {
    pub(super) fn steer_replay(&mut self, stroke: Stroke) {
        let now = self.game.machine().now();
        let Some(transport) = &mut self.transport else { return };
        transport.touch();
        let end = transport.end;
        let target = match stroke.key {
            Key::SPACE if now >= end => {
                self.is_frozen = false;
                Time::ZERO
            }
            Key::SPACE => return self.freeze(!self.is_frozen),
            Key::UP => return transport.speed = (transport.speed + 1).min(SPEEDS.len() - 1),
            Key::DOWN => return transport.speed = transport.speed.saturating_sub(1),
            Key::LEFT => now - SKIP,
            Key::RIGHT => now + SKIP,
            Key::HOME => Time::ZERO,
            Key::END => end,
            Key::PAGE_UP => transport.survey.previous_board(now),
            Key::PAGE_DOWN => transport.survey.next_board(now).unwrap_or(end),
            Key::ENTER => return self.play_on(),
            Key::ESCAPE => return self.phase = Phase::Over(std::process::ExitCode::SUCCESS),
            _ if stroke.character == Some(b'.') => return self.step_cycle(),
            _ => return,
        };
        self.seek(target.min(end));
    }

    /// `across` is from 0 at the left to 1.
    pub(super) fn click_on_bar(&mut self, across: f64) {
        if let Some(transport) = &self.transport {
            self.seek(Time((transport.end.0 as f64 * across.clamp(0.0, 1.0)) as u64));
        }
    }

    pub(super) fn seek(&mut self, time: Time) {
        self.game.seek(time).unwrap_or_else(|departure| self.warn(departure));
        self.resume();
    }

    /// A replay has no folder of the user's, so what is saved from here on goes to a new one.
    fn play_on(&mut self) {
        let folder = journal::dated("continued", &self.name, "saves")
            .map(|path| Folder::planned(&path.with_extension("")));
        let mut folder = match folder.and_then(|folder| Ok(folder.make_ready().map(|()| folder)?)) {
            Ok(folder) => folder,
            Err(error) => return self.warn(error),
        };
        folder.keeps_previous = true;
        self.notice = Some(Notice::news(format_args!(
            "You have the keys. Saves go to {}",
            folder.path().display()
        )));
        self.states = Some(States::new(folder.path(), &self.name));
        self.game.files = Files::of_drive(self.game.machine().drive(), Some(folder));
        self.game.take_over();
        (self.transport, self.is_frozen) = (None, false);
        self.start_journal();
        self.resume();
    }
}
