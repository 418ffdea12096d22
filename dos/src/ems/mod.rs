//! Expanded memory (INT 67h): LIM EMS 3.2, and of 4.0 the calls for mapping several pages,
//! reallocating, naming, moving and describing the frame.

mod pages;
mod transfer;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::registers::{AH, AL, BX, CX, DI, DS, DX, ES, SI};
use zztbox_cpu::{Address, Memory};

use crate::pc::Pc;
use pages::{FRAME_SEGMENT, Handle, Mapping, Pages, WINDOWS, window_segment};

/// What programs open, or look for in the segment of INT 67h, to find the driver.
pub(crate) const DEVICE_NAME: &[u8; 8] = b"EMMXXXX0";
const VERSION: u8 = 0x40;
const MOST_HANDLES: u16 = 255;
const UNMAPPED: u16 = 0xFFFF;
/// A handle and a page for each window.
const SAVED_MAPPING_SIZE: u8 = 4 * WINDOWS as u8;

#[derive(Clone, Copy)]
enum Status {
    InvalidHandle = 0x83,
    InvalidFunction = 0x84,
    NoMoreHandles = 0x85,
    MappingStillSaved = 0x86,
    MoreThanExist = 0x87,
    MoreThanAreFree = 0x88,
    ZeroPages = 0x89,
    InvalidLogicalPage = 0x8A,
    InvalidWindow = 0x8B,
    AlreadySaved = 0x8D,
    NothingSaved = 0x8E,
    InvalidSubfunction = 0x8F,
    MovedOverSource = 0x92,
    RegionOutsideHandle = 0x93,
    OffsetOutsidePage = 0x95,
    RegionTooLong = 0x96,
    ExchangeOverlaps = 0x97,
    InvalidMemoryType = 0x98,
    NoSuchName = 0xA0,
    NameTaken = 0xA1,
    WrapsMegabyte = 0xA2,
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub(crate) struct Ems {
    total: u16,
    pages: Pages,
}

impl Ems {
    pub fn parts(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pages.parts()
    }

    pub fn new(total_pages: u16) -> Self {
        Self { total: total_pages, pages: Pages::default() }
    }

    pub fn serve(&mut self, pc: &mut Pc) {
        let status = self.call(pc).map_or_else(|status| status as u8, |()| 0);
        pc.set(AH, status);
    }

    fn call(&mut self, pc: &mut Pc) -> Result<(), Status> {
        let (number, input, output) = (pc.get(DX), pc.pointer(DS, SI), pc.pointer(ES, DI));
        match (pc.get(AH), pc.get(AL)) {
            (0x40, _) => {}
            (0x41, _) => pc.set(BX, FRAME_SEGMENT),
            (0x42, _) | (0x59, 0x01) => {
                pc.set(BX, self.free());
                pc.set(DX, self.total);
            }
            (0x43, _) if pc.get(BX) == 0 => return Err(Status::ZeroPages),
            (0x43, _) | (0x5A, 0x00 | 0x01) => self.allocate(pc)?,
            (0x44, window) => {
                let page = pc.get(BX);
                self.map(&mut pc.cpu.memory, number, page, window.into())?;
            }
            (0x45, _) => self.release(&mut pc.cpu.memory, number)?,
            (0x46, _) => pc.set(AL, VERSION),
            (0x47, _) if self.handle(number)?.saved.is_some() => return Err(Status::AlreadySaved),
            (0x47, _) => self.handle(number)?.saved = Some(self.pages.mapping()),
            (0x48, _) => {
                let mapping = self.handle(number)?.saved.take().ok_or(Status::NothingSaved)?;
                self.pages.remap(&mut pc.cpu.memory, mapping);
            }
            (0x4B, _) => pc.set(BX, self.pages.open().count() as u16),
            (0x4C, _) => pc.set(BX, self.handle(number)?.page_count()),
            (0x4D, _) => {
                write_pairs(
                    &mut pc.cpu.memory,
                    output,
                    self.pages.open().map(|(number, handle)| (number, handle.page_count())),
                );
                pc.set(BX, self.pages.open().count() as u16);
            }
            (0x4E, 0x03) => pc.set(AL, SAVED_MAPPING_SIZE),
            (0x4E, action @ 0x00..=0x02) => {
                let wanted: Mapping = std::array::from_fn(|window| {
                    Some(read_pair(&pc.cpu.memory, input, window as u16))
                });
                if action != 0x01 {
                    write_pairs(
                        &mut pc.cpu.memory,
                        output,
                        self.pages.mapping().map(|id| id.unwrap_or((UNMAPPED, UNMAPPED))),
                    );
                }
                if action != 0x00 {
                    self.pages.remap(&mut pc.cpu.memory, wanted);
                }
            }
            (0x50, by_segment @ (0x00 | 0x01)) => {
                for index in 0..pc.get(CX) {
                    let (page, place) = read_pair(&pc.cpu.memory, input, index);
                    let at_segment = (0..WINDOWS)
                        .find(|&window| window_segment(window) == place)
                        .unwrap_or(WINDOWS);
                    self.map(
                        &mut pc.cpu.memory,
                        number,
                        page,
                        if by_segment == 0 { place.into() } else { at_segment },
                    )?;
                }
            }
            (0x51, _) => {
                let (count, held) = (pc.get(BX), self.handle(number)?.page_count());
                self.check_room(count, held).inspect_err(|_| pc.set(BX, held))?;
                self.pages.resize(&mut pc.cpu.memory, number, count);
            }
            (0x53, 0x00) => pc.cpu.memory.write(output, &self.handle(number)?.name),
            (0x53, 0x01) => {
                let name = read_name(&pc.cpu.memory, input);
                if self.named(name).is_some_and(|other| other != number) {
                    return Err(Status::NameTaken);
                }
                self.handle(number)?.name = name;
            }
            (0x54, 0x01) => {
                pc.set(DX, self.named(read_name(&pc.cpu.memory, input)).ok_or(Status::NoSuchName)?)
            }
            (0x54, 0x02) => pc.set(BX, MOST_HANDLES),
            (0x57, action @ (0x00 | 0x01)) => {
                transfer::transfer(&mut self.pages, &mut pc.cpu.memory, input, action == 0x01)?
            }
            (0x58, action @ (0x00 | 0x01)) => {
                if action == 0x00 {
                    write_pairs(
                        &mut pc.cpu.memory,
                        output,
                        (0..WINDOWS).map(|window| (window_segment(window), window as u16)),
                    );
                }
                pc.set(CX, WINDOWS as u16);
            }
            (function, _) => {
                pc.unsupported_subfunction(0x67);
                let is_known = matches!(function, 0x4E | 0x50 | 0x53 | 0x54 | 0x57..=0x5A);
                return Err(if is_known {
                    Status::InvalidSubfunction
                } else {
                    Status::InvalidFunction
                });
            }
        }
        Ok(())
    }

