//! A recording's keys, as a script for engines in lockstep.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use zztbox_game::Game;
use zztbox_game::script::{self, Step};

use crate::{recording_file, verify};

/// With the seed that its first game was played with.
pub fn steps(path: &Path) -> Result<(Vec<Step>, Option<u32>)> {
    let (mut turns, mut seed, mut has_begun) = (Vec::new(), None, false);
    let mut game = Game::replay(recording_file::read(path)?);
    game.keep_no_keyframes();
    let survey = verify::survey(&mut game, |game, _| {
        let presses = game.take_presses();
        if std::mem::replace(&mut has_begun, true) {
            turns.extend(presses.first().is_none_or(|first| !first.began_cycle).then_some(None));
            turns.extend(presses.iter().map(|press| Some(press.stroke)));
        }
        seed = seed.or(game
            .start_seed()
            .filter(|_| game.glance().is_some_and(|(_, is_played, _)| is_played)));
        Ok(())
    })?;
    if let Some(failure) = survey.went_wrong(&game) {
        bail!("{}: {failure}", path.display());
    }
    ensure!(!turns.is_empty(), "{}: no game cycle is seen in it", path.display());
    Ok((script::parse(&script::write(&turns, game.family()))?, seed))
}
