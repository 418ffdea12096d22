//! The real window, under Xvfb, with real key presses and screenshots.

#[path = "../common/mod.rs"]
mod common;
mod hardship;

use std::io::Read;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use common::{Sandbox, ZZTBOX, museum, zip, zip_of};
use zztbox_conformance::desktop::{Desktop, Running};
use zztbox_conformance::named;
use zztbox_conformance::suite::{self, Prerequisite, Suite, wait_for};
use zztbox_lab::world::{Board, Stat, element, world};
use zztbox_roms::Engine;

const WELCOME: &str = "Download ZZT";
const TITLE: &str = "Pick a command:";

fn main() -> ExitCode {
    let mut suite = Suite::default();
    suite.add(
        x_tools(),
        named![
            both_renderers_draw_the_welcome_sharply_at_any_whole_size,
            a_bad_download_or_drop_is_explained,
            an_unchanged_screen_is_not_drawn_again,
            hardship::a_window_too_large_for_the_gpu_is_drawn_without_it,
            hardship::a_sound_card_that_comes_back_is_played_on,
            hardship::a_kill_during_a_save_loses_no_save
        ],
    );
    suite.add(
        x_tools().and(suite::zzt()),
        named![
            enter_downloads_zzt_and_starts_it,
            a_dropped_zip_starts_the_named_world,
            keys_type_what_is_on_their_caps,
            a_dropped_game_replaces_this_one_only_when_confirmed,
            a_zips_saves_outlive_its_name_and_a_failed_write_is_shown,
            shift_does_not_stick_when_the_focus_goes,
            a_crash_is_explained_until_escape_is_pressed,
            a_run_with_a_rewind_verifies_without_the_window,
            hotkeys_capture_and_resize_and_the_size_is_kept,
            the_mouse_is_zzts_own_after_a_click,
            hardship::a_full_disk_keeps_what_was_saved,
            hardship::play_goes_on_after_a_suspension_and_a_signal_keeps_the_place
        ],
    );
    suite.add(x_tools().and(suite::zzt_with_town()), named![the_town_is_played_saved_and_restored]);
    suite.add(
        x_tools().and(suite::with_world(suite::super_zzt(), "MONSTER.SZT")),
        named![the_monster_zoo_is_played_saved_and_restored],
    );
    suite.run()
}

fn x_tools() -> Prerequisite<()> {
    let is_there = |(tool, flag): (&str, &str)| Command::new(tool).arg(flag).output().is_ok();
    let tools = [("Xvfb", "-help"), ("xdotool", "version"), ("setxkbmap", "-version")];
    tools
        .into_iter()
        .all(is_there)
        .then_some(())
        .ok_or("Xvfb, xdotool and setxkbmap: run scripts/test".into())
}

/// The program comes first, so that it ends before its display does.
struct Window {
    program: Running,
    desktop: Desktop,
}

impl Window {
    fn open(sandbox: &Sandbox, arguments: &[&str], first_text: &str) -> Self {
        let desktop = Desktop::start();
        let mut command = sandbox.command(ZZTBOX, arguments);
        command
            .env("DISPLAY", &desktop.display)
            .env("XDG_RUNTIME_DIR", sandbox.path(".."))
            .env("LANG", "C.UTF-8");
        let program = Running(command.stderr(Stdio::piped()).spawn().unwrap());
        desktop.wait_for_text(first_text);
        desktop.focus(true);
        Self { program, desktop }
    }

    /// Presses keys, and waits for their result.
    #[track_caller]
    fn press(&self, keys: &str, result: &str) -> String {
        self.desktop.tool(&format!("xdotool key {keys}"));
        self.desktop.wait_for_text(result)
    }

    /// Waits for a clean exit, and gives the messages.
    fn finish(mut self) -> String {
        let status =
            wait_for(|| self.program.0.try_wait().unwrap().ok_or("it is still running".into()));
        let mut messages = String::new();
        self.program.0.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
        assert!(status.success(), "{status}: {messages}");
        messages
    }
}

fn with_engine(engine: &Engine) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("zzt.zip", zip_of(engine));
    assert!(
        sandbox.command(ZZTBOX, &["engine", "add", "zzt.zip"]).output().unwrap().status.success()
    );
    sandbox.write("EMPTY.ZZT", empty_world());
    sandbox
}

fn empty_world() -> Vec<u8> {
    world("EMPTY", &[Board::with_player((1, 1)), Board::with_player((30, 12))])
}

