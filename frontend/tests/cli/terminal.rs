//! Playing in a real pseudo-terminal, which tmux provides and reads back.

use std::process::Command;

use zztbox_conformance::suite::{Prerequisite, wait_for};
use zztbox_lab::world::{Board, world};
use zztbox_roms::Engine;

use crate::common::{Sandbox, ZZTBOX};
use crate::worlds::{object, room};

const TITLE: &str = "Pick a command:";

pub fn tmux() -> Prerequisite<()> {
    Command::new("tmux").arg("-V").output().map(drop).or(Err("tmux: run scripts/test".into()))
}

pub struct Terminal<'a>(&'a Sandbox);

impl<'a> Terminal<'a> {
    /// In the shell's command line, `$Z` is zztbox.
    pub fn open(sandbox: &'a Sandbox, command_line: &str, first_text: &str) -> Self {
        let terminal = Self::start(sandbox, command_line);
        // Until then the text could be a message's, and Ctrl+C would end the shell.
        terminal.wait_for_takeover();
        terminal.wait_for(first_text);
        terminal
    }

    fn start(sandbox: &'a Sandbox, command_line: &str) -> Self {
        let terminal = Self(sandbox);
        let script = format!(
            "Z='{ZZTBOX}'; stty -g >../before; {command_line}; echo \"status $?\"; stty -g | cmp - ../before && echo restored; read line"
        );
        terminal.tmux(&[
            "new-session",
            "-d",
            "-x",
            "80",
            "-y",
            "25",
            "sh",
            "-c",
            &script,
            ";",
            "set",
            "status",
            "off",
            ";",
            "set",
            "escape-time",
            "0",
        ]);
        terminal
    }

    #[track_caller]
    fn wait_for_takeover(&self) {
        wait_for(|| match self.tmux(&["display", "-p", "#{alternate_on}"]).trim() {
            "1" => Ok(()),
            _ => Err(format!("no game has begun:\n{}", self.tmux(&["capture-pane", "-p"]))),
        });
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let socket = self.0.path("../tmux");
        let mut command =
            self.0.command("tmux", &["-u", "-f", "/dev/null", "-S", socket.to_str().unwrap()]);
        command
            .args(arguments)
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("LANG", "C.UTF-8");
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, wanted: &str) -> String {
        wait_for(|| {
            let text =
                self.tmux(&["capture-pane", "-p", "-e"]) + &self.tmux(&["capture-pane", "-p"]);
            if text.contains(wanted) { Ok(text) } else { Err(format!("no {wanted:?} in\n{text}")) }
        })
    }

    /// Presses keys, by tmux's names, and waits for their result.
    #[track_caller]
    pub fn press(&self, keys: &str, result: &str) -> String {
        for key in keys.split(' ') {
            self.tmux(&["send-keys", key]);
        }
        self.wait_for(result)
    }

    #[track_caller]
    pub fn quit(self) {
        assert!(self.press("C-c", "restored").contains("status 0"));
    }

    fn signal(&self, name: &str) {
        let shell = self.tmux(&["display", "-p", "#{pane_pid}"]);
        let children =
            std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", shell.trim())).unwrap();
        assert!(Command::new("kill").args([name, children.trim()]).status().unwrap().success());
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
        _ = std::fs::remove_file(self.0.path("../tmux"));
    }
}

pub fn with_world(engine: &Engine, board: Board) -> Sandbox {
    let sandbox = Sandbox::with_engine(engine);
    sandbox.write("A.ZZT", world("A", &[room(), board]));
    sandbox
}

pub fn without_a_display_it_plays_in_the_terminals_colours(engine: &Engine) {
    let sandbox = with_world(engine, room());
    for (environment, yellow) in
        [("COLORTERM=truecolor", "38;2;255;255;85m"), ("COLORTERM=", "\x1B[93m")]
    {
        let terminal = Terminal::open(&sandbox, &format!("{environment} $Z A.ZZT"), TITLE);
        let text = terminal.press("p Left S-Up", "Ammo:9");
        assert!(text.contains(yellow) && text.contains('☻'), "{text}");
        terminal.quit();
    }
}

