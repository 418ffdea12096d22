//! Recordings: a machine, and all that ever reached it. `docs/recording-format.md` is the
//! specification.

mod lines;
mod reader;
mod survey;
mod writer;

use zztbox_devices::Time;
use zztbox_dos::drive::Supply;
use zztbox_dos::{Config, Input};
use zztbox_roms::catalogue::{self, Family};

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
    /// In order.
    pub events: Vec<(Time, Recorded)>,
    pub end: Time,
    /// Its file stops short, as after a crash.
    pub is_truncated: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("this run is past the limit of 4 million events; save in the game itself, and start again")]
pub struct TooLong;

impl Recording {
    /// A state that could not be loaded must not replace one that can.
    pub fn to_state(&self) -> Result<Vec<u8>, TooLong> {
        (self.events.len() <= reader::MOST_EVENTS).then(|| to_bytes(self)).ok_or(TooLong)
    }

    /// A file that its machine has read. A game may bring a catalogued engine that is not installed.
    pub fn file(&self, sha256: &str) -> Option<Vec<u8>> {
        self.events.iter().find_map(|(_, event)| match event {
            Recorded::Input(Input::Supply(Supply::Contents(_, Some(contents)))) => {
                (catalogue::sha256(contents) == sha256).then(|| contents.to_vec())
            }
            _ => None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recorded {
    Input(Input),
    Checksum(u64),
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
    let event = (Time::ZERO, Recorded::Checksum(0));
    let mut recording = Recording {
        config: Config::new(zztbox_dos::Profile::Modern, zztbox_roms::FONTS),
        family: Family::Zzt,
        events: vec![event.clone()],
        end: Time::ZERO,
        is_truncated: false,
    };
    assert!(read(&recording.to_state().unwrap()[..], |_| None).is_ok());
    recording.events.resize(reader::MOST_EVENTS + 1, event);
    assert!(recording.to_state().is_err());
}
