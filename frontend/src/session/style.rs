//! The player's choice of looks. It changes what is shown and nothing in the machine, and gives way
//! to a game's own font and palette.

use zztbox_devices::video::{Rgb, Screen};
use zztbox_roms::FONTS;

use crate::preferences::{Preferences, Setting};

/// The IBM 5153 monitor's, as VileR measured them.
const MONITOR: [u32; 16] = [
    0x000000, 0x0000C4, 0x00C400, 0x00C4C4, 0xC40000, 0xC400C4, 0xC47E00, 0xC4C4C4, 0x4E4E4E,
    0x4E4EDC, 0x4EDC4E, 0x4EF3F3, 0xDC4E4E, 0xF34EF3, 0xF3F34E, 0xFFFFFF,
];

pub fn styled(mut screen: Screen, preferences: &Preferences) -> Screen {
    let look = preferences.word(Setting::Look);
    let font: Option<&[u8]> = match look {
        "cga" => Some(FONTS.lines_8),
        "ega" => Some(FONTS.lines_14),
        "vga" => Some(FONTS.lines_16),
        _ => None,
    };
    let standard: [&[u8]; 3] = [FONTS.lines_8, FONTS.lines_14, FONTS.lines_16];
    if let Some(font) =
        font.filter(|_| screen.rows == 25 && standard.iter().any(|font| screen.has_font(font)))
    {
        screen.set_font(font);
    }
    screen.has_ninth_dot = look == "vga";
    if preferences.word(Setting::Palette) == "monitor" && screen.palette == Screen::STANDARD_COLORS
    {
        let monitor: [Rgb; 16] =
            MONITOR.map(|color| [16, 8, 0].map(|shift| (color >> shift) as u8));
        let border = screen.palette.iter().position(|&color| color == screen.border);
        (screen.palette, screen.border) =
            (monitor, border.map_or(screen.border, |index| monitor[index]));
    }
    match preferences.word(Setting::Blink) {
        "steady" => screen.stop_blinking(false),
        "bright" => screen.stop_blinking(true),
        _ => {}
    }
    screen
}
