//! Emulated time.

use std::ops::{Add, AddAssign, Mul, Sub};
use std::time::Duration;

use borsh::{BorshDeserialize, BorshSerialize};

/// The timer's input clock: a twelfth of the PC's 14.318 MHz crystal.
pub const PIT_HZ: u64 = 1_193_182;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// A moment since power-on, or a length of time, in units of 1/168 of a PIT clock (about 5 ns).
/// Arithmetic saturates, so [`Time::NEVER`] stays never.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize,
)]
pub struct Time(pub u64);

impl Time {
    pub const ZERO: Self = Self(0);
    pub const NEVER: Self = Self(u64::MAX);
    pub const PIT_CLOCK: Self = Self(168);
    /// The BIOS timer's period, about 55 ms.
    pub const TICK: Self = Self(Self::PIT_CLOCK.0 << 16);
    pub const SECOND: Self = Self(Self::PIT_CLOCK.0 * PIT_HZ);

    pub const fn from_millis(millis: u64) -> Self {
        Self(Self::SECOND.0.saturating_mul(millis) / 1000)
    }

    pub fn from_clock(clock: i64) -> Self {
        Self::PIT_CLOCK * clock.max(0) as u64
    }

    /// Whole PIT clocks. Signed, since a wave's origin can lie before power-on.
    pub fn clock(self) -> i64 {
        (self.0 / Self::PIT_CLOCK.0) as i64
    }
}

impl From<Duration> for Time {
    fn from(duration: Duration) -> Self {
        let units = duration.as_nanos() * u128::from(Self::SECOND.0) / NANOS_PER_SECOND;
        u64::try_from(units).map_or(Self::NEVER, Self)
    }
}

impl From<Time> for Duration {
    fn from(time: Time) -> Self {
        Self::from_nanos_u128(u128::from(time.0) * NANOS_PER_SECOND / u128::from(Time::SECOND.0))
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for Time {
    type Output = Self;

    fn mul(self, factor: u64) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}
