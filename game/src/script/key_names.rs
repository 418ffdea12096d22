//! Keys by name, as scripts and traces have them: `t`, `enter`, `shift+up`.

use std::fmt;
use std::str::FromStr;

use codepage_437::CP437_CONTROL;
use zztbox_devices::keyboard::Key;

use crate::{Modifiers, Stroke};

/// A key's first name is the one that is written.
const NAMES: [(&str, Key); 21] = [
    ("up", Key::UP),
    ("down", Key::DOWN),
    ("left", Key::LEFT),
    ("right", Key::RIGHT),
    ("enter", Key::ENTER),
    ("return", Key::ENTER),
    ("escape", Key::ESCAPE),
    ("esc", Key::ESCAPE),
    ("space", Key::SPACE),
    ("tab", Key::TAB),
    ("backspace", Key::BACKSPACE),
    ("insert", Key::INSERT),
    ("ins", Key::INSERT),
    ("delete", Key::DELETE),
    ("del", Key::DELETE),
    ("home", Key::HOME),
    ("end", Key::END),
    ("pageup", Key::PAGE_UP),
    ("pgup", Key::PAGE_UP),
    ("pagedown", Key::PAGE_DOWN),
    ("pgdn", Key::PAGE_DOWN),
];

impl FromStr for Stroke {
    type Err = String;

    fn from_str(mut text: &str) -> Result<Self, String> {
        let mut modifiers = Modifiers::default();
        while let Some((modifier, rest)) = text.split_once('+').filter(|(_, rest)| !rest.is_empty())
        {
            match modifier.trim().to_lowercase().as_str() {
                "shift" => modifiers.shift = true,
                "ctrl" | "control" => modifiers.ctrl = true,
                "alt" => modifiers.alt = true,
                _ => return Err("the modifiers are shift, ctrl and alt".into()),
            }
            text = rest.trim_start();
        }
        let stroke = match (text.parse::<char>(), named_key(&text.to_lowercase())) {
            (Ok(only), _) => match character(only)? {
                // Shift decides what such a key types.
                Stroke { key, .. } if modifiers.shift && key.legends().is_some() => Stroke::of(key),
                stroke => stroke,
            },
            (_, Some(key)) => Stroke::of(key),
            _ => {
                return Err(
                    "a key is one character, or a name such as enter, escape, space, f1 or pageup"
                        .into(),
                );
            }
        };
        Ok(stroke.with(modifiers))
    }
}

impl fmt::Display for Stroke {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Modifiers { shift, ctrl, alt } = self.modifiers;
        let name = NAMES.iter().find(|&&(_, key)| key == self.key);
        // A control character is written as the keys that type it.
        let is_control = name.is_none() && matches!(self.character, Some(1..=26));
        let (ctrl, character) = (ctrl || is_control, self.character.filter(|_| !is_control));
        for (name, is_down) in [("ctrl+", ctrl), ("alt+", alt), ("shift+", shift)] {
            f.write_str(if is_down { name } else { "" })?;
        }
        if let Some((name, _)) = name {
            return f.write_str(name);
        }
        match character.or(self.key.legends().map(|[plain, _]| plain)) {
            Some(byte) => write!(f, "{}", CP437_CONTROL.decode(byte)),
            None => {
                let number = (1..=12).find(|&number| Key::function(number) == Some(self.key));
                write!(f, "f{}", number.unwrap_or_default())
            }
        }
    }
}

pub(super) fn character(character: char) -> Result<Stroke, String> {
    Stroke::typing(character).ok_or_else(|| format!("a PC cannot type {character:?}"))
}

pub(super) fn named_key(name: &str) -> Option<Key> {
    let named = NAMES.iter().find(|&&(known, _)| known == name).map(|&(_, key)| key);
    named.or_else(|| Key::function(name.strip_prefix('f')?.parse().ok()?))
}
