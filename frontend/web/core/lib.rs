//! The core of the browser's player. A [`Cabinet`] opens files, and gives a [`Session`].

mod cabinet;
mod controls;
mod files;
mod keyboard;
mod replay;
mod saves;
mod session;
mod view;

pub use cabinet::Cabinet;
pub use session::Session;
