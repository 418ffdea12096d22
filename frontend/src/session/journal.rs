//! The recording of a run, kept on the disk as it goes.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use jiff::ZonedDateTime;
use zztbox_game::Game;
use zztbox_game::files::replace;
use zztbox_game::recording::{self, Writer};
use zztbox_roms::data_folder;

use crate::output_file;
use crate::recording_file::{self, EXTENSION};

const PERIOD: Duration = Duration::from_millis(500);
/// Those that zztbox named are removed when they are this old, or past this size together, unless
/// they are among the newest few.
const OLDEST: Duration = Duration::from_secs(30 * 24 * 3600);
const ROOM: u64 = 256 << 20;
const ALWAYS_KEPT: usize = 20;
const STAMP: &str = "%Y-%m-%d-%H%M%S%3f";

pub struct Journal {
    path: PathBuf,
    /// The user gave its name.
    pub is_wanted: bool,
    /// With how often the recording had been cut when it began.
    writer: Option<(Writer<File>, u64)>,
    written: Option<Instant>,
}

/// A new name in a folder of the data folder, from the moment and the game.
pub fn dated(folder: &str, game: &str, extension: &str) -> Result<PathBuf> {
    let folder = data_folder()?.join(folder);
    std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
    let game = game
        .split('.')
        .next()
        .unwrap_or_default()
        .replace(|each: char| !each.is_alphanumeric(), "_");
    Ok(folder.join(format!("{}-{game:.40}.{extension}", ZonedDateTime::now().strftime(STAMP))))
}

impl Journal {
    pub fn new(wanted: Option<PathBuf>, game: &str) -> Result<Self> {
        wanted.as_deref().map(recording_file::keep_previous).transpose()?;
        let is_wanted = wanted.is_some();
        let path = wanted.map_or_else(|| dated("recordings", game, EXTENSION), Ok)?;
        Ok(Self {
            path: path.canonicalize().unwrap_or(path),
            is_wanted,
            writer: None,
            written: None,
        })
    }

    /// For a game that has another recording now.
    pub fn start_again(&mut self) {
        self.writer = None;
    }

    pub fn keep_up(&mut self, game: &Game) -> Result<()> {
        let is_due = self.written.is_none_or(|written| written.elapsed() >= PERIOD);
        let Some(recording) = game.recording().filter(|_| is_due && !game.is_replaying()) else {
            return Ok(());
        };
        self.written = Some(Instant::now());
        let mut write = || match &mut self.writer {
            Some((writer, cuts)) if *cuts == game.recording_cuts() => writer.catch_up(recording),
            _ => {
                let (file, unfinished) = output_file::beside(&self.path)?.into_parts();
                let mut writer = Writer::new(file, recording)?;
                writer.catch_up(recording)?;
                unfinished.persist(&self.path)?;
                self.writer = Some((writer, game.recording_cuts()));
                Ok(())
            }
        };
        write()
            .map_err(|error: io::Error| error.kind())
            .map_err(io::Error::from)
            .with_context(|| self.path.display().to_string())
    }

    /// Gives the work of writing it whole and small. A run in which nothing was done leaves none.
    pub fn finish(self, game: &Game, was_played: bool) -> impl FnOnce() -> Result<()> + use<> {
        let recording = game.cut().filter(|_| was_played || self.is_wanted);
        move || {
            drop(self.writer);
            match recording {
                Some(recording) => replace(&self.path, &recording::to_bytes(&recording))
                    .with_context(|| self.path.display().to_string())?,
                None => _ = std::fs::remove_file(&self.path),
            }
            // What cannot be pruned now will be tried again.
            _ = prune(&data_folder()?.join("recordings"));
            Ok(())
        }
    }
}

fn prune(folder: &Path) -> io::Result<()> {
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let stamp = name.get(..20).unwrap_or_default();
        let is_dated =
            stamp.len() == 20 && stamp.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        is_dated && path.extension().is_some_and(|extension| extension == EXTENSION)
    };
    let mut paths =
        Vec::from_iter(folder.read_dir()?.flatten().map(|entry| entry.path()).filter(is_ours));
    paths.sort();
    let mut size = 0;
    for (rank, path) in paths.iter().rev().enumerate() {
        let metadata = path.metadata()?;
        size += metadata.len();
        let is_old = metadata.modified()?.elapsed().is_ok_and(|age| age > OLDEST);
        if rank >= ALWAYS_KEPT && (is_old || size > ROOM) {
            std::fs::remove_file(path)?;
        }
    }
    Ok(())
}

#[test]
fn only_old_recordings_with_zztboxs_own_names_are_pruned() {
    let folder = tempfile::tempdir().unwrap();
    let dated = |day: usize| folder.path().join(format!("2020-01-{day:02}-120000000-TOWN.zrec"));
    let renamed = folder.path().join("2020 best run.zrec");
    for path in (1..=25).map(dated).chain([renamed.clone()]) {
        let age = if path == dated(2) { Duration::ZERO } else { 2 * OLDEST };
        File::create(path).unwrap().set_modified(std::time::SystemTime::now() - age).unwrap();
    }
    prune(folder.path()).unwrap();
    assert_eq!(Vec::from_iter((1..=25).filter(|&day| !dated(day).exists())), [1, 3, 4, 5]);
    assert!(renamed.exists());
}
