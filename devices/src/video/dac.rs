//! The VGA's 256 colour registers. The older adapters' fixed colours are the first 64.

use borsh::{BorshDeserialize, BorshSerialize};

use super::Rgb;

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Dac {
    /// Six bits each of red, green and blue.
    pub colors: [[u8; 3]; 256],
    pub mask: u8,
    /// Three positions for each register.
    read_position: usize,
    write_position: usize,
    is_reading: bool,
}

impl Default for Dac {
    fn default() -> Self {
        // An EGA colour is rgbRGB: two thirds of the brightness, and one third three bits higher.
        let ega = |index: usize| {
            [2, 1, 0].map(|bit| (42 * (index >> bit & 1) + 21 * (index >> bit >> 3 & 1)) as u8)
        };
        let colors = std::array::from_fn(|index| if index < 64 { ega(index) } else { [0; 3] });
        Self { colors, mask: 0xFF, read_position: 0, write_position: 0, is_reading: false }
    }
}

impl Dac {
    /// From six bits to eight.
    pub fn widen(color: [u8; 3]) -> Rgb {
        color.map(|level| level << 2 | level >> 4)
    }

    pub(super) fn rgb(&self, index: u8) -> Rgb {
        Self::widen(self.colors[usize::from(index & self.mask)])
    }

    pub(super) fn select_read(&mut self, index: u8) {
        (self.read_position, self.is_reading) = (usize::from(index) * 3, true);
    }

    pub(super) fn select_write(&mut self, index: u8) {
        (self.write_position, self.is_reading) = (usize::from(index) * 3, false);
    }

    /// Port 3C7h.
    pub(super) fn state(&self) -> u8 {
        if self.is_reading { 3 } else { 0 }
    }

    pub(super) fn write_index(&self) -> u8 {
        (self.write_position / 3) as u8
    }

    pub(super) fn read(&mut self) -> u8 {
        self.colors.as_flattened()[advance(&mut self.read_position)]
    }

    pub(super) fn write(&mut self, level: u8) {
        self.colors.as_flattened_mut()[advance(&mut self.write_position)] = level & 0x3F;
    }
}

fn advance(position: &mut usize) -> usize {
    std::mem::replace(position, (*position + 1) % (256 * 3))
}
