//! Super ZZT and Weave.

use zztbox_devices::Time;
use zztbox_dos::Profile;
use zztbox_lab::world::{super_zzt_board, world};
use zztbox_roms::Engine;

use crate::harness::{Session, config, empty_board, folder_with, titled};
use crate::limits::large_boards;

fn super_zzt(engine: &Engine) -> Session {
    Session::open(
        engine,
        &config(Profile::Modern),
        folder_with([("room.brd", super_zzt_board())]),
        "room.brd",
    )
}

pub fn super_zzt_scrolls_saves_and_restores(engine: &Engine) {
    let mut session = super_zzt(engine);
    assert_eq!(session.game.machine().screen().columns, 40);
    // Further than the view is wide, to the board's edge.
    session.script("play; left 60; key s; key enter");
    let at_the_edge = session.text();
    let mut session = Session::open(engine, &config(Profile::Modern), session.folder, "ROOM.SAV");
    session.script("right; left");
    assert_eq!(session.text(), at_the_edge);
    assert_eq!(
        at_the_edge.lines().find_map(|line| line.chars().position(|glyph| glyph == '☻')),
        Some(14)
    );
}

pub fn super_zzt_has_its_menu_and_editor(engine: &Engine) {
    let mut session = super_zzt(engine);
    session.script(
        "play; left; key q; key y; wait 2; key e; type First; key enter; until text Editor",
    );
    assert_eq!(session.game.machine().screen().columns, 80);
}

pub fn weave_keeps_time_and_its_own_looks(engine: &Engine) {
    let files = [
        ("W.ZZT", titled("W", "Woven")),
        ("W.CFG", b"theme.blinking = false\n".into()),
        ("W.PAL", [[9, 8, 7]; 16].concat()),
    ];
    let mut session = Session::open(engine, &config(Profile::Modern), folder_with(files), "W.ZZT");
    session.script("play; right; until text Woven");
    let rate = session.pass(Time::SECOND * 50) as f64 / 50.0;
    println!("Weave: {rate} cycles a second");
    let screen = session.game.machine().screen();
    assert!((9.0..9.5).contains(&rate));
    assert_eq!((screen.blinks, screen.palette[1]), (false, [36, 32, 28]));
}

pub fn weave_holds_a_world_too_big_for_640_kb(engine: &Engine) {
    let large = world("BIG", &[vec![empty_board()], large_boards(80)].concat());
    let mut session = Session::open(
        engine,
        &config(Profile::Modern),
        folder_with([("BIG.ZZT", large.clone())]),
        "BIG.ZZT",
    );
    session.script("play; right; key s; key enter; wait 2");
    let saved = session
        .folder
        .path()
        .read_dir()
        .unwrap()
        .flatten()
        .find(|entry| entry.path().extension().is_some_and(|it| it == "SAV"));
    let padding = |bytes: &[u8]| bytes.windows(7).filter(|text| text == b"padding").count();
    assert_eq!(padding(&std::fs::read(saved.unwrap().path()).unwrap()), padding(&large));
}
