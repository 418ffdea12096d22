//! The speaker, on the host's sound card.

mod device;
mod queue;

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use zztbox_game::Game;
use zztbox_game::host::Sampler;

use crate::preferences::{Preferences, Setting};
use crate::report;
use device::Card;

/// The synthesiser's own level, which leaves room for twice as much.
const USUAL_VOLUME: i32 = 50;
const BETWEEN_TRIES: Duration = Duration::from_secs(2);

pub struct Sound {
    card: Option<Card>,
    /// A sound server that is gone can take seconds to say so, and the game must not wait.
    opening: Option<JoinHandle<Option<Card>>>,
    tried: Instant,
    sampler: Sampler,
    pub is_silent: bool,
}

impl Sound {
    /// Without a card it is silent until one appears.
    pub fn open() -> Self {
        let card = device::open()
            .inspect_err(|error| report::say(format_args!("playing without sound: {error}")));
        let (tried, sampler) = (Instant::now(), Sampler::default());
        Self { card: card.ok(), opening: None, tried, sampler, is_silent: true }
    }

    /// For a game whose time does not follow on from what was last played.
    pub fn restart(&mut self, game: &mut Game) {
        self.sampler.restart(game);
    }

    /// Lets go of a card that has failed, and looks for another now and then.
    pub fn mind_card(&mut self) {
        if let Some(error) = self.card.as_ref().and_then(|card| card.failures.try_recv().ok()) {
            report::say(format_args!("the sound stopped: {error}"));
            (self.card, self.is_silent) = (None, true);
        }
        if let Some(opening) = self.opening.take_if(|opening| opening.is_finished()) {
            (self.card, self.tried) = (opening.join().ok().flatten(), Instant::now());
        }
        if self.card.is_none() && self.tried.elapsed() >= BETWEEN_TRIES {
            self.opening.get_or_insert_with(|| std::thread::spawn(|| device::open().ok()));
        }
    }

    /// Plays what the speaker did since the last call. Its pitch follows the `speed`.
    pub fn play(&mut self, game: &mut Game, speed: f64, preferences: &Preferences) {
        let Some(card) = &mut self.card else { return self.restart(game) };
        self.sampler.drops_footsteps = preferences.word(Setting::Footsteps) == "off";
        let mut samples = self.sampler.take(game, card.feed.wanted_rate(), speed);
        let volume = i32::from(preferences.get(Setting::Volume));
        let scaled = |sample: i16| (i32::from(sample) * volume / USUAL_VOLUME) as i16;
        samples.iter_mut().for_each(|sample| *sample = scaled(*sample));
        card.feed.push(&samples);
        self.is_silent = samples.iter().all(|&sample| sample == 0);
    }
}
