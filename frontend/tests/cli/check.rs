//! `zztbox check` and `zztbox behaviours`.

use serde_json::{Value, json};
use zztbox_conformance::altered::Unpacked;
use zztbox_lab::world::element::{SCROLL, SOLID, TRANSPORTER};
use zztbox_lab::world::{Board, Stat, world};
use zztbox_roms::Engine;

use crate::common::{Sandbox, zip};
use crate::worlds::{koopo_boards, object, room};

fn padded(bytes: usize) -> Stat {
    object(format!("#end\n{}", "'padding.\n".repeat(bytes / 10)))
}

/// The findings in a world whose later boards these are.
fn findings(sandbox: &Sandbox, boards: &[Board], status: i32) -> Vec<Value> {
    sandbox.write("test.zzt", world("TEST", &[&[room()], boards].concat()));
    let result = sandbox.zztbox(&["check", "test.zzt", "--json"]).json(status);
    result["worlds"][0]["findings"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_is(finding: &Value, kind: &str, words: &[&str]) {
    let message = finding["message"].as_str().unwrap();
    assert!(
        finding["kind"] == kind && words.iter().all(|word| message.contains(word)),
        "{finding:#}"
    );
}

pub fn crashes_are_explained_and_run_says_the_same(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    let scroll = Stat { code: "#become gem\n".into(), ..Stat::new(SCROLL, 0x0F, 1) };
    for (board, kind, words) in [
        (
            room().with((33, 12), scroll),
            "runtime-error",
            &["204: invalid pointer", "removing a stat", "RemoveStat", "stat 0 (player"][..],
        ),
        (
            room().with((5, 5), Stat::new(TRANSPORTER, 0x0F, 0)),
            "runtime-error",
            &["200: division by zero", "drawing a transporter"],
        ),
        (room().with_tile((33, 12), 55, b'@'), "wild-jump", &["a wild jump", "on board 1"]),
    ] {
        let found = findings(&sandbox, &[board], 1);
        assert_is(&found[0], kind, words);
        assert_eq!(found[0]["boards"], json!([1]));
        let again = sandbox.repeat(&found[0]["command"], &[]);
        assert!(
            again.messages.contains(found[0]["message"].as_str().unwrap()),
            "{}",
            again.messages
        );
    }
}

pub fn koopo_damage_is_named_only_when_it_happens(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    let found = findings(&sandbox, &koopo_boards(), 1);
    assert_is(
        &found[0],
        "koopo",
        &["stat 1 (object @victim at 20,5) of board 2", "p1 86 becomes 0", "cycle 3 becomes 27"],
    );
    let fixed =
        sandbox.add_variant("fixed", &Unpacked::new(engine).changed(0x362E, &[0x5D], &[0x99]));
    assert!(
        sandbox.zztbox(&["check", "test.zzt", "--engine", &fixed]).success().contains("no problem")
    );
    assert!(findings(&sandbox, &[koopo_boards()[0].clone(), room()], 0).is_empty());
}

pub fn limits_are_reported_near_and_past(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    let crowd = |count: u8| {
        (0..count)
            .fold(room(), |board, index| board.with((index % 50 + 1, index / 50 + 1), object("")))
    };
    assert!(findings(&sandbox, &[crowd(140), room().with((1, 1), padded(18_000))], 0).is_empty());
    let near = findings(&sandbox, &[crowd(149), room().with((1, 1), padded(19_500))], 0);
    assert_is(&near[0], "stat-count", &["149 stats", "near"]);
    assert_is(&near[1], "board-size", &["near the limit of 20000"]);
    assert_is(&findings(&sandbox, &[crowd(151)], 1)[0], "stat-count", &["past"]);
    assert_is(
        &findings(&sandbox, &[room().with((1, 1), padded(20_100))], 1)[0],
        "board-size",
        &["past"],
    );
    let breeding = room().with((50, 5), Stat::duplicator(0, 8)).with((51, 5), padded(9_000));
    let breeding = breeding.with((50, 7), Stat { step: (1, -2), ..Stat::duplicator(0, 8) });
    assert_is(&findings(&sandbox, &[breeding], 1)[0], "board-size", &["board 1 grows"]);
    assert_is(&findings(&sandbox, &vec![room(); 101], 1)[0], "board-count", &["102 boards"]);
}

pub fn a_world_too_large_for_dos_or_for_anything_is_told_apart(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    let boards = |count| vec![room().with((1, 1), padded(15_000)); count];
    assert!(findings(&sandbox, &boards(22), 0).is_empty());
    assert_is(
        &findings(&sandbox, &boards(28), 1)[0],
        "dos-memory",
        &["more memory than real DOS", "203: out of heap, while loading board 26"],
    );
    let too_large = findings(&sandbox, &boards(40), 1);
    assert_is(
        &too_large[0],
        "runtime-error",
        &["203: out of heap, while loading board 37", "WorldLoad, at 0B40:1B42"],
    );
    assert_eq!((too_large.len(), too_large[0]["boards"].as_array().unwrap().len()), (1, 40));
}

pub fn no_board_is_passed_unseen(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    let walls = [(29, 12), (31, 12), (30, 11), (30, 13)];
    let cell = walls.into_iter().fold(room(), |board, at| board.with_tile(at, SOLID, 0x0E));
    assert_is(
        &findings(&sandbox, std::slice::from_ref(&cell), 0)[0],
        "run-as-title",
        &["cannot unpause"],
    );
    let wild = findings(&sandbox, &[cell.with((5, 5), Stat::new(55, b'@', 1))], 1);
    assert_is(&wild[0], "wild-jump", &["stat 1 (element 55 at 5,5)"]);

    let whole = world("CUT", &[room(), room(), room()]);
    let members =
        [("cut.zzt", &whole[..whole.len() - 9]), ("more/ok.zzt", &world("OK", &[room()]))];
    sandbox.write("game.zip", zip(members.map(|(name, contents)| (name.into(), contents))));
    let both = sandbox.zztbox(&["check", "none.zzt", "game.zip"]);
    both.fails(2, &["none.zzt"]);
    for line in ["error: board 2: not run", "MORE\\OK.ZZT: 1 board", "2 worlds, 4 boards"] {
        assert!(both.output.contains(line), "{}", both.output);
    }
}

pub fn a_hang_is_reported(engine: &Engine) {
    let sandbox = Sandbox::with_zoo(engine);
    let hanging = sandbox
        .add_variant("hanging", &Unpacked::new(engine).changed(0x0A65, &[0xB8, 10], &[0xEB, 0xFE]));
    let result = sandbox
        .zztbox(&["check", "zoo.zzt", "--board", "4", "--engine", &hanging, "--json"])
        .json(1);
    assert_is(&result["worlds"][0]["findings"][0], "hang", &["in the turn of stat 1 (lion"]);
}

pub fn the_official_worlds_raise_no_alarm(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    engine.worlds().for_each(|world| sandbox.write(&world.to_string(), &engine.files[&world]));
    let result = sandbox.zztbox(&["check", ".", "--json"]).json(0);
    assert_eq!(
        (&result["warnings"], result["worlds"].as_array().unwrap().len()),
        (&json!(0), engine.worlds().count())
    );
}

pub fn a_fork_sees_which_behaviours_it_keeps(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    let fork =
        Unpacked::new(engine).changed(0x362E, &[0x5D], &[0x99]).changed(0xAEB1, &[25], &[26]);
    let result =
        sandbox.zztbox(&["behaviours", &sandbox.add_variant("fork", &fork), "--json"]).json(1);
    let lost =
        result["behaviours"].as_array().unwrap().iter().filter(|each| each["result"] != "kept");
    assert_eq!(
        Value::from_iter(lost.map(|each| each["name"].clone())),
        json!(["koopo", "sacrificial-stat", "bottom-row"])
    );
}
