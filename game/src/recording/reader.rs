//! Reading a recording, which may come from anyone.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use flate2::bufread::MultiGzDecoder;
use zztbox_devices::Time;
use zztbox_devices::game_port::Stick;
use zztbox_devices::keyboard::KeyEvent;
use zztbox_dos::drive::{Contents, Supply};
use zztbox_dos::{Address, Input, MouseEvent, REVISION};
use zztbox_roms::catalogue::{self, Known};

use super::lines::{self, EntryLine, FORMAT, Header, Identity, Line, VERSION};
use super::{CHECKSUM_PERIOD, Log, Recorded, Recording};

/// How every recording begins, being gzip.
pub const MARK: [u8; 2] = [0x1F, 0x8B];
/// Unpacked.
const LARGEST: u64 = 256 << 20;
pub(super) const MOST_EVENTS: usize = 4_000_000;
const LONGEST_LINE: u64 = 96 << 20;
const LONGEST_HEADER: u64 = 4096;
const LONGEST_COMMAND: usize = 256;

#[derive(Debug, thiserror::Error)]
pub enum BadRecording {
    #[error("not a zztbox recording")]
    Unknown,
    #[error("it was made by a later zztbox ({0}); upgrade to open it")]
    Later(String),
    #[error("the recording is damaged at line {0}: {1}")]
    Damaged(usize, String),
    #[error("the recording ends before anything happens")]
    Empty,
    #[error("the recording is past the limit of {0}")]
    TooLarge(&'static str),
    #[error("it needs {}, which is not installed; run {}`zztbox engine add PATH`", .0.title, get(.0))]
    NeedsEngine(&'static Known),
}

fn get(known: &Known) -> String {
    known.download.map(|_| format!("`zztbox engine get {}`, or ", known.name)).unwrap_or_default()
}

/// `installed` finds a catalogued file by its SHA-256.
pub fn read(
    mut file: impl BufRead,
    installed: impl FnMut(&str) -> Option<Vec<u8>>,
) -> Result<Recording, BadRecording> {
    if !file.fill_buf().is_ok_and(|start| start.starts_with(&MARK)) {
        return Err(BadRecording::Unknown);
    }
    let mut lines = Lines {
        text: BufReader::new(MultiGzDecoder::new(file)),
        line: Vec::new(),
        number: 0,
        room: LARGEST,
    };
    let first = lines.next(LONGEST_HEADER).map_err(|error| match error {
        BadRecording::TooLarge(_) => BadRecording::Unknown,
        error => error,
    })?;
    let mut reader = Reader {
        recording: start(first.ok_or(BadRecording::Empty)?)?,
        files: BTreeMap::new(),
        installed,
        checked: Time::ZERO,
    };
    while let Some(text) = lines.next(LONGEST_LINE)? {
        let line = serde_json::from_slice(text).map_err(|error| Problem::Damage(error.to_string()));
        match line.and_then(|(delay, line)| reader.add(Time(delay), line)) {
            Err(Problem::Damage(cause)) => return Err(BadRecording::Damaged(lines.number, cause)),
            Err(Problem::Other(error)) => return Err(error),
            Ok(()) => {}
        }
    }
    if reader.recording.events.is_empty() { Err(BadRecording::Empty) } else { Ok(reader.recording) }
}

fn start(line: &[u8]) -> Result<Recording, BadRecording> {
    let identity =
        serde_json::from_slice(line).ok().filter(|identity: &Identity| identity.format == FORMAT);
    let Identity { version, revision, .. } = identity.ok_or(BadRecording::Unknown)?;
    if version > VERSION || revision > REVISION {
        return Err(BadRecording::Later(format!("format {version}, machine revision {revision}")));
    }
    let damaged = |cause| BadRecording::Damaged(1, cause);
    let header: Header =
        serde_json::from_slice(line).map_err(|error| damaged(error.to_string()))?;
    let config = header.config().map_err(damaged)?;
    Ok(Recording {
        config,
        family: header.family,
        events: Log::default(),
        end: Time::ZERO,
        is_truncated: true,
    })
}

struct Lines<R> {
    text: R,
    line: Vec<u8>,
    number: usize,
    room: u64,
}

impl<R: BufRead> Lines<R> {
    /// `None` at the end, even if that comes in the middle of a line.
    fn next(&mut self, longest: u64) -> Result<Option<&[u8]>, BadRecording> {
        self.line.clear();
        self.number += 1;
        let limit = longest.min(self.room);
        let result: io::Result<_> =
            self.text.by_ref().take(limit).read_until(b'\n', &mut self.line);
        self.room -= self.line.len() as u64;
        match result {
            Err(error) if error.kind() != ErrorKind::UnexpectedEof => {
                Err(BadRecording::Damaged(self.number, error.to_string()))
            }
            _ if self.line.ends_with(b"\n") => Ok(Some(&self.line)),
            _ if self.line.len() as u64 == limit => {
                Err(BadRecording::TooLarge("256 MB, or 96 MB on a line"))
            }
            _ => Ok(None),
        }
    }
}

enum Problem {
    Damage(String),
    Other(BadRecording),
}

impl<T: Into<String>> From<T> for Problem {
    fn from(cause: T) -> Self {
        Self::Damage(cause.into())
    }
}

struct Reader<F> {
    recording: Recording,
    files: BTreeMap<String, Contents>,
    installed: F,
    /// The time of the last checksum.
    checked: Time,
}

impl<F: FnMut(&str) -> Option<Vec<u8>>> Reader<F> {
    fn add(&mut self, delay: Time, line: Line) -> Result<(), Problem> {
        self.recording.end += delay;
        if !self.recording.is_truncated {
            return Err("it goes on after its end".into());
        }
        if self.recording.end - self.checked > CHECKSUM_PERIOD * 2 {
            return Err("ten seconds pass with no checksum".into());
        }
        let input = match line {
            Line::Time => return Ok(()),
            Line::End => {
                self.recording.is_truncated = false;
                return Ok(());
            }
            Line::Checksum(digits) => {
                self.checked = self.recording.end;
                let checksum = u64::from_str_radix(&digits, 16).or(Err("a checksum is not one"))?;
                return self.push(Recorded::Checksum(checksum));
            }
            Line::Tap(key) => {
                self.push(Recorded::Input(Input::Key(key.event(true))))?;
                Input::Key(KeyEvent { character: None, ..key.event(false) })
            }
            Line::Down(key) => Input::Key(key.event(true)),
            Line::Up(key) => Input::Key(key.event(false)),
            Line::Mouse(motion, buttons) => Input::Mouse(MouseEvent { motion, buttons }),
            Line::Joystick(stick) => {
                Input::Joystick(stick.map(|(axes, buttons)| Stick { axes, buttons }))
            }
            Line::Seed { segment, offset, value } => {
                Input::Seed(Address::new(segment, offset), value)
            }
            Line::Launch(line) if line.len() > LONGEST_COMMAND => {
                return Err("a command is too long".into());
            }
            Line::Launch(line) => Input::Launch(lines::from_text(&line)?),
            Line::Enter(directory) => Input::Enter(lines::path(&directory)?),
            Line::Looks(looks) => Input::Looks(Box::new(looks.looks()?)),
            Line::Entries { directory, pattern, found } => {
                let entries = found.into_iter().map(EntryLine::entry).collect::<Result<_, _>>()?;
                Input::Supply(Supply::Entries(
                    lines::path(&directory)?,
                    lines::pattern(&pattern)?,
                    entries,
                ))
            }
            Line::File { path, sha256, base64 } => {
                let contents = sha256.map(|hash| self.file(hash, base64)).transpose()?;
                Input::Supply(Supply::Contents(lines::path(&path)?, contents))
            }
            Line::Forget => Input::ForgetFiles,
        };
        self.push(Recorded::Input(input))
    }

    fn push(&mut self, event: Recorded) -> Result<(), Problem> {
        if self.recording.events.len() == MOST_EVENTS {
            return Err(Problem::Other(BadRecording::TooLarge("4 million events")));
        }
        self.recording.events.push(self.recording.end, event);
        Ok(())
    }

    fn file(&mut self, hash: String, base64: Option<String>) -> Result<Contents, Problem> {
        if let Some(known) = self.files.get(&hash) {
            return Ok(known.clone());
        }
        let bytes = match (base64, catalogue::owner_of(&hash)) {
            (Some(text), _) => lines::from_base64(&text)?,
            (None, Some(engine)) => {
                (self.installed)(&hash).ok_or(Problem::Other(BadRecording::NeedsEngine(engine)))?
            }
            (None, None) => return Err("it names a file that it does not hold".into()),
        };
        if catalogue::sha256(&bytes) != hash {
            return Err("a file does not have its hash".into());
        }
        Ok(self.files.entry(hash).or_insert(bytes.into()).clone())
    }
}
