//! `zztbox compare`, between engines.

use serde_json::{Value, json};
use zztbox_conformance::altered::Unpacked;
use zztbox_lab::world::element::SCROLL;
use zztbox_lab::world::{Stat, world};
use zztbox_roms::Engine;

use crate::common::Sandbox;
use crate::worlds::{object, room};

/// One place in ZZT 3.2, and how the difference that it makes is to be named.
pub struct Change {
    pub name: &'static str,
    at: usize,
    old: &'static [u8],
    new: &'static [u8],
    /// The element in whose turn it arises, if any.
    during: &'static str,
    field: &'static str,
    values: Option<[i64; 2]>,
}

const fn change(
    name: &'static str,
    (at, old, new): (usize, &'static [u8], &'static [u8]),
    (during, field): (&'static str, &'static str),
    values: Option<[i64; 2]>,
) -> Change {
    Change { name, at, old, new, during, field, values }
}

/// The duplicator returns straight after the touch.
const KOOPO_FIX: Change =
    change("koopo_fix", (0x362E, &[0x5D], &[0x99]), ("duplicator", "stats.cycle"), Some([27, 3]));

pub const CHANGES: [Change; 13] = [
    KOOPO_FIX,
    change("more_ammo", (0x3BC7, &[5], &[6]), ("player", "world.ammo"), Some([15, 16])),
    change("dearer_gems", (0x3C52, &[10], &[11]), ("player", "world.score"), Some([10, 11])),
    change("more_damage", (0xE3FF, &[10], &[20]), ("lion", "world.health"), Some([90, 80])),
    change(
        "longer_energizer",
        (0x29A3, &[75], &[76]),
        ("player", "world.energizer_ticks"),
        Some([74, 75]),
    ),
    change("shorter_fuse", (0x235E, &[9], &[8]), ("player", "stats.p1"), None),
    change("other_lions", (0x0A66, &[10], &[9]), ("lion", "stats.x"), None),
    change("put_on_bottom_row", (0xAEB1, &[25], &[26]), ("object", "tiles.element"), Some([0, 21])),
    change("fewer_commands", (0xB2A4, &[32], &[31]), ("object", "world.score"), Some([33, 32])),
    change("other_forest_note", (0x41D8, &[57], &[58]), ("player", "sound.queue"), None),
    change("other_gun_glyph", (0x1B24, &[24], &[30]), ("", "screen"), None),
    change("earlier_wrap", (0xF70C, &[0x01], &[0x00]), ("player", "tick"), Some([165, 1])),
    change("gems_that_hang", (0x3C4E, &[0xA1, 0x39], &[0xEB, 0xFE]), ("player", "engine"), None),
];

impl Sandbox {
    /// Gives its path.
    pub fn add_variant(&self, folder: &str, variant: &Unpacked) -> String {
        let engine = variant.engine();
        let path = format!("../{folder}/{}", engine.program);
        self.write(&path, engine.executable());
        path
    }
}

impl Change {
    fn make(&self, engine: &Engine) -> Unpacked {
        Unpacked::new(engine).changed(self.at, self.old, self.new)
    }

    pub fn is_found_and_named(&self, engine: &Engine) {
        let sandbox = Sandbox::with_zoo(engine);
        let changed = sandbox.add_variant("changed", &self.make(engine));
        let result =
            sandbox.zztbox(&["compare", "zoo.zzt", "zzt", &changed, "--explore", "--json"]).json(1);
        let is_named = |found: &&Value| {
            let first = &found["mismatches"][0];
            found["during"]["element"].as_str().unwrap_or_default() == self.during
                && first["field"] == self.field
                && self.values.is_none_or(|[a, b]| first["a"] == a && first["b"] == b)
        };
        let differences = result["differences"].as_array().unwrap();
        let found = differences
            .iter()
            .find(is_named)
            .unwrap_or_else(|| panic!("{}", result["differences"]));
        let script = found["script"].as_str().unwrap();
        assert!(script.split(';').count() <= 8, "{script}");
        let again = sandbox.repeat(&found["command"], &["--json"]).json(1);
        for name in ["cycle", "board", "during", "mismatches"] {
            assert_eq!(again["differences"][0][name], found[name]);
        }
    }
}

