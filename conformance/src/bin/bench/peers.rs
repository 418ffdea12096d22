//! The same work on each emulator.

use std::path::Path;

use anyhow::{Result, ensure};
use zztbox_conformance::flatout::{self, WORKLOADS};
use zztbox_conformance::suite;
use zztbox_roms::Engine;
use zztbox_roms::catalogue::sha256;

use crate::emulator::Emulator;
use crate::{median, program};

const WINDOW_CORNER: [u8; 3] = [0xC6, 0x0F, 0xD1];
/// Each board is given as many cycles as take zztbox about this long.
const SECONDS_ON_BOARD: f64 = 0.08;

struct Job {
    name: &'static str,
    /// One that only starts and ends, and the whole.
    lines: [Vec<String>; 2],
    /// Without one, each peer must agree with zztbox.
    sha256: Option<&'static str>,
    /// How much of the screen's memory the engine uses.
    bytes: usize,
}

fn flat_out(name: &'static str, engine: &str, cycles: u32, switch: &str) -> Job {
    let lines =
        [1, cycles].map(|cycles| vec![format!("FLATOUT.COM {cycles}{switch}"), engine.into()]);
    Job { name, lines, sha256: None, bytes: usize::MAX }
}

/// Emulators clear the screen with different blanks.
fn alike(a: &[u8], b: &[u8], bytes: usize) -> bool {
    let seen = |cell: &[u8]| {
        if matches!(cell[0], 0 | b' ') { [b' ', cell[1] & 0x70] } else { [cell[0], cell[1]] }
    };
    a.len() == b.len()
        && a.chunks(2).take(bytes / 2).map(seen).eq(b.chunks(2).take(bytes / 2).map(seen))
}

fn jobs(folder: &Path) -> Result<Vec<Job>> {
    let mut jobs = Vec::from_iter(WORKLOADS.map(|each| Job {
        sha256: Some(each.sha256),
        ..flat_out(each.name, &format!("ZZT.EXE {}", each.name), each.cycles, "")
    }));
    let others = [
        (
            suite::with_world(suite::super_zzt(), "MONSTER.SZT"),
            "Super ZZT",
            "MONSTER",
            20_000,
            "S",
            2000,
        ),
        (suite::weave(), "Weave", "CROWD", 200, "", 4000),
    ];
    for (engine, name, world, cycles, switch, bytes) in others {
        let Ok(engine) = engine.inspect_err(|how| println!("Left out: it needs {how}")) else {
            continue;
        };
        engine.files.iter().try_for_each(|(name, contents)| {
            std::fs::write(folder.join(name.to_string()), contents)
        })?;
        jobs.push(Job {
            bytes,
            ..flat_out(name, &format!("{} {world}", engine.program), cycles, switch)
        });
    }
    for (name, rounds) in [("ONCE.COM", 1), ("OFTEN.COM", 1500)] {
        std::fs::write(folder.join(name), program::mixed_work(rounds))?;
    }
    let lines = ["ONCE.COM", "OFTEN.COM"].map(|name| vec![name.into()]);
    jobs.push(Job { name: "Sieve, sort", lines, sha256: None, bytes: usize::MAX });
    Ok(jobs)
}

pub fn time_workloads(emulators: &[Emulator], folder: &Path, runs: usize) -> Result<()> {
    println!("CPU seconds, less those of a one-cycle run");
    for job in jobs(folder)? {
        let (mut times, mut first) = (vec![Vec::new(); emulators.len()], None);
        for (index, emulator) in (0..runs).flat_map(|_| emulators.iter().enumerate()) {
            let ((start_up, _), (whole, screen)) =
                (emulator.run(folder, &job.lines[0])?, emulator.run(folder, &job.lines[1])?);
            ensure!(
                job.sha256.is_none_or(|hash| hash == sha256(&screen)),
                "{}: {}'s screen is wrong",
                job.name,
                emulator.name
            );
            let agrees = alike(first.get_or_insert(screen.clone()), &screen, job.bytes);
            times[index].push(if agrees { whole - start_up } else { f64::NAN });
        }
        let times = Vec::from_iter(times.into_iter().map(median));
        print!("{:12} zztbox {:6.3}", job.name, times[0]);
        for (emulator, time) in emulators.iter().zip(&times).skip(1) {
            match time.is_nan() {
                true => print!("   {} has another screen", emulator.name),
                false => print!("   {} {time:6.3} ({:4.1} times)", emulator.name, time / times[0]),
            }
        }
        println!();
    }
    Ok(())
}

/// A world for each board, with that as its title.
fn as_titles(world: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let (header, mut rest) = world.split_at(512);
    std::iter::from_fn(move || {
        let board = rest.split_off(..2 + usize::from(u16::from_le_bytes(*rest.first_chunk()?)))?;
        let mut world = [header, board].concat();
        // The last board's number, and the first one's.
        [2, 17].into_iter().for_each(|at| world[at..at + 2].fill(0));
        Some(world)
    })
    .take(usize::from(world[2]) + 1)
}

pub fn time_boards(emulators: &[Emulator], folder: &Path, engine: &Engine) -> Result<()> {
    let lines = |cycles| flatout::commands("BOARD", cycles);
    let time = |emulator: &Emulator, cycles| {
        let (start_up, _) = emulator.run(folder, &lines(1))?;
        let (whole, screen) = emulator.run(folder, &lines(cycles))?;
        anyhow::Ok((whole - start_up, screen))
    };
    let (mut ratios, mut windows) = (vec![Vec::new(); emulators.len()], 0);
    for name in engine.worlds() {
        for (board, world) in as_titles(&engine.files[&name]).enumerate() {
            std::fs::write(folder.join("BOARD.ZZT"), world)?;
            let (trial, _) = time(&emulators[0], 3000)?;
            let cycles = (3000.0 * SECONDS_ON_BOARD / trial.max(0.005)) as u32;
            let (own, screen) = time(&emulators[0], cycles)?;
            // Such a board only waits for a key.
            if screen.windows(3).any(|cells| cells == WINDOW_CORNER) {
                windows += 1;
                continue;
            }
            for (index, emulator) in emulators.iter().enumerate().skip(1) {
                let (theirs, other) = time(emulator, cycles)?;
                match alike(&screen, &other, usize::MAX) {
                    true if theirs.min(own) > 0.0 => {
                        ratios[index].push((theirs / own, name, board))
                    }
                    true => {
                        println!("{name} board {board}: too short to time on {}", emulator.name)
                    }
                    false => println!("{name} board {board}: {} has another screen", emulator.name),
                }
            }
        }
    }
    println!("Real boards as title boards, but for {windows} that open a window");
    for (emulator, ratios) in emulators.iter().zip(&mut ratios).skip(1) {
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mean =
            (ratios.iter().map(|(ratio, ..)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let least = ratios
            .iter()
            .take(3)
            .map(|(ratio, name, board)| format!("{ratio:.1} ({name} {board})"));
        println!(
            "{}: {} boards, geometric mean {mean:.1} times, least {}",
            emulator.name,
            ratios.len(),
            Vec::from_iter(least).join(", ")
        );
    }
    Ok(())
}
