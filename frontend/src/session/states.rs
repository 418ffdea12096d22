//! Save states. Each is a recording cut at a moment, with a thumbnail and a cache beside it that
//! can both be thrown away.

use std::fmt;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use flate2::Compression;
use jiff::{Timestamp, tz::TimeZone};
use zztbox_devices::Time;
use zztbox_devices::video::Picture;
use zztbox_game::Game;
use zztbox_game::files::replace;
use zztbox_game::recording::Recording;
use zztbox_roms::archive::read_up_to;

use crate::recording_file::{self, EXTENSION};

/// Beside the game's saves. Its dot hides it from the guest.
const FOLDER: &str = ".zztbox-states";
pub const SLOTS: u8 = 9;
const THUMBNAIL_SHRINKS_BY: usize = 3;
const LARGEST_CACHE: u64 = 600 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Number(u8),
    /// Where the player left off.
    Last,
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "slot {number}"),
            Self::Last => write!(f, "where you left off"),
        }
    }
}

/// One world's.
#[derive(Clone)]
pub struct States(PathBuf);

impl States {
    pub fn new(saves: &Path, world: &str) -> Self {
        Self(saves.join(FOLDER).join(world.to_lowercase()))
    }

    fn path(&self, slot: Slot, extension: &str) -> PathBuf {
        match slot {
            Slot::Number(number) => self.0.join(format!("{number}.{extension}")),
            Slot::Last => self.0.join(format!("last.{extension}")),
        }
    }

    /// `None` for an empty slot.
    pub fn date(&self, slot: Slot) -> Option<String> {
        let modified =
            Timestamp::try_from(self.path(slot, EXTENSION).metadata().ok()?.modified().ok()?)
                .ok()?;
        Some(modified.to_zoned_datetime(TimeZone::system()).strftime("%F %H:%M").to_string())
    }

    pub fn thumbnail(&self, slot: Slot) -> Option<Picture> {
        let mut reader =
            png::Decoder::new(BufReader::new(File::open(self.path(slot, "png")).ok()?))
                .read_info()
                .ok()?;
        let mut bytes = vec![0; reader.output_buffer_size().filter(|&size| size < 1 << 20)?];
        let info = reader.next_frame(&mut bytes).ok()?;
        let (width, height) = (info.width as usize, info.height as usize);
        (bytes.len() == 3 * width * height).then(|| Picture {
            width,
            height,
            pixels: bytes.as_chunks().0.to_vec(),
        })
    }

    /// Takes what it needs from the game at once, and gives the slow part of the work.
    pub fn save(&self, slot: Slot, game: &Game) -> impl FnOnce() -> Result<()> + use<> {
        let (states, recording, cache, screen) =
            (self.clone(), game.cut(), game.cache(build()), game.machine().screen());
        move || {
            let path = states.path(slot, EXTENSION);
            let write = || {
                let state = recording.context("this game is not being recorded")?.to_state()?;
                let is_link = states.0.ancestors().take(2).any(Path::is_symlink);
                ensure!(!is_link, "{FOLDER} is a link");
                fs::create_dir_all(&states.0)?;
                if path.is_file() {
                    replace(&states.path(slot, "previous.zrec"), &fs::read(&path)?)?;
                }
                replace(&path, &state)?;
                replace(&states.path(slot, "png"), &thumbnail(screen.steady().picture())?)?;
                let cache = cache.unwrap_or_default();
                let packed = read_up_to(
                    flate2::read::GzEncoder::new(&cache[..], Compression::fast()),
                    LARGEST_CACHE,
                )?;
                Ok(replace(&states.path(slot, "cache"), &packed)?)
            };
            write().with_context(|| format!("NOT SAVED: {}", path.display()))
        }
    }

    /// A replay at its end. Without a cache that takes a while, of which `progress` is told.
    pub fn load(
        &self,
        slot: Slot,
        at_hand: Option<&Recording>,
        mut progress: impl FnMut(f64),
    ) -> Result<Game> {
        const STEP: Time = Time::from_millis(60_000);
        let path = self.path(slot, EXTENSION);
        ensure!(path.exists(), "nothing is saved in {slot}");
        let recording = recording_file::read_beside(&path, at_hand)?;
        let (end, mut game) = (recording.end, Game::replay(recording));
        let cache = File::open(self.path(slot, "cache")).ok();
        let cache = cache
            .and_then(|file| read_up_to(flate2::read::GzDecoder::new(file), LARGEST_CACHE).ok());
        if !cache.is_some_and(|cache| game.use_cache(&cache, build())) {
            for time in (1..=end.0.div_ceil(STEP.0)).map(|step| STEP * step) {
                game.seek(time).map_err(|departure| anyhow!("{}: {departure}", path.display()))?;
                progress(time.0 as f64 / end.0 as f64);
            }
        }
        Ok(game)
    }
}

/// A cache is the machine's insides as they are, so only the very program that wrote one reads it.
/// That also keeps out any that comes with somebody else's folder.
fn build() -> u64 {
    let program = std::env::current_exe().and_then(|path| path.metadata());
    let mut hasher = DefaultHasher::new();
    program
        .ok()
        .map(|program| (program.len(), program.modified().ok(), program.created().ok()))
        .hash(&mut hasher);
    hasher.finish()
}

fn thumbnail(picture: Picture) -> Result<Vec<u8>> {
    const BY: usize = THUMBNAIL_SHRINKS_BY;
    let (width, height) = (picture.width / BY, picture.height / BY);
    let level = |index: usize| {
        let (x, y, channel) = (index / 3 % width, index / 3 / width, index % 3);
        let block = (0..BY * BY)
            .map(|each| picture.pixels[(y * BY + each / BY) * picture.width + x * BY + each % BY]);
        (block.map(|pixel| usize::from(pixel[channel])).sum::<usize>() / (BY * BY)) as u8
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()?
        .write_image_data(&Vec::from_iter((0..3 * width * height).map(level)))?;
    Ok(bytes)
}
