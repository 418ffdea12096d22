//! A gamepad, as keys and as the PC's joystick.

use std::sync::mpsc::Sender;

use gilrs::{Axis, Button, EventType, Gilrs};
use zztbox_devices::game_port::Stick;
use zztbox_devices::keyboard::Key;
use zztbox_game::{Modifiers, Stroke};

use super::Command;
use crate::preferences::Action;

/// How far a stick must lean to count, and to go on counting.
const LEANS: f32 = 0.55;
const STILL_LEANS: f32 = 0.4;
/// Apart from those that the window gives keys.
const FIRST_ID: u64 = 1 << 20;

/// Passes on what any pad does, from a thread of its own. Without pads it sleeps.
pub fn listen(commands: Sender<Command>) {
    std::thread::spawn(move || {
        let mut pads = Gilrs::new().ok()?;
        loop {
            let event = match pads.next_event_blocking(None).map(|event| event.event) {
                Some(EventType::ButtonPressed(button, _)) => PadEvent::Button(button, true),
                Some(EventType::ButtonReleased(button, _)) => PadEvent::Button(button, false),
                Some(EventType::AxisChanged(axis, value, _)) => PadEvent::Axis(axis, value),
                Some(EventType::Disconnected) => PadEvent::Gone,
                _ => continue,
            };
            if commands.send(Command::Pad(event)).is_err() {
                return Some(());
            }
        }
    });
}

#[derive(Clone, Copy)]
pub enum PadEvent {
    Button(Button, bool),
    /// From -1 to 1, which is right or up.
    Axis(Axis, f32),
    Gone,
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
    pub fn translate(&mut self, event: PadEvent, as_joystick: bool) -> Vec<Command> {
        let keys = match event {
            PadEvent::Axis(axis, value) => self.lean(axis, value),
            PadEvent::Button(button, is_down) => match self.steer(button, is_down) {
                Some(keys) => keys,
                None => return Vec::from_iter(press(button, is_down)),
            },
            PadEvent::Gone => {
                *self = Self::default();
                return vec![Command::LostFocus, Command::Joystick(self.joystick())];
            }
        };
        if as_joystick { vec![Command::Joystick(self.joystick())] } else { keys }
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

    fn arrow(&self, id: u64, key: Option<Key>) -> Command {
        key.map_or(Command::Release { id }, |key| Command::Press {
            id,
            stroke: Stroke::of(key).with(self.modifiers()),
        })
    }

    /// `None` for a button that neither moves nor shoots.
    fn steer(&mut self, button: Button, is_down: bool) -> Option<Vec<Command>> {
        let (key, axis, value) = match button {
            Button::DPadUp => (Key::UP, 1, 1.0),
            Button::DPadDown => (Key::DOWN, 1, -1.0),
            Button::DPadLeft => (Key::LEFT, 0, -1.0),
            Button::DPadRight => (Key::RIGHT, 0, 1.0),
            Button::West | Button::RightTrigger2 => {
                self.is_trigger_down = is_down;
                return Some(vec![Command::Modifiers(self.modifiers())]);
            }
            _ => return None,
        };
        self.cross[axis] = if is_down { value } else { 0.0 };
        Some(vec![self.arrow(id_of(button), is_down.then_some(key))])
    }

    /// The right stick shoots.
    fn lean(&mut self, axis: Axis, value: f32) -> Vec<Command> {
        let axes = [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY];
        let Some(index) = axes.iter().position(|&known| known == axis) else { return Vec::new() };
        let stick = index / 2;
        self.sticks[stick][index % 2] = value;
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
        vec![Command::Modifiers(self.modifiers()), self.arrow(FIRST_ID - 1 - stick as u64, arrow)]
    }
}

fn id_of(button: Button) -> u64 {
    FIRST_ID + button as u64
}

fn press(button: Button, is_down: bool) -> Option<Command> {
    let id = id_of(button);
    let key = |stroke: Option<Stroke>| stroke.map(Command::Tap);
    match button {
        _ if !is_down => Some(Command::Release { id }),
        Button::South => key(Some(Stroke::of(Key::ENTER))),
        Button::East => key(Some(Stroke::of(Key::ESCAPE))),
        Button::North => key(Stroke::typing('t')),
        Button::Select => key(Stroke::typing('p')),
        Button::LeftTrigger2 => key(Stroke::typing('s')),
        Button::LeftThumb => key(Stroke::typing('y')),
        Button::RightThumb => key(Stroke::typing('r')),
        Button::Start => Some(Command::Act { id, action: Action::Menu }),
        Button::LeftTrigger => Some(Command::Act { id, action: Action::Rewind }),
        Button::RightTrigger => Some(Command::Act { id, action: Action::Turbo }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(pad: &mut Pad, events: &[PadEvent], as_joystick: bool) -> Vec<String> {
        let commands = events.iter().flat_map(|&event| pad.translate(event, as_joystick));
        let word = |command| match command {
            Command::Press { stroke, .. } | Command::Tap(stroke) => Some(stroke.to_string()),
            Command::Release { .. } => Some("release".into()),
            Command::Act { action, .. } => Some(format!("{action:?}")),
            Command::Joystick(stick) => Some(format!("{:?} {}", stick.axes, stick.buttons[0])),
            _ => None,
        };
        commands.filter_map(word).collect()
    }

    #[test]
    fn a_pad_has_all_that_a_game_needs() {
        use Button::*;
        let presses = [DPadLeft, West, DPadUp, North, South, East, LeftTrigger2, Select, Start]
            .map(|button| PadEvent::Button(button, true));
        assert_eq!(
            words(&mut Pad::default(), &presses, false),
            ["left", "shift+up", "t", "enter", "escape", "s", "p", "Menu"]
        );
    }

    #[test]
    fn a_stick_does_not_flutter_and_the_right_one_shoots() {
        let leans = [
            (Axis::LeftStickX, 0.3),
            (Axis::LeftStickX, 0.7),
            (Axis::LeftStickY, 0.75),
            (Axis::LeftStickX, 0.0),
            (Axis::LeftStickY, 0.0),
            (Axis::RightStickY, -1.0),
        ];
        let leans = leans.map(|(axis, value)| PadEvent::Axis(axis, value));
        assert_eq!(
            words(&mut Pad::default(), &leans, false),
            ["right", "up", "release", "shift+down"]
        );
    }

    #[test]
    fn as_a_joystick_it_presses_no_arrow() {
        let events = [
            PadEvent::Axis(Axis::LeftStickY, 1.0),
            PadEvent::Button(Button::West, true),
            PadEvent::Button(Button::South, true),
        ];
        assert_eq!(
            words(&mut Pad::default(), &events, true),
            ["[128, 1] false", "[128, 1] true", "enter"]
        );
    }
}
