//! The IBM game control adapter at port 201h, with one stick. A write starts a timer for each
//! axis, whose length tells the stick's position.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::Time;

/// 24.2 µs, and 11 µs for each of the stick's 100 kΩ.
const SHORTEST: Time = Time(4_851);
const PER_STEP: Time = Time(865);

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Stick {
    /// X and Y, from 0 at the top left to 255.
    pub axes: [u8; 2],
    pub buttons: [bool; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct GamePort {
    pub stick: Option<Stick>,
    timers_end: [Time; 2],
}

impl GamePort {
    /// With no stick the timers end at once, which tells a program so without a wait.
    pub fn trigger(&mut self, now: Time) {
        if let Some(stick) = self.stick {
            self.timers_end =
                stick.axes.map(|position| now + SHORTEST + PER_STEP * position.into());
        }
    }

    pub fn read(&self, now: Time) -> u8 {
        let [x, y] = self.timers_end.map(|end| u8::from(now < end));
        let [first, second] = self.stick.map_or([false; 2], |stick| stick.buttons).map(u8::from);
        (0xF0 ^ first << 4 ^ second << 5) | y << 1 | x
    }

    /// When a read will next give something else.
    pub fn next_change(&self, now: Time) -> Time {
        self.timers_end.into_iter().filter(|&end| end > now).min().unwrap_or(Time::NEVER)
    }
}
