//! The program segment prefix: the 256 bytes before each program.

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::registers::{AL, DI, DS, ES, SI};
use zztbox_cpu::{Address, Memory};

use super::system::is_drive_c;
use crate::drive::{Name, Pattern};
use crate::pc::{Pc, vector_address};

/// In paragraphs.
pub const SIZE: u16 = 0x10;
const MEMORY_TOP: u16 = 0x02;
/// INT 22h, 23h and 24h as they were when the program started.
const SAVED_VECTORS: u16 = 0x0A;
const PARENT: u16 = 0x16;
const HANDLES: u16 = 0x18;
pub const ENVIRONMENT: u16 = 0x2C;
/// SS:SP while a child runs.
pub const SAVED_STACK: u16 = 0x2E;
const HANDLE_COUNT: u16 = 0x32;
const HANDLE_TABLE: u16 = 0x34;
const DOS_CALL: u16 = 0x50;
pub const FILE_BLOCKS: [u16; 2] = [0x5C, 0x6C];
pub const COMMAND_TAIL: u16 = 0x80;

pub const USUAL_HANDLES: u16 = 20;
pub const CLOSED: u8 = 0xFF;
/// Without its length and its carriage return.
pub const LONGEST_TAIL: usize = 126;
const SAVED_VECTORS_SIZE: u16 = 12;

/// A process, by the segment of its PSP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Psp(pub u16);

impl Psp {
    pub const fn at(self, offset: u16) -> Address {
        Address::new(self.0, offset)
    }

    /// Fills in a new PSP, with no open handles and no arguments.
    pub fn create(self, memory: &mut Memory, parent: Self, environment: u16, memory_top: u16) {
        const INT_20: &[u8] = &[0xCD, 0x20];
        const INT_21_RETF: &[u8] = &[0xCD, 0x21, 0xCB];
        memory.write(self.at(0), &[0; 256]);
        memory.write(self.at(0), INT_20);
        memory.write(self.at(DOS_CALL), INT_21_RETF);
        memory.set_word(self.at(MEMORY_TOP), memory_top);
        memory.set_word(self.at(PARENT), parent.0);
        memory.set_word(self.at(ENVIRONMENT), environment);
        memory
            .write(self.at(SAVED_VECTORS), &memory.read(vector_address(0x22), SAVED_VECTORS_SIZE));
        memory.write(self.at(HANDLES), &[CLOSED; USUAL_HANDLES as usize]);
        self.set_handle_table(memory, self.at(HANDLES), USUAL_HANDLES);
    }

    pub fn restore_vectors(self, memory: &mut Memory) {
        memory
            .write(vector_address(0x22), &memory.read(self.at(SAVED_VECTORS), SAVED_VECTORS_SIZE));
    }

    pub fn parent(self, memory: &Memory) -> Self {
        Self(memory.word(self.at(PARENT)))
    }

    pub fn handle_count(self, memory: &Memory) -> u16 {
        memory.word(self.at(HANDLE_COUNT))
    }

    /// The byte that holds a handle's index into the system file table.
    pub fn handle_slot(self, memory: &Memory, handle: u16) -> Option<Address> {
        (handle < self.handle_count(memory)).then(|| memory.pointer(self.at(HANDLE_TABLE)) + handle)
    }

    pub fn set_handle_table(self, memory: &mut Memory, table: Address, count: u16) {
        memory.set_pointer(self.at(HANDLE_TABLE), table);
        memory.set_word(self.at(HANDLE_COUNT), count);
    }
}

/// A file name in an FCB's form: a drive number, then eleven characters.
pub struct FileBlockName {
    pub bytes: [u8; 12],
    /// How much of the text it took.
    pub length: usize,
}

impl FileBlockName {
    pub fn parse(text: &[u8], skips_separators: bool) -> Self {
        let after_blanks = |start: usize| {
            start + text[start..].iter().take_while(|byte| b" \t".contains(byte)).count()
        };
        let mut start = after_blanks(0);
        if skips_separators && text.get(start).is_some_and(|byte| b":;,=+".contains(byte)) {
            start = after_blanks(start + 1);
        }
        let mut bytes = [b' '; 12];
        bytes[0] = 0;
        if let [letter @ (b'A'..=b'Z' | b'a'..=b'z'), b':', ..] = text[start..] {
            bytes[0] = letter & 0x1F;
            start += 2;
        }
        let is_in_part =
            |byte: &&u8| **byte != b' ' && Name::allows(**byte) || b"*?".contains(byte);
        let part_end = |start: usize| start + text[start..].iter().take_while(is_in_part).count();
        let stem_end = part_end(start);
        let length =
            if text.get(stem_end) == Some(&b'.') { part_end(stem_end + 1) } else { stem_end };
        if let Some(pattern) = Pattern::parse(&text[start..length]) {
            bytes[1..].copy_from_slice(&pattern.0);
        }
        Self { bytes, length }
    }
}

/// Function 29h.
pub fn parse_file_name(pc: &mut Pc) {
    let (options, text, block) = (pc.get(AL), pc.pointer(DS, SI), pc.pointer(ES, DI));
    let FileBlockName { bytes, length } =
        FileBlockName::parse(&pc.string(text, 0, 128), options & 1 != 0);
    // Each further option bit keeps the old drive, stem or extension where the text has none.
    for (keep, field) in [(2, 0..1), (4, 1..9), (8, 9..12)] {
        if options & keep == 0 || !matches!(bytes[field.start], 0 | b' ') {
            pc.cpu.memory.write(block + field.start as u16, &bytes[field]);
        }
    }
    // The current block and the record size.
    pc.cpu.memory.write(block + 12, &[0; 4]);
    pc.set(SI, (text + length as u16).offset);
    pc.set(AL, if is_drive_c(bytes[0]) { bytes.contains(&b'?').into() } else { 0xFF });
}
