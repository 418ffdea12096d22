//! `zztbox GAME` and `zztbox replay`: a session, in a window or in the terminal.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::cli::{Display, GameChoice, Museum, Play, Replay};
use crate::preferences::{Preferences, Setting};
use crate::session::{Launcher, Prepared};
use crate::{recording_file, signals, terminal, window};

pub fn play(mut options: Play) -> Result<ExitCode> {
    options.zeta.apply(&mut options.game)?;
    let launcher = Launcher {
        record: options.record,
        plays: options.play,
        resumes: options.resume,
        watches: options.watch,
        ..Launcher::new(options.game, options.museum)
    };
    show(launcher, &options.display)
}

pub fn replay(options: Replay) -> Result<ExitCode> {
    if !recording_file::is_recording(&options.file) {
        recording_file::read(&options.file)?;
    }
    let choice = GameChoice { path: Some(options.file), ..GameChoice::default() };
    show(Launcher::new(choice, Museum::default()), &options.display)
}

fn show(launcher: Launcher, display: &Display) -> Result<ExitCode> {
    let mut preferences = Preferences::load()?;
    display.volume.into_iter().for_each(|volume| preferences.set_for_now(Setting::Volume, volume));
    let started = launcher.start(&preferences)?;
    let prepared = Prepared { started, launcher, preferences, is_ending: signals::catch()? };
    if let Some(event_loop) = (!display.terminal).then(window::connect).flatten() {
        return window::show(prepared, event_loop, display);
    }
    let lack = if display.terminal {
        "this is not a terminal"
    } else {
        "there is no display to open a window on, and no terminal"
    };
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "{lack}; `zztbox run` needs none"
    );
    terminal::show(prepared)
}
