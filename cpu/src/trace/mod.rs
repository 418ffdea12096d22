//! Traces: recorded paths through guest code, run by specialised handlers.
//!
//! A trace goes straight through jumps, calls and returns, and is left wherever the guest turns
//! another way. It refuses whatever could raise an interrupt or let one in, and it is cut short if it
//! would pass the deadline, so no event ever falls inside one.

mod handler;
#[cfg(feature = "profile")]
mod profile;
mod recording;
mod selection;
#[macro_use]
mod notation;
mod fused;
mod general;

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::instruction::Instruction;
use crate::memory::{Cells, Memory};
use crate::{Address, Flag, Ports, Registers, Timing};
use handler::{ExitKind, Op, Spare};
#[cfg(feature = "profile")]
pub use profile::ProfiledInstruction;
pub(crate) use recording::{Recording, can_hold};

const RECENT_ENTRIES: usize = 4096;

/// How a run of traces ended. CS:IP is where to go on.
pub(crate) struct Departure {
    pub now: u64,
    /// No trace can run the next instruction.
    pub needs_step: bool,
    pub shadow: bool,
    pub repeating: Option<Instruction>,
}

/// What a run of traces has to keep to.
pub(crate) struct Outing<'a> {
    pub now: u64,
    pub until: u64,
    pub ports: &'a mut dyn Ports,
    pub interrupt_waits: bool,
    /// Only one trace is run, and its changes are noted.
    pub is_watched: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    start: Address,
    first_op: u32,
    /// The time that the whole trace takes.
    duration: u64,
}

/// For a slot in which its address does not belong, and so is never looked for.
const fn no_entry(slot: usize) -> Entry {
    Entry { start: Address::new(0, slot as u16 + 1), first_op: 0, duration: 0 }
}

/// What is needed of an op only when a trace is left there and no other follows.
struct Site {
    instruction: Instruction,
    time_before: u32,
    #[cfg(feature = "profile")]
    exits: u64,
}

pub(crate) struct Traces {
    timing: Timing,
    entries: FxHashMap<Address, Entry>,
    /// A direct-mapped front for `entries`.
    recent: Box<[Entry; RECENT_ENTRIES]>,
    ops: Vec<Op>,
    /// The same, unfused and noting each byte that they change.
    journalling_ops: Vec<Op>,
    /// For each op, the time from its trace's start to its end, if it jumps out.
    elapsed: Vec<u32>,
    sites: Vec<Site>,
    pub time_run: u64,
}

impl Traces {
    pub fn new(timing: Timing) -> Self {
        Self {
            timing,
            entries: FxHashMap::default(),
            recent: Box::new(std::array::from_fn(no_entry)),
            ops: Vec::new(),
            journalling_ops: Vec::new(),
            elapsed: Vec::new(),
            sites: Vec::new(),
            time_run: 0,
        }
    }

    pub fn size(&self) -> usize {
        self.ops.len()
    }

    #[inline]
    pub fn starts_at(&self, at: Address) -> bool {
        self.entries.contains_key(&at)
    }

    pub fn clear(&mut self) {
        for (start, _) in self.entries.drain() {
            self.recent[recent_slot(start)] = no_entry(recent_slot(start));
        }
        self.ops.clear();
        self.journalling_ops.clear();
        self.elapsed.clear();
        self.sites.clear();
    }

    pub fn add(&mut self, recording: Recording) {
        let start = recording.start;
        let Some(steps) = recording.straighten(self.timing) else { return };
        let first_op = self.ops.len() as u32;
        let instructions: Vec<_> = steps.iter().map(|step| step.instruction).collect();
        let mut duration = 0;
        for (step, run) in steps.iter().zip(selection::choose_handlers(&instructions)) {
            let Instruction { form, fields, .. } = step.instruction;
            duration = step.time_before;
            let own_cost =
                if step.closes_trace { 0 } else { self.timing.cost(form.operation, true) };
            self.ops.push(Op { run, fields });
            self.journalling_ops.push(Op { run: selection::journalling_handler(form), fields });
            self.elapsed.push(duration + own_cost);
            self.sites.push(Site {
                instruction: step.instruction,
                time_before: step.time_before,
                #[cfg(feature = "profile")]
                exits: 0,
            });
        }
        self.entries.insert(start, Entry { start, first_op, duration: duration.into() });
    }

