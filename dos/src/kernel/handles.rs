//! Handles, and the system file table that they point into.

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::registers::{AX, BX, CX};
use zztbox_cpu::{Address, Memory};

use super::error::{DosError, Outcome};
use super::psp::{CLOSED, Psp, USUAL_HANDLES};
use super::{Kernel, calendar};
use crate::Effect;
use crate::drive::{Change, Name, Path, Stamp, attribute};
use crate::pc::Pc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Device {
    Console,
    Printer,
    Null,
    /// Ports with nothing attached, and drivers that are not read or written.
    Unconnected,
}

impl Device {
    /// A device's name means the device in every directory, and with any extension.
    pub fn named(name: Name, has_ems: bool) -> Option<Self> {
        match name.stem() {
            stem if has_ems && stem == crate::ems::DEVICE_NAME => Some(Self::Unconnected),
            b"CON" => Some(Self::Console),
            b"PRN" | b"LPT1" => Some(Self::Printer),
            b"NUL" => Some(Self::Null),
            b"AUX" | b"CLOCK$" | b"LPT2" | b"LPT3" | [b'C', b'O', b'M', b'1'..=b'4'] => {
                Some(Self::Unconnected)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Target {
    Device(Device),
    File(Path),
}

/// The mode byte of function 3Dh.
#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
pub struct Mode(pub u8);

impl Mode {
    pub const READ_WRITE: Self = Self(2);

    pub fn is_valid(self) -> bool {
        self.0 & 7 <= Self::READ_WRITE.0
    }

    pub fn reads(self) -> bool {
        self.0 & 7 != 1
    }

    pub fn writes(self) -> bool {
        self.0 & 7 != 0
    }

    fn is_inherited(self) -> bool {
        self.0 & 0x80 == 0
    }
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct OpenFile {
    pub target: Target,
    pub mode: Mode,
    pub position: u32,
    /// For a device: no line editing, and no meaning for Ctrl+Z.
    pub is_raw: bool,
    /// The host has not been told of the latest write.
    pub is_dirty: bool,
    /// Set by the program, in place of the time of closing.
    pub stamp: Option<Stamp>,
    handles: u32,
}

impl OpenFile {
    pub fn new(target: Target, mode: Mode) -> Self {
        Self { target, mode, position: 0, is_raw: false, is_dirty: false, stamp: None, handles: 1 }
    }
}

/// A handle that is not in use, and an index for it in the system file table.
pub struct Vacancy {
    handle: u16,
    slot: Address,
    index: usize,
}

impl Kernel {
    pub(super) fn open_standard_handles(&mut self, memory: &mut Memory) {
        // Programs tell redirection by these indices, so they are MS-DOS's.
        const INDICES: [u8; 5] = [1, 1, 1, 0, 2];
        let open = |(device, handles)| {
            Some(OpenFile { handles, ..OpenFile::new(Target::Device(device), Mode::READ_WRITE) })
        };
        self.files =
            [(Device::Unconnected, 1), (Device::Console, 3), (Device::Printer, 1)].map(open).into();
        memory.write(self.slot(memory, 0).expect("a new shell has handles"), &INDICES);
    }

    pub(super) fn vacancy(&self, memory: &Memory) -> Result<Vacancy, DosError> {
        let (handle, slot) = self.free_handle(memory)?;
        let index = self.files.iter().position(Option::is_none).unwrap_or(self.files.len());
        (index < CLOSED.into())
            .then_some(Vacancy { handle, slot, index })
            .ok_or(DosError::TooManyOpenFiles)
    }

    /// Gives the handle.
    pub(super) fn fill(&mut self, memory: &mut Memory, vacancy: Vacancy, file: OpenFile) -> u16 {
        self.files.resize(self.files.len().max(vacancy.index + 1), None);
        self.files[vacancy.index] = Some(file);
        memory.set_byte(vacancy.slot, vacancy.index as u8);
        vacancy.handle
    }

    pub(super) fn file(&mut self, memory: &Memory, handle: u16) -> Result<&mut OpenFile, DosError> {
        let index = memory.byte(self.slot(memory, handle)?);
        self.files
            .get_mut(usize::from(index))
            .and_then(Option::as_mut)
            .ok_or(DosError::InvalidHandle)
    }

    pub(super) fn close(&mut self, pc: &mut Pc, handle: u16, abandoned: bool) -> Outcome {
        self.commit(pc, handle, abandoned)?;
        let memory = &mut pc.cpu.memory;
        let slot = self.slot(memory, handle)?;
        self.files[usize::from(memory.byte(slot))].take_if(|file| {
            file.handles -= 1;
            file.handles == 0
        });
        memory.set_byte(slot, CLOSED);
        Ok(())
    }

    pub(super) fn close_all(&mut self, pc: &mut Pc, abandoned: bool) {
        for handle in 0..self.process.handle_count(&pc.cpu.memory) {
            // Most of them are not open.
            _ = self.close(pc, handle, abandoned);
        }
    }

    /// Function 68h.
    pub(super) fn commit_call(&mut self, pc: &mut Pc) -> Outcome {
        self.commit(pc, pc.get(BX), false)
    }

    /// Dates a file that was written, and hands it to the host.
    fn commit(&mut self, pc: &mut Pc, handle: u16, abandoned: bool) -> Outcome {
        let file = self.file(&pc.cpu.memory, handle)?;
        let Target::File(path) = file.target.clone() else { return Ok(()) };
        let was_written = std::mem::take(&mut file.is_dirty);
        let stamp = file.stamp.or(was_written.then(|| calendar::stamp_now(pc)));
        if let (Some(stamp), Some(entry)) = (stamp, self.drive.entry_mut(&path)) {
            entry.stamp = stamp;
            entry.attributes |= attribute::ARCHIVE;
        }
        if was_written && let Ok(Some(contents)) = self.drive.contents(&path) {
            pc.emit(Effect::Drive(Change::Written { contents: contents.clone(), path, abandoned }));
        }
        Ok(())
    }

    /// Functions 45h and, `into_cx`, 46h.
    pub(super) fn duplicate(&mut self, pc: &mut Pc, into_cx: bool) -> Outcome {
        let (original, memory) = (pc.get(BX), &pc.cpu.memory);
        let (copy, slot) = if into_cx {
            (pc.get(CX), self.slot(memory, pc.get(CX))?)
        } else {
            self.free_handle(memory)?
        };
        let index = memory.byte(self.slot(memory, original)?);
        self.file(memory, original)?.handles += 1;
        // The handle that is replaced need not be open.
        _ = self.close(pc, copy, false);
        pc.cpu.memory.set_byte(slot, index);
        pc.set(AX, copy);
        Ok(())
    }

    pub(super) fn inherit_handles(&mut self, memory: &mut Memory, child: Psp) {
        for handle in 0..USUAL_HANDLES {
            if let (Ok(from), Some(to)) =
                (self.slot(memory, handle), child.handle_slot(memory, handle))
                && let Ok(file) = self.file(memory, handle)
                && file.mode.is_inherited()
            {
                file.handles += 1;
                memory.set_byte(to, memory.byte(from));
            }
        }
    }

    /// Function 67h.
    pub(super) fn set_handle_count(&mut self, pc: &mut Pc) -> Outcome {
        let (count, memory) = (pc.get(BX), &mut pc.cpu.memory);
        if count > self.process.handle_count(memory) {
            let block = self.arena.allocate(memory, count.div_ceil(16), self.process)?;
            let table = Address::new(block.ok_or(DosError::InsufficientMemory)?.segment, 0);
            let old = |handle| {
                self.process.handle_slot(memory, handle).map_or(CLOSED, |slot| memory.byte(slot))
            };
            let indices: Vec<_> = (0..count).map(old).collect();
            memory.write(table, &indices);
            self.process.set_handle_table(memory, table, count);
        }
        Ok(())
    }

    fn slot(&self, memory: &Memory, handle: u16) -> Result<Address, DosError> {
        self.process.handle_slot(memory, handle).ok_or(DosError::InvalidHandle)
    }

    fn free_handle(&self, memory: &Memory) -> Result<(u16, Address), DosError> {
        let mut slots = (0..=u16::MAX)
            .map_while(|handle| Some((handle, self.process.handle_slot(memory, handle)?)));
        slots.find(|&(_, slot)| memory.byte(slot) == CLOSED).ok_or(DosError::TooManyOpenFiles)
    }
}
