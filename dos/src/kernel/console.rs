//! The console: functions 01h to 0Ch, line input and Ctrl+C. Keys come through INT 16h, so a
//! program that hooks it is heard. Of the editing keys, only Backspace and Escape work.

use std::collections::VecDeque;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::Flag;
use zztbox_cpu::registers::{AH, AL, AX, DL, DS, DX, SP};

use super::error::{Failure, Outcome};
use super::handles::{Device, Target};
use super::{Ending, Kernel};
use crate::bios::{keyboard, video};
use crate::pc::Pc;
use crate::rom::Routine;
use crate::{Effect, Stream};

pub const END_OF_FILE: u8 = 0x1A;
const CTRL_C: u8 = 0x03;
const BACKSPACE: u8 = 0x08;
const ESCAPE: u8 = 0x1B;
const TAB_WIDTH: u8 = 8;
const LONGEST_LINE: usize = 127;

const STANDARD_INPUT: u16 = 0;
const STANDARD_OUTPUT: u16 = 1;
const STANDARD_AUXILIARY: u16 = 3;
const STANDARD_PRINTER: u16 = 4;

/// Puts text on the screen, and tells the host.
pub fn show(pc: &mut Pc, stream: Stream, text: &[u8]) {
    echo(pc, text);
    pc.emit(Effect::Wrote(stream, text.to_vec()));
}