    /// Runs one trace after another, while there is one at CS:IP and time for it.
    #[inline]
    pub fn run(
        &mut self,
        registers: &mut Registers,
        memory: &mut Memory,
        outing: Outing,
    ) -> Option<Departure> {
        let entry = self.find(registers.program_counter())?;
        let Outing { now, until, ports, interrupt_waits, is_watched } = outing;
        // Jumps that were straightened away may come first, and use up all the time.
        if u64::from(self.sites[entry.first_op as usize].time_before) >= until - now {
            return None;
        }
        let mut spare = Spare {
            time: 0,
            latest_start: 0,
            round_cost: self.timing.instruction.into(),
            barred_flags: Flag::Trap as u16 | (u16::from(interrupt_waits) * Flag::Interrupt as u16),
            ports,
            journal: &mut memory.journal,
        };
        let (index, kind, mut end) = if is_watched || entry.duration > until - now {
            self.run_one(entry, registers, &mut memory.cells, &mut spare, now..until, is_watched)
        } else {
            self.run_many(entry, registers, &mut memory.cells, &mut spare, now..until)
        };
        let instruction = &self.sites[index].instruction;
        if kind != ExitKind::Jumped {
            registers.set_ip(instruction.ip);
        }
        if kind == ExitKind::Refused {
            end -= u64::from(self.timing.cost(instruction.form.operation, true));
        }
        self.time_run += end - now;
        Some(Departure {
            now: end,
            needs_step: kind != ExitKind::Jumped,
            shadow: kind == ExitKind::Jumped && instruction.casts_shadow,
            repeating: (kind == ExitKind::Repeating).then_some(*instruction),
        })
    }

    /// Gives the op at which the last trace was left, how, and the time after that op.
    fn run_many(
        &mut self,
        mut entry: Entry,
        registers: &mut Registers,
        cells: &mut Cells,
        spare: &mut Spare,
        Range { start: mut now, end: until }: Range<u64>,
    ) -> (usize, ExitKind, u64) {
        loop {
            spare.latest_start = until - entry.duration;
            spare.time = spare.latest_start - now;
            let ops = &self.ops[entry.first_op as usize..];
            let exit = (ops[0].run)(registers, cells, spare, ops);
            let index = self.ops.len() - exit.ops_left();
            #[cfg(feature = "profile")]
            {
                self.sites[index].exits += 1;
            }
            // A taken LOOP can end after the deadline, as it can in a single step.
            now = spare.latest_start - spare.time + u64::from(self.elapsed[index]);
            match self.find(registers.program_counter()) {
                Some(next) if exit.kind() == ExitKind::Jumped && now + next.duration <= until => {
                    entry = next
                }
                _ => return (index, exit.kind(), now),
            }
        }
    }

    /// The same for one trace, as far as its ops start before the deadline.
    fn run_one(
        &self,
        entry: Entry,
        registers: &mut Registers,
        cells: &mut Cells,
        spare: &mut Spare,
        time: Range<u64>,
        is_watched: bool,
    ) -> (usize, ExitKind, u64) {
        let (first, budget) = (entry.first_op as usize, time.end - time.start);
        let mut end = self.ops.len();
        if entry.duration > budget {
            let sites = self.sites[first..].iter();
            end = first + sites.take_while(|site| u64::from(site.time_before) < budget).count();
        }
        (spare.time, spare.latest_start) = (0, time.start);
        let ops = &if is_watched { &self.journalling_ops } else { &self.ops }[first..end];
        let exit = (ops[0].run)(registers, cells, spare, ops);
        let index = end - exit.ops_left();
        (index, exit.kind(), time.start + u64::from(self.elapsed[index]))
    }

    #[inline(always)]
    fn find(&mut self, at: Address) -> Option<Entry> {
        let recent = &mut self.recent[recent_slot(at)];
        if recent.start != at {
            std::hint::cold_path();
            *recent = *self.entries.get(&at)?;
        }
        Some(*recent)
    }
}

#[inline(always)]
fn recent_slot(at: Address) -> usize {
    at.linear() % RECENT_ENTRIES
}
