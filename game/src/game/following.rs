//! Following the engine through its code: counting cycles, the seed, the lockstep clock, and what
//! it was doing when it failed.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_devices::Time;
use zztbox_dos::registers::{AX, BP, BX, CX, SP, SS};
use zztbox_dos::{Address, Ending, Input};

use super::{Event, Game, Poll, Rest};
use crate::fault::{Cause, Fault};
use crate::probe::{Landmark, Probe, Unprobed, word};
use crate::startup::Startup;
use crate::state::{Sound, State};

/// At the default speed.
const TICKS_PER_CYCLE: u8 = 2;
const RANDOM_MULTIPLIER: u32 = 0x0808_8405;

/// What makes two runs comparable, whatever the engines' size and speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// Given to the engine whenever it starts its play loop, and at the first unpause after that.
    pub seed: Option<u32>,
    /// The timer ticks only while the engine waits for its next cycle.
    pub lockstep: bool,
    /// Treats the engine as one that cannot be probed, to match another that cannot.
    pub from_outside: bool,
    /// Keeps a recording. Not in lockstep.
    pub records: bool,
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Progress {
    ready_since: Time,
    cycles: u64,
    at_boundary: bool,
    has_entered: bool,
    has_unpaused: bool,
    has_waited: bool,
    /// As the stats left it. A short note would be gone after the cycle's ticks.
    #[borsh(skip)]
    sound: Option<Sound>,
    start_seed: Option<u32>,
    #[borsh(skip)]
    fault: Option<Fault>,
}

impl Progress {
    pub fn since(launch: Time) -> Self {
        Self { ready_since: launch, ..Self::default() }
    }
}

impl Game {
    /// When the engine got past its prompts or, if that cannot be seen, when it was launched.
    pub fn ready_since(&self) -> Time {
        self.progress.ready_since
    }

    /// How many stats a board can have, besides the player.
    pub fn most_stats(&self) -> Option<usize> {
        Some(self.probe().ok()?.layout.as_ref().ok()?.most_stats)
    }

    /// `Err` until the engine has started, and for one whose code is not recognised.
    pub fn probe(&self) -> Result<&Probe, Unprobed> {
        self.probe.as_deref().map_err(Unprobed::clone)
    }

    /// It is whole at a [`Rest`].
    pub fn state(&self) -> Result<State, Unprobed> {
        let layout = self.probe()?.layout.as_ref().map_err(Unprobed::clone)?;
        let Progress { cycles, at_boundary, .. } = self.progress;
        let mut state =
            layout.read(self.machine.memory(), cycles - u64::from(at_boundary), at_boundary);
        if at_boundary && self.rules.lockstep {
            state.sound.clone_from(&self.progress.sound);
        }
        Ok(state)
    }

    /// The board, whether it is played, and the score: far less work than the whole state.
    pub fn glance(&self) -> Option<(u16, bool, i16)> {
        let layout =
            self.probe().ok()?.layout.as_ref().ok().filter(|_| self.progress.has_entered)?;
        Some(layout.glance(self.machine.memory()))
    }

    /// The seed that would repeat this run from its cycle 0.
    pub fn start_seed(&self) -> Option<u32> {
        self.progress.start_seed
    }

    /// Replaces the landmarks that are reported with [`Event::Passed`].
    pub fn watch(&mut self, landmarks: &'static [Landmark]) {
        self.watched = landmarks;
        self.place_breakpoints();
    }

    /// The first thing that went wrong, whether or not the engine has gone on since.
    pub fn fault(&self) -> Option<&Fault> {
        self.progress.fault.as_ref()
    }

    /// Why the engine ended, unless the player just quit.
    pub fn fault_behind(&self, ending: Ending) -> Option<Fault> {
        let cause = Cause::of(ending)?;
        Some(self.fault().cloned().unwrap_or(cause.into()))
    }

    /// For an engine that has stopped coming to rest.
    pub fn fault_behind_hang(&self) -> Fault {
        let here = self.machine.registers().program_counter();
        self.fault().cloned().unwrap_or_else(|| self.diagnose(Cause::Hang, here))
    }

    pub(super) fn find_probe(&mut self) {
        if self.probe.is_err() && !self.rules.from_outside {
            self.probe = Probe::find(&self.machine, self.family, &self.hints).map(Arc::new);
            self.place_breakpoints();
        }
    }

    /// Without landmarks, each poll has to count as a cycle.
    pub(super) fn keep_step_at_poll(&mut self) {
        if self.rules.lockstep {
            self.input(Input::Ticks(if self.probe.is_ok() { 0 } else { TICKS_PER_CYCLE }));
        }
    }

    pub(super) fn leave_rest(&mut self) {
        self.progress.at_boundary = false;
    }

    pub(super) fn saw_seed(&mut self, seed: u32) {
        self.progress.start_seed = self.progress.start_seed.and(Some(seed));
    }

