//! What a session is to play.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use jiff::ZonedDateTime;
use zztbox_dos::Config;
use zztbox_game::files::Folder;
use zztbox_game::opening::OpenError;
use zztbox_game::{Controller, Game, Rules, Time};
use zztbox_roms::Engine;
use zztbox_roms::catalogue::Family;

use super::states::States;
use super::transport::Transport;
use crate::cli::{GameChoice, GameOptions, Museum};
use crate::output_file::OutputFile;
use crate::preferences::{Preferences, Setting};
use crate::{opening, recording_file, report, verify};

#[derive(Clone)]
pub struct Launcher {
    pub choice: GameChoice,
    pub museum: Museum,
    /// For the first game's recording.
    pub record: Option<PathBuf>,
    /// Past the title screen.
    pub plays: bool,
    pub resumes: bool,
    pub watches: bool,
}

pub struct Started {
    pub game: Game,
    pub name: String,
    /// The engine that is missing, if the game is only the welcome program.
    pub needed: Option<Family>,
    pub news: Option<String>,
    pub states: Option<States>,
    pub transport: Option<Transport>,
}

impl Started {
    fn new(game: Game, name: &str, news: Option<String>) -> Self {
        Self { game, name: name.into(), needed: None, news, states: None, transport: None }
    }
}

impl Launcher {
    pub fn new(choice: GameChoice, museum: Museum) -> Self {
        Self { choice, museum, record: None, plays: false, resumes: false, watches: false }
    }

    /// Of the options, only the PC carries over to another game.
    pub fn for_game(&self, path: PathBuf) -> Self {
        let options = GameOptions { pc: self.choice.options.pc.clone(), ..GameOptions::default() };
        Self::new(GameChoice { path: Some(path), options }, self.museum.clone())
    }

    pub fn start(&self, preferences: &Preferences) -> Result<Started> {
        if let Some(path) =
            self.choice.path.as_deref().filter(|path| recording_file::is_recording(path))
        {
            return replay(path);
        }
        let (mut plan, config) = match opening::plan(&self.choice) {
            Err(error) if let Some(&OpenError::NeedsEngine(family)) = error.downcast_ref() => {
                return self.welcome(family);
            }
            planned => planned?,
        };
        self.record.as_deref().map(OutputFile::create).transpose()?;
        let name = plan.world_name().unwrap_or(&plan.label).to_owned();
        let states = plan.files.folder.as_ref().map(|folder| States::new(folder.path(), &name));
        if let Some(folder) = &mut plan.files.folder {
            require_writable(folder)?;
            folder.keeps_previous = true;
        }
        plan.summary.iter().for_each(report::say);
        plan.set_controller(match preferences.word(Setting::Controller) {
            "mouse" => Controller::Mouse,
            "joystick" => Controller::Joystick,
            _ => Controller::Keyboard,
        });
        let rules = Rules { seed: self.choice.options.seed, records: true, ..Rules::default() };
        let game =
            plan.start_under(rules, &Config { start: ZonedDateTime::now().datetime(), ..config });
        Ok(Started { states, ..Started::new(game, &name, plan.summary) })
    }

    pub fn has_board(&self, board: u16) -> bool {
        let mut choice = self.choice.clone();
        choice.options.board = Some(board);
        opening::plan(&choice).is_ok()
    }

    fn welcome(&self, family: Family) -> Result<Started> {
        require_writable(&Folder::planned(&opening::source(self.choice.path.as_deref())?.saves))?;
        let news = (family != Family::Zzt)
            .then(|| format!("This game needs {}, which Enter downloads", family.original().title));
        Ok(Started {
            needed: Some(family),
            ..Started::new(Game::welcome(&self.choice.options.pc.config()?), "", news)
        })
    }
}

/// Playing it through once finds its boards, and makes seeking quick.
fn replay(path: &Path) -> Result<Started> {
    let recording = recording_file::read(path)?;
    let truncation = recording
        .is_truncated
        .then(|| "This recording is truncated; it plays as far as it goes".to_owned());
    let mut game = Game::replay(recording);
    let survey = verify::survey(&mut game, |_, _| Ok(()))?;
    let news = survey.went_wrong(&game).inspect(|failure| report::say(failure)).or(truncation);
    let end = survey.outcome.map_or(Time::ZERO, |outcome| outcome.good_until);
    game.seek(game.ready_since().min(end))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Started { transport: Some(Transport::new(survey, end)), ..Started::new(game, &name, news) })
}

/// Better to hear of it now than after an hour's play.
fn require_writable(folder: &Folder) -> Result<()> {
    folder.make_ready().map_err(|error| anyhow!("{error}: games could not be saved in this folder"))
}

/// The engine in a dropped file, unless that is a game. An EXE is always meant as an engine.
pub fn as_bare_engine(path: &Path) -> Option<Result<Engine>> {
    let engine = Engine::open(path);
    let is_program =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"));
    (is_program || engine.as_ref().is_ok_and(Engine::has_only_its_own_worlds)).then(|| Ok(engine?))
}
