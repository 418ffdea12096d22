//! From the turns of a run in lockstep to the script that repeats them.

use zztbox_roms::catalogue::Family;

use crate::{Modifiers, Stroke};

/// Each turn is a key, or none.
pub fn write(turns: &[Option<Stroke>], family: Family) -> String {
    let (play, turns) = match turns.strip_prefix(&[Some(Stroke::to_play(family))]) {
        Some(rest) => (Some("play".into()), rest),
        None => (None, turns),
    };
    let is_letter = |turn: &Option<Stroke>| {
        turn.is_some_and(|stroke| {
            stroke.modifiers == Modifiers::default()
                && stroke.character.is_some_and(|byte| byte.is_ascii_alphanumeric())
        })
    };
    let step = |run: &[Option<Stroke>]| {
        let Some(stroke) = run[0] else { return format!("wait {}", run.len()) };
        let name = stroke.to_string();
        let count = if run.len() > 1 { format!(" {}", run.len()) } else { String::new() };
        match stroke.modifiers {
            Modifiers::SHIFT if stroke.is_arrow() => name.replace("shift+", "shoot ") + &count,
            modifiers if stroke.is_arrow() && modifiers == Modifiers::default() => name + &count,
            _ if is_letter(&run[0]) && run.len() > 1 => {
                format!("type {}", String::from_iter(run.iter().flatten().map(Stroke::to_string)))
            }
            _ if name.contains([';', '#', '"']) => {
                vec![format!("key \"{}\"", name.replace('"', "\"\"")); run.len()].join("; ")
            }
            _ => vec![format!("key {name}"); run.len()].join("; "),
        }
    };
    let runs = turns.chunk_by(|a, b| a == b || is_letter(a) && is_letter(b));
    play.into_iter().chain(runs.map(step)).collect::<Vec<_>>().join("; ")
}