    pub(super) fn place_breakpoints(&mut self) {
        let Ok(probe) = &self.probe else { return self.machine.set_breakpoints(&[]) };
        let is_needed = |landmark| match landmark {
            Landmark::Entry | Landmark::Unpause | Landmark::Boundary | Landmark::Halt => true,
            Landmark::Wait if self.rules.lockstep => true,
            _ => self.watched.contains(&landmark),
        };
        let needed = probe.landmarks().iter().filter(|&&(landmark, _)| is_needed(landmark));
        let mut breakpoints: Vec<_> = needed.map(|&(_, at)| at..at + 1).collect();
        if self.progress.fault.is_none() {
            breakpoints.extend(probe.wilderness());
        }
        self.machine.set_breakpoints(&breakpoints);
    }

    pub(super) fn passed(&mut self, linear: usize) -> Option<Event> {
        let probe = self.probe.as_ref().ok()?;
        let is_paused = probe.is_paused(self.machine.memory());
        let Some(&(landmark, _)) = probe.landmarks().iter().find(|&&(_, at)| at == linear) else {
            return Some(self.ran_wild(linear));
        };
        match landmark {
            Landmark::Boundary => return self.cycle_ended(is_paused).map(Event::Rest),
            Landmark::Entry => {
                if !self.progress.has_entered {
                    self.progress.ready_since = self.machine.now();
                }
                (self.progress.has_entered, self.progress.has_unpaused) = (true, false);
                self.start_counting();
            }
            Landmark::Unpause if !std::mem::replace(&mut self.progress.has_unpaused, true) => {
                self.start_counting()
            }
            // A slower game waits again, and gets the further ticks that it needs.
            Landmark::Wait if self.rules.lockstep && !is_paused => {
                let is_again = std::mem::replace(&mut self.progress.has_waited, true);
                if let (Ok(layout), false) = (&probe.layout, is_again) {
                    self.progress.sound = layout.sound(self.machine.memory());
                }
                self.input(Input::Ticks(if is_again { 1 } else { TICKS_PER_CYCLE }));
            }
            Landmark::Halt => self.halted(),
            _ => {}
        }
        self.watched.contains(&landmark).then_some(Event::Passed(landmark))
    }

    fn cycle_ended(&mut self, is_paused: bool) -> Option<Rest> {
        self.go_on_starting(Startup::at_cycle);
        self.next_poll = if is_paused { Poll::Barred } else { Poll::Cycle };
        self.progress.has_waited = false;
        self.progress.cycles += u64::from(!is_paused);
        self.progress.at_boundary = !is_paused && !self.is_starting();
        self.progress.at_boundary.then_some(Rest::Cycle)
    }

    fn start_counting(&mut self) {
        self.progress.cycles = 0;
        let Ok(probe) = &self.probe else { return };
        let Some(at) = probe.variable("seed") else { return };
        let memory = self.machine.memory();
        let own = u32::from(word(memory, at + 2)) << 16 | u32::from(word(memory, at));
        self.progress.start_seed = self.rules.seed.or(probe.draws_tick().then_some(own));
        if let Some(seed) = self.rules.seed {
            // An engine that draws no tick gets the seed that others have after they have.
            let drawn = seed.wrapping_mul(RANDOM_MULTIPLIER).wrapping_add(1);
            let seed = if probe.draws_tick() { seed } else { drawn };
            self.input(Input::Seed(at, seed));
        }
    }

    /// Turbo Pascal's exit has the error's number in AX, and its address, if any, in BX:CX.
    fn halted(&mut self) {
        let registers = self.machine.registers();
        let after = registers.pointer(BX, CX);
        if after != Address::default() && self.progress.fault.is_none() {
            self.progress.fault =
                Some(self.diagnose(Cause::RuntimeError(registers.get(AX)), after));
        }
    }

    fn ran_wild(&mut self, linear: usize) -> Event {
        // If it came by a far call, the way back is on the stack, unless the first wild instruction
        // has moved that.
        let (memory, top) = (self.machine.memory(), self.machine.registers().pointer(SS, SP));
        let after = Address::new(word(memory, top + 2), word(memory, top));
        let fault = self.diagnose(Cause::WildJump(linear), after);
        self.progress.fault = Some(fault.clone());
        self.place_breakpoints();
        Event::RanWild(fault)
    }

    fn diagnose(&self, cause: Cause, after: Address) -> Fault {
        let (memory, probe) = (self.machine.memory(), self.probe().ok());
        let frame = self.machine.registers().pointer(SS, BP);
        let site = probe.and_then(|probe| probe.site(memory, after, frame));
        // A board that is half read is no place to speak of.
        let is_reading = site.as_ref().is_some_and(|site| site.board.is_some());
        let state = self.state().ok().filter(|_| self.progress.has_entered && !is_reading);
        let acting = probe.and_then(|probe| probe.acting(memory));
        // While paused only the player acts.
        let actor =
            state.as_ref().and_then(|state| state.actor(if state.paused { 0 } else { acting? }));
        let (site, actor) = (site.map(Box::new), actor.map(Box::new));
        Fault { cause, site, board: state.map(|state| state.board), actor }
    }
}
