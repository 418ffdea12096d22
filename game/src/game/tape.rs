//! A game's recording, as it is made and as it is played back.

use zztbox_devices::Time;
use zztbox_dos::drive::{Change, Supply};
use zztbox_dos::{Config, Input, Stop};

use super::keyframes::Keyframes;
use super::{Event, Game, Poll, Press};
use crate::Controller;
use crate::files::{FileError, Files, Remark};
use crate::recording::{CHECKSUM_PERIOD, Departure, Log, Place, Recorded, Recording};

/// An engine whose code is not recognised by then never will be.
const POLLS_TO_PROBE: u8 = 3;

#[derive(Clone)]
pub(super) struct Tape {
    pub recording: Recording,
    /// The events before it have reached the machine.
    pub position: Place,
    pub is_live: bool,
    pub last_checksum: Time,
    pub keyframes: Keyframes,
    /// How often it has been cut back.
    pub cuts: u64,
}

impl Game {
    /// Starts keeping a recording, which also makes [`Self::seek`] possible. Nothing must have
    /// been launched yet.
    pub fn record(&mut self, config: &Config) {
        let (config, family) = (config.clone(), self.family);
        self.load(
            Recording {
                config,
                family,
                events: Log::default(),
                end: Time::ZERO,
                is_truncated: false,
            },
            true,
        );
    }

    /// At its start. It reads no file and reports no effect.
    pub fn replay(recording: Recording) -> Self {
        let mut game = Self::new(&recording.config, Files::default());
        game.family = recording.family;
        game.load(recording, false);
        game
    }

    fn load(&mut self, recording: Recording, is_live: bool) {
        let keyframes = Keyframes::default();
        self.tape = Some(Box::new(Tape {
            recording,
            position: Place::default(),
            is_live,
            last_checksum: Time::ZERO,
            keyframes,
            cuts: 0,
        }));
        self.keep_keyframe();
    }

    pub fn recording(&self) -> Option<&Recording> {
        self.tape.as_ref().map(|tape| &tape.recording)
    }

    /// Changes whenever the recording has done anything but grow.
    pub fn recording_cuts(&self) -> u64 {
        self.tape.as_ref().map_or(0, |tape| tape.cuts)
    }

    /// When the recording's last checksum was taken or, in a replay, found to be right.
    pub fn last_checksum(&self) -> Time {
        self.tape.as_ref().map_or(Time::ZERO, |tape| tape.last_checksum)
    }

    pub fn is_replaying(&self) -> bool {
        self.tape.as_ref().is_some_and(|tape| !tape.is_live)
    }

    /// The recording up to this moment, ending in its checksum. Call it when the time has been
    /// reached, or the program has ended.
    pub fn cut(&self) -> Option<Recording> {
        let (tape, end) = (self.tape.as_ref()?, self.machine.now());
        let mut cut = Recording { end, is_truncated: false, ..tape.recording.clone() };
        cut.events.truncate(tape.position);
        cut.events.push(end, Recorded::Checksum(self.machine.checksum()));
        Some(cut)
    }

    /// Drops the rest of the recording, and plays on from here with the files as they are now.
    pub fn take_over(&mut self) {
        let now = self.machine.now();
        let Some(tape) = self.tape.as_mut().filter(|tape| !tape.is_live) else { return };
        tape.recording.events.truncate(tape.position);
        (tape.recording.end, tape.recording.is_truncated) = (now, false);
        (tape.is_live, tape.cuts) = (true, tape.cuts + 1);
        tape.keyframes.drop_after(now);
        self.keys.forget_presses();
        // What was held at this moment is held no more.
        self.rest_controller();
        self.refresh_files();
    }

    /// Makes the host's folder follow the drive.
    pub fn write_back(&mut self, change: &Change) -> Result<Option<Remark>, FileError> {
        let (remark, differs) = self.files.write_back(change)?;
        if differs {
            self.refresh_files();
        }
        Ok(remark)
    }

    /// Has the guest see the host's files afresh.
    pub fn refresh_files(&mut self) {
        self.files.refresh();
        self.input(Input::ForgetFiles);
    }

    /// Input that needs no pacing, such as the mouse's. A replay takes none.
    pub fn input(&mut self, input: Input) {
        if !self.is_replaying() {
            self.machine.input(&input);
            self.note(Recorded::Input(input));
        }
    }

    fn note(&mut self, event: Recorded) {
        if let Some(tape) = &mut self.tape {
            tape.recording.end = self.machine.now();
            tape.recording.events.push(tape.recording.end, event);
            tape.position = tape.recording.events.end();
        }
    }

