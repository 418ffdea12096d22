//! `zztbox shot`.

use std::process::ExitCode;

use anyhow::{Context, Result};
use rayon::prelude::*;
use zztbox_devices::video::Screen;
use zztbox_game::opening::{Start, Warm};
use zztbox_game::script::{Action, Failure, Player};
use zztbox_game::{Game, Rules};

use crate::capture::{Crop, Framing};
use crate::cli::Shot;
use crate::compare::DEFAULT_SEED;
use crate::screen_file::ScreenFile;
use crate::{opening, progress, report, run};

const PLAYER_GLYPH: u8 = 2;
/// The player blinks in a pause, and is gone for less than this many cycles.
const BLINK: u32 = 3;

pub fn shot(options: Shot) -> Result<ExitCode> {
    let single =
        (!options.all_boards).then(|| ScreenFile::new(options.output.clone())).transpose()?;
    let (plan, config) =
        opening::plan_from(&opening::source(Some(&options.game))?, &options.options)?;
    let framing = Framing { crop: options.framing.crop.or(Some(Crop::Board)), ..options.framing };
    let rules = Rules { seed: options.options.seed.or(Some(DEFAULT_SEED)), ..Rules::default() };
    let write = |file: &ScreenFile, game: &mut Game, plays| match draw(game, plays) {
        Ok(screen) => {
            file.write_at(framing.cropped(screen, plan.family()), &framing).map(|()| None)
        }
        Err(failure) => run::explain(failure, game).map(Some),
    };
    if let Some(file) = single {
        let plays =
            options.options.board.is_some_and(|board| board > 0) && !options.options.as_title;
        let finding = write(&file, &mut plan.start_under(rules, &config), plays)?;
        return Ok(finding.map_or(ExitCode::SUCCESS, report::finding));
    }

    let boards = Vec::from_iter((0..=u16::MAX).zip(plan.board_sizes()));
    std::fs::create_dir_all(&options.output)
        .with_context(|| options.output.display().to_string())?;
    let (warm, bar): (Warm, _) =
        (plan.warm_up(rules, &config), progress::bar("Drawing boards", boards.len()));
    let each = |&(board, size): &(u16, Option<_>)| {
        let file = ScreenFile::new(options.output.join(format!("{board:03}.{}", options.format)))?;
        let finding = match size {
            Some(_) => write(
                &file,
                &mut warm.start(Some(Start { board, as_title: board == 0 }))?,
                board > 0,
            )?,
            None => Some("the file ends too early".into()),
        };
        bar.inc(1);
        Ok(finding.map(|finding| format!("board {board}: {finding}")))
    };
    let findings = boards.par_iter().with_max_len(1).map(each).collect::<Result<Vec<_>>>()?;
    drop(bar);
    Ok(findings
        .into_iter()
        .flatten()
        .fold(ExitCode::SUCCESS, |_, finding| report::finding(finding)))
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
