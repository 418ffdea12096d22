//! A trace beside an engine, or beside another trace.

use std::collections::VecDeque;

use zztbox_dos::Config;
use zztbox_game::opening::Plan;
use zztbox_game::script::Step;
use zztbox_game::state::Value;
use zztbox_game::{Fault, Game, Rest, Rules};
use zztbox_roms::catalogue::Family;

use super::following::{Follow, History};
use super::mismatch::{Judge, Mismatch, conduct};
use super::{Difference, Error, Outcome, Verdict};
use crate::field::{Field, Named, Part, View};
use crate::trace::{Input, Reader, TraceError};

/// These follow the timer, so they agree only in lockstep.
const TIMED: [&str; 2] = ["sound", "world.board_time"];
const ENDED: &str = "the trace has ended";

/// The engine is side A. Without `steps`, the trace gives the keys. `seed` is used where the trace
/// gives none.
pub fn engine_with_trace(
    (plan, config): (&Plan, &Config),
    trace: Reader,
    steps: Option<&[Step]>,
    seed: u32,
    ignored: Vec<Field>,
) -> Result<Outcome, Error> {
    let rules =
        Rules { seed: trace.start_seed().or(Some(seed)), lockstep: true, ..Rules::default() };
    let mut game = plan.start_under(rules, config);
    let history = History::start(&mut game);
    let held = Field::held_by(&game.state()?);
    let ignored = with_timed(ignored, &[&trace]);
    let mut follower = Follower {
        trace,
        family: plan.family(),
        ignored,
        is_told_keys: steps.is_none(),
        keys_left: VecDeque::new(),
        history,
        cycles: 0,
        mismatches: Vec::new(),
        error: None,
    };
    let unfinished = match steps {
        Some(steps) => follower.follow_script(&mut game, steps),
        None => follower.give_keys(&mut game).map(|()| None)?,
    };
    let Follower { trace, ignored, history, cycles, mismatches, error, .. } = follower;
    error.map_or(Ok(()), Err)?;
    let mut difference = Difference::new(mismatches, history.now().state.as_ref(), cycles);
    difference.screens[0] = Some(history.now().screen.clone());
    difference.history = history.into_moments();
    let verdict = unfinished.unwrap_or_else(|| verdict(difference));
    outcome(held, &[&trace], &ignored, cycles, verdict)
}

pub fn trace_with_trace(
    [mut a, mut b]: [Reader; 2],
    family: Family,
    ignored: Vec<Field>,
) -> Result<Outcome, Error> {
    let ignored = with_timed(ignored, &[&a, &b]);
    let have_keys =
        [&a, &b].iter().all(|trace| trace.line.as_ref().is_some_and(|line| line.keys.is_some()));
    let (mut judge, mut cycles) = (Judge::new(family, &ignored), 0);
    while a.line.is_some() || b.line.is_some() {
        if let (Some(first), Some(second)) = (&a.line, &b.line) {
            let keys =
                [first, second].map(|line| describe(line.keys.as_deref().unwrap_or_default()));
            if have_keys && keys[0] != keys[1] {
                judge.found.push(Mismatch::in_words(Field::KEYS, keys));
            }
            judge.states([&a, &b], None);
        } else {
            let words =
                [&a, &b].map(|trace| trace.line.as_ref().map_or(ENDED, |_| "goes on").into());
            judge.found.push(Mismatch::in_words(Field::ENGINE, words));
        }
        if !judge.found.is_empty() {
            break;
        }
        cycles += 1;
        a.advance()?;
        b.advance()?;
    }
    let cycle = [&a, &b].into_iter().find_map(|trace| trace.line.as_ref()?.cycle);
    let board =
        Part::Top.fields().zip(a.values(Part::Top)).find_map(|(field, value)| match value {
            Some(Value::Number(board)) if field.name == "board" => board.try_into().ok(),
            _ => None,
        });
    let verdict = verdict(Difference {
        board,
        ..Difference::new(judge.found, None, cycle.unwrap_or(cycles))
    });
    outcome(Field::of_state().collect(), &[&a, &b], &ignored, cycles, verdict)
}

