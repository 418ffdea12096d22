//! The `zztbox` command.

mod behaviours;
mod capture;
mod check;
mod cli;
mod command_line;
mod compare;
mod download;
mod engines;
mod exec;
mod export_web;
mod opening;
mod output_file;
mod packaging;
mod play;
mod preferences;
mod progress;
mod recording_file;
mod render;
mod report;
mod run;
mod screen_file;
mod session;
mod settings;
mod shot;
mod signals;
mod sound;
mod terminal;
mod text_file;
mod verify;
mod window;
mod write_back;
mod zeta;

use std::process::ExitCode;

use clap::Parser;

use cli::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        None => play::play(cli.play),
        Some(Command::Engine(command)) => engines::manage(command),
        Some(Command::Exec(options)) => exec::exec(options),
        Some(Command::Run(options)) => run::run(*options),
        Some(Command::Replay(options)) if options.verify => verify::verify(&options),
        Some(Command::Replay(options)) => play::replay(*options),
        Some(Command::Render(options)) => render::render(*options),
        Some(Command::Shot(options)) => shot::shot(*options),
        Some(Command::ExportWeb(options)) => export_web::export(&options),
        Some(Command::Compare(options)) => compare::compare(*options),
        Some(Command::Check(options)) => check::check(*options),
        Some(Command::Behaviours(options)) => behaviours::run(options),
        Some(Command::Completions { shell }) => packaging::print_completions(shell),
        Some(Command::PackageFiles { folder }) => packaging::write_files(&folder),
        Some(Command::Saves { game }) => opening::print_saves(game),
    };
    result.unwrap_or_else(report::failure)
}
