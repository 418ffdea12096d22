//! The beam's position, as the status port (3DAh or 3BAh) shows it.

use borsh::{BorshDeserialize, BorshSerialize};

use super::Model;
use crate::Time;

const BLANKED: u8 = 0x01;
const VERTICAL_SYNC: u8 = 0x08;

/// What bit 0 of the status port follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Retrace {
    ScanLine,
    /// It flips on each read, so that programs which wait for it to avoid snow do not wait.
    EachRead,
}

/// An adapter's timing. Lengths are in units of [`Time`].
pub(super) struct Raster {
    line: u64,
    visible_line: u64,
    lines: u64,
    visible_lines: u64,
    sync_lines: std::ops::Range<u64>,
}

impl Raster {
    pub fn of(model: Model) -> Self {
        let (line, visible_line, lines, visible_lines, sync_lines) = match model {
            Model::Mda => (10_875, 8_878, 370, 350, 350..366),
            Model::Cga => (12_768, 8_960, 262, 200, 224..240),
            Model::Ega => (9_174, 7_891, 364, 350, 350..363),
            Model::Vga => (6_370, 5_096, 449, 400, 412..414),
        };
        Self { line, visible_line, lines, visible_lines, sync_lines }
    }

    pub fn frame_number(&self, now: Time) -> u64 {
        now.0 / (self.line * self.lines)
    }

    /// The status bits, with bit 0 from `toggle` if there is one, and until when they hold.
    pub fn status(&self, now: Time, toggle: Option<bool>) -> (u8, Time) {
        let frame = self.line * self.lines;
        let within = now.0 % frame;
        let sync = self.sync_lines.start * self.line..self.sync_lines.end * self.line;
        let in_sync = if sync.contains(&within) { VERTICAL_SYNC } else { 0 };
        let Some(blanked) = toggle else {
            let blanked =
                within / self.line >= self.visible_lines || within % self.line >= self.visible_line;
            return (in_sync | (u8::from(blanked) * BLANKED), now);
        };
        let next_edge = [sync.start, sync.end].into_iter().find(|&edge| edge > within);
        (
            in_sync | (u8::from(blanked) * BLANKED),
            now + Time(next_edge.unwrap_or(frame + sync.start) - within),
        )
    }
}
