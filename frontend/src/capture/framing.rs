//! How much of the screen a picture has, and at what size.

use clap::{Args, ValueEnum};
use zztbox_devices::video::Screen;
use zztbox_roms::catalogue::Family;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Crop {
    /// The whole screen
    None,
    /// Without the sidebar, as the Museum of ZZT shows games
    Board,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Framing {
    /// Pixels for each of the PC's [default: 2 for video, otherwise 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    pub scale: Option<u8>,
    /// Make pixels as tall as a 4:3 monitor did
    #[arg(long)]
    pub aspect: bool,
    /// What to leave out [default: board for a shot, otherwise none]
    #[arg(long, value_enum)]
    pub crop: Option<Crop>,
}

impl Framing {
    pub fn cropped(&self, screen: Screen, family: Family) -> Screen {
        let columns = screen.columns;
        match (self.crop, family) {
            (Some(Crop::Board), Family::Zzt) => screen.cropped(0..(columns * 3).div_ceil(4)),
            (Some(Crop::Board), Family::SuperZzt) => screen.cropped(columns * 3 / 10..columns),
            _ => screen,
        }
    }

    /// Whatever its lines, a whole screen of 640 dots filled a monitor's 480.
    pub fn size(&self, (width, height): (usize, usize), usual_scale: u8) -> (usize, usize) {
        let scale = usize::from(self.scale.unwrap_or(usual_scale));
        (width * scale, if self.aspect { 480 } else { height } * scale)
    }
}
