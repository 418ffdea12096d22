//! Boards that advance by themselves.

use zztbox_game::state::State;

use super::stage::{Setup, Trouble, player};
use super::{Bench, Claim, Outcome, Seen, Trial};
use crate::world::element::{BOULDER, EDGE, PLAYER, PUSHER, TIGER};
use crate::world::{Board, Position, Stat};

pub const CLAIMS: &[Claim] = &[
    Claim {
        name: "duplicator-rate",
        text: "A duplicator has six phases and a cycle of 3 × (9 − P2): it acts every 18 to 162 cycles.",
        test: duplicator_rate,
    },
    Claim {
        name: "duplicated-passage",
        text: "Duplicating a passage onto the player or a clone changes board, sounds, and pauses.",
        test: duplicated_passage,
    },
    Claim {
        name: "koopo",
        text: "After that, the stat with the duplicator's index has P1 0 and cycle 3 × (9 − its P2).",
        test: koopo,
    },
    Claim {
        name: "sacrificial-stat",
        text: "A spare stat at that index takes the damage, and the rest of the board is untouched.",
        test: sacrificial_stat,
    },
    Claim {
        name: "duplicated-edge",
        text: "A board edge as the source changes board with no pause and no sound.",
        test: duplicated_edge,
    },
    Claim {
        name: "fifth-phase",
        text: "A duplicator stored in phase 5 acts on its first turn.",
        test: fifth_phase,
    },
    Claim {
        name: "stabilizer",
        text: "A stabilizer fixes the counter modulo its cycle, until an unpause or, at 18, a wrap.",
        test: stabilizer,
    },
    Claim {
        name: "arrival-clone",
        text: "A statless clone at the arrival point leaves the player where the new board has them.",
        test: arrival_clone,
    },
    Claim {
        name: "stacked-duplicators",
        text: "Eighteen duplicators stacked on one tile act on every cycle.",
        test: stacked_duplicators,
    },
    Claim {
        name: "pushed-player",
        text: "A pusher moves the player, but not through a passage.",
        test: pushed_player,
    },
];

/// The player's first step is onto the output.
const START: Position = (9, 10);
const OUTPUT: Position = (10, 10);
const DUPLICATOR: Position = (11, 10);
const SOURCE: Position = (12, 10);
const ASIDE: Position = (30, 20);

/// The duplicator is stat 1. The exit to the east, like a passage, leads to board 2.
fn duplicating(player: Position, duplicator: Stat) -> Board {
    Board::with_player(player).with(DUPLICATOR, duplicator).with_exit_east(2)
}

fn passage_cinema(player: Position) -> Board {
    duplicating(player, Stat::duplicator(0, 8)).with(SOURCE, Stat::passage(2))
}

fn edge_cinema(duplicator: Stat) -> Board {
    duplicating(START, duplicator).with_tile(SOURCE, EDGE, 0)
}

/// The player's second step is into the passage.
fn walk_in() -> Board {
    Board::with_player(START).with((11, 10), Stat::passage(2))
}

fn next_board() -> Board {
    Board::with_player((5, 5))
}

fn object() -> Stat {
    Stat { cycle: 3, ..Stat::object(b'V', 0x0E, "#end\n") }
}

/// The state at the first rest on board 2. The player steps right on the way, if nothing is there.
fn arrival(bench: &Bench, from: Board, to: Board) -> Result<State, Trouble> {
    bench.playing(&[from, to])?.run("right; until board 2")
}

fn boulders(state: &State) -> usize {
    state.tiles.changes(None).filter(|(.., tile)| tile.element == BOULDER).count()
}

/// Boulders come out to the west, and push those before them.
fn boulder_works(duplicators: impl Iterator<Item = Stat>) -> Board {
    let board = Board::with_player(ASIDE).with_tile((56, 5), BOULDER, 0x0E);
    duplicators.fold(board, |board, duplicator| board.with((55, 5), duplicator))
}