/// Puts text on the screen only, since what was typed is not the program's output.
fn echo(pc: &mut Pc, text: &[u8]) {
    for &byte in text {
        match byte {
            b'\t' => (video::cursor_column(pc) % TAB_WIDTH..TAB_WIDTH)
                .for_each(|_| video::teletype(pc, b' ')),
            _ => video::teletype(pc, byte),
        }
    }
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Console {
    /// Characters taken from the BIOS and not yet from here.
    typed: VecDeque<u8>,
    /// The BIOS's answer to the last look at the keyboard.
    peeked: Option<bool>,
    /// The line being typed.
    editing: Vec<u8>,
    /// What reads have left of the last line.
    line: VecDeque<u8>,
    /// SP when INT 23h was called.
    break_stack: u16,
}

impl Console {
    pub fn key_read(&mut self, pc: &Pc) {
        match pc.get(AX).to_le_bytes() {
            // What the BIOS stores for Ctrl+Break.
            [0, 0] => self.typed.push_back(CTRL_C),
            [0, code] => self.typed.extend([0, code]),
            [character, _] => self.typed.push_back(character),
        }
    }

    pub fn key_peeked(&mut self, pc: &mut Pc) {
        self.peeked = Some(!pc.cpu.registers.flags.get(Flag::Zero));
        pc.only_looked = self.peeked == Some(false);
    }

    pub fn has_key(&mut self, pc: &mut Pc) -> Outcome<bool> {
        if !self.typed.is_empty() {
            return Ok(true);
        }
        let answer = self.peeked.take();
        pc.only_looked = answer != Some(true);
        answer.ok_or(Failure::WaitsForRom(Routine::PeekKey))
    }

    /// A read from a handle: keys as they come if `raw`, or else what is left of a line.
    pub fn read(&mut self, pc: &mut Pc, count: usize, raw: bool) -> Outcome<Vec<u8>> {
        if raw {
            let keys = (self.typed.len() >= count).then(|| self.typed.drain(..count).collect());
            return keys.ok_or(Failure::WaitsForRom(Routine::ReadKey));
        }
        if self.line.is_empty() && count > 0 {
            let line = self.edit_line(pc, LONGEST_LINE)?;
            echo(pc, b"\n");
            self.line =
                line.into_iter().chain(*b"\r\n").take_while(|&byte| byte != END_OF_FILE).collect();
        }
        Ok(self.line.drain(..count.min(self.line.len())).collect())
    }

    fn key(&mut self, pc: &mut Pc, checks_break: bool) -> Outcome<u8> {
        match self.typed.pop_front() {
            None => Err(Failure::WaitsForRom(Routine::ReadKey)),
            Some(CTRL_C) if checks_break => {
                echo(pc, b"^C\r\n");
                self.editing.clear();
                self.break_stack = pc.get(SP);
                Err(Failure::WaitsForRom(Routine::Break))
            }
            Some(character) => Ok(character),
        }
    }

    /// Gives the line without its carriage return.
    fn edit_line(&mut self, pc: &mut Pc, longest: usize) -> Outcome<Vec<u8>> {
        loop {
            match self.key(pc, true)? {
                b'\r' => {
                    echo(pc, b"\r");
                    return Ok(std::mem::take(&mut self.editing));
                }
                0 => _ = self.typed.pop_front(),
                key @ (BACKSPACE | ESCAPE) => {
                    let kept = if key == ESCAPE { 0 } else { self.editing.len().saturating_sub(1) };
                    self.editing
                        .drain(kept..)
                        .for_each(|_| echo(pc, &[BACKSPACE, b' ', BACKSPACE]));
                }
                character if self.editing.len() < longest => {
                    self.editing.push(character);
                    echo(pc, &[character]);
                }
                _ => {}
            }
        }
    }
}

impl Kernel {
    /// These calls have no way to report an error, so a closed handle swallows them.
    pub(super) fn character_call(&mut self, pc: &mut Pc, function: u8) -> Outcome {
        match self.try_character_call(pc, function) {
            Err(Failure::Error(_)) => Ok(()),
            outcome => outcome,
        }
    }

    fn try_character_call(&mut self, pc: &mut Pc, function: u8) -> Outcome {
        const WANTS_INPUT: u8 = 0xFF;
        match function {
            0x01 | 0x07 | 0x08 => {
                let character = self.input_character(pc, function != 0x07)?;
                if function == 0x01 {
                    echo(pc, &[character]);
                }
                pc.set(AL, character);
            }
            0x03 => pc.set(AL, END_OF_FILE),
            0x04 => _ = self.write(pc, STANDARD_AUXILIARY, &[pc.get(DL)])?,
            0x05 => _ = self.write(pc, STANDARD_PRINTER, &[pc.get(DL)])?,
            0x06 if pc.get(DL) == WANTS_INPUT => {
                let is_ready = self.has_input(pc, STANDARD_INPUT)?;
                let character = if is_ready { self.input_character(pc, false)? } else { 0 };
                pc.set(AL, character);
                pc.return_flag(Flag::Zero, !is_ready);
            }
            0x02 | 0x06 => {
                self.write(pc, STANDARD_OUTPUT, &[pc.get(DL)])?;
                pc.set(AL, pc.get(DL));
            }
            0x09 => {
                let text = pc.string(pc.pointer(DS, DX), b'$', u16::MAX);
                // An empty write would cut a file short.
                if !text.is_empty() {
                    self.write(pc, STANDARD_OUTPUT, &text)?;
                }
                pc.set(AL, b'$');
            }
            0x0A => self.buffered_input(pc)?,
            0x0B => {
                let is_ready = self.has_input(pc, STANDARD_INPUT)?;
                pc.set(AL, if is_ready { 0xFF } else { 0 });
            }
            _ => {
                self.console.typed.clear();
                keyboard::clear(pc);
                if let then @ (0x01 | 0x06..=0x08 | 0x0A) = pc.get(AL) {
                    // A wait starts the call again, which must not clear the key that it waited for.
                    pc.set(AH, then);
                    return self.try_character_call(pc, then);
                }
            }
        }
        Ok(())
    }

    fn reads_console(&mut self, pc: &Pc) -> Outcome<bool> {
        Ok(matches!(
            self.file(&pc.cpu.memory, STANDARD_INPUT)?.target,
            Target::Device(Device::Console)
        ))
    }

    fn input_character(&mut self, pc: &mut Pc, checks_break: bool) -> Outcome<u8> {
        if self.reads_console(pc)? {
            return self.console.key(pc, checks_break);
        }
        Ok(self.read(pc, STANDARD_INPUT, 1)?.pop().unwrap_or(END_OF_FILE))
    }

    /// Function 0Ah.
    fn buffered_input(&mut self, pc: &mut Pc) -> Outcome {
        let buffer = pc.pointer(DS, DX);
        let Some(longest) = usize::from(pc.cpu.memory.byte(buffer)).checked_sub(1) else {
            return Ok(());
        };
        let mut line = Vec::new();
        if self.reads_console(pc)? {
            line = self.console.edit_line(pc, longest)?;
        } else {
            while let Some(byte) =
                self.read(pc, STANDARD_INPUT, 1)?.pop().filter(|&byte| byte != b'\r')
            {
                line.extend((byte != b'\n').then_some(byte));
            }
        }
        line.truncate(longest);
        pc.cpu.memory.write(buffer + 1, &[&[line.len() as u8], &line[..], b"\r"].concat());
        Ok(())
    }

    /// A handler that returns with RETF leaves the flags behind, and asks to end by setting carry.
    pub(super) fn break_handled(&mut self, pc: &mut Pc) {
        if pc.get(SP) != self.console.break_stack {
            pc.cpu.pop();
            if pc.cpu.registers.flags.get(Flag::Carry) {
                self.terminate(pc, Ending::Interrupted, None);
            }
        }
    }
}
