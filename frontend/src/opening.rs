//! From the command line's GAME and options to a plan, and `zztbox saves`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use zztbox_dos::Config;
use zztbox_game::opening::{Choices, Plan, Source};
use zztbox_lab::reel;
use zztbox_roms::{Store, data_folder};

use crate::cli::{GameChoice, GameOptions};
use crate::settings::Settings;
use crate::text_file;

pub fn plan(choice: &GameChoice) -> Result<(Plan, Config)> {
    plan_from(&source(choice.path.as_deref())?, &choice.options)
}

pub fn plan_from(source: &Source, options: &GameOptions) -> Result<(Plan, Config)> {
    let file = Settings::read(&source.settings)?;
    source.admit_settings(&Settings::default().choices(file.clone()))?;
    let config = options.pc.or(&file.pc).config()?;
    let layout = options.layout.as_ref().map(|path| {
        let name = path.display().to_string();
        text_file::read(path).context(name.clone()).map(|text| (text, name))
    });
    let choices = Choices {
        board: options.board,
        as_title: options.as_title,
        arguments: options.arguments.clone(),
        layout: layout.transpose()?,
        ..options.settings.clone().choices(file)
    };
    Ok((Plan::new(source, &choices, &Store::in_data_folder()?)?, config))
}

/// The options that choose each of a game's worlds.
pub fn each_world(game: &Path, options: &GameOptions) -> Result<(Source, Vec<GameOptions>)> {
    let source = source(Some(game))?;
    let names = if options.settings.world.is_none() { source.worlds()? } else { Vec::new() };
    let choosing = |world| {
        let mut options = options.clone();
        options.settings.world = Some(world);
        options
    };
    let worlds = Vec::from_iter(names.into_iter().map(choosing));
    Ok((source, if worlds.is_empty() { vec![options.clone()] } else { worlds }))
}

pub fn source(path: Option<&Path>) -> Result<Source> {
    let data_folder = data_folder()?;
    Ok(path.map_or_else(
        || Ok(Source::engines_own(&data_folder).or_world(reel::NAME, reel::reel)),
        |path| Source::open(path, &data_folder),
    )?)
}

pub fn print_saves(game: Option<PathBuf>) -> Result<ExitCode> {
    let saves = match game {
        Some(path) => source(Some(&path))?.saves,
        None => plan(&GameChoice::default())?
            .0
            .files
            .folder
            .context("the game has no folder")?
            .path()
            .to_owned(),
    };
    writeln!(io::stdout(), "{}", saves.display())?;
    Ok(ExitCode::SUCCESS)
}
