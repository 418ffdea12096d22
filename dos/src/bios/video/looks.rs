//! A font, colours and blinking that outlast a mode set, as a VGA BIOS's override tables allow.

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_devices::video::{Adapter, Dac, GLYPH_STRIDE, Register, STANDARD_PALETTE};

use super::font;
use crate::pc::Pc;

/// `None` leaves the standard.
#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Looks {
    pub font: Option<Font>,
    /// Six bits each of red, green and blue.
    pub palette: Option<[[u8; 3]; 16]>,
    pub blinks: Option<bool>,
}

/// 256 glyphs, a byte to a line.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Font(Vec<u8>);

impl Font {
    /// `None` unless the glyphs have from 1 to 16 lines.
    pub fn new(glyphs: Vec<u8>) -> Option<Self> {
        (glyphs.len().is_multiple_of(256) && (1..=16).contains(&(glyphs.len() / 256)))
            .then_some(Self(glyphs))
    }

    pub fn glyphs(&self) -> &[u8] {
        &self.0
    }

    pub(super) fn height(&self) -> u8 {
        (self.0.len() / 256) as u8
    }
}

impl Looks {
    /// These, with `other` where they leave the standard.
    pub fn or(self, other: Self) -> Self {
        Self {
            font: self.font.or(other.font),
            palette: self.palette.or(other.palette),
            blinks: self.blinks.or(other.blinks),
        }
    }

    /// How the screen now differs from the standard.
    pub(crate) fn on_screen(pc: &Pc) -> Self {
        let video = &pc.chipset.video;
        let height = video.character_height();
        let glyphs: Vec<_> = video
            .font_plane()
            .chunks(GLYPH_STRIDE)
            .take(256)
            .flat_map(|glyph| &glyph[..height])
            .copied()
            .collect();
        let standard_glyphs = pc.cpu.memory.read(font::built_in(height as u8), glyphs.len() as u16);
        let palette = std::array::from_fn(|index| {
            video.dac.colors[usize::from(video[Register::Attribute(index as u8)])]
        });
        let standard_colors = Dac::default().colors;
        Self {
            font: Font::new(glyphs).filter(|font| font.0 != standard_glyphs),
            palette: Some(palette).filter(|palette| {
                *palette != STANDARD_PALETTE.map(|index| standard_colors[usize::from(index)])
            }),
            blinks: Some(video.blinks()).filter(|blinks| !blinks),
        }
    }

    /// For an adapter that has just been given a mode.
    pub(super) fn apply(&self, video: &mut Adapter) {
        if let Some(font) = &self.font {
            let glyphs = font.0.chunks(font.height().into());
            video
                .font_plane_mut()
                .chunks_mut(GLYPH_STRIDE)
                .zip(glyphs)
                .for_each(|(to, glyph)| to[..glyph.len()].copy_from_slice(glyph));
        }
        for (index, &color) in STANDARD_PALETTE.into_iter().zip(self.palette.iter().flatten()) {
            video.dac.colors[usize::from(index)] = color;
        }
        if let Some(blinks) = self.blinks {
            video.set_blinking(blinks);
        }
    }
}
