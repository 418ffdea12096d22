//! Making a difference's turns as few and as plain as will still show it.

use zztbox_devices::keyboard::Key;
use zztbox_game::Stroke;
use zztbox_game::opening::OpenError;

use super::pair::Pair;
use super::{Difference, Match, Mismatch, Verdict};
use crate::Turn;

/// Bounds the work for one difference. Starting a trial costs about as much as this many turns.
const MOST_TURNS: usize = 100_000;
const TURNS_TO_START: usize = 100;

type Simpler = fn(&[Turn]) -> Vec<Turn>;

/// What may do in place of some turns.
const SIMPLER: [Simpler; 4] = [
    |turns| straight(turns, [[Key::LEFT, Key::RIGHT], [Key::UP, Key::DOWN]]),
    |turns| straight(turns, [[Key::UP, Key::DOWN], [Key::LEFT, Key::RIGHT]]),
    |_| Vec::new(),
    |turns| vec![None; turns.len()],
];

/// A walk to the same place, along one axis and then the other, and the same last turn.
fn straight(turns: &[Turn], axes: [[Key; 2]; 2]) -> Vec<Turn> {
    let (walk, last) = turns.split_at(turns.len() - 1);
    let along = |keys: [Key; 2]| {
        let [back, forth] = keys.map(|key| Some(Stroke::of(key)));
        let [backs, forths] =
            [back, forth].map(|step| walk.iter().filter(|&&turn| turn == step).count());
        vec![if backs > forths { back } else { forth }; backs.abs_diff(forths)]
    };
    [&axes.map(along).concat(), last].concat()
}

impl Match {
    pub(super) fn shrink(&self, difference: Box<Difference>) -> Result<Box<Difference>, OpenError> {
        let mut start = self.pair(difference.start)?;
        // The first turn starts the game, and is slow to repeat.
        let (first, turns) = difference.turns.split_at(difference.turns.len().min(1));
        first.iter().for_each(|&turn| _ = start.take(turn));
        let mut shrinker =
            Shrinker { start, wanted: &difference.mismatches[0], turns: turns.to_vec(), work: 0 };
        while SIMPLER.into_iter().filter(|&simpler| shrinker.pass(simpler)).count() > 0 {}
        let Shrinker { mut start, turns, .. } = shrinker;
        turns.into_iter().for_each(|turn| _ = start.take(turn));
        Ok(match self.verdict(start)? {
            Verdict::Different(shrunk) => shrunk,
            _ => difference,
        })
    }
}

struct Shrinker<'a> {
    start: Pair<'a>,
    wanted: &'a Mismatch,
    turns: Vec<Turn>,
    work: usize,
}

impl Shrinker<'_> {
    /// Tries replacing ever smaller chunks, and tells whether any could be.
    fn pass(&mut self, replace: Simpler) -> bool {
        let (mut has_shrunk, mut size) = (false, self.turns.len());
        while size > 0 {
            // The first turn unpauses, so chunks are counted from the end.
            let mut end = self.turns.len();
            while end > 0 && self.work < MOST_TURNS {
                let start = end.saturating_sub(size).max(usize::from(end > 1));
                let mut trial =
                    [&self.turns[..start], &replace(&self.turns[start..end]), &self.turns[end..]]
                        .concat();
                // Without those keys, it may only take longer.
                trial.resize(self.turns.len(), None);
                if let Some(length) = self.shows(&trial) {
                    self.turns = trial[..length].to_vec();
                    has_shrunk = true;
                }
                end = start.min(self.turns.len());
            }
            size /= 2;
        }
        has_shrunk
    }

    /// After how many of these turns the difference shows, if it does and they are simpler.
    fn shows(&mut self, trial: &[Turn]) -> Option<usize> {
        if trial == self.turns {
            return None;
        }
        let mut pair = self.start.clone();
        let taken = trial.iter().position(|&turn| !pair.take(turn));
        self.work += TURNS_TO_START + taken.unwrap_or(self.turns.len());
        let is_wanted = |each: &Mismatch| {
            each.field == self.wanted.field
                && each.subject.element() == self.wanted.subject.element()
        };
        let cost = |turns: &[Turn]| {
            (turns.chunk_by(PartialEq::eq).count(), turns.iter().flatten().count(), turns.len())
        };
        taken.map(|last| last + 1).filter(|&length| {
            cost(&trial[..length]) < cost(&self.turns)
                && pair.follower.mismatches.iter().any(is_wanted)
        })
    }
}
