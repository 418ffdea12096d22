//! Calls that take a path: directories, deleting, renaming and attributes.

use zztbox_cpu::registers::{AL, AX, CL, CX, DI, DL, DS, DX, ES, SI, WordRegister};

use super::error::{DosError, Failure, Outcome, require};
use super::handles::{Device, Target};
use super::system::is_drive_c;
use super::{Kernel, calendar};
use crate::Effect;
use crate::drive::{Change, Entry, Path, Pattern, attribute, split_written};
use crate::pc::Pc;

pub const LONGEST_PATH: u16 = 128;
/// Without the drive and the first backslash.
const LONGEST_DIRECTORY: usize = 63;

impl Kernel {
    /// The path at a pointer. Its directory exists.
    pub(super) fn path_argument(
        &self,
        pc: &Pc,
        segment: WordRegister,
        offset: WordRegister,
    ) -> Outcome<Path> {
        let path = self.written_path(pc, segment, offset)?;
        if let Some((directory, _)) = path.split() {
            require(self.drive.is_directory(&directory)?, DosError::PathNotFound)?;
        }
        Ok(path)
    }

    /// A last name that cannot exist is a missing file; anything before it, a missing path.
    fn written_path(
        &self,
        pc: &Pc,
        segment: WordRegister,
        offset: WordRegister,
    ) -> Result<Path, DosError> {
        let written = pc.string(pc.pointer(segment, offset), 0, LONGEST_PATH);
        let (directory, name) = split_written(&written);
        let is_name_at_fault = name != b".." && self.directory.resolve(directory).is_some();
        let error = if is_name_at_fault { DosError::FileNotFound } else { DosError::PathNotFound };
        self.directory.resolve(&written).filter(|_| !written.is_empty()).ok_or(error)
    }

    /// The path at DS:DX, for calls that know of no files.
    fn directory_argument(&self, pc: &Pc) -> Outcome<Path> {
        self.path_argument(pc, DS, DX).map_err(|failure| match failure {
            Failure::Error(_) => DosError::PathNotFound.into(),
            waiting => waiting,
        })
    }

    pub(super) fn existing(&self, path: &Path) -> Outcome<&Entry> {
        Ok(self.drive.entry(path)?.ok_or(DosError::FileNotFound)?)
    }

    fn require_unused(&self, path: &Path) -> Outcome {
        let is_name = path.name().is_some_and(|name| Device::named(name, self.has_ems).is_none());
        require(is_name && self.drive.entry(path)?.is_none(), DosError::AccessDenied)
    }

    /// Function 39h.
    pub(super) fn make_directory(&mut self, pc: &mut Pc) -> Outcome {
        let path = self.directory_argument(pc)?;
        require(path.to_bytes().len() <= LONGEST_DIRECTORY, DosError::PathNotFound)?;
        self.require_unused(&path)?;
        require(
            self.drive.insert(&path, Entry::directory(calendar::stamp_now(pc))),
            DosError::AccessDenied,
        )?;
        pc.emit(Effect::Drive(Change::DirectoryMade(path)));
        Ok(())
    }

    /// Function 3Ah.
    pub(super) fn remove_directory(&mut self, pc: &mut Pc) -> Outcome {
        let path = self.directory_argument(pc)?;
        let listing = self.drive.listing(&path, Pattern::ALL)?.ok_or(DosError::PathNotFound)?;
        require(path != self.directory, DosError::CurrentDirectory)?;
        require(listing.is_empty(), DosError::AccessDenied)?;
        self.drive.remove(&path);
        pc.emit(Effect::Drive(Change::DirectoryRemoved(path)));
        Ok(())
    }

    /// Function 3Bh.
    pub(super) fn change_directory(&mut self, pc: &Pc) -> Outcome {
        let path = self.directory_argument(pc)?;
        let fits = path.to_bytes().len() <= LONGEST_DIRECTORY;
        require(fits && self.drive.is_directory(&path)?, DosError::PathNotFound)?;
        self.directory = path;
        Ok(())
    }

    /// Function 47h.
    pub(super) fn current_directory(&self, pc: &mut Pc) -> Outcome {
        require(is_drive_c(pc.get(DL)), DosError::InvalidDrive)?;
        pc.cpu.memory.write(pc.pointer(DS, SI), &[&self.directory.to_bytes()[..], b"\0"].concat());
        // Undocumented, and relied on.
        pc.set(AX, 0x0100);
        Ok(())
    }

    /// Function 60h.
    pub(super) fn true_name(&self, pc: &mut Pc) -> Outcome {
        let path = self.written_path(pc, DS, SI)?;
        pc.cpu.memory.write(pc.pointer(ES, DI), &path.to_full_string());
        Ok(())
    }

    /// Function 41h.
    pub(super) fn delete(&mut self, pc: &mut Pc) -> Outcome {
        let path = self.path_argument(pc, DS, DX)?;
        require(self.existing(&path)?.is_writable(), DosError::AccessDenied)?;
        self.drive.remove(&path);
        pc.emit(Effect::Drive(Change::Removed(path)));
        Ok(())
    }

    /// Function 43h. Attributes last as long as the machine; the host's files have none.
    pub(super) fn attributes(&mut self, pc: &mut Pc) -> Outcome {
        let path = self.path_argument(pc, DS, DX)?;
        self.existing(&path)?;
        let entry = self.drive.entry_mut(&path).ok_or(DosError::FileNotFound)?;
        match pc.get(AL) {
            0x00 => pc.set(CX, entry.attributes.into()),
            0x01 => {
                require(pc.get(CL) & !attribute::CHANGEABLE == 0, DosError::AccessDenied)?;
                entry.attributes = entry.attributes & !attribute::CHANGEABLE | pc.get(CL);
            }
            _ => return Err(DosError::InvalidFunction.into()),
        }
        Ok(())
    }

    /// Function 56h. A file can move; a directory can only change its name.
    pub(super) fn rename(&mut self, pc: &mut Pc) -> Outcome {
        let (from, to) = (self.path_argument(pc, DS, DX)?, self.path_argument(pc, ES, DI)?);
        let is_directory = self.existing(&from)?.is_directory();
        self.require_unused(&to)?;
        let [old_parent, new_parent] =
            [&from, &to].map(|path| path.split().map(|(parent, _)| parent));
        require(!is_directory || old_parent == new_parent, DosError::AccessDenied)?;
        require(self.directory.moved(&from, &to).is_none(), DosError::CurrentDirectory)?;

        self.drive.require_all(&from)?;
        let contents = self.drive.contents(&from)?.cloned();
        self.drive.rename(&from, &to);
        for file in self.files.iter_mut().flatten() {
            if let Target::File(path) = &mut file.target
                && let Some(moved) = path.moved(&from, &to)
            {
                *path = moved;
            }
        }
        pc.emit(Effect::Drive(Change::Renamed { from, to, contents }));
        Ok(())
    }
}
