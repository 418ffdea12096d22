//! Starting and ending programs.

use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::registers::{AL, AX, BP, BX, CX, DI, DS, DX, ES, SI, SP, SS, WordRegister};
use zztbox_cpu::{Address, Flag, Memory, Registers};

use super::arena::{Arena, Block};
use super::error::{DosError, Outcome};
use super::psp::{self, Psp};
use super::{Executable, Kernel};
use crate::drive::Path;
use crate::pc::Pc;
use crate::rom::{self, Routine};

/// In paragraphs. A fixed least size keeps the load address independent of the program's name.
const LEAST_ENVIRONMENT: u16 = 10;
/// An environment and two block headers come before the first PSP.
pub const FIRST_PROGRAM_OVERHEAD: u16 = LEAST_ENVIRONMENT + 2;
const LARGEST_ENVIRONMENT: u16 = 0x8000;
/// What waits on a parent's stack while its child runs.
const PARENT_REGISTERS: [WordRegister; 9] = [AX, BX, CX, DX, SI, DI, BP, DS, ES];

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Ending {
    Exited(u8),
    Resident(u8),
    /// By Ctrl+C or Ctrl+Break.
    Interrupted,
    Crashed(Crash),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Crash {
    DivideOverflow(Address),
    InvalidOpcode(Address),
    /// HLT with interrupts off, which would hang a real PC.
    HaltedForGood(Address),
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::DivideOverflow(next) => write!(f, "divide overflow before {next}"),
            Self::InvalidOpcode(at) => {
                write!(f, "the instruction at {at} needs a later CPU than an 80186")
            }
            Self::HaltedForGood(next) => write!(f, "halted with interrupts off before {next}"),
        }
    }
}

impl Ending {
    /// As function 4Dh gives it.
    pub(super) fn code(self) -> u16 {
        u16::from_be_bytes(match self {
            Self::Exited(status) => [0, status],
            Self::Interrupted | Self::Crashed(_) => [1, 0],
            Self::Resident(status) => [3, status],
        })
    }
}

/// What a new program is given.
pub struct Arguments {
    /// Zero for the parent's.
    pub environment: u16,
    pub tail: Vec<u8>,
    pub file_blocks: [Vec<u8>; 2],
}

/// Where the interrupt that is being served will return to.
pub fn return_address(pc: &Pc) -> Address {
    pc.cpu.memory.pointer(pc.pointer(SS, SP))
}

impl Kernel {
    /// Function 4Bh.
    pub(super) fn execute(&mut self, pc: &mut Pc) -> Outcome {
        const RUN: u8 = 0;
        const LOAD: u8 = 1;
        const OVERLAY: u8 = 3;
        let (kind, block) = (pc.get(AL), pc.pointer(ES, BX));
        super::error::require(matches!(kind, RUN | LOAD | OVERLAY), DosError::InvalidFunction)?;
        let path = self.path_argument(pc, DS, DX)?;
        self.existing(&path)?;
        let file = self.drive.contents(&path)?.ok_or(DosError::AccessDenied)?.clone();
        let program = Executable::parse(&file, false).map_err(|_| DosError::InvalidFormat)?;
        let memory = &mut pc.cpu.memory;
        if kind == OVERLAY {
            program.load(memory, memory.word(block), memory.word(block + 2));
            return Ok(());
        }

        let tail = memory.pointer(block + 2);
        let arguments = Arguments {
            environment: memory.word(block),
            tail: memory.read(tail + 1, memory.byte(tail).min(psp::LONGEST_TAIL as u8).into()),
            file_blocks: [6, 10].map(|field| memory.read(memory.pointer(block + field), 16)),
        };
        let caller = pc.cpu.registers;
        self.start(pc, &path, &program, &arguments)?;
        if kind == LOAD {
            pc.cpu.push(pc.get(AX));
            pc.cpu.memory.set_pointer(block + 0x0E, pc.pointer(SS, SP));
            pc.cpu.memory.set_pointer(block + 0x12, pc.cpu.registers.program_counter());
            pc.cpu.registers = caller;
        }
        Ok(())
    }

    /// Loads a child and switches to it. The parent's interrupt frame is on the stack.
    pub(super) fn start(
        &mut self,
        pc: &mut Pc,
        path: &Path,
        program: &Executable,
        arguments: &Arguments,
    ) -> Result<(), DosError> {
        let parent = self.process;
        let environment = self.copy_environment(&mut pc.cpu.memory, arguments.environment, path)?;
        let block = self.allocate_for(&mut pc.cpu.memory, program).or_else(|error| {
            Arena::free(&mut pc.cpu.memory, environment.segment)?;
            Err(error)
        })?;

        pc.set_vector(0x22, return_address(pc));
        PARENT_REGISTERS.into_iter().for_each(|register| pc.cpu.push(pc.get(register)));
        pc.cpu.memory.set_pointer(parent.at(psp::SAVED_STACK), pc.pointer(SS, SP));

        let (child, memory) = (Psp(block.segment), &mut pc.cpu.memory);
        environment.give_to(memory, child);
        block.give_to(memory, child);
        block.label(memory, path.names().last().map_or(&[], |name| name.stem()));
        child.create(memory, parent, environment.segment, block.end());
        for (field, name) in psp::FILE_BLOCKS.into_iter().zip(&arguments.file_blocks) {
            memory.write(child.at(field), name);
        }
        memory.write(
            child.at(psp::COMMAND_TAIL),
            &[&[arguments.tail.len() as u8], &arguments.tail[..], b"\r"].concat(),
        );
        self.inherit_handles(memory, child);
        self.process = child;
        self.transfer_area = child.at(psp::COMMAND_TAIL);
        pc.cpu.registers = load(memory, program, block);
        Ok(())
    }

