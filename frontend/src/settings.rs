//! What can be chosen for a game, on the command line or in its settings file.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use zztbox_dos::Config;
use zztbox_game::opening::Choices;
use zztbox_game::pc::{Adapter, Machine, Pc};
use zztbox_game::script::choices;

use crate::text_file;

#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// An installed engine, or the path of one [default: the game's own, or the usual one]
    #[arg(long, value_name = "NAME|PATH")]
    pub engine: Option<String>,
    /// Which of a zip's or a folder's worlds to play
    #[arg(long, value_name = "NAME")]
    pub world: Option<String>,
    /// A .CHR file, or `none`
    #[arg(long, value_name = "FILE")]
    pub font: Option<String>,
    /// A .PAL or .PLD file, or `none`
    #[arg(long, value_name = "FILE")]
    pub palette: Option<String>,
    /// A DOS program to run before the engine, with its arguments, or `none`; can be repeated
    #[arg(long, value_name = "COMMAND")]
    pub before: Vec<String>,
    /// Whether text blinks, or has bright backgrounds instead
    #[arg(long, value_name = "on|off", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub blink: Option<bool>,
    /// The file's `[pc]` table. The command line has these options beside the others.
    #[arg(skip)]
    pub pc: PcSettings,
}

#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PcSettings {
    /// The PC to emulate [default: modern]
    #[arg(long, value_enum, ignore_case = true, value_name = "PROFILE")]
    #[serde(deserialize_with = "in_any_case")]
    pub machine: Option<Machine>,
    /// Its video adapter
    #[arg(long, value_enum, ignore_case = true)]
    #[serde(deserialize_with = "in_any_case")]
    adapter: Option<Adapter>,
    /// Its conventional memory, from 64 to 736
    #[arg(long, value_name = "KB")]
    pub memory: Option<u16>,
    /// Its expanded memory, from 0 to 256
    #[arg(long, value_name = "MB")]
    pub ems: Option<u16>,
    /// Its speed, in millions of instructions a second, from 0.01 to 200
    #[arg(long, value_name = "MIPS")]
    speed: Option<f64>,
}

impl Settings {
    /// No file is the same as an empty one.
    pub fn read(path: &Path) -> Result<Self> {
        let parse = |text: String| {
            let settings: Self = toml::from_str(&text).map_err(|error| {
                anyhow!("line {}: {}", text_file::line_at(&text, error.span()), error.message())
            })?;
            settings.pc.config().map(|_| settings)
        };
        text_file::read_toml(path).and_then(parse).with_context(|| path.display().to_string())
    }

    /// Each option's name, and its value as it was given.
    pub fn given(&self) -> Vec<(&'static str, Option<String>)> {
        let Self { engine, world, font, palette, before, blink, pc: _ } = self.clone();
        let blink = blink.map(|blink| blink.to_string());
        let single = [
            ("engine", engine),
            ("world", world),
            ("font", font),
            ("palette", palette),
            ("blink", blink),
        ];
        single
            .into_iter()
            .chain(before.into_iter().map(|command| ("before", Some(command))))
            .collect()
    }

    /// These, with the file's where they say nothing.
    pub fn choices(self, file: Self) -> Choices {
        Choices {
            engine: self.engine.or(file.engine),
            world: self.world.or(file.world),
            font: self.font.or(file.font),
            palette: self.palette.or(file.palette),
            before: if self.before.is_empty() { file.before } else { self.before },
            blinks: self.blink.or(file.blink),
            ..Choices::default()
        }
    }
}

fn in_any_case<'de, T: ValueEnum, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    let word = String::deserialize(from)?.trim().to_lowercase();
    let names = Vec::from_iter(T::value_variants().iter().cloned().map(spelling));
    let unknown = |_| {
        D::Error::custom(format!(
            "`{word}` is unknown; {}",
            choices(&word, names.iter().map(String::as_str))
        ))
    };
    T::from_str(&word, true).map(Some).map_err(unknown)
}

pub fn spelling(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

impl PcSettings {
    /// Each option's name, and its value as it was given.
    pub fn given(&self) -> [(&'static str, Option<String>); 5] {
        let Self { machine, adapter, memory, ems, speed } = *self;
        [
            ("machine", machine.map(spelling)),
            ("adapter", adapter.map(spelling)),
            ("memory", memory.map(|memory| memory.to_string())),
            ("ems", ems.map(|ems| ems.to_string())),
            ("speed", speed.map(|speed| speed.to_string())),
        ]
    }

    pub fn or(&self, other: &Self) -> Self {
        Self {
            machine: self.machine.or(other.machine),
            adapter: self.adapter.or(other.adapter),
            memory: self.memory.or(other.memory),
            ems: self.ems.or(other.ems),
            speed: self.speed.or(other.speed),
        }
    }

    pub fn config(&self) -> Result<Config> {
        let Self { machine, adapter, memory, ems, speed } = *self;
        Pc { machine, adapter, memory, ems, speed }.config().map_err(anyhow::Error::msg)
    }
}
