//! The player's choice of looks. It changes what is shown and nothing in the machine, and gives way
//! to a game's own font and palette.

use serde::Deserialize;
use zztbox_devices::video::{Rgb, Screen};
use zztbox_roms::FONTS;

/// The IBM 5153 monitor's, as VileR measured them.
const MONITOR: [u32; 16] = [
    0x000000, 0x0000C4, 0x00C400, 0x00C4C4, 0xC40000, 0xC400C4, 0xC47E00, 0xC4C4C4, 0x4E4E4E,
    0x4E4EDC, 0x4EDC4E, 0x4EF3F3, 0xDC4E4E, 0xF34EF3, 0xF3F34E, 0xFFFFFF,
];

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    /// The font that the engine chose.
    #[default]
    Auto,
    Cga,
    Ega,
    Vga,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blink {
    #[default]
    On,
    Steady,
    /// A bright background instead.
    Bright,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Style {
    pub look: Look,
    pub monitor_colors: bool,
    pub blink: Blink,
}

impl Style {
    pub fn apply(self, mut screen: Screen) -> Screen {
        let standard: [&[u8]; 3] = [FONTS.lines_8, FONTS.lines_14, FONTS.lines_16];
        let font = match self.look {
            Look::Auto => None,
            Look::Cga => Some(standard[0]),
            Look::Ega => Some(standard[1]),
            Look::Vga => Some(standard[2]),
        };
        if let Some(font) =
            font.filter(|_| screen.rows == 25 && standard.iter().any(|font| screen.has_font(font)))
        {
            screen.set_font(font);
        }
        screen.has_ninth_dot = self.look == Look::Vga;
        if self.monitor_colors && screen.palette == Screen::STANDARD_COLORS {
            let monitor: [Rgb; 16] =
                MONITOR.map(|color| [16, 8, 0].map(|shift| (color >> shift) as u8));
            let border = screen.palette.iter().position(|&color| color == screen.border);
            (screen.palette, screen.border) =
                (monitor, border.map_or(screen.border, |index| monitor[index]));
        }
        if self.blink != Blink::On {
            screen.stop_blinking(self.blink == Blink::Bright);
        }
        screen
    }
}
