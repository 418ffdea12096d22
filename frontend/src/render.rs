//! `zztbox render`.

use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::{Result, ensure};
use zztbox_devices::Time;
use zztbox_game::clock;
use zztbox_game::{Game, Rules};

use crate::capture::{Format, Take};
use crate::cli::Render;
use crate::{opening, progress, recording_file, report, run, signals};

const STEPS: usize = 1000;
const INTERRUPTED: u8 = 130;

pub fn render(options: Render) -> Result<ExitCode> {
    Format::of(&options.output)?.require_tools()?;
    let steps = options.script.steps()?;
    let (mut game, start, finding) = if recording_file::is_recording(&options.input) {
        ensure!(
            steps.is_none(),
            "{}: a recording has had its input, so there is no use for a script",
            options.input.display()
        );
        (Game::replay(recording_file::read(&options.input)?), Time::ZERO, None)
    } else {
        let (plan, config) =
            opening::plan_from(&opening::source(Some(&options.input))?, &options.options)?;
        ensure!(
            steps.is_some(),
            "{}: give what to film with --do, such as \"wait 10s\"",
            options.input.display()
        );
        plan.summary.iter().for_each(report::say);
        let mut game = plan.start_under(
            Rules { seed: options.options.seed, records: true, ..Rules::default() },
            &config,
        );
        let (start, finding) = run::perform(&mut game, &steps.unwrap_or_default())?;
        (game, start, finding)
    };
    let end = game.recording().map_or(start, |recording| recording.end);
    let span =
        start + options.from.unwrap_or_default()..options.to.map_or(end, |to| end.min(start + to));
    ensure!(
        span.start < span.end,
        "nothing lies between --from and --to; the whole is {} long",
        clock::show(end - start)
    );

    // Caught, so that the unfinished file is removed.
    let is_interrupted = signals::catch()?;
    let bar = progress::bar("Rendering", STEPS);
    let progress = |done: f64| {
        bar.set_position((done * STEPS as f64) as u64);
        ensure!(!is_interrupted.load(Ordering::Relaxed), "interrupted");
        Ok(())
    };
    let take = Take {
        game: &mut game,
        span,
        framing: options.framing,
        frame_rate: options.fps,
        progress: &progress,
    };
    match take.write(&options.output) {
        Err(_) if is_interrupted.load(Ordering::Relaxed) => Ok(INTERRUPTED.into()),
        written => written.map(|()| finding.map_or(ExitCode::SUCCESS, report::finding)),
    }
}
