//! ZZT on the emulated PC, for other programs to use. This is a whole host:
//!
//! ```no_run
//! use std::time::{Duration, Instant};
//!
//! use zztbox_game::opening::{Choices, Plan, Source};
//! use zztbox_game::*;
//! # fn pressed_keys() -> Vec<Stroke> { Vec::new() }
//! # fn draw(_: usize, _: &[[u8; 3]]) {}
//! # fn play(_: &[i16]) {}
//!
//! let source = Source::open("TOWN.ZZT".as_ref(), &data_folder()?)?;
//! let plan = Plan::new(&source, &Choices::default(), &Store::in_data_folder()?)?;
//! let mut game = plan.start(&Config::new(Profile::Modern, FONTS));
//! let (start, mut synth) = (Instant::now(), Synth::new(48_000.0, Time::ZERO));
//! loop {
//!     pressed_keys().into_iter().for_each(|stroke| game.keys.tap(stroke));
//!     match game.run(start.elapsed().into()) {
//!         Event::TimeReached => {
//!             let picture = game.machine().screen().picture();
//!             draw(picture.width, &picture.pixels);
//!             let mut samples = Vec::new();
//!             synth.render(&game.take_sound(), game.machine().now(), &mut samples);
//!             play(&samples);
//!             std::thread::sleep(Duration::from_millis(10));
//!         }
//!         // Without this, saved games last only as long as `game`.
//!         Event::Effect(Effect::Drive(change)) => _ = game.write_back(&change)?,
//!         Event::Ended(_) => break,
//!         _ => {}
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`script::Player`] plays by steps instead of by the clock, [`Game::state`] reads the engine's
//! variables, and [`Game::seek`] goes to any moment of a [`recording`]. The examples `bot` and
//! `port` use the first two.
//!
//! All policy lives here, above the machine. The engine's memory is only read, but for a random
//! seed that the user asks for.

pub mod clock;
mod fault;
pub mod files;
mod game;
pub mod host;
mod keys;
pub mod opening;
pub mod pc;
pub mod probe;
pub mod recording;
pub mod script;
mod startup;
pub mod state;
mod stroke;
mod text;
mod world_file;

pub use fault::{Cause, Fault, Site};
pub use game::{Event, Game, Press, Rest, Rules};
pub use keys::Keys;
pub use startup::Controller;
pub use stroke::{Modifiers, Stroke};
pub use text::TextDecoder;
// What a host needs of the crates below.
pub use zztbox_devices::keyboard::Key;
pub use zztbox_devices::{Synth, Time};
pub use zztbox_dos::{Config, Effect, Profile};
pub use zztbox_roms::{Engines, FONTS, Store, data_folder};
