//! The stack and its frames.

use super::{Bus, Execution, Outcome};
use crate::instruction::Width;
use crate::registers::{AX, BP, BX, CX, DI, DX, SI, SP, SS, WordRegister};

/// In the order that PUSHA stores them.
const GENERAL_REGISTERS: [WordRegister; 8] = [AX, CX, DX, BX, SP, BP, SI, DI];
const NESTING_LEVELS: u16 = 32;

impl<B: Bus> Execution<'_, B> {
    #[inline(always)]
    pub(super) fn push<const N: usize>(&mut self, values: [u16; N]) -> Outcome<B, ()> {
        let mut top = self.registers.pointer(SS, SP);
        for value in values {
            top.offset = top.offset.wrapping_sub(2);
            self.bus.write(top, Width::Word, value)?;
        }
        self.registers.set(SP, top.offset);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop<const N: usize>(&mut self) -> Outcome<B, [u16; N]> {
        let mut top = self.registers.pointer(SS, SP);
        let mut values = [0; N];
        for value in &mut values {
            *value = self.bus.read(top, Width::Word)?;
            top = top + 2;
        }
        self.registers.set(SP, top.offset);
        Ok(values)
    }

    /// For flags that are about to be popped from this deep in the stack.
    #[inline(always)]
    pub(super) fn admit_flags_at(&mut self, depth: u16) -> Outcome<B, ()> {
        let flags = self.bus.read(self.registers.pointer(SS, SP) + depth, Width::Word)?;
        self.bus.admit(flags)
    }

    #[inline(always)]
    pub(super) fn push_operand(&mut self) -> Outcome<B, ()> {
        let place = self.form.destination;
        let value = self.read(place)?;
        // Before the 80286, PUSH SP stores the new SP.
        let is_sp = self.register_at(place) == Some(SP.0);
        self.push([if is_sp { value.wrapping_sub(2) } else { value }])
    }

    #[inline(always)]
    pub(super) fn pop_operand(&mut self) -> Outcome<B, ()> {
        let place = self.form.destination;
        let top = self.registers.pointer(SS, SP);
        let value = self.bus.read(top, Width::Word)?;
        self.write(place, value)?;
        if self.register_at(place) != Some(SP.0) {
            self.registers.set(SP, (top + 2).offset);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push_all(&mut self) -> Outcome<B, ()> {
        self.push(GENERAL_REGISTERS.map(|register| self.registers.get(register)))
    }

    #[inline(always)]
    pub(super) fn pop_all(&mut self) -> Outcome<B, ()> {
        for (register, value) in GENERAL_REGISTERS.into_iter().rev().zip(self.pop::<8>()?) {
            if register != SP {
                self.registers.set(register, value);
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn enter(&mut self) -> Outcome<B, ()> {
        let levels = self.fields.displacement % NESTING_LEVELS;
        let outer_frame = self.registers.pointer(SS, BP);
        self.push([outer_frame.offset])?;
        let frame = self.registers.get(SP);
        for level in 1..levels {
            let link = self.bus.read(outer_frame + (2 * level).wrapping_neg(), Width::Word)?;
            self.push([link])?;
        }
        if levels > 0 {
            self.push([frame])?;
        }
        self.registers.set(BP, frame);
        self.registers.set(SP, self.registers.get(SP).wrapping_sub(self.fields.immediate));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn leave(&mut self) -> Outcome<B, ()> {
        let frame = self.registers.pointer(SS, BP);
        let outer_frame = self.bus.read(frame, Width::Word)?;
        self.registers.set(SP, (frame + 2).offset);
        self.registers.set(BP, outer_frame);
        Ok(())
    }
}
