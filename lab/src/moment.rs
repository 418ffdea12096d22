//! A turn, and what can be seen after it.

use std::ops::ControlFlow;

use zztbox_devices::signal::Wave;
use zztbox_devices::video::Screen;
use zztbox_game::script::{Failure, Observer, Player};
use zztbox_game::state::State;
use zztbox_game::{Cause, Event, Fault, Game, Rest, Stroke};

/// The key that the engine is given, if any.
pub type Turn = Option<Stroke>;

#[derive(Clone)]
pub struct Moment {
    pub rest: Result<Rest, Fault>,
    /// `None` for an engine that cannot be probed.
    pub state: Option<State>,
    pub screen: Screen,
    /// The speaker's tones since the last moment, as timer divisors.
    pub tones: Vec<i64>,
}

impl Moment {
    pub fn of(game: &mut Game, rest: Result<Rest, Fault>) -> Self {
        Self { rest, state: game.state().ok(), screen: game.machine().screen(), tones: tones(game) }
    }

    /// Takes a turn. A game that has just been launched comes to its title screen.
    pub fn after(game: &mut Game, turn: Turn) -> Self {
        let rest = take_turn(game, turn, |_, _| {});
        Self::of(game, rest)
    }
}

/// A wild jump is a fault, even if the engine might come back. `passed` is given other events.
pub(crate) fn take_turn(
    game: &mut Game,
    turn: Turn,
    passed: impl FnMut(&mut Game, Event),
) -> Result<Rest, Fault> {
    let result = Player { game, observer: UntilWild(passed) }.turn(turn);
    result.map_err(|failure| fault_of(&failure, game))
}

pub(crate) fn fault_of(failure: &Failure, game: &Game) -> Fault {
    failure.fault(game).or(game.fault().cloned()).unwrap_or(Cause::Exit(u8::MAX).into())
}

struct UntilWild<F>(F);

impl<F: FnMut(&mut Game, Event)> Observer for UntilWild<F> {
    fn notice(&mut self, game: &mut Game, event: Event) -> ControlFlow<()> {
        if matches!(event, Event::RanWild(_)) {
            return ControlFlow::Break(());
        }
        self.0(game, event);
        ControlFlow::Continue(())
    }
}

/// In order and without their times, which depend on the engine's speed. The first call starts the
/// log.
pub(crate) fn tones(game: &mut Game) -> Vec<i64> {
    let changes = game.take_sound().into_iter().map(|change| change.signal);
    let waves = changes.map(|signal| signal.then.map_or(signal.wave, |(_, next)| next));
    let mut tones: Vec<_> = waves
        .filter_map(|wave| match wave {
            Wave::Periodic { period, .. } => Some(period),
            _ => None,
        })
        .collect();
    tones.dedup();
    tones
}
