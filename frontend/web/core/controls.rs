//! The keyboard, a gamepad, and touch controls, which are a gamepad too.

use wasm_bindgen::prelude::*;
use zztbox_game::host::pad::{Button, PadEvent, Wish};
use zztbox_game::{Modifiers, Stroke};

use crate::{Session, keyboard};

#[wasm_bindgen]
impl Session {
    /// Call this before each press and release.
    #[wasm_bindgen(js_name = setModifiers)]
    pub fn set_modifiers(&mut self, shift: bool, ctrl: bool, alt: bool) {
        self.game.keys.set_modifiers(Modifiers { shift, ctrl, alt });
    }

    /// Tells whether a PC has that key. The game makes its own repeats, in step with its cycles.
    #[wasm_bindgen(js_name = keyDown)]
    pub fn key_down(&mut self, key: &str, code: &str, is_repeat: bool) -> bool {
        let stroke = keyboard::stroke(key, code, self.game.keys.modifiers());
        if let Some(stroke) = stroke.filter(|_| !is_repeat) {
            self.grant(Wish::Press { id: keyboard::id(code), stroke });
        }
        stroke.is_some()
    }

    #[wasm_bindgen(js_name = keyUp)]
    pub fn key_up(&mut self, code: &str) {
        self.grant(Wish::Release { id: keyboard::id(code) });
    }

    /// A key as a script names it.
    pub fn tap(&mut self, name: &str) -> Result<(), JsError> {
        let stroke = name.parse().map_err(|cause| JsError::new(&format!("{name}: {cause}")))?;
        self.grant(Wish::Tap(stroke));
        Ok(())
    }

    #[wasm_bindgen(js_name = typeText)]
    pub fn type_text(&mut self, text: &str) {
        text.chars().filter_map(Stroke::typing).for_each(|stroke| self.grant(Wish::Tap(stroke)));
    }

    #[wasm_bindgen(js_name = releaseAll)]
    pub fn release_all(&mut self) {
        self.feel(PadEvent::Gone);
    }

    /// By its number on the standard gamepad.
    #[wasm_bindgen(js_name = padButton)]
    pub fn pad_button(&mut self, index: usize, is_down: bool) {
        match Button::ALL.get(index) {
            Some(Button::LeftShoulder) => self.set_rewinding(is_down),
            Some(Button::RightShoulder) => self.is_turbo = is_down,
            Some(&button) => self.feel(PadEvent::Button(button, is_down)),
            None => {}
        }
    }

    /// The standard gamepad's odd axes count downwards.
    #[wasm_bindgen(js_name = padAxis)]
    pub fn pad_axis(&mut self, index: usize, value: f32) {
        self.feel(PadEvent::Axis(index, if index % 2 == 1 { -value } else { value }));
    }
}

impl Session {
    fn feel(&mut self, event: PadEvent) {
        self.pad.translate(event, false).into_iter().for_each(|wish| self.grant(wish));
    }

    fn grant(&mut self, wish: Wish) {
        let takes_keys = self.watching.is_none() && !self.is_paused && !self.has_ended;
        self.was_played |= takes_keys && matches!(wish, Wish::Press { .. } | Wish::Tap(_));
        match wish {
            Wish::Press { id, stroke } if takes_keys => self.game.keys.press(id, stroke),
            Wish::Tap(stroke) if takes_keys => self.game.keys.tap(stroke),
            Wish::Release { id } => self.game.keys.release(id),
            Wish::Modifiers(modifiers) => self.game.keys.set_modifiers(modifiers),
            Wish::Menu => self.is_paused = !self.is_paused,
            Wish::ReleaseAll => {
                self.game.keys.release_all();
                self.is_turbo = false;
                self.set_rewinding(false);
            }
            _ => {}
        }
    }
}
