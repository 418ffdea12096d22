//! Where an engine keeps things, from the code that uses them. Turbo Pascal 5.5, 6 and 7 compile
//! some statements differently, so several signatures may find one symbol.

use super::hints::{Hints, Source};
use super::signature::{Signature, Symbols};

/// The run-time library's exit, and the engine's timer handler.
const DATA_SEGMENT: [Signature; 2] = [
    Signature("BA [data] 8E DA FB <halt> A3 ?? ?? 8B C1 0B C3"),
    Signature("50 53 51 52 56 57 1E 06 55 89 E5 B8 [data] 8E D8 FF 06"),
];

/// In order, since the later ones use what the earlier find.
const SIGNATURES: &[Signature] = &[
    // The end of the play loop: have all stats acted, and has the cycle's time passed?
    Signature(
        "<turn> A1 [acting] 3B 06 [stat_count] 7E ?? 80 3E [leaving] 00 75 ?? <wait> BF ?? ?? 1E 57 \
         .. 08 C0 74 ?? <boundary>",
    ),
    // Its start.
    Signature("A3 [tick] A1 {stat_count} 40 A3 {acting} 80 3E [paused] 00"),
    Signature("<wait> BF {cycle_clock} 1E 57 .. 08 C0 74 ?? <boundary> .. {tick} .. A3 {acting}"),
    Signature("<entry> C6 06 {leaving} 00 .. A3 {acting} 80 3E {paused} 00"),
    Signature("<unpause> C6 06 {paused} 00 .. A3 {acting}"),
    Signature("<random_tick> 9A ?? ?? ?? ?? A3 {tick}"),
    Signature("80 3E {leaving} 00 75 03 E9 ?? ?? 9A ?? ?? ?? ?? 83 3E [mode] 04"),
    // A stat's turn.
    Signature("A1 {acting} BA [stat_size] F7 E2 8B F8 81 C7 [stats]"),
    Signature("B8 [stat_size] F7 26 {acting} 8B F8 81 C7 [stats]"),
    Signature("6B 3E {acting} (stat_size) 81 C7 [stats]"),
    Signature("BA [column_size] F7 E2 8B F8 03 F9 8A 85 [tiles] 30 E4 BA ?? ?? F7 E2 8B F8 FF 9D"),
    Signature("6B F8 (column_size) 03 ?? 8A 85 [tiles] 30 E4 69 F8 ?? ?? FF 9D"),
    // Opening a board.
    Signature("8B 46 06 <board_opening> 3B 06 ?? ?? .. A1 [board] 89 46 06"),
    Signature("8B 46 06 <board_opened> A3 {board}"),
    Signature("06 57 BF [board_info] 1E 57 B8 56 00 .. BF {stat_count} 1E 57"),
    Signature("06 57 BF [board_info] 1E 57 B8 1C 00 .. BF {stat_count} 1E 57"),
    Signature("06 57 BF [board_info] 1E 57 6A ?? .. BF {stat_count} 1E 57"),
    Signature("26 FF 75 17 9A ?? ?? ?? ?? C4 7E ?? 26 89 45 (stat_code)"),
    // The time limit, whose clock follows the flags.
    Signature("BF [board_clock] 1E 57 B8 64 00 50 9A ?? ?? ?? ?? 08 C0"),
    // Randomize.
    Signature("B4 2C CD 21 89 0E [seed] 89 16"),
    // Queueing a sound.
    Signature("80 3E [sound_playing] 00 74 ?? 8B 46 0A 3B 06 [sound_priority]"),
    Signature(
        "BF [sound_queue] 1E 57 B8 FF 00 50 9A ?? ?? ?? ?? C7 06 [sound_position] 01 00 \
         C6 06 [sound_wait] 01",
    ),
    Signature(
        "BF [sound_queue] 1E 57 68 FF 00 9A ?? ?? ?? ?? C7 06 [sound_position] 01 00 \
         C6 06 [sound_wait] 01",
    ),
];

/// Every symbol's name.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let found = DATA_SEGMENT.iter().chain(SIGNATURES).flat_map(|signature| signature.names());
    found.chain(["cycle_clock"])
}

/// The symbols that are places in code.
pub(super) fn is_place(name: &str) -> bool {
    let mark = format!("<{name}>");
    DATA_SEGMENT.iter().chain(SIGNATURES).any(|signature| signature.0.contains(&mark))
}

/// A layout file is trusted. A map may be left over from another build, so it is used only if it
/// agrees with all that the code shows.
pub(super) fn find(memory: &[u8], program: u16, hints: &Hints) -> (Symbols, MapUse) {
    let given = hints.symbols(Source::Layout, program);
    let found = search(memory, program, given);
    let mapped = hints.symbols(Source::Map, program);
    if mapped.iter().any(|(name, value)| found.get(name).is_some_and(|found| found != value)) {
        return (found, MapUse::Stale);
    }
    if mapped.is_empty() {
        return (found, MapUse::Fits);
    }
    (search(memory, program, mapped.into_iter().chain(found).collect()), MapUse::Fits)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MapUse {
    Fits,
    Stale,
}

fn search(memory: &[u8], program: u16, mut symbols: Symbols) -> Symbols {
    let start = usize::from(program) * 16;
    for signature in DATA_SEGMENT.iter().chain(SIGNATURES) {
        let end = symbols.get("data").map_or(memory.len(), |data| data * 16);
        if signature.names().any(|name| !symbols.contains_key(name)) {
            let code = memory.get(start..end).unwrap_or_default();
            for (name, value) in signature.find(code, start, &symbols).unwrap_or_default() {
                symbols.entry(name).or_insert(value);
            }
        }
    }
    symbols
}
