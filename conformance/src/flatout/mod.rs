//! FLATOUT: the same work for any PC emulator. A resident program makes the unmodified engine run
//! a busy title board with no waiting and a fixed seed, and then saves the screen.

mod driver;
mod worlds;

use std::io;
use std::path::Path;

pub use driver::driver;
use zztbox_roms::Engine;

use zztbox_lab::world::{Board, world};

pub const SCREEN_FILE: &str = "SCREEN.BIN";

#[derive(Clone, Copy)]
pub struct Workload {
    pub name: &'static str,
    pub cycles: u32,
    /// Of the screen after that many cycles, as other emulators give it too.
    pub sha256: &'static str,
    board: fn() -> Board,
}

pub const WORKLOADS: [Workload; 3] = [
    Workload {
        name: "CROWD",
        cycles: 301,
        sha256: "9bf511d445ebfa0fce9b7b86359980d5a35e6d5202e84ec44de1a6f309de51bf",
        board: worlds::crowd,
    },
    Workload {
        name: "HERD",
        cycles: 10_000,
        sha256: "abe61de46542b83e15abe3aae6a708104573849e5384827be4ab3a143c5633c4",
        board: worlds::herd,
    },
    Workload {
        name: "CINEMA",
        cycles: 2_000,
        sha256: "57e5328d510efbd768aef01825956240f6a153cdd33b5b5523bee90abd0142d9",
        board: worlds::cinema,
    },
];

/// Of the first 2,000 bytes after `FLATOUT 200S` and `SUPERZ.EXE MONSTER`.
pub const SUPER_ZZT_SHA256: &str =
    "72e841ff616e4396348a4da0fe143ee41c467525acf4c528e3ea29d7a53fe91f";

impl Workload {
    pub fn world(&self) -> Vec<u8> {
        world(self.name, &[(self.board)()])
    }
}

/// The two DOS command lines that run a world's title board for so many cycles.
pub fn commands(world: &str, cycles: u32) -> [String; 2] {
    [format!("FLATOUT.COM {cycles}"), format!("ZZT.EXE {world}")]
}

/// Fills a folder with the driver, the worlds and the engine, without its settings.
pub fn prepare(folder: &Path, engine: &Engine) -> io::Result<()> {
    for (name, contents) in engine.files.iter().filter(|(name, _)| name.extension() != b"CFG") {
        let name = if *name == engine.program { "ZZT.EXE".into() } else { name.to_string() };
        std::fs::write(folder.join(name), contents)?;
    }
    for workload in WORKLOADS {
        std::fs::write(folder.join(format!("{}.ZZT", workload.name)), workload.world())?;
    }
    std::fs::write(folder.join("FLATOUT.COM"), driver())
}
