//! Opening, reading and writing files and devices.

use zztbox_cpu::Address;
use zztbox_cpu::registers::{AL, AX, BL, BX, CL, CX, DL, DS, DX, SI};

use super::error::{DosError, Outcome, require};
use super::handles::{Device, Mode, OpenFile, Target};
use super::system::{DRIVE_C, is_drive_c};
use super::{Kernel, calendar, console};
use crate::drive::{Entry, Name, Path, Pattern, Stamp, attribute};
use crate::pc::Pc;
use crate::{Effect, Stream};

const STANDARD_ERROR: u16 = 2;

/// The action bits of function 6Ch, which the other ways to open are cases of.
const OPEN_EXISTING: u8 = 0x01;
const REPLACE_EXISTING: u8 = 0x02;
const CREATE_MISSING: u8 = 0x10;

/// What function 6Ch says it did.
enum Opened {
    Existing = 1,
    Created = 2,
    Replaced = 3,
}

impl Kernel {
    pub(super) fn open_call(&mut self, pc: &mut Pc, function: u8) -> Outcome {
        let (mode, action) = match function {
            0x3C => (Mode::READ_WRITE, REPLACE_EXISTING | CREATE_MISSING),
            0x3D => (Mode(pc.get(AL)), OPEN_EXISTING),
            0x6C => (Mode(pc.get(BL)), pc.get(DL)),
            _ => (Mode::READ_WRITE, CREATE_MISSING),
        };
        require(mode.is_valid(), DosError::InvalidAccess)?;
        let vacancy = self.vacancy(&pc.cpu.memory)?;
        let path = match function {
            0x5A => self.temporary_path(pc)?,
            0x6C => self.path_argument(pc, DS, SI)?,
            _ => self.path_argument(pc, DS, DX)?,
        };
        let (file, opened) = match path.name().and_then(|name| Device::named(name, self.has_ems)) {
            Some(device) => (OpenFile::new(Target::Device(device), mode), Opened::Existing),
            None => self.open_file(pc, path, mode, action)?,
        };
        let handle = self.fill(&mut pc.cpu.memory, vacancy, file);
        pc.set(AX, handle);
        if function == 0x6C {
            pc.set(CX, opened as u16);
        }
        Ok(())
    }

    fn open_file(
        &mut self,
        pc: &Pc,
        path: Path,
        mode: Mode,
        action: u8,
    ) -> Outcome<(OpenFile, Opened)> {
        let opened = match self.drive.entry(&path)? {
            None if path == Path::ROOT => return Err(DosError::PathNotFound.into()),
            None => require(action & CREATE_MISSING != 0, DosError::FileNotFound)
                .map(|()| Opened::Created)?,
            Some(entry) if action & REPLACE_EXISTING != 0 => {
                require(entry.is_writable(), DosError::AccessDenied).map(|()| Opened::Replaced)?
            }
            Some(entry) => {
                require(action & OPEN_EXISTING != 0, DosError::FileExists)?;
                require(entry.is_writable() || !mode.writes(), DosError::AccessDenied)?;
                self.drive.contents(&path)?.ok_or(DosError::AccessDenied)?;
                return Ok((OpenFile::new(Target::File(path), mode), Opened::Existing));
            }
        };
        let attributes = pc.get(CL);
        require(attributes & !attribute::CHANGEABLE == 0, DosError::AccessDenied)?;
        require(
            self.drive.insert(&path, Entry::empty_file(attributes, calendar::stamp_now(pc))),
            DosError::AccessDenied,
        )?;
        let mut file = OpenFile::new(Target::File(path), mode);
        file.is_dirty = true;
        Ok((file, opened))
    }

