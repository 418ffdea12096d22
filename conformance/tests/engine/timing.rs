//! The time model, and that running fast changes nothing.

use zztbox_conformance::flatout::{self, WORKLOADS};
use zztbox_devices::Time;
use zztbox_dos::drive::Change;
use zztbox_dos::{Config, Effect, Profile, Tuning};
use zztbox_game::files::{Files, Folder};
use zztbox_game::{Event, Game, Stroke};
use zztbox_lab::world::Stat;
use zztbox_lab::world::element::{LION, TIGER};
use zztbox_roms::{Engine, catalogue};

use crate::harness::{Session, board_with_code, config, empty_board, millis};

pub fn there_are_nine_point_one_cycles_a_second(engine: &Engine) {
    for profile in [Profile::Modern, Profile::Dos, Profile::Xt] {
        let mut session = Session::new(engine, &config(profile), &[]);
        session.script("wait 5");
        let rate = session.pass(Time::SECOND * 100) as f64 / 100.0;
        println!("{profile:?}: {rate} cycles a second");
        assert!((9.09..=9.11).contains(&rate));
    }
}

/// A text window opens a line at a time, with `Delay(25)` after each.
pub fn a_delay_of_25_lasts_25_milliseconds(engine: &Engine) {
    let mut session = Session::playing(engine, empty_board());
    session.game.keys.tap(Stroke::typing('h').unwrap());
    let top_of_window = |session: &Session| session.find(0xC6).map(|(_, y)| y);
    let mut moves = vec![(None, Time::ZERO)];
    for _ in 0..8000 {
        session.pass(Time(Time::SECOND.0 / 20_000));
        if top_of_window(&session) != moves[moves.len() - 1].0 {
            moves.push((top_of_window(&session), session.now()));
        }
    }
    // The short gaps are those within the drawing of a step.
    let mut delays: Vec<_> = moves[2..].array_windows().map(|[a, b]| millis(b.1 - a.1)).collect();
    delays.retain(|&delay| delay > 1.0);
    println!("steps of {delays:.2?} ms, with the drawing");
    assert!(delays.len() >= 4 && delays.iter().all(|delay| (delay / 25.0 - 1.0).abs() < 0.05));
}

pub fn a_wait_counts_cycles_while_paused(engine: &Engine) {
    let mut session = Session::new(engine, &config(Profile::Modern), &[empty_board()]);
    for (before, steps, expected) in
        [("play", "wait 91", 9996.0), ("", "wait 3s", 3000.0), ("left; key h", "wait 91", 9996.0)]
    {
        session.script(before);
        let start = session.now();
        session.script(steps);
        let waited = millis(session.now() - start);
        assert!((waited - expected).abs() < 2.0, "`{steps}` took {waited} ms");
    }
}

/// The screen that FLATOUT saves.
fn run_flatout(engine: &Engine, commands: [String; 2]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    flatout::prepare(folder.path(), engine).unwrap();
    let mut game =
        Game::new(&config(Profile::Modern), Files::new(Some(Folder::open(folder.path()).unwrap())));
    let mut screen = Vec::new();
    for command in commands {
        game.launch(command.as_bytes());
        loop {
            match game.run(Time::SECOND * 60) {
                Event::Effect(Effect::Drive(Change::Written { contents, .. })) => {
                    screen = contents.to_vec()
                }
                Event::Ended(Ok(_)) => break,
                other => panic!("{other:?}"),
            }
        }
    }
    screen
}

pub fn flatout_gives_the_agreed_screens(engine: &Engine) {
    for workload in WORKLOADS {
        let screen = run_flatout(engine, flatout::commands(workload.name, workload.cycles));
        assert_eq!(catalogue::sha256(&screen), workload.sha256, "{}", workload.name);
    }
}

pub fn flatout_gives_the_agreed_screen_of_super_zzt(engine: &Engine) {
    let screen = run_flatout(engine, ["FLATOUT 200S", "ZZT MONSTER"].map(String::from));
    assert_eq!(catalogue::sha256(&screen[..2000]), flatout::SUPER_ZZT_SHA256);
}

pub fn speed_ups_change_nothing(engine: &Engine) {
    let board = board_with_code("#play t1c2\n/i/i\nOne\nTwo\n#end\n")
        .with((5, 5), Stat::new(LION, 12, 1))
        .with((9, 9), Stat::new(TIGER, 11, 1));
    // At 200 million instructions a second, a step at a time, even a short run is long.
    for (profile, steps) in [
        (Profile::Modern, ""),
        (Profile::Dos, "play; wait 3; right; until text Two; wait 2; key enter; shoot up; wait 9"),
    ] {
        let plain = Config { tuning: Tuning::Stepwise, skips_idle_time: false, ..config(profile) };
        let [plain, fast] = [plain, config(profile)].map(|config| {
            let mut session = Session::new(engine, &config, std::slice::from_ref(&board));
            session.game.take_sound();
            session.script(steps);
            let sound = session.game.take_sound();
            let machine = session.game.machine();
            ((machine.now(), *machine.registers(), sound), machine.memory().to_vec())
        });
        assert_eq!(plain.0, fast.0);
        assert!(plain.1 == fast.1);
    }
}
