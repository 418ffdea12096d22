//! A machine with its files and its keys, and the one method that runs them.

mod following;
mod keyframes;
mod tape;

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_devices::Time;
use zztbox_devices::speaker::Change;
use zztbox_dos::drive::{Need, Path};
use zztbox_dos::{Config, Effect, Ending, Input, LaunchError, Looks, Machine, MouseEvent, Stop};
use zztbox_roms::WELCOME;
use zztbox_roms::catalogue::Family;

use crate::files::{FileError, Files};
use crate::probe::{Hints, Landmark, Probe, Unprobed};
use crate::recording::Departure;
use crate::startup::{CENTERED, Controller, Launch, Startup};
use crate::{Fault, Keys, Stroke};
use following::Progress;
pub use following::Rules;
use tape::Tape;

/// A program that has not polled for this long is taken to read its keys some other way.
const LONGEST_WAIT_FOR_POLL: Time = Time::SECOND;

/// Why [`Game::run`] returned.
#[derive(Debug)]
pub enum Event {
    TimeReached,
    Rest(Rest),
    /// One that [`Game::watch`] asked for.
    Passed(Landmark),
    /// The engine has left its code. It may yet come back.
    RanWild(Fault),
    Effect(Effect),
    /// The guest asked for a file or folder that the host cannot read, and was refused.
    Unreadable(FileError),
    Ended(Result<Ending, LaunchError>),
    /// It stays there until it is told to seek, or is taken over.
    ReplayEnded(Result<(), Departure>),
}

/// A moment at which the engine has acted on all its input, and its state is whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// A game cycle has ended, and the next has not read its key.
    Cycle,
    /// It polls for a key while paused, at a prompt or in a window, or is `blocked` reading one.
    /// Reported only on request.
    Waiting { blocked: bool },
}

/// A key that the engine was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Press {
    pub stroke: Stroke,
    /// At the one poll of a game cycle, and not in a pause or a window.
    pub began_cycle: bool,
}

/// What the engine's next empty poll is.
#[derive(Clone, Copy, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
enum Poll {
    Waiting,
    /// The one poll of a game cycle.
    Cycle,
    /// One that must stay empty: it ends the reading of a key, or its key would be thrown away.
    Barred,
}

#[derive(Clone)]
pub struct Game {
    machine: Machine,
    pub files: Files,
    pub keys: Keys,
    /// Whether to stop with [`Rest::Waiting`]. It keeps the machine from skipping idle time.
    pub reports_waiting: bool,
    pub rules: Rules,
    probe: Result<Arc<Probe>, Unprobed>,
    hints: Arc<Hints>,
    watched: &'static [Landmark],
    progress: Progress,
    family: Family,
    controller: Controller,
    /// What is still to be launched, while a program that comes before the engine runs.
    pending: Option<Launch>,
    startup: Option<Startup>,
    next_poll: Poll,
    /// The one that the machine is stopped at, if it can take a key.
    at_poll: Option<Poll>,
    /// Kept only while someone reads it.
    presses: Option<Vec<Press>>,
    /// Since when a key has been ready with no poll.
    unpolled_since: Option<Time>,
    tape: Option<Box<Tape>>,
    /// In a replay: how often the probe has been tried, and when a cycle's own poll was.
    polls_since_launch: u8,
    cycle_polled: Option<Time>,
}

impl Game {
    /// A PC at its prompt.
    pub fn new(config: &Config, files: Files) -> Self {
        Self {
            machine: Machine::new(config),
            files,
            keys: Keys::default(),
            reports_waiting: false,
            rules: Rules::default(),
            probe: Err(Unprobed::NotAsked),
            hints: Arc::default(),
            watched: &[],
            progress: Progress::default(),
            family: Family::Zzt,
            controller: Controller::default(),
            pending: None,
            startup: None,
            next_poll: Poll::Waiting,
            at_poll: None,
            presses: None,
            unpolled_since: None,
            tape: None,
            polls_since_launch: 0,
            cycle_polled: None,
        }
    }

