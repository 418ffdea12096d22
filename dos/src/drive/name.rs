//! DOS's names and paths.

use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use codepage_437::{CP437_CONTROL, ToCp437};

const STEM: usize = 8;
const FORBIDDEN: &[u8] = b"\"*+,./:;<=>?[\\]|";

/// An 8.3 name in upper case, padded with spaces as in a directory entry. It cannot hold a
/// separator or a control character, and cannot be `.` or `..`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct Name([u8; 11]);

/// A [`Name`] in which `?` matches anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct Pattern(pub(crate) [u8; 11]);

impl Name {
    /// Parses as DOS does, which cuts each part to its length.
    pub fn parse(text: &[u8]) -> Option<Self> {
        Self::from_padded(Pattern::parse(text)?.0)
    }

    pub fn from_parts(stem: &[u8], extension: &[u8]) -> Option<Self> {
        Self::parse(&[stem, extension].join(&b'.'))
    }

    pub(crate) fn from_padded(padded: [u8; 11]) -> Option<Self> {
        (padded[0] != b' ' && padded.iter().all(|&byte| Self::allows(byte))).then_some(Self(padded))
    }

    pub fn allows(byte: u8) -> bool {
        byte >= b' ' && byte != 0x7F && !FORBIDDEN.contains(&byte)
    }

    pub(crate) fn padded(&self) -> &[u8; 11] {
        &self.0
    }

    pub fn stem(&self) -> &[u8] {
        self.0[..STEM].trim_ascii_end()
    }

    pub fn extension(&self) -> &[u8] {
        self.0[STEM..].trim_ascii_end()
    }

    /// `None` if the extension is not a valid one.
    pub fn with_extension(self, extension: &[u8]) -> Option<Self> {
        Self::from_parts(self.stem(), extension)
    }

    /// As `STEM.EXT`, in code page 437.
    pub fn to_bytes(self) -> Vec<u8> {
        match self.extension() {
            [] => self.stem().to_vec(),
            extension => [self.stem(), extension].join(&b'.'),
        }
    }
}

impl From<Name> for Pattern {
    fn from(name: Name) -> Self {
        Self(name.0)
    }
}

impl Pattern {
    pub const ALL: Self = Self([b'?'; 11]);

    /// The only one that it matches, if it has no `?`.
    pub fn name(self) -> Option<Name> {
        Name::from_padded(self.0)
    }

    pub fn admits(self, name: Name) -> bool {
        self.matches(&name.0)
    }

    /// As `STEM????.EXT`, in code page 437.
    pub fn to_bytes(self) -> Vec<u8> {
        Name(self.0).to_bytes()
    }

    pub fn parse(text: &[u8]) -> Option<Self> {
        let mut parts = text.splitn(2, |&byte| byte == b'.');
        let mut padded = [b' '; 11];
        let (stem, extension) = padded.split_at_mut(STEM);
        for (field, part) in [stem, extension].into_iter().zip(&mut parts) {
            if !part.iter().all(|&byte| Name::allows(byte) || b"*?".contains(&byte)) {
                return None;
            }
            field.iter_mut().zip(part).for_each(|(slot, byte)| *slot = byte.to_ascii_uppercase());
            if let Some(star) = field.iter().position(|&byte| byte == b'*') {
                field[star..].fill(b'?');
            }
        }
        Some(Self(padded))
    }

    pub(crate) fn matches(&self, padded: &[u8; 11]) -> bool {
        self.0.iter().zip(padded).all(|(&wanted, &actual)| wanted == b'?' || wanted == actual)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            &self.to_bytes().into_iter().map(|byte| CP437_CONTROL.decode(byte)).collect::<String>(),
        )
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A place on drive C, from its root. Being made of [`Name`]s, it cannot lead anywhere else.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
pub struct Path(Vec<Name>);

impl Path {
    pub const ROOT: Self = Self(Vec::new());

    pub fn names(&self) -> &[Name] {
        &self.0
    }

    pub fn join(&self, name: Name) -> Self {
        Self([&self.0[..], &[name]].concat())
    }

    /// `None` for the root.
    pub fn name(&self) -> Option<Name> {
        self.0.last().copied()
    }

    /// The directory and the last name; `None` for the root.
    pub fn split(&self) -> Option<(Self, Name)> {
        self.0.split_last().map(|(&name, parent)| (Self(parent.to_vec()), name))
    }

    /// This path as it is after `from` has been renamed, if it is `from` or lies under it.
    pub fn moved(&self, from: &Self, to: &Self) -> Option<Self> {
        self.0.strip_prefix(&from.0[..]).map(|rest| Self([&to.0[..], rest].concat()))
    }

    /// Follows a path as a program writes it, from this directory.
    pub fn resolve(&self, text: &[u8]) -> Option<Self> {
        let text = match text {
            [b'C' | b'c', b':', rest @ ..] => rest,
            _ => text,
        };
        let mut names =
            if text.first().is_some_and(is_separator) { Vec::new() } else { self.0.clone() };
        for part in text.split(is_separator) {
            match part {
                b"" | b"." => {}
                b".." => _ = names.pop()?,
                _ => names.push(Name::parse(part)?),
            }
        }
        Some(Self(names))
    }

    /// As `DIR\NAME.EXT`, with no drive or leading backslash.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().map(|name| name.to_bytes()).collect::<Vec<_>>().join(&b'\\')
    }

    /// As `C:\DIR\NAME.EXT`, ended with a zero.
    pub(crate) fn to_full_string(&self) -> Vec<u8> {
        [b"C:\\", &self.to_bytes()[..], b"\0"].concat()
    }
}

impl std::str::FromStr for Path {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = text.to_cp437(&CP437_CONTROL).ok();
        bytes.and_then(|bytes| Self::ROOT.resolve(&bytes)).ok_or(format!("{text:?} is no DOS path"))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Name::to_string).collect::<Vec<_>>().join("\\"))
    }
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b'\\' | b'/')
}

/// The directory part of a written path, and its last name.
pub(crate) fn split_written(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(
        text.iter()
            .rposition(|byte| is_separator(byte) || *byte == b':')
            .map_or(0, |last| last + 1),
    )
}