pub fn only_changes_are_sent(engine: &Engine) {
    let sandbox = with_world(engine, room());
    let terminal = Terminal::open(&sandbox, "$Z --terminal --play A.ZZT", "Pausing");
    terminal.press("Left S-Up", "Ammo:9");
    terminal.tmux(&["pipe-pane", &format!("cat >'{}'", sandbox.path("sent").display())]);
    terminal.press("S-Down", "Ammo:8");
    let sent = wait_for(|| {
        std::fs::read(sandbox.path("sent"))
            .ok()
            .filter(|sent| sent.contains(&b'8'))
            .ok_or("nothing".into())
    });
    assert!(sent.len() < 1500 && !sent.windows(4).any(|word| word == b"Ammo"));
}

/// The test speaks for a terminal that has the kitty keyboard protocol.
pub fn a_key_is_held_until_the_terminal_tells_its_release(engine: &Engine) {
    let counter = || object("#end\n:touch\n#give gems 1\n");
    let sandbox = with_world(engine, room().with((22, 12), counter()));
    let terminal = Terminal::start(&sandbox, "echo ready; read line; $Z --play A.ZZT");
    terminal.wait_for("ready");
    terminal.press("\n\x1B[?0u", "Pausing");
    terminal.press("\x1B[1;1:1D", "Gems:3");
    let gems = |text: String| text.rsplit("Gems:").next().unwrap()[..2].to_owned();
    let at_release = gems(terminal.press("\x1B[1;1:3D \x1B[1;2:1A \x1B[1;2:3A", "Ammo:9"));
    std::thread::sleep(std::time::Duration::from_millis(600));
    assert_eq!(gems(terminal.wait_for("Ammo:9")), at_release);
}

pub fn the_terminal_is_restored_after_a_signal_and_a_small_one_is_told(engine: &Engine) {
    let sandbox = with_world(engine, room());
    for signal in ["-TERM", "-HUP", "-INT", "-QUIT"] {
        let terminal = Terminal::open(&sandbox, "$Z A.ZZT", TITLE);
        terminal.tmux(&["resize-window", "-x", "60", "-y", "20"]);
        terminal.wait_for("The game needs 80 by 25");
        terminal.tmux(&["resize-window", "-x", "100", "-y", "30"]);
        terminal.wait_for(TITLE);
        terminal.signal(signal);
        // It is captured twice, and the first may be from before.
        terminal.wait_for("restored");
        assert!(!terminal.wait_for("restored").contains(TITLE));
        assert_eq!(terminal.tmux(&["display", "-p", "#{cursor_flag}#{alternate_on}"]).trim(), "10");
    }
    sandbox.zztbox(&["A.ZZT"]).fails(2, &["no display", "no terminal"]);
}

pub fn play_goes_on_after_a_shell_has_had_the_terminal(engine: &Engine) {
    let sandbox = with_world(engine, room());
    let terminal = Terminal::open(&sandbox, "$Z --play A.ZZT", "Pausing");
    terminal.signal("-STOP");
    let device = terminal.tmux(&["display", "-p", "#{pane_tty}"]);
    assert!(Command::new("stty").args(["-F", device.trim(), "sane"]).status().unwrap().success());
    std::fs::write(device.trim(), "\x1B[2J\x1B[Ha prompt").unwrap();
    terminal.wait_for("a prompt");
    terminal.signal("-CONT");
    terminal.wait_for("Pausing");
    terminal.press("Left S-Up", "Ammo:9");
    terminal.quit();
}

pub fn a_load_ends_a_capture_and_no_recording_is_replaced(engine: &Engine) {
    let sandbox = with_world(engine, room());
    let run = ["run", "A.ZZT", "--do", "play", "--record", "a.zrec"];
    sandbox.zztbox(&run).success();
    let first = std::fs::read(sandbox.path("a.zrec")).unwrap();
    let terminal = Terminal::open(&sandbox, "$Z --play A.ZZT --record a.zrec", "Pausing");
    terminal.press("M-s", "Saved in slot 1");
    terminal.press("C-F6 Left S-Up", "Ammo:9");
    terminal.press("M-l", "Ammo:10");
    terminal.quit();
    assert_eq!(sandbox.names_in("../home/captures").len(), 1);
    let second = std::fs::read(sandbox.path("a.zrec")).unwrap();
    sandbox.zztbox(&run).fails(0, &["a.2.zrec"]);
    let kept = ["a.1.zrec", "a.2.zrec"].map(|name| sandbox.path(".zztbox-previous").join(name));
    assert_eq!(kept.map(|path| std::fs::read(path).unwrap()), [first, second]);
}

