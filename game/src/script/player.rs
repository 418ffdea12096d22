//! Carrying out steps. Each begins and ends at a [`Rest`].

use std::ops::ControlFlow;

use zztbox_devices::Time;
use zztbox_dos::{Ending, LaunchError};

use super::{Action, Condition};
use crate::probe::Unprobed;
use crate::{Cause, Event, Fault, Game, Rest, Stroke};

/// A game cycle at the default speed.
const USUAL_CYCLE: Time = Time(2 * Time::TICK.0);
const PATIENCE_SECONDS: u64 = 60;
const PATIENCE: Time = Time(PATIENCE_SECONDS * Time::SECOND.0);
/// In lockstep a hang must not depend on the machine's speed. This is over three minutes of a 386.
const PATIENCE_IN_INSTRUCTIONS: u64 = 600_000_000;
/// Data runs slowly as code, and seldom comes back.
const INSTRUCTIONS_IN_THE_WILD: u64 = 5_000_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("it did not happen within {PATIENCE_SECONDS} emulated seconds")]
    GaveUp,
    #[error("the engine hangs")]
    Hung,
    #[error("this engine's state cannot be read: {0}")]
    NotProbed(#[from] Unprobed),
    #[error("the engine ended")]
    Ended(Ending),
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error("its observer stopped it")]
    Stopped,
}

impl Failure {
    /// What became of the engine, if that is what failed.
    pub fn fault(&self, game: &Game) -> Option<Fault> {
        match *self {
            Self::Hung => Some(game.fault_behind_hang()),
            Self::Ended(ending) => Some(game.fault_behind(ending).unwrap_or(Cause::Exit(0).into())),
            _ => None,
        }
    }
}

/// Sees every [`Event`] but the time and the end, and can stop the script.
pub trait Observer {
    fn notice(&mut self, game: &mut Game, event: Event) -> ControlFlow<()>;
}

/// A function is not told of rests.
impl<F: FnMut(Event)> Observer for F {
    fn notice(&mut self, _: &mut Game, event: Event) -> ControlFlow<()> {
        if !matches!(event, Event::Rest(_)) {
            self(event);
        }
        ControlFlow::Continue(())
    }
}

pub struct Player<'a, O> {
    pub game: &'a mut Game,
    pub observer: O,
}

impl<'a, O: Observer> Player<'a, O> {
    /// Runs to the first rest, which for an engine just launched is its title screen.
    pub fn start(game: &'a mut Game, observer: O) -> Result<Self, Failure> {
        let mut player = Self { game, observer };
        player.next_rest()?;
        Ok(player)
    }

    pub fn perform(&mut self, action: &Action) -> Result<(), Failure> {
        match action {
            Action::Play => self.press(self.game.play_key()),
            &Action::Press { stroke, times } => (0..times).try_for_each(|_| self.press(stroke)),
            Action::Type(strokes) => strokes.iter().try_for_each(|&stroke| self.press(stroke)),
            &Action::WaitCycles(count) => self.wait(count.into()),
            Action::WaitTime(duration) if self.game.rules.lockstep => {
                self.wait(duration.0.div_ceil(USUAL_CYCLE.0))
            }
            &Action::WaitTime(duration) => {
                let end = self.now() + duration;
                while self.run(end, false)?.is_some() {}
                self.next_rest().map(drop)
            }
            Action::Until(condition) => self.wait_for(condition),
            Action::Shot(_) => Ok(()),
        }
    }

    /// In lockstep, goes on to the next rest, with a key if there is one. Any script is a series of
    /// these.
    pub fn turn(&mut self, key: Option<Stroke>) -> Result<Rest, Failure> {
        key.into_iter().for_each(|stroke| self.game.keys.tap(stroke));
        self.next_rest()
    }

    fn now(&self) -> Time {
        self.game.machine().now()
    }

    fn press(&mut self, stroke: Stroke) -> Result<(), Failure> {
        self.game.keys.tap(stroke);
        while !self.game.keys.is_empty() {
            self.next_rest()?;
        }
        Ok(())
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Failure> {
        (0..cycles).try_fold(self.now(), |start, _| self.cycle(start)).map(drop)
    }

    /// Waits out the cycle that began at `start`, or as long as one usually lasts if the engine
    /// is not cycling. Gives the start of the next.
    fn cycle(&mut self, start: Time) -> Result<Time, Failure> {
        let usual_end = start + USUAL_CYCLE;
        if self.game.rules.lockstep {
            return self.next_rest().map(|_| usual_end);
        }
        let rest = match self.run(usual_end, false)? {
            Some(rest) => rest,
            None => self.next_rest()?,
        };
        // Counting from the usual end keeps the moments spent reaching a poll from adding up.
        let is_on_time = rest != Rest::Cycle && self.now() < usual_end + Time::TICK;
        Ok(if is_on_time { usual_end } else { self.now() })
    }

    fn wait_for(&mut self, condition: &Condition) -> Result<(), Failure> {
        let (mut clock, limit) = (self.now(), self.now() + PATIENCE);
        while !self.holds(condition)? {
            if clock >= limit {
                return Err(Failure::GaveUp);
            }
            clock = self.cycle(clock)?;
        }
        Ok(())
    }

    fn holds(&self, condition: &Condition) -> Result<bool, Unprobed> {
        let (machine, probe) = (self.game.machine(), self.game.probe());
        Ok(match condition {
            Condition::Text(text) => machine.screen().text().contains(text),
            Condition::Board(board) => {
                probe?.board(machine.memory()).ok_or(Unprobed::Lacks("board"))? == *board
            }
            Condition::Silence => !probe?
                .is_playing_sound(machine.memory())
                .ok_or(Unprobed::Lacks("sound_playing"))?,
        })
    }

    fn next_rest(&mut self) -> Result<Rest, Failure> {
        let patience = match self.game.rules.lockstep {
            true => self.game.machine().instruction_time() * PATIENCE_IN_INSTRUCTIONS,
            false => PATIENCE,
        };
        self.run(self.now() + patience, true)?.ok_or(Failure::Hung)
    }

    /// `None` if the time came first.
    fn run(&mut self, until: Time, reports_waiting: bool) -> Result<Option<Rest>, Failure> {
        self.game.reports_waiting = reports_waiting;
        let mut last_hope = Time::NEVER;
        loop {
            let event = self.game.run(until.min(last_hope));
            let mut rest = None;
            match event {
                Event::TimeReached if last_hope < until => return Err(Failure::Hung),
                Event::TimeReached => return Ok(None),
                Event::Ended(result) => return Err(Failure::Ended(result?)),
                Event::Rest(reached) => rest = Some(reached),
                Event::RanWild(_) => {
                    let allowed = self.game.machine().instruction_time() * INSTRUCTIONS_IN_THE_WILD;
                    last_hope = self.now() + allowed;
                }
                _ => {}
            }
            if self.observer.notice(self.game, event).is_break() {
                return Err(Failure::Stopped);
            }
            if rest.is_some() {
                return Ok(rest);
            }
        }
    }
}
