//! What happens in a recording: its cycles, its boards and its score.

use zztbox_devices::Time;

use crate::probe::Landmark;
use crate::state::Text;
use crate::{Event, Game, Rest};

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
