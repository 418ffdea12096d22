//! `zztbox run`.

use std::fs;

use zztbox_lab::world::element::LION;
use zztbox_lab::world::{Board, Stat, world};
use zztbox_roms::Engine;

use crate::common::Sandbox;

fn lions() -> Vec<u8> {
    let board = (1..9).fold(Board::with_player((30, 20)), |board, x| {
        board.with((5 * x, 3), Stat::new(LION, 12, 1))
    });
    world("LIONS", &[Board::with_player((1, 1)), board])
}

fn with_lions(engine: &Engine) -> Sandbox {
    let sandbox = Sandbox::with_engine(engine);
    sandbox.write("lions.zzt", lions());
    sandbox
}

pub fn bad_worlds_and_scripts_are_refused((): &()) {
    let sandbox = Sandbox::new();
    sandbox.write("good.zzt", lions());
    sandbox.write("cut.zzt", &lions()[..300]);
    sandbox.write("text.zzt", "hello");
    sandbox.write("latin1.txt", b"type caf\xE9");
    for (name, cause) in
        [("none.zzt", "No such file"), ("cut.zzt", "truncated"), ("text.zzt", "not a world")]
    {
        sandbox.zztbox(&["run", name]).fails(2, &[name, cause]);
        sandbox.zztbox(&[name]).fails(2, &[name, cause]);
    }
    sandbox.zztbox(&["run", "good.zzt", "--do", "play; jump"]).fails(2, &["--do: line 1: `jump`"]);
    sandbox.zztbox(&["run", "good.zzt", "--do", "shot a.jpg"]).fails(2, &["a.jpg", ".png"]);
    sandbox
        .zztbox(&["run", "good.zzt", "--script", "latin1.txt"])
        .fails(2, &["latin1.txt", "UTF-8"]);
    sandbox.zztbox(&["run", "good.zzt"]).fails(2, &["no engine", "engine get zzt"]);
    sandbox
        .zztbox(&["run", "good.zzt", "--engine", "weave"])
        .fails(2, &["weave", "no such engine"]);
    sandbox.zztbox(&["good.zzt"]).fails(2, &["no display"]);
}

pub fn a_run_repeats_exactly_and_changes_no_file(engine: &Engine) {
    let sandbox = with_lions(engine);
    let steps = "play; shot ../start.txt; left 3; key s; key enter; wait 9";
    let first = sandbox.zztbox(&["run", "lions.zzt", "--do", steps, "--screen", "-"]).success();
    let as_powershell_saves_it =
        "\u{FEFF}".encode_utf16().chain(steps.encode_utf16()).flat_map(u16::to_le_bytes);
    sandbox.write("../steps.txt", as_powershell_saves_it.collect::<Vec<_>>());
    assert_eq!(
        sandbox
            .zztbox(&["run", "lions.zzt", "--script", "../steps.txt", "--screen", "-"])
            .success(),
        first
    );
    assert_eq!(first.lines().nth(19).unwrap().chars().position(|glyph| glyph == '☻'), Some(26));
    assert!(fs::read_to_string(sandbox.path("../start.txt")).unwrap().contains("Pausing..."));
    assert_eq!(sandbox.names_in(""), ["lions.zzt"]);
}

pub fn a_step_that_fails_is_a_finding(engine: &Engine) {
    let sandbox = with_lions(engine);
    let gave_up =
        sandbox.zztbox(&["run", "lions.zzt", "--do", "wait 1\nuntil text Never", "--screen", "-"]);
    gave_up.fails(1, &["line 2: `until text Never`", "60 emulated seconds"]);
    assert!(gave_up.output.contains("Pick a command:"));

    sandbox.write("ZZT.CFG", "\r\nREGISTERED\r\n");
    sandbox.zztbox(&["run", "lions.zzt", "--do", "key q; key y"]).success();
    sandbox
        .zztbox(&["run", "lions.zzt", "--do", "key q; key y; up"])
        .fails(1, &["`up`", "has quit"]);

    let becomes = Stat { code: "#become gem\n".into(), ..Stat::new(10, 0x0F, 1) };
    sandbox.write("crash.zzt", world("CRASH", &[Board::with_player((1, 1)).with((2, 1), becomes)]));
    sandbox
        .zztbox(&["run", "crash.zzt", "--do", "play; right; wait 5"])
        .fails(1, &["runtime error 204"]);
}

pub fn settings_with_unix_line_ends_are_understood(engine: &Engine) {
    let sandbox = with_lions(engine);
    for settings in ["*LIONS\r\nREGISTERED\r\n", "*LIONS\nREGISTERED\n"] {
        sandbox.write("zzt.cfg", settings);
        let screen = sandbox
            .zztbox(&["run", "lions.zzt", "--do", "key q; key y", "--screen", "-"])
            .success();
        assert!(screen.contains("Registered version"), "{screen}");
    }
}
