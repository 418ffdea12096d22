//! Writing a state whole, or as what has changed.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;
use zztbox_game::state::{Record, Stat, State, Tiles};
use zztbox_game::{Game, Press, Rest};

use super::Input;
use crate::field::Json;
use crate::moment::tones;

/// Of an engine that cannot be probed, only the screen.
pub fn write_state(game: &Game, mut out: impl Write) -> io::Result<()> {
    match game.state() {
        Ok(state) => serde_json::to_writer(
            &mut out,
            &Line { changes: Changes(&state, None), run: None, keys: None },
        )?,
        Err(_) => serde_json::to_writer(&mut out, &json!({"screen": screen_lines(game)}))?,
    }
    writeln!(out)
}

fn screen_lines(game: &Game) -> Vec<String> {
    game.machine().screen().text().lines().map(String::from).collect()
}

pub struct Writer<W> {
    out: W,
    last: Option<State>,
    last_screen: Vec<String>,
    is_playing: bool,
}

impl<W: Write> Writer<W> {
    /// For a game at its first rest, which has no line of its own.
    pub fn new(game: &mut Game, out: W) -> Self {
        game.take_presses();
        let state = game.state();
        if state.is_err() {
            tones(game);
        }
        let is_playing = state.is_ok_and(|state| state.playing);
        Self { out, last: None, last_screen: Vec::new(), is_playing }
    }

    /// Call this at each later rest.
    pub fn write(&mut self, game: &mut Game, rest: Rest) -> io::Result<()> {
        if game.probe().and_then(|probe| probe.layout.as_ref().map_err(Clone::clone)).is_err() {
            return self.write_from_outside(game);
        }
        if let (Rest::Cycle, Ok(state)) = (rest, game.state()) {
            let keys = self.keys(game);
            let is_first = self.last.is_none();
            let line = Line {
                changes: Changes(&state, self.last.as_ref()),
                run: (is_first || state.cycle == 0)
                    .then(|| (game.start_seed(), game.rules.lockstep)),
                keys: (is_first || !keys.is_empty()).then_some(keys),
            };
            serde_json::to_writer(&mut self.out, &line)?;
            self.out.write_all(b"\n")?;
            self.is_playing = state.playing;
            self.last = Some(state);
        }
        Ok(())
    }

    pub fn finish(self) -> W {
        self.out
    }

    fn keys(&self, game: &mut Game) -> Vec<Input> {
        let presses = game.take_presses();
        let began_without = presses.first().is_some_and(|first| !first.began_cycle);
        let input = |&Press { stroke, began_cycle }: &Press| {
            let starts_game = began_cycle && !self.is_playing && stroke == game.play_key();
            if starts_game { Input::Play } else { Input::Key(stroke) }
        };
        began_without.then_some(Input::None).into_iter().chain(presses.iter().map(input)).collect()
    }

    fn write_from_outside(&mut self, game: &mut Game) -> io::Result<()> {
        let keys = Vec::from_iter(game.take_presses().iter().map(|press| Input::Key(press.stroke)));
        let (screen, tones) = (screen_lines(game), tones(game));
        if screen != self.last_screen || !keys.is_empty() || !tones.is_empty() {
            writeln!(self.out, "{}", json!({"keys": keys, "tones": tones, "screen": screen}))?;
            self.last_screen = screen;
        }
        Ok(())
    }
}

/// A thing, and what it was before.
struct Changes<'a, T: ?Sized>(&'a T, Option<&'a T>);

/// A record's own fields.
struct Fields<'a, R>(Changes<'a, R>);

struct Line<'a> {
    changes: Changes<'a, State>,
    /// At the start of a run: its seed, and whether it is in lockstep.
    run: Option<(Option<u32>, bool)>,
    keys: Option<Vec<Input>>,
}

impl<'a, T: PartialEq + ?Sized> Changes<'a, T> {
    /// `None` if that part has not changed.
    fn of<P: PartialEq + ?Sized>(&self, part: fn(&T) -> &P) -> Option<Changes<'a, P>> {
        let (now, before) = (part(self.0), self.1.map(part));
        (Some(now) != before).then_some(Changes(now, before))
    }
}

impl<R: Record> Fields<'_, R> {
    fn write_into<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let Changes(now, before) = self.0;
        let mut before = before.map(R::values);
        for (&(name, _), value) in R::FIELDS.iter().zip(now.values()) {
            let old = before.as_mut().and_then(Iterator::next).flatten();
            if let Some(value) = value.filter(|value| Some(value) != old.as_ref()) {
                map.serialize_entry(name, &Json(value))?;
            }
        }
        Ok(())
    }
}

impl<R: Record + PartialEq> Serialize for Fields<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if Some(self.0.0) != self.0.1 {
            self.write_into(&mut map)?;
        }
        map.end()
    }
}

impl Serialize for Changes<'_, [Stat]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let before = |index| self.1?.get(index);
        let stats = self.0.iter().enumerate();
        serializer.collect_seq(stats.map(|(index, stat)| Fields(Changes(stat, before(index)))))
    }
}

impl Serialize for Changes<'_, Tiles> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let changes = self.0.changes(self.1);
        serializer.collect_seq(changes.map(|(x, y, tile)| (x, y, tile.element, tile.color)))
    }
}

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { changes, run, keys } = self;
        let Changes(now, before) = *changes;
        let mut map = serializer.serialize_map(None)?;
        if before.is_some_and(|before| before.cycle == now.cycle) {
            map.serialize_entry("cycle", &now.cycle)?;
        }
        Fields(Changes(now, before)).write_into(&mut map)?;
        entry(&mut map, "keys", keys.as_ref())?;
        entry(&mut map, "start_seed", run.and_then(|(seed, _)| seed))?;
        entry(&mut map, "lockstep", run.map(|(_, lockstep)| lockstep))?;
        entry(&mut map, "world", changes.of(|state| &state.world).map(Fields))?;
        entry(&mut map, "board_info", changes.of(|state| &state.board_info).map(Fields))?;
        let sound = changes.of(|state| &state.sound).and_then(|Changes(now, before)| {
            Some(Fields(Changes(now.as_ref()?, before.and_then(Option::as_ref))))
        });
        entry(&mut map, "sound", sound)?;
        entry(&mut map, "stats", changes.of(|state| &state.stats[..]))?;
        entry(&mut map, "tiles", changes.of(|state| &state.tiles))?;
        map.end()
    }
}

fn entry<M: SerializeMap>(
    map: &mut M,
    name: &str,
    value: Option<impl Serialize>,
) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(name, &value))
}
