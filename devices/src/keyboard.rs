//! A 101-key keyboard behind its controller, in scan code set 1. It does not repeat keys or take
//! commands: repeating is up to whoever presses them.

use std::collections::VecDeque;

use borsh::{BorshDeserialize, BorshSerialize};

/// Precedes the code of a grey key.
pub const GREY_PREFIX: u8 = 0xE0;
/// Added to the code of a key that goes up.
pub const RELEASED: u8 = 0x80;
const QUEUE_LENGTH: usize = 256;

/// A key, by its position on a US keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub code: u8,
    pub grey: bool,
}

impl Key {
    pub const ESCAPE: Self = Self::plain(0x01);
    pub const BACKSPACE: Self = Self::plain(0x0E);
    pub const TAB: Self = Self::plain(0x0F);
    pub const ENTER: Self = Self::plain(0x1C);
    pub const CTRL: Self = Self::plain(0x1D);
    pub const LEFT_SHIFT: Self = Self::plain(0x2A);
    pub const RIGHT_SHIFT: Self = Self::plain(0x36);
    pub const ALT: Self = Self::plain(0x38);
    pub const SPACE: Self = Self::plain(0x39);
    pub const CAPS_LOCK: Self = Self::plain(0x3A);
    pub const NUM_LOCK: Self = Self::plain(0x45);
    pub const SCROLL_LOCK: Self = Self::plain(0x46);
    /// The extra key of European keyboards.
    pub const NON_US: Self = Self::plain(0x56);
    pub const BREAK: Self = Self::grey(0x46);
    pub const HOME: Self = Self::grey(0x47);
    pub const UP: Self = Self::grey(0x48);
    pub const PAGE_UP: Self = Self::grey(0x49);
    pub const LEFT: Self = Self::grey(0x4B);
    pub const RIGHT: Self = Self::grey(0x4D);
    pub const END: Self = Self::grey(0x4F);
    pub const DOWN: Self = Self::grey(0x50);
    pub const PAGE_DOWN: Self = Self::grey(0x51);
    pub const INSERT: Self = Self::grey(0x52);
    pub const DELETE: Self = Self::grey(0x53);

    pub const fn plain(code: u8) -> Self {
        Self { code, grey: false }
    }

    const fn grey(code: u8) -> Self {
        Self { code, grey: true }
    }

    /// F1 to F12.
    pub fn function(number: u8) -> Option<Self> {
        match number {
            1..=10 => Some(Self::plain(0x3A + number)),
            11 | 12 => Some(Self::plain(0x4C + number)),
            _ => None,
        }
    }

    /// The key of the main block that bears this ASCII character.
    pub fn bearing(character: u8) -> Option<Self> {
        (1..=Self::SPACE.code)
            .map(Self::plain)
            .find(|key| key.legends().is_some_and(|both| both.contains(&character)))
    }

    /// What a key of the main block types, without Shift and with it.
    pub fn legends(self) -> Option<[u8; 2]> {
        const PLAIN: &[u8; 58] =
            b"\0\x1B1234567890-=\x08\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
        const SHIFTED: &[u8; 58] =
            b"\0\x1B!@#$%^&*()_+\x08\tQWERTYUIOP{}\r\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 ";
        let index = usize::from(self.code);
        PLAIN.get(index).filter(|&&legend| legend != 0).map(|&plain| [plain, SHIFTED[index]])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyEvent {
    pub key: Key,
    pub pressed: bool,
    /// What the key types in the user's layout, in code page 437. The BIOS prefers it to the US
    /// legend, as it would with a layout driver loaded.
    pub character: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Keyboard {
    waiting: VecDeque<(u8, Option<u8>)>,
    output: (u8, Option<u8>),
    output_full: bool,
}

impl Keyboard {
    pub fn push(&mut self, event: KeyEvent) {
        if self.waiting.len() < QUEUE_LENGTH {
            let code = event.key.code | if event.pressed { 0 } else { RELEASED };
            self.waiting.extend(event.key.grey.then_some((GREY_PREFIX, None)));
            self.waiting.push_back((code, event.character));
        }
    }

    /// Presents the next byte if the last one has been read. True means: interrupt.
    pub fn advance(&mut self) -> bool {
        let Some(next) = self.waiting.pop_front_if(|_| !self.output_full) else { return false };
        (self.output, self.output_full) = (next, true);
        true
    }

    /// Port 60h.
    pub fn read_data(&mut self) -> u8 {
        self.output_full = false;
        self.output.0
    }

    /// Port 64h.
    pub fn read_status(&self) -> u8 {
        const READY_AND_UNLOCKED: u8 = 0x14;
        READY_AND_UNLOCKED | u8::from(self.output_full)
    }

    /// The layout's character for `code`, if that is the byte at port 60h.
    pub fn character_for(&self, code: u8) -> Option<u8> {
        self.output.1.filter(|_| self.output.0 == code)
    }
}
