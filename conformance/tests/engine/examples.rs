//! The library's examples do what they say.

#[expect(dead_code, reason = "its `main` is not run")]
#[path = "../../../game/examples/bot.rs"]
mod bot;
#[expect(dead_code, reason = "its `main` is not run")]
#[path = "../../../game/examples/port.rs"]
mod port;

use zztbox_lab::world::element::{AMMO, BOULDER, GEM};
use zztbox_lab::world::world;
use zztbox_roms::Engine;

use crate::harness::{START, empty_board, folder_with};

pub fn the_bot_collects_and_the_port_finds_its_difference(_: &Engine) {
    let (x, y) = START;
    let board = empty_board()
        .with_tile((x + 1, y), AMMO, 3)
        .with_tile((x + 3, y), BOULDER, 7)
        .with_tile((5, 5), GEM, 9);
    let folder = folder_with([("A.ZZT", world("A", &[empty_board(), board]))]);
    let game = folder.path().join("A.ZZT");
    let (counters, _) = bot::play(Some(&game), None).unwrap();
    assert_eq!((counters.ammo, counters.gems), (15, 1));
    port::compare(&game, "rlruudd").unwrap();
    assert!(port::compare(&game, "rrr").unwrap_err().to_string().starts_with("after step 3"));
}
