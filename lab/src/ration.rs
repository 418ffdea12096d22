//! When to end one attempt at playing a board.

use zztbox_game::Rest;
use zztbox_game::state::State;

/// Enough to see what follows a death, or an arrival.
const TURNS_AFTER_LEAVING: u32 = 12;
/// Keys in a row that end no cycle. Before the first, the player is taken to be boxed in.
const MOST_WAITS: u32 = 200;
const MOST_WAITS_AT_FIRST: u32 = 40;

pub struct Ration {
    pub cycles_played: u64,
    cycles: u64,
    /// The board to stay on, if any.
    home: Option<u16>,
    turns_gone: u32,
    waits: u32,
}

impl Ration {
    pub fn new(cycles: u64, home: Option<u16>) -> Self {
        Self { cycles_played: 0, cycles, home, turns_gone: 0, waits: 0 }
    }

    /// Counts a turn, and tells whether to take another.
    pub fn allows_more(&mut self, rest: Rest, state: Option<&State>) -> bool {
        // From outside, every turn looks like a cycle.
        let is_cycle = rest == Rest::Cycle || state.is_none();
        self.cycles_played += u64::from(is_cycle);
        self.waits = if is_cycle { 0 } else { self.waits + 1 };
        let is_gone = state.is_some_and(|state| {
            state.playing
                && (state.world.health <= 0 || self.home.is_some_and(|home| home != state.board))
        });
        self.turns_gone = if is_gone { self.turns_gone + 1 } else { 0 };
        let most_waits = if self.cycles_played == 0 { MOST_WAITS_AT_FIRST } else { MOST_WAITS };
        self.cycles_played < self.cycles
            && self.turns_gone < TURNS_AFTER_LEAVING
            && self.waits < most_waits
    }
}
