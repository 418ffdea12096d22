//! What each instruction does, written once.
//!
//! Everything here is inlined into [`execute`]. Given a constant [`Form`], the compiler reduces
//! that to the few host instructions that the form needs; given a variable one, it is the general
//! interpreter.
//!
//! A [`Bus`] may refuse an access, and the instruction then runs again on one that does not. So an
//! operation that traces hold changes no register or flag before its last access.

mod arithmetic;
mod control;
mod decimal;
mod operands;
mod shift;
mod stack;
mod string;

use crate::instruction::{Fields, Form, Operation, Width};
use crate::registers::{AH, AL, AX, BX, DS, DX, ES, WordRegister};
use crate::{Address, Flag, Flags, Registers};

/// The world outside the registers.
pub(crate) trait Bus {
    type Refusal;
    fn read(&mut self, at: Address, width: Width) -> Result<u16, Self::Refusal>;
    fn write(&mut self, at: Address, width: Width, value: u16) -> Result<(), Self::Refusal>;
    fn input(&mut self, port: u16, width: Width) -> Result<u16, Self::Refusal>;
    fn output(&mut self, port: u16, width: Width, value: u16) -> Result<(), Self::Refusal>;
    /// Refuses now a word that it would refuse to write.
    fn reserve(&mut self, at: Address) -> Result<(), Self::Refusal>;
    /// May refuse flags that would let an interrupt or a trap in.
    fn admit(&mut self, flags: u16) -> Result<(), Self::Refusal>;
    /// Whether a REP may go straight on to its next round, which is then paid for.
    fn may_repeat(&mut self) -> bool;
}

/// Where execution goes after an instruction. CS is already set; IP is the caller's to set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Next,
    Jump(u16),
    /// A REP has more rounds to go.
    Repeat,
    /// Returns to the next instruction.
    Interrupt(u8),
    /// An interrupt that returns to this instruction.
    Fault(u8),
    Halt,
}

pub(crate) mod vector {
    pub const DIVIDE_ERROR: u8 = 0;
    pub const SINGLE_STEP: u8 = 1;
    pub const OVERFLOW: u8 = 4;
    pub const OUT_OF_BOUNDS: u8 = 5;
    pub const INVALID_OPCODE: u8 = 6;
}

type Outcome<B, T = Flow> = Result<T, <B as Bus>::Refusal>;

/// One instruction under way.
struct Execution<'a, B> {
    registers: &'a mut Registers,
    bus: &'a mut B,
    form: Form,
    fields: &'a Fields,
}

#[inline(always)]
pub(crate) fn execute<B: Bus>(
    registers: &mut Registers,
    bus: &mut B,
    form: Form,
    fields: &Fields,
) -> Outcome<B> {
    Execution { registers, bus, form, fields }.run()
}

impl<B: Bus> Execution<'_, B> {
    #[inline(always)]
    fn run(&mut self) -> Outcome<B> {
        use Operation::*;
        let Form { operation, width, destination, source } = self.form;
        match operation {
            Mov => {
                let value = self.read(source)?;
                self.write(destination, value)?;
            }
            Xchg => {
                // The decoder puts a memory operand first, so only the first write can be refused.
                let (first, second) = (self.read(destination)?, self.read(source)?);
                self.write(destination, second)?;
                self.write(source, first)?;
            }
            Lea => self.write(destination, self.address(source).offset)?,
            Lds => self.load_pointer(DS)?,
            Les => self.load_pointer(ES)?,
            Xlat => {
                let entry = self.in_segment(BX) + self.registers.get(AL).into();
                let value = self.bus.read(entry, Width::Byte)?;
                self.registers.set(AL, value as u8);
            }
            Lahf => self.registers.set(AH, self.registers.flags.bits() as u8),
            Sahf => {
                let high = self.registers.flags.bits() & 0xFF00;
                self.registers.flags = Flags::from_bits(high | u16::from(self.registers.get(AH)));
            }
            Cbw => self.registers.set(AX, self.registers.get(AL) as i8 as u16),
            Cwd => self.registers.set(DX, (self.registers.get(AX) as i16 >> 15) as u16),
            Salc => self.registers.set(AL, if self.flag(Flag::Carry) { 0xFF } else { 0 }),

            Push => self.push_operand()?,
            Pop => self.pop_operand()?,
            Pushf => self.push([self.registers.flags.bits()])?,
            Popf => {
                self.admit_flags_at(0)?;
                self.registers.flags = Flags::from_bits(self.pop::<1>()?[0]);
            }
            Pusha => self.push_all()?,
            Popa => self.pop_all()?,
            Enter => self.enter()?,
            Leave => self.leave()?,

            Add | Adc | Sub | Sbb | Cmp | And | Or | Xor | Test => self.binary()?,
            Inc | Dec | Neg | Not => self.unary()?,
            Mul | Imul | ImulBy => self.multiply()?,
            Div | Idiv => return self.divide(),
            Daa | Das => self.adjust_packed(),
            Aaa | Aas => self.adjust_unpacked(),
            Aam => return Ok(self.split_digits()),
            Aad => self.join_digits(),
            Rol | Ror | Rcl | Rcr | Shl | Shr | Sar | Setmo => self.shift()?,
            Movs | Cmps | Scas | Lods | Stos | Ins | Outs => return self.string(),

            Jo | Jno | Jb | Jae | Je | Jne | Jbe | Ja | Js | Jns | Jp | Jnp | Jl | Jge | Jle
            | Jg | Jcxz | Loop | Loope | Loopne | LoopEnd => return Ok(self.branch()),
            Jmp | JmpFar | Call | CallFar => return self.jump_or_call(),
            Ret | RetFar | Iret => return self.return_to_caller(),
            Int => return Ok(Flow::Interrupt(self.fields.immediate as u8)),
            Into if self.flag(Flag::Overflow) => return Ok(Flow::Interrupt(vector::OVERFLOW)),
            Bound => return self.check_bounds(),
            Invalid => return Ok(Flow::Fault(vector::INVALID_OPCODE)),

            Clc | Stc => self.registers.flags.set(Flag::Carry, operation == Stc),
            Cmc => self.registers.flags.set(Flag::Carry, !self.flag(Flag::Carry)),
            Cld | Std => self.registers.flags.set(Flag::Direction, operation == Std),
            Cli => self.registers.flags.set(Flag::Interrupt, false),
            Sti => {
                self.bus.admit(Flag::Interrupt as u16)?;
                self.registers.flags.set(Flag::Interrupt, true);
            }

            In => {
                let port = self.read_as(source, Width::Word)?;
                let value = self.bus.input(port, width)?;
                self.write(destination, value)?;
            }
            Out => {
                let port = self.read_as(destination, Width::Word)?;
                self.bus.output(port, width, self.accumulator())?;
            }
            Hlt => return Ok(Flow::Halt),
            Nop | Into => {}
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn flag(&self, flag: Flag) -> bool {
        self.registers.flags.get(flag)
    }

    #[inline(always)]
    fn load_pointer(&mut self, segment: WordRegister) -> Outcome<B, ()> {
        let pointer = self.read_pointer(self.form.source)?;
        self.registers.set(segment, pointer.segment);
        self.write(self.form.destination, pointer.offset)
    }
}
