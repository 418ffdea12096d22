//! An engine with a small world, for a test to play.

use zztbox_devices::Time;
use zztbox_dos::{Config, Profile};
use zztbox_game::opening::{Choices, OpenError, Plan, Source};
use zztbox_game::probe::Unprobed;
use zztbox_game::script::{self, Player};
use zztbox_game::state::State;
use zztbox_game::{Cause, Fault, Game, Rules};
use zztbox_roms::{FONTS, Store};

use crate::moment::{fault_of, tones};
use crate::world::{Board, Position, world};

/// The engine under test.
pub struct Bench {
    engine: String,
    store: Store,
}

#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("the engine cannot be probed: {0}")]
    Unprobed(#[from] Unprobed),
    #[error("{0}")]
    Fault(Fault),
    #[error("`{0}` did not happen")]
    GaveUp(String),
}

/// What a test can change about a run.
#[derive(Clone)]
pub(super) struct Setup {
    pub seed: u32,
    pub lockstep: bool,
    pub config: Config,
    pub argument: Option<&'static str>,
    /// Beside the one that is played.
    pub other_worlds: usize,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            seed: 1,
            lockstep: true,
            config: Config::new(Profile::Modern, FONTS),
            argument: None,
            other_worlds: 0,
        }
    }
}

impl Bench {
    /// `engine` is an installed one, or a path.
    pub fn new(engine: String, store: Store) -> Result<Self, Trouble> {
        let bench = Self { engine, store };
        bench.title(&[], Setup::default())?.state()?;
        Ok(bench)
    }

    /// At the title of a world whose later boards these are.
    pub(super) fn title(&self, boards: &[Board], setup: Setup) -> Result<Stage, Trouble> {
        let title = [Board::with_player((30, 12))];
        let others =
            (0..setup.other_worlds).map(|number| (format!("W{number:04}.ZZT"), world("W", &title)));
        let source =
            Source::in_memory("TEST.ZZT", world("TEST", &[&title, boards].concat()), others);
        let choices = Choices {
            engine: Some(self.engine.clone()),
            arguments: Vec::from_iter(setup.argument.map(String::from)),
            ..Choices::default()
        };
        let mut plan = Plan::new(&source, &choices, &self.store)?;
        plan.files.is_for_engine = false;
        let rules = Rules { seed: Some(setup.seed), lockstep: setup.lockstep, ..Rules::default() };
        let mut stage = Stage { game: plan.start_under(rules, &setup.config) };
        let started = Player::start(&mut stage.game, drop).map(drop);
        started.map_err(|failure| Trouble::Fault(fault_of(&failure, &stage.game)))?;
        Ok(stage)
    }

    /// At cycle 0, with the player one step to the right of where the first board has them.
    pub(super) fn playing(&self, boards: &[Board]) -> Result<Stage, Trouble> {
        self.playing_with(boards, Setup::default())
    }

    pub(super) fn playing_with(&self, boards: &[Board], setup: Setup) -> Result<Stage, Trouble> {
        let mut stage = self.title(boards, setup)?;
        stage.run("play; right")?;
        Ok(stage)
    }
}

pub(super) struct Stage {
    game: Game,
}

impl Stage {
    /// Gives the state afterwards.
    pub fn run(&mut self, steps: &str) -> Result<State, Trouble> {
        for step in script::parse(steps).expect("a test's script is valid") {
            match (Player { game: &mut self.game, observer: drop }).perform(&step.action) {
                Ok(()) => {}
                Err(script::Failure::GaveUp) => return Err(Trouble::GaveUp(step.text)),
                Err(failure) => {
                    return Err(Trouble::Fault(fault_of(&failure, &self.game)));
                }
            }
        }
        self.state()
    }

    /// What went wrong in these steps, even if the engine then went on.
    pub fn fault_in(&mut self, steps: &str) -> Result<Option<Cause>, Trouble> {
        match self.run(steps) {
            Ok(_) => Ok(self.game.fault().map(|fault| fault.cause)),
            Err(Trouble::Fault(fault)) => Ok(Some(fault.cause)),
            Err(trouble) => Err(trouble),
        }
    }

    /// Something of the state after each of so many cycles.
    pub fn each_cycle<T>(
        &mut self,
        cycles: usize,
        look: impl Fn(&State) -> T,
    ) -> Result<Vec<T>, Trouble> {
        (0..cycles).map(|_| self.run("wait 1").map(|state| look(&state))).collect()
    }

    /// The cycles, counted from 1, in which something of the state changed.
    pub fn changes<T: PartialEq>(
        &mut self,
        cycles: usize,
        look: impl Fn(&State) -> T,
    ) -> Result<Vec<usize>, Trouble> {
        let mut looks = vec![look(&self.state()?)];
        looks.extend(self.each_cycle(cycles, look)?);
        Ok((1..=cycles).filter(|&cycle| looks[cycle] != looks[cycle - 1]).collect())
    }

    pub fn state(&self) -> Result<State, Trouble> {
        Ok(self.game.state()?)
    }

    pub fn now(&self) -> Time {
        self.game.machine().now()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.game.machine().screen().text().contains(text)
    }

    /// Whether the speaker makes a tone during these steps.
    pub fn sounds_in(&mut self, steps: &str) -> Result<bool, Trouble> {
        tones(&mut self.game);
        self.run(steps)?;
        Ok(!tones(&mut self.game).is_empty())
    }
}

pub(super) fn player(state: &State) -> Option<Position> {
    state.stats.first().map(|player| (player.x, player.y))
}

pub(super) fn element_at(state: &State, (x, y): Position) -> Option<u8> {
    state.tiles.get(x.into(), y.into()).map(|tile| tile.element)
}
