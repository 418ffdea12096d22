//! Looking for differences with random play.

use std::collections::BTreeMap;

use rayon::prelude::*;
use zztbox_game::Fault;
use zztbox_game::opening::{OpenError, Start};

use super::following::Follow;
use super::{Difference, Match, Outcome, Verdict};
use crate::ration::Ration;
use crate::wanderer::{DUPLICATOR_PATIENCE, Wanderer, steps_onto_outputs};

/// Bounds the work on a board that ends each attempt at once.
const MOST_ATTEMPTS: usize = 200;
/// Shrinking is the slow part, and the first few are what a maintainer reads.
const MOST_SHRUNK: usize = 20;

#[derive(Default)]
pub struct Exploration {
    pub cycles: u64,
    /// Those on which the player could not unpause, which were run as title boards.
    pub run_as_title: Vec<u16>,
    /// Those that never ended a cycle, even so.
    pub not_run: Vec<u16>,
    /// By board. Both engines failed alike there.
    pub failures: Vec<(u16, Fault)>,
    pub found: Vec<Found>,
}

/// One kind of difference.
pub struct Found {
    pub difference: Box<Difference>,
    /// All that were started on and showed it.
    pub boards: Vec<u16>,
}

impl Match {
    /// Plays from where the game starts, and again after each death.
    pub fn play_at_random(&self, cycles: u64, plays: bool) -> Result<Outcome, OpenError> {
        self.wander(None, plays, cycles)
    }

    /// Plays each of these boards. `progress` is told of each board and each difference that is
    /// done, with how many there are now known to be.
    pub fn explore(
        &self,
        starts: &[Option<Start>],
        cycles: u64,
        progress: impl Fn(usize) + Sync,
    ) -> Result<Exploration, OpenError> {
        let visit = |&start: &Option<Start>| {
            let mut as_title = start.is_some_and(|start| start.as_title);
            let mut outcome = self.wander(start, !as_title, cycles)?;
            let is_stuck = matches!(outcome.verdict, Verdict::Stuck);
            if let Some(start) = start.filter(|_| is_stuck && !as_title) {
                as_title = true;
                outcome = self.wander(Some(Start { as_title, ..start }), false, cycles)?;
            }
            progress(starts.len());
            Ok((start.map_or(0, |start| start.board), is_stuck && as_title, outcome))
        };
        let visits: Vec<_> =
            starts.par_iter().with_max_len(1).map(visit).collect::<Result<_, OpenError>>()?;

        let mut exploration = Exploration::default();
        let mut kinds = BTreeMap::<_, Found>::new();
        for (board, was_stuck, outcome) in visits {
            exploration.cycles += outcome.cycles;
            exploration.run_as_title.extend(was_stuck.then_some(board));
            match outcome.verdict {
                Verdict::BothFailed(fault) => exploration.failures.push((board, fault)),
                Verdict::Different(difference) => {
                    let mut found = Found { difference, boards: Vec::new() };
                    let kind = found.difference.kind();
                    if let Some(earlier) = kinds.remove(&kind) {
                        found.boards = earlier.boards;
                        if earlier.difference.turns.len() <= found.difference.turns.len() {
                            found.difference = earlier.difference;
                        }
                    }
                    found.boards.push(board);
                    kinds.insert(kind, found);
                }
                Verdict::Stuck => exploration.not_run.push(board),
                Verdict::Same | Verdict::Unfinished(..) => {}
            }
        }

        let mut found = Vec::from_iter(kinds.into_values());
        found.sort_by_key(|found| (std::cmp::Reverse(found.boards.len()), found.boards[0]));
        let total = starts.len() + found.len();
        let shrink = |(rank, Found { difference, boards })| {
            let difference = if rank < MOST_SHRUNK { self.shrink(difference)? } else { difference };
            progress(total);
            Ok(Found { difference, boards })
        };
        exploration.found = found
            .into_par_iter()
            .enumerate()
            .with_max_len(1)
            .map(shrink)
            .collect::<Result<_, OpenError>>()?;
        Ok(exploration)
    }

    /// With a `start`, it begins again soon after the player leaves that board.
    fn wander(&self, start: Option<Start>, plays: bool, cycles: u64) -> Result<Outcome, OpenError> {
        let mut first = self.pair(start)?;
        let has_started = first.now().state.as_ref().is_some_and(|state| state.playing);
        if plays && !has_started {
            first.take(Some(first.leader.play_key()));
        }
        let (mut played, mut failure) = (0, None);
        let board = start.map(|start| start.board);
        let mut wanderer =
            Wanderer::new(u64::from(self.seed) << 16 | u64::from(board.unwrap_or(0)));
        let steps = first.now().state.as_ref().map(steps_onto_outputs).unwrap_or_default();
        for attempt in 0..MOST_ATTEMPTS {
            let (mut pair, step) = (first.clone(), steps.get(attempt).copied());
            wanderer.start_again(step);
            let most = step.map_or(cycles, |_| DUPLICATOR_PATIENCE);
            let mut ration = Ration::new(most.min(cycles - played), board);
            let mut goes_on = !pair.follower.is_over();
            while goes_on && let Ok(rest) = pair.now().rest {
                let turn = wanderer.next_turn(rest, pair.now().state.as_ref());
                let now = pair.take(turn).then_some(pair.now());
                goes_on = now.is_some_and(|now| {
                    now.rest
                        .as_ref()
                        .is_ok_and(|&rest| ration.allows_more(rest, now.state.as_ref()))
                });
            }
            played += ration.cycles_played;
            match self.verdict(pair)? {
                Verdict::Different(difference) => {
                    return Ok(self.outcome(played, Verdict::Different(difference)));
                }
                Verdict::BothFailed(fault) => _ = failure.get_or_insert(fault),
                _ => {}
            }
            if played >= cycles || played == 0 && step.is_none() {
                break;
            }
        }
        let agreement = if played == 0 { Verdict::Stuck } else { Verdict::Same };
        Ok(self.outcome(played, failure.map_or(agreement, Verdict::BothFailed)))
    }
}

impl Difference {
    /// What differences with one cause are likely to share.
    fn kind(&self) -> (Option<String>, crate::field::Field) {
        let first = &self.mismatches[0];
        let element =
            self.during.as_ref().map(|actor| &actor.element[..]).or(first.subject.element());
        (element.map(String::from), first.field)
    }
}
