//! Keeping the machine's time in step with the host's.

use std::time::Instant;

use zztbox_devices::Time;
use zztbox_game::host::pace;

pub struct Pace {
    last: Instant,
    target: Time,
}

impl Pace {
    pub fn starting_at(now: Time) -> Self {
        Self { last: Instant::now(), target: now }
    }

    /// The emulated time since the last call, at so many times real time.
    pub fn elapsed(&mut self, speed: f64) -> Time {
        let now = Instant::now();
        pace::step(now - std::mem::replace(&mut self.last, now), speed)
    }

    /// The time that the machine should have reached.
    pub fn target(&mut self, speed: f64) -> Time {
        let elapsed = self.elapsed(speed);
        self.target += elapsed;
        self.target
    }
}
