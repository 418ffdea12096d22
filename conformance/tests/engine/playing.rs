//! Whole tasks, as a player does them.

use zztbox_devices::video::Model;
use zztbox_dos::{Config, Profile};
use zztbox_game::TextDecoder;
use zztbox_roms::Engine;

use crate::harness::{START, Session, board_with_code, config, empty_board};

fn reopen(engine: &Engine, session: Session, name: &str) -> Session {
    Session::open(engine, &config(Profile::Modern), session.folder, name)
}

pub fn a_game_is_saved_and_restored(engine: &Engine) {
    let mut session = Session::playing(engine, empty_board());
    session.script("up 4; shoot left 2; key s; key enter");
    let mut session = reopen(engine, session, "TEST.ZZT");
    session.script("key r; until text SAVED; key enter; down");
    session.assert_shows("Ammo:8");
    assert_eq!(session.player(), (START.0 + 1, START.1 - 3));
}

pub fn a_high_score_is_kept(engine: &Engine) {
    let mut session = Session::playing(engine, board_with_code("#give score 1234\n#endgame\n"));
    session.script("until text \"Game over\"; key escape; until text \"New high score\"; type Ada @ ünï; key enter");
    let mut session = reopen(engine, session, "TEST.ZZT");
    session.script("key h");
    session.assert_shows("1234  Ada @ ");
}

pub fn the_editor_saves_a_world_that_plays(engine: &Engine) {
    let mut session = Session::new(engine, &config(Profile::Modern), &[empty_board()]);
    session.script("key e; type First; key enter; up 5; key f4; type Made here; key enter; key s");
    session.script("type MINE; key enter");
    let mut session = reopen(engine, session, "MINE.ZZT");
    session.script("play");
    session.assert_shows("Made here");
}

pub fn a_printed_window_reaches_the_printer(engine: &Engine) {
    let mut session = Session::playing(engine, board_with_code("First line\nSecond line\n#end\n"));
    session.script("until text Second; key alt+p");
    assert_eq!(
        TextDecoder::default().decode(&session.printed),
        format!("{0:10}First line\n{0:10}Second line\n\x0C", "")
    );
}

pub fn every_machine_reaches_play(engine: &Engine) {
    let adapters = [Model::Mda, Model::Cga, Model::Ega]
        .map(|adapter| Config { adapter, ..config(Profile::Modern) });
    for config in adapters.into_iter().chain([Profile::Dos, Profile::Xt].map(config)) {
        let mut session = Session::new(engine, &config, &[empty_board()]);
        session.script("play; down 2");
        assert_eq!(
            session.player(),
            (START.0, START.1 + 2),
            "{:?} {:?}",
            config.profile,
            config.adapter
        );
    }
}
