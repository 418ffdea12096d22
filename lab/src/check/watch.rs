//! One run of one board, and what is noticed in it.

use zztbox_game::opening::Start;
use zztbox_game::probe::Landmark;
use zztbox_game::state::{Stat, State, element};
use zztbox_game::{Event, Game, Rest, script};

use super::{Finding, Problem, size};
use crate::Turn;
use crate::moment::take_turn;
use crate::ration::Ration;
use crate::wanderer::Wanderer;

/// With fewer free than this, shots and messages soon fail.
const FEW_STATS: usize = 5;

#[derive(Clone)]
pub(super) struct Watch {
    game: Game,
    pub start: Option<Start>,
    largest_board: usize,
    turns: Vec<Turn>,
    /// `None` once the engine has failed.
    rest: Option<Rest>,
    pub state: Option<State>,
    pub cycles: u64,
    pub findings: Vec<Finding>,
    /// The last board that was seen to be too large.
    oversized: Option<u16>,
}

/// A duplicator has changed the board in its own turn.
struct Departure {
    index: usize,
    from: u16,
    /// The stat with its index on the new board, as that was opened.
    victim: Option<Stat>,
}

impl Watch {
    /// Runs a game that has just been launched until its board is on the screen.
    pub fn start(mut game: Game, start: Option<Start>, largest_board: usize) -> Self {
        game.watch(&[Landmark::BoardOpening, Landmark::BoardOpened]);
        let mut watch = Self {
            game,
            start,
            largest_board,
            turns: Vec::new(),
            rest: None,
            state: None,
            cycles: 0,
            findings: Vec::new(),
            oversized: start.map(|start| if start.as_title { 0 } else { start.board }),
        };
        watch.take(None);
        watch.turns.clear();
        watch.cycles = 0;
        if watch.rest.is_some() && start.is_some_and(|start| !start.as_title) {
            watch.take(Some(watch.game.play_key()));
        }
        watch.count_stats();
        // One that was too large in the file has been reported.
        let is_oversized = |state: &State| size::of(state) > largest_board;
        watch.oversized.take_if(|_| !watch.state.as_ref().is_some_and(is_oversized));
        watch
    }

    pub fn play(&mut self, cycles: u64, wanderer: &mut Wanderer) {
        let mut ration = Ration::new(cycles, None);
        while let Some(rest) = self.rest {
            self.take(wanderer.next_turn(rest, self.state.as_ref()));
            if !self.rest.is_some_and(|rest| ration.allows_more(rest, self.state.as_ref())) {
                break;
            }
        }
    }

    fn take(&mut self, turn: Turn) {
        self.turns.push(turn);
        let mut departure = None;
        let rest =
            take_turn(&mut self.game, turn, |game, event| _ = follow(game, event, &mut departure));
        self.rest = rest.map_err(|fault| self.note(Problem::Fault(fault))).ok();
        self.state = self.game.state().ok().filter(|_| self.rest.is_some());
        self.cycles += u64::from(
            self.rest == Some(Rest::Cycle) || self.rest.is_some() && self.state.is_none(),
        );
        let Some(state) = &self.state else { return };
        let koopo = departure.and_then(|departure| departure.damage(state));
        let (board, size) = (state.board, size::of(state));
        koopo.into_iter().for_each(|problem| self.note(problem));
        if size > self.largest_board
            && self.cycles > 0
            && self.oversized.replace(board) != Some(board)
        {
            self.note(Problem::Grew { board, size, most: self.largest_board });
        }
    }

    fn count_stats(&mut self) {
        let most = self.game.most_stats();
        let stored = |state: &State| state.stats.iter().skip(1).filter(|stat| stat.y > 0).count();
        if let Some((count, most)) = self.state.as_ref().map(stored).zip(most)
            && count + FEW_STATS > most
        {
            let boards = Vec::from_iter(self.start.map(|start| start.board));
            self.findings.push(Finding { boards, ..Problem::Crowded { count, most }.into() });
        }
    }

    fn note(&mut self, problem: Problem) {
        self.findings.push(Finding {
            problem,
            boards: Vec::from_iter(self.start.map(|start| start.board)),
            way: Some((self.start, script::write(&self.turns, self.game.family()))),
        });
    }
}

fn follow(game: &Game, event: Event, departure: &mut Option<Departure>) -> Option<()> {
    let Event::Passed(landmark) = event else { return None };
    let state = game.state().ok()?;
    if landmark == Landmark::BoardOpened {
        let departure = departure.as_mut()?;
        departure.victim = state.stats.get(departure.index).cloned();
    } else if departure.is_none() && !state.paused {
        let index = game.probe().ok()?.acting(game.machine().memory())?;
        let is_duplicator = state.stats.get(index)?.element == element::DUPLICATOR;
        *departure = is_duplicator.then_some(Departure { index, from: state.board, victim: None });
    }
    None
}

impl Departure {
    fn damage(self, state: &State) -> Option<Problem> {
        let (before, after) = (self.victim?, state.stats.get(self.index)?);
        let is_damaged = state.board != self.from
            && (before.x, before.y) == (after.x, after.y)
            && (before.p1, before.cycle) != (after.p1, after.cycle);
        is_damaged.then_some(Problem::Koopo {
            from: self.from,
            board: state.board,
            victim: state.actor(self.index)?,
            p1: [before.p1, after.p1],
            cycle: [before.cycle, after.cycle],
        })
    }
}
