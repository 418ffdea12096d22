//! Jumps, calls and returns.

use super::{Bus, Execution, Flow, Outcome, vector};
use crate::Flag::{Carry, Overflow, Parity, Sign, Zero};
use crate::Flags;
use crate::instruction::Operation::*;
use crate::instruction::Place;
use crate::registers::{CS, CX, SP, SS};

impl<B: Bus> Execution<'_, B> {
    #[inline(always)]
    pub(super) fn branch(&mut self) -> Flow {
        let flags = self.registers.flags;
        let less = flags.get(Sign) != flags.get(Overflow);
        let taken = match self.form.operation {
            Jo => flags.get(Overflow),
            Jno => !flags.get(Overflow),
            Jb => flags.get(Carry),
            Jae => !flags.get(Carry),
            Je => flags.get(Zero),
            Jne => !flags.get(Zero),
            Jbe => flags.get(Carry) | flags.get(Zero),
            Ja => !(flags.get(Carry) | flags.get(Zero)),
            Js => flags.get(Sign),
            Jns => !flags.get(Sign),
            Jp => flags.get(Parity),
            Jnp => !flags.get(Parity),
            Jl => less,
            Jge => !less,
            Jle => less | flags.get(Zero),
            Jg => !(less | flags.get(Zero)),
            Jcxz => self.registers.get(CX) == 0,
            Loope => self.count_down() && flags.get(Zero),
            Loopne => self.count_down() && !flags.get(Zero),
            LoopEnd => !self.count_down(),
            _ => self.count_down(),
        };
        if taken { Flow::Jump(self.fields.immediate) } else { Flow::Next }
    }

    /// Decrements CX, and tells whether any count is left.
    #[inline(always)]
    pub(super) fn count_down(&mut self) -> bool {
        let count = self.registers.get(CX).wrapping_sub(1);
        self.registers.set(CX, count);
        count != 0
    }

    #[inline(always)]
    pub(super) fn jump_or_call(&mut self) -> Outcome<B> {
        let (operation, place) = (self.form.operation, self.form.destination);
        if matches!(operation, Jmp | Call) {
            let target = self.read(place)?;
            if operation == Call {
                self.push([self.fields.next_ip])?;
            }
            return Ok(Flow::Jump(target));
        }
        let target = self.read_pointer(place)?;
        if operation == CallFar {
            // The first push might overwrite the pointer, so the second must not be refused.
            if !matches!(place, Place::Immediate) {
                self.bus.reserve(self.registers.pointer(SS, SP) + 4u16.wrapping_neg())?;
            }
            self.push([self.registers.get(CS), self.fields.next_ip])?;
        }
        self.registers.set(CS, target.segment);
        Ok(Flow::Jump(target.offset))
    }

    #[inline(always)]
    pub(super) fn return_to_caller(&mut self) -> Outcome<B> {
        let ip = match self.form.operation {
            Ret => self.pop::<1>()?[0],
            RetFar => {
                let [ip, cs] = self.pop()?;
                self.registers.set(CS, cs);
                ip
            }
            _ => {
                self.admit_flags_at(4)?;
                let [ip, cs, flags] = self.pop()?;
                self.registers.set(CS, cs);
                self.registers.flags = Flags::from_bits(flags);
                ip
            }
        };
        self.registers.set(SP, self.registers.get(SP).wrapping_add(self.fields.immediate));
        Ok(Flow::Jump(ip))
    }

    #[inline(always)]
    pub(super) fn check_bounds(&mut self) -> Outcome<B> {
        let index = self.read(self.form.destination)? as i16;
        let bounds = self.read_pointer(self.form.source)?;
        let inside = (bounds.offset as i16..=bounds.segment as i16).contains(&index);
        Ok(if inside { Flow::Next } else { Flow::Fault(vector::OUT_OF_BOUNDS) })
    }
}
