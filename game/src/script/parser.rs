//! From a script's text to its steps.

use zztbox_devices::Time;

use super::key_names::{character, named_key};
use super::words::{first_word, steps, unquote};
use super::{Action, Condition, Step, choices};
use crate::{Modifiers, Stroke, clock};

const VERBS: [&str; 11] =
    ["play", "up", "down", "left", "right", "shoot", "key", "type", "wait", "until", "shot"];
const LARGEST_COUNT: u32 = 10_000_000;
const LONGEST_WAIT: Time = Time::from_millis(7 * 24 * 3_600_000);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: `{text}`: {cause}")]
pub struct SyntaxError {
    pub line: usize,
    text: String,
    cause: String,
}

pub fn parse(script: &str) -> Result<Vec<Step>, SyntaxError> {
    let mut parsed = Vec::new();
    // DOS editors end a file with Ctrl+Z.
    let script = script.trim_end_matches('\x1A').replace("\r\n", "\n");
    for (line, text) in (1..).zip(script.split(['\n', '\r'])) {
        let error =
            |text: &str, cause| SyntaxError { line, text: text.chars().take(60).collect(), cause };
        for text in steps(text).ok_or_else(|| error(text, "a quote is not closed".into()))? {
            let action = action(text).map_err(|cause| error(text, cause))?;
            parsed.push(Step { line, text: text.to_owned(), action });
        }
    }
    Ok(parsed)
}

fn action(step: &str) -> Result<Action, String> {
    let (verb, rest) = first_word(step);
    let once = |stroke| Action::Press { stroke, times: 1 };
    match (verb.as_str(), rest) {
        ("play", "") => Ok(Action::Play),
        ("play", _) => Err("`play` takes nothing after it".into()),
        ("up" | "down" | "left" | "right", _) => walk(step, Modifiers::default()),
        ("shoot", _) => walk(rest, Modifiers::SHIFT),
        ("key" | "type" | "wait" | "until" | "shot", "") => {
            Err(format!("`{verb}` needs something after it"))
        }
        ("key", _) => unquote(rest).parse().map(once),
        ("type", _) => {
            unquote(rest).chars().map(character).collect::<Result<_, _>>().map(Action::Type)
        }
        ("wait", _) => wait(&rest.to_lowercase()),
        ("until", _) => condition(rest).map(Action::Until),
        ("shot", _) => Ok(Action::Shot(unquote(rest).into())),
        _ => Err(format!("there is no such step; {}", choices(&verb, VERBS))),
    }
}

fn walk(text: &str, modifiers: Modifiers) -> Result<Action, String> {
    let (direction, times) = first_word(text);
    let stroke = named_key(&direction).map(Stroke::of).filter(|stroke| stroke.is_arrow());
    let stroke = stroke.ok_or("the directions are up, down, left and right")?.with(modifiers);
    Ok(Action::Press { stroke, times: if times.is_empty() { 1 } else { count(times)? } })
}

fn count(text: &str) -> Result<u32, String> {
    let count = text.parse().ok().filter(|&count| count <= LARGEST_COUNT);
    count.ok_or_else(|| format!("a count is a whole number from 0 to {LARGEST_COUNT}"))
}

fn wait(text: &str) -> Result<Action, String> {
    if !text.ends_with('s') {
        return count(text)
            .map(Action::WaitCycles)
            .map_err(|cause| cause + "; a time is like 3s or 250ms");
    }
    let time = clock::parse(text).ok().filter(|&time| time <= LONGEST_WAIT && !text.contains(':'));
    Ok(Action::WaitTime(time.ok_or("a time is like 3s, 1.5s or 250ms, and at most a week")?))
}

fn condition(text: &str) -> Result<Condition, String> {
    match first_word(text) {
        (word, number) if word == "board" => number
            .parse()
            .map(Condition::Board)
            .map_err(|_| "a board is given by its number".into()),
        (word, wanted) if word == "text" && !wanted.is_empty() => {
            Ok(Condition::Text(unquote(wanted)))
        }
        (word, "") if word == "silence" => Ok(Condition::Silence),
        _ => Err("the conditions are `board NUMBER`, `text \"TEXT\"` and `silence`".into()),
    }
}
