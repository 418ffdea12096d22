//! The date and the time.

use jiff::civil::{Date, Time};
use zztbox_cpu::registers::{AL, CH, CL, CX, DH, DL};

use crate::bios::Clock;
use crate::drive::Stamp;
use crate::pc::Pc;

const NANOS_PER_HUNDREDTH: i32 = 10_000_000;

pub fn stamp_now(pc: &Pc) -> Stamp {
    let (date, time) = Clock::now(pc);
    date.to_datetime(time).into()
}

pub fn get_date(pc: &mut Pc) {
    let (date, _) = Clock::now(pc);
    pc.set(CX, date.year() as u16);
    pc.set(DH, date.month() as u8);
    pc.set(DL, date.day() as u8);
    pc.set(AL, date.weekday().to_sunday_zero_offset() as u8);
    pc.only_looked = true;
}

pub fn set_date(pc: &mut Pc) {
    let date = Date::new(pc.get(CX) as i16, pc.get(DH) as i8, pc.get(DL) as i8);
    let accepted = date.is_ok_and(|date| Clock::set_date(pc, date));
    pc.set(AL, if accepted { 0 } else { 0xFF });
}

pub fn get_time(pc: &mut Pc) {
    let hundredths = Clock::hundredths_today(pc);
    pc.set(CH, (hundredths / 360_000) as u8);
    pc.set(CL, (hundredths / 6000 % 60) as u8);
    pc.set(DH, (hundredths / 100 % 60) as u8);
    pc.set(DL, (hundredths % 100) as u8);
    pc.only_looked = true;
}

pub fn set_time(pc: &mut Pc) {
    let nanos = i32::from(pc.get(DL)).saturating_mul(NANOS_PER_HUNDREDTH);
    let time = Time::new(pc.get(CH) as i8, pc.get(CL) as i8, pc.get(DH) as i8, nanos);
    let accepted = time.map(|time| Clock::set_time(pc, time)).is_ok();
    pc.set(AL, if accepted { 0 } else { 0xFF });
}
