//! A comparison's result for programs. `docs/comparing.md` describes it.

use serde_json::{Value, json};
use zztbox_game::state::Actor;
use zztbox_lab::compare::{Mismatch, Subject};

use super::summary::{Entry, Identity, Summary};

pub fn of(summary: &Summary) -> Value {
    let side = |Identity { name, program }: &Identity| json!({"name": name, "sha256": program.as_ref().map(|(_, hash)| hash)});
    json!({
        "identical_files": summary.are_identical,
        "a": side(&summary.sides[0]),
        "b": side(&summary.sides[1]),
        "same": !summary.has_finding(),
        "cycles": summary.cycles,
        "differences": Vec::from_iter(summary.entries.iter().map(entry)),
        "unfinished": summary.unfinished,
        "notes": summary.notes,
        "compared": summary.compared,
        "not_compared": summary.left_out,
    })
}

fn entry(Entry { difference, boards, command }: &Entry) -> Value {
    json!({
        "cycle": difference.cycle,
        "board": difference.board,
        "board_name": difference.board_name,
        "during": difference.during.as_ref().map(actor),
        "mismatches": Vec::from_iter(difference.mismatches.iter().map(mismatch)),
        "boards": boards,
        "script": difference.script,
        "command": command,
    })
}

fn mismatch(Mismatch { field, subject, values: [a, b], .. }: &Mismatch) -> Value {
    let mut json = match subject {
        Subject::Game => json!({}),
        Subject::Stat(stat) => actor(stat),
        Subject::StatNumber(index) => json!({"stat": index}),
        Subject::Tile { x, y, element } => json!({"element": element, "x": x, "y": y}),
        Subject::Cell { x, y } => json!({"x": x, "y": y}),
    };
    for (name, value) in [("field", json!(field)), ("a", a.clone()), ("b", b.clone())] {
        json[name] = value;
    }
    json
}

fn actor(Actor { index, element, name, x, y, line }: &Actor) -> Value {
    let line = line.as_ref().map(|line| json!({"number": line.number, "text": line.text}));
    json!({"stat": index, "element": element, "name": name, "x": x, "y": y, "line": line})
}
