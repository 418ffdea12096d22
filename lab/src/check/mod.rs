//! Running every board of a world, to see what goes wrong.

mod finding;
pub mod size;
mod watch;

use rayon::prelude::*;
use zztbox_dos::Config;
use zztbox_game::Rules;
use zztbox_game::opening::{Plan, Start, Warm};
use zztbox_roms::catalogue::Family;

pub use finding::{Finding, Problem, Severity};
use watch::Watch;

use crate::wanderer::{DUPLICATOR_PATIENCE, Wanderer, steps_onto_outputs};

/// No smaller world can fill the heap that bare MS-DOS leaves, even with a board open.
const SURELY_FITS: usize = 250_000;

#[derive(Clone, Copy)]
pub struct Options {
    /// Of random play on each board.
    pub cycles: u64,
    pub seed: u32,
    /// The only one to run.
    pub board: Option<u16>,
}

pub struct Report {
    pub boards: usize,
    pub cycles: u64,
    pub findings: Vec<Finding>,
}

struct Checker {
    warm: Warm,
    options: Options,
    sizes: Vec<Option<usize>>,
    largest_board: usize,
    start_board: u16,
}

pub enum Progress {
    /// So many more boards are to be run.
    Planned(usize),
    BoardDone,
}

pub fn check(
    plan: &Plan,
    config: &Config,
    options: Options,
    progress: impl Fn(Progress) + Sync,
) -> Report {
    let checker = Checker::new(plan, config, options);
    let mut boards = Vec::from_iter((0..=u16::MAX).take(checker.sizes.len()).map(Some));
    if plan.restores_saved_game() {
        boards = vec![None];
    }
    boards.retain(|&board| options.board.is_none() || board == options.board);
    let run_all = |checker: &Checker| -> Vec<_> {
        progress(Progress::Planned(boards.len()));
        let runs = boards.par_iter().with_max_len(1).map(|&board| checker.run(board));
        runs.inspect(|_| progress(Progress::BoardDone)).collect()
    };
    let runs = run_all(&checker);
    let cycles = runs.iter().map(|(cycles, _)| cycles).sum();
    let mut findings = Vec::from_iter(runs.into_iter().flat_map(|(_, findings)| findings));

    let size = checker.sizes.iter().flatten().sum();
    let lacks_memory = |finding: &Finding| matches!(&finding.problem, Problem::Fault(fault) if fault.cause.may_be_lack_of_memory());
    if size > SURELY_FITS && !plan.uses_ems && !findings.iter().any(lacks_memory) {
        let on_dos = run_all(&Checker::new(plan, &config.with_memory_of_ms_dos(), options));
        let first = on_dos.into_iter().flat_map(|(_, findings)| findings).find(lacks_memory);
        if let Some(Finding { problem: Problem::Fault(fault), .. }) = first {
            findings.insert(0, Problem::TooLargeForDos { size, fault }.into());
        }
    }
    let most = if plan.family() == Family::Zzt { 101 } else { 33 };
    if checker.sizes.len() > most && !plan.uses_ems {
        findings.insert(0, Problem::TooManyBoards { count: checker.sizes.len(), most }.into());
    }
    Report { boards: boards.len(), cycles, findings: finding::merge(findings) }
}

impl Checker {
    fn new(plan: &Plan, config: &Config, options: Options) -> Self {
        let rules = Rules { seed: Some(options.seed), lockstep: true, ..Rules::default() };
        Self {
            warm: plan.warm_up(rules, config),
            options,
            sizes: plan.board_sizes(),
            largest_board: if plan.uses_ems { size::LARGEST_IN_WEAVE } else { size::LARGEST },
            start_board: plan.start_board(),
        }
    }

    /// The cycles that were run, and what was found. With no board, the game as it is.
    fn run(&self, board: Option<u16>) -> (u64, Vec<Finding>) {
        let about_board =
            |problem| Finding { boards: Vec::from_iter(board), ..Finding::from(problem) };
        let (mut cycles, mut findings) = (0, Vec::new());
        match board.map(|board| self.sizes[usize::from(board)]) {
            Some(None) => {
                return (0, vec![about_board(Problem::NotRun("the file ends too early".into()))]);
            }
            Some(Some(size)) => {
                findings.extend(size::judge(size, self.largest_board).map(about_board))
            }
            None => {}
        }
        let is_only_title = board == Some(0) && self.start_board != 0;
        for as_title in [false, true].into_iter().skip(is_only_title.into()) {
            let start = board.map(|board| Start { board, as_title });
            let game = match self.warm.start(start) {
                Ok(game) => game,
                Err(error) => return (0, vec![about_board(Problem::NotRun(error.to_string()))]),
            };
            for watch in self.attempts(Watch::start(game, start, self.largest_board)) {
                cycles += watch.cycles;
                findings.extend(watch.findings);
            }
            let has_failed = findings.iter().any(|each| matches!(each.problem, Problem::Fault(_)));
            if cycles > 0 || has_failed {
                findings
                    .extend((as_title && !is_only_title).then(|| about_board(Problem::RunAsTitle)));
                return (cycles, findings);
            }
        }
        findings.push(about_board(Problem::NotRun("it never ends a cycle".into())));
        (cycles, findings)
    }

    fn attempts(&self, watch: Watch) -> Vec<Watch> {
        let board = watch.start.map_or(0, |start| start.board);
        let mut wanderer = Wanderer::new(u64::from(self.options.seed) << 16 | u64::from(board));
        let steps = watch.state.as_ref().map(steps_onto_outputs).unwrap_or_default();
        let attempt = |step: Option<_>| {
            let mut watch = watch.clone();
            wanderer.start_again(step);
            let cycles = step.map_or(self.options.cycles, |_| DUPLICATOR_PATIENCE);
            watch.play(cycles, &mut wanderer);
            watch
        };
        steps.into_iter().map(Some).chain([None]).map(attempt).collect()
    }
}
