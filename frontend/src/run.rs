//! `zztbox run`: a script, with no window.

use std::io;
use std::ops::ControlFlow;
use std::process::ExitCode;

use anyhow::{Context, Result};
use zztbox_devices::Time;
use zztbox_dos::Effect;
use zztbox_game::script::{self, Action, Failure, Observer, Player, Step};
use zztbox_game::{Cause, Event, Game, Rules};
use zztbox_lab::trace;

use crate::cli::{GameOutput, Run, Script};
use crate::output_file::OutputFile;
use crate::screen_file::ScreenFile;
use crate::{opening, recording_file, report, text_file};

pub fn run(options: Run) -> Result<ExitCode> {
    let steps = options.script.steps()?.unwrap_or_default();
    let (plan, config) = opening::plan(&options.game)?;
    let [state, trace] = options.output.create()?;
    let recording = options.record.as_deref().map(OutputFile::create).transpose()?;
    options.record.as_deref().map(recording_file::keep_previous).transpose()?;
    plan.summary.iter().for_each(report::say);
    let rules = Rules {
        seed: options.game.options.seed,
        lockstep: options.lockstep,
        records: recording.is_some(),
        ..Rules::default()
    };
    let mut game = plan.start_under(rules, &config);

    let started = Player::start(&mut game, tell).map(drop);
    if let (Ok(()), Err(cause)) = (&started, game.state()) {
        let mut losses = Vec::from_iter(rules.seed.map(|_| "it gets no seed"));
        losses.extend(
            (state.is_some() || trace.is_some()).then_some("only its screen and sound are written"),
        );
        if !losses.is_empty() {
            report::say(format_args!(
                "{} cannot be probed, so {}: {cause}",
                plan.label,
                losses.join(", and ")
            ));
        }
    }
    let trace = trace.map(|file| trace::Writer::new(&mut game, file));
    let mut player = Player { game: &mut game, observer: Onlooker { trace, error: None } };
    let finding = match started {
        Ok(()) => play(&mut player, &steps)?,
        Err(failure) => Some(format!("at start-up: {}", explain(failure, player.game)?)),
    };

    let Onlooker { trace, error } = player.observer;
    error.map_or(Ok(()), Err).context("the trace")?;
    trace.map_or(Ok(()), |trace| trace.finish().finish())?;
    options.output.write_last(&game, state)?;
    recording.zip(game.cut()).map_or(Ok(()), |(file, cut)| recording_file::write(file, &cut))?;
    Ok(finding.map_or(ExitCode::SUCCESS, report::finding))
}

/// Gives the time at which the script began, and what went wrong in the guest, if anything did.
pub fn perform(game: &mut Game, steps: &[Step]) -> Result<(Time, Option<String>)> {
    if let Err(failure) = Player::start(game, tell).map(drop) {
        return Ok((Time::ZERO, Some(format!("at start-up: {}", explain(failure, game)?))));
    }
    let start = game.machine().now();
    Ok((start, play(&mut Player { game, observer: Onlooker { trace: None, error: None } }, steps)?))
}

impl GameOutput {
    /// The state's file and the trace's.
    pub fn create(&self) -> Result<[Option<OutputFile>; 2]> {
        let [state, trace] =
            [&self.state, &self.trace].map(|path| path.as_deref().map(OutputFile::create));
        Ok([state.transpose()?, trace.transpose()?])
    }

    pub fn write_last(&self, game: &Game, state: Option<OutputFile>) -> Result<()> {
        self.screens.screen.iter().try_for_each(|file| file.write(game.machine().screen()))?;
        let Some(mut file) = state else { return Ok(()) };
        trace::write_state(game, &mut file)?;
        file.finish()
    }

    pub fn uses_standard_output(&self) -> bool {
        [&self.state, &self.trace].into_iter().flatten().any(|path| path == "-")
            || self.screens.screen.iter().any(ScreenFile::is_standard_output)
    }
}

impl Script {
    /// `None` if none was given.
    pub fn steps(&self) -> Result<Option<Vec<Step>>> {
        Ok(Some(match (&self.script, &self.steps) {
            (Some(path), _) => text_file::read(path)
                .and_then(|text| parse(&text))
                .with_context(|| path.display().to_string())?,
            (_, Some(steps)) => parse(steps).context("--do")?,
            _ => return Ok(None),
        }))
    }
}

/// Checks the names of shots too, so that no mistake waits until the middle of a run.
fn parse(text: &str) -> Result<Vec<Step>> {
    let steps = script::parse(text)?;
    for step in &steps {
        if let Action::Shot(path) = &step.action {
            ScreenFile::new(path.clone()).with_context(|| step.to_string())?;
        }
    }
    Ok(steps)
}

struct Onlooker {
    trace: Option<trace::Writer<OutputFile>>,
    error: Option<io::Error>,
}

impl Observer for Onlooker {
    fn notice(&mut self, game: &mut Game, event: Event) -> ControlFlow<()> {
        match (event, &mut self.trace) {
            (Event::Rest(rest), Some(trace)) => self.error = trace.write(game, rest).err(),
            (event, _) => tell(event),
        }
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn tell(event: Event) {
    match event {
        Event::Effect(Effect::Unsupported(what)) => report::unsupported(what),
        Event::Unreadable(error) => report::say(error),
        _ => {}
    }
}

/// Gives what went wrong in the guest, if anything did.
fn play(player: &mut Player<Onlooker>, steps: &[Step]) -> Result<Option<String>> {
    let mut has_quit = false;
    for step in steps {
        let result = player.perform(&step.action);
        let quits = |failure: &Failure| {
            failure.fault(player.game).is_some_and(|fault| fault.cause == Cause::Exit(0))
        };
        match (&step.action, result) {
            (Action::Shot(path), _) => {
                ScreenFile::new(path.clone())?.write(player.game.machine().screen())?
            }
            (_, Ok(())) => {}
            // Quitting is a fair way to end a script, but no step can follow it.
            (Action::Press { .. } | Action::Type(_), Err(failure))
                if !has_quit && quits(&failure) =>
            {
                has_quit = true;
            }
            (_, Err(failure)) => {
                return Ok(Some(format!("{step}: {}", explain(failure, player.game)?)));
            }
        }
    }
    // Some worlds run code of their own on purpose.
    player
        .game
        .fault()
        .inspect(|fault| report::say(format_args!("the engine went on after {fault}")));
    Ok(None)
}

pub fn explain(failure: Failure, game: &Game) -> Result<String> {
    match (failure.fault(game), failure) {
        (_, Failure::Launch(error)) => Err(error.into()),
        (Some(fault), _) => Ok(fault.to_string()),
        (None, failure) => Ok(failure.to_string()),
    }
}