fn both_renderers_draw_the_welcome_sharply_at_any_whole_size((): &()) {
    let sandbox = Sandbox::new();
    let [gpu, software] = ["gpu", "software"].map(|renderer| {
        let window = Window::open(&sandbox, &["--renderer", renderer], WELCOME);
        window
            .desktop
            .tool(&format!("xdotool windowsize --sync {} 1280 700", window.desktop.window()));
        let text = window.desktop.wait_for_text("ZZT is by Tim Sweeney");
        assert!(
            text.contains("@ABCDEFGHIJKLMNOPQRSTUVWXYZ") && text.matches('¿').count() == 1,
            "{text}"
        );
        let screenshot = window.desktop.screenshot();
        window.desktop.tool("xdotool key Escape");
        let messages = window.finish();
        let own: Vec<_> = messages
            .lines()
            .filter(|line| renderer == "software" || line.starts_with("zztbox"))
            .collect();
        assert!(own.len() == 1 && own[0].contains("without sound"), "{messages}");
        screenshot
    });
    assert!(gpu == software && gpu.0 == 1280);
}

fn a_bad_download_or_drop_is_explained((): &()) {
    let sandbox = Sandbox::new();
    let cut = museum(9000, |stream| stream.write_all(b"PK").unwrap());
    let window = Window::open(&sandbox, &["--museum", &cut], WELCOME);
    window.press("Return", "broke after");
    sandbox.write("notes.zip", zip([("notes.txt".into(), &b""[..])]));
    window.desktop.drop_file(&sandbox.path("notes.zip"));
    assert!(window.desktop.wait_for_text("holds no world").contains(WELCOME));
}

fn an_unchanged_screen_is_not_drawn_again((): &()) {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox, &[], WELCOME);
    std::thread::sleep(Duration::from_millis(300));
    window.desktop.scribble();
    std::thread::sleep(Duration::from_secs(1));
    assert!(window.desktop.is_scribbled());
    window.press("Return", "refused");
    assert!(!window.desktop.is_scribbled());
}

fn enter_downloads_zzt_and_starts_it(engine: &Engine) {
    let (sandbox, body) = (Sandbox::new(), zip_of(engine));
    let (go_on, wait) = std::sync::mpsc::channel();
    let address = museum(body.len(), move |stream| {
        stream.write_all(&body[..20_000]).unwrap();
        wait.recv().unwrap();
        stream.write_all(&body[20_000..]).unwrap();
    });
    let window = Window::open(&sandbox, &["--museum", &address], WELCOME);
    window.press("Return", "░ 16 KB");
    go_on.send(()).unwrap();
    window.desktop.wait_for_text(TITLE);
    assert!(sandbox.path("../home/engines/zzt/ZZT.EXE").exists());
}

fn a_dropped_zip_starts_the_named_world(engine: &Engine) {
    let sandbox = Sandbox::new();
    sandbox.write("zzt.zip", zip_of(engine));
    sandbox.write("EMPTY.ZZT", empty_world());
    let window = Window::open(&sandbox, &["EMPTY.ZZT"], WELCOME);
    window.desktop.drop_file(&sandbox.path("zzt.zip"));
    assert!(window.desktop.wait_for_text(TITLE).contains("EMPTY"));
}

fn a_dropped_game_replaces_this_one_only_when_confirmed(engine: &Engine) {
    let sandbox = with_engine(engine);
    sandbox.write(
        "next.zip",
        zip([("next.zzt".into(), &world("NEXT", &[Board::with_player((1, 1))])[..])]),
    );
    let window = Window::open(&sandbox, &["EMPTY.ZZT"], TITLE);
    window.press("p", "Pausing");
    for (answer, result) in [("n Up shift+Up", "Ammo:9"), ("y", "NEXT")] {
        window.desktop.drop_file(&sandbox.path("next.zip"));
        window.desktop.wait_for_text("Leave this game for next.zip?");
        window.press(answer, result);
    }
}

