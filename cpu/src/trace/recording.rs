//! Recording the path that single steps take, and straightening it into a trace.

use super::{Traces, selection};
use crate::execute::Flow;
use crate::instruction::{Fields, Form, Instruction, Operation, Place, Width};
use crate::registers::CS;
use crate::{Address, Timing};

/// A shorter one is gone round again, since leaving a trace costs as much as several instructions.
const SHORTEST_LOOP: usize = 24;

/// Whether a trace can hold this instruction.
pub(crate) fn can_hold(instruction: &Instruction) -> bool {
    let exact = instruction.exact_form();
    let loads_cs = exact.destination == Place::Register(CS.0) && exact.operation != Operation::Push;
    !loads_cs && selection::has_handler(instruction.form)
}

pub(crate) struct Recording {
    pub start: Address,
    longest: usize,
    path: Vec<Visit>,
}

struct Visit {
    instruction: Instruction,
    jumped: bool,
    next: Address,
}

/// An instruction of a finished trace.
pub(super) struct Step {
    pub instruction: Instruction,
    pub time_before: u32,
    /// The jump added to the end of every trace, which takes no time.
    pub closes_trace: bool,
}

impl Recording {
    pub fn new(start: Address, longest: u16) -> Self {
        Self { start, longest: longest.into(), path: Vec::new() }
    }

    fn end(&self) -> Address {
        self.path.last().map_or(self.start, |visit| visit.next)
    }

    /// False if an interrupt or the host has moved CS:IP since the last step.
    pub fn continues_at(&self, at: Address) -> bool {
        self.end() == at
    }

    /// Adds a step, and tells whether the recording should go on.
    pub fn add(
        &mut self,
        instruction: &Instruction,
        flow: Flow,
        next: Address,
        traces: &Traces,
    ) -> bool {
        use Operation::*;
        let jumped = match flow {
            Flow::Next => false,
            Flow::Jump(_) => true,
            Flow::Repeat => return true,
            Flow::Interrupt(_) | Flow::Fault(_) | Flow::Halt => return false,
        };
        self.path.push(Visit { instruction: *instruction, jumped, next });
        let Form { operation, destination, .. } = instruction.form;
        let ends = match operation {
            _ if !jumped => false,
            _ if tests_count(operation) => true,
            Call | CallFar | Jmp | JmpFar if destination != Place::Immediate => true,
            Call | CallFar | JmpFar | Ret | RetFar | Iret => false,
            _ if next.offset > instruction.ip => false,
            _ if next == self.start => self.path.len() >= SHORTEST_LOOP,
            // Going round a loop that has a trace would only copy it.
            _ => traces.starts_at(next),
        };
        !ends && self.path.len() < self.longest
    }

    /// Rewrites the path so that going on means staying on it, and any jump leaves it.
    pub(super) fn straighten(self, timing: Timing) -> Option<Vec<Step>> {
        let (mut steps, mut time_before) = (Vec::with_capacity(self.path.len() + 1), 0);
        for visit in &self.path {
            let step = |instruction| Step { instruction, time_before, closes_trace: false };
            steps.extend(visit.straightened(time_before).map(step));
            time_before += timing.cost(visit.instruction.form.operation, visit.jumped);
        }
        let instruction = closing_jump(self.path.last()?);
        steps.push(Step { instruction, time_before, closes_trace: true });
        Some(steps)
    }
}

impl Visit {
    fn straightened(&self, time_before: u32) -> Option<Instruction> {
        let mut instruction = self.instruction;
        let Instruction { form, fields, .. } = &mut instruction;
        match (form.operation, form.operation.opposite()) {
            (Operation::Jmp, _) if form.destination == Place::Immediate => return None,
            (_, Some(opposite)) if self.jumped => {
                form.operation = opposite;
                fields.immediate = fields.next_ip;
            }
            (Operation::Ret | Operation::RetFar | Operation::Iret, _) => {
                fields.expect_return_to(self.next)
            }
            (Operation::In, _) => fields.set_time_in_trace(time_before),
            _ => {}
        }
        Some(instruction)
    }
}

/// These have no opposite to straighten them with, so one that jumps ends its trace.
fn tests_count(operation: Operation) -> bool {
    matches!(operation, Operation::Jcxz | Operation::Loope | Operation::Loopne)
}

fn closing_jump(last: &Visit) -> Instruction {
    let Instruction { form, fields, .. } = last.instruction;
    let target = if tests_count(form.operation) { fields.next_ip } else { last.next.offset };
    Instruction {
        form: Form {
            operation: Operation::Jmp,
            width: Width::Word,
            destination: Place::Immediate,
            source: Place::None,
        },
        fields: Fields { immediate: target, ..Fields::default() },
        ip: 0,
        resume_ip: 0,
        casts_shadow: last.instruction.casts_shadow,
    }
}

/// In a trace, a return's two spare fields hold where it went last time, and an IN's hold how long
/// after the trace's start it runs.
impl Fields {
    fn expect_return_to(&mut self, target: Address) {
        (self.displacement, self.next_ip) = (target.segment, target.offset);
    }

    fn set_time_in_trace(&mut self, time: u32) {
        (self.displacement, self.next_ip) = ((time >> 16) as u16, time as u16);
    }

    #[inline(always)]
    pub(super) fn time_in_trace(&self) -> u32 {
        u32::from(self.displacement) << 16 | u32::from(self.next_ip)
    }

    #[inline(always)]
    pub(super) fn expected_return(&self) -> Address {
        Address::new(self.displacement, self.next_ip)
    }
}
