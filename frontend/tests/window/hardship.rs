//! What the world does to a process: kills, signals, suspension, a full disk and lost devices.

use std::io::{BufRead, BufReader, Read};
use std::process::Command;
use std::time::{Duration, Instant};

use zztbox_conformance::desktop::{Desktop, Running};
use zztbox_conformance::suite::wait_for;
use zztbox_guest::*;
use zztbox_roms::Engine;

use crate::common::{Sandbox, ZZTBOX};
use crate::{TITLE, WELCOME, Window, empty_world, with_engine};

const SAVE_WORDS: i32 = 20_000;

/// Saves without end, each time with every word one higher.
fn saver() -> Vec<u8> {
    exe(0x1000, |p| {
        let (name, buffer) = (p.string("SAVED.SAV"), 0x1000);
        let [again] = p.labels();
        asm! { p;
            push(cs); pop(ds); push(cs); pop(es); cld();
            mov(dx, name); mov(al, 0); dos(0x3D); mov(bx, ax);
            mov(dx, buffer); mov(cx, 2); dos(0x3F); dos(0x3E);
            [again] mov(di, buffer); mov(ax, word_ptr(di)); inc(ax); mov(cx, SAVE_WORDS); rep.stosw();
            mov(dx, name); dos(0x3C); mov(bx, ax);
            mov(dx, buffer); mov(cx, 2 * SAVE_WORDS); dos(0x40); dos(0x3E); jmp(again);
        }
    })
}

/// `ZZTBOX_KILLS` asks for more than the usual few.
pub fn a_kill_during_a_save_loses_no_save((): &()) {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::start());
    sandbox.write("SAVER.EXE", saver());
    sandbox.write("EMPTY.ZZT", empty_world());
    sandbox.write("SAVED.SAV", vec![0; 2 * SAVE_WORDS as usize]);
    let version = || {
        let bytes = std::fs::read(sandbox.path("SAVED.SAV")).unwrap();
        assert!(bytes == bytes[..2].repeat(SAVE_WORDS as usize), "the save is not whole");
        u16::from_le_bytes([bytes[0], bytes[1]])
    };
    let kills: u64 = std::env::var("ZZTBOX_KILLS").map_or(20, |text| text.parse().unwrap());
    for kill in 0..kills {
        let before = version();
        let mut command = sandbox.command(ZZTBOX, &["--engine", "./SAVER.EXE", "EMPTY.ZZT"]);
        command.env("DISPLAY", &desktop.display).stderr(std::process::Stdio::null());
        let program = Running(command.spawn().unwrap());
        let seen = wait_for(|| Some(version()).filter(|&now| now > before).ok_or("no save".into()));
        std::thread::sleep(Duration::from_micros(kill * 7919 % 20_000));
        drop(program);
        assert!(version() >= seen);
    }
}

pub fn a_full_disk_keeps_what_was_saved(engine: &Engine) {
    let sandbox = with_engine(engine);
    let window = Window::open(&sandbox, &["--play", "EMPTY.ZZT"], "Pausing");
    window.press("Left s", "Save game:");
    window.press("Return alt+s", "Saved in slot 1");
    let files = ["SAVED.SAV", ".zztbox-states/empty.zzt/1.zrec", "../home/settings.toml"];
    let read = || files.map(|name| std::fs::read(sandbox.path(name)).unwrap());
    let before = read();

    // A limit on each file's size fails a write part of the way, as a full disk does.
    let limit = ["--fsize=100", "--pid", &window.program.0.id().to_string()];
    assert!(Command::new("prlimit").args(limit).status().unwrap().success());
    window.desktop.wait_for_text("recording is not being written");
    window.press("Left s", "Save game:");
    window.press("Return", "NOT WRITTEN");
    window.press("alt+s", "NOT SAVED");
    assert!(read() == before);
}

pub fn play_goes_on_after_a_suspension_and_a_signal_keeps_the_place(engine: &Engine) {
    const SUSPENDED: Duration = Duration::from_secs(2);
    let (sandbox, start) = (with_engine(engine), Instant::now());
    let window = Window::open(&sandbox, &["EMPTY.ZZT", "--record", "run.zrec"], TITLE);
    let signal = |name| window.desktop.tool(&format!("kill {name} {}", window.program.0.id()));
    signal("-STOP");
    std::thread::sleep(SUSPENDED);
    signal("-CONT");
    let id = window.desktop.window();
    window
        .desktop
        .tool(&format!("xdotool windowunmap --sync {id} sleep 0.3 windowmap --sync {id}"));
    window.desktop.focus(true);
    window.press("p", "Pausing");
    signal("-TERM");
    window.finish();
    let awake = start.elapsed() - SUSPENDED;

    assert!(sandbox.path(".zztbox-states/empty.zzt/last.zrec").exists());
    let output = sandbox.command(ZZTBOX, &["replay", "run.zrec", "--verify", "--json"]).output();
    let verdict: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let played =
        verdict["length"].as_f64().unwrap() - verdict["boards"][0]["time"].as_f64().unwrap();
    assert!(played < awake.as_secs_f64() + 0.8, "{played} s in {awake:?}");
    assert_eq!(verdict["truncated"], false);
}

#[track_caller]
fn joined<T>(thread: std::thread::JoinHandle<T>) -> T {
    wait_for(|| thread.is_finished().then_some(()).ok_or("it is still waiting".into()));
    thread.join().unwrap()
}

pub fn a_window_too_large_for_the_gpu_is_drawn_without_it((): &()) {
    let sandbox = Sandbox::new();
    let mut window = Window::open(&sandbox, &["--renderer", "gpu"], WELCOME);
    let id = window.desktop.window();
    let resize =
        |width| window.desktop.tool(&format!("xdotool windowsize --sync {id} {width} 350"));
    let mut messages = BufReader::new(window.program.0.stderr.take().unwrap()).lines();
    let told = std::thread::spawn(move || {
        messages.any(|line| line.unwrap().contains("drawing without the GPU"))
    });
    resize(17_000);
    assert!(joined(told));
    resize(640);
    window.desktop.wait_for_text(WELCOME);
}

/// The card is a pipe, which fails when its reader goes.
pub fn a_sound_card_that_comes_back_is_played_on((): &()) {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::start());
    let plug_in = || {
        let (new, pipe) = (sandbox.path("new"), sandbox.path("card"));
        assert!(Command::new("mkfifo").arg(&new).status().unwrap().success());
        std::fs::rename(new, &pipe).unwrap();
        std::thread::spawn(|| {
            let mut card = std::fs::File::open(pipe).unwrap();
            card.read_exact(&mut [0; 100_000]).unwrap();
            card
        })
    };

    sandbox.write(
        "alsa.conf",
        "pcm.default { type file; slave.pcm { type null }; file card; format raw }",
    );
    let first = plug_in();
    let mut command = sandbox.command(ZZTBOX, &[]);
    command.env("DISPLAY", &desktop.display).env("ALSA_CONFIG_PATH", sandbox.path("alsa.conf"));
    let _program = Running(command.stderr(std::process::Stdio::null()).spawn().unwrap());
    let (first, second) = (joined(first), plug_in());
    drop(first);
    joined(second);
    desktop.wait_for_text(WELCOME);
}
