//! The PC that a user asks for.

use serde::Deserialize;
use zztbox_devices::{Time, video};
use zztbox_dos::{Config, Profile};
use zztbox_roms::FONTS;

const MOST_EMS_MB: u16 = 256;
const EMS_PAGES_PER_MB: u16 = 64;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Machine {
    /// Fast, with 736 KB and EMS
    Modern,
    /// A 386's speed, with the memory of bare MS-DOS 6.22
    Dos,
    /// The speed of an 8088, with a strict 8086 and a CGA
    Xt,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Adapter {
    Mda,
    Cga,
    Ega,
    Vga,
}

/// `None` leaves what the machine's profile has.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Pc {
    pub machine: Option<Machine>,
    pub adapter: Option<Adapter>,
    /// In KB.
    pub memory: Option<u16>,
    /// In MB.
    pub ems: Option<u16>,
    /// In millions of instructions a second.
    pub speed: Option<f64>,
}

impl Pc {
    pub fn config(self) -> Result<Config, String> {
        let profile = match self.machine {
            None | Some(Machine::Modern) => Profile::Modern,
            Some(Machine::Dos) => Profile::Dos,
            Some(Machine::Xt) => Profile::Xt,
        };
        let mut config = Config::new(profile, FONTS);
        config.adapter = self.adapter.map_or(config.adapter, |adapter| match adapter {
            Adapter::Mda => video::Model::Mda,
            Adapter::Cga => video::Model::Cga,
            Adapter::Ega => video::Model::Ega,
            Adapter::Vga => video::Model::Vga,
        });
        if let Some(memory) = self.memory {
            if !Config::MEMORY_RANGE.contains(&memory) {
                return Err(format!("memory: {memory} is not from 64 to 736 KB"));
            }
            config.memory_kb = memory;
        }
        if let Some(ems) = self.ems {
            if ems > MOST_EMS_MB {
                return Err(format!("ems: {ems} is more than {MOST_EMS_MB} MB"));
            }
            config.expanded_pages = ems * EMS_PAGES_PER_MB;
        }
        if let Some(speed) = self.speed {
            if !(0.01..=200.0).contains(&speed) {
                return Err(format!(
                    "speed: {speed} is not from 0.01 to 200 million instructions a second"
                ));
            }
            config.instruction_time = Time((Time::SECOND.0 as f64 / (speed * 1e6)).round() as u64);
        }
        Ok(config)
    }
}
