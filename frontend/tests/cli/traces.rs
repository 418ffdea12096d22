//! `--state`, `--trace`, and traces in `compare`.

use serde_json::{Value, json};
use zztbox_lab::world::world;
use zztbox_roms::Engine;

use crate::common::Sandbox;
use crate::worlds::{object, room};

const STEPS: &str = "wait 2; play; right; shoot up; key p; down; wait 6";

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn the_state_shows_the_koopo_bug(engine: &Engine) {
    let sandbox = Sandbox::with_zoo(engine);
    let state = sandbox
        .zztbox(&["run", "zoo.zzt", "--do", "play; right; until board 2", "--state", "-"])
        .json(0);
    let stat =
        |index: usize| ["p1", "cycle", "code"].map(|name| state["stats"][index][name].clone());
    assert_eq!(stat(1), [json!(0), json!(27), json!("@victim\n#end\n")]);
    assert_eq!(stat(2), [json!(67), json!(3), json!("@control\n#end\n")]);
    assert_eq!(
        [&state["board"], &state["paused"], &state["world"]["health"]],
        [&json!(2), &json!(true), &json!(100)]
    );
    assert!(state["tiles"].as_array().unwrap().contains(&json!([20, 5, 36, 14])));
}

pub fn a_seed_and_lockstep_make_machines_agree(engine: &Engine) {
    let sandbox = Sandbox::with_zoo(engine);
    let trace = |board, more: &[&str]| {
        let steps = "play; right; shoot up; key h; wait 3s; key escape; wait 3s";
        sandbox
            .zztbox(
                &[&["run", "zoo.zzt", "--board", board, "--do", steps, "--trace", "-"], more]
                    .concat(),
            )
            .success()
    };
    for board in ["4", "6"] {
        let modern = trace(board, &["--lockstep", "--seed", "7"]);
        assert_eq!(modern, trace(board, &["--lockstep", "--seed", "7", "--machine", "xt"]));
        assert_ne!(modern, trace(board, &["--lockstep", "--seed", "8"]));
    }
    let timed = lines(&trace("6", &["--lockstep"]));
    let seconds =
        Vec::from_iter(timed.iter().filter(|line| line["world"]["board_time"].as_u64() > Some(0)));
    assert_eq!(
        Vec::from_iter(seconds.iter().map(|line| line["cycle"].as_u64().unwrap())),
        [1, 11, 21]
    );
}

pub fn a_trace_has_keys_and_changes(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    sandbox.write(
        "talk.zzt",
        world("TALK", &[room(), room().with((1, 1), object("#idle\nOne\nTwo\n#set seen\n"))]),
    );
    let steps = "play; right; wait 2; key enter; shoot up; wait 1";
    let trace = lines(
        &sandbox
            .zztbox(&["run", "talk.zzt", "--do", steps, "--trace", "-", "--lockstep"])
            .success(),
    );
    let column = |name: &str| Value::from_iter(trace.iter().map(|line| line[name].clone()));
    assert_eq!(column("cycle"), json!([0, 1, 2, 3, 4]));
    assert_eq!(
        column("keys"),
        json!([["play", "right"], null, [null, "enter"], ["shift+up"], null])
    );
    assert_eq!(trace[2]["world"], json!({"flags": ["SEEN"]}));
    assert_eq!(trace[4]["stats"], json!([{}, {}, {"y": 9}]));
    assert_eq!(trace[4]["tiles"], json!([[31, 9, 18, 15], [31, 10, 0, 0]]));
}

