//! The project's own cinema world.

use zztbox_dos::Profile;
use zztbox_game::script::{Action, Player};
use zztbox_lab::reel::{self, COLUMNS, FIRST_SCENE, FRAMES_IN_SCENE, ROWS, SCENES};
use zztbox_roms::Engine;

use crate::harness::{Session, config, folder_with};

pub fn every_frame_is_on_its_cycle_for_any_seed(engine: &Engine) {
    for seed in [0, 1, 2, 3, 77, 1991, 0xDEAD_BEEF, u32::MAX] {
        let folder = folder_with([("REEL.ZZT", reel::reel())]);
        let mut session = Session::open(engine, &config(Profile::Modern), folder, "REEL.ZZT");
        session.game.rules.seed = Some(seed);
        session.script(&format!("play; down; until board {FIRST_SCENE}"));
        let mut player = Player { game: &mut session.game, observer: drop };
        for frame in 0..SCENES * FRAMES_IN_SCENE {
            let (screen, state) = (player.game.machine().screen(), player.game.state().unwrap());
            assert_eq!(
                usize::from(state.board - FIRST_SCENE),
                frame / FRAMES_IN_SCENE,
                "seed {seed}, frame {frame}"
            );
            for (column, row) in
                (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (column, row)))
            {
                let (x, y) = reel::place(column, row);
                let shown = screen.cells[usize::from(y - 1) * 80 + usize::from(x - 1)].character;
                assert_eq!(
                    shown,
                    reel::dot(frame, column, row),
                    "seed {seed}, frame {frame}, at {x},{y}"
                );
            }
            player.perform(&Action::WaitCycles(1)).unwrap();
        }
        session.assert_shows("The end");
    }
}
