//! Finding files by pattern, in order of name.
//!
//! The transfer area holds a search's number and the last name found, so a program can copy it,
//! run several searches at once, and delete files as it goes.

use std::collections::VecDeque;
use std::ops::Bound;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::registers::{CL, DS, DX};

use super::Kernel;
use super::directories::LONGEST_PATH;
use super::error::{DosError, Outcome, require};
use super::handles::Device;
use crate::drive::{Entry, Name, Path, Pattern, Stamp, attribute, split_written};
use crate::pc::Pc;

/// Offsets in the transfer area.
const SEARCH_NUMBER: u16 = 0x00;
const LAST_FOUND: u16 = 0x02;
const ATTRIBUTES: u16 = 0x15;
const TIME_DATE_AND_SIZE: u16 = 0x16;
const FOUND_NAME: u16 = 0x1E;

/// DOS never learns that a search is over, so the oldest of this many is forgotten.
const MOST_SEARCHES: usize = 1024;
const NOTHING_YET: [u8; 11] = [0; 11];
const DOTS: [[u8; 11]; 2] = [*b".          ", *b"..         "];

#[derive(Clone, PartialEq, BorshSerialize, BorshDeserialize)]
struct Search {
    directory: Path,
    pattern: Pattern,
    attributes: u8,
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Searches {
    recent: VecDeque<Search>,
    forgotten: u16,
}

impl Searches {
    fn number(&mut self, search: Search) -> u16 {
        if self.recent.len() == MOST_SEARCHES {
            self.recent.pop_front();
            self.forgotten = self.forgotten.wrapping_add(1);
        }
        let index = self.recent.iter().rposition(|known| *known == search).unwrap_or_else(|| {
            self.recent.push_back(search);
            self.recent.len() - 1
        });
        self.forgotten.wrapping_add(index as u16)
    }

    fn get(&self, number: u16) -> Option<&Search> {
        self.recent.get(number.wrapping_sub(self.forgotten).into())
    }
}

impl Kernel {
    /// Function 4Eh.
    pub(super) fn find_first(&mut self, pc: &mut Pc) -> Outcome {
        let written = pc.string(pc.pointer(DS, DX), 0, LONGEST_PATH);
        let (directory, pattern) = split_written(&written);
        let directory = self.directory.resolve(directory).ok_or(DosError::PathNotFound)?;
        require(self.drive.is_directory(&directory)?, DosError::PathNotFound)?;
        let pattern = Pattern::parse(pattern).ok_or(DosError::FileNotFound)?;
        self.drive.listing(&directory, pattern)?;
        let number = self.searches.number(Search { directory, pattern, attributes: pc.get(CL) });
        pc.cpu.memory.set_word(self.transfer_area + SEARCH_NUMBER, number);
        pc.cpu.memory.write(self.transfer_area + LAST_FOUND, &NOTHING_YET);
        self.find_next(pc)
    }

    /// Function 4Fh.
    pub(super) fn find_next(&mut self, pc: &mut Pc) -> Outcome {
        let (area, memory) = (self.transfer_area, &mut pc.cpu.memory);
        let search =
            self.searches.get(memory.word(area + SEARCH_NUMBER)).ok_or(DosError::NoMoreFiles)?;
        let listing =
            self.drive.listing(&search.directory, search.pattern)?.ok_or(DosError::NoMoreFiles)?;
        let last: [u8; 11] =
            std::array::from_fn(|index| memory.byte(area + LAST_FOUND + index as u16));

        let last_name = Name::from_padded(last);
        let dot_entry = Entry::directory(Stamp::EARLIEST);
        let has_dots = search.directory != Path::ROOT && last_name.is_none();
        let dots =
            DOTS.iter().filter(|&&dots| has_dots && dots > last).map(|dots| (dots, &dot_entry));
        let after = last_name.map_or(Bound::Unbounded, Bound::Excluded);
        let names =
            listing.range((after, Bound::Unbounded)).map(|(name, entry)| (name.padded(), entry));
        // A device is in every directory, which is how batch files ask whether one exists.
        let device_entry = Entry::device();
        let is_device = Name::from_padded(search.pattern.0)
            .is_some_and(|name| Device::named(name, self.has_ems).is_some());
        let device =
            (is_device && last == NOTHING_YET).then_some((&search.pattern.0, &device_entry));
        let (padded, entry) = device
            .into_iter()
            .chain(dots)
            .chain(names)
            .find(|(name, entry)| search.matches(name, entry))
            .ok_or(DosError::NoMoreFiles)?;

        let mut name =
            Name::from_padded(*padded).map_or(padded.trim_ascii_end().to_vec(), Name::to_bytes);
        name.resize(13, 0);
        let Stamp { date, time } = entry.stamp;
        memory.write(area + LAST_FOUND, padded);
        memory.set_byte(area + ATTRIBUTES, entry.attributes);
        memory.write(
            area + TIME_DATE_AND_SIZE,
            &[&time.to_le_bytes()[..], &date.to_le_bytes(), &entry.size().to_le_bytes()].concat(),
        );
        memory.write(area + FOUND_NAME, &name);
        Ok(())
    }
}

impl Search {
    fn matches(&self, name: &[u8; 11], entry: &Entry) -> bool {
        const ON_REQUEST: u8 = attribute::HIDDEN | attribute::SYSTEM | attribute::DIRECTORY;
        let is_wanted = entry.attributes & ON_REQUEST & !self.attributes == 0;
        is_wanted && self.attributes != attribute::VOLUME_LABEL && self.pattern.matches(name)
    }
}
