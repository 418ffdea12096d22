//! How large a board is when the engine packs it away.

use zztbox_game::state::State;
use zztbox_roms::catalogue::Family;

use super::Problem;

/// The buffer that it is packed in.
pub const LARGEST: usize = 20_000;
pub const LARGEST_IN_WEAVE: usize = 65_500;
/// Bullets and broken walls can add this much in play.
const MARGIN: usize = 1000;
const LONGEST_RUN: usize = 255;

pub fn judge(size: usize, most: usize) -> Option<Problem> {
    (size + MARGIN > most).then_some(Problem::Large { size, most })
}

pub fn of(state: &State) -> usize {
    let (fixed, stat_size) =
        if state.family == Family::Zzt { (51 + 86 + 2, 33) } else { (61 + 28 + 2, 25) };
    let (width, height) = state.tiles.size();
    let (mut runs, mut length, mut last) = (0, 0, None);
    for tile in (1..=height).flat_map(|y| (1..=width).map(move |x| state.tiles.get(x, y))) {
        if std::mem::replace(&mut last, tile) != tile || length == LONGEST_RUN {
            (runs, length) = (runs + 1, 0);
        }
        length += 1;
    }
    let own_code = state.stats.iter().filter(|stat| stat.bound_to < 1);
    fixed
        + 3 * runs
        + stat_size * state.stats.len()
        + own_code.map(|stat| stat.code.0.len()).sum::<usize>()
}
