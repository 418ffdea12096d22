//! From whatever the user has to a game that runs as its author meant.
//!
//! A [`Source`] is the files. A [`Plan`] is what is chosen among them: the world, the engine, and
//! the looks. Anything in [`Choices`] overrides what would be found.

mod batch;
mod engine;
mod looks;
mod parcel;
mod placed;
mod plan;
mod shelf;
mod source;
mod trial;
mod world;

use zztbox_roms::catalogue::Family;

use crate::files::FileError;
pub use looks::read_palette;
pub use parcel::Parcel;
pub use placed::Start;
pub use plan::{Plan, Warm};
pub use source::Source;

/// Files are named as they are in the game, or by a path of the host's.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// Also the name of an installed engine.
    pub engine: Option<String>,
    pub world: Option<String>,
    pub board: Option<u16>,
    /// The board takes the title board's place, and is not where a game starts.
    pub as_title: bool,
    /// The text of a map or a layout file, and what to call it.
    pub layout: Option<(String, String)>,
    /// For these three, [`NONE`] turns off what would be found.
    pub font: Option<String>,
    pub palette: Option<String>,
    pub before: Vec<String>,
    /// More for the engine's command line, in ASCII.
    pub arguments: Vec<String>,
    pub blinks: Option<bool>,
}

/// What follows an engine's name on a command line: the world, if any, and the switches.
pub fn split_arguments(arguments: &str) -> (Option<String>, Vec<String>) {
    let (switches, worlds): (Vec<_>, Vec<_>) =
        arguments.split_whitespace().map(String::from).partition(|word| word.starts_with('/'));
    (worlds.into_iter().next(), switches)
}

pub const NONE: &str = "none";

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Package(#[from] zztbox_roms::Error),
    #[error("{subject}: {cause}")]
    Unusable { subject: String, cause: String },
    #[error("no engine for {} is installed; run `zztbox engine get {}`, or `zztbox engine add PATH`", .0.original().title, .0.original().name)]
    NeedsEngine(Family),
}

impl OpenError {
    fn unusable(subject: impl ToString, cause: impl ToString) -> Self {
        Self::Unusable { subject: subject.to_string(), cause: cause.to_string() }
    }
}