    /// Starts a DOS command line, given in code page 437.
    pub fn launch(&mut self, command_line: &[u8]) {
        self.input(Input::Launch(command_line.to_vec()));
        self.forget_program();
    }

    fn forget_program(&mut self) {
        (self.probe, self.startup, self.next_poll, self.at_poll) =
            (Err(Unprobed::NotAsked), None, Poll::Waiting, None);
        (self.progress, self.polls_since_launch) = (Progress::since(self.machine.now()), 0);
        self.place_breakpoints();
    }

    /// The program that stands in for a missing engine.
    pub fn welcome(config: &Config) -> Self {
        let mut files = Files::default();
        files.insert(Path::ROOT.resolve(b"WELCOME.COM").unwrap_or_default(), WELCOME.to_vec());
        let mut game = Self::new(config, files);
        game.launch(b"WELCOME");
        game
    }

    pub(crate) fn launch_engine(&mut self, launch: Launch, config: &Config) {
        (self.family, self.hints) = (launch.family, launch.hints.clone());
        if self.rules.records {
            self.record(config);
        }
        self.controller = launch.controller;
        self.rest_controller();
        if self.rules.lockstep {
            self.input(Input::StopClock);
        }
        if !launch.before.is_empty() || launch.looks != Looks::default() {
            self.input(Input::Looks(launch.looks.clone().into()));
        }
        self.launch_next(launch);
    }

    /// A replay learns from this which one the engine was told of.
    fn rest_controller(&mut self) {
        match self.controller {
            Controller::Keyboard => {}
            Controller::Mouse => {
                self.input(Input::Mouse(MouseEvent { motion: [0; 2], buttons: [false; 3] }))
            }
            Controller::Joystick => self.input(Input::Joystick(Some(CENTERED))),
        }
    }

    fn launch_next(&mut self, mut launch: Launch) {
        self.input(Input::Enter(launch.directory.clone()));
        if launch.before.is_empty() {
            self.launch(&launch.engine);
            self.startup = Some(Startup::new(&launch));
        } else {
            self.launch(&launch.before.remove(0));
            self.pending = Some(launch);
        }
    }

    /// Whether the engine's prompts are being answered.
    pub fn is_starting(&self) -> bool {
        self.startup.is_some()
    }

    pub fn family(&self) -> Family {
        self.family
    }

    pub fn controller(&self) -> Controller {
        self.controller
    }

