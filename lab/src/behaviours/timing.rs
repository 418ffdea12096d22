//! When things happen.

use zztbox_devices::Time;

use super::stage::{Setup, Trouble};
use super::{Bench, Claim, Outcome, Seen, Trial};
use crate::world::{Board, Stat};

pub const CLAIMS: &[Claim] = &[
    Claim {
        name: "cycle-length",
        text: "At the default speed a cycle is two timer ticks: 9.1 cycles a second.",
        test: cycle_length,
    },
    Claim {
        name: "tick-counter",
        text: "The tick counter runs from 1 to 420, and starts at a random value.",
        test: tick_counter,
    },
    Claim {
        name: "wave",
        text: "A stat acts when its index and the counter are equal modulo its cycle.",
        test: wave,
    },
    Claim {
        name: "clock-switch",
        text: "/T times the game by the timer interrupt, not the DOS clock. /R changes nothing.",
        test: clock_switch,
    },
    Claim {
        name: "silencing-rest",
        text: "A short rest silences later stats for one cycle, but not the player's shot.",
        test: silencing_rest,
    },
    Claim {
        name: "command-limit",
        text: "An object runs at most 33 commands a cycle; following a link resets the count.",
        test: command_limit,
    },
];

fn room() -> Board {
    Board::with_player((30, 12))
}

/// In real time, at a place on the title screen's slider: 5 is the default.
fn ticks_per_cycle(
    bench: &Bench,
    speed: u8,
    argument: Option<&'static str>,
) -> Result<u64, Trouble> {
    let mut stage =
        bench.title(&[room()], Setup { lockstep: false, argument, ..Setup::default() })?;
    if speed != 5 {
        stage.run(&format!("key s; key {speed}; key enter"))?;
    }
    stage.run("play; right; wait 10")?;
    let start = stage.now();
    stage.run("wait 20")?;
    Ok(((stage.now() - start).0 as f64 / (Time::TICK * 20).0 as f64).round() as u64)
}

fn cycle_length(trial: &mut Trial) -> Result<(), Outcome> {
    let takes_two = |speed| Ok(ticks_per_cycle(trial.bench, speed, None)? == 2);
    let (usual, slowest) = (takes_two(5), takes_two(9));
    trial.holds("at the default speed", usual)?;
    trial.control("at the slowest", slowest)
}

fn tick_counter(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let wraps = |cycles| -> Seen {
        let ticks = bench.playing(&[room()])?.each_cycle(cycles, |state| state.tick)?;
        Ok(ticks.contains(&420)
            && ticks.windows(2).all(|pair| pair[1] == pair[0] % 420 + 1)
            && ticks.last() != Some(&420))
    };
    let starts_differ = |seeds: [u32; 2]| -> Seen {
        let start =
            |seed| bench.playing_with(&[room()], Setup { seed, ..Setup::default() })?.state();
        Ok(start(seeds[0])?.tick != start(seeds[1])?.tick)
    };
    trial.holds("in 500 cycles", wraps(500))?;
    trial.control("in 300", wraps(300))?;
    trial.holds("that two seeds start it differently", starts_differ([1, 2]))?;
    trial.control("with one seed twice", starts_differ([1, 1]))
}

fn wave(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let moves_as_wave = |cycle| -> Seen {
        let walker = Stat { step: (0, 1), cycle, ..Stat::object(b'O', 0x0E, "") };
        let mut stage = bench
            .playing(&[(1..=12).fold(room(), |board, x| board.with((x, 1), walker.clone()))])?;
        let states = stage.each_cycle(24, Clone::clone)?;
        Ok(states.windows(2).all(|pair| {
            let has_moved = |index: usize| pair[0].stats[index].y != pair[1].stats[index].y;
            (1..=12).all(|index| has_moved(index) == (index as i16 % 12 == pair[1].tick % 12))
        }))
    };
    trial.holds("for twelve objects of cycle 12", moves_as_wave(12))?;
    trial.control("at cycle 6", moves_as_wave(6))
}

/// One notch faster than usual a cycle is 6 hundredths: one tick by ZZT's own count, but mostly two
/// by the DOS clock, where a tick can be 5.
fn clock_switch(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let counts_ticks = |argument| Ok(ticks_per_cycle(bench, 4, argument)? == 1);
    trial.holds("with /T", counts_ticks(Some("/T")))?;
    trial.control("without it", counts_ticks(None))?;
    trial.control("with /R", counts_ticks(Some("/R")))
}

fn silencing_rest(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let is_silent = |first: &str, second: &str, steps| -> Seen {
        let board = room()
            .with((1, 1), Stat::object(b'A', 0x0E, first))
            .with((1, 3), Stat::object(b'B', 0x0E, second));
        Ok(!bench.playing(&[board])?.sounds_in(steps)?)
    };
    trial.holds("for a later object's shot", is_silent("#play x\n", "#shoot e\n", "wait 4"))?;
    trial.control("without the rest", is_silent("", "#shoot e\n", "wait 4"))?;
    trial.control("a cycle later", is_silent("#play x\n", "#idle\n#shoot e\n", "wait 4"))?;
    trial.control("for the player's shot", is_silent("#play x\n", "", "shoot up; wait 3"))
}

fn command_limit(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let scores = |code: String, steps, expected| -> Seen {
        let state =
            bench.playing(&[room().with((1, 1), Stat::object(b'O', 0x0E, code))])?.run(steps)?;
        Ok((state.cycle, state.world.score) == (1, expected))
    };
    let give = |count| "#give score 1\n".repeat(count);
    trial.holds("that 33 of 40 run", scores(give(40), "wait 1", 33))?;
    trial.control("that 34 do", scores(give(40), "wait 1", 34))?;
    let linked = format!("!on;Go on\nText\n{}#idle\n:on\n{}", give(20), give(30));
    trial
        .holds("that 20 run before a link and 30 after", scores(linked, "wait 1; key enter", 50))?;
    trial.control(
        "with #send for the link",
        scores(format!("{}#send on\n:on\n{}", give(20), give(30)), "wait 1", 50),
    )
}
