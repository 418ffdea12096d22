//! From a stretch of a recording to a film or a sound file.

mod animation;
mod framing;
mod sound;
mod video;

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use zztbox_devices::Time;
use zztbox_devices::video::Screen;
use zztbox_game::{Event, Game};

use crate::output_file::OutputFile;
pub use framing::{Crop, Framing};
use video::Container;

#[derive(Clone, Copy)]
pub enum Format {
    Gif,
    Wav,
    Video(Container),
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Self::Gif,
            Some("wav") => Self::Wav,
            Some("mp4") => Self::Video(Container::Mp4),
            Some("webm") => Self::Video(Container::WebM),
            Some("mkv") => Self::Video(Container::Matroska),
            _ => bail!("{}: the name ends in .mp4, .webm, .mkv, .gif or .wav", path.display()),
        })
    }

    /// Better to hear of a missing program before the work than after.
    pub fn require_tools(self) -> Result<()> {
        if matches!(self, Self::Video(_)) { video::require_ffmpeg() } else { Ok(()) }
    }
}

/// A replay, and the part of it that is wanted.
pub struct Take<'a> {
    pub game: &'a mut Game,
    pub span: Range<Time>,
    pub framing: Framing,
    /// For video.
    pub frame_rate: u64,
    /// Is told how much is done, out of 1, and can end the work with an error.
    pub progress: &'a dyn Fn(f64) -> Result<()>,
}

impl Take<'_> {
    pub fn write(mut self, path: &Path) -> Result<()> {
        let format = Format::of(path)?;
        let mut file = OutputFile::create(path)?;
        let written = match format {
            Format::Gif => animation::write(&mut self, &mut file),
            Format::Wav => sound::write(&mut self, file.as_file()?, 1.0),
            Format::Video(container) => video::write(&mut self, container, file.unfinished_path()?),
        };
        written.with_context(|| path.display().to_string())?;
        file.finish()
    }

    fn length(&self) -> Time {
        self.span.end - self.span.start
    }

    /// How many frames or samples it has at this rate.
    fn count(&self, rate: u64) -> u64 {
        ((u128::from(self.length().0) * u128::from(rate) + u128::from(Time::SECOND.0 / 2))
            / u128::from(Time::SECOND.0)) as u64
    }

    fn time_of(&self, index: u64, rate: u64) -> Time {
        let since = u128::from(index) * u128::from(Time::SECOND.0) / u128::from(rate);
        (self.span.start + Time(since as u64)).min(self.span.end)
    }

    fn rewind(&mut self) -> Result<()> {
        self.game.seek(self.span.start).map_err(|departure| self.went_wrong(departure))
    }

    fn run(&mut self, until: Time) -> Result<()> {
        loop {
            match self.game.run(until) {
                Event::TimeReached | Event::ReplayEnded(Ok(())) => return Ok(()),
                Event::ReplayEnded(Err(departure)) => return Err(self.went_wrong(departure)),
                _ => {}
            }
        }
    }

    fn went_wrong(&self, departure: zztbox_game::recording::Departure) -> anyhow::Error {
        anyhow!(
            "the replay goes wrong at {}: {departure}",
            zztbox_game::clock::show(self.game.machine().now())
        )
    }

    fn screen(&self) -> Screen {
        self.framing.cropped(self.game.machine().screen(), self.game.family())
    }

    /// The size of the picture at the first game cycle, before scaling. DOS's screen and Super ZZT's
    /// menu have others.
    fn usual_size(&mut self) -> Result<(usize, usize)> {
        self.rewind()?;
        while !matches!(
            self.game.run(self.span.end),
            Event::Rest(_) | Event::TimeReached | Event::ReplayEnded(_)
        ) {}
        Ok(self.screen().picture_size())
    }

    /// Gives each frame's screen, or `None` if it is the last one's. Progress runs on from `done`.
    fn each_frame(
        &mut self,
        rate: u64,
        done: f64,
        mut frame: impl FnMut(Option<&Screen>) -> Result<()>,
    ) -> Result<()> {
        self.rewind()?;
        let (count, mut last) = (self.count(rate).max(1), None);
        for index in 0..count {
            self.run(self.time_of(index, rate))?;
            let screen = self.screen();
            frame(Some(&screen).filter(|&screen| last.as_ref() != Some(screen)))?;
            last = Some(screen);
            if index % rate == 0 {
                (self.progress)(done + (1.0 - done) * index as f64 / count as f64)?;
            }
        }
        Ok(())
    }
}
