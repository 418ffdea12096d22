//! ZZT's mouse and joystick.

use zztbox_conformance::suite;
use zztbox_devices::Time;
use zztbox_devices::game_port::Stick;
use zztbox_dos::{Input, MouseEvent, Profile};
use zztbox_game::opening::Choices;
use zztbox_game::{Controller, Game, Rules, Stroke};
use zztbox_lab::world::{Board, Stat, world};
use zztbox_roms::Engine;

use crate::harness::{START, Session, config, empty_board, folder_with};

const CYCLE: Time = Time(2 * Time::TICK.0);

fn playing_with(controller: Controller, profile: Profile, board: Board) -> Session {
    let folder = folder_with([("TEST.ZZT", world("TEST", &[empty_board(), board]))]);
    let mut plan = suite::plan(&folder.path().join("TEST.ZZT"), &Choices::default()).unwrap();
    plan.set_controller(controller);
    let game = plan.start_under(Rules { records: true, ..Rules::default() }, &config(profile));
    let mut session = Session { game, folder, printed: Vec::new() };
    session.script("play; right");
    session
}

fn lean(session: &mut Session, axes: [u8; 2], fires: bool) {
    session.game.input(Input::Joystick(Some(Stick { axes, buttons: [fires, false] })));
}

pub fn the_joystick_is_calibrated_and_moves_and_shoots(_: &Engine) {
    for profile in [Profile::Modern, Profile::Dos] {
        let mut session = playing_with(Controller::Joystick, profile, empty_board());
        // Away from the moment at which the stick is read.
        session.pass(Time::TICK);
        for (axes, fires, cycles) in [
            ([128, 128], false, 5),
            ([128, 1], false, 4),
            ([255, 128], true, 1),
            ([128, 128], false, 3),
        ] {
            lean(&mut session, axes, fires);
            session.pass(CYCLE * cycles);
        }
        assert_eq!(session.player(), (START.0 + 1, START.1 - 4));
        session.assert_shows("Ammo:9");
    }
}

pub fn the_right_button_keeps_the_player_going_and_the_left_shoots(_: &Engine) {
    let after = |buttons| {
        let mut session = playing_with(Controller::Mouse, Profile::Modern, empty_board());
        session.game.input(Input::Mouse(MouseEvent { motion: [-200, 0], buttons }));
        session.pass(CYCLE * 6);
        (START.0 + 1 - session.player().0, session.text().contains("Ammo:10"))
    };
    assert_eq!(after([false; 3]), (1, true));
    assert_eq!(after([false, true, false]), (6, true));
    assert_eq!(after([true, false, false]), (0, false));
}

pub fn what_was_held_is_let_go_after_a_rewind(_: &Engine) {
    let mouse = Input::Mouse(MouseEvent { motion: [-200, 0], buttons: [false, true, false] });
    let stick = Input::Joystick(Some(Stick { axes: [1, 128], buttons: [false; 2] }));
    for (controller, held) in [(Controller::Mouse, mouse), (Controller::Joystick, stick)] {
        let mut session = playing_with(controller, Profile::Modern, empty_board());
        session.game.input(held);
        session.pass(CYCLE * 8);
        let farthest = session.player().0;
        session.game.seek(session.game.machine().now() - CYCLE * 4).unwrap();
        session.game.take_over();
        session.pass(CYCLE * 8);
        assert!((farthest + 1..START.0).contains(&session.player().0), "{controller:?}");
    }
}

pub fn a_state_keeps_its_controller_with_or_without_its_cache(_: &Engine) {
    for controller in [Controller::Mouse, Controller::Joystick] {
        let mut session = playing_with(controller, Profile::Modern, empty_board());
        session.pass(Time::SECOND * 20);
        let [mut cached, mut replayed] =
            [(); 2].map(|()| Game::replay(session.game.cut().unwrap()));
        assert!(cached.use_cache(&session.game.cache(1).unwrap(), 1));
        replayed.seek(Time::NEVER).unwrap();
        assert_eq!([cached.controller(), replayed.controller()], [controller; 2]);
    }
}

/// Speedrunners' trick: moving by joystick while pressing P leaves everything else frozen.
pub fn a_step_and_a_pause_can_share_a_tick(_: &Engine) {
    let steps_of_walker = |pauses: bool| {
        let walker = Stat { step: (1, 0), ..Stat::object(b'W', 15, "") };
        let mut session =
            playing_with(Controller::Joystick, Profile::Modern, empty_board().with((1, 1), walker));
        let before = session.find(b'W').unwrap().0;
        lean(&mut session, [128, 1], false);
        (0..if pauses { 40 } else { 0 })
            .for_each(|_| session.game.keys.tap(Stroke::typing('p').unwrap()));
        session.pass(CYCLE * 8);
        assert!(session.game.state().unwrap().stats[0].y < START.1 - 5);
        session.find(b'W').unwrap().0 - before
    };
    assert!(steps_of_walker(true) <= 1 && steps_of_walker(false) >= 7);
}
