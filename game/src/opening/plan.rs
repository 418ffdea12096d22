//! Everything that has been chosen for a game, ready to start any number of times.

use std::sync::Arc;

use jiff::SignedDuration;
use zztbox_devices::Time;
use zztbox_dos::Config;
use zztbox_dos::drive::{Name, Path};
use zztbox_roms::catalogue::Family;
use zztbox_roms::{Engine, Engines};

use super::looks::{Dressing, Search};
use super::placed::{Placed, Start};
use super::shelf::Shelf;
use super::source::{Kind, Source};
use super::{Choices, OpenError, batch, engine, world};
use crate::files::{Files, Folder, MOST_LISTED};
use crate::probe::Unprobed;
use crate::script::Player;
use crate::startup::Launch;
use crate::state::State;
use crate::{Controller, Game, Rules};

/// Weave writes up to 13 KB through a stray pointer at 0167Fh, which must miss its own code. An
/// engine with EMS can spare the room.
const LOAD_SEGMENT_ABOVE_STRAY_WRITES: u16 = 0x0800;

/// ZZT times its first cycle by its own count of ticks, and the next by the seconds of the clock.
/// These are far from any such count, so the change cannot look like no time at all.
const LOCKSTEP_SECONDS: SignedDuration = SignedDuration::from_secs(30);
const LONGEST_WARM_UP: Time = Time::from_millis(60_000);

#[derive(Clone)]
pub struct Plan {
    pub files: Files,
    pub(super) launch: Launch,
    /// What was chosen, in one line, if there was anything to choose.
    pub summary: Option<String>,
    pub engine: Arc<Engine>,
    /// What to call the engine.
    pub label: String,
    pub uses_ems: bool,
    pub(super) world: Option<Placed>,
}

impl Plan {
    pub fn new(
        source: &Source,
        choices: &Choices,
        engines: &dyn Engines,
    ) -> Result<Self, OpenError> {
        let is_package = source.kind == Kind::Package;
        let mut shelf = Shelf::new(source.files.clone(), is_package)?;
        let mut engine = choices
            .engine
            .as_deref()
            .map(|text| engine::named(text, &mut shelf, engines))
            .transpose()?;
        if source.kind == Kind::Engine {
            let chosen = engine.map_or_else(|| engine::installed(None, false, engines), Ok)?;
            shelf = engines_own_worlds(source, &chosen)?;
            engine = Some(chosen);
        }

        let batches = batch::read_all(&mut shelf);
        let mut world = world::choose(&mut shelf, source, choices, &batches)?;
        let wants_fork =
            world.as_ref().is_some_and(|world| engine::is_for_fork(&world.found, &shelf));
        let engine = match (engine, &world) {
            (Some(engine), _) => engine,
            (None, Some(world)) => {
                match engine::own(&world.found, world.file.family, &mut shelf, &batches, is_package)
                {
                    Some(own) => own,
                    None => engine::installed(Some(world.file.family), wants_fork, engines)?,
                }
            }
            (None, None) => engine::installed(None, false, engines)?,
        };
        let uses_ems = engine.uses_ems();
        let family = engine
            .traits
            .map(|traits| traits.family)
            .or(world.as_ref().map(|world| world.file.family))
            .unwrap_or(Family::Zzt);

        let directory = world.as_ref().map_or(Path::ROOT, |world| world.found.directory.clone());
        let mut dressing = Dressing::chosen(choices, &mut shelf, &directory)?;
        if let Some(world) = &mut world {
            if world.file.family != family {
                let cause = format!(
                    "it is for {}, which {} does not play",
                    world.file.family.original().title,
                    engine.label
                );
                return Err(OpenError::unusable(&world.found.long_name, cause));
            }
            let search = Search {
                world: &world.found,
                engine: engine.engine.program,
                batches: &batches,
                is_package,
                engine_loads_its_own: uses_ems,
            };
            dressing.find_rest(choices, &mut shelf, &search);
        }

        if wants_fork && !uses_ems {
            dressing.notes.push("though its CFG file suggests that it is for Weave".into());
        }
        let hints = Arc::new(engine.hints(choices)?);
        let summary = summary(&shelf, world.as_ref(), &engine, &dressing, is_package);
        engine.place(&mut shelf, &directory, engines);
        world::gather(&mut shelf, &directory);
        let was_named = !is_package || choices.world.is_some();
        let world = world.map(|world| world.place(&mut shelf, was_named));
        let (title, restores) = match &world {
            Some(save) if save.is_saved_game => (save.file.stored_name(), save.path.name()),
            world => (world.as_ref().and_then(|world| world.path.name()), None),
        };

        let Dressing { looks, before, .. } = dressing;
        let launch = Launch {
            controller: Controller::default(),
            directory,
            looks,
            before,
            engine: command_line(engine.engine.program, title, family, &choices.arguments),
            family,
            hints,
            restores,
        };
        shelf.files.is_for_engine = true;
        let mut plan = Self {
            files: shelf.files,
            launch,
            summary,
            engine: Arc::new(engine.engine),
            label: engine.label,
            uses_ems,
            world,
        };
        if let (Some(board), Some(world)) = (choices.board, &mut plan.world) {
            *world = world.starting(Start { board, as_title: choices.as_title })?;
            world.put(&mut plan.files);
        }
        Ok(plan)
    }

