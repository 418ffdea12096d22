//! A processor and its memory at one moment, sharing what has not changed with an earlier one.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{Memory, Registers};

const PAGE_SIZE: usize = 4096;

type Page = Arc<[u8; PAGE_SIZE]>;

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Snapshot {
    pub(crate) registers: Registers,
    pub(crate) now: u64,
    pub(crate) shadow: bool,
    pub(crate) trap_due: bool,
    pub(crate) halted: bool,
    pub(crate) pages: Vec<Page>,
}

impl Snapshot {
    /// The size of each page, and how many snapshots share it.
    pub fn parts(&self) -> impl Iterator<Item = (usize, usize)> {
        let table = (size_of_val(&self.pages[..]), 1);
        self.pages.iter().map(|page| (PAGE_SIZE, Arc::strong_count(page))).chain([table])
    }
}

impl Memory {
    pub(crate) fn pages(&self, earlier: &[Page]) -> Vec<Page> {
        let page = |(index, bytes): (usize, &[u8; PAGE_SIZE])| {
            earlier
                .get(index)
                .filter(|&old| **old == *bytes)
                .cloned()
                .unwrap_or_else(|| Arc::new(*bytes))
        };
        self.bytes().as_chunks().0.iter().enumerate().map(page).collect()
    }

    /// Code that is the same stays decoded.
    pub(crate) fn restore(&mut self, pages: &[Page]) {
        for (start, page) in (0..self.bytes().len()).step_by(PAGE_SIZE).zip(pages) {
            if self.bytes()[start..][..PAGE_SIZE] != page[..] {
                self.write_linear(start, &page[..]);
            }
        }
    }
}
