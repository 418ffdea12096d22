//! The time of day: the tick count (INT 08h, INT 1Ah) and the calendar that DOS reads from it.

use borsh::{BorshDeserialize, BorshSerialize};
use jiff::SignedDuration;
use jiff::civil::{Date, Time as TimeOfDay, date};
use zztbox_cpu::Flag;
use zztbox_cpu::registers::{AH, AL, CH, CL, CX, DH, DL, DX};
use zztbox_devices::Time;

use super::data;
use crate::pc::Pc;
use crate::{Config, Profile};

const TICKS_PER_DAY: u32 = 0x0018_00B0;
const CLOCKS_PER_TICK: i64 = 0x10000;
const CLOCKS_PER_DAY: i64 = TICKS_PER_DAY as i64 * CLOCKS_PER_TICK;
/// MS-DOS's own ratio.
const CLOCKS_PER_5_HUNDREDTHS: i64 = 59_659;
const FIRST_DATE: Date = date(1980, 1, 1);
const LAST_DATE: Date = date(2099, 12, 31);

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub(crate) struct Clock {
    /// Days after [`FIRST_DATE`].
    first_day: i64,
    midnights: i64,
    keeps_true_time: bool,
    /// Ticks are counted, but the time of day stands.
    pub is_stopped: bool,
    /// PIT clocks by which a reprogrammed timer has put the tick count ahead.
    surplus: i64,
    last_tick: Time,
}

impl Clock {
    pub fn new(config: &Config) -> Self {
        Self {
            first_day: days_between(FIRST_DATE, config.start.date()),
            midnights: 0,
            keeps_true_time: config.profile == Profile::Modern,
            is_stopped: false,
            surplus: 0,
            last_tick: Time::ZERO,
        }
    }

    pub fn tick(pc: &mut Pc) {
        let previous = std::mem::replace(&mut pc.clock.last_tick, pc.chipset.last_tick);
        if pc.clock.is_stopped {
            pc.clock.surplus += CLOCKS_PER_TICK;
        } else if pc.clock.keeps_true_time
            && pc.chipset.pit.counters[0].reload() != Some(CLOCKS_PER_TICK)
        {
            pc.clock.surplus += CLOCKS_PER_TICK - (pc.chipset.last_tick - previous).clock();
        }
        let mut count = ticks(pc).wrapping_add(1);
        if count == TICKS_PER_DAY {
            count = 0;
            pc.clock.midnights += 1;
            data::PASSED_MIDNIGHT.set(pc, 1);
        }
        set_ticks(pc, count);
    }

    /// Moves only at timer interrupts, in hundredths of a second.
    pub fn now(pc: &Pc) -> (Date, TimeOfDay) {
        let days = pc.clock.first_day + Self::clocks(pc).div_euclid(CLOCKS_PER_DAY);
        let date = FIRST_DATE
            .saturating_add(SignedDuration::from_hours(24 * days))
            .clamp(FIRST_DATE, LAST_DATE);
        let time = SignedDuration::from_millis(Self::hundredths_today(pc) * 10);
        (date, TimeOfDay::midnight().saturating_add(time))
    }

    pub fn hundredths_today(pc: &Pc) -> i64 {
        const LAST: i64 = 24 * 3600 * 100 - 1;
        (Self::clocks(pc).rem_euclid(CLOCKS_PER_DAY) * 5 / CLOCKS_PER_5_HUNDREDTHS).min(LAST)
    }

    fn clocks(pc: &Pc) -> i64 {
        let Self { midnights, surplus, .. } = pc.clock;
        midnights * CLOCKS_PER_DAY + i64::from(ticks(pc)) * CLOCKS_PER_TICK - surplus
    }

    pub fn set_time(pc: &mut Pc, time: TimeOfDay) {
        let hundredths = time.duration_since(TimeOfDay::midnight()).as_millis() as u64 / 10;
        // Rounded up, so that the clock does not read earlier than it was set.
        let count =
            (hundredths * CLOCKS_PER_5_HUNDREDTHS as u64).div_ceil(5 * CLOCKS_PER_TICK as u64);
        Self::restart(pc, (count as u32).min(TICKS_PER_DAY - 1));
    }

    /// False if DOS cannot hold the date.
    pub fn set_date(pc: &mut Pc, date: Date) -> bool {
        let is_valid = (FIRST_DATE..=LAST_DATE).contains(&date);
        if is_valid {
            pc.clock.first_day += days_between(Self::now(pc).0, date);
        }
        is_valid
    }

    fn restart(pc: &mut Pc, count: u32) {
        pc.clock = Self {
            first_day: days_between(FIRST_DATE, Self::now(pc).0),
            midnights: 0,
            surplus: 0,
            ..pc.clock
        };
        data::PASSED_MIDNIGHT.set(pc, 0);
        set_ticks(pc, count);
    }

    /// INT 1Ah. The real-time clock is the same clock, read in BCD.
    pub fn serve(pc: &mut Pc) {
        let (date, time) = Self::now(pc);
        let fields = match pc.get(AH) {
            0x00 => {
                pc.set(CX, data::TICKS_HIGH.get(pc));
                pc.set(DX, data::TICKS_LOW.get(pc));
                pc.set(AL, data::PASSED_MIDNIGHT.get(pc));
                data::PASSED_MIDNIGHT.set(pc, 0);
                pc.only_looked = true;
                return;
            }
            0x01 => return Self::restart(pc, u32::from(pc.get(CX)) << 16 | u32::from(pc.get(DX))),
            0x02 => [time.hour(), time.minute(), time.second(), 0],
            0x04 => {
                [(date.year() / 100) as i8, (date.year() % 100) as i8, date.month(), date.day()]
            }
            _ => {
                pc.unsupported_function(0x1A);
                return pc.return_flag(Flag::Carry, true);
            }
        };
        for (register, field) in [CH, CL, DH, DL].into_iter().zip(fields) {
            pc.set(register, field as u8 / 10 * 16 + field as u8 % 10);
        }
        pc.return_flag(Flag::Carry, false);
        pc.only_looked = true;
    }
}

fn days_between(from: Date, to: Date) -> i64 {
    to.duration_since(from).as_hours() / 24
}

fn ticks(pc: &Pc) -> u32 {
    u32::from(data::TICKS_HIGH.get(pc)) << 16 | u32::from(data::TICKS_LOW.get(pc))
}

fn set_ticks(pc: &mut Pc, count: u32) {
    data::TICKS_LOW.set(pc, count as u16);
    data::TICKS_HIGH.set(pc, (count >> 16) as u16);
}
