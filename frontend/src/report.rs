//! Messages and exit statuses.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use zztbox_dos::Unsupported;

pub const FINDING: u8 = 1;
pub const BAD_INPUT: u8 = 2;

static HELD: Mutex<Option<String>> = Mutex::new(None);

/// One line on standard error.
pub fn say(message: impl Display) {
    let line = format!("zztbox: {}\n", one_line(message));
    match &mut *HELD.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(held) => *held += &line,
        // With standard error closed there is nobody to tell.
        None => _ = io::stderr().write_all(line.as_bytes()),
    }
}

/// While a game has the terminal, messages wait for it to end.
pub fn hold_messages(holds: bool) {
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    let waiting = std::mem::replace(&mut *held, holds.then(String::new));
    _ = io::stderr().write_all(waiting.unwrap_or_default().as_bytes());
}

/// File names and scripts are users' text, which must not reach a terminal as commands.
pub fn one_line(message: impl Display) -> String {
    format!("{message:#}")
        .chars()
        .map(|each| if each.is_control() { each.escape_default().to_string() } else { each.into() })
        .collect()
}

/// One line of a result, on standard output.
pub fn print(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", one_line(line))
}

pub fn print_json(json: &serde_json::Value) -> io::Result<()> {
    writeln!(io::stdout(), "{json:#}")
}

/// Such as `1 board` or `2 boards`.
pub fn count<T: Display + PartialEq + From<u8>>(number: T, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1.into() { "" } else { "s" })
}

/// Such as `boards 1-4, 9`. They are in order.
pub fn boards(boards: &[u16]) -> String {
    let range = |run: &[u16]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let ranges = Vec::from_iter(boards.chunk_by(|a, b| a + 1 == *b).map(range));
    format!("board{} {}", if boards.len() == 1 { "" } else { "s" }, ranges.join(", "))
}

pub fn unsupported(what: Unsupported) {
    say(format_args!("the program used {what}, which is not emulated"));
}

/// Something went wrong in the guest, and not with the user's input.
pub fn finding(message: impl Display) -> ExitCode {
    say(message);
    FINDING.into()
}

pub fn failure(error: anyhow::Error) -> ExitCode {
    // A reader such as `head` has seen enough.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    say(error);
    BAD_INPUT.into()
}
