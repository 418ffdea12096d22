//! The machine's thread: it runs the game in real time, and acts on the window's commands.

mod switching;

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;
use zztbox_devices::Time;
use zztbox_devices::keyboard::Key;
use zztbox_devices::video::Screen;
use zztbox_dos::{Effect, Ending};
use zztbox_game::{Event, Game, Modifiers, Stroke};
use zztbox_roms::catalogue::Family;
use zztbox_roms::{Engine, WELCOME_WANTS_ENGINE};

use super::app::Link;
use super::launcher::{Launcher, Started};
use super::notice::Notice;
use super::pace::Pace;
use crate::report;
use crate::sound::Sound;
use crate::write_back::{WriteBack, rescue};
use switching::progress_text;

/// Short enough for sound with little delay.
const SLICE: Duration = Duration::from_millis(5);
/// Waking is most of the cost of an idle game, so it is done less in silence.
const SILENT_SLICE: Duration = Duration::from_millis(12);
const SHORTEST_FRAME: Duration = Duration::from_millis(12);
const TURBO: u64 = 10;
/// An engine that has not reached its title by then is shown as it is.
const LONGEST_STARTUP: Time = Time::from_millis(30_000);

pub enum Command {
    Press { id: u64, stroke: Stroke },
    Release { id: u64 },
    Modifiers(Modifiers),
    Turbo(bool),
    LostFocus,
    Dropped(PathBuf),
    Progress { received: u64, total: Option<u64> },
    Downloaded(Result<Engine>),
    Close,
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

pub struct Session {
    launcher: Launcher,
    game: Game,
    /// The engine that the welcome program stands in for.
    needed: Option<Family>,
    /// Whether leaving this game could lose anything.
    has_played: bool,
    has_hurried: bool,
    phase: Phase,
    pace: Pace,
    sound: Option<Sound>,
    write_back: WriteBack,
    notice: Option<Notice>,
    link: Link,
    own_commands: Sender<Command>,
    shown: Option<(Screen, Instant)>,
}

impl Session {
    pub fn new(
        launcher: Launcher,
        started: Started,
        link: Link,
        own_commands: Sender<Command>,
    ) -> Self {
        let sound = Sound::open()
            .inspect_err(|error| report::say(format_args!("playing without sound: {error}")));
        Self {
            launcher,
            game: started.game,
            needed: started.needed,
            has_played: false,
            has_hurried: false,
            phase: Phase::Playing,
            pace: Pace::starting_at(Time::ZERO),
            sound: sound.ok(),
            write_back: WriteBack::default(),
            notice: started.news.map(Notice::news),
            link,
            own_commands,
            shown: None,
        }
    }

    pub fn run(mut self, commands: &Receiver<Command>) -> Result<ExitCode> {
        loop {
            let is_silent = self.sound.as_ref().is_none_or(Sound::is_silent);
            let command = commands.recv_timeout(if is_silent { SILENT_SLICE } else { SLICE }).ok();
            let target = self.pace.target();
            while self.phase == Phase::Playing && self.step(target)? {}
            self.hurry_through_startup()?;
            if let Some(sound) = &mut self.sound {
                sound.play(&mut self.game, self.pace.speed);
            }
            command.map_or(Ok(()), |command| self.obey(command))?;
            if let Phase::Over(status) = self.phase {
                return Ok(status);
            }
            self.show();
        }
    }

    /// Goes on in real time from wherever the machine has got to.
    fn resume(&mut self) {
        self.pace = Pace::starting_at(self.game.machine().now());
        self.sound.iter_mut().for_each(|sound| sound.restart(&mut self.game));
    }

    /// The prompts are answered at full speed, and never shown.
    fn hurry_through_startup(&mut self) -> Result<()> {
        if self.game.is_starting() && !std::mem::replace(&mut self.has_hurried, true) {
            let limit = self.game.machine().now() + LONGEST_STARTUP;
            while self.phase == Phase::Playing && self.game.is_starting() && self.step(limit)? {}
            self.resume();
        }
        Ok(())
    }

