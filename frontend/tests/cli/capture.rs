//! `render` and `shot`.

use std::fs::File;
use std::process::Command;
use std::time::Duration;

use zztbox_conformance::suite::Prerequisite;
use zztbox_lab::reel;
use zztbox_lab::world::{Stat, world};
use zztbox_roms::Engine;

use crate::Outcome;
use crate::common::{Sandbox, ZZTBOX};
use crate::worlds::{object, room};

pub fn ffmpeg() -> Prerequisite<()> {
    Command::new("ffmpeg")
        .arg("-version")
        .output()
        .map(drop)
        .or(Err("ffmpeg: run scripts/test".into()))
}

impl Sandbox {
    fn render(&self, arguments: &str) {
        let arguments =
            Vec::from_iter(["render".into()].into_iter().chain(shlex::split(arguments).unwrap()));
        let mut command = self.command(ZZTBOX, &[]);
        let outcome =
            Outcome::of(command.args(arguments).env("PATH", std::env::var_os("PATH").unwrap()));
        assert_eq!(outcome.status, 0, "{}", outcome.messages);
    }

    /// Its size, and each frame's hundredths of a second.
    fn gif(&self, name: &str) -> ((u16, u16), Vec<u32>) {
        let decoder = gif::Decoder::new(File::open(self.path(name)).unwrap()).unwrap();
        (
            (decoder.width(), decoder.height()),
            decoder.into_iter().map(|frame| frame.unwrap().delay.into()).collect(),
        )
    }

    fn png_size(&self, name: &str) -> (u32, u32) {
        crate::png_reader(std::fs::read(self.path(name)).unwrap()).info().size()
    }

    fn decoded(&self, arguments: &str) -> Vec<u8> {
        let mut command = Command::new("ffmpeg");
        command
            .current_dir(self.path(""))
            .args(arguments.split(' '))
            .arg("-")
            .output()
            .unwrap()
            .stdout
    }
}

fn blinking() -> Vec<u8> {
    world("BLINK", &[room().with((5, 5), Stat { color: 0x8E, ..object("") })])
}

/// Weave doubles the timer's rate.
pub fn a_gif_and_a_wav_last_as_long_as_the_emulated_time((zzt, weave): &(Engine, Engine)) {
    for engine in [zzt, weave] {
        let sandbox = Sandbox::with_engine(engine);
        sandbox.write("blink.zzt", blinking());
        for name in ["a.gif", "a.wav"] {
            sandbox.render(&format!("blink.zzt --do 'wait 40s' --from 2.5 --to 0:32.5 -o {name}"));
        }
        let (size, delays) = sandbox.gif("a.gif");
        assert_eq!((size.0, delays.iter().sum()), (640, 3000));
        assert!((100..300).contains(&delays.len()), "{} frames", delays.len());
        assert_eq!(hound::WavReader::open(sandbox.path("a.wav")).unwrap().duration(), 30 * 48_000);
    }
}

pub fn pictures_are_cropped_scaled_and_stretched(engine: &Engine) {
    let sandbox = Sandbox::with_zoo(engine);
    sandbox.render("zoo.zzt --do 'wait 2' --crop board --scale 2 --aspect -o a.gif");
    assert_eq!(sandbox.gif("a.gif").0, (960, 960));
    sandbox.zztbox(&["shot", "zoo.zzt", "--all-boards", "-o", "boards"]).success();
    assert_eq!(
        (sandbox.names_in("boards").len(), sandbox.png_size("boards/006.png")),
        (7, (480, 350))
    );
    sandbox.write("many/zoo.zzt", std::fs::read(sandbox.path("zoo.zzt")).unwrap());
    sandbox.write("many/bad.zzt", "no world");
    sandbox.zztbox(&["shot", "many", "--all-boards", "-o", "all"]).fails(1, &["bad.zzt"]);
    assert_eq!(sandbox.names_in("all/zoo.zzt"), sandbox.names_in("boards"));
    sandbox.zztbox(&["shot", "zoo.zzt", "--board", "2", "-o", "2.png"]).success();
    assert!(
        std::fs::read(sandbox.path("2.png")).unwrap()
            == std::fs::read(sandbox.path("boards/002.png")).unwrap()
    );
    let text = sandbox.zztbox(&["shot", "zoo.zzt", "--board", "2", "-o", "-"]).success();
    assert_eq!(text.lines().nth(4), Some("    ☻              V C"));
    sandbox.zztbox(&["shot", "zoo.zzt", "--board", "9", "-o", "-"]).fails(2, &["board 9"]);
}

