//! Recordings as files.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use zztbox_game::clock;
use zztbox_game::files::Previous;
use zztbox_game::recording::{self, Recording};
use zztbox_roms::{Engines, Store};

use crate::output_file::OutputFile;
use crate::report;

pub const EXTENSION: &str = "zrec";

pub fn is_recording(path: &Path) -> bool {
    let mut start = [0; 2];
    let is_marked = path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == recording::MARK;
    is_marked || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// Says so if it is truncated.
pub fn read(path: &Path) -> Result<Recording> {
    read_beside(path, None)
}

/// The engine may also be that of a recording at hand.
pub fn read_beside(path: &Path, at_hand: Option<&Recording>) -> Result<Recording> {
    let store = Store::in_data_folder()?;
    let engine =
        |hash: &str| at_hand.and_then(|other| other.file(hash)).or_else(|| store.file(hash));
    let read = || anyhow::Ok(recording::read(BufReader::new(File::open(path)?), engine)?);
    let recording = read().with_context(|| path.display().to_string())?;
    if recording.is_truncated {
        report::say(format_args!(
            "{}: the recording is truncated; it plays as far as {}",
            path.display(),
            clock::show(recording.end)
        ));
    }
    Ok(recording)
}

/// A run cannot be played again, and the same command is easily given twice.
pub fn keep_previous(path: &Path) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        let copy = Previous::beside(path).and_then(|previous| previous.keep(path));
        let copy = copy.with_context(|| format!("{} could not be kept", path.display()))?;
        report::say(format_args!("the earlier {} is kept as {}", path.display(), copy.display()));
    }
    Ok(())
}

pub fn write(mut file: OutputFile, recording: &Recording) -> Result<()> {
    file.write_all(&recording::to_bytes(recording))?;
    file.finish()
}
