//! The host's gamepads.

use std::sync::mpsc::Sender;

use gilrs::{Axis, EventType, Gilrs};
use zztbox_game::host::pad::{Button, PadEvent, Wish};

use super::Command;
use crate::preferences::Action;

const AXES: [Axis; 4] = [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY];
/// In the order of [`Button::ALL`].
#[rustfmt::skip]
const BUTTONS: [gilrs::Button; 16] = {
    use gilrs::Button::*;
    [
        South, East, West, North, LeftTrigger, RightTrigger, LeftTrigger2, RightTrigger2,
        Select, Start, LeftThumb, RightThumb, DPadUp, DPadDown, DPadLeft, DPadRight,
    ]
};

/// Passes on what any pad does, from a thread of its own. Without pads it sleeps.
pub fn listen(commands: Sender<Command>) {
    std::thread::spawn(move || {
        let mut pads = Gilrs::new().ok()?;
        loop {
            let event = pads.next_event_blocking(None).and_then(|event| pad_event(event.event));
            if event.is_some_and(|event| commands.send(Command::Pad(event)).is_err()) {
                return Some(());
            }
        }
    });
}

fn pad_event(event: EventType) -> Option<PadEvent> {
    let standard = |button| Some(Button::ALL[BUTTONS.iter().position(|&known| known == button)?]);
    Some(match event {
        EventType::ButtonPressed(button, _) => PadEvent::Button(standard(button)?, true),
        EventType::ButtonReleased(button, _) => PadEvent::Button(standard(button)?, false),
        EventType::AxisChanged(axis, value, _) => {
            PadEvent::Axis(AXES.iter().position(|&known| known == axis)?, value)
        }
        EventType::Disconnected => PadEvent::Gone,
        _ => return None,
    })
}

impl From<Wish> for Command {
    fn from(wish: Wish) -> Self {
        match wish {
            Wish::Press { id, stroke } => Self::Press { id, stroke },
            Wish::Release { id } => Self::Release { id },
            Wish::ReleaseAll => Self::LostFocus,
            Wish::Tap(stroke) => Self::Tap(stroke),
            Wish::Modifiers(modifiers) => Self::Modifiers(modifiers),
            Wish::Joystick(stick) => Self::Joystick(stick),
            Wish::Menu => Self::Act { id: None, action: Action::Menu },
            Wish::Rewind { id } => Self::Act { id: Some(id), action: Action::Rewind },
            Wish::Turbo { id } => Self::Act { id: Some(id), action: Action::Turbo },
        }
    }
}