    fn handle(&mut self, number: u16) -> Result<&mut Handle, Status> {
        self.pages.handle(number).ok_or(Status::InvalidHandle)
    }

    fn named(&self, name: [u8; 8]) -> Option<u16> {
        self.pages
            .open()
            .find(|(_, handle)| handle.name == name && name != [0; 8])
            .map(|(number, _)| number)
    }

    fn free(&self) -> u16 {
        self.total - self.pages.open().map(|(_, handle)| handle.page_count()).sum::<u16>()
    }

    fn check_room(&self, count: u16, held: u16) -> Result<(), Status> {
        match count {
            _ if count > self.total => Err(Status::MoreThanExist),
            _ if count > self.free() + held => Err(Status::MoreThanAreFree),
            _ => Ok(()),
        }
    }

    fn allocate(&mut self, pc: &mut Pc) -> Result<(), Status> {
        let count = pc.get(BX);
        self.check_room(count, 0)?;
        let number = (1..MOST_HANDLES)
            .find(|&number| self.pages.handle(number).is_none())
            .ok_or(Status::NoMoreHandles)?;
        let handles = &mut self.pages.handles;
        handles.resize(handles.len().max(usize::from(number) + 1), None);
        handles[usize::from(number)] = Some(Handle::default());
        self.pages.resize(&mut pc.cpu.memory, number, count);
        pc.set(DX, number);
        Ok(())
    }

    fn release(&mut self, memory: &mut Memory, number: u16) -> Result<(), Status> {
        if self.handle(number)?.saved.is_some() {
            return Err(Status::MappingStillSaved);
        }
        self.pages.resize(memory, number, 0);
        self.pages.handles[usize::from(number)] = (number == 0).then(Handle::default);
        Ok(())
    }

    fn map(
        &mut self,
        memory: &mut Memory,
        number: u16,
        page: u16,
        window: usize,
    ) -> Result<(), Status> {
        let count = self.handle(number)?.page_count();
        let mut mapping = self.pages.mapping();
        *mapping.get_mut(window).ok_or(Status::InvalidWindow)? = match page {
            UNMAPPED => None,
            _ if page < count => Some((number, page)),
            _ => return Err(Status::InvalidLogicalPage),
        };
        self.pages.remap(memory, mapping);
        Ok(())
    }
}

fn read_name(memory: &Memory, at: Address) -> [u8; 8] {
    std::array::from_fn(|index| memory.byte(at + index as u16))
}

fn read_pair(memory: &Memory, table: Address, index: u16) -> (u16, u16) {
    let entry = table + index.wrapping_mul(4);
    (memory.word(entry), memory.word(entry + 2))
}

fn write_pairs(memory: &mut Memory, table: Address, pairs: impl IntoIterator<Item = (u16, u16)>) {
    let bytes: Vec<_> = pairs
        .into_iter()
        .flat_map(|(first, second)| [first, second])
        .flat_map(u16::to_le_bytes)
        .collect();
    memory.write(table, &bytes);
}
