//! A gamepad, as keys and as the PC's joystick.

use zztbox_devices::game_port::Stick;
use zztbox_devices::keyboard::Key;

use crate::{Modifiers, Stroke};
use Button::*;

/// How far a stick must lean to count, and to go on counting.
const LEANS: f32 = 0.55;
const STILL_LEANS: f32 = 0.4;
/// Apart from those that a host gives its keys.
const FIRST_ID: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Button {
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    LeftThumb,
    RightThumb,
    Up,
    Down,
    Left,
    Right,
}

impl Button {
    /// In the order of the W3C's standard gamepad.
    #[rustfmt::skip]
    pub const ALL: [Self; 16] = [
        South, East, West, North, LeftShoulder, RightShoulder, LeftTrigger, RightTrigger,
        Select, Start, LeftThumb, RightThumb, Up, Down, Left, Right,
    ];
}

#[derive(Clone, Copy)]
pub enum PadEvent {
    Button(Button, bool),
    /// The left stick's two and then the right's, from -1 to 1, which is right or up.
    Axis(usize, f32),
    Gone,
}

/// What the player means by it. The numbers are for [`Keys`](crate::Keys).
#[derive(Debug)]
pub enum Wish {
    Press { id: u64, stroke: Stroke },
    Release { id: u64 },
    ReleaseAll,
    Tap(Stroke),
    Modifiers(Modifiers),
    Joystick(Stick),
    Menu,
    Rewind { id: u64 },
    Turbo { id: u64 },
}

#[derive(Default)]
pub struct Pad {
    /// The left and the right.
    sticks: [[f32; 2]; 2],
    arrows: [Option<Key>; 2],
    cross: [f32; 2],
    is_trigger_down: bool,
}

impl Pad {
    /// With `as_joystick`, moving and shooting go to the game port and not to the keyboard.
    pub fn translate(&mut self, event: PadEvent, as_joystick: bool) -> Vec<Wish> {
        let keys = match event {
            PadEvent::Axis(axis, value) => self.lean(axis, value),
            PadEvent::Button(button, is_down) => match self.steer(button, is_down) {
                Some(keys) => keys,
                None => return Vec::from_iter(press(button, is_down)),
            },
            PadEvent::Gone => {
                *self = Self::default();
                return vec![Wish::ReleaseAll, Wish::Joystick(self.joystick())];
            }
        };
        if as_joystick { vec![Wish::Joystick(self.joystick())] } else { keys }
    }

    fn joystick(&self) -> Stick {
        let level = |axis: usize, sign: f32| {
            (128.0 + 127.0 * sign * (self.sticks[0][axis] + self.cross[axis]).clamp(-1.0, 1.0))
                as u8
        };
        Stick { axes: [level(0, 1.0), level(1, -1.0)], buttons: [self.is_trigger_down, false] }
    }

    fn modifiers(&self) -> Modifiers {
        Modifiers {
            shift: self.is_trigger_down || self.arrows[1].is_some(),
            ..Modifiers::default()
        }
    }

    fn arrow(&self, id: u64, key: Option<Key>) -> Wish {
        key.map_or(Wish::Release { id }, |key| Wish::Press {
            id,
            stroke: Stroke::of(key).with(self.modifiers()),
        })
    }

    /// `None` for a button that neither moves nor shoots.
    fn steer(&mut self, button: Button, is_down: bool) -> Option<Vec<Wish>> {
        let (key, axis, value) = match button {
            Up => (Key::UP, 1, 1.0),
            Down => (Key::DOWN, 1, -1.0),
            Left => (Key::LEFT, 0, -1.0),
            Right => (Key::RIGHT, 0, 1.0),
            West | RightTrigger => {
                self.is_trigger_down = is_down;
                return Some(vec![Wish::Modifiers(self.modifiers())]);
            }
            _ => return None,
        };
        self.cross[axis] = if is_down { value } else { 0.0 };
        Some(vec![self.arrow(id_of(button), is_down.then_some(key))])
    }

    /// The right stick shoots.
    fn lean(&mut self, axis: usize, value: f32) -> Vec<Wish> {
        let stick = axis / 2 % 2;
        self.sticks[stick][axis % 2] = value;
        let [x, y] = self.sticks[stick];
        let leans = [(Key::RIGHT, x), (Key::LEFT, -x), (Key::UP, y), (Key::DOWN, -y)];
        // The present direction has an advantage, so that a diagonal does not flutter.
        let weigh = |(key, lean): (Key, f32)| {
            (key, lean + if self.arrows[stick] == Some(key) { LEANS - STILL_LEANS } else { 0.0 })
        };
        let strongest = leans.map(weigh).into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let arrow = strongest.filter(|&(_, lean)| lean >= LEANS).map(|(key, _)| key);
        if std::mem::replace(&mut self.arrows[stick], arrow) == arrow {
            return Vec::new();
        }
        vec![Wish::Modifiers(self.modifiers()), self.arrow(FIRST_ID - 1 - stick as u64, arrow)]
    }
}

fn id_of(button: Button) -> u64 {
    FIRST_ID + button as u64
}

fn press(button: Button, is_down: bool) -> Option<Wish> {
    let id = id_of(button);
    let key = |stroke: Option<Stroke>| stroke.map(Wish::Tap);
    match button {
        _ if !is_down => Some(Wish::Release { id }),
        South => key(Some(Stroke::of(Key::ENTER))),
        East => key(Some(Stroke::of(Key::ESCAPE))),
        North => key(Stroke::typing('t')),
        Select => key(Stroke::typing('p')),
        LeftTrigger => key(Stroke::typing('s')),
        LeftThumb => key(Stroke::typing('y')),
        RightThumb => key(Stroke::typing('r')),
        Start => Some(Wish::Menu),
        LeftShoulder => Some(Wish::Rewind { id }),
        RightShoulder => Some(Wish::Turbo { id }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(pad: &mut Pad, events: &[PadEvent], as_joystick: bool) -> Vec<String> {
        let wishes = events.iter().flat_map(|&event| pad.translate(event, as_joystick));
        let word = |wish| match wish {
            Wish::Press { stroke, .. } | Wish::Tap(stroke) => Some(stroke.to_string()),
            Wish::Release { .. } => Some("release".into()),
            Wish::Menu => Some("Menu".into()),
            Wish::Joystick(stick) => Some(format!("{:?} {}", stick.axes, stick.buttons[0])),
            _ => None,
        };
        wishes.filter_map(word).collect()
    }

    #[test]
    fn a_pad_has_all_that_a_game_needs() {
        let presses = [Left, West, Up, North, South, East, LeftTrigger, Select, Start]
            .map(|button| PadEvent::Button(button, true));
        assert_eq!(
            words(&mut Pad::default(), &presses, false),
            ["left", "shift+up", "t", "enter", "escape", "s", "p", "Menu"]
        );
    }

    #[test]
    fn a_stick_does_not_flutter_and_the_right_one_shoots() {
        let leans = [(0, 0.3), (0, 0.7), (1, 0.75), (0, 0.0), (1, 0.0), (3, -1.0)];
        let leans = leans.map(|(axis, value)| PadEvent::Axis(axis, value));
        assert_eq!(
            words(&mut Pad::default(), &leans, false),
            ["right", "up", "release", "shift+down"]
        );
    }

    #[test]
    fn as_a_joystick_it_presses_no_arrow() {
        let events =
            [PadEvent::Axis(1, 1.0), PadEvent::Button(West, true), PadEvent::Button(South, true)];
        assert_eq!(
            words(&mut Pad::default(), &events, true),
            ["[128, 1] false", "[128, 1] true", "enter"]
        );
    }
}
