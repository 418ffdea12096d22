//! What the window is to play.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use jiff::ZonedDateTime;
use zztbox_dos::Config;
use zztbox_game::files::Folder;
use zztbox_game::opening::OpenError;
use zztbox_game::{Game, Rules};
use zztbox_roms::Engine;
use zztbox_roms::catalogue::Family;

use crate::cli::{GameChoice, GameOptions, Museum};
use crate::{opening, report};

pub struct Launcher {
    pub choice: GameChoice,
    pub museum: Museum,
}

pub struct Started {
    pub game: Game,
    /// The engine that is missing, if the game is only the welcome program.
    pub needed: Option<Family>,
    pub news: Option<String>,
}

impl Launcher {
    /// Of the options, only the PC carries over to another game.
    pub fn for_game(&self, path: PathBuf) -> Self {
        let options = GameOptions { pc: self.choice.options.pc.clone(), ..GameOptions::default() };
        let choice = GameChoice { path: Some(path), options };
        Self { choice, museum: self.museum.clone() }
    }

    pub fn start(&self) -> Result<Started> {
        let (mut plan, config) = match opening::plan(&self.choice) {
            Err(error) if let Some(&OpenError::NeedsEngine(family)) = error.downcast_ref() => {
                return self.welcome(family);
            }
            planned => planned?,
        };
        if let Some(folder) = &mut plan.files.folder {
            require_writable(folder)?;
            folder.keeps_previous = true;
        }
        plan.summary.iter().for_each(report::say);
        let rules = Rules { seed: self.choice.options.seed, ..Rules::default() };
        let game =
            plan.start_under(rules, &Config { start: ZonedDateTime::now().datetime(), ..config });
        Ok(Started { game, needed: None, news: plan.summary.map(report::one_line) })
    }

    fn welcome(&self, family: Family) -> Result<Started> {
        require_writable(&Folder::planned(&opening::source(self.choice.path.as_deref())?.saves))?;
        let news = (family != Family::Zzt)
            .then(|| format!("This game needs {}, which Enter downloads", family.original().title));
        Ok(Started {
            game: Game::welcome(&self.choice.options.pc.config()?),
            needed: Some(family),
            news,
        })
    }
}

/// Better to hear of it now than after an hour's play.
fn require_writable(folder: &Folder) -> Result<()> {
    folder.make_ready().map_err(|error| anyhow!("{error}: games could not be saved in this folder"))
}

/// The engine in a dropped file, unless that is a game. An EXE is always meant as an engine.
pub fn as_bare_engine(path: &Path) -> Option<Result<Engine>> {
    let engine = Engine::open(path);
    let has_only_its_own_worlds = |engine: &Engine| {
        engine.worlds().all(|world| engine.known().is_some_and(|known| known.came_with(world)))
    };
    let is_program =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"));
    (is_program || engine.as_ref().is_ok_and(has_only_its_own_worlds)).then(|| Ok(engine?))
}
