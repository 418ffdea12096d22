//! One press of a key, as a person or a script means it.

use borsh::{BorshDeserialize, BorshSerialize};
use codepage_437::CP437_CONTROL;
use zztbox_devices::keyboard::Key;
use zztbox_roms::catalogue::Family;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Modifiers {
    pub shift: bool,
    pub ctrl: bool,
    pub alt: bool,
}

impl Modifiers {
    pub const SHIFT: Self = Self { shift: true, ctrl: false, alt: false };

    pub(crate) fn keys(self) -> [(Key, bool); 3] {
        [(Key::LEFT_SHIFT, self.shift), (Key::CTRL, self.ctrl), (Key::ALT, self.alt)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub key: Key,
    /// What it types, in code page 437, whatever the key's US legend.
    pub character: Option<u8>,
    pub modifiers: Modifiers,
}

impl Stroke {
    pub fn of(key: Key) -> Self {
        Self { key, character: None, modifiers: Modifiers::default() }
    }

    /// `None` if code page 437 lacks the character.
    pub fn typing(character: char) -> Option<Self> {
        let byte = if character == '\n' { b'\r' } else { CP437_CONTROL.encode(character)? };
        let with_ctrl = || Key::bearing(byte | 0x60).filter(|_| byte < b' ');
        let key = Key::bearing(byte).or_else(with_ctrl).unwrap_or(Key::NON_US);
        Some(Self { character: Some(byte), ..Self::of(key) })
    }

    /// The key that starts a game from the title screen.
    pub fn to_play(family: Family) -> Self {
        match family {
            Family::Zzt => Self::typing('p').expect("a PC can type that"),
            Family::SuperZzt => Self::of(Key::ENTER),
        }
    }

    pub fn with(self, modifiers: Modifiers) -> Self {
        Self { modifiers, ..self }
    }

    pub fn is_arrow(self) -> bool {
        matches!(self.key, Key::UP | Key::DOWN | Key::LEFT | Key::RIGHT)
    }
}
