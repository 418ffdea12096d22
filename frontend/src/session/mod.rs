//! A game being played or watched, on a thread of its own. A window and a terminal both send it
//! [`Command`]s, and show its [`Frame`]s.

mod commands;
pub mod frame;
mod gamepad;
mod inspector;
mod journal;
mod keeping;
mod launcher;
mod menu;
mod notice;
mod pace;
mod reports;
mod states;
mod switching;
mod time;
mod transport;
mod watch;

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use zztbox_devices::Time;
use zztbox_devices::video::Screen;
use zztbox_game::host::pad::Pad;
use zztbox_game::{Controller, Game};
use zztbox_roms::catalogue::Family;

pub use commands::Command;
pub use frame::Frame;
pub use launcher::{Launcher, Started};

use crate::preferences::{Preferences, Setting};
use crate::report;
use crate::sound::Sound;
use crate::write_back::WriteBack;
use commands::Held;
use frame::{Overlay, ROWS};
use notice::Notice;
use pace::Pace;

/// Short enough for sound with little delay.
const SLICE: Duration = Duration::from_millis(5);
/// Waking is most of the cost of an idle game, so it is done less in silence.
const SILENT_SLICE: Duration = Duration::from_millis(12);
const FROZEN_SLICE: Duration = Duration::from_millis(100);
const SHORTEST_FRAME: Duration = Duration::from_millis(8);

/// A session's way to whatever shows it. Dropping it closes that.
pub trait Link: Send {
    fn show(&self, frame: Frame);
    fn request(&self, _: Request) {}
}

pub enum Request {
    Fullscreen,
    /// By so many whole steps.
    Resize(i32),
}

#[derive(PartialEq)]
enum Phase {
    Playing,
    Downloading,
    /// The game waits while the player decides whether to leave it for a dropped file.
    Asking(PathBuf),
    /// The engine failed. Its last words stay on the screen until Escape is pressed.
    Failed,
    Over(ExitCode),
}

/// All that a session needs but a place to be shown.
pub struct Prepared {
    pub launcher: Launcher,
    pub started: Started,
    pub preferences: Preferences,
    /// Set by a signal.
    pub is_ending: Arc<AtomicBool>,
}

/// A session's thread.
pub struct Running {
    pub commands: Sender<Command>,
    thread: JoinHandle<Result<ExitCode>>,
}

impl Prepared {
    pub fn run(self, link: Box<dyn Link>) -> Running {
        let (commands, inbox) = mpsc::channel();
        let own_commands = commands.clone();
        gamepad::listen(commands.clone());
        Running {
            commands,
            thread: std::thread::spawn(move || {
                Session::new(self, link, own_commands).run_to_end(&inbox)
            }),
        }
    }
}