    /// Picks an unused name in the directory at DS:DX, and appends it there.
    fn temporary_path(&self, pc: &mut Pc) -> Outcome<Path> {
        let written = pc.string(pc.pointer(DS, DX), 0, 128);
        let directory = self.directory.resolve(&written).ok_or(DosError::PathNotFound)?;
        let pattern = Pattern::parse(b"000?????").expect("that is a pattern");
        let listing = self.drive.listing(&directory, pattern)?.ok_or(DosError::PathNotFound)?;
        let mut names = (0..=listing.len())
            .filter_map(|number| Name::parse(format!("{number:08X}").as_bytes()));
        let name = names.find(|name| !listing.contains_key(name)).ok_or(DosError::AccessDenied)?;
        // The call starts again after each question to the host, so that comes before any change.
        self.drive.entry(&directory.join(name))?;
        let separator: &[u8] =
            if matches!(written.last(), None | Some(b'\\' | b'/' | b':')) { b"" } else { b"\\" };
        pc.cpu
            .memory
            .write(pc.pointer(DS, DX), &[&written, separator, &name.to_bytes(), b"\0"].concat());
        Ok(directory.join(name))
    }

    /// Function 3Fh.
    pub(super) fn read_call(&mut self, pc: &mut Pc) -> Outcome {
        let bytes = self.read(pc, pc.get(BX), pc.get(CX).into())?;
        pc.cpu.memory.write_linear(pc.pointer(DS, DX).linear(), &bytes);
        pc.set(AX, bytes.len() as u16);
        Ok(())
    }

    pub(super) fn read(&mut self, pc: &mut Pc, handle: u16, count: usize) -> Outcome<Vec<u8>> {
        let file = self.file(&pc.cpu.memory, handle)?.clone();
        require(file.mode.reads(), DosError::AccessDenied)?;
        let path = match file.target {
            Target::Device(Device::Console) => return self.console.read(pc, count, file.is_raw),
            Target::Device(_) => return Ok(Vec::new()),
            Target::File(path) => path,
        };
        let rest =
            self.drive.contents(&path)?.and_then(|contents| contents.get(file.position as usize..));
        let bytes = rest.map_or(Vec::new(), |rest| rest[..count.min(rest.len())].to_vec());
        self.file(&pc.cpu.memory, handle)?.position += bytes.len() as u32;
        Ok(bytes)
    }

    /// Function 40h.
    pub(super) fn write_call(&mut self, pc: &mut Pc) -> Outcome {
        // DOS normalises the pointer, so a transfer runs on past the end of its segment.
        let start = pc.pointer(DS, DX).linear();
        let memory = pc.cpu.memory.bytes();
        let bytes = memory[start..memory.len().min(start + usize::from(pc.get(CX)))].to_vec();
        let written = self.write(pc, pc.get(BX), &bytes)?;
        pc.set(AX, written as u16);
        Ok(())
    }

    pub(super) fn write(&mut self, pc: &mut Pc, handle: u16, bytes: &[u8]) -> Outcome<usize> {
        let file = self.file(&pc.cpu.memory, handle)?;
        require(file.mode.writes(), DosError::AccessDenied)?;
        let device = match file.target.clone() {
            Target::Device(device) => device,
            Target::File(path) => {
                let position = file.position;
                let written = self.drive.write(&path, position, bytes);
                let file = self.file(&pc.cpu.memory, handle)?;
                file.position += written as u32;
                file.is_dirty = true;
                return Ok(written);
            }
        };
        let end = bytes.iter().position(|&byte| byte == console::END_OF_FILE && !file.is_raw);
        let text = &bytes[..end.unwrap_or(bytes.len())];
        match device {
            _ if text.is_empty() => {}
            Device::Console if handle == STANDARD_ERROR => console::show(pc, Stream::Error, text),
            Device::Console => console::show(pc, Stream::Output, text),
            Device::Printer => pc.emit(Effect::Wrote(Stream::Printer, text.to_vec())),
            Device::Null | Device::Unconnected => {}
        }
        Ok(text.len())
    }

