//! The parent of every program: it runs one command line for the host, and keeps the result.

use borsh::{BorshDeserialize, BorshSerialize};
use codepage_437::CP437_WINGDINGS;
use zztbox_cpu::registers::{SP, SS};
use zztbox_cpu::{Address, Registers};

use super::error::{DosError, Outcome};
use super::process::Arguments;
use super::psp::{self, FileBlockName, Psp};
use super::{BadExecutable, Ending, Executable, Kernel};
use crate::drive::{Need, Path, split_written};
use crate::pc::Pc;
use crate::rom::{self, Routine};

/// The shell lives below the first memory block.
pub const PSP: Psp = Psp(0x70);
const ENVIRONMENT: Address = Address::new(0x80, 0);
const STACK: Address = Address::new(0x90, 0x400);
const VARIABLES: &[u8] = b"COMSPEC=C:\\COMMAND.COM\0PATH=C:\\\0\0";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, BorshSerialize, BorshDeserialize)]
#[error("{program}: {cause}")]
pub struct LaunchError {
    pub program: String,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, BorshSerialize, BorshDeserialize)]
enum Cause {
    #[error("no such COM or EXE program")]
    NotFound,
    #[error("the file cannot be read")]
    Unreadable,
    #[error("{0}")]
    Bad(String),
    #[error("the arguments are longer than DOS's {} characters", psp::LONGEST_TAIL)]
    TailTooLong,
    #[error("the program is too big to fit in memory")]
    TooBig,
    #[error("an earlier program damaged DOS's memory")]
    MemoryDamaged,
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub enum Shell {
    Launching(Vec<u8>),
    Running,
    Done(Result<Ending, LaunchError>),
}

impl From<BadExecutable> for Cause {
    fn from(cause: BadExecutable) -> Self {
        Self::Bad(cause.to_string())
    }
}

impl Default for Shell {
    fn default() -> Self {
        Self::Done(Ok(Ending::Exited(0)))
    }
}

impl Kernel {
    pub(super) fn start_shell(&mut self, pc: &mut Pc) {
        pc.cpu.memory.write(ENVIRONMENT, VARIABLES);
        PSP.create(&mut pc.cpu.memory, PSP, ENVIRONMENT.segment, STACK.segment);
        self.open_standard_handles(&mut pc.cpu.memory);
    }

    /// How the last command ended, unless it is still running.
    pub fn result(&self) -> Option<Result<Ending, LaunchError>> {
        match &self.shell {
            Shell::Done(result) => Some(result.clone()),
            _ => None,
        }
    }

    pub fn shell_command(&mut self, pc: &mut Pc, command_line: &[u8]) {
        self.shell = Shell::Launching(command_line.trim_ascii().to_vec());
        self.process = PSP;
        pc.cpu.reset(Registers::default());
        pc.set_pointer(SS, SP, STACK);
        // The frame that a call to EXEC would have left.
        let prompt = rom::address_of(Routine::Prompt);
        [0, prompt.segment, prompt.offset].into_iter().for_each(|word| pc.cpu.push(word));
        pc.cpu.registers.jump(rom::address_of(Routine::Launch));
    }

    pub(super) fn launch(&mut self, pc: &mut Pc) -> Outcome {
        let Shell::Launching(line) = self.shell.clone() else { return Ok(()) };
        let split_before = |ends: &[u8]| {
            line.split_at(line.iter().position(|byte| ends.contains(byte)).unwrap_or(line.len()))
        };
        // A slash is part of a path in `bin/tool`, and starts a switch in `ZZT/T`.
        let (mut name, mut tail) = split_before(b" \t");
        if self.find_program(name)?.is_none()
            && self.find_program(split_before(b" \t/").0)?.is_some()
        {
            (name, tail) = split_before(b" \t/");
        }
        self.shell = match self.run_program(pc, name, tail)? {
            Ok(()) => Shell::Running,
            Err(cause) => {
                let program = name.iter().map(|&byte| CP437_WINGDINGS.decode(byte)).collect();
                Shell::Done(Err(LaunchError { program, cause }))
            }
        };
        Ok(())
    }

    pub(super) fn prompt(&mut self) {
        self.shell = Shell::Done(Ok(self.last_ending));
    }

    fn run_program(
        &mut self,
        pc: &mut Pc,
        name: &[u8],
        tail: &[u8],
    ) -> Result<Result<(), Cause>, Need> {
        let Some(path) = self.find_program(name)? else { return Ok(Err(Cause::NotFound)) };
        let file = self.drive.contents(&path)?.cloned();
        Ok(file.ok_or(Cause::Unreadable).and_then(|file| {
            let is_exe = path.name().is_some_and(|name| name.extension() == b"EXE");
            let program = Executable::parse(&file, is_exe)?;
            self.start(pc, &path, &program, &arguments(tail)?).map_err(|error| match error {
                DosError::InsufficientMemory => Cause::TooBig,
                _ => Cause::MemoryDamaged,
            })
        }))
    }

    /// Looks in the current directory and then the root, and for a COM before an EXE.
    fn find_program(&self, name: &[u8]) -> Result<Option<Path>, Need> {
        let extensions: &[&[u8]] =
            if split_written(name).1.contains(&b'.') { &[b""] } else { &[b".COM", b".EXE"] };
        for directory in [&self.directory, &Path::ROOT] {
            for path in extensions
                .iter()
                .filter_map(|extension| directory.resolve(&[name, extension].concat()))
            {
                let is_program = path
                    .names()
                    .last()
                    .is_some_and(|name| matches!(name.extension(), b"COM" | b"EXE"));
                if is_program && self.drive.entry(&path)?.is_some_and(|entry| !entry.is_directory())
                {
                    return Ok(Some(path));
                }
            }
        }
        Ok(None)
    }
}

fn arguments(tail: &[u8]) -> Result<Arguments, Cause> {
    if tail.len() > psp::LONGEST_TAIL {
        return Err(Cause::TailTooLong);
    }
    let mut words = tail.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let file_blocks = [(); 2]
        .map(|()| FileBlockName::parse(words.next().unwrap_or_default(), true).bytes.to_vec());
    Ok(Arguments { environment: 0, tail: tail.to_vec(), file_blocks })
}