fn with_timed(mut ignored: Vec<Field>, traces: &[&Reader]) -> Vec<Field> {
    if traces.iter().any(|trace| !trace.is_in_lockstep()) {
        ignored.extend(TIMED.into_iter().flat_map(str::parse::<Named>).flat_map(|named| named.0));
    }
    ignored
}

fn describe(keys: &[Input]) -> String {
    let keys = if keys.is_empty() { &[Input::None] } else { keys };
    Vec::from_iter(keys.iter().map(Input::to_string)).join(", ")
}

fn verdict(difference: Difference) -> Verdict {
    if difference.mismatches.is_empty() {
        Verdict::Same
    } else {
        Verdict::Different(Box::new(difference))
    }
}

/// Agreeing on nothing is no agreement.
fn outcome(
    fields: Vec<Field>,
    traces: &[&Reader],
    ignored: &[Field],
    cycles: u64,
    verdict: Verdict,
) -> Result<Outcome, Error> {
    let is_compared = |field: &Field| {
        !ignored.contains(field) && traces.iter().all(|trace| trace.fields.contains(field))
    };
    let (compared, left_out): (Vec<_>, _) = fields.into_iter().partition(is_compared);
    if matches!(verdict, Verdict::Same) {
        if cycles == 0 {
            return Err(traces[0].error("the script ends before this line's cycle does").into());
        }
        if compared.iter().all(|field| field.to_string() == "cycle") {
            return Err(traces[0].error("there was no field to compare").into());
        }
    }
    Ok(Outcome { cycles, compared, left_out, verdict })
}

/// Compares each of the engine's cycles with a line.
struct Follower {
    trace: Reader,
    family: Family,
    ignored: Vec<Field>,
    is_told_keys: bool,
    /// Of the current line's.
    keys_left: VecDeque<Input>,
    history: History,
    cycles: u64,
    mismatches: Vec<Mismatch>,
    error: Option<TraceError>,
}

impl Follower {
    fn give_keys(&mut self, game: &mut Game) -> Result<(), TraceError> {
        if self.trace.line.as_ref().is_some_and(|line| line.keys.is_none()) {
            return Err(self
                .trace
                .error("it has no `keys`, so give the input with --do or --script"));
        }
        while !self.is_over()
            && let Some(line) = self.trace.line.clone()
        {
            self.keys_left = line.keys.unwrap_or_default().into();
            let cycles = self.cycles;
            while self.cycles == cycles && !self.is_over() {
                let turn = self.keys_left.pop_front().and_then(|input| input.turn(game));
                self.lead(game, turn);
            }
        }
        Ok(())
    }
}

impl Follow for Follower {
    fn is_over(&self) -> bool {
        !self.mismatches.is_empty() || self.error.is_some()
    }

    fn follow(&mut self, game: &mut Game, rest: Result<Rest, Fault>) {
        self.history.add(game, rest);
        let now = self.history.now();
        let parted = |words: &str| {
            vec![Mismatch::in_words(Field::ENGINE, [conduct(&now.rest), words.into()])]
        };
        match (&now.rest, &now.state, &self.trace.line) {
            (Ok(Rest::Waiting { .. }), ..) if !self.is_told_keys || !self.keys_left.is_empty() => {}
            (Ok(Rest::Cycle), ..) if !self.keys_left.is_empty() => {
                self.mismatches = parted("takes another key")
            }
            // A trace may start later than the script does.
            (Ok(Rest::Cycle), Some(state), Some(line))
                if !self.is_told_keys && self.cycles == 0 && line.cycle > Some(state.cycle) => {}
            (Ok(Rest::Cycle), Some(state), Some(_)) => {
                let mut judge = Judge::new(self.family, &self.ignored);
                judge.states([state, &self.trace], Some(state));
                self.mismatches = judge.found;
                if self.mismatches.is_empty() {
                    self.cycles += 1;
                    self.error = self.trace.advance().err();
                    game.rules.seed = self.trace.start_seed().or(game.rules.seed);
                }
            }
            (.., line) => {
                self.mismatches = parted(line.as_ref().map_or(ENDED, |_| "ends the cycle"))
            }
        }
    }
}
