//! `zztbox check`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;
use zztbox_game::opening::Source;
use zztbox_lab::check::{self, Finding, Options, Progress, Report, Severity};

use crate::cli::{Check, GameOptions};
use crate::compare::DEFAULT_SEED;
use crate::report::{self, count};
use crate::{command_line, opening, progress};

/// Enough to keep every core busy, and few enough that results come in order as they go.
const WORLDS_AT_ONCE: usize = 16;

/// One world of a GAME.
struct Job<'a> {
    game: &'a Path,
    source: &'a Source,
    options: GameOptions,
}

#[derive(Default)]
struct Totals {
    worlds: usize,
    boards: usize,
    errors: usize,
    warnings: usize,
    unreadable: usize,
    json: Vec<serde_json::Value>,
}

pub fn check(mut check: Check) -> Result<ExitCode> {
    check.options.seed.get_or_insert(DEFAULT_SEED);
    let bar = progress::bar("Checking boards", 0);
    let mut totals = Totals::default();
    for games in check.games.chunks(WORLDS_AT_ONCE) {
        let opened: Vec<_> =
            games.par_iter().map(|game| opening::each_world(game, &check.options)).collect();
        let mut jobs = Vec::new();
        for (game, opened) in games.iter().zip(&opened) {
            match opened {
                Ok((source, worlds)) => jobs.extend(worlds.iter().map(|options| Job {
                    game,
                    source,
                    options: options.clone(),
                })),
                Err(error) => bar.suspend(|| totals.refuse(game, error)),
            }
        }
        for jobs in jobs.chunks(WORLDS_AT_ONCE) {
            let reports: Vec<_> = jobs.par_iter().map(|job| job.run(check.cycles, &bar)).collect();
            bar.suspend(|| {
                jobs.iter()
                    .zip(reports)
                    .try_for_each(|(job, report)| totals.add(job, report, check.json))
            })?;
        }
    }
    drop(bar);
    totals.finish(check.json)
}

impl Job<'_> {
    fn run(&self, cycles: u64, bar: &ProgressBar) -> Result<Report> {
        let (plan, config) = opening::plan_from(self.source, &self.options)?;
        let options = Options {
            cycles,
            seed: self.options.seed.unwrap_or_default(),
            board: self.options.board,
        };
        Ok(check::check(&plan, &config, options, |progress| match progress {
            Progress::Planned(boards) => bar.inc_length(boards as u64),
            Progress::BoardDone => bar.inc(1),
        }))
    }

    fn name(&self) -> String {
        let world = self.options.settings.world.as_ref().map(|world| format!(": {world}"));
        format!("{}{}", self.game.display(), world.unwrap_or_default())
    }

    fn command(&self, finding: &Finding) -> Option<String> {
        let (start, script) = finding.way.as_ref()?;
        let words = vec!["run".into(), self.game.display().to_string(), "--lockstep".into()];
        Some(command_line::repeat(words, &self.options, *start, script))
    }
}

impl Totals {
    fn refuse(&mut self, game: &Path, error: &anyhow::Error) {
        report::say(error);
        self.unreadable += 1;
        self.json.push(json!({"game": game.display().to_string(), "error": format!("{error:#}")}));
    }

    fn add(&mut self, job: &Job, report: Result<Report>, as_json: bool) -> Result<()> {
        let Report { boards, cycles, findings } = match report {
            Ok(report) => report,
            Err(error) => {
                self.refuse(job.game, &error);
                return Ok(());
            }
        };
        let number =
            |severity| findings.iter().filter(|each| each.problem.severity() == severity).count();
        let (errors, warnings) = (number(Severity::Error), number(Severity::Warning));
        self.worlds += 1;
        self.boards += boards;
        self.errors += errors;
        self.warnings += warnings;
        if as_json {
            let findings = findings.iter().map(|finding| {
                json!({
                    "severity": finding.problem.severity(),
                    "kind": finding.problem.kind(),
                    "boards": finding.boards,
                    "message": finding.problem.to_string(),
                    "command": job.command(finding),
                })
            });
            self.json.push(json!({
                "game": job.game.display().to_string(),
                "world": job.options.settings.world,
                "boards": boards,
                "cycles": cycles,
                "findings": Vec::from_iter(findings),
            }));
            return Ok(());
        }
        let (boards, cycles) = (count(boards, "board"), count(cycles, "cycle"));
        report::print(format_args!(
            "{}: {boards}, {cycles}, {}",
            job.name(),
            tally(errors, warnings)
        ))?;
        for finding in &findings {
            let place = Some(&finding.boards).filter(|boards| !boards.is_empty());
            let place = place.map(|boards| report::boards(boards) + ": ").unwrap_or_default();
            let severity = format!("{:?}", finding.problem.severity()).to_lowercase();
            report::print(format_args!("  {severity}: {place}{}", finding.problem))?;
            job.command(finding)
                .map_or(Ok(()), |command| report::print(format_args!("    {command}")))?;
        }
        Ok(())
    }

    fn finish(self, as_json: bool) -> Result<ExitCode> {
        let Self { worlds, boards, errors, warnings, unreadable, json } = self;
        if as_json {
            report::print_json(&json!({"errors": errors, "warnings": warnings, "worlds": json}))?;
        } else if worlds + unreadable > 1 {
            let (worlds, boards) = (count(worlds, "world"), count(boards, "board"));
            let unread = if unreadable > 0 {
                format!("; {unreadable} could not be read")
            } else {
                String::new()
            };
            report::print(format_args!("{worlds}, {boards}, {}{unread}", tally(errors, warnings)))?;
        }
        Ok(match (unreadable, errors) {
            (0, 0) => ExitCode::SUCCESS,
            (0, _) => report::FINDING.into(),
            _ => report::BAD_INPUT.into(),
        })
    }
}

fn tally(errors: usize, warnings: usize) -> String {
    match (errors, warnings) {
        (0, 0) => "no problem".into(),
        _ => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
    }
}
