//! The player's settings, in one TOML file. A change rewrites only its own line.

mod reading;
mod table;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, Table, Value};
use zztbox_game::Stroke;
use zztbox_game::files::replace;
use zztbox_game::host::{Blink, Look, Style};
use zztbox_roms::data_folder;

pub use table::{Action, HOTKEYS, SETTINGS, Setting, Values};

use crate::text_file;

const MOST_RECENT: usize = 12;

type Chosen = BTreeMap<Setting, u16>;

#[derive(Default)]
pub struct Preferences {
    path: PathBuf,
    for_all: Chosen,
    /// By the world's name, in lower case.
    for_games: BTreeMap<String, Chosen>,
    /// From the command line, for this run only.
    for_now: Chosen,
    game: Option<String>,
    /// In the order of [`HOTKEYS`].
    keys: Vec<Vec<Stroke>>,
    pub recent: Vec<PathBuf>,
    pub window_size: Option<[u32; 2]>,
}

impl Preferences {
    /// No file is the same as an empty one.
    pub fn load() -> Result<Self> {
        let path = data_folder()?.join("settings.toml");
        let read = || reading::parse(&text_file::read_toml(&path)?);
        Ok(Self { path: path.clone(), ..read().with_context(|| path.display().to_string())? })
    }

    pub fn choose_game(&mut self, name: Option<&str>) {
        self.game = name.map(str::to_lowercase);
    }

    pub fn get(&self, setting: Setting) -> u16 {
        let for_game = self.game.as_ref().and_then(|game| self.for_games.get(game));
        let layers = [Some(&self.for_now), for_game, Some(&self.for_all)];
        layers
            .into_iter()
            .flatten()
            .find_map(|chosen| chosen.get(&setting).copied())
            .unwrap_or(setting.row().default)
    }

    pub fn word(&self, setting: Setting) -> &'static str {
        match setting.row().values {
            Values::Words(words) => words[usize::from(self.get(setting))],
            Values::Numbers(..) => "",
        }
    }

    pub fn style(&self) -> Style {
        let look = match self.word(Setting::Look) {
            "cga" => Look::Cga,
            "ega" => Look::Ega,
            "vga" => Look::Vga,
            _ => Look::Auto,
        };
        let blink = match self.word(Setting::Blink) {
            "steady" => Blink::Steady,
            "bright" => Blink::Bright,
            _ => Blink::On,
        };
        Style { look, blink, monitor_colors: self.word(Setting::Palette) == "monitor" }
    }

    pub fn set_for_now(&mut self, setting: Setting, value: u16) {
        self.for_now.insert(setting, value);
    }

    pub fn set(&mut self, setting: Setting, value: u16) -> Result<()> {
        let row = setting.row();
        self.for_now.remove(&setting);
        let has_own = |game: &String| {
            self.for_games.get(game).is_some_and(|chosen| chosen.contains_key(&setting))
        };
        let game = self.game.clone().filter(|game| row.is_per_game || has_own(game));
        let chosen =
            game.clone().map_or(&mut self.for_all, |game| self.for_games.entry(game).or_default());
        chosen.insert(setting, value);
        let value = match row.values {
            Values::Words(words) => Value::from(words[usize::from(value)]),
            Values::Numbers(..) => Value::from(i64::from(value)),
        };
        match &game {
            Some(game) => self.store(&["games", game], row.name, value),
            None => self.store(&[], row.name, value),
        }
    }

    pub fn action_of(&self, stroke: Stroke) -> Option<Action> {
        let is_it = |bound: &Stroke| (bound.key, bound.modifiers) == (stroke.key, stroke.modifiers);
        HOTKEYS
            .iter()
            .zip(&self.keys)
            .find(|(_, bound)| bound.iter().any(is_it))
            .map(|(hotkey, _)| hotkey.action)
    }

    /// Such as `Alt+S`.
    pub fn key_name(&self, action: Action) -> String {
        let capital = |part: &str| {
            part[..part.ceil_char_boundary(1)].to_uppercase() + &part[part.ceil_char_boundary(1)..]
        };
        let name =
            |stroke: &Stroke| Vec::from_iter(stroke.to_string().split('+').map(capital)).join("+");
        self.keys[action as usize].first().map_or("none".into(), name)
    }

    /// Any other action loses that key.
    pub fn bind(&mut self, action: Action, stroke: Stroke) -> Result<()> {
        let loser = self.action_of(stroke).filter(|&other| other != action);
        self.keys.iter_mut().for_each(|keys| {
            keys.retain(|key| (key.key, key.modifiers) != (stroke.key, stroke.modifiers))
        });
        self.keys[action as usize] = vec![stroke];
        loser.into_iter().chain([action]).try_for_each(|action| {
            let names = Array::from_iter(self.keys[action as usize].iter().map(Stroke::to_string));
            self.store(&["keys"], HOTKEYS[action as usize].name, names.into())
        })
    }

    pub fn add_recent(&mut self, game: PathBuf) -> Result<()> {
        if self.recent.first() == Some(&game) {
            return Ok(());
        }
        self.recent.retain(|other| *other != game);
        self.recent.insert(0, game);
        self.recent.truncate(MOST_RECENT);
        self.store(
            &[],
            "recent",
            Array::from_iter(self.recent.iter().filter_map(|path| path.to_str())).into(),
        )
    }

    pub fn set_window_size(&mut self, size: [u32; 2]) -> Result<()> {
        if self.window_size.replace(size) == Some(size) {
            return Ok(());
        }
        self.store(&[], "window", Array::from_iter(size.map(i64::from)).into())
    }

    /// The file is read again, since the user or another copy may have changed it. One that cannot
    /// be read is left alone.
    fn store(&self, tables: &[&str], name: &str, mut value: Value) -> Result<()> {
        let store = || {
            let text = text_file::read_toml(&self.path)?;
            reading::parse(&text)?;
            let mut document: DocumentMut = text.parse()?;
            let mut item = document.as_item_mut();
            for &name in tables {
                let table = item.as_table_like_mut().context("a table is not one")?;
                let name = table
                    .iter()
                    .map(|(key, _)| key)
                    .find(|key| key.to_lowercase() == name)
                    .unwrap_or(name)
                    .to_owned();
                let mut new = Table::new();
                new.set_implicit(true);
                item = table.entry(&name).or_insert(Item::Table(new));
            }
            if let Some(old) = item.get(name).and_then(Item::as_value) {
                *value.decor_mut() = old.decor().clone();
            }
            item[name] = value.into();
            std::fs::create_dir_all(data_folder()?)?;
            let target = self.path.canonicalize().unwrap_or(self.path.clone());
            anyhow::Ok(replace(&target, document.to_string().as_bytes())?)
        };
        store().with_context(|| format!("{} was not changed", self.path.display()))
    }
}
