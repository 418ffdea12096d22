//! How much fits.

use zztbox_game::Cause;

use super::stage::{Setup, Trouble};
use super::{Claim, Outcome, Seen, Trial};
use crate::world::{Board, Stat};

pub const CLAIMS: &[Claim] = &[
    Claim {
        name: "stat-limit",
        text: "A board holds 150 stats besides the player.",
        test: stat_limit,
    },
    Claim { name: "board-limit", text: "A world holds 101 boards.", test: board_limit },
    Claim {
        name: "board-size",
        text: "A board past 20,000 bytes damages its neighbour in memory.",
        test: board_size,
    },
    Claim {
        name: "world-size",
        text: "The largest world depends on free memory: under 400 KB on bare MS-DOS.",
        test: world_size,
    },
    Claim {
        name: "window-lines",
        text: "A text window holds 1,024 lines, so a folder with more worlds breaks their list.",
        test: window_lines,
    },
];

fn room() -> Board {
    Board::with_player((30, 20))
}

fn board_of(bytes: usize) -> Board {
    room().with(
        (1, 1),
        Stat::object(b'O', 0x0E, format!("#end\n{}", "'padding.\n".repeat(bytes / 10))),
    )
}

/// A test whose point is damage has also seen it if the engine fails.
fn or_failure(seen: Seen) -> Seen {
    if matches!(seen, Err(Trouble::Fault(_))) { Ok(true) } else { seen }
}

fn stat_limit(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let is_full = |count: u8| -> Seen {
        let idle = Stat::object(b'O', 0x0E, "");
        let board = (0..count).fold(room(), |board, index| {
            board.with((index % 50 + 1, index / 50 + 1), idle.clone())
        });
        Ok(bench.playing(&[board])?.run("shoot right")?.stats.len() == usize::from(count) + 1)
    };
    trial.holds("that with 150 a shot makes no bullet", is_full(150))?;
    trial.control("with 149", is_full(149))
}

/// The length of a 102nd board lands on the ammunition.
fn board_limit(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let overflows = |count: usize| {
        or_failure((|| Ok(bench.playing(&vec![room(); count - 1])?.state()?.world.ammo != 10))())
    };
    trial.holds("that 102 overflow", overflows(102))?;
    trial.control("with 101", overflows(101))
}

/// The title board lies after the buffer that a board is packed in.
fn board_size(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let damages_title = |bytes| -> Seen {
        let title = bench.playing(&[board_of(bytes)])?.run("key q; key y")?;
        Ok(title.board_info.name.0 != b"Title")
    };
    trial.holds("at 21,000 bytes", or_failure(damages_title(21_000)))?;
    trial.control("at 19,000", damages_title(19_000))
}

fn world_size(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let lacks_memory = |kilobytes: usize, config| -> Seen {
        let mut stage = bench
            .title(&vec![board_of(9_760); kilobytes / 10], Setup { config, ..Setup::default() })?;
        Ok(stage.fault_in("play; right")?.is_some_and(Cause::may_be_lack_of_memory))
    };
    let modern = Setup::default().config;
    trial.holds("that 400 KB fail on MS-DOS", lacks_memory(400, modern.with_memory_of_ms_dos()))?;
    trial.control("with 350 KB", lacks_memory(350, modern.with_memory_of_ms_dos()))?;
    trial.control("with 736 KB of memory", lacks_memory(400, modern))
}

/// The list has this world, the others, and "Exit".
fn window_lines(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let breaks = |lines: usize| -> Seen {
        let mut stage =
            bench.title(&[room()], Setup { other_worlds: lines - 2, ..Setup::default() })?;
        stage.run("key w")?;
        let starts_well = stage.shows("TEST");
        stage.run(&"key pagedown;".repeat(80))?;
        let ends_well = stage.shows("Exit") && stage.shows(&format!("W{:04}", lines - 3));
        Ok(stage.fault_in("key escape; play; right")?.is_some() || !starts_well || !ends_well)
    };
    trial.holds("with 1,100 lines", or_failure(breaks(1100)))?;
    trial.control("with 1,024", breaks(1024))
}
