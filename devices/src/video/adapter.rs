//! The adapter's registers and ports. Text memory is ordinary memory, which the adapter only reads.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::retrace::Raster;
use super::{Dac, Model, Retrace};
use crate::{OPEN_BUS, Time};

pub const FONT_PLANE_SIZE: usize = 0x10000;
/// Bytes from one glyph to the next in the font plane.
pub const GLYPH_STRIDE: usize = 32;

/// The DAC register of each colour, after a mode set.
pub const STANDARD_PALETTE: [u8; 16] = [0, 1, 2, 3, 4, 5, 20, 7, 56, 57, 58, 59, 60, 61, 62, 63];

/// Where one of the eight fonts starts in the plane.
pub fn font_block_start(block: u8) -> usize {
    usize::from(block & 3) * 0x4000 + usize::from(block & 4) * 0x800
}

/// A register behind an index port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    Crtc(u8),
    Sequencer(u8),
    Graphics(u8),
    Attribute(u8),
}

impl Register {
    pub const COLUMNS: Self = Self::Crtc(0x01);
    /// On the MDA and CGA.
    pub const ROWS: Self = Self::Crtc(0x06);
    pub const OVERFLOW: Self = Self::Crtc(0x07);
    pub const MAX_SCAN_LINE: Self = Self::Crtc(0x09);
    pub const CURSOR_START: Self = Self::Crtc(0x0A);
    pub const CURSOR_END: Self = Self::Crtc(0x0B);
    pub const START_ADDRESS: [Self; 2] = [Self::Crtc(0x0D), Self::Crtc(0x0C)];
    pub const CURSOR_ADDRESS: [Self; 2] = [Self::Crtc(0x0F), Self::Crtc(0x0E)];
    pub const LAST_LINE: Self = Self::Crtc(0x12);
    pub const OFFSET: Self = Self::Crtc(0x13);
    pub const CLOCKING: Self = Self::Sequencer(0x01);
    pub const FONT_SELECT: Self = Self::Sequencer(0x03);
    pub const MEMORY_MAP: Self = Self::Graphics(0x06);
    pub const MODE: Self = Self::Attribute(0x10);
    pub const BORDER: Self = Self::Attribute(0x11);
    pub const PLANE_ENABLE: Self = Self::Attribute(0x12);
    pub const COLOR_SELECT: Self = Self::Attribute(0x14);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextMode {
    pub columns: u8,
    pub lines: u16,
    pub monochrome: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
struct Bank {
    index: u8,
    values: [u8; 32],
}

impl Bank {
    fn fill(&mut self, first: usize, values: &[u8]) {
        self.values[first..][..values.len()].copy_from_slice(values);
    }

    fn selected(&mut self) -> &mut u8 {
        &mut self.values[usize::from(self.index % 32)]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Adapter {
    model: Model,
    retrace: Retrace,
    status_toggle: bool,
    crtc: Bank,
    sequencer: Bank,
    graphics: Bank,
    attribute: Bank,
    /// Port 3C0h takes an index and a value in turn.
    expects_attribute_value: bool,
    miscellaneous: u8,
    /// Ports 3D8h and 3D9h, which only the MDA and CGA act on.
    pub mode_control: u8,
    pub color_select: u8,
    pub dac: Dac,
    /// Shared with each [`Screen`](super::Screen), so that comparing two is cheap.
    pub(super) font_plane: Arc<Vec<u8>>,
}

impl Adapter {
    /// In [`Register::MODE`].
    const BLINK: u8 = 0x08;
    /// In [`Self::mode_control`].
    pub const CGA_BLINK: u8 = 0x20;
    pub(super) const CGA_VIDEO_ON: u8 = 0x08;
    /// In [`Register::CLOCKING`].
    pub const SCREEN_OFF: u8 = 0x20;
    const COLOR_PORTS: u8 = 0x01;

    pub fn new(model: Model, retrace: Retrace) -> Self {
        Self {
            model,
            retrace,
            status_toggle: false,
            crtc: Bank::default(),
            sequencer: Bank::default(),
            graphics: Bank::default(),
            attribute: Bank::default(),
            expects_attribute_value: false,
            miscellaneous: 0,
            mode_control: 0,
            color_select: 0,
            dac: Dac::default(),
            font_plane: Arc::new(vec![0; FONT_PLANE_SIZE]),
        }
    }

    pub fn model(&self) -> Model {
        self.model
    }

    pub fn is_monochrome(&self) -> bool {
        self.miscellaneous & Self::COLOR_PORTS == 0
    }

    pub fn crtc_port(&self) -> u16 {
        if self.is_monochrome() { 0x3B4 } else { 0x3D4 }
    }

    pub fn text_segment(&self) -> u16 {
        if self.is_monochrome() { 0xB000 } else { 0xB800 }
    }

    /// Bytes of text memory.
    pub fn text_size(&self) -> usize {
        match self.model {
            Model::Mda => 0x1000,
            Model::Cga => 0x4000,
            Model::Ega | Model::Vga => 0x8000,
        }
    }

    /// Whether a font loader has mapped the adapter at A0000h.
    pub fn maps_font_plane(&self) -> bool {
        self.model >= Model::Ega && self[Register::MEMORY_MAP] & 0x08 == 0
    }

    /// Whether an attribute's top bit blinks, or else brightens the background.
    pub fn blinks(&self) -> bool {
        match self.model {
            Model::Mda | Model::Cga => self.mode_control & Self::CGA_BLINK != 0,
            Model::Ega | Model::Vga => self[Register::MODE] & Self::BLINK != 0,
        }
    }

    pub fn set_blinking(&mut self, on: bool) {
        self[Register::MODE] = self[Register::MODE] & !Self::BLINK | (u8::from(on) * Self::BLINK);
        self.mode_control = self.mode_control & !Self::CGA_BLINK | (u8::from(on) * Self::CGA_BLINK);
    }

    pub fn font_plane(&self) -> &[u8] {
        &self.font_plane
    }

    pub fn font_plane_mut(&mut self) -> &mut [u8] {
        Arc::make_mut(&mut self.font_plane).as_mut_slice()
    }

    /// The only state that reading the status port over and over changes.
    pub fn status_toggle(&self) -> bool {
        self.status_toggle
    }

    /// Sets the registers as a BIOS does for this mode, except for the character height.
    pub fn set_text_mode(&mut self, mode: TextMode) {
        // The timing registers do nothing here, but programs read them and write them back changed.
        #[rustfmt::skip]
        const CRTC: [u8; 25] = [
            0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81, 0xBF, 0x1D, 0x00, 0x40, 0, 0, 0, 0, 0, 0,
            0x9C, 0x8E, 0x8F, 0x28, 0x1F, 0x96, 0xB9, 0xA3, 0xFF,
        ];
        const NARROW_CRTC: [u8; 6] = [0x2D, 0x27, 0x28, 0x90, 0x2B, 0xA0];
        let (wide, has_nine_dots) = (mode.columns > 40, mode.lines == 400);
        let [last_line, last_line_high] = (mode.lines - 1).to_le_bytes();
        (self.crtc, self.sequencer, self.graphics, self.attribute) = Default::default();
        self.crtc.fill(0, &CRTC);
        if !wide {
            self.crtc.fill(0, &NARROW_CRTC);
        }
        self.sequencer
            .fill(0, &[0x03, u8::from(!wide) << 3 | u8::from(!has_nine_dots), 0x03, 0x00, 0x02]);
        self.graphics.fill(5, &[0x10, if mode.monochrome { 0x0A } else { 0x0E }, 0x0F, 0xFF]);
        self.attribute.fill(0, &STANDARD_PALETTE);
        let attribute_mode =
            Self::BLINK | u8::from(has_nine_dots) << 2 | u8::from(mode.monochrome) << 1;
        self.attribute.fill(0x10, &[attribute_mode, 0x00, 0x0F, u8::from(has_nine_dots) << 3]);
        if self.model < Model::Ega {
            (self[Register::COLUMNS], self[Register::ROWS]) = (mode.columns, 25);
        }
        self[Register::OFFSET] = mode.columns / 2;
        self[Register::LAST_LINE] = last_line;
        self[Register::OVERFLOW] |= last_line_high << 1;
        self.miscellaneous = 0x66 | u8::from(!mode.monochrome);
        self.mode_control = Self::CGA_BLINK | Self::CGA_VIDEO_ON | u8::from(wide);
        self.color_select = 0x30;
    }

    pub fn set_character_height(&mut self, height: u8) {
        self[Register::MAX_SCAN_LINE] =
            self[Register::MAX_SCAN_LINE] & !0x1F | height.wrapping_sub(1) & 0x1F;
    }

    pub fn word(&self, [low, high]: [Register; 2]) -> u16 {
        u16::from_le_bytes([self[low], self[high]])
    }

    pub fn set_word(&mut self, [low, high]: [Register; 2], value: u16) {
        [self[low], self[high]] = value.to_le_bytes();
    }

    /// The font plane's size, and how many share it.
    pub fn font_part(&self) -> (usize, usize) {
        (self.font_plane.len(), Arc::strong_count(&self.font_plane))
    }

    pub fn is_status_port(&self, port: u16) -> bool {
        port == self.crtc_port() + 6
    }

    /// The status, and until when it holds apart from the toggling bit.
    pub fn read_status(&mut self, now: Time) -> (u8, Time) {
        self.expects_attribute_value = false;
        self.status_toggle = !self.status_toggle;
        let toggle = (self.retrace == Retrace::EachRead).then_some(self.status_toggle);
        Raster::of(self.model).status(now, toggle)
    }

    /// Any other port from 3B0h to 3DFh. One that this model lacks is an open bus.
    pub fn read(&mut self, port: u16) -> u8 {
        match (port, port.wrapping_sub(self.crtc_port())) {
            (_, 0) => self.crtc.index,
            (_, 1) => *self.crtc.selected(),
            _ if self.model < Model::Vga => OPEN_BUS,
            (0x3C0, _) => self.attribute.index,
            (0x3C1, _) => *self.attribute.selected(),
            (0x3C4, _) => self.sequencer.index,
            (0x3C5, _) => *self.sequencer.selected(),
            (0x3C6, _) => self.dac.mask,
            (0x3C7, _) => self.dac.state(),
            (0x3C8, _) => self.dac.write_index(),
            (0x3C9, _) => self.dac.read(),
            (0x3CC, _) => self.miscellaneous,
            (0x3CE, _) => self.graphics.index,
            (0x3CF, _) => *self.graphics.selected(),
            _ => OPEN_BUS,
        }
    }

    pub fn write(&mut self, port: u16, value: u8) {
        match (port, port.wrapping_sub(self.crtc_port())) {
            (_, 0) => self.crtc.index = value,
            (_, 1) => *self.crtc.selected() = value,
            (_, 4) => self.mode_control = value,
            (_, 5) => self.color_select = value,
            _ if self.model < Model::Ega => {}
            (0x3C0, _) => self.write_attribute(value),
            (0x3C2, _) => self.miscellaneous = value,
            (0x3C4, _) => self.sequencer.index = value,
            (0x3C5, _) => *self.sequencer.selected() = value,
            (0x3CE, _) => self.graphics.index = value,
            (0x3CF, _) => *self.graphics.selected() = value,
            _ if self.model < Model::Vga => {}
            (0x3C6, _) => self.dac.mask = value,
            (0x3C7, _) => self.dac.select_read(value),
            (0x3C8, _) => self.dac.select_write(value),
            (0x3C9, _) => self.dac.write(value),
            _ => {}
        }
    }

    fn write_attribute(&mut self, value: u8) {
        if self.expects_attribute_value {
            *self.attribute.selected() = value;
        } else {
            self.attribute.index = value;
        }
        self.expects_attribute_value = !self.expects_attribute_value;
    }
}

impl Index<Register> for Adapter {
    type Output = u8;

    fn index(&self, register: Register) -> &u8 {
        let (bank, index) = match register {
            Register::Crtc(index) => (&self.crtc, index),
            Register::Sequencer(index) => (&self.sequencer, index),
            Register::Graphics(index) => (&self.graphics, index),
            Register::Attribute(index) => (&self.attribute, index),
        };
        &bank.values[usize::from(index % 32)]
    }
}

impl IndexMut<Register> for Adapter {
    fn index_mut(&mut self, register: Register) -> &mut u8 {
        let (bank, index) = match register {
            Register::Crtc(index) => (&mut self.crtc, index),
            Register::Sequencer(index) => (&mut self.sequencer, index),
            Register::Graphics(index) => (&mut self.graphics, index),
            Register::Attribute(index) => (&mut self.attribute, index),
        };
        &mut bank.values[usize::from(index % 32)]
    }
}