    pub fn play_key(&self) -> Stroke {
        Stroke::to_play(self.family)
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// What the speaker did since the last call. The first call starts the log.
    pub fn take_sound(&mut self) -> Vec<Change> {
        self.machine.take_sound()
    }

    /// The keys that the engine was given since the last call. The first call starts the log.
    pub fn take_presses(&mut self) -> Vec<Press> {
        self.presses.replace(Vec::new()).unwrap_or_default()
    }

    pub fn run(&mut self, until: Time) -> Event {
        loop {
            let event = if self.is_replaying() {
                self.replay_to_event(until)
            } else {
                let stop = self.next_stop(until);
                self.attend_to(stop, until)
            };
            if let Some(event) = event {
                return event;
            }
        }
    }

    /// Runs until the engine is about to read a file, if nothing of note comes first.
    pub(crate) fn run_until_it_reads(&mut self, path: &Path, until: Time) -> bool {
        loop {
            match self.next_stop(until) {
                Stop::Needs(Need::Contents(needed)) if needed == *path => return true,
                stop => match self.attend_to(stop, until) {
                    None | Some(Event::Effect(_)) => {}
                    Some(_) => return false,
                },
            }
        }
    }

    fn next_stop(&mut self, until: Time) -> Stop {
        self.leave_rest();
        let asleep = self.is_asleep_until_a_key().then_some(Poll::Waiting);
        if let Some(poll) = self.at_poll.take().or(asleep) {
            self.offer_key(poll);
        }
        let limit = self.attend_to_keys().min(self.tape_due()).min(until);
        let stop = self.machine.run(limit);
        self.keep_recording(&stop);
        stop
    }

    fn attend_to(&mut self, stop: Stop, until: Time) -> Option<Event> {
        match stop {
            Stop::TimeReached => (self.machine.now() >= until).then_some(Event::TimeReached),
            Stop::Breakpoint(linear) => self.passed(linear),
            Stop::KeyboardEmpty { waits } => self.polled(waits).map(Event::Rest),
            Stop::WaitsForTick => {
                self.input(Input::Ticks(1));
                None
            }
            Stop::Needs(need) => {
                let (supply, error) = self.files.supply(need);
                self.input(Input::Supply(self.shared(supply)));
                error.map(Event::Unreadable)
            }
            Stop::Effect(effect) => Some(Event::Effect(effect)),
            Stop::Ended(result) => self.ended(result),
        }
    }

    /// Has the machine stop at polls while they matter, and tells when to look again.
    fn attend_to_keys(&mut self) -> Time {
        let (now, due) = (self.machine.now(), self.keys.due(&self.machine));
        let mut look_again = due;
        if now >= due {
            look_again = *self.unpolled_since.get_or_insert(now) + LONGEST_WAIT_FOR_POLL;
        }
        if now >= look_again {
            if self.probe.is_err() && self.machine.keys_buffered() == 0 {
                self.offer_key(Poll::Waiting);
            }
            look_again = now + Time::TICK;
        }
        self.machine.stops_at_empty_keyboard = now >= due
            || self.next_poll != Poll::Waiting
            || self.reports_waiting
            || self.rules.lockstep
            || self.is_starting();
        look_again
    }

    /// Such a guest would not look again until the next tick.
    fn is_asleep_until_a_key(&self) -> bool {
        self.next_poll != Poll::Barred && self.machine.waits_for_key()
    }

    fn offer_key(&mut self, poll: Poll) {
        let (stroke, events) = self.keys.deliver(&self.machine);
        events.into_iter().for_each(|event| self.input(Input::Key(event)));
        if let Some(stroke) = stroke {
            self.pressed(Press { stroke, began_cycle: poll == Poll::Cycle });
        }
    }

    fn pressed(&mut self, press: Press) {
        self.next_poll = Poll::Barred;
        self.presses.iter_mut().for_each(|presses| presses.push(press));
    }

    fn ended(&mut self, result: Result<Ending, LaunchError>) -> Option<Event> {
        let Some(launch) = self.pending.take().filter(|_| result.is_ok()) else {
            return Some(Event::Ended(result));
        };
        // The engine's mode set would undo what a program that is not resident has done.
        self.input(Input::Looks(launch.looks.clone().or(self.machine.looks()).into()));
        self.launch_next(launch);
        None
    }

    fn polled(&mut self, waits: bool) -> Option<Rest> {
        self.unpolled_since = None;
        let poll = std::mem::replace(&mut self.next_poll, Poll::Waiting);
        let poll = if waits { Poll::Waiting } else { poll };
        self.at_poll = Some(poll).filter(|&poll| poll != Poll::Barred);
        if poll != Poll::Waiting {
            return None;
        }
        let is_starting = self.is_starting();
        if is_starting {
            self.find_probe();
        }
        if self.pending.is_none() {
            self.keep_step_at_poll();
        }
        if is_starting {
            self.answer_prompt();
            return (!self.is_starting()).then_some(Rest::Waiting { blocked: waits });
        }
        self.reports_waiting.then_some(Rest::Waiting { blocked: waits })
    }

    fn answer_prompt(&mut self) {
        let screen = self.machine.screen().text();
        if let Some(stick) = self.startup.as_mut().and_then(|startup| startup.calibrate(&screen)) {
            return self.input(Input::Joystick(Some(stick)));
        }
        let sees_cycles = self.probe.is_ok();
        self.go_on_starting(|startup| startup.at_wait(&screen, sees_cycles));
    }

    fn go_on_starting(&mut self, next_key: impl FnOnce(&mut Startup) -> Option<Stroke>) {
        match self.startup.as_mut().and_then(next_key) {
            Some(stroke) => self.keys.tap(stroke),
            None => self.startup = None,
        }
    }
}
