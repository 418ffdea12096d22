//! What happens in a recording: its cycles, its boards and its score.

use serde_json::{Value, json};
use zztbox_devices::Time;

use super::Departure;
use crate::probe::Landmark;
use crate::state::Text;
use crate::{Event, Game, Rest, clock};

/// Going back this soon after an arrival goes to the board before.
const JUST_ARRIVED: Time = Time::from_millis(1500);

#[derive(Clone, Default)]
pub struct Survey {
    pub cycles: u64,
    pub splits: Vec<Split>,
    /// Of the last game that was played.
    pub score: Option<i16>,
    /// Once the replay has ended.
    pub outcome: Option<Outcome>,
    opened: Time,
}

#[derive(Clone, Copy)]
pub struct Outcome {
    pub departure: Option<Departure>,
    /// How far it plays right.
    pub good_until: Time,
}

/// An arrival on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    pub time: Time,
    pub board: u16,
    pub name: Text,
    /// False for the title screen.
    pub is_played: bool,
}

impl Survey {
    /// From now on, let only [`Self::run`] run the game.
    pub fn start(game: &mut Game) -> Self {
        game.watch(&[Landmark::BoardOpened]);
        Self::default()
    }

    /// To the next rest. `None` if the time, or the replay's end, comes first.
    pub fn run(&mut self, game: &mut Game, until: Time) -> Option<Rest> {
        loop {
            match game.run(until) {
                Event::Passed(Landmark::BoardOpened) => self.opened = game.machine().now(),
                Event::Rest(rest) => {
                    self.cycles += u64::from(rest == Rest::Cycle);
                    self.look(game);
                    return Some(rest);
                }
                Event::ReplayEnded(result) => {
                    self.look(game);
                    let good_until = result.map_or(game.last_checksum(), |()| game.machine().now());
                    self.outcome = Some(Outcome { departure: result.err(), good_until });
                    return None;
                }
                Event::TimeReached => return None,
                _ => {}
            }
        }
    }

    pub fn split_at(&self, time: Time) -> Option<&Split> {
        self.splits.iter().rfind(|split| split.time <= time)
    }

    /// A moment at which the board before this one, or this one, has just been drawn.
    pub fn previous_board(&self, now: Time) -> Time {
        self.split_at(now - JUST_ARRIVED).map_or(Time::ZERO, |split| split.time) + Time::TICK
    }

    pub fn next_board(&self, now: Time) -> Option<Time> {
        self.splits.iter().find(|split| split.time > now).map(|split| split.time + Time::TICK)
    }

    /// Each split, and how long it lasts in a replay that ends at `end`.
    pub fn stays(&self, end: Time) -> impl Iterator<Item = (&Split, Time)> {
        let ends = self.splits.iter().skip(1).map(|split| split.time).chain([end]);
        self.splits.iter().zip(ends).map(|(split, end)| (split, end - split.time))
    }

    /// For a game that is where its replay ended.
    pub fn verdict(&self, game: &Game) -> Value {
        let now = game.machine().now();
        let departure = self.outcome.and_then(|outcome| outcome.departure);
        let board = |(split, stay): (&Split, Time)| {
            json!({
                "time": clock::seconds(split.time),
                "stay": clock::seconds(stay),
                "board": split.board,
                "name": split.name.to_string(),
                "playing": split.is_played,
            })
        };
        json!({
            "verified": self.outcome.is_some() && departure.is_none(),
            "error": departure.map(|departure| departure.to_string()),
            "truncated": game.recording().is_some_and(|recording| recording.is_truncated),
            "length": clock::seconds(now),
            "cycles": self.cycles,
            "score": self.score,
            "checksum": format!("{:016x}", game.machine().checksum()),
            "boards": Vec::from_iter(self.stays(now).map(board)),
        })
    }

    /// The same in words, unless all went well.
    pub fn went_wrong(&self, game: &Game) -> Option<String> {
        let (departure, cycle) = (self.outcome?.departure?, self.cycles);
        let [time, good] = [game.machine().now(), self.outcome?.good_until].map(clock::show);
        Some(format!(
            "the replay goes wrong at {time}, in cycle {cycle}: {departure}. It was right at {good}"
        ))
    }

    /// The engine opens boards that it never shows, so one counts only once it is seen at rest.
    fn look(&mut self, game: &Game) {
        let Some((board, is_played, score)) = game.glance() else { return };
        self.score = is_played.then_some(score).or(self.score);
        if self.splits.last().is_none_or(|last| (last.board, last.is_played) != (board, is_played))
        {
            let name = game.state().map(|state| state.board_info.name).unwrap_or_default();
            self.splits.push(Split { time: self.opened, board, name, is_played });
        }
    }
}
