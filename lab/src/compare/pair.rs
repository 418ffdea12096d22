//! Two engines, turn by turn.

use zztbox_dos::Config;
use zztbox_game::opening::{OpenError, Plan, Start, Warm};
use zztbox_game::probe::Unprobed;
use zztbox_game::script::{self, Step};
use zztbox_game::{Fault, Game, Rest, Rules};
use zztbox_roms::catalogue::Family;

use super::following::{Follow, History};
use super::mismatch::{Judge, Mismatch};
use super::{Difference, Outcome, Verdict};
use crate::field::Field;
use crate::{Moment, Turn};

/// Two engines with one game, ready to start on any board.
pub struct Match {
    warm: [Warm; 2],
    pub(super) family: Family,
    pub(super) seed: u32,
    pub(super) ignored: Vec<Field>,
    pub compared: Vec<Field>,
    /// Why a side cannot be probed. If either cannot, both are watched from outside.
    pub unprobed: [Option<Unprobed>; 2],
}

impl Match {
    pub fn new(sides: [(&Plan, &Config); 2], seed: u32, ignored: Vec<Field>) -> Self {
        let warm_up = |from_outside| {
            let rules = Rules { seed: Some(seed), lockstep: true, from_outside, records: false };
            let [a, b] = sides.map(|(plan, config)| move || plan.warm_up(rules, config));
            <[Warm; 2]>::from(rayon::join(a, b))
        };
        let mut warm = warm_up(false);
        let states = warm.each_ref().map(Warm::state);
        let mut compared = vec![Field::SCREEN, Field::SIDEBAR, Field::TONES];
        if let [Ok(a), Ok(b)] = &states {
            let of_b = Field::held_by(b);
            let shared = Field::held_by(a).into_iter().filter(|field| of_b.contains(field));
            compared = shared.chain([Field::SCREEN, Field::TONES]).collect();
        } else {
            warm = warm_up(true);
        }
        compared.retain(|field| !ignored.contains(field));
        Self {
            warm,
            family: sides[0].0.family(),
            seed,
            ignored,
            compared,
            unprobed: states.map(Result::err),
        }
    }

    pub fn play_script(&self, steps: &[Step]) -> Result<Outcome, OpenError> {
        let mut pair = self.pair(None)?;
        let unfinished = pair.follower.follow_script(&mut pair.leader, steps);
        let cycles = pair.follower.cycles;
        Ok(self.outcome(cycles, unfinished.map_or_else(|| self.verdict(pair), Ok)?))
    }

    pub(super) fn outcome(&self, cycles: u64, verdict: Verdict) -> Outcome {
        Outcome { cycles, compared: self.compared.clone(), left_out: Vec::new(), verdict }
    }

    /// Both at their title screens.
    pub(super) fn pair(&self, start: Option<Start>) -> Result<Pair<'_>, OpenError> {
        let [mut leader, mut game] = [self.warm[0].start(start)?, self.warm[1].start(start)?];
        let (history, own) = (History::start(&mut leader), Moment::after(&mut game, None));
        let mismatches = self.judge([history.now(), &own]);
        let follower = Follower {
            rules: self,
            start,
            game,
            own,
            history,
            mismatches,
            turns: Vec::new(),
            cycles: 0,
        };
        Ok(Pair { leader, follower })
    }

    pub(super) fn judge(&self, moments: [&Moment; 2]) -> Vec<Mismatch> {
        Judge::new(self.family, &self.ignored).moments(moments)
    }

    pub(super) fn verdict(&self, pair: Pair) -> Result<Verdict, OpenError> {
        let Follower { start, own, history, mismatches, turns, cycles, .. } = pair.follower;
        let leaders = history.now();
        if mismatches.is_empty() {
            return Ok(leaders.rest.clone().err().map_or(Verdict::Same, Verdict::BothFailed));
        }
        // A state is not whole in an engine that has failed.
        let state = if leaders.rest.is_ok() { &leaders.state } else { &own.state };
        let mut difference = Difference {
            screens: [Some(leaders.screen.clone()), Some(own.screen.clone())],
            script: Some(script::write(&turns, self.family)),
            turns,
            start,
            ..Difference::new(mismatches, state.as_ref(), cycles)
        };
        difference.history = history.into_moments();
        self.blame(&mut difference)?;
        Ok(Verdict::Different(Box::new(difference)))
    }
}

#[derive(Clone)]
pub(super) struct Pair<'a> {
    pub leader: Game,
    pub follower: Follower<'a>,
}

impl Pair<'_> {
    /// False once they differ, or have failed.
    pub fn take(&mut self, turn: Turn) -> bool {
        if !self.follower.is_over() {
            self.follower.lead(&mut self.leader, turn);
        }
        !self.follower.is_over()
    }

    /// The leading engine's.
    pub fn now(&self) -> &Moment {
        self.follower.history.now()
    }
}

/// The second engine, which is given whatever key the first was.
#[derive(Clone)]
pub(super) struct Follower<'a> {
    rules: &'a Match,
    start: Option<Start>,
    pub game: Game,
    own: Moment,
    history: History,
    pub mismatches: Vec<Mismatch>,
    turns: Vec<Turn>,
    cycles: u64,
}

impl Follow for Follower<'_> {
    fn is_over(&self) -> bool {
        !self.mismatches.is_empty() || self.own.rest.is_err()
    }

    fn follow(&mut self, leader: &mut Game, rest: Result<Rest, Fault>) {
        let turn = self.history.add(leader, rest);
        self.turns.push(turn);
        self.own = Moment::after(&mut self.game, turn);
        self.mismatches = self.rules.judge([self.history.now(), &self.own]);
        let is_cycle = self.own.rest == Ok(Rest::Cycle) || self.own.state.is_none();
        self.cycles += u64::from(is_cycle && !self.is_over());
    }
}
