//! A decoded instruction: a [`Form`], which code can be specialised for, and the [`Fields`] that
//! are always read at run time.

use crate::registers::{WordRegister, ZERO};

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Mov, Xchg, Lea, Lds, Les, Xlat, Lahf, Sahf, Cbw, Cwd, Salc,
    Push, Pop, Pushf, Popf, Pusha, Popa, Enter, Leave,
    Add, Adc, Sub, Sbb, Cmp, And, Or, Xor, Test, Inc, Dec, Neg, Not,
    Mul, Imul, ImulBy, Div, Idiv,
    Daa, Das, Aaa, Aas, Aam, Aad,
    Rol, Ror, Rcl, Rcr, Shl, Shr, Sar, Setmo,
    Movs, Cmps, Scas, Lods, Stos, Ins, Outs,
    Jo, Jno, Jb, Jae, Je, Jne, Jbe, Ja, Js, Jns, Jp, Jnp, Jl, Jge, Jle, Jg,
    Jcxz, Loop, Loope, Loopne,
    /// Only in traces: LOOP's opposite, which jumps when the count has run out.
    LoopEnd,
    Jmp, JmpFar, Call, CallFar, Ret, RetFar,
    Int, Into, Iret, Bound, Invalid,
    Clc, Stc, Cmc, Cld, Std, Cli, Sti,
    In, Out, Hlt, Nop,
}

impl Operation {
    /// For a Jcc or a LOOP, the one that jumps exactly when it does not.
    pub fn opposite(self) -> Option<Self> {
        use Operation::*;
        #[rustfmt::skip]
        const PAIRS: [Operation; 18] =
            [Jo, Jno, Jb, Jae, Je, Jne, Jbe, Ja, Js, Jns, Jp, Jnp, Jl, Jge, Jle, Jg, Loop, LoopEnd];
        PAIRS.iter().position(|&jump| jump == self).map(|index| PAIRS[index ^ 1])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Width {
    Byte,
    Word,
}

impl Width {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Self::Byte => 8,
            Self::Word => 16,
        }
    }

    #[inline(always)]
    pub fn truncate(self, value: u32) -> u16 {
        (value & ((1 << self.bits()) - 1)) as u16
    }

    #[inline(always)]
    pub fn sign_extend(self, value: u16) -> i32 {
        match self {
            Self::Byte => (value as i8).into(),
            Self::Word => (value as i16).into(),
        }
    }

    #[inline(always)]
    pub fn sign(self, value: u16) -> bool {
        self.sign_extend(value) < 0
    }
}

/// Where an operand is. The decoder gives the general places, which leave the details to
/// [`Fields`]; the last two name them, so that specialised code need not look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    None,
    Immediate,
    FirstRegister,
    SecondRegister,
    Memory,
    Register(u8),
    /// `segment:[base + displacement]`.
    Based(Nibbles),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Form {
    pub operation: Operation,
    pub width: Width,
    /// The first operand as Intel writes it, even if it is only read.
    pub destination: Place,
    pub source: Place,
}

/// Two register numbers in a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Nibbles(u8);

impl Nibbles {
    pub const fn new(high: u8, low: u8) -> Self {
        Self(high << 4 | low)
    }

    #[inline(always)]
    pub fn split(self) -> (WordRegister, WordRegister) {
        (WordRegister(self.0 >> 4), WordRegister(self.0 & 15))
    }
}

/// Eight bytes, so that four operations of a trace share a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fields {
    /// Also the segment of a far target, and the nesting level of ENTER.
    pub displacement: u16,
    /// Also a jump's target. Operations with no immediate keep their [`variant`] here.
    pub immediate: u16,
    pub next_ip: u16,
    pub segment_and_first: Nibbles,
    /// The second register operand, which never occurs beside a memory operand, takes the base's place.
    pub index_and_base: Nibbles,
}

/// What prefixes and the CPU model change about an operation.
pub(crate) mod variant {
    pub const REPEAT_WHILE_EQUAL: u16 = 1;
    pub const REPEAT_WHILE_UNEQUAL: u16 = 2;
    /// The 8086 keeps a product's or quotient's sign in the latch that REP sets.
    pub const NEGATED: u16 = 4;
    /// The 8086 treats the most negative quotient as an overflow.
    pub const SYMMETRIC_QUOTIENT: u16 = 8;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instruction {
    pub form: Form,
    pub fields: Fields,
    pub ip: u16,
    /// Where an interrupted REP starts again. The 8086 forgets all prefixes but the last.
    pub resume_ip: u16,
    /// No interrupt is taken between this instruction and the next.
    pub casts_shadow: bool,
}

impl Instruction {
    pub fn length(&self) -> u16 {
        self.fields.next_ip.wrapping_sub(self.ip)
    }

    /// The form with its registers and addressing mode named.
    pub fn exact_form(&self) -> Form {
        let (segment, first) = self.fields.segment_and_first.split();
        let (index, base) = self.fields.index_and_base.split();
        let exact = |place| match place {
            Place::FirstRegister => Place::Register(first.0),
            Place::SecondRegister => Place::Register(base.0),
            Place::Memory if index == ZERO => Place::Based(Nibbles::new(segment.0, base.0)),
            other => other,
        };
        Form {
            destination: exact(self.form.destination),
            source: exact(self.form.source),
            ..self.form
        }
    }
}
