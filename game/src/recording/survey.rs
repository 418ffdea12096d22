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
    opened: Time,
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
    /// Give each of the game's later events to [`Self::notice`].
    pub fn start(game: &mut Game) -> Self {
        game.watch(&[Landmark::BoardOpened]);
        Self::default()
    }

    pub fn notice(&mut self, game: &Game, event: &Event) {
        match event {
            Event::Passed(Landmark::BoardOpened) => self.opened = game.machine().now(),
            Event::Rest(Rest::Cycle) => {
                self.cycles += 1;
                self.look(game);
            }
            Event::ReplayEnded(_) => self.look(game),
            _ => {}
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

    /// For a game whose replay has ended with this `result`.
    pub fn verdict(&self, game: &Game, result: Result<(), Departure>) -> Value {
        let now = game.machine().now();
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
            "verified": result.is_ok(),
            "error": result.err().map(|departure| departure.to_string()),
            "truncated": game.recording().is_some_and(|recording| recording.is_truncated),
            "length": clock::seconds(now),
            "cycles": self.cycles,
            "score": self.score,
            "checksum": format!("{:016x}", game.machine().checksum()),
            "boards": Vec::from_iter(self.stays(now).map(board)),
        })
    }

    pub fn went_wrong(&self, game: &Game, departure: Departure) -> String {
        let [time, good] = [game.machine().now(), game.last_checksum()].map(clock::show);
        let cycle = self.cycles;
        format!(
            "the replay goes wrong at {time}, in cycle {cycle}: {departure}. It was right at {good}"
        )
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
