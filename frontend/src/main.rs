//! The `zztbox` command.

mod behaviours;
mod check;
mod cli;
mod command_line;
mod compare;
mod download;
mod engines;
mod exec;
mod opening;
mod output_file;
mod progress;
mod report;
mod run;
mod screen_file;
mod settings;
mod sound;
mod text_file;
mod window;
mod write_back;

use std::process::ExitCode;

use clap::Parser;

use cli::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        None => window::play(cli.play),
        Some(Command::Engine(command)) => engines::manage(command),
        Some(Command::Exec(options)) => exec::exec(options),
        Some(Command::Run(options)) => run::run(*options),
        Some(Command::Compare(options)) => compare::compare(*options),
        Some(Command::Check(options)) => check::check(*options),
        Some(Command::Behaviours(options)) => behaviours::run(options),
        Some(Command::Saves { game }) => opening::print_saves(game),
    };
    result.unwrap_or_else(report::failure)
}