    /// False once the time is reached.
    fn step(&mut self, until: Time) -> Result<bool> {
        match self.game.run(until) {
            Event::TimeReached => return Ok(false),
            Event::Rest(_) | Event::Passed(_) => {}
            Event::RanWild(fault) => self.warn(fault),
            Event::Effect(effect) => self.carry_out(&effect),
            Event::Unreadable(error) => self.warn(error),
            Event::Ended(result) => self.ended(result?),
        }
        Ok(true)
    }

    fn carry_out(&mut self, effect: &Effect) {
        match self.write_back.apply(&mut self.game, effect) {
            Ok(None) => {}
            Ok(Some(news)) => {
                report::say(&news);
                self.notice = Some(Notice::news(report::one_line(news)));
            }
            Err(error) => match rescue(effect) {
                Some(copy) => {
                    self.warn(format_args!("NOT WRITTEN: {error}. A copy is in {}", copy.display()))
                }
                None => self.warn(format_args!("NOT WRITTEN: {error}")),
            },
        }
    }

    fn ended(&mut self, ending: Ending) {
        if let Some(family) = self.needed.filter(|_| ending == Ending::Exited(WELCOME_WANTS_ENGINE))
        {
            return self.start_download(family);
        }
        self.phase = Phase::Over(ExitCode::SUCCESS);
        if let Some(fault) = self.game.fault_behind(ending) {
            report::say(&fault);
            let text = report::one_line(format_args!("{fault}. Press Escape to close."));
            self.notice = Some(Notice::progress(text));
            self.phase = Phase::Failed;
        }
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            // A player who is still walking must not close it unread.
            Command::Press { stroke: Stroke { key: Key::ESCAPE, .. }, .. } | Command::Close
                if self.phase == Phase::Failed =>
            {
                self.phase = Phase::Over(ExitCode::FAILURE)
            }
            Command::Close => self.phase = Phase::Over(ExitCode::SUCCESS),
            Command::Press { stroke, .. } if let Phase::Asking(path) = &self.phase => {
                self.answered(path.clone(), stroke)
            }
            Command::Press { id, stroke } => {
                self.has_played = true;
                self.game.keys.press(id, stroke);
            }
            Command::Release { id } => self.game.keys.release(id),
            Command::Modifiers(modifiers) => self.game.keys.set_modifiers(modifiers),
            Command::Turbo(on) => self.set_speed(if on { TURBO } else { 1 }),
            Command::LostFocus => {
                self.game.keys.release_all();
                self.set_speed(1);
            }
            Command::Dropped(path) => self.dropped(path)?,
            Command::Progress { .. } | Command::Downloaded(_)
                if self.phase != Phase::Downloading => {}
            Command::Progress { received, total } => {
                self.notice = Some(Notice::progress(progress_text(received, total)))
            }
            Command::Downloaded(engine) => self.install(engine)?,
        }
        Ok(())
    }

    fn set_speed(&mut self, speed: u64) {
        self.pace.speed = speed;
        self.game.keys.set_speed(speed);
    }

    fn warn(&mut self, message: impl Display) {
        report::say(&message);
        self.notice = Some(Notice::trouble(report::one_line(message)));
    }

    /// Sends the screen to the window, if it has changed.
    fn show(&mut self) {
        if self.shown.as_ref().is_some_and(|(_, at)| at.elapsed() < SHORTEST_FRAME) {
            return;
        }
        let mut screen = self.game.machine().screen();
        self.notice.take_if(|notice| notice.has_expired());
        self.notice.iter().for_each(|notice| notice.draw(&mut screen));
        if self.shown.as_ref().is_none_or(|(shown, _)| *shown != screen) {
            self.link.show(screen.clone());
            self.shown = Some((screen, Instant::now()));
        }
    }
}