fn duplicator_rate(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let acts_every = |p2, cycles| -> Seen {
        let mut stage = bench.playing(&[boulder_works([Stat::duplicator(5, p2)].into_iter())])?;
        let acts = stage.changes(200, boulders)?;
        Ok(acts.len() > 1 && acts.windows(2).all(|pair| pair[1] - pair[0] == cycles))
    };
    trial.holds("every 18 at P2 8", acts_every(8, 18))?;
    trial.holds("every 162 at P2 0", acts_every(0, 162))?;
    trial.control("every 18 at P2 7", acts_every(7, 18))
}

fn duplicated_passage(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let leaves = |board| -> Seen {
        let state = bench.playing(&[board, next_board()])?.run("wait 40")?;
        // In lockstep a pause holds the passage's tune before its first note.
        Ok(state.board == 2
            && state.paused
            && state.sound.is_some_and(|sound| sound.queue.len() == 30))
    };
    trial.holds("onto the player", leaves(passage_cinema(START)))?;
    trial.holds("onto a clone", leaves(passage_cinema(ASIDE).with_tile(OUTPUT, PLAYER, 0x1F)))?;
    trial.control("onto nothing", leaves(passage_cinema(ASIDE)))
}

fn koopo(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let damages = |from: &Board, victim: Stat, cycle| -> Seen {
        let state = arrival(bench, from.clone(), next_board().with((20, 5), victim))?;
        Ok(state.stats.get(1).is_some_and(|victim| (victim.p1, victim.cycle) == (0, cycle)))
    };
    let with_p2 = |p2, stat: Stat| Stat { parameters: [86, p2, 0], ..stat };
    let (usual, tiger) = (passage_cinema(START), Stat::new(TIGER, 0x0B, 2));
    trial.holds("for an object", damages(&usual, object(), 27))?;
    trial.holds("for a locked object", damages(&usual, with_p2(1, object()), 24))?;
    trial.holds("at P2 9", damages(&usual, with_p2(9, object()), 0))?;
    trial.holds("at P2 10", damages(&usual, with_p2(10, object()), -3))?;
    trial.holds("for a tiger", damages(&usual, with_p2(4, tiger.clone()), 15))?;
    trial.holds("for a tiger with stars", damages(&usual, with_p2(132, tiger), -369))?;
    trial.holds("for a passage", damages(&usual, Stat { color: 0x2F, ..Stat::passage(1) }, 27))?;
    trial.holds(
        "through a clone",
        damages(&passage_cinema(ASIDE).with_tile(OUTPUT, PLAYER, 0x1F), object(), 27),
    )?;
    trial.holds(
        "through a board edge",
        damages(&edge_cinema(Stat::duplicator(0, 8)), object(), 27),
    )?;
    let is_alone = arrival(bench, usual, next_board())
        .map(|state| state.stats.len() == 1 && state.stats[0].cycle == 1);
    trial.holds("that a board with no such stat is unharmed", is_alone)?;
    trial.control("when the player walks in", damages(&walk_in(), object(), 27))
}

fn sacrificial_stat(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let cast_is_unharmed = |spares: u8| -> Seen {
        let places = (0..spares).map(|index| (60 - index, 25)).chain((20..25).map(|x| (x, 5)));
        let to = places.fold(next_board(), |board, at| board.with(at, object()));
        let (damaged, walked) =
            (arrival(bench, passage_cinema(START), to.clone())?, arrival(bench, walk_in(), to)?);
        let cast =
            |state: &State| Vec::from_iter(state.stats.iter().filter(|stat| stat.y == 5).cloned());
        Ok(damaged.stats != walked.stats
            && cast(&damaged) == cast(&walked)
            && damaged.tiles == walked.tiles)
    };
    trial.holds("with a spare stat first", cast_is_unharmed(1))?;
    trial.control("without one", cast_is_unharmed(0))
}

