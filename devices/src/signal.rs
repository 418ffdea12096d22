//! A timer output as a function of the PIT clock, so that nothing has to step through its edges.

use borsh::{BorshDeserialize, BorshSerialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Wave {
    Level(bool),
    /// High, except from one clock up to another.
    Pulse {
        from: i64,
        to: i64,
    },
    /// Each period is high for its first `high` clocks.
    Periodic {
        origin: i64,
        period: i64,
        high: i64,
    },
}

impl Wave {
    pub fn level(self, clock: i64) -> bool {
        match self {
            Self::Level(level) => level,
            Self::Pulse { from, to } => !(from..to).contains(&clock),
            Self::Periodic { origin, period, high } => (clock - origin).rem_euclid(period) < high,
        }
    }

    /// The first clock after this one at which the level changes.
    pub fn next_edge(self, clock: i64) -> Option<i64> {
        match self {
            Self::Level(_) => None,
            Self::Pulse { from, to } => [from, to].into_iter().find(|&edge| edge > clock),
            Self::Periodic { period, high, .. } if high == 0 || high == period => None,
            Self::Periodic { origin, period, high } => {
                let phase = (clock - origin).rem_euclid(period);
                Some(clock - phase + if phase < high { high } else { period })
            }
        }
    }
}

/// A wave, and the one that a count already written will replace it with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Signal {
    pub wave: Wave,
    pub then: Option<(i64, Wave)>,
}

impl Signal {
    pub const LOW: Self = Self { wave: Wave::Level(false), then: None };

    pub fn level(&self, clock: i64) -> bool {
        self.then.filter(|&(at, _)| clock >= at).map_or(self.wave, |(_, wave)| wave).level(clock)
    }

    /// The first clock after this one at which the level changes.
    pub fn next_edge(&self, clock: i64) -> Option<i64> {
        let Some((at, later)) = self.then else { return self.wave.next_edge(clock) };
        if clock >= at {
            return later.next_edge(clock);
        }
        let before = self.wave.next_edge(clock).filter(|&edge| edge < at);
        let at_change = (later.level(at) != self.wave.level(clock)).then_some(at);
        before.or(at_change).or_else(|| later.next_edge(at))
    }

    pub fn next_rise(&self, clock: i64) -> Option<i64> {
        let edge = self.next_edge(clock)?;
        if self.level(edge) { Some(edge) } else { self.next_edge(edge) }
    }
}
