//! A recording's events in memory. They last as long as a run does, so the common ones are packed
//! into a few bytes each.

use std::io;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_devices::Time;
use zztbox_devices::game_port::Stick;
use zztbox_devices::keyboard::{Key, KeyEvent};
use zztbox_dos::drive::{Contents, Supply};
use zztbox_dos::{Input, MouseEvent};

use super::spool::Spool;

/// The most bytes that a [`Packed`] takes.
const LONGEST: usize = 9;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recorded {
    Input(Input),
    Checksum(u64),
}

/// Events in order, each with its time.
#[derive(Clone, Default)]
pub struct Log {
    packed: Spool,
    bulky: Vec<Input>,
    end: Place,
}

/// Between two events of a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(crate) struct Place {
    events: usize,
    packed: usize,
    bulky: usize,
    /// Of the event before it.
    time: Time,
}

#[derive(BorshSerialize, BorshDeserialize)]
enum Packed {
    /// No event: the next is so much later.
    Wait(u32),
    Down(u8, bool, Option<u8>),
    Up(u8, bool, Option<u8>),
    Mouse([i16; 2], [bool; 3]),
    Joystick(Option<Stick>),
    Checksum(u64),
    Bulky,
}

impl Log {
    pub fn len(&self) -> usize {
        self.end.events
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (Time, Recorded)> {
        self.after(Place::default())
    }

    /// The contents of each file that the machine was given, as often as it was.
    pub fn files(&self) -> impl Iterator<Item = &Contents> {
        self.bulky.iter().filter_map(|input| match input {
            Input::Supply(Supply::Contents(_, contents)) => contents.as_ref(),
            _ => None,
        })
    }

    pub(crate) fn end(&self) -> Place {
        self.end
    }

    /// Whether a place that came from elsewhere is one of this log's.
    pub(crate) fn has(&self, place: Place) -> bool {
        std::iter::successors(Some(Place::default()), |&before| Some(self.unpack(before)?.1))
            .nth(place.events)
            == Some(place)
    }

    /// It must not be earlier than the last.
    pub(crate) fn push(&mut self, time: Time, event: Recorded) {
        while self.end.time < time {
            let wait = u32::try_from((time - self.end.time).0).unwrap_or(u32::MAX);
            self.pack(&Packed::Wait(wait));
            self.end.time += Time(wait.into());
        }
        let packed = match event {
            Recorded::Checksum(checksum) => Packed::Checksum(checksum),
            Recorded::Input(Input::Key(KeyEvent { key, pressed, character })) => {
                (if pressed { Packed::Down } else { Packed::Up })(key.code, key.grey, character)
            }
            Recorded::Input(Input::Mouse(event)) => Packed::Mouse(event.motion, event.buttons),
            Recorded::Input(Input::Joystick(stick)) => Packed::Joystick(stick),
            Recorded::Input(input) => {
                self.bulky.push(input);
                Packed::Bulky
            }
        };
        self.pack(&packed);
        self.end = Place {
            events: self.end.events + 1,
            packed: self.packed.len(),
            bulky: self.bulky.len(),
            time,
        };
    }

    pub(crate) fn truncate(&mut self, end: Place) {
        self.packed.truncate(end.packed);
        self.bulky.truncate(end.bulky);
        self.end = end;
    }

    pub(crate) fn time_after(&self, place: Place) -> Option<Time> {
        Some(self.unpack(place)?.1.time)
    }

    /// The next event, and the place after it.
    pub(crate) fn event_after(&self, place: Place) -> Option<(Recorded, Place)> {
        let (packed, next) = self.unpack(place)?;
        let key = |code, grey, pressed, character| {
            Input::Key(KeyEvent { key: Key { code, grey }, pressed, character })
        };
        let input = match packed {
            Packed::Checksum(checksum) => return Some((Recorded::Checksum(checksum), next)),
            Packed::Down(code, grey, character) => key(code, grey, true, character),
            Packed::Up(code, grey, character) => key(code, grey, false, character),
            Packed::Mouse(motion, buttons) => Input::Mouse(MouseEvent { motion, buttons }),
            Packed::Joystick(stick) => Input::Joystick(stick),
            Packed::Bulky => self.bulky[place.bulky].clone(),
            Packed::Wait(_) => unreachable!("unpacking goes past these"),
        };
        Some((Recorded::Input(input), next))
    }

    pub(crate) fn after(&self, mut place: Place) -> impl Iterator<Item = (Time, Recorded)> {
        std::iter::from_fn(move || {
            let (event, next) = self.event_after(place)?;
            place = next;
            Some((next.time, event))
        })
    }

    fn pack(&mut self, packed: &Packed) {
        let mut bytes = io::Cursor::new([0; LONGEST]);
        packed.serialize(&mut bytes).expect("it fits");
        self.packed.extend(&bytes.get_ref()[..bytes.position() as usize]);
    }

    fn unpack(&self, mut place: Place) -> Option<(Packed, Place)> {
        while place.packed < self.packed.len() {
            let mut rest = &self.packed.get::<LONGEST>(place.packed)[..];
            let packed = Packed::deserialize(&mut rest).expect("it was packed here");
            place.packed += LONGEST - rest.len();
            match packed {
                Packed::Wait(wait) => place.time += Time(wait.into()),
                packed => {
                    place.events += 1;
                    place.bulky += usize::from(matches!(packed, Packed::Bulky));
                    return Some((packed, place));
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(pressed: bool) -> Recorded {
        Recorded::Input(Input::Key(KeyEvent { key: Key::UP, pressed, character: None }))
    }

    #[test]
    fn events_come_back_and_a_cut_log_goes_on() {
        let launch = |name: &[u8]| Recorded::Input(Input::Launch(name.to_vec()));
        let mouse = MouseEvent { motion: [-3, 700], buttons: [false, true, false] };
        let events = [
            (Time::ZERO, launch(b"A")),
            (Time(5), key(true)),
            (Time(5), key(false)),
            (Time::SECOND * 100, Recorded::Input(Input::Mouse(mouse))),
            (Time::SECOND * 100, launch(b"B")),
            (Time::SECOND * 101, Recorded::Checksum(u64::MAX)),
        ];
        let mut log = Log::default();
        let places = events.clone().map(|(time, event)| {
            log.push(time, event);
            log.end()
        });
        assert!(log.iter().eq(events.clone()) && places.iter().all(|&place| log.has(place)));

        log.truncate(places[1]);
        log.push(Time(9), launch(b"C"));
        assert!(log.iter().eq(events.into_iter().take(2).chain([(Time(9), launch(b"C"))])));
        assert!(!log.has(places[2]) && !log.has(places[5]));
    }

    #[test]
    fn a_press_and_its_release_take_thirteen_bytes() {
        let mut log = Log::default();
        for time in (1..=100).map(|tick| Time::TICK * tick) {
            [true, false].into_iter().for_each(|pressed| log.push(time, key(pressed)));
        }
        assert_eq!((log.len(), log.packed.len(), log.bulky.len()), (200, 1300, 0));
    }
}
