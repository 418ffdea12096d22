//! The megabyte of memory, which also notices writes to decoded code and to ROM.

use std::fmt;
use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};
use bytemuck::Zeroable;

use crate::instruction::Width;

const SIZE: usize = 1 << 20;

/// Reasons why a write to a byte needs a closer look.
const CODE: u8 = 1;
const READ_ONLY: u8 = 2;

/// A segment and an offset. Adding to it wraps within the segment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Address {
    pub offset: u16,
    pub segment: u16,
}

impl Address {
    #[inline(always)]
    pub const fn new(segment: u16, offset: u16) -> Self {
        Self { segment, offset }
    }

    /// The place in memory, wrapped to 20 bits.
    #[inline(always)]
    pub const fn linear(self) -> usize {
        self.unwrapped() % SIZE
    }

    #[inline(always)]
    const fn unwrapped(self) -> usize {
        self.segment as usize * 16 + self.offset as usize
    }
}

impl std::ops::Add<u16> for Address {
    type Output = Self;

    #[inline(always)]
    fn add(self, distance: u16) -> Self {
        Self::new(self.segment, self.offset.wrapping_add(distance))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:04X}:{:04X}", self.segment, self.offset)
    }
}

/// The part of memory that traces use, behind a single pointer.
#[derive(Zeroable)]
pub(crate) struct Cells {
    bytes: [u8; SIZE],
    guards: [u8; SIZE],
}

impl Cells {
    /// Reads, unless the operand wraps around its segment or the megabyte.
    #[inline(always)]
    pub fn read_plain(&self, at: Address, width: Width) -> Option<u16> {
        Some(load(&self.bytes, unwrapped_start(at, width)?, width))
    }

    #[inline(always)]
    pub fn is_plain(&self, at: Address, width: Width) -> bool {
        unwrapped_start(at, width).is_some_and(|start| load(&self.guards, start, width) == 0)
    }

    /// Writes, unless the operand wraps or touches a guarded byte.
    #[inline(always)]
    pub fn write_plain(&mut self, at: Address, width: Width, value: u16) -> Option<()> {
        let start = unwrapped_start(at, width)?;
        if load(&self.guards, start, width) != 0 {
            return None;
        }
        match width {
            Width::Byte => self.bytes[start] = value as u8,
            Width::Word => [self.bytes[start], self.bytes[start + 1]] = value.to_le_bytes(),
        }
        Some(())
    }
}

#[inline(always)]
fn unwrapped_start(at: Address, width: Width) -> Option<usize> {
    let start = at.unwrapped();
    match width {
        Width::Byte => Some(at.linear()),
        Width::Word => (at.offset != u16::MAX && start < SIZE - 1).then_some(start),
    }
}

#[inline(always)]
fn load(bytes: &[u8; SIZE], start: usize, width: Width) -> u16 {
    match width {
        Width::Byte => bytes[start].into(),
        Width::Word => u16::from_le_bytes([bytes[start], bytes[start + 1]]),
    }
}

/// Each change in order: the byte's linear address, and what it held before.
pub(crate) type Journal = Vec<(usize, u8)>;

pub struct Memory {
    pub(crate) cells: Box<Cells>,
    /// Every byte that is guarded as code.
    code: Vec<usize>,
    /// A byte of code that changed since the cache last asked.
    overwritten_code: Option<usize>,
    /// Kept while a loop is watched.
    pub(crate) journal: Journal,
    keeps_journal: bool,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            cells: bytemuck::zeroed_box(),
            code: Vec::new(),
            overwritten_code: None,
            journal: Journal::new(),
            keeps_journal: false,
        }
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        let mut cells: Box<Cells> = bytemuck::zeroed_box();
        cells.bytes.copy_from_slice(&self.cells.bytes);
        cells.guards.copy_from_slice(&self.cells.guards);
        Self { cells, code: self.code.clone(), journal: self.journal.clone(), ..*self }
    }
}