    /// Function 42h.
    pub(super) fn seek(&mut self, pc: &mut Pc) -> Outcome {
        let size = self.entry_of(pc)?.map_or(0, |entry| entry.size());
        let file = self.file(&pc.cpu.memory, pc.get(BX))?;
        let origin = *[0, file.position, size]
            .get(usize::from(pc.get(AL)))
            .ok_or(DosError::InvalidFunction)?;
        if let Target::File(_) = file.target {
            file.position =
                origin.wrapping_add(u32::from(pc.get(CX)) << 16 | u32::from(pc.get(DX)));
        }
        pc.set_pointer(DX, AX, Address::new((file.position >> 16) as u16, file.position as u16));
        Ok(())
    }

    /// Function 57h.
    pub(super) fn file_stamp(&mut self, pc: &mut Pc) -> Outcome {
        let listed = self.entry_of(pc)?.map_or(calendar::stamp_now(pc), |entry| entry.stamp);
        let file = self.file(&pc.cpu.memory, pc.get(BX))?;
        match pc.get(AL) {
            0x00 => {
                let stamp = file.stamp.unwrap_or(listed);
                pc.set(CX, stamp.time);
                pc.set(DX, stamp.date);
            }
            0x01 => file.stamp = Some(Stamp { date: pc.get(DX), time: pc.get(CX) }),
            _ => return Err(DosError::InvalidFunction.into()),
        }
        Ok(())
    }

    /// Function 44h.
    pub(super) fn io_control(&mut self, pc: &mut Pc) -> Outcome {
        const RAW: u8 = 0x20;
        match pc.get(AL) {
            0x00 => {
                let file = self.file(&pc.cpu.memory, pc.get(BX))?;
                let information = match file.target {
                    Target::File(_) => u16::from(DRIVE_C) | if file.is_dirty { 0 } else { 0x40 },
                    Target::Device(Device::Console) => 0x80D3,
                    Target::Device(Device::Printer) => 0xA8C0,
                    Target::Device(Device::Null) => 0x80C4,
                    Target::Device(Device::Unconnected) => 0x80C0,
                } | u16::from(u8::from(file.is_raw) * RAW);
                pc.set(DX, information);
                pc.set(AX, information);
            }
            0x01 => {
                let file = self.file(&pc.cpu.memory, pc.get(BX))?;
                require(matches!(file.target, Target::Device(_)), DosError::InvalidFunction)?;
                file.is_raw = pc.get(DL) & RAW != 0;
            }
            0x06 => {
                let is_ready = self.has_input(pc, pc.get(BX))?;
                pc.set(AL, if is_ready { 0xFF } else { 0 });
            }
            0x07 => self.file(&pc.cpu.memory, pc.get(BX)).map(|_| pc.set(AL, 0xFF))?,
            // The drive is fixed, and local.
            0x08 => {
                require(is_drive_c(pc.get(BL)), DosError::InvalidDrive).map(|()| pc.set(AX, 1))?
            }
            0x09 => {
                require(is_drive_c(pc.get(BL)), DosError::InvalidDrive).map(|()| pc.set(DX, 0))?
            }
            _ => {
                pc.unsupported_subfunction(0x21);
                return Err(DosError::InvalidFunction.into());
            }
        }
        Ok(())
    }

    /// Whether a read would give something at once.
    pub(super) fn has_input(&mut self, pc: &mut Pc, handle: u16) -> Outcome<bool> {
        let file = self.file(&pc.cpu.memory, handle)?.clone();
        match file.target {
            Target::Device(Device::Console) => self.console.has_key(pc),
            Target::Device(_) => Ok(false),
            Target::File(path) => {
                Ok(self.drive.entry(&path)?.is_some_and(|entry| file.position < entry.size()))
            }
        }
    }

    /// The directory entry of the file whose handle is in BX.
    fn entry_of(&mut self, pc: &Pc) -> Outcome<Option<&Entry>> {
        match self.file(&pc.cpu.memory, pc.get(BX))?.target.clone() {
            Target::File(path) => Ok(self.drive.entry(&path)?),
            Target::Device(_) => Ok(None),
        }
    }
}