pub fn a_render_that_cannot_finish_leaves_no_file(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    sandbox.write("reel.zzt", reel::reel());
    let mut command =
        sandbox.command(ZZTBOX, &["render", "reel.zzt", "--do", "wait 1", "-o", "a.mp4"]);
    Outcome::of(command.env("PATH", "")).fails(2, &["needs ffmpeg"]);
    sandbox.zztbox(&["render", "reel.zzt", "--do", "wait 1", "-o", "a.avi"]).fails(2, &[".webm"]);

    let long =
        ["render", "reel.zzt", "--do", "play; down; wait 45s", "--scale", "8", "-o", "a.gif"];
    let mut child = sandbox.command(ZZTBOX, &long).spawn().unwrap();
    while sandbox.names_in("").len() < 2 {
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );
    assert_eq!(
        (child.wait().unwrap().code(), sandbox.names_in("")),
        (Some(130), vec!["reel.zzt".into()])
    );
}

pub fn a_videos_picture_and_sound_agree_within_a_frame(engine: &Engine) {
    const FPS: usize = 20;
    const SAMPLES_IN_FRAME: usize = 48_000 / FPS;
    let sandbox = Sandbox::with_engine(engine);
    // A footstep sounds at the moment that the step is drawn.
    sandbox.write("walk.zzt", world("WALK", &[room(), room()]));
    for name in ["a.mkv", "a.mp4", "a.webm"] {
        sandbox.render(&format!("walk.zzt --do 'play; right; wait 9; up; wait 50; up; wait 9' --from 0.8 --to 7.3 --crop board --scale 1 --fps {FPS} -o {name}"));
        let (frames, sound) = (
            sandbox.decoded(&format!("-i {name} -f rawvideo -pix_fmt gray")),
            sandbox.decoded(&format!("-i {name} -f s16le")),
        );
        let frames = Vec::from_iter(frames.chunks(480 * 350));
        assert_eq!(frames.len(), 130, "{name}");
        let has_moved = |&index: &usize| {
            frames[index].iter().zip(frames[index - 1]).any(|(a, b)| a.abs_diff(*b) > 100)
        };
        let moves = Vec::from_iter((1..frames.len()).filter(has_moved));
        let samples = sound.as_chunks().0.iter().map(|&sample| i16::from_le_bytes(sample));
        let mut clicks = Vec::from_iter(
            (0..)
                .zip(samples)
                .filter(|(_, sample)| sample.abs() > 400)
                .map(|(index, _)| index / SAMPLES_IN_FRAME),
        );
        clicks.dedup_by(|next, kept| *next - *kept < 3);
        assert!(moves.len() == 2 && clicks.len() == 2, "{name}: {moves:?} {clicks:?}");
        assert!(
            moves.iter().zip(&clicks).all(|(&seen, &heard)| seen.abs_diff(heard) <= 1),
            "{name}: {moves:?} {clicks:?}"
        );
    }
}

pub fn a_video_keeps_its_colours_at_any_scale(engine: &Engine) {
    const SIDEBAR: [u8; 3] = [0, 0, 0xAA];
    let sandbox = Sandbox::with_zoo(engine);
    for (name, most_error) in [("a.mkv", 0), ("a.mp4", 4), ("a.webm", 4)] {
        sandbox.render(&format!("zoo.zzt --do 'wait 1' -o {name}"));
        let corner = sandbox.decoded(&format!(
            "-i {name} -frames:v 1 -vf crop=2:2:1270:690 -f rawvideo -pix_fmt rgb24"
        ));
        let errors = SIDEBAR.iter().zip(&corner[..3]).map(|(wanted, &seen)| wanted.abs_diff(seen));
        assert!(errors.max() <= Some(most_error), "{name}: {corner:?}");
    }
}

pub fn the_reels_video_has_the_frames_and_the_sound_of_its_gif_and_wav(engine: &Engine) {
    let sandbox = Sandbox::with_engine(engine);
    sandbox.write("reel.zzt", reel::reel());
    sandbox
        .zztbox(&["run", "reel.zzt", "--do", "play; down; wait 8s", "--record", "reel.zrec"])
        .success();
    for name in ["a.mkv", "a.wav", "a.gif"] {
        sandbox.render(&format!("reel.zrec --from 4 --to 8 --fps 50 --scale 1 -o {name}"));
    }
    let [video, wav] =
        ["a.mkv", "a.wav"].map(|name| sandbox.decoded(&format!("-i {name} -f s16le")));
    assert!(video == wav && wav.iter().any(|&byte| byte > 0));
    let [video, gif] = ["a.mkv", "a.gif"].map(|name| {
        sandbox.decoded(&format!("-i {name} -vf fps=50 -frames:v 190 -f rawvideo -pix_fmt rgb24"))
    });
    assert!(video == gif && gif.len() == 190 * 640 * 350 * 3);
}
