//! From a browser's keys to a PC's. A key types what is on its cap, in whatever layout.

use std::hash::{DefaultHasher, Hash, Hasher};

use zztbox_game::{Key, Modifiers, Stroke};

/// The same for a key's press and its release, whatever happened to Shift between them.
pub fn id(code: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    code.hash(&mut hasher);
    hasher.finish()
}

/// From a `KeyboardEvent`'s `key` and `code`.
pub fn stroke(key: &str, code: &str, modifiers: Modifiers) -> Option<Stroke> {
    let Ok(character) = key.parse::<char>() else {
        let named: Stroke = key.trim_start_matches("Arrow").parse().ok()?;
        return Some(named.with(modifiers));
    };
    // A letter that a PC lacks, such as a Cyrillic one, still works as the game's command key.
    let us_letter = || Key::bearing(*code.strip_prefix("Key")?.as_bytes().first()?);
    let stroke = match modifiers.ctrl || modifiers.alt {
        true => u8::try_from(character).ok().and_then(Key::bearing).map(Stroke::of),
        false => Stroke::typing(character),
    };
    Some(stroke.or_else(|| us_letter().map(Stroke::of))?.with(modifiers))
}