    /// A file that is read again, as after each rewind, is held once.
    pub(super) fn shared(&self, mut supply: Supply) -> Supply {
        if let (Supply::Contents(_, Some(contents)), Some(recording)) =
            (&mut supply, self.recording())
            && let Some(earlier) = recording.events.files().find(|&earlier| earlier == contents)
        {
            *contents = earlier.clone();
        }
        supply
    }

    /// When the machine must next stop for the recording's sake.
    pub(super) fn tape_due(&self) -> Time {
        let Some(tape) = &self.tape else { return Time::NEVER };
        let next = match tape.is_live {
            true => tape.last_checksum + CHECKSUM_PERIOD,
            false => tape.recording.events.time_after(tape.position).unwrap_or(tape.recording.end),
        };
        next.min(tape.keyframes.due(&self.machine))
    }

    /// Call this at each stop of a live game.
    pub(super) fn keep_recording(&mut self, stop: &Stop) {
        let now = self.machine.now();
        let Some(tape) = &mut self.tape else { return };
        tape.recording.end = now;
        if *stop == Stop::TimeReached {
            if now >= tape.last_checksum + CHECKSUM_PERIOD {
                tape.last_checksum = now;
                self.note(Recorded::Checksum(self.machine.checksum()));
            }
            self.keep_keyframe();
        }
    }

    pub(super) fn replay_to_event(&mut self, until: Time) -> Option<Event> {
        self.leave_rest();
        let wants_probe = self.probe.is_err() && self.polls_since_launch < POLLS_TO_PROBE;
        self.machine.stops_at_empty_keyboard = wants_probe || self.next_poll != Poll::Waiting;
        let stop = self.machine.run(self.tape_due().min(until));
        let result = match stop {
            Stop::Breakpoint(linear) => return self.passed(linear),
            Stop::Effect(_) | Stop::WaitsForTick => return None,
            Stop::KeyboardEmpty { .. } => {
                if wants_probe {
                    self.polls_since_launch += 1;
                    self.find_probe();
                }
                let poll = std::mem::replace(&mut self.next_poll, Poll::Waiting);
                self.cycle_polled = (poll == Poll::Cycle).then(|| self.machine.now());
                return None;
            }
            Stop::Needs(_) => self.replay_supply().map(|()| false),
            Stop::TimeReached | Stop::Ended(_) => self.replay_due(stop != Stop::TimeReached),
        };
        match result {
            Ok(false) if stop == Stop::TimeReached && self.machine.now() >= until => {
                Some(Event::TimeReached)
            }
            Ok(false) => None,
            ended => Some(Event::ReplayEnded(ended.map(drop))),
        }
    }

    /// A service is half done, so only its answer may be given.
    fn replay_supply(&mut self) -> Result<(), Departure> {
        loop {
            match self.replay_next()? {
                Some(true) => return Ok(()),
                Some(false) => {}
                None => return Err(Departure::File),
            }
        }
    }

    /// Tells whether the recording is over.
    fn replay_due(&mut self, has_ended: bool) -> Result<bool, Departure> {
        let mut has_given = false;
        while self.replay_next()?.is_some() {
            has_given = true;
        }
        self.keep_keyframe();
        let is_over = self.tape.as_ref().is_none_or(|tape| {
            tape.position == tape.recording.events.end() && self.machine.now() >= tape.recording.end
        });
        if has_ended && !has_given && !is_over { Err(Departure::Ending) } else { Ok(is_over) }
    }

    /// Gives the machine the next event if that is due, and tells whether it was a file's.
    fn replay_next(&mut self) -> Result<Option<bool>, Departure> {
        let now = self.machine.now();
        let Some(tape) = &mut self.tape else { return Ok(None) };
        let events = &tape.recording.events;
        match events.time_after(tape.position) {
            Some(time) if time < now => return Err(Departure::Timing),
            Some(time) if time == now => {}
            _ => return Ok(None),
        }
        let Some((event, next)) = events.event_after(tape.position) else { return Ok(None) };
        let input = match event {
            Recorded::Input(input) => input,
            Recorded::Checksum(checksum) if checksum == self.machine.checksum() => {
                (tape.position, tape.last_checksum) = (next, now);
                return Ok(Some(false));
            }
            Recorded::Checksum(_) => return Err(Departure::Checksum),
        };
        tape.position = next;
        self.machine.input(&input);
        match input {
            Input::Launch(_) => self.forget_program(),
            Input::Seed(_, seed) => self.saw_seed(seed),
            Input::Joystick(Some(_)) => self.controller = Controller::Joystick,
            Input::Mouse(_) => self.controller = Controller::Mouse,
            Input::Key(event) => {
                if let Some(stroke) = self.keys.observe(event) {
                    self.pressed(Press { stroke, began_cycle: self.cycle_polled == Some(now) });
                }
            }
            _ => {}
        }
        Ok(Some(matches!(input, Input::Supply(_))))
    }
}
