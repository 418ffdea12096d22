//! `run --record`, `replay --verify` and `compare --recording`.

use zztbox_lab::world::world;
use zztbox_roms::Engine;

use crate::common::Sandbox;
use crate::worlds::{koopo_boards, object, room};

fn with_recording(engine: &Engine) -> Sandbox {
    let sandbox = Sandbox::with_engine(engine);
    let [first, second] = koopo_boards();
    sandbox.write(
        "trip.zzt",
        world("TRIP", &[room(), first.with((1, 1), object("#give score 25\n")), second]),
    );
    sandbox.write("diary of a secret.txt", "not the game's");
    let steps = "wait 9; play; right; until board 2; down; key s; key enter; wait 12s";
    sandbox
        .zztbox(&["run", "trip.zzt", "--do", steps, "--record", "trip.zrec", "--screen", "run.txt"])
        .success();
    sandbox
}

pub fn a_recording_verifies_with_its_splits_and_changes_no_file(engine: &Engine) {
    let sandbox = with_recording(engine);
    std::fs::remove_file(sandbox.path("trip.zzt")).unwrap();
    let before = sandbox.names_in("");
    let result = sandbox.zztbox(&["replay", "trip.zrec", "--verify", "--json"]).json(0);
    let boards = Vec::from_iter(
        result["boards"].as_array().unwrap().iter().map(|split| split["board"].as_u64().unwrap()),
    );
    assert_eq!(
        (boards, &result["score"], &result["verified"]),
        (vec![0, 1, 2], &25.into(), &true.into())
    );
    let text = sandbox.zztbox(&["replay", "trip.zrec", "--verify"]).success();
    assert!(
        text.contains(result["checksum"].as_str().unwrap()) && text.contains("board 2   Target"),
        "{text}"
    );
    let screen = sandbox.zztbox(&["replay", "trip.zrec", "--verify", "--screen", "-"]).success();
    assert_eq!(screen, std::fs::read_to_string(sandbox.path("run.txt")).unwrap());
    assert_eq!(sandbox.names_in(""), before);

    let file = std::fs::read(sandbox.path("trip.zrec")).unwrap();
    let text = std::io::read_to_string(flate2::read::GzDecoder::new(&file[..])).unwrap();
    let folder = sandbox.path("").display().to_string();
    assert!(file.len() < 3000 && !text.contains("DIARY") && !text.contains(&folder), "{text}");
    sandbox.write("trip.zzt", world("TRIP", &[&[room()], &koopo_boards()[..]].concat()));
    assert!(
        sandbox
            .zztbox(&["compare", "trip.zzt", "zzt", "zzt", "--recording", "trip.zrec"])
            .success()
            .contains("No difference")
    );
}

pub fn an_option_that_lacks_its_file_does_not_replace_the_world(engine: &Engine) {
    let sandbox = with_recording(engine);
    let before = std::fs::read(sandbox.path("trip.zzt")).unwrap();
    for line in [&["run", "--record"][..], &["run", "--trace"], &["run", "--state"], &["--record"]]
    {
        sandbox.zztbox(&[line, &["trip.zzt"]].concat()).fails(2, &["trip.zzt", "would replace"]);
    }
    assert!(std::fs::read(sandbox.path("trip.zzt")).unwrap() == before);
}

pub fn a_cut_or_changed_recording_and_a_missing_engine_are_explained(engine: &Engine) {
    let sandbox = with_recording(engine);
    let file = std::fs::read(sandbox.path("trip.zrec")).unwrap();
    sandbox.write("cut.zrec", &file[..file.len() - 30]);
    sandbox.zztbox(&["replay", "cut.zrec", "--verify"]).fails(0, &["truncated", "as far as 0:1"]);

    let text = std::io::read_to_string(flate2::read::GzDecoder::new(&file[..])).unwrap();
    let changed = text.replacen("12:00:00", "12:00:01", 1);
    let packed = flate2::read::GzEncoder::new(changed.as_bytes(), Default::default());
    sandbox.write("changed.zrec", zztbox_roms::archive::read_up_to(packed, 1 << 20).unwrap());
    sandbox.zztbox(&["replay", "changed.zrec", "--verify"]).fails(1, &["goes wrong at 0:0"]);
    sandbox.zztbox(&["replay", "trip.zzt", "--verify"]).fails(2, &["not a zztbox recording"]);

    sandbox.zztbox(&["engine", "remove", "zzt"]).success();
    sandbox
        .zztbox(&["replay", "trip.zrec", "--verify"])
        .fails(2, &["needs ZZT 3.2", "engine get zzt"]);
}
