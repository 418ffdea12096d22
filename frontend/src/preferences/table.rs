//! Every setting that the menu has, and every hotkey. The file and the menu both go by these.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Volume,
    Footsteps,
    Look,
    Palette,
    Blink,
    Pixels,
    Scaling,
    Speed,
    KeyRepeat,
    Controller,
}

pub enum Values {
    /// A value is an index into these.
    Words(&'static [&'static str]),
    /// With the menu's step, and a unit.
    Numbers(RangeInclusive<u16>, u16, &'static str),
}

pub struct Row {
    pub setting: Setting,
    pub name: &'static str,
    pub label: &'static str,
    pub values: Values,
    pub default: u16,
    /// The menu keeps it for the game that is being played, and not for all.
    pub is_per_game: bool,
}

const fn words(
    setting: Setting,
    name: &'static str,
    label: &'static str,
    words: &'static [&'static str],
) -> Row {
    Row { setting, name, label, values: Values::Words(words), default: 0, is_per_game: false }
}

pub const SETTINGS: [Row; 10] = [
    Row {
        values: Values::Numbers(0..=100, 10, "%"),
        default: 50,
        ..words(Setting::Volume, "volume", "Volume", &[])
    },
    words(Setting::Footsteps, "footsteps", "Footsteps", &["on", "off"]),
    words(Setting::Look, "look", "Look", &["auto", "cga", "ega", "vga"]),
    words(Setting::Palette, "palette", "Colours", &["standard", "monitor"]),
    Row {
        is_per_game: true,
        ..words(Setting::Blink, "blink", "Blinking", &["on", "steady", "bright"])
    },
    words(Setting::Pixels, "pixels", "Pixels", &["square", "4:3"]),
    words(Setting::Scaling, "scaling", "Scaling", &["fill", "whole"]),
    Row {
        values: Values::Numbers(25..=400, 25, "%"),
        default: 100,
        is_per_game: true,
        ..words(Setting::Speed, "speed", "Speed", &[])
    },
    Row {
        values: Values::Numbers(50..=1000, 50, " ms"),
        default: 250,
        ..words(Setting::KeyRepeat, "key_repeat", "Keys repeat after", &[])
    },
    words(Setting::Controller, "controller", "Controller", &["keyboard", "mouse", "joystick"]),
];

impl Setting {
    pub fn row(self) -> &'static Row {
        &SETTINGS[self as usize]
    }
}

impl Row {
    pub fn show(&self, value: u16) -> String {
        match self.values {
            Values::Words(words) => words[usize::from(value)].into(),
            Values::Numbers(_, _, unit) => format!("{value}{unit}"),
        }
    }

    /// The next value, or the one before. Words go round.
    pub fn step(&self, value: u16, forwards: bool) -> u16 {
        match &self.values {
            Values::Words(words) => {
                (value + if forwards { 1 } else { words.len() as u16 - 1 }) % words.len() as u16
            }
            Values::Numbers(range, step, _) => {
                let next = if forwards { value + step } else { value.saturating_sub(*step) };
                next.clamp(*range.start(), *range.end())
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Menu,
    Turbo,
    Rewind,
    QuickSave,
    QuickLoad,
    NextSlot,
    Resume,
    Screenshot,
    Gif,
    Wav,
    Video,
    Inspector,
    Freeze,
    Step,
    Fullscreen,
    Larger,
    Smaller,
}

pub struct Hotkey {
    pub action: Action,
    pub name: &'static str,
    pub label: &'static str,
    pub default: &'static [&'static str],
}

const fn hotkey(
    action: Action,
    name: &'static str,
    label: &'static str,
    default: &'static [&'static str],
) -> Hotkey {
    Hotkey { action, name, label, default }
}

/// Zeta's where it has one. The rest use Alt, since Super ZZT's editor needs F1 to F10.
pub const HOTKEYS: [Hotkey; 17] = [
    hotkey(Action::Menu, "menu", "Menu", &["f11", "alt+m"]),
    hotkey(Action::Turbo, "turbo", "Turbo, held", &["f9"]),
    hotkey(Action::Rewind, "rewind", "Rewind, held", &["alt+r"]),
    hotkey(Action::QuickSave, "quick_save", "Save state", &["alt+s"]),
    hotkey(Action::QuickLoad, "quick_load", "Load state", &["alt+l"]),
    hotkey(Action::NextSlot, "next_slot", "Next slot", &["alt+n"]),
    hotkey(Action::Resume, "resume", "Go on where you left off", &["alt+c"]),
    hotkey(Action::Screenshot, "screenshot", "Screenshot", &["f12"]),
    hotkey(Action::Gif, "gif", "Start or stop a GIF", &["ctrl+f5"]),
    hotkey(Action::Wav, "wav", "Start or stop a WAV", &["ctrl+f6"]),
    hotkey(Action::Video, "video", "Start or stop a video", &["ctrl+f7"]),
    hotkey(Action::Inspector, "inspector", "Inspector", &["alt+i"]),
    hotkey(Action::Freeze, "freeze", "Freeze", &["alt+f"]),
    hotkey(Action::Step, "step", "One cycle", &["alt+."]),
    hotkey(Action::Fullscreen, "fullscreen", "Full screen", &["alt+enter"]),
    hotkey(Action::Larger, "larger", "Larger window", &["ctrl+=", "ctrl+shift+="]),
    hotkey(Action::Smaller, "smaller", "Smaller window", &["ctrl+-"]),
];

#[test]
fn the_tables_are_in_the_order_of_their_enums() {
    assert!(SETTINGS.iter().enumerate().all(|(index, row)| row.setting as usize == index));
    assert!(HOTKEYS.iter().enumerate().all(|(index, hotkey)| hotkey.action as usize == index));
}
