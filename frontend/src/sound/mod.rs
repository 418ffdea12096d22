//! The speaker, on the host's sound card.

mod device;
mod queue;

use anyhow::Result;
use zztbox_devices::{Synth, remove_footsteps};
use zztbox_game::Game;

use crate::preferences::{Preferences, Setting};
use queue::Feed;

/// The synthesiser's own level, which leaves room for twice as much.
const USUAL_VOLUME: i32 = 50;
const FASTEST_HEARD: f64 = 4.0;

pub struct Sound {
    feed: Feed,
    synth: Option<Synth>,
    samples: Vec<i16>,
    /// Plays until it is dropped.
    _stream: cpal::Stream,
}

impl Sound {
    pub fn open() -> Result<Self> {
        let (feed, stream) = device::open()?;
        Ok(Self { feed, synth: None, samples: Vec::new(), _stream: stream })
    }

    /// For a game whose time does not follow on from what was last played.
    pub fn restart(&mut self, game: &mut Game) {
        game.take_sound();
        self.synth = None;
    }

    pub fn is_silent(&self) -> bool {
        self.samples.iter().all(|&sample| sample == 0)
    }

    /// Plays what the speaker did since the last call. Its pitch follows the `speed`.
    pub fn play(&mut self, game: &mut Game, speed: f64, preferences: &Preferences) {
        let (now, rate) = (game.machine().now(), self.feed.wanted_rate() / speed);
        let synth = self.synth.get_or_insert_with(|| Synth::new(rate, now));
        synth.set_sample_rate(rate);
        let mut changes = game.take_sound();
        if preferences.word(Setting::Footsteps) == "off" {
            remove_footsteps(&mut changes);
        }
        self.samples.clear();
        synth.render(&changes, now, &mut self.samples);
        let volume = if speed > FASTEST_HEARD { 0 } else { preferences.get(Setting::Volume) };
        let scaled = |sample: i16| (i32::from(sample) * i32::from(volume) / USUAL_VOLUME) as i16;
        self.samples.iter_mut().for_each(|sample| *sample = scaled(*sample));
        self.feed.push(&self.samples);
    }
}
