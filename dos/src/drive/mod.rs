//! Drive C, as a value. It starts empty: the machine stops to ask for the entries and
//! the contents that the guest looks at, and no others, and tells of each [`Change`].

mod name;
mod tree;

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use jiff::civil::{DateTime, datetime};

pub(crate) use name::split_written;
pub use name::{Name, Path, Pattern};
pub use tree::Drive;

/// Bytes that a guest can add to the drive, and the size of the largest file that it can open.
pub const CAPACITY: u32 = 256 << 20;
pub(crate) const CLUSTER: u32 = 8192;

pub(crate) mod attribute {
    pub const READ_ONLY: u8 = 0x01;
    pub const HIDDEN: u8 = 0x02;
    pub const SYSTEM: u8 = 0x04;
    pub const VOLUME_LABEL: u8 = 0x08;
    pub const DIRECTORY: u8 = 0x10;
    pub const ARCHIVE: u8 = 0x20;
    pub const DEVICE: u8 = 0x40;
    pub const CHANGEABLE: u8 = READ_ONLY | HIDDEN | SYSTEM | ARCHIVE;
}

/// A file's bytes, shared between snapshots and with the host until one of them writes.
pub type Contents = Arc<Vec<u8>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    /// Those in a directory whose names match.
    Entries(Path, Pattern),
    Contents(Path),
}

/// The answer to a [`Need`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Supply {
    Entries(Path, Pattern, Vec<(Name, Entry)>),
    /// `None` if the file cannot be read, which the guest sees as "access denied".
    Contents(Path, Option<Contents>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// A file was closed after being written. It is `abandoned` if DOS had to close it for a
    /// program that failed, so it may be only half written.
    Written {
        path: Path,
        contents: Contents,
        abandoned: bool,
    },
    Removed(Path),
    /// A file comes with its contents, for a host that had it only in memory.
    Renamed {
        from: Path,
        to: Path,
        contents: Option<Contents>,
    },
    DirectoryMade(Path),
    DirectoryRemoved(Path),
}

/// A date and time as a directory entry holds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct Stamp {
    pub date: u16,
    pub time: u16,
}

impl Stamp {
    pub const EARLIEST: Self = Self { date: 0x21, time: 0 };
}

impl From<DateTime> for Stamp {
    fn from(moment: DateTime) -> Self {
        let moment =
            moment.clamp(datetime(1980, 1, 1, 0, 0, 0, 0), datetime(2099, 12, 31, 23, 59, 59, 0));
        Self {
            date: ((moment.year() - 1980) as u16) << 9
                | (moment.month() as u16) << 5
                | moment.day() as u16,
            time: (moment.hour() as u16) << 11
                | (moment.minute() as u16) << 5
                | (moment.second() as u16 / 2),
        }
    }
}

/// What a listing says of a file or directory.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Entry {
    pub(crate) attributes: u8,
    pub stamp: Stamp,
    body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
enum Body {
    NotAskedFor { size: u32 },
    Unreadable { size: u32 },
    Present(Contents),
}

impl Entry {
    pub fn file(size: u64, stamp: Stamp) -> Self {
        let body = Body::NotAskedFor { size: size.try_into().unwrap_or(u32::MAX) };
        Self { attributes: attribute::ARCHIVE, stamp, body }
    }

    pub fn directory(stamp: Stamp) -> Self {
        Self { attributes: attribute::DIRECTORY, stamp, body: Body::Unreadable { size: 0 } }
    }

    pub(crate) fn device() -> Self {
        Self { attributes: attribute::DEVICE, ..Self::directory(Stamp::EARLIEST) }
    }

    pub(crate) fn empty_file(attributes: u8, stamp: Stamp) -> Self {
        Self {
            attributes: attributes | attribute::ARCHIVE,
            stamp,
            body: Body::Present(Contents::default()),
        }
    }

    pub fn is_directory(&self) -> bool {
        self.attributes & attribute::DIRECTORY != 0
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.attributes & (attribute::DIRECTORY | attribute::READ_ONLY) == 0
    }

    pub fn size(&self) -> u32 {
        match &self.body {
            Body::NotAskedFor { size } | Body::Unreadable { size } => *size,
            Body::Present(contents) => contents.len() as u32,
        }
    }

    /// The room that it takes in the host's memory, as far as a guest can make that grow.
    fn footprint(&self) -> i64 {
        i64::from(CLUSTER) + i64::from(self.size())
    }
}
