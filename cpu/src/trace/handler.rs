//! The code that runs a trace.
//!
//! A handler runs one or more ops and ends by calling the next op's handler. Optimised builds
//! turn that call into a jump; where they do not, a trace's length bounds the stack.

use crate::execute::{Bus, Flow, execute};
use crate::instruction::{Fields, Form, Operation, Place, Width};
use crate::memory::{Cells, Journal};
use crate::registers::CS;
use crate::{Address, Ports, Registers};

/// It sets IP only on the way out.
pub(super) type Handler = fn(&mut Registers, &mut Cells, &mut Spare, &[Op]) -> Exit;

pub(super) struct Op {
    pub run: Handler,
    pub fields: Fields,
}

/// A handler, and the instructions that it runs.
pub(super) struct Pattern {
    pub forms: &'static [Form],
    pub run: Handler,
}

/// What few ops need, behind one pointer.
pub(crate) struct Spare<'a> {
    /// What would be left of the budget after the whole trace, for extra rounds of a REP.
    pub time: u64,
    /// When the trace would have started, had it spent all of that first.
    pub latest_start: u64,
    pub round_cost: u64,
    /// The flags that must not be set, since an interrupt or a trap would follow.
    pub barred_flags: u16,
    pub ports: &'a mut dyn Ports,
    pub journal: &'a mut Journal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ExitKind {
    Jumped,
    /// The op has not run, and needs a single step.
    Refused,
    /// The op is a REP that ran out of time.
    Repeating,
}

/// Where and why a trace was left, in one host register.
#[derive(Clone, Copy)]
pub(super) struct Exit(usize);

impl Exit {
    #[inline(always)]
    pub fn new(kind: ExitKind, ops_left: usize) -> Self {
        Self(ops_left * 4 + kind as usize)
    }

    #[inline(always)]
    pub fn ops_left(self) -> usize {
        self.0 / 4
    }

    #[inline(always)]
    pub fn kind(self) -> ExitKind {
        match self.0 % 4 {
            0 => ExitKind::Jumped,
            1 => ExitKind::Refused,
            _ => ExitKind::Repeating,
        }
    }
}

/// Whether another op can run after these.
pub(super) const fn goes_on(forms: &[Form]) -> bool {
    !matches!(forms[forms.len() - 1].operation, Operation::Jmp)
}

/// Runs one op. `None` means that the trace goes on.
#[inline(always)]
pub(super) fn perform<const JOURNALS: bool>(
    registers: &mut Registers,
    cells: &mut Cells,
    spare: &mut Spare,
    form: Form,
    fields: &Fields,
) -> Option<ExitKind> {
    use Operation::*;
    let mut bus = PlainBus::<JOURNALS> { cells, spare, fields };
    match execute(registers, &mut bus, form, fields) {
        Ok(Flow::Next) => None,
        Ok(Flow::Jump(ip)) => {
            let stays = match form.operation {
                Call | CallFar | JmpFar => matches!(form.destination, Place::Immediate),
                Ret => ip == fields.expected_return().offset,
                RetFar | Iret => Address::new(registers.get(CS), ip) == fields.expected_return(),
                _ => false,
            };
            if stays {
                return None;
            }
            registers.set_ip(ip);
            Some(ExitKind::Jumped)
        }
        Ok(Flow::Repeat) => Some(ExitKind::Repeating),
        Ok(Flow::Interrupt(_) | Flow::Fault(_) | Flow::Halt) | Err(Unusual) => {
            std::hint::cold_path();
            Some(ExitKind::Refused)
        }
    }
}

/// Plain memory and quiet ports, so that handlers hold no slow paths.
struct PlainBus<'a, 'b, const JOURNALS: bool> {
    cells: &'a mut Cells,
    spare: &'a mut Spare<'b>,
    fields: &'a Fields,
}

struct Unusual;

impl<const JOURNALS: bool> Bus for PlainBus<'_, '_, JOURNALS> {
    type Refusal = Unusual;

    #[inline(always)]
    fn read(&mut self, at: Address, width: Width) -> Result<u16, Unusual> {
        self.cells.read_plain(at, width).ok_or(Unusual)
    }

    #[inline(always)]
    fn write(&mut self, at: Address, width: Width, value: u16) -> Result<(), Unusual> {
        if JOURNALS {
            let old = self.read(at, width)?;
            if old != width.truncate(value.into()) {
                let bytes = (at.linear()..).zip(old.to_le_bytes());
                self.spare.journal.extend(bytes.take(width.bits() as usize / 8));
            }
        }
        self.cells.write_plain(at, width, value).ok_or(Unusual)
    }

    #[inline(always)]
    fn input(&mut self, port: u16, _: Width) -> Result<u16, Unusual> {
        let now =
            self.spare.latest_start - self.spare.time + u64::from(self.fields.time_in_trace());
        self.spare.ports.read_quietly(port, now).map(u16::from).ok_or(Unusual)
    }

    #[inline(always)]
    fn output(&mut self, _: u16, _: Width, _: u16) -> Result<(), Unusual> {
        Err(Unusual)
    }

    #[inline(always)]
    fn reserve(&mut self, at: Address) -> Result<(), Unusual> {
        if self.cells.is_plain(at, Width::Word) { Ok(()) } else { Err(Unusual) }
    }

    #[inline(always)]
    fn admit(&mut self, flags: u16) -> Result<(), Unusual> {
        if flags & self.spare.barred_flags == 0 { Ok(()) } else { Err(Unusual) }
    }

    #[inline(always)]
    fn may_repeat(&mut self) -> bool {
        let Some(left) = self.spare.time.checked_sub(self.spare.round_cost) else { return false };
        self.spare.time = left;
        true
    }
}
