//! The window, on a private X server.

use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT};
use x11rb::protocol::xtest::ConnectionExt;
use zztbox_conformance::desktop::Desktop;
use zztbox_guest::*;

use crate::emulator::{Cost, Emulator, Kind};
use crate::median;

const SETTLING: Duration = Duration::from_secs(3);
const IDLING: Duration = Duration::from_secs(15);
const SPACE_KEY: u8 = 65;

pub fn time(emulators: &[Emulator], folder: &Path) -> Result<()> {
    let (desktop, home) = (Desktop::start(), folder.join("home"));
    std::fs::create_dir_all(&home)?;
    let start = |emulator: &Emulator, arguments: &[&str]| {
        let mut command: Command = emulator.command(folder);
        command
            .env("DISPLAY", &desktop.display)
            .env("ZZTBOX_HOME", &home)
            .env_remove("SDL_VIDEODRIVER")
            .env_remove("SDL_AUDIODRIVER");
        let child = command.args(arguments).spawn();
        std::thread::sleep(SETTLING);
        child
    };
    for emulator in emulators.iter().filter(|emulator| emulator.kind != Kind::Dosbox) {
        let [start_up, whole] = [Duration::ZERO, IDLING].map(|length| {
            let child = start(emulator, &["-t", "TOWN.ZZT"])?;
            let width = desktop.screenshot().0;
            std::thread::sleep(length);
            anyhow::Ok((end(child)?, width))
        });
        let ((start_up, _), (whole, width)) = (start_up?, whole?);
        let share = 100.0 * (whole.cpu_seconds - start_up.cpu_seconds) / IDLING.as_secs_f64();
        println!(
            "{}: the Town's title, {width} wide, takes {share:.1}% of a core and {:.0} MB",
            emulator.name, whole.megabytes
        );
    }

    std::fs::write(folder.join("FLASH.EXE"), flasher())?;
    let child = start(&emulators[0], &["--engine", "./FLASH.EXE", "TOWN.ZZT"])?;
    desktop.focus(true);
    let mut delays = Vec::new();
    for index in 0..100 {
        std::thread::sleep(Duration::from_millis(100 + index % 17));
        let (before, pressed) = (desktop.first_pixel(), Instant::now());
        for event in [KEY_PRESS_EVENT, KEY_RELEASE_EVENT] {
            desktop.connection.xtest_fake_input(event, SPACE_KEY, 0, 0, 0, 0, 0)?;
        }
        while desktop.first_pixel() == before {
            ensure!(pressed.elapsed() < SETTLING, "a key was not answered");
            std::thread::sleep(Duration::from_micros(200));
        }
        delays.push(pressed.elapsed().as_secs_f64() * 1000.0);
    }
    let longest = delays.iter().copied().fold(0.0, f64::max);
    println!(
        "From a key to the frame of a program that answers at once: {:.1} ms, and at most {longest:.1}",
        median(delays)
    );
    end(child).map(drop)
}

fn end(mut child: Child) -> Result<Cost> {
    // The peak that `wait4` gives is never below this process's own.
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()))?;
    let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
    let kilobytes: f64 = peak.context("the program has ended")?.parse()?;
    child.kill()?;
    Ok(Cost { megabytes: kilobytes * 1024.0 / 1e6, ..Cost::of(child)? })
}

/// Each key changes the border.
fn flasher() -> Vec<u8> {
    exe(0, |p| {
        let [again] = p.labels();
        asm! { p; mov(bh, 1); [again] service(0x10, 0x1001); xor(bh, 3); service(0x16, 0); jmp(again); }
    })
}