pub fn a_trace_drives_an_engine_and_is_compared(engine: &Engine) {
    let sandbox = Sandbox::with_zoo(engine);
    let compare = |a, b, more: &[&str]| {
        sandbox.zztbox(&[&["compare", "zoo.zzt", a, b, "--board", "4", "--json"], more].concat())
    };
    let record = |more: &[&str]| {
        sandbox
            .zztbox(&[&["run", "zoo.zzt", "--board", "4", "--do", STEPS], more].concat())
            .success()
    };
    record(&["--trace", "plain.jsonl"]);
    assert!(
        compare("zzt", "plain.jsonl", &[]).json(0)["not_compared"]
            .as_array()
            .unwrap()
            .contains(&json!("sound.queue"))
    );
    record(&["--trace", "whole.jsonl", "--lockstep", "--seed", "5"]);
    assert_eq!(compare("whole.jsonl", "zzt", &[]).json(0)["not_compared"], json!([]));
    assert_eq!(compare("whole.jsonl", "whole.jsonl", &[]).json(0)["cycles"], 11);
    assert_eq!(compare("plain.jsonl", "whole.jsonl", &[]).json(1)["differences"][0]["cycle"], 1);
    compare("zzt", "whole.jsonl", &["--seed", "6"]).fails(2, &["made with 5"]);

    // A port that knows only the ammunition, and takes its input from the script.
    let mut port = Vec::from_iter(
        (0..4)
            .map(|cycle| json!({"cycle": cycle, "world": {"ammo": 10 - cycle.min(2)}, "_own": 1})),
    );
    let check = |port: &[Value]| {
        sandbox.write("port.jsonl", text(port));
        compare("port.jsonl", "zzt", &["--do", "play; right; shoot up 2; wait 1"])
    };
    assert_eq!(check(&port).json(0)["compared"], json!(["cycle", "world.ammo"]));
    assert_eq!(
        check(&port[..3]).json(1)["differences"][0]["mismatches"][0]["a"],
        "the trace has ended"
    );
    port[2]["world"]["ammo"] = json!(9);
    let found = &check(&port).json(1)["differences"][0];
    assert_eq!(
        [&found["cycle"], &found["mismatches"]],
        [&json!(2), &json!([{"field": "world.ammo", "a": 9, "b": 8}])]
    );

    let whole = std::fs::read_to_string(sandbox.path("whole.jsonl")).unwrap();
    let as_powershell_saves_it = format!("\u{FEFF}{}\r\n", whole.replace('\n', "\r\n\r\n"));
    sandbox.write(
        "wide.jsonl",
        Vec::from_iter(as_powershell_saves_it.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert_eq!(compare("zzt", "wide.jsonl", &[]).json(0)["cycles"], 11);
    let mut stuck = lines(&whole);
    stuck[4]["keys"] = json!(["p"]);
    sandbox.write("stuck.jsonl", text(&stuck));
    assert_eq!(
        compare("zzt", "stuck.jsonl", &[]).json(1)["differences"][0]["mismatches"][0]["a"],
        "waits for a key"
    );
}

pub fn bad_traces_name_the_line_and_the_cause(engine: &Engine) {
    let sandbox = Sandbox::with_zoo(engine);
    let first = r#"{"cycle": 0, "keys": ["play", "right"], "board": 1}"#;
    for (second, cause) in [
        (r#"{"cycle": 1"#, "one whole JSON object"),
        ("[1]", "not a JSON object"),
        (r#"{"cycle": 3}"#, "cycle 3 follows 0"),
        (r#"{"world": {"helth": 1}}"#, "there is no `world.helth`"),
        (r#"{"stats": [{}, {"x": "5"}]}"#, "`stats[1].x` is a whole number"),
        (r#"{"tiles": [[1, 2]]}"#, "a tile is [x, y, element, color]"),
        (r#"{"keys": ["jump"]}"#, "a key is one character"),
        (r#"{"board_info": {"name": "Ж"}}"#, "code page 437"),
    ] {
        sandbox.write("bad.jsonl", format!("{first}\n\n{second}\n"));
        sandbox
            .zztbox(&["compare", "zoo.zzt", "zzt", "bad.jsonl"])
            .fails(2, &["bad.jsonl: line 3", cause]);
    }
    for (only, cause) in [
        ("", "no cycle"),
        (r#"{"board": 1}"#, "no `keys`"),
        (r#"{"keys": ["play", "up"]}"#, "no field"),
    ] {
        sandbox.write("bad.jsonl", only);
        sandbox.zztbox(&["compare", "zoo.zzt", "zzt", "bad.jsonl"]).fails(2, &["bad.jsonl", cause]);
    }
    sandbox
        .zztbox(&["compare", "zoo.zzt", "zzt", "none.jsonl"])
        .fails(2, &["none.jsonl", "No such file"]);
    sandbox
        .zztbox(&["compare", "zoo.zzt", "zzt", "zzt", "--do", "play;\nhop"])
        .fails(2, &["line 2", "`hop`"]);
}
