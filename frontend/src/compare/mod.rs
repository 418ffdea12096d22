//! `zztbox compare`.

mod json;
mod page;
mod recorded;
mod sides;
mod summary;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use zztbox_game::opening::{Plan, Start};
use zztbox_game::script::{Action, Step};
use zztbox_lab::compare::{self, Difference, Found, Match, Verdict};
use zztbox_roms::catalogue::Family;

use crate::cli::Compare;
use crate::output_file::OutputFile;
use crate::report::{self, count};
use crate::{command_line, opening, progress};
use sides::Side;
use summary::{Entry, Summary};

pub const DEFAULT_SEED: u32 = 1;

pub fn compare(mut options: Compare) -> Result<ExitCode> {
    let mut steps = options.script.steps()?;
    if let Some(path) = &options.recording {
        let (recorded, seed) = recorded::steps(path)?;
        (steps, options.options.seed) = (Some(recorded), options.options.seed.or(seed));
    }
    if let Some(shot) = steps.iter().flatten().find(|step| matches!(step.action, Action::Shot(_))) {
        bail!("{shot}: a comparison has two screens; --report shows them");
    }
    let source = opening::source(Some(&options.game))?;
    let sides = sides::open(&source, &options)?;
    let page = options.report.as_deref().map(OutputFile::create).transpose()?;
    let mut summary = Summary::new(&options.game, &sides);
    if !options.json {
        summary.heading().iter().try_for_each(report::print)?;
    }

    let given_seed = options.options.seed;
    let seed = *options.options.seed.get_or_insert(DEFAULT_SEED);
    let ignored = Vec::from_iter(options.ignore.iter().flat_map(|named| named.0.clone()));
    let steps = steps.as_deref();
    let has_trace = sides.iter().any(|side| matches!(side, Side::Trace(..)));
    ensure!(
        !has_trace || !options.explore,
        "--explore needs two engines; a trace cannot be played"
    );
    match sides {
        [Side::Engine(a, config_a), Side::Engine(b, config_b)] => {
            let engines = Match::new([(&a, &config_a), (&b, &config_b)], seed, ignored);
            for (cause, plan) in engines.unprobed.iter().zip([&a, &b]) {
                summary.notes.extend(cause.as_ref().map(|cause| {
                    format!("{} cannot be probed: {cause}. Only screen and sound are compared, at each keyboard poll.", plan.label)
                }));
            }
            compare_engines(&engines, &a, steps, &options, &mut summary)?;
        }
        [Side::Trace(_, a), Side::Trace(_, b)] => {
            ensure!(
                steps.is_none(),
                "two traces have had their input already, so there is no use for a script"
            );
            let family = opening::plan_from(&source, &options.options)
                .map_or(Family::Zzt, |(plan, _)| plan.family());
            summary.take(compare::trace_with_trace([*a, *b], family, ignored)?, |_| None);
        }
        [first, second] => {
            let is_swapped = matches!(first, Side::Trace(..));
            let ([Side::Engine(plan, config), Side::Trace(_, trace)]
            | [Side::Trace(_, trace), Side::Engine(plan, config)]) = [first, second]
            else {
                unreachable!("the other cases came first");
            };
            if let Some((given, own)) = given_seed.zip(trace.start_seed()) {
                ensure!(given == own, "--seed is {given}, but the trace was made with {own}");
            }
            let mut outcome =
                compare::engine_with_trace((&plan, &config), *trace, steps, seed, ignored)?;
            if let (Verdict::Different(difference), true) = (&mut outcome.verdict, is_swapped) {
                difference.swap_sides();
            }
            summary.take(outcome, |_| None);
        }
    }

    if options.json {
        report::print_json(&json::of(&summary))?;
    } else {
        summary.body().iter().try_for_each(report::print)?;
    }
    if let Some(mut file) = page {
        file.write_all(page::of(&summary)?.as_bytes())?;
        file.finish()?;
    }
    Ok(if summary.has_finding() { report::FINDING.into() } else { ExitCode::SUCCESS })
}

fn compare_engines(
    engines: &Match,
    plan: &Plan,
    steps: Option<&[Step]>,
    options: &Compare,
    summary: &mut Summary,
) -> Result<()> {
    let command = |difference: &Difference| Some(command(options, difference));
    if !options.explore {
        let outcome = match steps {
            Some(steps) => engines.play_script(steps)?,
            None => engines.play_at_random(options.cycles, !options.options.as_title)?,
        };
        summary.take(outcome, |difference| command(difference).filter(|_| steps.is_none()));
        return Ok(());
    }

    let starts = starts(plan, options.options.board);
    let bar = progress::bar("Exploring", starts.len());
    let exploration = engines.explore(&starts, options.cycles, |total| {
        bar.set_length(total as u64);
        bar.inc(1);
    })?;
    summary.extent = Some(count(starts.len(), "board"));
    (summary.cycles, summary.compared) = (exploration.cycles, engines.compared.clone());
    if !exploration.run_as_title.is_empty() {
        let boards = report::boards(&exploration.run_as_title);
        summary
            .notes
            .push(format!("Run as a title board, since the player cannot unpause: {boards}."));
    }
    if !exploration.not_run.is_empty() {
        summary.unfinished =
            Some(format!("no cycle ends on {}", report::boards(&exploration.not_run)));
    }
    for (board, fault) in exploration.failures {
        summary.notes.push(format!("Started on board {board}, both end alike: {fault}."));
    }
    for Found { difference, boards } in exploration.found {
        summary.entries.push(Entry { command: command(&difference), difference, boards });
    }
    Ok(())
}

/// Each board that the file holds, with the title board as it is seen.
fn starts(plan: &Plan, only: Option<u16>) -> Vec<Option<Start>> {
    if plan.restores_saved_game() {
        return vec![None];
    }
    let boards = (0..=u16::MAX).zip(plan.board_sizes()).filter(|(_, size)| size.is_some());
    let start = |(board, _)| Some(Start { board, as_title: board == 0 && plan.start_board() != 0 });
    boards.filter(|&(board, _)| only.is_none_or(|only| only == board)).map(start).collect()
}

fn command(options: &Compare, difference: &Difference) -> String {
    let path =
        |path: &Option<std::path::PathBuf>| path.as_ref().map(|path| path.display().to_string());
    let ignored = Vec::from_iter(options.ignore.iter().map(|named| &named.1[..]));
    let words = [
        vec![
            "compare".into(),
            options.game.display().to_string(),
            options.a.clone(),
            options.b.clone(),
        ],
        command_line::option("ignore", (!ignored.is_empty()).then(|| ignored.join(","))),
        command_line::option("layout-a", path(&options.layout_a)),
        command_line::option("layout-b", path(&options.layout_b)),
        command_line::option("machine-b", options.machine_b.map(crate::settings::spelling)),
    ];
    command_line::repeat(
        words.concat(),
        &options.options,
        difference.start,
        difference.script.as_deref().unwrap_or_default(),
    )
}
