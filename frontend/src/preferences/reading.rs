//! From the settings file's text to its meaning, or to the line that is wrong.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use toml_edit::{Document, Item, TableLike};
use zztbox_game::Stroke;
use zztbox_game::script::choices;

use super::table::Row;
use super::{Chosen, HOTKEYS, Preferences, SETTINGS, Values};
use crate::text_file::line_at;

const OTHER_NAMES: [&str; 4] = ["keys", "games", "recent", "window"];

/// Where in the text, and what is wrong.
type Mistake = (Option<Range<usize>>, String);

pub fn parse(text: &str) -> Result<Preferences> {
    let document =
        Document::parse(text).map_err(|error| (error.span(), error.message().to_owned()));
    let preferences = document.and_then(|document| read(document.as_table()));
    preferences.map_err(|(span, cause)| anyhow!("line {}: {cause}", line_at(text, span)))
}

fn read(top: &dyn TableLike) -> Result<Preferences, Mistake> {
    let default = |names: &[&str]| {
        names.iter().map(|name| name.parse().expect("a default key is valid")).collect()
    };
    let mut preferences = Preferences {
        keys: HOTKEYS.iter().map(|hotkey| default(hotkey.default)).collect(),
        ..Preferences::default()
    };
    preferences.for_all = settings(top, &OTHER_NAMES)?;
    if let Some(games) = table(top, "games")? {
        for (name, _) in games.iter() {
            let chosen = table(games, name)?.map(|game| settings(game, &[])).transpose()?;
            preferences.for_games.insert(name.to_lowercase(), chosen.unwrap_or_default());
        }
    }
    if let Some(keys) = table(top, "keys")? {
        for (name, item) in keys.iter() {
            let names = HOTKEYS.iter().map(|hotkey| hotkey.name);
            let index = names.clone().position(|known| known == name);
            let index = index.ok_or_else(|| {
                mistake(
                    keys,
                    name,
                    format!("there is no hotkey `{name}`; {}", choices(name, names)),
                )
            })?;
            let bound =
                strokes(item).map_err(|cause| mistake(keys, name, format!("`{name}`: {cause}")))?;
            // What the user has chosen wins over another action's default.
            let is_taken = |key: &Stroke| {
                bound.iter().any(|own| (own.key, own.modifiers) == (key.key, key.modifiers))
            };
            preferences.keys.iter_mut().for_each(|keys| keys.retain(|key| !is_taken(key)));
            preferences.keys[index] = bound;
        }
    }
    if let Some(item) = top.get("recent") {
        let paths = texts(item)
            .ok_or_else(|| mistake(top, "recent", "`recent` is a list of paths".into()))?;
        preferences.recent = paths.into_iter().map(PathBuf::from).collect();
    }
    if let Some(item) = top.get("window") {
        let length = |value: &toml_edit::Value| {
            value.as_integer()?.try_into().ok().filter(|length| (1..=16384).contains(length))
        };
        let size = item.as_array().and_then(|size| {
            size.iter().map(length).collect::<Option<Vec<u32>>>()?.try_into().ok()
        });
        preferences.window_size = Some(
            size.ok_or_else(|| mistake(top, "window", "`window` is like [1280, 700]".into()))?,
        );
    }
    Ok(preferences)
}

fn mistake(table: &dyn TableLike, name: &str, cause: String) -> Mistake {
    (table.key(name).and_then(|key| key.span()), cause)
}

fn table<'a>(parent: &'a dyn TableLike, name: &str) -> Result<Option<&'a dyn TableLike>, Mistake> {
    let as_table = |item: &'a Item| {
        item.as_table_like().ok_or_else(|| mistake(parent, name, format!("`{name}` is a table")))
    };
    parent.get(name).map(as_table).transpose()
}

fn settings(table: &dyn TableLike, others: &[&'static str]) -> Result<Chosen, Mistake> {
    let setting = |(name, item): (&str, &Item)| {
        let names = SETTINGS.iter().map(|row| row.name).chain(others.iter().copied());
        let row = SETTINGS.iter().find(|row| row.name == name);
        let row =
            row.ok_or_else(|| format!("there is no setting `{name}`; {}", choices(name, names)));
        row.and_then(|row| Ok((row.setting, value(row, item)?)))
            .map_err(|cause| mistake(table, name, cause))
    };
    table.iter().filter(|(name, _)| !others.contains(name)).map(setting).collect()
}

fn value(row: &Row, item: &Item) -> Result<u16, String> {
    let name = row.name;
    match &row.values {
        Values::Words(words) => {
            let switch = item.as_bool().map(|on| if on { "on" } else { "off" });
            let word = item.as_str().or(switch).unwrap_or_default().trim().to_lowercase();
            let index = words.iter().position(|known| *known == word);
            index.map(|index| index as u16).ok_or_else(|| {
                format!("`{name}` has no such value; {}", choices(&word, words.iter().copied()))
            })
        }
        Values::Numbers(range, ..) => {
            let number = item
                .as_integer()
                .and_then(|number| number.try_into().ok())
                .filter(|number| range.contains(number));
            number.ok_or_else(|| {
                format!("`{name}` is a whole number from {} to {}", range.start(), range.end())
            })
        }
    }
}

/// One, or a list.
fn texts(item: &Item) -> Option<Vec<&str>> {
    item.as_str()
        .map(|text| vec![text])
        .or_else(|| item.as_array()?.iter().map(|value| value.as_str()).collect())
}

fn strokes(item: &Item) -> Result<Vec<Stroke>, String> {
    let names = texts(item).ok_or("a key is like \"alt+s\", a list of those, or \"none\"")?;
    names
        .into_iter()
        .map(str::to_lowercase)
        .filter(|name| name != "none")
        .map(|name| name.parse())
        .collect()
}
