//! Worlds and engines for the tests of `compare` and `check`.

use serde_json::Value;
use zztbox_lab::world::element::{AMMO, GEM, LION, SPINNING_GUN, TORCH};
use zztbox_lab::world::{Board, Stat, world};
use zztbox_roms::Engine;

use crate::Outcome;
use crate::common::{Sandbox, zip_of};

const DOOR: u8 = 9;
const BOMB: u8 = 13;
const ENERGIZER: u8 = 14;
const FOREST: u8 = 20;

pub fn room() -> Board {
    Board::with_player((30, 12))
}

pub fn object(code: impl Into<String>) -> Stat {
    Stat::object(b'O', 0x0E, code)
}

/// Boards 1 and 2 of a world: a step to the right brings on the Koopo bug.
pub fn koopo_boards() -> [Board; 2] {
    let victim = Stat { cycle: 3, ..Stat::object(b'V', 0x0E, "@victim\n#end\n") };
    let control = Stat { cycle: 3, ..Stat::object(b'C', 0x0A, "@control\n#end\n") };
    [
        Board::with_player((9, 10))
            .with((11, 10), Stat::duplicator(0, 8))
            .with((12, 10), Stat::passage(2)),
        Board::with_player((5, 5)).named("Target").with((20, 5), victim).with((22, 5), control),
    ]
}

/// After the Koopo boards, some of most things, which only play that seeks them out will touch.
pub fn zoo() -> Vec<u8> {
    let items = [
        (AMMO, 5, 3),
        (GEM, 50, 20),
        (TORCH, 12, 22),
        (ENERGIZER, 55, 4),
        (FOREST, 3, 17),
        (DOOR, 44, 8),
    ];
    let shop = items
        .into_iter()
        .fold(room(), |board, (element, x, y)| board.with_tile((x, y), element, 0x1F));
    let den = room().with((5, 5), Stat { parameters: [5, 0, 0], ..Stat::new(LION, 0x0C, 2) });
    let clerks = room()
        .with((10, 24), object("@mason\n#end\n:touch\n#put s solid\n"))
        .with((50, 3), object(format!("@banker\n#end\n:touch\n{}", "#give score 1\n".repeat(40))));
    let works = room()
        .with((8, 8), Stat::new(BOMB, 0x0F, 6))
        .with((52, 18), Stat::new(SPINNING_GUN, 0x0F, 2));
    world(
        "ZOO",
        &[&[room()], &koopo_boards()[..], &[shop, den, clerks, works.with_time_limit(40)]].concat(),
    )
}

impl Sandbox {
    pub fn with_engine(engine: &Engine) -> Self {
        let sandbox = Self::new();
        sandbox.write("../engine.zip", zip_of(engine));
        sandbox.zztbox(&["engine", "add", "../engine.zip"]).success();
        sandbox
    }

    pub fn with_zoo(engine: &Engine) -> Self {
        let sandbox = Self::with_engine(engine);
        sandbox.write("zoo.zzt", zoo());
        sandbox
    }

    /// Runs a command that zztbox has printed, with more arguments.
    pub fn repeat(&self, command: &Value, more: &[&str]) -> Outcome {
        let words = shlex::split(command.as_str().unwrap()).unwrap();
        self.zztbox(&Vec::from_iter(
            words[1..].iter().map(String::as_str).chain(more.iter().copied()),
        ))
    }
}

impl Outcome {
    #[track_caller]
    pub fn json(self, status: i32) -> Value {
        assert_eq!((self.status, &self.messages[..]), (status, ""), "{:.600}", self.output);
        serde_json::from_str(&self.output).unwrap()
    }
}
