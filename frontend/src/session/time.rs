//! How a session's time moves: on, fast, back, or a cycle at a time.

use std::process::ExitCode;

use anyhow::Result;
use zztbox_devices::Time;
use zztbox_dos::{Effect, Ending};
use zztbox_game::clock;
use zztbox_game::host::pace::{LONGEST_STARTUP, TURBO, rewind_speed};
use zztbox_game::{Event, Rest};
use zztbox_roms::WELCOME_WANTS_ENGINE;

use super::notice::Notice;
use super::pace::Pace;
use super::{Phase, Session};
use crate::preferences::{Action, Setting};
use crate::report;
use crate::write_back::rescue;

/// A step ends here if no cycle does, as in a pause.
const LONGEST_CYCLE: Time = Time(4 * Time::TICK.0);

impl Session {
    pub(super) fn is_advancing(&self) -> bool {
        self.phase == Phase::Playing
            && self.menu.is_none()
            && !self.is_frozen
            && !self.is_holding(Action::Rewind)
    }

    pub(super) fn is_holding(&self, action: Action) -> bool {
        self.held.as_ref().is_some_and(|held| held.action == action)
    }

    fn speed(&self) -> f64 {
        match &self.transport {
            _ if self.is_holding(Action::Turbo) => TURBO,
            Some(transport) => transport.speed(),
            None => f64::from(self.preferences.get(Setting::Speed)) / 100.0,
        }
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        if self.is_holding(Action::Rewind) {
            self.rewind();
        } else if self.is_advancing() {
            let (speed, repeat) = (self.speed(), self.preferences.get(Setting::KeyRepeat));
            // Fingers do not speed up with the machine.
            self.game.keys.repeat_delay =
                Some(Time::from_millis((f64::from(repeat) * speed) as u64));
            let target = self.pace.target(speed);
            while self.is_advancing() && self.run(target)?.is_some() {}
            self.hurry_through_startup()?;
            self.sound.play(&mut self.game, speed, &self.preferences);
        }
        Ok(())
    }

    /// Goes on in real time from wherever the machine has got to.
    pub(super) fn resume(&mut self) {
        self.pace = Pace::starting_at(self.game.machine().now());
        self.sound.restart(&mut self.game);
    }

    pub(super) fn freeze(&mut self, is_frozen: bool) {
        self.is_frozen = is_frozen;
        let [freeze, step] =
            [Action::Freeze, Action::Step].map(|action| self.preferences.key_name(action));
        let is_news = is_frozen && self.transport.is_none() && !self.inspects;
        self.notice = is_news.then(|| {
            Notice::progress(format_args!("Frozen. {freeze} goes on, and {step} runs one cycle"))
        });
        self.resume();
    }

    pub(super) fn step_cycle(&mut self) {
        let limit = self.game.machine().now() + LONGEST_CYCLE;
        let mut run = || {
            while self.phase == Phase::Playing
                && self.run(limit)?.is_some_and(|has_cycled| !has_cycled)
            {}
            // A cycle begins at its boundary, and all but the longest are drawn within a tick.
            let drawn = self.game.machine().now() + Time::TICK;
            while self.phase == Phase::Playing
                && self.run(drawn)?.is_some_and(|has_cycled| !has_cycled)
            {}
            anyhow::Ok(())
        };
        let result = run();
        if self.phase == Phase::Playing {
            self.freeze(true);
        }
        result.unwrap_or_else(|error| self.warn(error));
    }

    fn rewind(&mut self) {
        let Some(held) = self.held.as_ref().filter(|_| self.game.recording().is_some()) else {
            return;
        };
        let speed = rewind_speed(held.since.elapsed());
        let time =
            (self.game.machine().now() - self.pace.elapsed(speed)).max(self.game.ready_since());
        (self.phase, self.is_running) = (Phase::Playing, true);
        match self.game.seek(time) {
            Ok(()) => self.notice = Some(Notice::brief(format_args!("◄◄ {}", clock::show(time)))),
            Err(departure) => self.warn(departure),
        }
    }

    pub(super) fn stop_rewinding(&mut self) {
        if self.is_holding(Action::Rewind) {
            if self.transport.is_none() {
                self.game.take_over();
            }
            self.resume();
        }
    }

    /// The prompts are answered at full speed, and never shown.
    pub(super) fn hurry_through_startup(&mut self) -> Result<()> {
        if self.game.is_starting() && !std::mem::replace(&mut self.has_hurried, true) {
            let limit = self.game.machine().now() + LONGEST_STARTUP;
            while self.phase == Phase::Playing
                && self.game.is_starting()
                && self.run(limit)?.is_some()
            {}
            if self.launcher.plays && self.game.glance().is_none_or(|(_, is_played, _)| !is_played)
            {
                self.game.keys.tap(self.game.play_key());
            }
            self.resume();
        }
        Ok(())
    }

    /// To the next event. `None` once the time is reached; otherwise whether a cycle has ended.
    fn run(&mut self, until: Time) -> Result<Option<bool>> {
        match self.game.run(until) {
            Event::TimeReached => return Ok(None),
            Event::Rest(rest) => return Ok(Some(rest == Rest::Cycle)),
            Event::ReplayEnded(result) => {
                self.is_frozen = true;
                result.unwrap_or_else(|departure| self.warn(departure));
                return Ok(None);
            }
            Event::Passed(_) => {}
            Event::RanWild(fault) => self.warn(fault),
            Event::Effect(effect) => self.carry_out(&effect),
            Event::Unreadable(error) => self.warn(error),
            Event::Ended(result) => self.ended(result?),
        }
        Ok(Some(false))
    }

    fn carry_out(&mut self, effect: &Effect) {
        let result = self.write_back.apply(&mut self.game, effect);
        if let (Effect::Drive(_), Some(watch)) = (effect, &mut self.watch) {
            watch.accept();
        }
        match result {
            Ok(None) => {}
            Ok(Some(news)) => {
                report::say(&news);
                self.notice = Some(Notice::news(news));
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
        self.is_running = false;
        if let Some(family) = self.needed.filter(|_| ending == Ending::Exited(WELCOME_WANTS_ENGINE))
        {
            return self.start_download(family);
        }
        self.phase = Phase::Over(ExitCode::SUCCESS);
        if let Some(fault) = self.game.fault_behind(ending) {
            report::say(&fault);
            let rewind = self.preferences.key_name(Action::Rewind);
            self.notice = Some(Notice::progress(format_args!(
                "{fault}. Press Escape to close, or hold {rewind} to rewind."
            )));
            self.phase = Phase::Failed;
        }
    }
}