pub fn a_difference_is_told_in_words_and_on_a_page(engine: &Engine) {
    let sandbox = Sandbox::with_zoo(engine);
    let fixed = sandbox.add_variant("fixed", &KOOPO_FIX.make(engine));
    let told = sandbox.zztbox(&[
        "compare",
        "zoo.zzt",
        "zzt",
        &fixed,
        "--do",
        "play; right; until board 2",
    ]);
    assert_eq!(told.status, 1);
    for line in [
        "The two files are not byte-identical.",
        "on board 2 (Target),\nin the turn of stat 1 (duplicator at 11,10):",
        "stat 1 (object @victim at 20,5): p1 is 0 in A, 86 in B",
        "its code is at line 2: #end",
    ] {
        assert!(told.output.contains(line), "{}", told.output);
    }

    let hostile = "@<script>\x1B[2J\n#give score 1 <img src=x>\n#restart\n";
    sandbox.write(
        "text.zzt",
        world("TEXT", &[room().named("</h2><b>").with((1, 1), object(hostile))]),
    );
    let fewer = sandbox.add_variant("fewer", &CHANGES[8].make(engine));
    let told = sandbox.zztbox(&[
        "compare",
        "text.zzt",
        "zzt",
        &fewer,
        "--do",
        "wait 3",
        "--report",
        "page.html",
    ]);
    assert!(
        told.output.contains("@<script>←[2J") && !told.output.contains('\x1B'),
        "{}",
        told.output
    );
    let page = std::fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && page.contains("&lt;/h2&gt;&lt;b&gt;"));
    assert!(!page.contains("<script") && !page.contains("src=x>") && !page.contains("http:"));
    assert!(page.matches("data:image/png").count() >= 3 && page.contains("<i style="));
}

pub fn an_engine_agrees_with_itself_on_any_machine(engine: &Engine) {
    let sandbox = Sandbox::with_zoo(engine);
    let same = sandbox.zztbox(&["compare", "zoo.zzt", "zzt", "zzt", "--cycles", "50"]).success();
    assert!(
        same.starts_with("The two files are byte-identical.")
            && same.ends_with("No difference in 50 cycles.\n")
    );
    let unpacked = sandbox.add_variant("unpacked", &Unpacked::new(engine));
    let arguments = [
        "compare",
        "zoo.zzt",
        "zzt",
        &unpacked,
        "--explore",
        "--cycles",
        "500",
        "--machine-b",
        "xt",
        "--json",
    ];
    let result = sandbox.zztbox(&arguments).json(0);
    assert_eq!([&result["identical_files"], &result["cycles"]], [&json!(false), &json!(3500)]);
}

pub fn the_official_worlds_show_no_difference(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    let unpacked = sandbox.add_variant("unpacked", &Unpacked::new(engine));
    for world in engine.worlds() {
        let name = world.to_string();
        sandbox.write(&name, &engine.files[&world]);
        let boards = 1 + u64::from(engine.files[&world][2]);
        let result = sandbox
            .zztbox(&[
                "compare",
                &name,
                "zzt",
                &unpacked,
                "--explore",
                "--machine-b",
                "dos",
                "--json",
            ])
            .json(0);
        assert_eq!(result["cycles"], 1000 * boards, "{name}");
    }
}

pub fn two_engines_that_fail_alike_do_not_differ(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    let scroll = Stat { code: "#become gem\n".into(), ..Stat::new(SCROLL, 0x0F, 1) };
    sandbox.write("crash.zzt", world("CRASH", &[room().with((31, 12), scroll)]));
    let both = sandbox
        .zztbox(&["compare", "crash.zzt", "zzt", "zzt", "--do", "play; right; wait 5"])
        .success();
    assert!(both.contains("Both end alike: runtime error 204"), "{both}");
    let unfinished = sandbox
        .zztbox(&["compare", "crash.zzt", "zzt", "zzt", "--do", "until board 9", "--json"])
        .json(1);
    assert!(unfinished["unfinished"].as_str().unwrap().contains("`until board 9`"));
}

