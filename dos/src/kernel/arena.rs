//! Memory blocks. The chain of headers is in guest memory, where programs can walk or wreck it.

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::registers::{AH, AL, AX, BX, ES};
use zztbox_cpu::{Address, Memory};

use super::error::{DosError, Outcome};
use super::psp::Psp;
use crate::pc::Pc;

const FREE: u16 = 0;
const MORE_FOLLOW: u8 = b'M';
const LAST: u8 = b'Z';
const BEST_FIT: u16 = 1;
const LAST_FIT: u16 = 2;

/// Sizes are in paragraphs. The header is the paragraph before `segment`.
#[derive(Clone, Copy)]
pub struct Block {
    pub segment: u16,
    pub size: u16,
    owner: u16,
    is_last: bool,
}

impl Block {
    fn header(segment: u16) -> Address {
        Address::new(segment.wrapping_sub(1), 0)
    }

    fn read(memory: &Memory, segment: u16) -> Option<Self> {
        let header = Self::header(segment);
        let (kind, owner, size) =
            (memory.byte(header), memory.word(header + 1), memory.word(header + 3));
        let fits = segment.checked_add(size).is_some_and(|end| end < u16::MAX);
        (matches!(kind, MORE_FOLLOW | LAST) && fits).then_some(Self {
            segment,
            size,
            owner,
            is_last: kind == LAST,
        })
    }

    fn write(self, memory: &mut Memory) {
        let header = Self::header(self.segment);
        memory.set_byte(header, if self.is_last { LAST } else { MORE_FOLLOW });
        memory.set_word(header + 1, self.owner);
        memory.set_word(header + 3, self.size);
    }

    pub fn end(self) -> u16 {
        self.segment + self.size
    }

    pub fn give_to(self, memory: &mut Memory, owner: Psp) {
        Self { owner: owner.0, ..self }.write(memory);
    }

    pub fn label(self, memory: &mut Memory, name: &[u8]) {
        let padded: [u8; 8] = std::array::from_fn(|index| name.get(index).copied().unwrap_or(0));
        memory.write(Self::header(self.segment) + 8, &padded);
    }

    /// Takes in the free blocks that follow.
    fn grown(mut self, memory: &Memory) -> Result<Self, DosError> {
        while !self.is_last {
            let next = Self::read(memory, self.end() + 1).ok_or(DosError::ArenaDestroyed)?;
            if next.owner != FREE {
                break;
            }
            self = Self { size: next.end() - self.segment, is_last: next.is_last, ..self };
        }
        Ok(self)
    }

    /// Writes this block with at most `size`, and a free one after it for the rest.
    fn trimmed(self, memory: &mut Memory, size: u16) -> Self {
        let mut kept = self;
        if size < self.size {
            kept = Self { size, is_last: false, ..self };
            Self { segment: kept.end() + 1, size: self.size - size - 1, owner: FREE, ..self }
                .write(memory);
        }
        kept.write(memory);
        kept
    }
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Arena {
    first: u16,
    strategy: u16,
}

impl Arena {
    pub fn new(memory: &mut Memory, first_header: u16, top: u16) -> Self {
        let first = first_header + 1;
        Block { segment: first, size: top - first, owner: FREE, is_last: true }.write(memory);
        Self { first, strategy: 0 }
    }

    /// Functions 48h, 49h, 4Ah and 58h.
    pub fn serve(&mut self, pc: &mut Pc, caller: Psp) -> Outcome {
        let (function, size, segment) = (pc.get(AH), pc.get(BX), pc.get(ES));
        match (function, pc.get(AL)) {
            (0x48, _) => match self.allocate(&mut pc.cpu.memory, size, caller)? {
                Some(block) => pc.set(AX, block.segment),
                None => {
                    let largest = self.largest(&mut pc.cpu.memory)?;
                    return too_little(pc, largest);
                }
            },
            (0x49, _) => Self::free(&mut pc.cpu.memory, segment)?,
            (0x4A, _) => {
                let granted = Self::resize(&mut pc.cpu.memory, segment, size)?;
                if granted < size {
                    return too_little(pc, granted);
                }
            }
            (_, 0x00) => pc.set(AX, self.strategy),
            (_, 0x01) => self.strategy = size,
            // There are no upper memory blocks to link.
            (_, 0x02) => pc.set(AL, 0),
            _ => return Err(DosError::InvalidFunction.into()),
        }
        Ok(())
    }

    /// `None` if no free block is that large.
    pub fn allocate(
        &self,
        memory: &mut Memory,
        size: u16,
        owner: Psp,
    ) -> Result<Option<Block>, DosError> {
        let mut fitting = self
            .blocks(memory)?
            .into_iter()
            .filter(|block| block.owner == FREE && block.size >= size);
        let chosen = match self.strategy & 3 {
            BEST_FIT => fitting.min_by_key(|block| block.size),
            LAST_FIT => fitting.next_back().map(|block| match (block.size - size).checked_sub(1) {
                Some(below) => {
                    Block { segment: block.trimmed(memory, below).end() + 1, size, ..block }
                }
                None => block,
            }),
            _ => fitting.next(),
        };
        Ok(chosen.map(|block| Block { owner: owner.0, ..block }.trimmed(memory, size)))
    }

    pub fn largest(&self, memory: &mut Memory) -> Result<u16, DosError> {
        Ok(self
            .blocks(memory)?
            .iter()
            .filter(|block| block.owner == FREE)
            .map(|block| block.size)
            .max()
            .unwrap_or(0))
    }

    pub fn free(memory: &mut Memory, segment: u16) -> Result<(), DosError> {
        Block::read(memory, segment).ok_or(DosError::InvalidBlock)?.give_to(memory, Psp(FREE));
        Ok(())
    }

    /// Gives the new size, which is as near to `size` as there is room for.
    pub fn resize(memory: &mut Memory, segment: u16, size: u16) -> Result<u16, DosError> {
        let block = Block::read(memory, segment).ok_or(DosError::ArenaDestroyed)?;
        Ok(block.grown(memory)?.trimmed(memory, size).size)
    }

    pub fn free_all_of(&self, memory: &mut Memory, owner: Psp) {
        // A wrecked chain is reported by the next allocation.
        for block in self.blocks(memory).unwrap_or_default() {
            if block.owner == owner.0 {
                block.give_to(memory, Psp(FREE));
            }
        }
    }

    /// The chain, with neighbouring free blocks joined as DOS joins them on its way.
    fn blocks(&self, memory: &mut Memory) -> Result<Vec<Block>, DosError> {
        let mut blocks = Vec::new();
        let mut segment = self.first;
        loop {
            let mut block = Block::read(memory, segment).ok_or(DosError::ArenaDestroyed)?;
            if block.owner == FREE {
                block = block.grown(memory)?;
                block.write(memory);
            }
            blocks.push(block);
            if block.is_last {
                return Ok(blocks);
            }
            segment = block.end() + 1;
        }
    }
}

fn too_little(pc: &mut Pc, available: u16) -> Outcome {
    pc.set(BX, available);
    Err(DosError::InsufficientMemory.into())
}
