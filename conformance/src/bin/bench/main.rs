//! Times zztbox beside its peers, and each of its commands. `docs/performance.md` has the method.

mod browser;
mod commands;
mod emulator;
mod peers;
mod program;
mod rewinding;
mod window;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{Parser, ValueEnum};
use zztbox_conformance::{flatout, suite};

use emulator::{Emulator, Kind};

/// Times zztbox beside DOSBox and any other peer, after checking each result.
#[derive(Parser)]
struct Options {
    /// The zztbox command to time
    zztbox: PathBuf,
    /// DOSBox or one of its forks; can be repeated
    #[arg(long, value_name = "PATH", default_value = "dosbox")]
    dosbox: Vec<PathBuf>,
    /// Also time Zeta
    #[arg(long, value_name = "PATH")]
    zeta: Option<PathBuf>,
    /// Runs of each, taken in turn; the median counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Only these parts
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The FLATOUT worlds, the other engines, and a program that is none
    Workloads,
    /// Every board of the official worlds
    Boards,
    Commands,
    Rewinding,
    Window,
    Browser,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let engine = suite::zzt_with_town().map_err(|how| anyhow!("this needs {how}"))?;
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    flatout::prepare(folder, &engine)?;
    let peers = options.dosbox.iter().map(|path| (Kind::Dosbox, path));
    let peers = peers.chain(options.zeta.iter().map(|path| (Kind::Zeta, path)));
    let all = [(Kind::Zztbox, &options.zztbox)].into_iter().chain(peers);
    let emulators = Vec::from_iter(all.map(|(kind, path)| Emulator::new(kind, path)));

    let runs = options.runs.into();
    for part in Part::value_variants()
        .iter()
        .filter(|part| options.only.is_empty() || options.only.contains(part))
    {
        match part {
            Part::Workloads => peers::time_workloads(&emulators, folder, runs)?,
            Part::Boards => peers::time_boards(&emulators, folder, &engine)?,
            Part::Commands => commands::time(&emulators[0], folder, runs)?,
            Part::Rewinding => rewinding::time(folder)?,
            Part::Browser => browser::time(&emulators, folder, &engine, runs)?,
            Part::Window => window::time(&emulators, folder)?,
        }
        println!();
    }
    Ok(())
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Walking and shooting for about so many seconds, the same each time, and cheating to stay alive.
fn wandering(seconds: usize) -> String {
    let mut random = rand_mt::Mt::new(5);
    let mut step = |second: usize| {
        let (way, count) = (random.next_u32() as usize, 1 + random.next_u32() % 7);
        let verb = if way % 16 < 2 { "shoot " } else { "" };
        // After five hours of it, health would overflow.
        let cheats = second.is_multiple_of(30) && second < 5 * 3600;
        let cure = if cheats { "key ?; type health; key enter; " } else { "" };
        format!(
            "{cure}{verb}{} {count}; key enter; wait {}\n",
            ["up", "down", "left", "right"][way / 16 % 4],
            8 - count
        )
    };
    format!("play\n{}", String::from_iter((0..seconds).map(&mut step)))
}
