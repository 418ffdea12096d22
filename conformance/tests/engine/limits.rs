//! Memory and its limits.

use zztbox_dos::{Config, Ending, Profile};
use zztbox_game::script::{Action, Failure, Player};
use zztbox_lab::world::Board;
use zztbox_roms::Engine;

use crate::harness::{Session, board_with_code, config, empty_board, folder_with, titled};

/// Zeta shows 549,678 bytes free with a tiny world, and bare MS-DOS 6.22 about 391,650.
pub fn the_heap_is_that_of_zeta_or_of_ms_dos(engine: &Engine) {
    for (profile, expected) in [(Profile::Modern, 549_678), (Profile::Dos, 391_650)] {
        let mut session = Session::new(engine, &config(profile), &[empty_board()]);
        session.script("play; right; key ?; type +DEBUG; key enter; wait 2");
        let sidebar_line = session.text().lines().nth(4).unwrap().to_owned();
        let free: i32 = sidebar_line.rsplit('m').next().unwrap().trim().parse().unwrap();
        assert!((free - expected).abs() < 1000, "{free} on {profile:?}");
    }
}

/// Boards of 15 KB each.
pub fn large_boards(count: usize) -> Vec<Board> {
    vec![board_with_code(&format!("#end\n{}", "'padding\n".repeat(1666))); count]
}

pub fn a_large_world_loads_only_where_there_is_room(engine: &Engine) {
    let with_memory = |memory_kb| Config { memory_kb, ..config(Profile::Modern) };
    for (config, fits) in [
        (with_memory(736), true),
        (with_memory(640), true),
        (with_memory(512), false),
        (config(Profile::Dos), false),
    ] {
        let mut session = Session::new(engine, &config, &large_boards(27));
        let outcome = Player::start(&mut session.game, drop).unwrap().perform(&Action::Play);
        assert!(
            if fits {
                outcome.is_ok()
            } else {
                matches!(outcome, Err(Failure::Ended(Ending::Exited(203 | 204))))
            },
            "{outcome:?}"
        );
    }
}

pub fn a_crowded_folder_does_not_overflow_the_list(engine: &Engine) {
    let files: Vec<_> = (0..1100)
        .map(|number| (format!("W{number:04}.ZZT"), titled(&format!("W{number:04}"), "Here")))
        .collect();
    let mut session =
        Session::open(engine, &config(Profile::Modern), folder_with(files), "W1099.ZZT");
    session.script(&format!(
        "key w; {} key up; key enter; play; right; wait 2",
        "key pagedown;".repeat(80)
    ));
    session.assert_shows("Here");
}
