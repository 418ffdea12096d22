//! `zztbox exec`: DOS commands, with the host's folder and streams.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use codepage_437::CP437_CONTROL;
use zztbox_devices::Time;
use zztbox_dos::{Effect, Ending, Stream};
use zztbox_game::files::{Files, Folder};
use zztbox_game::{Event, Game, Rest, Stroke, TextDecoder};

use crate::cli::Exec;
use crate::report;
use crate::write_back::WriteBack;

/// Quiet time after which a program that asks for a key is taken to want one. Until then it may
/// only be looking for Ctrl+C, and reading standard input could block it for nothing.
const QUIET: Time = Time::SECOND;
/// How many such times a program may go on polling after standard input has ended.
const PATIENCE: u32 = 60;
const LONGEST_READ: u64 = 4096;
const INTERRUPTED: u8 = 130;

pub fn exec(options: Exec) -> Result<ExitCode> {
    let encode = |command: &String| {
        let bytes: Option<Vec<_>> =
            command.chars().map(|character| CP437_CONTROL.encode(character)).collect();
        bytes.ok_or_else(|| anyhow!("{command}: DOS has no such characters"))
    };
    let lines = options.commands.iter().map(encode).collect::<Result<Vec<_>>>()?;
    let folder = Folder::open(&std::env::current_dir().context("the current folder")?)?;
    let game = Game::new(&options.pc.config()?, Files::new(Some(folder)));
    let mut shell = Shell {
        game,
        write_back: WriteBack::default(),
        console: TextDecoder::default(),
        ends_to_type: 0,
    };

    let mut outcome = Ok(0);
    for (command, line) in options.commands.iter().zip(lines) {
        outcome = shell.run(&line)?.map_err(|trouble| format!("{command}: {trouble}"));
        if outcome.is_err() {
            break;
        }
    }
    io::stdout().flush()?;
    options.output.screen.iter().try_for_each(|file| file.write(shell.game.machine().screen()))?;
    Ok(outcome.map_or_else(report::finding, ExitCode::from))
}

struct Shell {
    game: Game,
    write_back: WriteBack,
    console: TextDecoder,
    /// Ctrl+Z lines left for when standard input ends: one to finish a line, and one for the end.
    ends_to_type: u8,
}

impl Shell {
    /// The program's exit status, or what stopped it.
    fn run(&mut self, line: &[u8]) -> Result<Result<u8, String>> {
        self.game.launch(line);
        self.game.reports_waiting = false;
        self.ends_to_type = 2;
        let mut unanswered = 0;
        loop {
            let event = self.game.run(self.game.machine().now() + QUIET);
            self.game.reports_waiting =
                matches!(event, Event::TimeReached) && self.game.keys.is_empty();
            match event {
                Event::Effect(effect) => {
                    unanswered = 0;
                    self.carry_out(&effect)?;
                }
                Event::Rest(Rest::Waiting { blocked }) if !self.read_keys(blocked)? => {
                    unanswered += 1;
                    if blocked || unanswered > PATIENCE {
                        return Ok(Err("it waits for a key, and standard input has ended".into()));
                    }
                }
                Event::Unreadable(error) => report::say(error),
                Event::Ended(result) => {
                    return Ok(match result? {
                        Ending::Exited(status) | Ending::Resident(status) => Ok(status),
                        Ending::Interrupted => Ok(INTERRUPTED),
                        Ending::Crashed(crash) => Err(crash.to_string()),
                    });
                }
                _ => {}
            }
        }
    }

    fn carry_out(&mut self, effect: &Effect) -> Result<()> {
        match effect {
            Effect::Wrote(Stream::Output, bytes) => {
                io::stdout().write_all(self.console.decode(bytes).as_bytes())?
            }
            Effect::Wrote(Stream::Error, bytes) => {
                io::stderr().write_all(self.console.decode(bytes).as_bytes())?
            }
            _ => self.write_back.apply(&mut self.game, effect)?.into_iter().for_each(report::say),
        }
        Ok(())
    }

    /// Types a line of standard input. False if there is nothing to type.
    fn read_keys(&mut self, blocked: bool) -> Result<bool> {
        io::stdout().flush()?;
        let mut bytes = Vec::new();
        io::stdin()
            .lock()
            .take(LONGEST_READ)
            .read_until(b'\n', &mut bytes)
            .context("standard input")?;
        if bytes.is_empty() && blocked && self.ends_to_type > 0 {
            self.ends_to_type -= 1;
            bytes = b"\x1A\n".to_vec();
        }
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        for character in text.chars().filter(|&character| character != '\u{FEFF}') {
            let stroke = Stroke::typing(character)
                .with_context(|| format!("standard input: a PC cannot type {character:?}"))?;
            self.game.keys.tap(stroke);
        }
        Ok(!bytes.is_empty())
    }
}
