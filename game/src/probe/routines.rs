//! Naming the routine that an address is in: from a map, or by the code of those where worlds
//! are known to make ZZT fail. The names are the Reconstruction's.

use memchr::memmem;
use zztbox_dos::Address;

use super::signature::Signature;
use super::{Probe, word};
use crate::fault::Site;

const PROLOGUE: [u8; 3] = [0x55, 0x89, 0xE5];

/// A routine's name, what it does, and code that only it has. `local` leads to a board's number.
const ROUTINES: [(&str, &str, Signature); 10] = [
    ("WorldLoad", "loading board", Signature("8B BE [local] D1 E7 FF B5 ?? ?? 9A")),
    ("BoardOpen", "opening board", Signature("8B 46 (local) 3B 06 ?? ?? .. A1 {board} 89 46 06")),
    ("BoardClose", "closing the board", Signature("8B 3E {board} D1 E7 D1 E7 FF B5")),
    ("AddStat", "adding a stat", Signature("A1 {stat_count} 40 A3 {stat_count}")),
    ("RemoveStat", "removing a stat", Signature("A1 {stat_count} 48 A3 {stat_count}")),
    ("ElementPushablePush", "pushing", Signature("26 80 3D 19 75 .. 26 80 3D 1A 75")),
    (
        "ElementTransporterDraw",
        "drawing a transporter",
        Signature("99 26 F7 7D 06 99 B9 04 00 F7 F9"),
    ),
    ("OopExecute", "running an object's code", Signature("81 EC ?? ?? .. 8B 46 0E BA {stat_size}")),
    (
        "TextWindowAppend",
        "filling a text window",
        Signature("40 C4 7E ?? 26 89 45 01 B8 ?? 00 50 9A"),
    ),
    ("GamePlayLoop", "", Signature("A1 {acting} 3B 06 {stat_count}")),
];

impl Probe {
    /// `after` is a return address, and `frame` is SS:BP in the routine that it leads to. `None`
    /// if that is not in the engine's code.
    pub(crate) fn site(&self, memory: &[u8], after: Address, frame: Address) -> Option<Site> {
        let code = memory.get(self.code())?;
        let offset = after.linear().checked_sub(self.code().start).filter(|&at| at < code.len())?;
        let start = memmem::rfind(&code[..offset], &PROLOGUE).unwrap_or_default();
        let end = memmem::find(&code[offset..], &PROLOGUE).map_or(code.len(), |next| offset + next);
        let known = ROUTINES.iter().find_map(|&(name, doing, signature)| {
            let found = signature.find(&code[start..end], 0, &self.symbols)?;
            let board = found.get("local").map(|&local| word(memory, frame + local as u16));
            Some((name, doing, board))
        });
        let hints = self.hints.as_deref();
        Some(Site {
            address: Address::new(after.segment.wrapping_sub(self.program), after.offset),
            routine: known
                .map(|known| known.0)
                .or(hints.and_then(|hints| hints.routine(start)))
                .map(String::from),
            source_line: hints.and_then(|hints| hints.line(offset)),
            doing: known.map(|known| known.1).filter(|doing| !doing.is_empty()),
            board: known.and_then(|known| known.2),
        })
    }
}
