//! Reading the engine's state. Addresses come from the code that uses them, so an engine that was
//! rebuilt or moved needs no preparation.

mod hints;
mod layout;
mod routines;
mod signature;
mod symbols;

use std::ops::Range;
use std::sync::Arc;

use zztbox_dos::{Address, Machine};
use zztbox_roms::catalogue::Family;

pub use hints::{BadHints, Hints};
pub use layout::Layout;
use signature::Symbols;
use symbols::MapUse;

/// Interrupt vectors and the BIOS's variables, where a null pointer leads.
const LOW_DATA: Range<usize> = 0..0x500;
const BIOS_ROM: usize = 0xF0000;

/// A place in the engine's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// The play loop is about to start, for the title screen or a game.
    Entry,
    Unpause,
    /// A stat has had its turn.
    Turn,
    /// It asks whether the cycle's time has passed.
    Wait,
    /// It has.
    Boundary,
    /// The old board is still in memory.
    BoardOpening,
    BoardOpened,
    /// The program is ending, perhaps with a run-time error.
    Halt,
}

const LANDMARKS: [(Landmark, &str); 8] = [
    (Landmark::Entry, "entry"),
    (Landmark::Unpause, "unpause"),
    (Landmark::Turn, "turn"),
    (Landmark::Wait, "wait"),
    (Landmark::Boundary, "boundary"),
    (Landmark::BoardOpening, "board_opening"),
    (Landmark::BoardOpened, "board_opened"),
    (Landmark::Halt, "halt"),
];

/// Why an engine's state cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unprobed {
    #[error("its code does not show `{0}`; a map or a layout file can")]
    Lacks(&'static str),
    #[error("its code does not show `{0}`, and its map is from another build")]
    StaleMap(&'static str),
    #[error("its sizes and addresses do not fit together")]
    Inconsistent,
    #[error("it is being watched from outside")]
    NotAsked,
}

/// Where things are in a running engine whose cycles can be seen.
pub struct Probe {
    program: u16,
    data: u16,
    paused: usize,
    landmarks: Vec<(Landmark, usize)>,
    symbols: Symbols,
    /// `None` if the map is stale.
    hints: Option<Arc<Hints>>,
    /// Its state may be unreadable all the same.
    pub layout: Result<Layout, Unprobed>,
}

impl Probe {
    /// The engine must have unpacked itself.
    pub(crate) fn find(
        machine: &Machine,
        family: Family,
        hints: &Arc<Hints>,
    ) -> Result<Self, Unprobed> {
        let program = machine.program_segment();
        let (symbols, map_use) = symbols::find(machine.memory(), program, hints);
        let lacks = if map_use == MapUse::Stale { Unprobed::StaleMap } else { Unprobed::Lacks };
        let need = |name| symbols.get(name).copied().ok_or(lacks(name));
        let data = need("data")? as u16;
        need("boundary")?;
        let place = |&(landmark, name)| Some((landmark, *symbols.get(name)?));
        Ok(Self {
            program,
            data,
            paused: Address::new(data, need("paused")? as u16).linear(),
            landmarks: LANDMARKS.iter().filter_map(place).collect(),
            hints: (map_use == MapUse::Fits).then(|| hints.clone()),
            layout: Layout::new(family, machine.memory(), need),
            symbols,
        })
    }

    pub fn is_paused(&self, memory: &[u8]) -> bool {
        memory[self.paused] != 0
    }

    /// Whether the sound queue still holds something, if only a rest.
    pub fn is_playing_sound(&self, memory: &[u8]) -> Option<bool> {
        Some(memory[self.variable("sound_playing")?.linear()] != 0)
    }

    /// 0 is the title screen.
    pub fn board(&self, memory: &[u8]) -> Option<u16> {
        Some(word(memory, self.variable("board")?))
    }

    /// The stat whose turn it is; past the last when all have had theirs.
    pub fn acting(&self, memory: &[u8]) -> Option<usize> {
        Some(word(memory, self.variable("acting")?).into())
    }

    pub(crate) fn variable(&self, name: &str) -> Option<Address> {
        Some(Address::new(self.data, *self.symbols.get(name)? as u16))
    }

    /// Whether the play loop starts from a random tick, as Weave's does not.
    pub(crate) fn draws_tick(&self) -> bool {
        self.symbols.contains_key("random_tick")
    }

    pub(crate) fn landmarks(&self) -> &[(Landmark, usize)] {
        &self.landmarks
    }

    /// Memory that holds no code: the engine's data, stack and heap are all above its own.
    pub(crate) fn wilderness(&self) -> [Range<usize>; 2] {
        [LOW_DATA, self.code().end..BIOS_ROM]
    }

    fn code(&self) -> Range<usize> {
        Address::new(self.program, 0).linear()..Address::new(self.data, 0).linear()
    }
}

pub(crate) fn word(memory: &[u8], at: Address) -> u16 {
    u16::from_le_bytes([memory[at.linear()], memory[(at + 1).linear()]])
}
