//! What is remembered about guest code: decoded instructions, how hot they are, and their traces.
//!
//! A write to any cached byte drops everything, which needs no bookkeeping between traces. Bytes
//! that keep changing are then left uncached, so that they stop costing that.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::decode::decode;
use crate::execute::Flow;
use crate::instruction::Instruction;
use crate::trace::{Departure, Outing, Recording, Traces, can_hold};
use crate::{Address, Memory, Model, Registers, Timing};

/// Changes to one byte after which instructions that hold it are decoded each time.
const VOLATILE_AFTER: u8 = 3;
/// Bounds the memory that a guest can make the cache take.
const MOST_INSTRUCTIONS: usize = 1 << 18;

/// How code is run. It changes the speed and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    /// Decodes and runs one instruction at a time: the reference for tests.
    Stepwise,
    Traced {
        /// Visits to an address before a trace is recorded from it.
        warm_up: u16,
        /// Instructions in a trace, at most.
        longest_trace: u16,
    },
}

impl Default for Tuning {
    fn default() -> Self {
        Self::Traced { warm_up: 24, longest_trace: 200 }
    }
}

struct Decoded {
    instruction: Instruction,
    traceable: bool,
    is_breakpoint: bool,
    visits: u16,
}

pub(crate) struct Cache {
    model: Model,
    timing: Timing,
    tuning: Tuning,
    breakpoints: Vec<Range<usize>>,
    /// The instruction that was last fetched is in one of them.
    pub at_breakpoint: bool,
    decoded: FxHashMap<Address, Decoded>,
    rewrites: FxHashMap<usize, u8>,
    pub traces: Traces,
    recording: Option<Recording>,
    /// The next instruction follows a jump or a trace, so a trace could start there.
    at_entry_point: bool,
}

/// A copy starts cold: it would be larger than the machine, and is soon rebuilt.
impl Clone for Cache {
    fn clone(&self) -> Self {
        Self {
            breakpoints: self.breakpoints.clone(),
            at_breakpoint: self.at_breakpoint,
            ..Self::new(self.model, self.timing, self.tuning)
        }
    }
}

impl Cache {
    pub fn new(model: Model, timing: Timing, tuning: Tuning) -> Self {
        Self {
            model,
            timing,
            tuning,
            breakpoints: Vec::new(),
            at_breakpoint: false,
            decoded: FxHashMap::default(),
            rewrites: FxHashMap::default(),
            traces: Traces::new(timing),
            recording: None,
            at_entry_point: true,
        }
    }

    pub fn set_breakpoints(&mut self, breakpoints: &[Range<usize>], memory: &mut Memory) {
        if self.breakpoints != breakpoints {
            self.breakpoints = breakpoints.to_vec();
            self.clear(memory);
        }
    }

    fn is_breakpoint(&self, at: Address) -> bool {
        self.breakpoints.iter().any(|range| range.contains(&at.linear()))
    }

    /// Runs traces from CS:IP. `None` if there was none to run.
    #[inline]
    pub fn run_traces(
        &mut self,
        registers: &mut Registers,
        memory: &mut Memory,
        outing: Outing,
    ) -> Option<Departure> {
        self.drop_if_stale(memory);
        if self.recording.is_some() || !self.at_entry_point {
            return None;
        }
        self.traces.run(registers, memory, outing)
    }

    /// The instruction for a single step, which must be followed by [`Self::observe`].
    pub fn fetch(&mut self, memory: &mut Memory, at: Address) -> Instruction {
        let Tuning::Traced { warm_up, longest_trace } = self.tuning else {
            self.at_breakpoint = self.is_breakpoint(at);
            return decode(memory, at, self.model);
        };
        self.drop_if_stale(memory);
        self.recording.take_if(|recording| !recording.continues_at(at));
        let decoded = match self.decoded.get_mut(&at) {
            Some(decoded) => decoded,
            None => &mut self.decode_and_keep(memory, at),
        };
        let (instruction, traceable) = (decoded.instruction, decoded.traceable);
        self.at_breakpoint = decoded.is_breakpoint;
        if traceable && self.at_entry_point && self.recording.is_none() {
            if self.traces.starts_at(at) {
                // A step in place of a trace: another can start after it.
                return instruction;
            }
            decoded.visits = decoded.visits.saturating_add(1);
            if decoded.visits > warm_up {
                self.recording = Some(Recording::new(at, longest_trace));
            }
        }
        self.at_entry_point = !traceable;
        if !traceable {
            self.finish_recording();
        }
        instruction
    }

    /// Notes what a step did.
    #[inline]
    pub fn observe(&mut self, instruction: &Instruction, flow: Flow, next: Address) {
        self.at_entry_point |= flow != Flow::Next;
        if let Some(recording) = &mut self.recording
            && !recording.add(instruction, flow, next, &self.traces)
        {
            self.finish_recording();
        }
    }

    fn finish_recording(&mut self) {
        if let Some(recording) = self.recording.take() {
            self.traces.add(recording);
            self.at_entry_point = true;
        }
    }

    #[cold]
    fn decode_and_keep(&mut self, memory: &mut Memory, at: Address) -> Decoded {
        if self.decoded.len() + self.traces.size() > MOST_INSTRUCTIONS {
            self.clear(memory);
        }
        let instruction = decode(memory, at, self.model);
        let is_breakpoint = self.is_breakpoint(at);
        let bytes = (0..instruction.length()).map(|index| at + index);
        let is_volatile =
            |byte: Address| self.rewrites.get(&byte.linear()) >= Some(&VOLATILE_AFTER);
        if bytes.clone().any(is_volatile) {
            return Decoded { instruction, traceable: false, is_breakpoint, visits: 0 };
        }
        bytes.for_each(|byte| memory.guard_code(byte));
        let traceable = can_hold(&instruction) && !is_breakpoint;
        self.decoded.insert(at, Decoded { instruction, traceable, is_breakpoint, visits: 1 });
        Decoded { instruction, traceable, is_breakpoint, visits: 0 }
    }

    #[inline]
    fn drop_if_stale(&mut self, memory: &mut Memory) {
        if let Some(linear) = memory.take_overwritten_code() {
            let count = self.rewrites.entry(linear).or_default();
            *count = count.saturating_add(1);
            self.clear(memory);
        }
    }

    #[cold]
    fn clear(&mut self, memory: &mut Memory) {
        memory.forget_code();
        self.decoded.clear();
        self.traces.clear();
        self.recording = None;
        self.at_entry_point = true;
    }
}
