//! How a DOS call can fail or be put off.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::drive::Need;
use crate::rom::Routine;

/// DOS's own codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[borsh(use_discriminant = true)]
pub enum DosError {
    InvalidFunction = 0x01,
    FileNotFound = 0x02,
    PathNotFound = 0x03,
    TooManyOpenFiles = 0x04,
    AccessDenied = 0x05,
    InvalidHandle = 0x06,
    ArenaDestroyed = 0x07,
    InsufficientMemory = 0x08,
    InvalidBlock = 0x09,
    InvalidEnvironment = 0x0A,
    InvalidFormat = 0x0B,
    InvalidAccess = 0x0C,
    InvalidDrive = 0x0F,
    CurrentDirectory = 0x10,
    NoMoreFiles = 0x12,
    FileExists = 0x50,
}

impl DosError {
    /// The class, suggested action and locus that function 59h gives.
    pub fn classify(self) -> [u8; 3] {
        use DosError::*;
        match self {
            FileNotFound | PathNotFound | InvalidDrive | NoMoreFiles => [0x08, 0x03, 0x02],
            AccessDenied | CurrentDirectory => [0x03, 0x03, 0x02],
            FileExists => [0x0C, 0x03, 0x02],
            TooManyOpenFiles => [0x01, 0x04, 0x01],
            InsufficientMemory => [0x01, 0x04, 0x05],
            ArenaDestroyed => [0x07, 0x05, 0x05],
            InvalidBlock | InvalidEnvironment => [0x07, 0x04, 0x05],
            InvalidFormat => [0x09, 0x03, 0x01],
            InvalidFunction | InvalidHandle | InvalidAccess => [0x07, 0x04, 0x01],
        }
    }
}

/// After either kind of wait, the call starts again from the top. So a call changes nothing that
/// it would then repeat until it has all that it needs.
#[derive(Debug)]
pub enum Failure {
    Error(DosError),
    WaitsForHost(Need),
    WaitsForRom(Routine),
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<DosError> for Failure {
    fn from(error: DosError) -> Self {
        Self::Error(error)
    }
}

impl From<Need> for Failure {
    fn from(need: Need) -> Self {
        Self::WaitsForHost(need)
    }
}

/// Fails with `error` unless `condition` holds.
pub fn require(condition: bool, error: DosError) -> Outcome {
    if condition { Ok(()) } else { Err(error.into()) }
}