    /// The game's first [`Rest`](crate::Rest) is its title screen, or the saved game restored.
    pub fn start(&self, config: &Config) -> Game {
        self.start_under(Rules::default(), config)
    }

    pub fn start_under(&self, rules: Rules, config: &Config) -> Game {
        let mut config = config.clone();
        if self.uses_ems {
            config.load_segment = config.load_segment.max(LOAD_SEGMENT_ABOVE_STRAY_WRITES);
        }
        if rules.lockstep {
            // An engine that cannot be probed takes its seed from the time of day.
            let minutes = rules.seed.filter(|_| rules.from_outside).unwrap_or(0) % (24 * 60);
            let delay = SignedDuration::from_mins(minutes.into()) + LOCKSTEP_SECONDS;
            config.start = config.start.saturating_add(delay);
        }
        let mut game = Game::new(&config, self.files.clone());
        game.rules = rules;
        game.launch_engine(self.launch.clone(), &config);
        game
    }

    /// Does once what starting on any board has in common.
    pub fn warm_up(&self, rules: Rules, config: &Config) -> Warm {
        let cold = || self.start_under(rules, config);
        let mut game = cold();
        let world = self.world.clone();
        let is_warm = world
            .as_ref()
            .is_some_and(|world| game.run_until_it_reads(&world.path, LONGEST_WARM_UP));
        Warm { game: if is_warm { game } else { cold() }, world }
    }

    pub fn set_controller(&mut self, controller: Controller) {
        self.launch.controller = controller;
    }

    pub fn family(&self) -> Family {
        self.launch.family
    }

    /// What the user calls it.
    pub fn world_name(&self) -> Option<&str> {
        self.world.as_ref().map(|world| &world.long_name[..])
    }

    pub fn restores_saved_game(&self) -> bool {
        self.launch.restores.is_some()
    }

    /// Each board's size in the file; `None` for one that the file ends before.
    pub fn board_sizes(&self) -> Vec<Option<usize>> {
        self.world.as_ref().map(Placed::board_sizes).unwrap_or_default()
    }

    pub fn start_board(&self) -> u16 {
        self.world.as_ref().map_or(0, |world| world.file.start_board())
    }
}

/// An engine that has started, and has yet to read its world.
#[derive(Clone)]
pub struct Warm {
    game: Game,
    world: Option<Placed>,
}

impl Warm {
    /// Tells whether it can be probed, and what its states will hold.
    pub fn state(&self) -> Result<State, Unprobed> {
        self.game.state().or_else(|_| {
            let mut game = self.game.clone();
            _ = Player::start(&mut game, drop);
            game.state()
        })
    }

    /// Runs as the plan's own game would, or as one whose [`Choices`] had this start.
    pub fn start(&self, start: Option<Start>) -> Result<Game, OpenError> {
        let mut game = self.game.clone();
        if let (Some(start), Some(world)) = (start, &self.world) {
            world.starting(start)?.put(&mut game.files);
        }
        Ok(game)
    }
}

/// Each engine has a folder of its own, since their saved games differ.
fn engines_own_worlds(source: &Source, chosen: &engine::Chosen) -> Result<Shelf, OpenError> {
    let mut files = source.files.clone();
    files.folder = files.folder.map(|_| Folder::planned(&source.saves.join(&chosen.label)));
    for (&name, contents) in chosen
        .engine
        .files
        .iter()
        .filter(|(name, _)| Engine::is_world(name) || name.extension() == b"CFG")
    {
        files.provide(&Path::ROOT, name, contents.clone().into());
    }
    let has_none = chosen.engine.worlds().next().is_none() && chosen.plays(Family::Zzt);
    if let Some((name, make)) = source.spare_world.filter(|_| has_none) {
        files.provide(&Path::ROOT, name, make().into());
    }
    Ok(Shelf::new(files, false)?)
}

fn command_line(program: Name, world: Option<Name>, family: Family, more: &[String]) -> Vec<u8> {
    // Super ZZT has its editor only if asked.
    let editor = (family == Family::SuperZzt).then(|| b"/E".to_vec());
    [program]
        .into_iter()
        .chain(world)
        .map(Name::to_bytes)
        .chain(editor)
        .chain(more.iter().map(|argument| argument.clone().into_bytes()))
        .collect::<Vec<_>>()
        .join(&b' ')
}

fn summary(
    shelf: &Shelf,
    world: Option<&world::Chosen>,
    engine: &engine::Chosen,
    dressing: &Dressing,
    is_package: bool,
) -> Option<String> {
    let worlds = shelf.found.iter().filter(|file| file.has_extension(world::WORLDS)).count();
    let mut notes = dressing.notes.clone();
    notes.extend(
        (worlds > MOST_LISTED)
            .then(|| format!("only the {MOST_LISTED} newest of {worlds} worlds in its list")),
    );
    let name = world.map_or("no world", |world| &world.found.long_name);
    let among =
        if is_package && worlds > 1 { format!(" (one of {worlds} worlds)") } else { String::new() };
    let is_news = !notes.is_empty() || !among.is_empty() || engine.is_shipped || engine.uses_ems();
    notes.insert(0, format!("playing {name}{among} on {}", engine.label));
    is_news.then(|| notes.join(", "))
}
