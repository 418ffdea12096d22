//! Oddities that worlds use, or must avoid.

use zztbox_game::Cause;

use super::stage::{element_at, player};
use super::{Claim, Outcome, Seen, Trial};
use crate::world::element::{AMMO, GEM, KEY, PUSHER, SCROLL, SOLID, TORCH};
use crate::world::{Board, Position, Stat};

pub const CLAIMS: &[Claim] = &[
    Claim {
        name: "fixed-torches",
        text: "Torches cannot be pushed; ammo, gems and keys can.",
        test: fixed_torches,
    },
    Claim { name: "bottom-row", text: "#put does nothing on the bottom row.", test: bottom_row },
    Claim {
        name: "black-key",
        text: "A black key gives a garbled message and 256 gems.",
        test: black_key,
    },
    Claim {
        name: "wild-text",
        text: "Some elements past the last text colour draw as text, and touching one runs wild.",
        test: wild_text,
    },
    Claim {
        name: "restless-scroll",
        text: "A scroll that runs #become or moves ends in a runtime error.",
        test: restless_scroll,
    },
    Claim {
        name: "blank-link",
        text: "A blank line offers to be selected if that line of the last window was a link.",
        test: blank_link,
    },
    Claim {
        name: "board-titles",
        text: "The editor's list formats board titles that start with $ or ! as text commands.",
        test: board_titles,
    },
    Claim {
        name: "boxed-in",
        text: "A player who pauses while boxed in cannot unpause.",
        test: boxed_in,
    },
];

/// After the first step, the player's next is onto `AHEAD`.
const START: Position = (9, 10);
const AHEAD: Position = (11, 10);

fn room() -> Board {
    Board::with_player(START)
}

fn fixed_torches(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let stays = |element| -> Seen {
        let pusher = Stat { step: (1, 0), ..Stat::new(PUSHER, 0x0F, 1) };
        let board = room().with((1, 1), pusher).with_tile((2, 1), element, 0x0E);
        Ok(element_at(&bench.playing(&[board])?.run("wait 3")?, (2, 1)) == Some(element))
    };
    trial.holds("for a torch", stays(TORCH))?;
    trial.control("for ammo", stays(AMMO))?;
    trial.control("for a gem", stays(GEM))?;
    trial.control("for a key", stays(KEY))
}

fn bottom_row(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let puts_nothing = |row| -> Seen {
        let board = room().with((1, row - 1), Stat::object(b'O', 0x0E, "#put s gem\n"));
        Ok(element_at(&bench.playing(&[board])?.run("wait 2")?, (1, row)) != Some(GEM))
    };
    trial.holds("on row 25", puts_nothing(25))?;
    trial.control("on row 24", puts_nothing(24))
}

fn black_key(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let gives_gems = |color| -> Seen {
        let state = bench.playing(&[room().with_tile(AHEAD, KEY, color)])?.run("right")?;
        let is_garbled =
            state.board_info.message.is_some_and(|message| !message.0.ends_with(b" key."));
        Ok(state.world.gems == 256 && is_garbled)
    };
    trial.holds("for a black key", gives_gems(0x00))?;
    trial.control("for a blue one", gives_gems(0x09))
}

fn wild_text(trial: &mut Trial) -> Result<(), Outcome> {
    const WHITE_TEXT: u8 = 53;
    let bench = trial.bench;
    let reads_and_runs_wild = |element| -> Seen {
        let mut stage = bench.playing(&[room().with_tile(AHEAD, element, b'@')])?;
        Ok(stage.shows("@") && matches!(stage.fault_in("right")?, Some(Cause::WildJump(_))))
    };
    trial.holds("for element 55", reads_and_runs_wild(WHITE_TEXT + 2))?;
    trial.control("for white text", reads_and_runs_wild(WHITE_TEXT))
}

fn restless_scroll(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let fails = |code: &str| -> Seen {
        let scroll = Stat { code: code.into(), ..Stat::new(SCROLL, 0x0F, 1) };
        let cause = bench.playing(&[room().with(AHEAD, scroll)])?.fault_in("right; wait 2")?;
        Ok(matches!(cause, Some(Cause::RuntimeError(_))))
    };
    trial.holds("with #become", fails("#become gem\n"))?;
    trial.holds("with a move", fails("/n\n"))?;
    trial.control("with #give", fails("#give gems 1\n"))
}

fn blank_link(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let offers = |second_line: &str| -> Seen {
        let code = format!("One\n{second_line}\nThree\n/i\nOne\n\nThree\n#end\n");
        let mut stage = bench.playing(&[room().with((1, 1), Stat::object(b'O', 0x0E, code))])?;
        stage.run("wait 1; key escape; wait 1; down")?;
        Ok(stage.shows("Press ENTER to select this"))
    };
    trial.holds("after a link", offers("!on;Two"))?;
    trial.control("after plain text", offers("Two"))
}

fn board_titles(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let is_formatted = |title: &str| -> Seen {
        let mut stage = bench.title(&[], Default::default())?;
        stage.run(&format!("key e; type \"{title}\"; key enter; key b"))?;
        Ok(stage.shows("Hall") && !stage.shows(title))
    };
    trial.holds("with $", is_formatted("$Hall"))?;
    trial.holds("with !", is_formatted("!label;Hall"))?;
    trial.control("with %", is_formatted("%Hall"))
}

fn boxed_in(trial: &mut Trial) -> Result<(), Outcome> {
    let bench = trial.bench;
    let stays_paused = |walls: usize| -> Seen {
        // An object shuts the door behind the player.
        let door = Stat::object(b'O', 0x0E, "#put s solid\n");
        let sides = [AHEAD, (10, 9), (10, 11)].into_iter().take(walls);
        let board =
            sides.fold(room().with((9, 9), door), |board, at| board.with_tile(at, SOLID, 0x0E));
        let state = bench
            .playing(&[board])?
            .run("wait 1; key p; left; right; up; down; key p; key space")?;
        Ok(state.paused && player(&state) == Some((10, 10)))
    };
    trial.holds("with four walls", stays_paused(3))?;
    trial.control("with three", stays_paused(2))
}