fn a_zips_saves_outlive_its_name_and_a_failed_write_is_shown(engine: &Engine) {
    let (sandbox, packed) =
        (with_engine(engine), zip([("in/empty.zzt".into(), &empty_world()[..])]));
    sandbox.write("first.zip", &packed);
    let window = Window::open(&sandbox, &["first.zip"], TITLE);
    window.press("p Up shift+Up s Return q", "End this game?");
    drop(window);
    assert_eq!(std::fs::read(sandbox.path("first.zip")).unwrap(), packed);

    std::fs::rename(sandbox.path("first.zip"), sandbox.path("../second.zip")).unwrap();
    let window = Window::open(&sandbox, &["../second.zip"], TITLE);
    window.press("r Return", "Ammo:9");
    let saves = String::from_utf8(
        sandbox.command(ZZTBOX, &["saves", "../second.zip"]).output().unwrap().stdout,
    )
    .unwrap();
    let save = std::path::Path::new(saves.trim_end()).join("SAVED.SAV");
    let mut permissions = save.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&save, permissions).unwrap();
    window.press("Up s Return", "NOT WRITTEN");
    assert!(
        sandbox.path("../home/rescued").read_dir().unwrap().any(|moment| moment
            .unwrap()
            .path()
            .join("SAVED.SAV")
            .exists())
    );
}

/// Its 40 columns are not read back as text, so this goes by the saved games.
fn the_monster_zoo_is_played_saved_and_restored(engine: &Engine) {
    let sandbox = with_engine(engine);
    let save = |arguments: &[&str], keys: &str, name: &str| {
        let window = Window::open(&sandbox, arguments, "¿");
        window.desktop.tool(&format!("xdotool key {keys} s {name} Return"));
        let path = sandbox.path(&format!("../home/saves/{}/{name}.SAV", engine.default_name()));
        (player_in(&wait_for(|| std::fs::read(&path).map_err(|error| error.to_string()))), path)
    };
    let ([x, y], first) = save(&[], "Return Up", "1");
    assert_eq!(save(&[first.to_str().unwrap()], "Left", "2").0, [x - 1, y]);
}

/// The player's place in a saved game of Super ZZT's.
fn player_in(save: &[u8]) -> [u8; 2] {
    let word = |at: usize| usize::from(u16::from_le_bytes([save[at], save[at + 1]]));
    let mut at = (0..word(17)).fold(1024, |board, _| board + 2 + word(board)) + 2 + 61;
    let mut tiles = 0;
    while tiles < 96 * 80 {
        (tiles, at) = (tiles + usize::from(save[at]), at + 3);
    }
    [save[at + 30], save[at + 31]]
}

fn keys_type_what_is_on_their_caps(engine: &Engine) {
    let sandbox = with_engine(engine);
    let window = Window::open(&sandbox, &["EMPTY.ZZT"], TITLE);
    window.press("e", "Room's Title:");
    // By position: the US keys Y, Z, Shift+7 and AltGr+Q, then Q, A and 1, then P.
    for (layout, keys, typed) in [
        ("de", "29 52 50+16 108+24", "zy/@"),
        ("fr", "24 38 10", "zy/@aq&"),
        ("ru", "33", "zy/@aq&p"),
    ] {
        window.desktop.tool(&format!("setxkbmap {layout}"));
        window.press(keys, typed);
    }
}

fn shift_does_not_stick_when_the_focus_goes(engine: &Engine) {
    let sandbox = with_engine(engine);
    let window = Window::open(&sandbox, &["EMPTY.ZZT"], TITLE);
    window.press("p", "Pausing");
    window.press("Right shift+Up", "Ammo:9");
    window.desktop.tool("xdotool keydown Shift_L keydown Shift_R keyup Shift_L");
    window.desktop.focus(false);
    window.desktop.tool("xdotool keyup Shift_R");
    window.desktop.focus(true);
    let text = window.press("Left Left Down q", "End this game?");
    assert!(text.contains("Ammo:9"));
    assert_eq!(
        text.lines().nth(12).unwrap().chars().position(|glyph| glyph == '☻'),
        Some(28),
        "{text}"
    );
}

fn the_town_is_played_saved_and_restored(engine: &Engine) {
    let sandbox = with_engine(engine);
    let window = Window::open(&sandbox, &[], "Town of ZZT");
    let steps = |keys: &[(&str, usize)]| {
        keys.iter().flat_map(|&(key, count)| vec![key; count]).collect::<Vec<_>>().join(" ")
    };
    window.press("p", "Pausing");
    window.press(&steps(&[("Up", 4), ("Right", 3)]), "Welcome to the Town of ZZT!");
    window.press(&steps(&[("Return", 1), ("Down", 4), ("Left", 14), ("Up", 9)]), "Stock room");
    window.press("Up s", "Save game:");
    window.press("Return q", "End this game?");
    window.press("y", TITLE);
    window.press("q", "Quit ZZT?");
    window.desktop.tool("xdotool key y");
    // An engine with no registration waits for one more key.
    window.desktop.tool("xdotool key space");
    window.finish();

    let window = Window::open(&sandbox, &[], TITLE);
    window.press("r", "SAVED");
    window.press("Return", "Stock room");
}

