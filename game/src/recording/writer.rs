//! Writing a recording, all at once or as it grows.

use std::collections::BTreeSet;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use zztbox_devices::Time;
use zztbox_devices::keyboard::KeyEvent;
use zztbox_dos::Input;
use zztbox_dos::drive::{Contents, Supply};
use zztbox_roms::catalogue;

use super::lines::{EntryLine, Header, KeyCode, Line, LooksLine, to_text};
use super::{Place, Recorded, Recording};

/// Bytes of text that are compressed at once.
const BATCH: usize = 1 << 16;

/// Writes what is new at each call, so that the file is good up to the last.
pub struct Writer<W: Write> {
    out: GzEncoder<W>,
    place: Place,
    time: Time,
    /// The hashes of the files that have been written.
    embedded: BTreeSet<String>,
}

pub fn to_bytes(recording: &Recording) -> Vec<u8> {
    let write = || Writer::with(Vec::new(), recording, Compression::best())?.finish(recording);
    write().expect("memory can be written")
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, recording: &Recording) -> io::Result<Self> {
        Self::with(out, recording, Compression::new(3))
    }

    fn with(out: W, recording: &Recording, level: Compression) -> io::Result<Self> {
        let mut out = GzEncoder::new(out, level);
        writeln!(
            out,
            "{}",
            serde_json::to_string(&Header::new(&recording.config, recording.family))?
        )?;
        Ok(Self { out, place: Place::default(), time: Time::ZERO, embedded: BTreeSet::new() })
    }

    /// The recording must only have grown since the last call.
    pub fn catch_up(&mut self, recording: &Recording) -> io::Result<()> {
        self.write(recording, Line::Time)?;
        self.out.flush()
    }

    pub fn finish(mut self, recording: &Recording) -> io::Result<W> {
        self.write(recording, Line::End)?;
        self.out.finish()
    }

    fn write(&mut self, recording: &Recording, last: Line) -> io::Result<()> {
        let mut events = recording.events.after(self.place).peekable();
        let mut text = Vec::new();
        while let Some((time, event)) = events.next() {
            let line = match event {
                Recorded::Input(Input::Key(down @ KeyEvent { pressed: true, .. })) => {
                    let up = Recorded::Input(Input::Key(KeyEvent {
                        pressed: false,
                        character: None,
                        ..down
                    }));
                    let is_tap = events.next_if(|next| (next.0, &next.1) == (time, &up)).is_some();
                    if is_tap {
                        Line::Tap(KeyCode::new(down))
                    } else {
                        Line::Down(KeyCode::new(down))
                    }
                }
                Recorded::Input(input) => self.line(&input)?,
                Recorded::Checksum(checksum) => Line::Checksum(format!("{checksum:016x}")),
            };
            self.append(time, &line, &mut text)?;
            if text.len() >= BATCH {
                self.out.write_all(&std::mem::take(&mut text))?;
            }
        }
        self.place = recording.events.end();
        self.append(recording.end, &last, &mut text)?;
        self.out.write_all(&text)
    }

    fn append(&mut self, time: Time, line: &Line, text: &mut Vec<u8>) -> io::Result<()> {
        let delay = time - std::mem::replace(&mut self.time, time);
        serde_json::to_writer(&mut *text, &(delay.0, line))?;
        text.write_all(b"\n")
    }

    fn line(&mut self, input: &Input) -> io::Result<Line> {
        Ok(match input {
            &Input::Key(event) => Line::Up(KeyCode::new(event)),
            Input::Mouse(event) => Line::Mouse(event.motion, event.buttons),
            Input::Joystick(stick) => {
                Line::Joystick(stick.map(|stick| (stick.axes, stick.buttons)))
            }
            &Input::Seed(at, value) => Line::Seed { segment: at.segment, offset: at.offset, value },
            Input::Launch(command_line) => Line::Launch(to_text(command_line)),
            Input::Enter(directory) => Line::Enter(directory.to_string()),
            Input::Looks(looks) => Line::Looks(LooksLine::new(looks)),
            Input::Supply(Supply::Entries(directory, pattern, entries)) => Line::Entries {
                directory: directory.to_string(),
                pattern: to_text(&pattern.to_bytes()),
                found: entries.iter().map(EntryLine::new).collect(),
            },
            Input::Supply(Supply::Contents(path, contents)) => {
                let (sha256, base64) =
                    contents.as_ref().map(|contents| self.file(contents)).unzip();
                Line::File { path: path.to_string(), sha256, base64: base64.flatten() }
            }
            Input::ForgetFiles => Line::Forget,
            Input::StopClock | Input::Ticks(_) => {
                return Err(io::Error::other("a run in lockstep cannot be recorded"));
            }
        })
    }

    /// Its hash and, unless it is catalogued or has been written before, its bytes.
    fn file(&mut self, contents: &Contents) -> (String, Option<String>) {
        let hash = catalogue::sha256(contents);
        let is_new = catalogue::owner_of(&hash).is_none() && self.embedded.insert(hash.clone());
        (hash, is_new.then(|| BASE64_STANDARD.encode(&**contents)))
    }
}
