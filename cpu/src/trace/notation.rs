//! The notation in which handlers are listed, such as `Mov.b(AL, [ES:DI]) Xor.b(AH, AH)`.
//!
//! `.b` and `.w` give the width. `IMM` is an immediate or a target, `REG` and `REG2` are any
//! registers, and `MEM` is any memory operand. `[SS:BP]` and `[DS]` allow any displacement.

#[rustfmt::skip]
macro_rules! place {
    () => { crate::instruction::Place::None };
    (IMM) => { crate::instruction::Place::Immediate };
    (REG) => { crate::instruction::Place::FirstRegister };
    (REG2) => { crate::instruction::Place::SecondRegister };
    (MEM) => { crate::instruction::Place::Memory };
    ([$segment:ident]) => { place!([$segment:ZERO]) };
    ([$segment:ident : $base:ident]) => {
        crate::instruction::Place::Based(crate::instruction::Nibbles::new(
            crate::registers::$segment.0,
            crate::registers::$base.0,
        ))
    };
    ($register:ident) => { crate::instruction::Place::Register(crate::registers::$register.0) };
}

#[rustfmt::skip]
macro_rules! width {
    (b) => { crate::instruction::Width::Byte };
    (w) => { crate::instruction::Width::Word };
}

macro_rules! form {
    ($operation:ident . $width:ident ($($destination:tt $(, $source:tt)?)?)) => {
        crate::instruction::Form {
            operation: crate::instruction::Operation::$operation,
            width: width!($width),
            destination: place!($($destination)?),
            source: place!($($($source)?)?),
        }
    };
}

/// A [`Pattern`](super::handler::Pattern) whose handler is `perform` on each form in turn.
macro_rules! pattern {
    ($journals:literal: $($operation:ident . $width:ident $operands:tt)+) => {{
        use super::handler::{Exit, ExitKind, Pattern, perform};
        const FORMS: &[crate::instruction::Form] = &[$(form!($operation.$width $operands)),+];
        Pattern {
            forms: FORMS,
            run: |registers, cells, spare, mut ops| {
                // One check here spares one for each op. It fails only in a trace that was cut short.
                if ops.len() < FORMS.len() + const { super::handler::goes_on(FORMS) as usize } {
                    return Exit::new(ExitKind::Refused, ops.len());
                }
                $(
                    let form = const { form!($operation.$width $operands) };
                    if let Some(kind) = perform::<$journals>(registers, cells, spare, form, &ops[0].fields) {
                        return Exit::new(kind, ops.len());
                    }
                    ops = &ops[1..];
                )+
                (ops[0].run)(registers, cells, spare, ops)
            },
        }
    }};
}

macro_rules! patterns {
    ($([$($sequence:tt)+])*) => { &[$(pattern!(false: $($sequence)+)),*] };
}
