//! Keeping the machine's time in step with the host's.

use std::time::{Duration, Instant};

use zztbox_devices::Time;

/// Time lost beyond this, as to a suspended laptop, is not made up.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// Bounds a step at any speed, which keeps a host that cannot reach it responsive.
const LONGEST_EMULATED_STEP: Duration = Duration::from_millis(800);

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
        let elapsed = now - std::mem::replace(&mut self.last, now);
        elapsed.min(LONGEST_STEP).mul_f64(speed).min(LONGEST_EMULATED_STEP).into()
    }

    /// The time that the machine should have reached.
    pub fn target(&mut self, speed: f64) -> Time {
        let elapsed = self.elapsed(speed);
        self.target += elapsed;
        self.target
    }
}
