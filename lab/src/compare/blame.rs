//! Playing a difference's cycle again, a stat at a time, to see in whose turn it arises.

use zztbox_game::opening::OpenError;
use zztbox_game::probe::Landmark;
use zztbox_game::{Game, Rest};

use super::{Difference, Match, Mismatch};
use crate::field::Field;
use crate::moment::take_turn;
use crate::{Moment, Turn};

/// Stats that remove and add themselves can make a cycle endless.
const MOST_STEPS: usize = 1000;

/// A moment between two stats' turns, and the stat that is next.
struct Between {
    moment: Moment,
    next: Option<usize>,
}

impl Match {
    /// Names the stat, and puts first the mismatches that arose in its turn.
    pub(super) fn blame(&self, difference: &mut Difference) -> Result<(), OpenError> {
        let Some((&last, earlier)) = difference.turns.split_last() else { return Ok(()) };
        let mut pair = self.pair(difference.start)?;
        earlier.iter().for_each(|&turn| _ = pair.take(turn));
        let [a, b] = [&mut pair.leader, &mut pair.follower.game].map(|game| steps(game, last));
        // Starting a game or leaving it is no stat's doing.
        let is_playing = |step: Option<&Between>| Some(step?.moment.state.as_ref()?.playing);
        if is_playing(a.first()) != is_playing(a.last()) {
            return Ok(());
        }
        for (index, (after_a, after_b)) in a.iter().zip(&b).enumerate().skip(1) {
            let so_far = self.judge([&after_a.moment, &after_b.moment]);
            let has_arisen = |mismatch: &Mismatch| {
                so_far.iter().any(|early| {
                    early.field == mismatch.field && early.subject.is(&mismatch.subject)
                })
            };
            // An engine that stops early differs from one that goes on.
            let has_parted = (index + 1 == a.len()) != (index + 1 == b.len());
            if has_parted || difference.mismatches.iter().any(has_arisen) {
                let Between { moment, next } = &a[index - 1];
                difference.during =
                    moment.state.as_ref().zip(*next).and_then(|(state, next)| state.actor(next));
                difference
                    .mismatches
                    .sort_by_cached_key(|each| each.field != Field::ENGINE && !has_arisen(each));
                break;
            }
        }
        Ok(())
    }
}

/// From the rest that the game is at, to the next.
fn steps(game: &mut Game, turn: Turn) -> Vec<Between> {
    let between = |game: &mut Game, rest| {
        let next = game.probe().ok().and_then(|probe| probe.acting(game.machine().memory()));
        let moment = Moment::of(game, rest);
        // In a pause only the player acts.
        let is_paused = moment.state.as_ref().is_some_and(|state| state.paused);
        Between { moment, next: if is_paused { Some(0) } else { next } }
    };
    game.watch(&[Landmark::Turn]);
    let mut steps = vec![between(game, Ok(Rest::Cycle))];
    // At a boundary, the engine has yet to go back to the first stat.
    let stats = steps[0].moment.state.as_ref().map_or(0, |state| state.stats.len());
    steps[0].next = steps[0].next.map(|next| if next < stats { next } else { 0 });
    let rest = take_turn(game, turn, |game, event| {
        if matches!(event, zztbox_game::Event::Passed(_)) && steps.len() < MOST_STEPS {
            steps.push(between(game, Ok(Rest::Cycle)));
        }
    });
    steps.push(between(game, rest));
    steps
}