fn a_crash_is_explained_until_escape_is_pressed(engine: &Engine) {
    let sandbox = with_engine(engine);
    let scroll = Stat { code: "#become gem\n".into(), ..Stat::new(element::SCROLL, 0x0F, 1) };
    sandbox.write("CRASH.ZZT", world("CRASH", &[Board::with_player((1, 1)).with((2, 1), scroll)]));
    let mut window = Window::open(&sandbox, &["CRASH.ZZT"], TITLE);
    window.press("p", "Pausing");
    window.press("Right", "runtime error 204: invalid pointer");
    window.press("Right Return", "Press Escape to close");
    assert!(window.program.0.try_wait().unwrap().is_none());
    window.desktop.tool("xdotool key Escape");
    let status = wait_for(|| window.program.0.try_wait().unwrap().ok_or("it is still open".into()));
    assert_eq!(status.code(), Some(1));
}

fn a_run_with_a_rewind_verifies_without_the_window(engine: &Engine) {
    let sandbox = with_engine(engine);
    let window = Window::open(&sandbox, &["EMPTY.ZZT", "--record", "run.zrec"], TITLE);
    window.press("p Left shift+Up shift+Down", "Ammo:8");
    window.desktop.tool("xdotool keydown alt keydown r");
    window.desktop.wait_for_text(TITLE);
    window.desktop.tool("xdotool keyup r keyup alt");
    window.press("p Right shift+Up", "Ammo:9");
    window.press("F11 End", "» Quit");
    window.desktop.tool("xdotool key Return");
    window.finish();
    let result = sandbox
        .command(ZZTBOX, &["replay", "run.zrec", "--verify", "--screen", "-"])
        .output()
        .unwrap();
    let screen = String::from_utf8(result.stdout).unwrap();
    assert!(
        result.status.success() && result.stderr.is_empty() && screen.contains("Ammo:9"),
        "{screen}"
    );
    assert_eq!(screen.lines().nth(11).unwrap().chars().position(|glyph| glyph == '☻'), Some(30));
}

fn hotkeys_capture_and_resize_and_the_size_is_kept(engine: &Engine) {
    let sandbox = with_engine(engine);
    let window = Window::open(&sandbox, &["EMPTY.ZZT"], TITLE);
    for (keys, kind) in [
        ("F12", ".png"),
        ("ctrl+F5 p sleep 0.3 key ctrl+F5", ".gif"),
        ("ctrl+F6 Up sleep 0.3 key ctrl+F6", ".wav"),
    ] {
        window.press(keys, &format!("EMPTY{kind}"));
    }
    assert_eq!(sandbox.path("../home/captures").read_dir().unwrap().count(), 3);
    for (keys, width) in [
        ("ctrl+minus", 640),
        ("ctrl+equal", 1280),
        ("ctrl+KP_Subtract", 640),
        ("ctrl+KP_Add", 1280),
    ] {
        window.desktop.tool(&format!("xdotool key {keys}"));
        wait_for(|| (window.desktop.screenshot().0 == width).then_some(()).ok_or(keys.into()));
    }
    window.desktop.tool("xdotool key F11 End Return");
    window.finish();
    assert_eq!(Window::open(&sandbox, &["EMPTY.ZZT"], TITLE).desktop.screenshot().0, 1280);
}

fn the_mouse_is_zzts_own_after_a_click(engine: &Engine) {
    let sandbox = with_engine(engine);
    sandbox.write("../home/settings.toml", "controller = 'mouse'");
    let window = Window::open(&sandbox, &["EMPTY.ZZT", "--play"], "Pausing");
    window.press("Left shift+Up", "Ammo:9");
    window
        .desktop
        .tool("xdotool mousemove 300 200 click 1 sleep 0.2 mousedown 3 mousemove_relative 150 0");
    wait_for(|| {
        let text = window.desktop.text();
        (text.lines().nth(11).unwrap().chars().nth(59) == Some('☻')).then_some(()).ok_or(text)
    });
}
