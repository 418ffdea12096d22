//! Recordings: a machine, and all that ever reached it. `docs/recording-format.md` is the
//! specification.

mod lines;
mod log;
mod reader;
mod spool;
mod survey;
mod writer;

use zztbox_devices::Time;
use zztbox_dos::Config;
use zztbox_roms::catalogue::{self, Family, Known};

pub(crate) use log::Place;
pub use log::{Log, Recorded};
pub use reader::{BadRecording, MARK, read};
pub use survey::{Split, Survey};
pub use writer::{Writer, to_bytes};

/// Between checksums. A reader refuses twice this, so nobody can claim a length that they have not
/// run.
pub(crate) const CHECKSUM_PERIOD: Time = Time::from_millis(5000);

#[derive(Clone)]
pub struct Recording {
    pub config: Config,
    pub family: Family,
    pub events: Log,
    pub end: Time,
    /// Its file stops short, as after a crash.
    pub is_truncated: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}; save in the game itself, and start again")]
pub struct Unloadable(BadRecording);

impl Recording {
    /// A state that could not be loaded must not replace one that can.
    pub fn to_state(&self) -> Result<Vec<u8>, Unloadable> {
        let bytes = to_bytes(self);
        read(&bytes[..], |sha256| self.file(sha256)).map_err(Unloadable)?;
        Ok(bytes)
    }

    /// A file that its machine has read. A game may bring a catalogued engine that is not installed.
    pub fn file(&self, sha256: &str) -> Option<Vec<u8>> {
        let file = self.events.files().find(|contents| catalogue::sha256(contents) == sha256);
        file.map(|contents| contents.to_vec())
    }

    /// The catalogued engine that it names, and does not hold.
    pub fn engine(&self) -> Option<&'static Known> {
        self.events.files().find_map(|contents| catalogue::identify(contents))
    }
}

/// How a replay can go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Departure {
    #[error("the machine's state is not the recorded one")]
    Checksum,
    #[error("an event falls inside an instruction")]
    Timing,
    #[error("the program asks for a file that was not recorded")]
    File,
    #[error("the program ends before the recording does")]
    Ending,
}

#[test]
fn a_run_that_a_reader_would_refuse_is_no_state() {
    let mut recording = Recording {
        config: Config::new(zztbox_dos::Profile::Modern, zztbox_roms::FONTS),
        family: Family::Zzt,
        events: Log::default(),
        end: Time::ZERO,
        is_truncated: false,
    };
    recording.events.push(Time::ZERO, Recorded::Checksum(0));
    assert!(recording.to_state().is_ok());
    (0..reader::MOST_EVENTS).for_each(|_| recording.events.push(Time::ZERO, Recorded::Checksum(0)));
    assert!(recording.to_state().unwrap_err().to_string().contains("4 million events"));
}
