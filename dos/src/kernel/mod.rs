//! DOS: as much of MS-DOS 6.22 as programs that use handles need, after Microsoft's programmer's
//! reference. Left out: FCB file calls, sharing and locking, device drivers and critical errors.

mod arena;
mod calendar;
mod console;
mod directories;
mod error;
mod executable;
mod files;
mod handles;
mod process;
mod psp;
mod search;
mod shell;
mod system;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::registers::{AH, AL, AX, BX, DS, DX, ES};
use zztbox_cpu::{Address, Flag};

use crate::Config;
use crate::drive::{Drive, Need, Path};
use crate::pc::Pc;
use crate::rom::{self, Service};
use arena::Arena;
use console::Console;
use error::{DosError, Failure, Outcome};
pub use executable::{BadExecutable, Executable};
use handles::{OpenFile, Target};
pub use process::{Crash, Ending};
use psp::Psp;
use search::Searches;
pub use shell::LaunchError;
use shell::Shell;

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub(crate) struct Kernel {
    pub drive: Drive,
    pub directory: Path,
    has_ems: bool,
    /// The system file table. A program's handles are indices into it, kept in its PSP.
    files: Vec<Option<OpenFile>>,
    searches: Searches,
    console: Console,
    arena: Arena,
    process: Psp,
    /// The disk transfer area, where searches put their results.
    transfer_area: Address,
    last_ending: Ending,
    last_error: Option<DosError>,
    checks_break: bool,
    verifies: bool,
    shell: Shell,
}

impl Kernel {
    pub fn boot(pc: &mut Pc, config: &Config) -> Self {
        let load_segment =
            config.load_segment.clamp(Config::LOWEST_LOAD_SEGMENT, config.memory_top() / 2);
        let first_block = load_segment - process::FIRST_PROGRAM_OVERHEAD;
        let mut kernel = Self {
            drive: Drive::default(),
            directory: Path::ROOT,
            has_ems: config.expanded_pages > 0,
            files: Vec::new(),
            searches: Searches::default(),
            console: Console::default(),
            arena: Arena::new(&mut pc.cpu.memory, first_block, config.memory_top()),
            process: shell::PSP,
            transfer_area: shell::PSP.at(psp::COMMAND_TAIL),
            last_ending: Ending::Exited(0),
            last_error: None,
            checks_break: false,
            verifies: false,
            shell: Shell::default(),
        };
        system::publish_first_block(pc, first_block);
        kernel.start_shell(pc);
        kernel
    }

    pub fn program_segment(&self) -> u16 {
        self.process.0.wrapping_add(psp::SIZE)
    }

    pub fn forget_files(&mut self) {
        let open = self.files.iter().flatten().filter_map(|file| match &file.target {
            Target::File(path) => Some(path),
            Target::Device(_) => None,
        });
        self.drive.forget(open);
    }

    pub fn serve(&mut self, pc: &mut Pc, service: Service) -> Result<(), Need> {
        match self.dispatch(pc, service) {
            Ok(()) => {}
            Err(Failure::WaitsForHost(need)) => return Err(need),
            Err(Failure::WaitsForRom(routine)) => pc.cpu.registers.jump(rom::address_of(routine)),
            Err(Failure::Error(error)) => {
                self.last_error = Some(error);
                pc.set(AX, error as u16);
                pc.return_flag(Flag::Carry, true);
            }
        }
        Ok(())
    }

    fn dispatch(&mut self, pc: &mut Pc, service: Service) -> Outcome {
        match service {
            Service::Interrupt(0x00) => {
                self.abort(pc, Crash::DivideOverflow(process::return_address(pc)))
            }
            Service::Interrupt(0x06) => {
                self.abort(pc, Crash::InvalidOpcode(process::return_address(pc)))
            }
            Service::Interrupt(0x20 | 0x22) => self.terminate(pc, Ending::Exited(0), None),
            Service::Interrupt(0x21) => return self.call(pc),
            Service::Interrupt(0x23) => self.terminate(pc, Ending::Interrupted, None),
            Service::Interrupt(0x27) => {
                self.terminate(pc, Ending::Resident(0), Some(pc.get(DX).div_ceil(16)))
            }
            Service::Interrupt(0x29) => console::show(pc, crate::Stream::Output, &[pc.get(AL)]),
            Service::Interrupt(0x2F) => system::multiplex(pc),
            Service::Interrupt(vector) => pc.unsupported_function(vector),
            Service::KeyRead => self.console.key_read(pc),
            Service::KeyPeeked => self.console.key_peeked(pc),
            Service::BreakHandled => self.break_handled(pc),
            Service::Launch => return self.launch(pc),
            Service::Prompt => self.prompt(),
            Service::KeyboardPoll => {}
        }
        Ok(())
    }

    /// INT 21h.
    fn call(&mut self, pc: &mut Pc) -> Outcome {
        let function = pc.get(AH);
        if matches!(function, 0x38..=0x4B | 0x4D..=0x4F | 0x56..=0x58 | 0x5A | 0x5B | 0x60 | 0x67 | 0x68 | 0x6C)
        {
            pc.return_flag(Flag::Carry, false);
        }
        match function {
            0x00 => self.terminate(pc, Ending::Exited(0), None),
            0x01..=0x0C => self.character_call(pc, function)?,
            0x1A => self.transfer_area = pc.pointer(DS, DX),
            0x25 => pc.set_vector(pc.get(AL), pc.pointer(DS, DX)),
            0x29 => psp::parse_file_name(pc),
            0x2A => calendar::get_date(pc),
            0x2B => calendar::set_date(pc),
            0x2C => calendar::get_time(pc),
            0x2D => calendar::set_time(pc),
            0x2F => pc.set_pointer(ES, BX, self.transfer_area),
            0x31 => self.terminate(pc, Ending::Resident(pc.get(AL)), Some(pc.get(DX))),
            0x35 => pc.set_pointer(ES, BX, pc.vector(pc.get(AL))),
            0x39 => self.make_directory(pc)?,
            0x3A => self.remove_directory(pc)?,
            0x3B => self.change_directory(pc)?,
            0x3C | 0x3D | 0x5A | 0x5B | 0x6C => self.open_call(pc, function)?,
            0x3E => self.close(pc, pc.get(BX), false)?,
            0x3F => self.read_call(pc)?,
            0x40 => self.write_call(pc)?,
            0x41 => self.delete(pc)?,
            0x42 => self.seek(pc)?,
            0x43 => self.attributes(pc)?,
            0x44 => self.io_control(pc)?,
            0x45 | 0x46 => self.duplicate(pc, function == 0x46)?,
            0x47 => self.current_directory(pc)?,
            0x48..=0x4A | 0x58 => self.arena.serve(pc, self.process)?,
            0x4B => self.execute(pc)?,
            0x4C => self.terminate(pc, Ending::Exited(pc.get(AL)), None),
            0x4D => pc.set(AX, std::mem::replace(&mut self.last_ending, Ending::Exited(0)).code()),
            0x4E => self.find_first(pc)?,
            0x4F => self.find_next(pc)?,
            0x50 => self.process = Psp(pc.get(BX)),
            0x51 | 0x62 => pc.set(BX, self.process.0),
            0x56 => self.rename(pc)?,
            0x57 => self.file_stamp(pc)?,
            0x60 => self.true_name(pc)?,
            0x67 => self.set_handle_count(pc)?,
            0x68 => self.commit_call(pc)?,
            _ => self.system_call(pc, function)?,
        }
        Ok(())
    }
}
