//! How much emulated time a stretch of the host's is worth.

use std::time::Duration;

use zztbox_devices::Time;

pub const TURBO: f64 = 10.0;
/// Time lost beyond this, as to a suspended laptop, is not made up.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// Bounds a step at any speed, which keeps a host that cannot reach it responsive.
const LONGEST_EMULATED_STEP: Duration = Duration::from_millis(800);
/// An engine that has not reached its title by then is shown as it is.
pub const LONGEST_STARTUP: Time = Time::from_millis(30_000);

/// `speed` is in times real time.
pub fn step(elapsed: Duration, speed: f64) -> Time {
    elapsed.min(LONGEST_STEP).mul_f64(speed).min(LONGEST_EMULATED_STEP).into()
}

/// It gathers speed while the key is held.
pub fn rewind_speed(held: Duration) -> f64 {
    2.0 + 3.0 * held.as_secs_f64()
}
