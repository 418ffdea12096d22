//! The FLATOUT workloads in Chromium, as recordings, so that each result is checked.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use zztbox_conformance::flatout::{self, WORKLOADS};
use zztbox_game::files::{Files, Folder};
use zztbox_game::{Config, Event, FONTS, Game, Profile, Time, recording};
use zztbox_roms::Engine;
use zztbox_roms::archive::{self, Member};

use crate::emulator::{Emulator, Kind};
use crate::median;

const PLAYER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../frontend/web");

fn record(folder: &Path, lines: [String; 2]) -> Result<Vec<u8>> {
    let config = Config::new(Profile::Modern, FONTS);
    let mut game = Game::new(&config, Files::new(Some(Folder::open(folder)?)));
    game.record(&config);
    for line in lines {
        game.launch(line.as_bytes());
        while !matches!(game.run(Time::NEVER), Event::Ended(_)) {}
    }
    Ok(game.cut().as_ref().map(recording::to_bytes).unwrap_or_default())
}

pub fn time(emulators: &[Emulator], folder: &Path, engine: &Engine, runs: usize) -> Result<()> {
    let site = tempfile::tempdir()?;
    for name in ["index.html", "zztbox.js", "zztbox.wasm"] {
        fs::copy(Path::new(PLAYER).join("dist").join(name), site.path().join(name))?;
    }
    let files = engine.files.iter().filter(|(name, _)| !Engine::is_world(name));
    let members = files.map(|(name, contents)| Member::new(&name.to_string(), contents.clone()));
    fs::write(site.path().join("engine.zip"), archive::pack(&Vec::from_iter(members))?)?;

    println!("Seconds in a new page of Chromium, less those of a one-cycle run");
    for workload in WORKLOADS {
        let lines = [1, workload.cycles].map(|cycles| flatout::commands(workload.name, cycles));
        let names = ["short.zrec", "whole.zrec"];
        for (name, lines) in names.iter().zip(&lines) {
            fs::write(site.path().join(name), record(folder, lines.clone())?)?;
        }
        let mut npm = Command::new("npm");
        npm.args(["run", "--silent", "bench", "--"]).arg(site.path()).args(names.repeat(runs));
        let output = npm.current_dir(PLAYER).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "{} failed in the browser", workload.name);
        let times = String::from_utf8(output.stdout)?;
        let times = times.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let own = median(times.chunks(2).map(|pair| pair[1] - pair[0]));
        print!("{:12} zztbox {own:6.3}", workload.name);
        for peer in emulators.iter().filter(|peer| peer.kind == Kind::Zeta) {
            let once = |_| Ok(peer.run(folder, &lines[1])?.0 - peer.run(folder, &lines[0])?.0);
            let time = median((0..runs).map(once).collect::<Result<Vec<_>>>()?);
            print!("   native {} {time:6.3} ({:4.1} times)", peer.name, time / own);
        }
        println!();
    }
    Ok(())
}