    fn copy_environment(
        &self,
        memory: &mut Memory,
        segment: u16,
        path: &Path,
    ) -> Result<Block, DosError> {
        let segment =
            if segment == 0 { memory.word(self.process.at(psp::ENVIRONMENT)) } else { segment };
        let start = Address::new(segment, 0);
        let end = (0..LARGEST_ENVIRONMENT).find(|&offset| memory.word(start + offset) == 0);
        let variables = memory.read(start, end.ok_or(DosError::InvalidEnvironment)? + 2);
        let whole = [&variables[..], &1u16.to_le_bytes(), &path.to_full_string()].concat();
        let size = (whole.len().div_ceil(16) as u16).max(LEAST_ENVIRONMENT);
        let block =
            self.arena.allocate(memory, size, self.process)?.ok_or(DosError::InsufficientMemory)?;
        memory.write(Address::new(block.segment, 0), &whole);
        Ok(block)
    }

    fn allocate_for(&self, memory: &mut Memory, program: &Executable) -> Result<Block, DosError> {
        let with_psp =
            |image: u16, extra: u16| psp::SIZE.saturating_add(image).saturating_add(extra);
        let (least, most) = match program.header {
            None => (with_psp(program.image.len().div_ceil(16) as u16, 1), u16::MAX),
            Some(header) if header.most_extra == 0 => {
                (with_psp(header.image_size, header.least_extra), u16::MAX)
            }
            Some(header) => (
                with_psp(header.image_size, header.least_extra),
                with_psp(header.image_size, header.most_extra),
            ),
        };
        let size = self.arena.largest(memory)?.min(most).max(least);
        self.arena.allocate(memory, size, self.process)?.ok_or(DosError::InsufficientMemory)
    }

    pub fn abort(&mut self, pc: &mut Pc, crash: Crash) {
        self.terminate(pc, Ending::Crashed(crash), None);
    }

    /// Ends the current program, keeping so many paragraphs of it if it stays resident.
    pub(super) fn terminate(&mut self, pc: &mut Pc, ending: Ending, kept: Option<u16>) {
        const LEAST_KEPT: u16 = 6;
        let (child, parent) = (self.process, self.process.parent(&pc.cpu.memory));
        child.restore_vectors(&mut pc.cpu.memory);
        if let Some(size) = kept {
            // DOS has nobody left to tell if this fails.
            _ = Arena::resize(&mut pc.cpu.memory, child.0, size.max(LEAST_KEPT));
        } else if parent != child {
            self.close_all(pc, ending != Ending::Exited(0));
            self.arena.free_all_of(&mut pc.cpu.memory, child);
        }
        self.last_ending = ending;
        self.process = parent;
        self.transfer_area = parent.at(psp::COMMAND_TAIL);

        pc.cpu.reset(Registers::default());
        pc.set_pointer(SS, SP, pc.cpu.memory.pointer(parent.at(psp::SAVED_STACK)));
        for register in PARENT_REGISTERS.into_iter().rev() {
            let value = pc.cpu.pop();
            pc.set(register, value);
        }
        pc.cpu.memory.set_pointer(pc.pointer(SS, SP), pc.vector(0x22));
        pc.return_flag(Flag::Carry, false);
        pc.cpu.registers.jump(rom::address_of(Routine::InterruptReturn));
    }
}

/// Puts the image into its block, and gives the registers that MS-DOS starts a program with.
fn load(memory: &mut Memory, program: &Executable, block: Block) -> Registers {
    let start = match program.header {
        // Asking for no extra memory at all means: load high.
        Some(header) if header.most_extra == 0 => block.end() - header.image_size,
        _ => block.segment + psp::SIZE,
    };
    program.load(memory, start, start);
    let relocated =
        |address: Address| Address::new(address.segment.wrapping_add(start), address.offset);
    let (entry, stack) = match program.header {
        Some(header) => (relocated(header.entry), relocated(header.stack)),
        None => {
            // A near return then reaches the INT 20h at the start of the PSP.
            let stack = Address::new(block.segment, (block.size.min(0x1000) - 1) * 16 + 14);
            memory.set_word(stack, 0);
            (Address::new(block.segment, 0x100), stack)
        }
    };
    let mut registers = Registers::default();
    registers.jump(entry);
    registers.set_pointer(SS, SP, stack);
    registers.flags.set(Flag::Interrupt, true);
    let psp = block.segment;
    for (register, value) in [
        (DS, psp),
        (ES, psp),
        (DX, psp),
        (CX, 0x00FF),
        (SI, entry.offset),
        (DI, stack.offset),
        (BP, 0x091C),
    ] {
        registers.set(register, value);
    }
    registers
}
