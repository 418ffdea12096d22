//! The host's mouse: a pointer over the picture or, once a click has given it to the guest, the
//! PC's own.

use winit::dpi::PhysicalPosition;
use winit::event::MouseButton;
use winit::window::{CursorGrabMode, Window};
use zztbox_dos::MouseEvent;

use super::scale::Area;
use crate::session::Command;

#[derive(Default)]
pub struct Pointer {
    is_grabbed: bool,
    /// Left, right and middle.
    buttons: [bool; 3],
    place: Option<[f64; 2]>,
    /// Motion too small to have been sent yet.
    remainder: [f64; 2],
}

impl Pointer {
    pub fn moved(
        &mut self,
        position: Option<PhysicalPosition<f64>>,
        picture: Area,
    ) -> Option<Command> {
        let share = |at: f64, start: usize, length: usize| {
            Some((at - start as f64) / length as f64).filter(|share| (0.0..1.0).contains(share))
        };
        self.place = position.and_then(|at| {
            Some([
                share(at.x, picture.left, picture.width)?,
                share(at.y, picture.top, picture.height)?,
            ])
        });
        (!self.is_grabbed)
            .then_some(Command::Pointer { place: self.place, is_down: self.buttons[0] })
    }

    pub fn travelled(&mut self, (x, y): (f64, f64)) -> Option<Command> {
        let sum = [self.remainder[0] + x, self.remainder[1] + y];
        self.remainder = sum.map(f64::fract);
        self.is_grabbed.then_some(Command::Mouse(MouseEvent {
            motion: sum.map(|length| length as i16),
            buttons: self.buttons,
        }))
    }

    pub fn clicked(
        &mut self,
        window: &Window,
        button: MouseButton,
        is_down: bool,
        guest_wants_it: bool,
    ) -> Option<Command> {
        if guest_wants_it && is_down && !self.is_grabbed {
            // Each system has only one of these.
            let grab = window
                .set_cursor_grab(CursorGrabMode::Locked)
                .or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined));
            self.is_grabbed = grab.is_ok();
            window.set_cursor_visible(!self.is_grabbed);
            return None;
        }
        let index = [MouseButton::Left, MouseButton::Right, MouseButton::Middle]
            .iter()
            .position(|&known| known == button)?;
        self.buttons[index] = is_down;
        self.travelled((0.0, 0.0))
            .or(Some(Command::Pointer { place: self.place, is_down: self.buttons[0] }))
    }

    pub fn release(&mut self, window: &Window) -> Option<Command> {
        self.buttons = Default::default();
        let last = self.travelled((0.0, 0.0))?;
        self.is_grabbed = false;
        _ = window.set_cursor_grab(CursorGrabMode::None);
        window.set_cursor_visible(true);
        Some(last)
    }

    pub fn is_grabbed(&self) -> bool {
        self.is_grabbed
    }
}
