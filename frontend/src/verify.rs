//! `zztbox replay --verify`.

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use zztbox_devices::Time;
use zztbox_game::clock;
use zztbox_game::recording::Survey;
use zztbox_game::{Game, Rest};
use zztbox_lab::trace;

use crate::cli::Replay;
use crate::output_file::OutputFile;
use crate::{progress, recording_file, report};

pub fn verify(options: &Replay) -> Result<ExitCode> {
    let recording = recording_file::read(&options.file)?;
    let [state, mut trace_file] = options.output.create()?;
    let mut trace = None;
    let mut game = Game::replay(recording);
    game.keep_no_keyframes();
    let survey = survey(&mut game, |game, rest| {
        match (&mut trace, trace_file.take()) {
            (_, Some(file)) => trace = Some(trace::Writer::new(game, file)),
            (Some(trace), None) => trace.write(game, rest)?,
            (None, None) => {}
        }
        Ok(())
    })?;
    trace.map(trace::Writer::finish).or(trace_file).map_or(Ok(()), OutputFile::finish)?;
    options.output.write_last(&game, state)?;

    let (now, checksum) = (game.machine().now(), format!("{:016x}", game.machine().checksum()));
    let failure = survey.went_wrong(&game);
    if options.json {
        report::print_json(&survey.verdict(&game))?;
    } else if failure.is_none() && !options.output.uses_standard_output() {
        report::print(format_args!("Length    {}", clock::show(now)))?;
        report::print(format_args!("Cycles    {}", survey.cycles))?;
        survey.score.map_or(Ok(()), |score| report::print(format_args!("Score     {score}")))?;
        report::print(format_args!("Checksum  {checksum}"))?;
        for (split, stay) in survey.stays(now) {
            let (time, stay, title) = (
                clock::show(split.time),
                clock::show(stay),
                if split.is_played { "" } else { " (title)" },
            );
            report::print(format_args!(
                "{time:>10} {:>10}  board {:<3} {}{title}",
                format!("+{stay}"),
                split.board,
                split.name
            ))?;
        }
    }
    Ok(failure.map_or(ExitCode::SUCCESS, report::finding))
}

/// Plays a replay to its end, or as far as it goes right.
pub fn survey(
    game: &mut Game,
    mut at_rest: impl FnMut(&mut Game, Rest) -> io::Result<()>,
) -> Result<Survey> {
    const STEP: Time = Time::from_millis(10_000);
    let end = game.recording().map_or(Time::ZERO, |recording| recording.end);
    let bar = progress::bar("Replaying", end.0.div_ceil(STEP.0) as usize);
    let (mut survey, mut until) = (Survey::start(game), STEP);
    while survey.outcome.is_none() {
        while let Some(rest) = survey.run(game, until) {
            at_rest(game, rest)?;
        }
        until += STEP;
        bar.inc(1);
    }
    Ok(survey)
}
