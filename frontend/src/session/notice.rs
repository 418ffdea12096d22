//! A message over the bottom of the picture.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use zztbox_devices::video::Picture;

use super::frame::{COLUMNS, Overlay};
use crate::report;

const NEWS: u8 = 0x70;
const TROUBLE: u8 = 0x4F;

pub struct Notice {
    text: String,
    attribute: u8,
    until: Option<Instant>,
    pub picture: Option<Arc<Picture>>,
}

impl Notice {
    /// Stays until it is replaced.
    pub fn progress(text: impl Display) -> Self {
        Self { text: report::one_line(text), attribute: NEWS, until: None, picture: None }
    }

    /// Confirms what the player has just done.
    pub fn brief(text: impl Display) -> Self {
        Self::progress(text).lasting(2)
    }

    pub fn news(text: impl Display) -> Self {
        Self::progress(text).lasting(6)
    }

    /// Stays long enough that a player busy elsewhere on the screen cannot miss it.
    pub fn trouble(text: impl Display) -> Self {
        Self { attribute: TROUBLE, ..Self::progress(text).lasting(30) }
    }

    fn lasting(self, seconds: u64) -> Self {
        Self { until: Some(Instant::now() + Duration::from_secs(seconds)), ..self }
    }

    pub fn has_expired(&self) -> bool {
        self.until.is_some_and(|until| Instant::now() > until)
    }

    /// Just above the row `below`.
    pub fn draw(&self, overlay: &mut Overlay, below: usize) {
        let options = textwrap::Options::new(COLUMNS).initial_indent(" ").subsequent_indent(" ");
        for (row, line) in (0..below).rev().zip(textwrap::wrap(&self.text, options).iter().rev()) {
            overlay.write((0, row), COLUMNS, self.attribute, line);
        }
    }
}