/// The same instructions in other encodings hide the stats, and the end of a cycle.
pub fn an_unrecognised_engine_falls_back_or_takes_hints(engine: &Engine) {
    let sandbox = Sandbox::with_zoo(engine);
    let hidden = Unpacked::new(engine).changed(0xF670, &[0x8B, 0xF8], &[0x89, 0xC7]);
    let unseen = hidden.clone().changed(0xF6FC, &[0x08, 0xC0], &[0x0A, 0xC0]);
    let richer = sandbox.add_variant("richer", &unseen.clone().changed(0x3BC7, &[5], &[6]));
    let (hidden, unseen) =
        (sandbox.add_variant("hidden", &hidden), sandbox.add_variant("unseen", &unseen));
    let compare = |other: &str, more: &[&str]| {
        sandbox.zztbox(&[&["compare", "zoo.zzt", "zzt", other, "--json"], more].concat())
    };

    let blind =
        compare(&unseen, &["--board", "4", "--machine-b", "dos", "--cycles", "300"]).json(0);
    assert_eq!(blind["compared"], json!(["screen", "sidebar", "tones"]));
    assert!(blind["notes"][0].as_str().unwrap().contains("cannot be probed"));
    let seen = compare(&richer, &["--board", "3", "--do", "play; up 9; left 25"]).json(1);
    assert_eq!(seen["differences"][0]["mismatches"][0]["field"], "sidebar");
    let state = sandbox.zztbox(&["run", "zoo.zzt", "--engine", &unseen, "--state", "-"]);
    state.fails(0, &["cannot be probed", "`boundary`"]);
    assert!(state.output.contains("Pick a command"));

    let map = " Start  Stop   Length Name\r\n  Address         Publics by Value\r\n 156D:046C RANDSEED\r\n 156D:248A BOARD\r\n 156D:45C2 WORLD\r\n";
    let layout = "\u{FEFF}# Found with a debugger\r\nActing = 0x740A\r\nstat_count = 0x31D1\r\nleaving=0x4ACA\r\n\r\nstats = 0x31D3\r\nwait = 0B40:42EE\r\nboundary = \"0B40:4300\"\r\n";
    sandbox.write("../hidden/zzt.map", map);
    sandbox.write("own.lay", layout);
    for result in [
        compare(&hidden, &["--cycles", "50"]),
        compare(&unseen, &["--cycles", "50", "--layout-b", "own.lay"]),
    ] {
        assert!(result.json(0)["compared"].as_array().unwrap().contains(&json!("stats.p1")));
    }
    sandbox.write("../hidden/zzt.map", map.replace("046C", "046E"));
    assert!(
        compare(&hidden, &["--cycles", "5"]).json(0)["notes"][0]
            .as_str()
            .unwrap()
            .contains("another build")
    );
    for (text, cause) in [
        ("\nstat = 3", "there is no `stat`"),
        ("\nstats = 31D3", "like 33 or 0x31D3"),
        ("\nwait = 7", "place in code"),
    ] {
        sandbox.write("own.lay", text);
        compare(&unseen, &["--layout-b", "own.lay"]).fails(2, &["own.lay: line 2", cause]);
    }
}

pub fn weave_differs_field_by_field((zzt, weave): &(Engine, Engine)) {
    let sandbox = Sandbox::with_zoo(zzt);
    sandbox.write("../WEAVE4.EXE", weave.executable());
    let compare = |more: &[&str]| {
        sandbox.zztbox(
            &[
                &[
                    "compare",
                    "zoo.zzt",
                    "zzt",
                    "../WEAVE4.EXE",
                    "--json",
                    "--do",
                    "play; up; wait 1",
                ],
                more,
            ]
            .concat(),
        )
    };
    assert_eq!(compare(&[]).json(1)["differences"][0]["mismatches"][0]["field"], "tick");
    let rest = compare(&["--ignore", "tick,stats.p3,tones", "--board", "3"]).json(0);
    assert_eq!(rest["cycles"], 2);
    sandbox
        .zztbox(&[
            "run",
            "zoo.zzt",
            "--engine",
            "../WEAVE4.EXE",
            "--do",
            "play; right; until board 2",
        ])
        .fails(0, &["playing"]);
}

pub fn a_changed_super_zzt_is_caught(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    let (_, world) =
        engine.files.iter().find(|(name, _)| name.to_string() == "MONSTER.SZT").unwrap();
    sandbox.write("MONSTER.SZT", world);
    let name = engine.default_name();
    let explore = |other: &str| {
        sandbox.zztbox(&[
            "compare",
            "MONSTER.SZT",
            &name,
            other,
            "--explore",
            "--cycles",
            "300",
            "--json",
        ])
    };
    let unpacked = Unpacked::new(engine);
    assert_eq!(explore(&sandbox.add_variant("same", &unpacked)).json(0)["cycles"], 2400);
    // What an ammunition container holds.
    let at = unpacked.find(&[0xA1, 0x4C, 0x78, 0x05, 10]) + 4;
    let result =
        explore(&sandbox.add_variant("richer", &unpacked.changed(at, &[10], &[11]))).json(1);
    assert_eq!(result["differences"][0]["mismatches"][0]["field"], "world.ammo");
}