pub fn a_killed_run_leaves_a_recording_that_verifies(engine: &Engine) {
    let sandbox = with_world(engine, room());
    let terminal = Terminal::open(&sandbox, "$Z --play A.ZZT", "Pausing");
    terminal.press("Left S-Up", "Ammo:9");

    std::thread::sleep(std::time::Duration::from_secs(1));
    terminal.signal("-KILL");
    terminal.wait_for("status 137");
    let [name] = &sandbox.names_in("../home/recordings")[..] else { panic!("not one recording") };
    let path = format!("../home/recordings/{name}");
    let outcome = sandbox.zztbox(&["replay", &path, "--verify", "--screen", "-"]);
    outcome.fails(0, &["truncated"]);
    assert!(outcome.output.contains("Ammo:9"));
}

pub fn states_outlive_the_process_and_their_caches(engine: &Engine) {
    let sandbox = with_world(
        engine,
        room().with((29, 12), object("#end\n:touch\nFirst line\nSecond line\n")),
    );
    let terminal = Terminal::open(&sandbox, "$Z --play A.ZZT", "Pausing");
    terminal.press("Right Left S-Up Left", "Second line");
    terminal.press("M-s", "Saved in slot 1");
    terminal.press("Enter S-Down", "Ammo:8");
    terminal.quit();

    std::fs::remove_dir_all(sandbox.path("../home/recordings")).unwrap();
    std::fs::remove_file(sandbox.path(".zztbox-states/a.zzt/1.cache")).unwrap();
    let terminal =
        Terminal::open(&sandbox, "$Z A.ZZT --record kept.zrec", "Alt+C goes on where you left off");
    terminal.press("M-c", "Ammo:8");
    assert!(terminal.press("M-l", "Second line").contains("Ammo:9"));
    terminal.press("Enter S-Up S-Down", "Ammo:7");
    terminal.quit();
    assert!(
        sandbox
            .zztbox(&["replay", "kept.zrec", "--verify", "--screen", "-"])
            .success()
            .contains("Ammo:7")
    );
    Terminal::open(&sandbox, "$Z A.ZZT --resume", "Ammo:7").quit();
}

pub fn a_state_loads_on_the_games_own_engine_with_none_installed(engine: &Engine) {
    let sandbox = Sandbox::new();
    for (name, contents) in engine.files.iter().filter(|(name, _)| !Engine::is_world(name)) {
        sandbox.write(&name.to_string(), contents);
    }
    sandbox.write("A.ZZT", world("A", &[room(), room()]));
    let terminal = Terminal::open(&sandbox, "$Z A.ZZT", TITLE);
    terminal.press("p M-s", "Saved in slot 1");
    terminal.press("M-l", "Loaded slot 1");
    terminal.quit();
}

pub fn a_replay_is_sought_and_taken_over_and_saves_elsewhere(engine: &Engine) {
    let sandbox = with_world(engine, room());
    sandbox
        .zztbox(&[
            "run",
            "A.ZZT",
            "--do",
            "play; left; wait 600s; shoot up 3; key s; key enter; wait 9",
            "--record",
            "a.zrec",
        ])
        .success();
    let terminal = Terminal::open(&sandbox, "$Z replay a.zrec", "take over");
    terminal.press("End", "Ammo:7");
    terminal.press("Left", "Ammo:10");
    terminal.press("Enter", "You have the keys");
    terminal.press("S-Up s Enter q", "End this game?");
    terminal.quit();
    let [folder] = &sandbox.names_in("../home/continued")[..] else { panic!("not one folder") };
    assert!(sandbox.names_in(&format!("../home/continued/{folder}")).contains(&"SAVED.SAV".into()));
    assert_eq!(sandbox.names_in(""), ["A.ZZT", "a.zrec"]);
}

