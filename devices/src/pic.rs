//! The Intel 8259A interrupt controller, after its data sheet, edge-triggered and on its own as
//! in a PC/XT. Left out: rotating priorities, the special mask and poll mode.

use borsh::{BorshDeserialize, BorshSerialize};

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Pic {
    requests: u8,
    in_service: u8,
    mask: u8,
    first_vector: u8,
    automatic_eoi: bool,
    reads_in_service: bool,
    /// Bit n is set while initialisation word n is still to come.
    words_due: u8,
}

/// As the BIOS leaves it, with every line enabled.
impl Default for Pic {
    fn default() -> Self {
        Self {
            requests: 0,
            in_service: 0,
            mask: 0,
            first_vector: 8,
            automatic_eoi: false,
            reads_in_service: false,
            words_due: 0,
        }
    }
}

impl Pic {
    pub fn request(&mut self, line: u8) {
        self.requests |= 1 << line;
    }

    pub fn is_in_service(&self, line: u8) -> bool {
        self.in_service & 1 << line != 0
    }

    #[inline]
    pub fn is_interrupting(&self) -> bool {
        self.first_request() < self.in_service.trailing_zeros()
    }

    /// Gives the vector of the most urgent request; with none, line 7's, as the chip does.
    pub fn acknowledge(&mut self) -> u8 {
        let line = self.first_request().min(7) as u8;
        let bit = self.requests & 1 << line;
        self.requests &= !bit;
        if !self.automatic_eoi {
            self.in_service |= bit;
        }
        self.first_vector + line
    }

    pub fn read_command(&self) -> u8 {
        if self.reads_in_service { self.in_service } else { self.requests }
    }

    pub fn read_data(&self) -> u8 {
        self.mask
    }

    pub fn write_command(&mut self, value: u8) {
        const INITIALISE: u8 = 0x10;
        const SELECT_READ: u8 = 0x08;
        const END_OF_INTERRUPT: u8 = 0x20;
        const SPECIFIC: u8 = 0x40;
        if value & INITIALISE != 0 {
            let (cascaded, has_fourth) = (value & 2 == 0, value & 1 != 0);
            let words_due = 1 << 2 | u8::from(cascaded) << 3 | u8::from(has_fourth) << 4;
            *self = Self { words_due, first_vector: self.first_vector, ..Self::default() };
        } else if value & SELECT_READ != 0 {
            if value & 2 != 0 {
                self.reads_in_service = value & 1 != 0;
            }
        } else if value & END_OF_INTERRUPT != 0 {
            self.in_service &= match value & SPECIFIC {
                0 => self.in_service.wrapping_sub(1),
                _ => !(1 << (value & 7)),
            };
        }
    }

    pub fn write_data(&mut self, value: u8) {
        match self.words_due.trailing_zeros() {
            2 => self.first_vector = value & 0xF8,
            3 => {}
            4 => self.automatic_eoi = value & 2 != 0,
            _ => self.mask = value,
        }
        self.words_due &= self.words_due.wrapping_sub(1);
    }

    /// 8 if there is none.
    #[inline]
    fn first_request(&self) -> u32 {
        (self.requests & !self.mask).trailing_zeros()
    }
}
