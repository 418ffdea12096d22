//! `zztbox engine`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use zztbox_roms::{Engine, Engines, Store, catalogue};

use crate::cli::EngineCommand;
use crate::download::download;
use crate::report;

pub fn manage(command: EngineCommand) -> Result<ExitCode> {
    match command {
        EngineCommand::Add { path, name } => install(&Engine::open(&path)?, name)?,
        EngineCommand::Get { name, museum } => {
            let style = ProgressStyle::with_template("{bar:40} {bytes} of {total_bytes}")?;
            let bar = ProgressBar::no_length().with_style(style);
            let engine = download(&name, &museum, |received, total| {
                bar.set_length(total.unwrap_or(received));
                bar.set_position(received);
            });
            bar.finish_and_clear();
            install(&engine?, None)?;
        }
        EngineCommand::List => list()?,
        EngineCommand::Remove { name } => {
            Store::in_data_folder()?.remove(&name)?;
            writeln!(io::stdout(), "Removed {name}")?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn install(engine: &Engine, name: Option<String>) -> Result<()> {
    let (store, name) = (Store::in_data_folder()?, name.unwrap_or_else(|| engine.default_name()));
    store.install(&name, engine)?;
    Ok(writeln!(io::stdout(), "Installed {name}: {}", describe(&store.open(&name)?))?)
}

fn list() -> Result<()> {
    let store = Store::in_data_folder()?;
    let names = store.names()?;
    if names.is_empty() {
        report::say(
            "no engine is installed; run `zztbox engine get zzt`, or `zztbox engine add PATH`",
        );
    }
    let width = names.iter().map(String::len).max().unwrap_or(0);
    for name in names {
        let description = store.open(&name).map_or_else(
            |error| report::one_line(format_args!("damaged: {error}")),
            |engine| describe(&engine),
        );
        writeln!(io::stdout(), "{name:width$}  {description}")?;
    }
    Ok(())
}

fn describe(engine: &Engine) -> String {
    let title = engine.known().map_or("not in the catalogue", |known| known.title);
    let worlds = match engine.worlds().count() {
        0 => "no worlds".into(),
        1 => "1 world".into(),
        count => format!("{count} worlds"),
    };
    format!(
        "{title} ({}, SHA-256 {}, {worlds})",
        engine.program,
        &catalogue::sha256(engine.executable())[..12]
    )
}