pub fn an_edit_is_reloaded_on_the_same_board_and_inspected(engine: &Engine) {
    let edition = |name: &str| {
        let second =
            Board::with_player((1, 12)).with((9, 9), object(format!("#set {name}\n#end\n")));
        world("A", &[room(), Board::with_player((60, 12)).with_exit_east(2), second])
    };
    let sandbox = Sandbox::with_engine(engine);
    sandbox.write("A.ZZT", edition("FIRST"));
    let terminal = Terminal::open(&sandbox, "$Z --watch --play A.ZZT", "Pausing");
    assert!(terminal.press("Up Right M-i", "FIRST").contains("/20000"));
    sandbox.write("A.ZZT", edition("SECOND"));
    terminal.wait_for("Reloaded");
    terminal.wait_for("Board 2");
    terminal.press("Down", "SECOND");
    let cycle = |text: String| {
        text.rsplit("Cycle")
            .next()
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    let frozen = cycle(terminal.press("M-f", "frozen"));
    terminal.press("M-. M-.", &format!("Cycle{:>13}", frozen + 2));
}

pub fn the_menu_changes_only_its_own_lines_of_the_settings(engine: &Engine) {
    let sandbox = with_world(engine, room());
    let text = "\u{FEFF}# Mine\r\n\r\nVOLUME = 30 # Quiet\r\nLook = \"VGA\"\r\n\r\n[Keys]\r\nMenu = \"Ctrl+O\"\r\n";
    sandbox.write("../home/settings.toml", text);
    let terminal = Terminal::open(&sandbox, "$Z A.ZZT", TITLE);
    assert!(terminal.press("C-o", "30%").contains("vga"));
    terminal.press("Down Down Down Down Right", "40%");
    terminal.press("Down Down Down Down Right", "steady");
    terminal.press("End Up Up Enter Down Down Down Enter M-k", "Alt+K");
    // With another key close behind, Escape would be that key with Alt.
    terminal.press("Escape", "Back to the game");
    terminal.press("C-o p M-k", "Saved in slot 1");
    terminal.quit();
    let stored = std::fs::read_to_string(sandbox.path("../home/settings.toml")).unwrap();
    for line in [
        "# Mine",
        "volume = 40 # Quiet",
        "[games.\"a.zzt\"]",
        "blink = \"steady\"",
        "quick_save = [\"alt+k\"]",
        "A.ZZT\"]",
    ] {
        assert!(stored.contains(line), "{stored}");
    }
}

pub fn a_wrong_setting_names_its_line_and_is_left_alone((): &()) {
    let sandbox = Sandbox::new();
    for (text, words) in [
        ("\nvolumme = 3", &["settings.toml: line 2", "did you mean `volume`"][..]),
        ("look = \"vag\"", &["line 1", "did you mean `vga`", "auto, cga, ega, vga"]),
        ("[games.town]\nspeed = 9000", &["line 2", "from 25 to 400"]),
        ("[keys]\nmenu = \"super+m\"", &["line 2", "shift, ctrl and alt"]),
        ("volume = ", &["line 1"]),
    ] {
        sandbox.write("../home/settings.toml", text);
        sandbox.zztbox(&[]).fails(2, words);
        assert_eq!(std::fs::read_to_string(sandbox.path("../home/settings.toml")).unwrap(), text);
    }
    assert!(sandbox.zztbox(&["--fulscreen"]).messages.contains("'--fullscreen'"));
}

pub fn zetas_flags_and_folders_work(engine: &Engine) {
    let sandbox = Sandbox::new();
    for (name, contents) in
        engine.files.iter().filter(|(name, _)| name.stem() == b"ZZT" && name.extension() != b"CFG")
    {
        sandbox.write(&name.to_string(), contents);
    }
    let bright = zztbox_lab::world::Stat { color: 0x9E, ..object("") };
    sandbox.write("ALPHA.ZZT", world("ALPHA", &[room().with((5, 5), bright)]));
    Terminal::open(&sandbox, "$Z", "ALPHA").quit();

    sandbox.write("BETA.ZZT", world("BETA", &[room()]));
    sandbox.write("grey.pal", [21; 48]);
    let flags = "-t -b -V 10 -m 600 -M 2048 --record a.zrec -e 'ZZT.EXE ALPHA'";
    let terminal = Terminal::open(&sandbox, &format!("$Z {flags}"), "\x1B[104m");
    terminal.press("F11", "10%");
    terminal.quit();
    let file = std::fs::File::open(sandbox.path("a.zrec")).unwrap();
    assert!(
        std::io::read_to_string(flate2::read::GzDecoder::new(file))
            .unwrap()
            .contains("\"memory_kb\":600,\"expanded_pages\":128")
    );
    Terminal::open(
        &sandbox,
        "COLORTERM=truecolor $Z -l '!palette:pal:grey.pal' BETA.ZZT",
        "48;2;85;85;85m",
    )
    .quit();

    std::fs::hard_link(ZZTBOX, sandbox.path("beta"))
        .or_else(|_| std::fs::copy(ZZTBOX, sandbox.path("beta")).map(drop))
        .unwrap();
    Terminal::open(&sandbox, "(cd .. && folder/beta)", "BETA").quit();
}
