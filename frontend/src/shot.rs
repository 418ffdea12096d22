//! `zztbox shot`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use rayon::prelude::*;
use zztbox_devices::video::Screen;
use zztbox_game::opening::{Plan, Start};
use zztbox_game::script::{Action, Failure, Player};
use zztbox_game::{Config, Game, Rules};

use crate::capture::{Crop, Framing};
use crate::cli::Shot;
use crate::compare::DEFAULT_SEED;
use crate::screen_file::ScreenFile;
use crate::{opening, progress, report, run};

const PLAYER_GLYPH: u8 = 2;
/// The player blinks in a pause, and is gone for less than this many cycles.
const BLINK: u32 = 3;

pub fn shot(shot: Shot) -> Result<ExitCode> {
    let findings = if shot.all_boards { all_worlds(&shot)? } else { one_board(&shot)? };
    Ok(findings.into_iter().fold(ExitCode::SUCCESS, |_, finding| report::finding(finding)))
}

fn rules(shot: &Shot) -> Rules {
    Rules { seed: shot.options.seed.or(Some(DEFAULT_SEED)), ..Rules::default() }
}

fn one_board(shot: &Shot) -> Result<Vec<String>> {
    let file = ScreenFile::new(shot.output.clone())?;
    let (plan, config) = opening::plan_from(&opening::source(Some(&shot.game))?, &shot.options)?;
    let plays = shot.options.board.is_some_and(|board| board > 0) && !shot.options.as_title;
    Ok(Vec::from_iter(write(shot, &file, &mut plan.start_under(rules(shot), &config), plays)?))
}

/// Of several worlds each has a folder, and one that cannot be opened does not stop the rest.
fn all_worlds(shot: &Shot) -> Result<Vec<String>> {
    let (source, worlds) = opening::each_world(&shot.game, &shot.options)?;
    if let [only] = &worlds[..] {
        return all_boards(shot, opening::plan_from(&source, only)?, &shot.output);
    }
    let mut findings = Vec::new();
    for options in &worlds {
        let name = options.settings.world.clone().unwrap_or_default();
        let folder = shot.output.join(name.replace(['\\', '/', ':'], "-"));
        let own = match opening::plan_from(&source, options) {
            Ok(opened) => all_boards(shot, opened, &folder)?,
            Err(error) => vec![format!("{error:#}")],
        };
        findings.extend(own.iter().map(|finding| format!("{name}: {finding}")));
    }
    Ok(findings)
}

fn all_boards(shot: &Shot, (plan, config): (Plan, Config), folder: &Path) -> Result<Vec<String>> {
    let boards = Vec::from_iter((0..=u16::MAX).zip(plan.board_sizes()));
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let warm = plan.warm_up(rules(shot), &config);
    let bar = progress::bar("Drawing boards", boards.len());
    let each = |&(board, size): &(u16, Option<_>)| {
        let file = ScreenFile::new(folder.join(format!("{board:03}.{}", shot.format)))?;
        let start = Some(Start { board, as_title: board == 0 });
        let finding = match size {
            Some(_) => write(shot, &file, &mut warm.start(start)?, board > 0)?,
            None => Some("the file ends too early".into()),
        };
        bar.inc(1);
        Ok(finding.map(|finding| format!("board {board}: {finding}")))
    };
    let findings = boards.par_iter().with_max_len(1).map(each).collect::<Result<Vec<_>>>()?;
    Ok(findings.into_iter().flatten().collect())
}

/// Tells what became of an engine that could not draw it.
fn write(shot: &Shot, file: &ScreenFile, game: &mut Game, plays: bool) -> Result<Option<String>> {
    let framing = Framing { crop: shot.framing.crop.or(Some(Crop::Board)), ..shot.framing };
    match draw(game, plays) {
        Ok(screen) => {
            file.write_at(framing.cropped(screen, game.family()), &framing).map(|()| None)
        }
        Err(failure) => run::explain(failure, game).map(Some),
    }
}

/// The board before any stat has acted.
fn draw(game: &mut Game, plays: bool) -> Result<Screen, Failure> {
    let mut player = Player::start(game, drop)?;
    if plays {
        player.perform(&Action::Play)?;
    }
    let first = player.game.machine().screen();
    if !player.game.state().map_or(plays, |state| state.paused) {
        return Ok(first);
    }
    let players =
        |screen: &Screen| screen.cells.iter().filter(|cell| cell.character == PLAYER_GLYPH).count();
    player.perform(&Action::WaitCycles(BLINK))?;
    let second = player.game.machine().screen();
    Ok(if players(&second) > players(&first) { second } else { first })
}
