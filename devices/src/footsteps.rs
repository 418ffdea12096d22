//! Leaving out the click of each step, which is the speaker switched on and at once off again.

use crate::signal::Signal;
use crate::speaker::Change;

/// In PIT clocks: 0.3 ms. A drum's step is three times as long.
const LONGEST_CLICK: i64 = 360;

/// A click that falls across two calls is kept, which is one in a thousand.
pub fn remove_footsteps(changes: &mut Vec<Change>) {
    let mut kept: Vec<Change> = Vec::with_capacity(changes.len());
    for &change in changes.iter() {
        if change.signal == Signal::LOW {
            let start = kept
                .iter()
                .rposition(|earlier| earlier.signal == Signal::LOW)
                .map_or(0, |low| low + 1);
            if kept.get(start).is_some_and(|first| change.clock - first.clock < LONGEST_CLICK) {
                kept.truncate(start);
            }
        }
        kept.push(change);
    }
    *changes = kept;
}
