//! Skipping the time that a guest spends waiting, without changing what it does.
//!
//! If registers, memory and devices come back to the same state after some period, with no event
//! between, they will go on doing so until the next one. Whole periods up to it can be left out.

use zztbox_cpu::registers::{AX, DX, SP};
use zztbox_devices::Time;

use crate::pc::Pc;

/// The longest waiting loop that is recognised, in steps and traces.
const LONGEST_LOOP: u32 = 300;
/// How many different polls a loop may have.
const RECENT_POLLS: usize = 8;
/// Repeated polls before the first look.
const FIRST_POLLS: u32 = 1;
const MOST_POLLS: u32 = 4096;
/// Instructions before the first look at a guest that does not poll, and between later ones.
const FIRST_INTERVAL: u64 = 20_000;
const LONGEST_INTERVAL: u64 = 4_000_000;

/// Looking is slow, so each look that finds nothing doubles the wait for the next.
#[derive(Clone)]
pub(crate) struct IdleDetector {
    instruction_time: Time,
    /// Enough of the registers after each to tell it from another.
    recent: [[u16; 4]; RECENT_POLLS],
    oldest: usize,
    polls: u32,
    polls_needed: u32,
    interval: u64,
    pub next_look: Time,
    status_toggle: bool,
    has_settled: bool,
}

impl IdleDetector {
    pub fn new(instruction_time: Time, now: Time) -> Self {
        Self {
            instruction_time,
            recent: Default::default(),
            oldest: 0,
            polls: 0,
            polls_needed: FIRST_POLLS,
            interval: FIRST_INTERVAL,
            next_look: now + instruction_time * FIRST_INTERVAL,
            status_toggle: false,
            has_settled: false,
        }
    }

    /// Call this after each service.
    pub fn served(&mut self, pc: &mut Pc) {
        if !pc.only_looked {
            self.polls = 0;
            pc.cpu.stop_watching_for_loop();
            return;
        }
        let poll = [pc.cpu.registers.ip(), pc.get(SP), pc.get(AX), pc.get(DX)];
        if !self.recent.contains(&poll) {
            self.recent[self.oldest] = poll;
            self.oldest = (self.oldest + 1) % RECENT_POLLS;
            return;
        }
        self.polls += 1;
        if self.polls >= self.polls_needed && !pc.cpu.is_watching_for_loop() {
            self.polls_needed = (self.polls_needed * 2).min(MOST_POLLS);
            self.next_look = pc.now();
        }
    }

    /// Call this before each run of the CPU.
    pub fn look_if_due(&mut self, pc: &mut Pc) {
        if pc.now() >= self.next_look {
            self.look(pc);
        } else if pc.cpu.is_watching_for_loop() && pc.chipset.steady_until < pc.now() {
            pc.cpu.stop_watching_for_loop();
        }
    }

    fn look(&mut self, pc: &mut Pc) {
        self.polls = 0;
        self.interval = (self.interval * 2).min(LONGEST_INTERVAL);
        self.next_look = pc.now() + self.instruction_time * self.interval;
        self.has_settled = false;
        self.watch(pc);
    }

    /// The first round may have had to clear away what came before the loop.
    pub fn unsettled(&mut self, pc: &mut Pc) {
        if !std::mem::replace(&mut self.has_settled, true) {
            self.watch(pc);
        }
    }

    fn watch(&mut self, pc: &mut Pc) {
        self.status_toggle = pc.chipset.video.status_toggle();
        pc.chipset.steady_until = Time::NEVER;
        pc.cpu.watch_for_loop(LONGEST_LOOP);
    }

    /// The CPU has come round to the same state. Skips as far towards `limit` as is safe, and
    /// tells whether only an interrupt or input can end the wait.
    pub fn skip(&mut self, pc: &mut Pc, period: Time, limit: Time) -> bool {
        if pc.chipset.steady_until < pc.now() {
            pc.cpu.stop_watching_for_loop();
            return false;
        }
        if pc.chipset.video.status_toggle() != self.status_toggle {
            return false;
        }
        let idle = limit.min(pc.chipset.steady_until) - pc.now();
        pc.cpu.skip(idle.0 - idle.0 % period.0);
        pc.cpu.stop_watching_for_loop();
        *self = Self::new(self.instruction_time, pc.now());
        pc.chipset.steady_until == Time::NEVER
    }
}