fn duplicated_edge(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let leaves_quietly = |board| -> Seen {
        let mut stage = bench.playing(&[board, next_board()])?;
        let has_sounded = stage.sounds_in("until board 2; wait 2")?;
        Ok(!has_sounded && !stage.state()?.paused)
    };
    trial.holds("with an edge", leaves_quietly(edge_cinema(Stat::duplicator(0, 8))))?;
    trial.control("with a passage", leaves_quietly(passage_cinema(START)))
}

fn fifth_phase(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let acts_at_once = |phase| -> Seen {
        let duplicator = Stat { cycle: 1, ..Stat::duplicator(phase, 8) };
        Ok(boulders(&bench.playing(&[boulder_works([duplicator].into_iter())])?.run("wait 1")?)
            == 2)
    };
    trial.holds("in phase 5", acts_at_once(5))?;
    trial.control("in phase 4", acts_at_once(4))
}

fn stabilizer(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    // The wait, and then when an object of the same cycle acts.
    let run = |seed, gate, cycle, after_arrival: &str, cycles| -> Result<_, Trouble> {
        let clock = Stat { cycle, ..Stat::object(b'O', 0x0E, "#give score 1\n/i\n#restart\n") };
        let boards = [
            edge_cinema(Stat { cycle: gate, ..Stat::duplicator(5, 8) }),
            next_board().with((20, 5), object()).with((22, 5), clock),
        ];
        let mut stage = bench.playing_with(&boards, Setup { seed, ..Setup::default() })?;
        let wait = stage.run("until board 2")?.cycle;
        stage.run(after_arrival)?;
        Ok((wait, stage.changes(cycles, |state| state.world.score)?))
    };
    let compare = |gate, cycle, after_arrival, cycles| -> Result<_, Trouble> {
        let runs = [1, 20, 300].map(|seed| run(seed, gate, cycle, after_arrival, cycles));
        let runs = runs.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok((runs.iter().any(|run| run.0 != runs[0].0), runs.iter().all(|run| run.1 == runs[0].1)))
    };
    let keeps_time =
        |gate, cycle, after_arrival, cycles| Ok(compare(gate, cycle, after_arrival, cycles)?.1);
    trial.holds(
        "that cycle 12 keeps time, after waits that differ",
        compare(12, 12, "", 500).map(|both| both == (true, true)),
    )?;
    trial.control("with no stabilizer", keeps_time(1, 12, "", 50))?;
    trial.control("after an unpause", keeps_time(12, 12, "key p; right", 50))?;
    trial.holds("that cycle 18 keeps time at first", keeps_time(18, 18, "", 250))?;
    trial.control("that it does past a wrap", keeps_time(18, 18, "", 500))
}

fn arrival_clone(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let stays =
        |to| Ok(player(&arrival(bench, edge_cinema(Stat::duplicator(0, 8)), to)?) == Some((5, 5)));
    trial.holds("with a clone", stays(next_board().with_tile((1, OUTPUT.1), PLAYER, 0x1F)))?;
    trial.control("without one", stays(next_board()))
}

fn stacked_duplicators(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let acts_on_every_cycle = |count| -> Seen {
        let stack = (0..count).map(|index| Stat::duplicator(index / 3, 8));
        Ok(bench.playing(&[boulder_works(stack)])?.changes(36, boulders)?.len() == 36)
    };
    trial.holds("with eighteen", acts_on_every_cycle(18))?;
    trial.control("with seventeen", acts_on_every_cycle(17))
}

fn pushed_player(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let stops_at_passage = |steps| -> Seen {
        let pusher = Stat { step: (1, 0), ..Stat::new(PUSHER, 0x0F, 1) };
        let board =
            Board::with_player(START).with((8, 10), pusher).with((15, 10), Stat::passage(2));
        let state = bench.playing(&[board, next_board()])?.run(steps)?;
        Ok((state.board, player(&state)) == (1, Some((14, 10))))
    };
    trial.holds("when pushed", stops_at_passage("wait 20"))?;
    trial.control("when the player walks", stops_at_passage("right 5"))
}
