//! Zeta's ways of starting a game, as zztbox's own options.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use zztbox_dos::Config;
use zztbox_game::opening::split_arguments;

use crate::cli::GameChoice;

const ENGINES: [&str; 2] = ["zzt.exe", "superz.exe"];

#[derive(Args)]
#[command(next_help_heading = "Zeta's flags")]
pub struct Zeta {
    /// As --blink off
    #[arg(short = 'b')]
    bright: bool,
    /// As --before; the last one is the --engine, and its first argument is the GAME
    #[arg(short = 'e', value_name = "COMMAND")]
    execute: Vec<String>,
    /// As --font or --palette, such as -l FONT.CHR or -l palette:pal:COLOURS
    #[arg(short = 'l', value_name = "FILE")]
    load: Vec<String>,
    /// As --memory
    #[arg(short = 'm', value_name = "KB", value_parser = clap::value_parser!(u16).range(64..=1024))]
    memory_kb: Option<u16>,
    /// As --ems, in KB
    #[arg(short = 'M', value_name = "KB")]
    expanded_kb: Option<u32>,
    /// Answer the start-up prompts, as zztbox always does
    #[arg(short = 't')]
    answers: bool,
}

impl Zeta {
    /// Also finds the game that Zeta would, if none is named.
    pub fn apply(&self, choice: &mut GameChoice) -> Result<()> {
        let (settings, pc) = (&mut choice.options.settings, &mut choice.options.pc);
        settings.blink = settings.blink.or(self.bright.then_some(false));
        pc.memory = pc.memory.or(self.memory_kb.map(|kb| kb.min(*Config::MEMORY_RANGE.end())));
        pc.ems = pc.ems.or(self.expanded_kb.map(|kb| kb.div_ceil(1024).min(256) as u16));
        for asset in &self.load {
            let asset = asset.trim_start_matches('!');
            let (kind, file) = match asset.splitn(3, ':').collect::<Vec<_>>()[..] {
                ["charset" | "palette", format, file] => (format, file),
                _ => (asset.rsplit('.').next().unwrap_or_default(), asset),
            };
            match &kind.to_lowercase()[..] {
                "chr" => settings.font = Some(file.into()),
                "pal" | "pld" => settings.palette = Some(file.into()),
                _ => bail!("-l {asset}: the kinds are chr, pal and pld"),
            }
        }
        if let Some((engine, before)) = self.execute.split_last() {
            let (program, arguments) = engine.trim().split_once(' ').unwrap_or((engine.trim(), ""));
            let (world, switches) = split_arguments(arguments);
            settings.before.extend_from_slice(before);
            (settings.engine, choice.options.arguments) = (Some(program.into()), switches);
            choice.path = choice.path.take().filter(|_| world.is_none()).or(Some(".".into()));
            settings.world = settings.world.take().or(world);
        }
        if choice.path.is_none() {
            choice.path = world_with_the_programs_name();
        }
        if choice.path.is_none()
            && settings.engine.is_none()
            && let Some(engine) = find(".".as_ref(), |name| ENGINES.contains(&name))
        {
            match find(".".as_ref(), |name| name.ends_with(".zzt") || name.ends_with(".szt")) {
                Some(_) => choice.path = Some(".".into()),
                None => settings.engine = Some(engine.display().to_string()),
            }
        }
        Ok(())
    }
}

/// This is how authors ship a game that stands alone.
fn world_with_the_programs_name() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let stem = program.file_stem()?.to_str()?.to_lowercase();
    let names = ["zzt", "szt"].map(|extension| format!("{stem}.{extension}"));
    find(program.parent().filter(|_| stem != "zztbox")?, |name| {
        names.iter().any(|wanted| wanted == name)
    })
}

/// `is_wanted` is given names in lower case.
fn find(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.flatten();
    entries
        .filter(|entry| is_wanted(&entry.file_name().to_string_lossy().to_lowercase()))
        .map(|entry| entry.path())
        .max()
}