impl Memory {
    /// All of memory, by linear address.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.cells.bytes
    }

    #[inline]
    pub fn byte(&self, at: Address) -> u8 {
        self.cells.bytes[at.linear()]
    }

    #[inline]
    pub fn word(&self, at: Address) -> u16 {
        u16::from_le_bytes([self.byte(at), self.byte(at + 1)])
    }

    pub fn pointer(&self, at: Address) -> Address {
        Address::new(self.word(at + 2), self.word(at))
    }

    pub fn read(&self, from: Address, count: u16) -> Vec<u8> {
        (0..count).map(|index| self.byte(from + index)).collect()
    }

    #[inline]
    pub fn set_byte(&mut self, at: Address, value: u8) {
        self.store(at.linear(), value);
    }

    #[inline]
    pub fn set_word(&mut self, at: Address, value: u16) {
        self.write(at, &value.to_le_bytes());
    }

    pub fn set_pointer(&mut self, at: Address, value: Address) {
        self.set_word(at, value.offset);
        self.set_word(at + 2, value.segment);
    }

    /// Writes within one segment, wrapping as a string instruction would.
    #[inline]
    pub fn write(&mut self, to: Address, bytes: &[u8]) {
        for (index, &byte) in bytes.iter().enumerate() {
            self.set_byte(to + index as u16, byte);
        }
    }

    /// Writes a block that may be larger than a segment.
    pub fn write_linear(&mut self, start: usize, bytes: &[u8]) {
        let range = start..start + bytes.len();
        let is_unguarded = self
            .cells
            .guards
            .get(range.clone())
            .is_some_and(|guards| guards.iter().fold(0, |all, guard| all | guard) == 0);
        if is_unguarded && !self.keeps_journal {
            return self.cells.bytes[range].copy_from_slice(bytes);
        }
        for (index, &byte) in bytes.iter().enumerate() {
            self.store((start + index) % SIZE, byte);
        }
    }

    /// Makes a range ROM: later writes to it are ignored.
    pub fn protect(&mut self, range: Range<usize>) {
        self.cells.guards[range].iter_mut().for_each(|guard| *guard |= READ_ONLY);
    }

    #[inline]
    fn store(&mut self, linear: usize, value: u8) {
        let (old, guard) = (self.cells.bytes[linear], self.cells.guards[linear]);
        if old == value || guard & READ_ONLY != 0 {
            return;
        }
        self.cells.bytes[linear] = value;
        if guard & CODE != 0 {
            self.forget_code();
            self.overwritten_code = Some(linear);
        }
        if self.keeps_journal {
            self.journal.push((linear, old));
        }
    }

    pub(crate) fn guard_code(&mut self, at: Address) {
        let guard = &mut self.cells.guards[at.linear()];
        if *guard & CODE == 0 {
            *guard |= CODE;
            self.code.push(at.linear());
        }
    }

    pub(crate) fn forget_code(&mut self) {
        for linear in self.code.drain(..) {
            self.cells.guards[linear] &= !CODE;
        }
    }

    #[inline]
    pub(crate) fn take_overwritten_code(&mut self) -> Option<usize> {
        self.overwritten_code.take()
    }

    pub(crate) fn keep_journal(&mut self, on: bool) {
        self.journal.clear();
        self.keeps_journal = on;
    }

    /// Whether every byte holds what it held when the journal began. Bytes often change and change
    /// back, so this undoes the changes to look, and then makes them again.
    pub(crate) fn is_unchanged(&mut self) -> bool {
        let (bytes, length) = (&mut self.cells.bytes, self.journal.len());
        self.journal.extend_from_within(..);
        let (before, now) = self.journal.split_at_mut(length);
        now.iter_mut().for_each(|(linear, value)| *value = bytes[*linear]);
        before.iter().rev().for_each(|&(linear, old)| bytes[linear] = old);
        let is_unchanged = now.iter().all(|&(linear, value)| bytes[linear] == value);
        now.iter().for_each(|&(linear, value)| bytes[linear] = value);
        self.journal.truncate(length);
        is_unchanged
    }
}
