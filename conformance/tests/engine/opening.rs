//! Files as players have them.

use zztbox_conformance::suite;
use zztbox_dos::Profile;
use zztbox_game::opening::Choices;
use zztbox_lab::world::world;
use zztbox_roms::Engine;

use crate::harness::{START, Session, board_with_code, config, empty_board, folder_with, titled};

fn open<const N: usize>(engine: &Engine, files: [(&str, Vec<u8>); N]) -> Session {
    let first = files[0].0;
    Session::open(engine, &config(Profile::Modern), folder_with(files), first)
}

pub fn a_renamed_world_can_be_played_twice(engine: &Engine) {
    for neighbour in ["OLDNAME.ZZT", "OTHER.ZZT"] {
        let mut session = open(
            engine,
            [
                ("My world (2).zzt", titled("OLDNAME", "Mine")),
                (neighbour, titled("OLDNAME", "Other")),
            ],
        );
        session.script("play; right; key q; key y; play; right; wait 2");
        session.assert_shows("Mine");
    }
}

pub fn long_names_are_listed_and_play(engine: &Engine) {
    let mut session = open(
        engine,
        [("a.zzt", titled("A", "First")), ("Long Name Démo.v2.zzt", titled("GONE", "Second"))],
    );
    session.script("key w; until text LONGNA~1; key down; key enter; play; right; key q; key y; play; right; wait 2");
    session.assert_shows("Second");
}

pub fn a_saved_game_is_restored_straight_away(engine: &Engine) {
    let mut session = Session::playing(engine, empty_board());
    session
        .script("key s; key enter; up 4; key s; type 2; key enter; up; key s; type 3; key enter");
    let path = |name| session.folder.path().join(name);
    std::fs::rename(path("2.SAV"), path("Best so far.sav")).unwrap();
    std::fs::remove_file(path("TEST.ZZT")).unwrap();
    let mut session =
        Session::open(engine, &config(Profile::Modern), session.folder, "Best so far.sav");
    session.script("right");
    assert_eq!(session.player(), (START.0 + 2, START.1 - 4));
}

pub fn a_board_file_plays(engine: &Engine) {
    let mut session =
        open(engine, [("room.brd", board_with_code("#give gems 7\n#end\n").encode())]);
    session.script("play; right; wait 2");
    session.assert_shows("Gems:7");
}

pub fn a_game_starts_on_any_board(_: &Engine) {
    let original = world("W", &[empty_board(), board_with_code("One\n"), board_with_code("Two\n")]);
    let folder = folder_with([("W.ZZT", original.clone())]);
    let plan = |board| {
        suite::plan(
            &folder.path().join("W.ZZT"),
            &Choices { board: Some(board), ..Choices::default() },
        )
    };
    assert!(plan(3).err().unwrap().to_string().ends_with("its boards are 0 to 2"));
    let mut session = Session {
        game: plan(2).unwrap().start(&config(Profile::Modern)),
        folder,
        printed: Vec::new(),
    };
    session.script("play; right; until text Two; until board 2");
    assert_eq!(std::fs::read(session.folder.path().join("W.ZZT")).unwrap(), original);
}

/// Authors lock a world by flagging it as a saved game, and by ending it with a board of garbage.
pub fn a_damaged_world_is_handed_over_as_it_is(engine: &Engine) {
    let mut locked = titled("LOCKED", "Inside");
    (locked[2], locked[0x108]) = (2, 1);
    locked.extend([3, 0, 0xFF, 0xFF, 0xFF]);
    let mut session = open(engine, [("LOCKED.ZZT", locked)]);
    session.script("play; right; wait 2");
    session.assert_shows("Inside");
}

pub fn a_font_beside_the_world_outlasts_the_mode_set(engine: &Engine) {
    let palette = [[63, 0, 63]; 16].concat();
    let session = open(
        engine,
        [("W.ZZT", titled("W", "")), ("w.chr", vec![0xAA; 256 * 12]), ("other.pal", palette)],
    );
    let picture = session.game.machine().screen().picture();
    // The sidebar's blanks are now stripes, in the usual colours: the palette is another world's.
    assert_eq!((picture.height, &picture.pixels[638..640]), (300, &[[255; 3], [0, 0, 170]][..]));
}