impl Running {
    /// The session may have ended first. If not, it finishes what it is writing.
    pub fn finish(self) -> Result<ExitCode> {
        _ = self.commands.send(Command::Close);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

struct Session {
    launcher: Launcher,
    preferences: Preferences,
    is_ending: Arc<AtomicBool>,
    link: Box<dyn Link>,
    own_commands: Sender<Command>,
    sound: Sound,
    pad: Pad,
    reports: reports::Reports,
    chores: Option<JoinHandle<()>>,

    game: Game,
    name: String,
    /// The engine that the welcome program stands in for.
    needed: Option<Family>,
    phase: Phase,
    pace: Pace,
    write_back: WriteBack,
    /// Whether leaving this game could lose anything.
    has_played: bool,
    has_hurried: bool,
    /// Its program has not ended.
    is_running: bool,
    is_frozen: bool,
    held: Option<Held>,
    transport: Option<transport::Transport>,
    watch: Option<watch::Watch>,

    journal: Option<journal::Journal>,
    /// One that could not be kept up.
    unwritten: Option<journal::Journal>,
    states: Option<states::States>,
    slot: u8,
    /// The kind of file that is being captured, and since when.
    filming: Option<(&'static str, Time)>,

    menu: Option<menu::Menu>,
    notice: Option<Notice>,
    inspects: bool,
    pointer: Option<[f64; 2]>,
    window_size: Option<[u32; 2]>,
    shown: Option<(Frame, Instant)>,
}

impl Session {
    fn new(prepared: Prepared, link: Box<dyn Link>, own_commands: Sender<Command>) -> Self {
        let Prepared { launcher, started, preferences, is_ending } = prepared;
        let Started { game, name, needed, news, states, transport } = started;
        let mut session = Self {
            launcher,
            preferences,
            is_ending,
            link,
            own_commands,
            sound: Sound::open(),
            pad: Pad::default(),
            reports: reports::Reports::default(),
            chores: None,
            game,
            name,
            needed,
            phase: Phase::Playing,
            pace: Pace::starting_at(Time::ZERO),
            write_back: WriteBack::default(),
            has_played: false,
            has_hurried: false,
            is_running: true,
            is_frozen: false,
            held: None,
            transport,
            watch: None,
            journal: None,
            unwritten: None,
            states,
            slot: 1,
            filming: None,
            menu: None,
            notice: None,
            inspects: false,
            pointer: None,
            window_size: None,
            shown: None,
        };
        session.settle_in(news);
        session
    }

    fn run_to_end(mut self, commands: &Receiver<Command>) -> Result<ExitCode> {
        let status = self.attend(commands);
        self.put_away();
        self.wait_for_chores();
        let failures = commands.try_iter().filter_map(|command| match command {
            Command::Done(Err(error)) => Some(error),
            _ => None,
        });
        let size = self.window_size.map(|size| self.preferences.set_window_size(size));
        failures.chain(size.and_then(Result::err)).for_each(report::say);
        status
    }

    fn attend(&mut self, commands: &Receiver<Command>) -> Result<ExitCode> {
        self.hurry_through_startup()?;
        self.show();
        loop {
            let command = commands.recv_timeout(self.slice()).ok();
            let command =
                self.is_ending.load(Ordering::Relaxed).then_some(Command::Close).or(command);
            self.advance()?;
            command.into_iter().chain(commands.try_iter()).try_for_each(|command| {
                match self.phase {
                    Phase::Over(_) => Ok(()),
                    _ => self.obey(command),
                }
            })?;
            if let Phase::Over(status) = self.phase {
                return Ok(status);
            }
            if self
                .held
                .as_ref()
                .and_then(|held| held.until)
                .is_some_and(|until| Instant::now() > until)
            {
                self.let_go();
            }
            if let Some(report) = self.reports.take_due(Instant::now()) {
                self.game.input(report);
            }
            self.sound.mind_card();
            self.keep_journal();
            self.reload_if_changed();
            self.hurry_through_startup()?;
            self.show();
        }
    }

    fn slice(&self) -> Duration {
        let is_just_shown =
            self.shown.as_ref().is_none_or(|(_, at)| at.elapsed() < 2 * SHORTEST_FRAME);
        match self.is_advancing() {
            true if !self.sound.is_silent => SLICE,
            false if self.held.is_none() && !is_just_shown => FROZEN_SLICE,
            _ => SILENT_SLICE,
        }
    }

    fn warn(&mut self, message: impl Display) {
        report::say(&message);
        self.notice = Some(Notice::trouble(message));
    }

    fn styled_screen(&self) -> Screen {
        self.preferences.style().apply(self.game.machine().screen())
    }

    /// Sends a frame, if it has changed.
    fn show(&mut self) {
        if self.shown.as_ref().is_some_and(|(_, at)| at.elapsed() < SHORTEST_FRAME) {
            return;
        }
        let frame = self.frame();
        if self.shown.as_ref().is_none_or(|(shown, _)| *shown != frame) {
            self.link.show(frame.clone());
            self.shown = Some((frame, Instant::now()));
        }
    }

    fn frame(&mut self) -> Frame {
        let (screen, mut overlay, mut bottom) = (self.styled_screen(), Overlay::default(), ROWS);
        if self.inspects {
            let cell = |[x, y]: [f64; 2]| {
                (1 + (x * screen.columns as f64) as usize, 1 + (y * screen.rows as f64) as usize)
            };
            inspector::draw(&mut overlay, &self.game, self.pointer.map(cell), self.is_frozen);
        }
        if let Some(transport) =
            self.transport.as_ref().filter(|transport| transport.is_shown(self.is_frozen))
        {
            transport.draw(&mut overlay, self.game.machine().now(), self.is_frozen);
            bottom = transport::BAR_ROW - 1;
        }
        self.menu.iter().for_each(|menu| menu.draw(&mut overlay));
        self.notice.take_if(|notice| notice.has_expired());
        self.notice.iter().for_each(|notice| notice.draw(&mut overlay, bottom));
        let of_menu = self.menu.as_ref().and_then(|menu| menu.picture.clone());
        let capturing = self
            .filming
            .map(|(extension, _)| format!(" (capturing a .{extension})"))
            .unwrap_or_default();
        Frame {
            screen,
            overlay,
            inset: of_menu.or(self.notice.as_ref().and_then(|notice| notice.picture.clone())),
            title: report::one_line(format_args!(
                "{}{}zztbox{capturing}",
                self.name,
                if self.name.is_empty() { "" } else { " - " }
            )),
            has_tall_pixels: self.preferences.word(Setting::Pixels) == "4:3",
            scales_by_whole_numbers: self.preferences.word(Setting::Scaling) == "whole",
            takes_mouse: self.is_advancing()
                && !self.inspects
                && self.transport.is_none()
                && self.game.controller() == Controller::Mouse,
            wants_pointer: self.inspects || self.transport.is_some(),
        }
    }
}
