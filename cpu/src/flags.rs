//! FLAGS, kept in a form that arithmetic can store cheaply and that is exact at every moment.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::instruction::Width;

/// A flag, as its bit in FLAGS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Flag {
    Carry = 0x0001,
    Parity = 0x0004,
    Auxiliary = 0x0010,
    Zero = 0x0040,
    Sign = 0x0080,
    Trap = 0x0100,
    Interrupt = 0x0200,
    Direction = 0x0400,
    Overflow = 0x0800,
}

/// Bits that always read as 1 on an 8086 and an 80186.
const FIXED_ONES: u16 = 0xF002;
const CONTROL: u16 = Flag::Trap as u16 | Flag::Interrupt as u16 | Flag::Direction as u16;

const INTO_BIT_4: u32 = 1 << 4;
const INTO_SIGN: u32 = 1 << 15;
const OUT_OF_SIGN: u32 = 1 << 16;

#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Flags {
    /// The last result, sign-extended: SF, ZF and PF. PF also covers the third byte, which sign
    /// extension leaves even, so that POPF can make any combination.
    result: i32,
    /// The carries of the last sum, placed as for a word: AF, CF and, from the top two, OF.
    carries: u32,
    control: u16,
}

impl Flags {
    #[inline(always)]
    pub fn get(&self, flag: Flag) -> bool {
        match flag {
            Flag::Carry => self.carries & OUT_OF_SIGN != 0,
            Flag::Overflow => (self.carries ^ self.carries << 1) & OUT_OF_SIGN != 0,
            Flag::Auxiliary => self.carries & INTO_BIT_4 != 0,
            Flag::Zero => self.result as u16 == 0,
            Flag::Sign => self.result < 0,
            Flag::Parity => {
                ((self.result ^ self.result >> 16) as u8).count_ones().is_multiple_of(2)
            }
            Flag::Trap | Flag::Interrupt | Flag::Direction => self.control & flag as u16 != 0,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, flag: Flag, on: bool) {
        let with = |bits: u16| bits & !(flag as u16) | (u16::from(on) * flag as u16);
        match flag {
            Flag::Carry => self.set_carry_and_overflow(on, self.get(Flag::Overflow)),
            Flag::Trap | Flag::Interrupt | Flag::Direction => self.control = with(self.control),
            _ => *self = Self::from_bits(with(self.bits())),
        }
    }

    /// FLAGS as PUSHF stores it.
    #[inline]
    pub fn bits(&self) -> u16 {
        use Flag::*;
        let bit = |flag| u16::from(self.get(flag)) * flag as u16;
        let status = bit(Carry) | bit(Parity) | bit(Auxiliary) | bit(Zero) | bit(Sign);
        FIXED_ONES | self.control | status | bit(Overflow)
    }

    #[inline]
    pub fn from_bits(bits: u16) -> Self {
        let has = |flag| bits & flag as u16 != 0;
        let mut flags = Self {
            result: i32::from(has(Flag::Sign)) << 31
                | i32::from(!has(Flag::Parity)) << 16
                | i32::from(!has(Flag::Zero)) << 8,
            carries: u32::from(bits) & INTO_BIT_4,
            control: bits & CONTROL,
        };
        flags.set_carry_and_overflow(has(Flag::Carry), has(Flag::Overflow));
        flags
    }

    /// Sets all six status flags for `wide`, the untruncated sum or difference of `a` and `b`.
    #[inline(always)]
    pub(crate) fn set_arithmetic(&mut self, width: Width, a: u16, b: u16, wide: u32) {
        let carries = u32::from(a ^ b) ^ wide;
        self.result = width.sign_extend(wide as u16);
        self.carries = match width {
            Width::Byte => carries << 8 | carries & INTO_BIT_4,
            Width::Word => carries,
        };
    }

    /// Sets SF, ZF and PF from `result`, and clears CF, OF and AF.
    #[inline(always)]
    pub(crate) fn set_logical(&mut self, width: Width, result: u16) {
        self.result = width.sign_extend(result);
        self.carries = 0;
    }

    #[inline(always)]
    pub(crate) fn set_carry_and_overflow(&mut self, carry: bool, overflow: bool) {
        self.carries = self.carries & INTO_BIT_4
            | (u32::from(carry) * OUT_OF_SIGN)
            | (u32::from(carry != overflow) * INTO_SIGN);
    }
}

impl PartialEq for Flags {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Flags {}

impl std::fmt::Debug for Flags {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:04X}", self.bits())
    }
}
