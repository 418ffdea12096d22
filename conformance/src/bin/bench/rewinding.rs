//! Snapshots and seeking, which have no command of their own.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use zztbox_conformance::suite;
use zztbox_game::opening::Choices;
use zztbox_game::script::{self, Player};
use zztbox_game::{Config, FONTS, Profile, Rules, Time};
use zztbox_lab::reel;

use crate::{median, wandering};

fn millis<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn time(folder: &Path) -> Result<()> {
    std::fs::write(folder.join("REEL.ZZT"), reel::reel())?;
    let runs = [
        ("TOWN.ZZT", wandering(3600)),
        ("TOWN.ZZT", "wait 36000s".into()),
        ("REEL.ZZT", "play; down; wait 45s".into()),
        ("CROWD.ZZT", "wait 600s".into()),
    ];
    for (world, steps) in runs {
        let plan = suite::plan(&folder.join(world), &Choices::default())?;
        let mut game = plan.start_under(
            Rules { records: true, ..Rules::default() },
            &Config::new(Profile::Modern, FONTS),
        );
        let mut player = Player::start(&mut game, drop)?;
        script::parse(&steps)?.iter().try_for_each(|step| player.perform(&step.action))?;

        let (machine, end) = (game.machine(), game.machine().now());
        let earlier = machine.snapshot(None);
        let snapshot = median((0..99).map(|_| millis(|| machine.snapshot(earlier.as_ref()))));
        let picture = median((0..99).map(|_| millis(|| machine.screen().picture())));
        let megabytes = game.rewind_size() as f64 / 1e6;
        let seeks = Vec::from_iter((0..200).map(|index| {
            millis(|| game.seek(Time(end.0 / 997 * (index * 389 % 997))).expect("it replays"))
        }));
        let longest = seeks.iter().copied().fold(0.0, f64::max);
        println!(
            "{world:9} {:5} s: rewind {megabytes:4.1} MB, snapshot {snapshot:.3} ms, picture {picture:.2} ms, seek {:.1} ms and at most {longest:.1}",
            end.0 / Time::SECOND.0,
            median(seeks),
        );
    }
    Ok(())
}
