//! A game on the emulated PC: its files, its start-up, its keys and scripts.
//!
//! All policy lives here, above the machine. The engine's memory is only read, but for a random
//! seed that the user asks for.
//!
//! ```no_run
//! use zztbox_dos::{Config, Profile};
//! use zztbox_game::opening::{Choices, Plan, Source};
//! use zztbox_game::script;
//! use zztbox_roms::{FONTS, Store, data_folder};
//!
//! let source = Source::open("TOWN.ZZT".as_ref(), &data_folder()?)?;
//! let plan = Plan::new(&source, &Choices::default(), &Store::in_data_folder()?)?;
//! let mut game = plan.start(&Config::new(Profile::Modern, FONTS));
//! let mut player = script::Player::start(&mut game, |_effect| {})?;
//! for step in script::parse("play; right 3")? {
//!     player.perform(&step.action)?;
//! }
//! print!("{}", game.machine().screen().text());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod fault;
pub mod files;
mod game;
mod keys;
pub mod opening;
pub mod probe;
pub mod script;
mod startup;
pub mod state;
mod stroke;
mod text;
mod world_file;

pub use fault::{Cause, Fault, Site};
pub use game::{Event, Game, Press, Rest, Rules};
pub use keys::Keys;
pub use stroke::{Modifiers, Stroke};
pub use text::TextDecoder;
