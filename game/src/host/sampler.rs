//! The speaker of a game that is being played, as samples.

use zztbox_devices::{Synth, remove_footsteps};

use crate::Game;

const FASTEST_HEARD: f64 = 4.0;

#[derive(Default)]
pub struct Sampler {
    synth: Option<Synth>,
    pub drops_footsteps: bool,
}

impl Sampler {
    /// For a game whose time does not follow on from what was last sampled.
    pub fn restart(&mut self, game: &mut Game) {
        game.take_sound();
        self.synth = None;
    }

    /// What the speaker did since the last call. Its pitch follows the `speed`, and turbo is silent.
    pub fn take(&mut self, game: &mut Game, sample_rate: f64, speed: f64) -> Vec<i16> {
        let (now, rate) = (game.machine().now(), sample_rate / speed);
        let synth = self.synth.get_or_insert_with(|| Synth::new(rate, now));
        synth.set_sample_rate(rate);
        let (mut changes, mut samples) = (game.take_sound(), Vec::new());
        if self.drops_footsteps {
            remove_footsteps(&mut changes);
        }
        synth.render(&changes, now, &mut samples);
        if speed > FASTEST_HEARD {
            samples.fill(0);
        }
        samples
    }
}
