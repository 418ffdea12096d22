//! A handler for each general form that a trace can hold. Any other form ends a trace.

use super::handler::Pattern;

/// Every operation of each group, in every shape of that group.
macro_rules! combinations {
    ($([$($operation:ident)+] $shapes:tt)+) => { &[$($(combinations!(@one $operation $shapes)),+),+] };
    (@one $operation:ident [$($width:ident $operands:tt)+]) => { &[$([pattern!(false: $operation.$width $operands), pattern!(true: $operation.$width $operands)]),+] };
}

/// Each plain, and keeping a journal of what it changes.
pub(super) static GENERAL: &[&[[Pattern; 2]]] = combinations! {
    [Mov Add Adc Sub Sbb Cmp And Or Xor Test] [
        b(REG, REG2) b(REG, MEM) b(MEM, REG) b(REG, IMM) b(MEM, IMM)
        w(REG, REG2) w(REG, MEM) w(MEM, REG) w(REG, IMM) w(MEM, IMM)
    ]
    [Xchg] [b(REG, REG2) b(MEM, REG) w(REG, REG2) w(MEM, REG)]
    [Lea Lds Les] [w(REG, MEM)]
    [Inc Dec Neg Not Mul Imul Div Idiv] [b(REG) b(MEM) w(REG) w(MEM)]
    [ImulBy] [w(REG, REG2) w(REG, MEM)]
    [Rol Ror Rcl Rcr Shl Shr Sar] [
        b(REG, IMM) b(MEM, IMM) b(REG, CL) b(MEM, CL)
        w(REG, IMM) w(MEM, IMM) w(REG, CL) w(MEM, CL)
    ]
    [Push Jmp Call] [w(REG) w(MEM) w(IMM)]
    [Pop] [w(REG) w(MEM)]
    [Movs Cmps Scas Lods Stos] [b() w()]
    [Jo Jno Jb Jae Je Jne Jbe Ja Js Jns Jp Jnp Jl Jge Jle Jg Jcxz Loop Loope Loopne LoopEnd] [w(IMM)]
    [JmpFar CallFar] [w(IMM) w(MEM)]
    [Ret RetFar] [w() w(IMM)]
    [In] [b(REG, REG2) b(REG, IMM)]
    [Xlat] [b()]
    [Lahf Sahf Cbw Cwd Pushf Popf Iret Pusha Popa Leave Clc Stc Cmc Cld Std Cli Sti Nop] [w()]
};
