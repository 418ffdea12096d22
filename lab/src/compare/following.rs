//! What the second side of a comparison has in common, whether it is an engine or a trace.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use zztbox_game::script::{Failure, Observer, Player, Step};
use zztbox_game::{Event, Fault, Game, Rest};

use super::Verdict;
use crate::moment::{fault_of, take_turn};
use crate::{Moment, Turn};

const HISTORY: usize = 8;

pub(super) trait Follow {
    /// The leading engine has taken a turn.
    fn follow(&mut self, leader: &mut Game, rest: Result<Rest, Fault>);
    fn is_over(&self) -> bool;

    fn lead(&mut self, leader: &mut Game, turn: Turn) {
        let rest = take_turn(leader, turn, |_, _| {});
        self.follow(leader, rest);
    }

    /// Gives a verdict only if it is the script that cannot go on.
    fn follow_script(&mut self, leader: &mut Game, steps: &[Step]) -> Option<Verdict>
    where
        Self: Sized,
    {
        for step in steps {
            if self.is_over() {
                break;
            }
            match (Player { game: leader, observer: Following(self) }).perform(&step.action) {
                Ok(()) | Err(Failure::Stopped) => {}
                Err(failure @ (Failure::GaveUp | Failure::NotProbed(_))) => {
                    return Some(Verdict::Unfinished(step.clone(), failure));
                }
                Err(failure) => {
                    let fault = fault_of(&failure, leader);
                    self.follow(leader, Err(fault));
                }
            }
        }
        None
    }
}

struct Following<'a, F>(&'a mut F);

impl<F: Follow> Observer for Following<'_, F> {
    fn notice(&mut self, leader: &mut Game, event: Event) -> ControlFlow<()> {
        match event {
            Event::Rest(rest) => self.0.follow(leader, Ok(rest)),
            Event::RanWild(fault) => self.0.follow(leader, Err(fault)),
            _ => {}
        }
        if self.0.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The leading engine's last moments, each with the turn that led to it.
#[derive(Clone)]
pub(super) struct History(VecDeque<(Turn, Moment)>);

impl History {
    /// Runs a game that has just been launched to its first rest.
    pub fn start(leader: &mut Game) -> Self {
        let first = Moment::after(leader, None);
        leader.take_presses();
        Self([(None, first)].into())
    }

    /// Gives the turn that it took.
    pub fn add(&mut self, leader: &mut Game, rest: Result<Rest, Fault>) -> Turn {
        let turn = leader.take_presses().first().map(|press| press.stroke);
        if self.0.len() > HISTORY {
            self.0.pop_front();
        }
        self.0.push_back((turn, Moment::of(leader, rest)));
        turn
    }

    pub fn now(&self) -> &Moment {
        &self.0.back().expect("a history starts with a moment").1
    }

    pub fn into_moments(self) -> Vec<(Turn, Moment)> {
        self.0.into()
    }
}
