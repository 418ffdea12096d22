//! The register file, and the registers' names.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{Address, Flags};

/// A 16-bit register, numbered as in the instruction encoding; segment registers follow from 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WordRegister(pub(crate) u8);

/// Half of AX, CX, DX or BX, numbered as in the instruction encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ByteRegister(pub(crate) u8);

pub const AX: WordRegister = WordRegister(0);
pub const CX: WordRegister = WordRegister(1);
pub const DX: WordRegister = WordRegister(2);
pub const BX: WordRegister = WordRegister(3);
pub const SP: WordRegister = WordRegister(4);
pub const BP: WordRegister = WordRegister(5);
pub const SI: WordRegister = WordRegister(6);
pub const DI: WordRegister = WordRegister(7);
pub const ES: WordRegister = WordRegister(8);
pub const CS: WordRegister = WordRegister(9);
pub const SS: WordRegister = WordRegister(10);
pub const DS: WordRegister = WordRegister(11);
/// Stands for an absent base or index, so that every address is the same sum.
pub(crate) const ZERO: WordRegister = WordRegister(12);
const IP: WordRegister = WordRegister(13);

pub const AL: ByteRegister = ByteRegister(0);
pub const CL: ByteRegister = ByteRegister(1);
pub const DL: ByteRegister = ByteRegister(2);
pub const BL: ByteRegister = ByteRegister(3);
pub const AH: ByteRegister = ByteRegister(4);
pub const CH: ByteRegister = ByteRegister(5);
pub const DH: ByteRegister = ByteRegister(6);
pub const BH: ByteRegister = ByteRegister(7);

/// A register of either size, for [`Registers::get`] and [`Registers::set`].
pub trait Register: Copy {
    type Value;
    fn read(self, registers: &Registers) -> Self::Value;
    fn write(self, registers: &mut Registers, value: Self::Value);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Registers {
    /// 32 bits each, so that writing half a register stays a whole store, which the host can
    /// forward to the next load. Sixteen, so that a masked number needs no bounds check.
    slots: [u32; 16],
    pub flags: Flags,
}

impl Registers {
    #[inline(always)]
    pub fn get<R: Register>(&self, register: R) -> R::Value {
        register.read(self)
    }

    #[inline(always)]
    pub fn set<R: Register>(&mut self, register: R, value: R::Value) {
        register.write(self, value);
    }

    #[inline(always)]
    pub fn ip(&self) -> u16 {
        self.get(IP)
    }

    #[inline(always)]
    pub fn set_ip(&mut self, ip: u16) {
        self.set(IP, ip);
    }

    /// The far pointer in a pair such as DS:DX.
    #[inline(always)]
    pub fn pointer(&self, segment: WordRegister, offset: WordRegister) -> Address {
        Address::new(self.get(segment), self.get(offset))
    }

    pub fn set_pointer(&mut self, segment: WordRegister, offset: WordRegister, to: Address) {
        self.set(segment, to.segment);
        self.set(offset, to.offset);
    }

    /// CS:IP.
    #[inline(always)]
    pub fn program_counter(&self) -> Address {
        Address::new(self.get(CS), self.ip())
    }

    pub fn jump(&mut self, to: Address) {
        self.set(CS, to.segment);
        self.set_ip(to.offset);
    }
}

impl Register for WordRegister {
    type Value = u16;

    #[inline(always)]
    fn read(self, registers: &Registers) -> u16 {
        registers.slots[usize::from(self.0 & 15)] as u16
    }

    #[inline(always)]
    fn write(self, registers: &mut Registers, value: u16) {
        registers.slots[usize::from(self.0 & 15)] = value.into();
    }
}

impl ByteRegister {
    #[inline(always)]
    fn word_and_shift(self) -> (WordRegister, u8) {
        (WordRegister(self.0 & 3), (self.0 & 4) * 2)
    }
}

impl Register for ByteRegister {
    type Value = u8;

    #[inline(always)]
    fn read(self, registers: &Registers) -> u8 {
        let (word, shift) = self.word_and_shift();
        (registers.get(word) >> shift) as u8
    }

    #[inline(always)]
    fn write(self, registers: &mut Registers, value: u8) {
        let (word, shift) = self.word_and_shift();
        let other_half = registers.get(word) & (0xFF00 >> shift);
        registers.set(word, other_half | u16::from(value) << shift);
    }
}
