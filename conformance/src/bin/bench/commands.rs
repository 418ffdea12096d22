//! Each command, on a small job, a large one, and one ten times as large.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use zztbox_lab::reel;

use crate::emulator::{Cost, Emulator};
use crate::{median, wandering};

/// `#` stands for each of the sizes, which are emulated seconds, or cycles where a command takes those.
const COMMANDS: [(&str, [usize; 3]); 11] = [
    ("run TOWN.ZZT --script title#.txt", [1, 3600, 36_000]),
    ("run TOWN.ZZT --script play#.txt", [10, 3600, 36_000]),
    ("run TOWN.ZZT --script play#.txt --trace trace.jsonl", [10, 3600, 36_000]),
    ("run TOWN.ZZT --script play#.txt --record #.zrec", [10, 3600, 36_000]),
    ("replay #.zrec --verify", [10, 3600, 36_000]),
    ("compare TOWN.ZZT zzt zzt --script play#.txt", [10, 3600, 36_000]),
    ("compare TOWN.ZZT zzt zzt --explore --cycles #", [10, 1000, 10_000]),
    ("check TOWN.ZZT --cycles #", [10, 1000, 10_000]),
    ("render 3600.zrec --to # -o a.gif", [10, 360, 3600]),
    ("render 3600.zrec --to # -o a.wav", [10, 360, 3600]),
    ("render 3600.zrec --to # -o a.mp4", [1, 6, 60]),
];
const SINGLE: [&str; 6] = [
    "run TOWN.ZZT",
    "shot TOWN.ZZT --board 1 -o a.png",
    "shot TOWN.ZZT --all-boards -o boards",
    "run REEL.ZZT --script reel.txt --record reel.zrec",
    "render reel.zrec -o a.gif",
    "render reel.zrec -o a.wav",
];
const PARALLEL: [&str; 3] = [
    "check TOWN.ZZT CAVES.ZZT CITY.ZZT DUNGEONS.ZZT",
    "compare TOWN.ZZT zzt zzt --explore",
    "shot CAVES.ZZT --all-boards -o boards",
];

pub fn time(zztbox: &Emulator, folder: &Path, runs: usize) -> Result<()> {
    for seconds in [1, 10, 3600, 36_000] {
        std::fs::write(folder.join(format!("title{seconds}.txt")), format!("wait {seconds}s"))?;
        std::fs::write(folder.join(format!("play{seconds}.txt")), wandering(seconds))?;
    }
    std::fs::write(folder.join("REEL.ZZT"), reel::reel())?;
    std::fs::write(folder.join("reel.txt"), "play; down; wait 45s")?;
    let once = |line: &str, threads: &str| {
        let start = Instant::now();
        let cost = Cost::of(
            zztbox
                .command(folder)
                .args(line.split(' '))
                .env("RAYON_NUM_THREADS", threads)
                .spawn()?,
        )?;
        ensure!(cost.status == Some(0), "`zztbox {line}` failed");
        Ok((start.elapsed().as_secs_f64(), cost.megabytes))
    };
    let measure = |line: &str, threads: &str, runs: usize| {
        let results = (0..runs).map(|_| once(line, threads)).collect::<Result<Vec<_>>>()?;
        anyhow::Ok((median(results.iter().map(|result| result.0)), results[0].1))
    };

    println!("Seconds from start to exit, and peak memory");
    for (line, sizes) in COMMANDS {
        print!("{line:52}");
        for (size, runs) in sizes.into_iter().zip([runs, runs, 1]) {
            let sized = line.replace('#', &size.to_string());
            let (seconds, megabytes) = measure(&sized, "0", runs)?;
            print!(" #={size:<5} {seconds:6.3} {megabytes:3.0} MB ");
        }
        println!();
    }
    for line in SINGLE {
        let (seconds, megabytes) = measure(line, "0", 5 * runs)?;
        println!("{line:60} {seconds:6.4} {megabytes:3.0} MB");
    }
    for line in PARALLEL {
        let ((one, _), (two, _)) = (measure(line, "1", 3 * runs)?, measure(line, "2", 3 * runs)?);
        println!("{line:52} one core {one:6.3}, two {two:6.3}: {:.2} times", one / two);
    }
    let [hour, start] = ["3600.zrec", "10.zrec"]
        .map(|name| folder.join(name).metadata().map(|file| file.len() / 1000));
    println!(
        "An hour's recording is {} KB, and ten seconds' with the same world {} KB",
        hour?, start?
    );
    Ok(())
}
