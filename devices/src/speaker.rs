//! The PC speaker: bit 1 of port 61h, ANDed with the timer's third output.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::signal::Signal;

const TIMER_GATE: u8 = 1;
const SPEAKER_ON: u8 = 2;

/// From this PIT clock on, the speaker follows this signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Change {
    pub clock: i64,
    pub signal: Signal,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Speaker {
    /// The low half of port 61h.
    pub control: u8,
    signal: Signal,
    /// Kept only while someone listens.
    changes: Option<Vec<Change>>,
}

impl Default for Speaker {
    fn default() -> Self {
        Self { control: 0, signal: Signal::LOW, changes: None }
    }
}

impl Speaker {
    pub fn gates_timer(&self) -> bool {
        self.control & TIMER_GATE != 0
    }

    /// Call this after any write to port 61h or the timer.
    pub fn follow(&mut self, timer: Signal, clock: i64) {
        let signal = if self.control & SPEAKER_ON == 0 { Signal::LOW } else { timer };
        if std::mem::replace(&mut self.signal, signal) != signal
            && let Some(changes) = &mut self.changes
        {
            changes.push(Change { clock, signal });
        }
    }

    pub fn stop_log(&mut self) {
        self.changes = None;
    }

    /// The changes since the last call. The first call starts the log.
    pub fn take_changes(&mut self, clock: i64) -> Vec<Change> {
        self.changes
            .replace(Vec::new())
            .unwrap_or_else(|| vec![Change { clock, signal: self.signal }])
    }
}
