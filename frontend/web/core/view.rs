//! What a session shows.

use wasm_bindgen::prelude::*;
use zztbox_devices::video::{Dac, Rgb, Screen};
use zztbox_dos::Font;
use zztbox_game::host::Style;
use zztbox_game::opening::read_palette;

use crate::Session;

#[derive(Clone, Default)]
pub struct View {
    style: Style,
    /// These two replace whatever the game has.
    font: Option<Font>,
    palette: Option<[Rgb; 16]>,
    shown: Option<Screen>,
}

impl View {
    pub fn afresh(&self) -> Self {
        Self { shown: None, ..self.clone() }
    }
}

#[wasm_bindgen]
impl Session {
    /// As RGBA, unless it is the same as at the last call.
    #[wasm_bindgen(js_name = takePicture)]
    pub fn take_picture(&mut self) -> Option<Vec<u8>> {
        let mut screen = self.view.style.apply(self.game.machine().screen());
        self.view.font.iter().for_each(|font| screen.set_font(font.glyphs()));
        screen.palette = self.view.palette.unwrap_or(screen.palette);
        if self.view.shown.as_ref() == Some(&screen) {
            return None;
        }
        let colors = screen.palette.map(|[red, green, blue]| [red, green, blue, u8::MAX]);
        let indices = screen.indexed_picture().pixels.into_iter();
        let pixels = Vec::from_iter(indices.map(|index| colors[usize::from(index & 15)]));
        self.view.shown = Some(screen);
        Some(pixels.into_flattened())
    }

    /// Of the last picture.
    #[wasm_bindgen(getter)]
    pub fn width(&self) -> usize {
        self.view.shown.as_ref().map_or(0, |screen| screen.picture_size().0)
    }

    #[wasm_bindgen(getter)]
    pub fn text(&self) -> String {
        self.game.machine().screen().text()
    }

    /// `Style` in `src/options.ts`, as JSON.
    #[wasm_bindgen(js_name = setStyle)]
    pub fn set_style(&mut self, style: &str) -> Result<(), JsError> {
        self.view.style = serde_json::from_str(style)?;
        Ok(())
    }

    /// Tells whether it is a CHR file.
    #[wasm_bindgen(js_name = setFont)]
    pub fn set_font(&mut self, glyphs: Vec<u8>) -> bool {
        Font::new(glyphs).map(|font| self.view.font = Some(font)).is_some()
    }

    /// Tells whether it is a PAL or PLD file.
    #[wasm_bindgen(js_name = setPalette)]
    pub fn set_palette(&mut self, name: &str, bytes: &[u8]) -> bool {
        let palette = read_palette(name, bytes).map(|palette| palette.map(Dac::widen));
        palette.map(|palette| self.view.palette = Some(palette)).is_some()
    }
}
