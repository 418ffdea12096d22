//! What a player has been given: engines, and one game or recording.

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use zztbox_game::opening::{Choices, OpenError, Plan, Source, split_arguments};
use zztbox_game::pc::Pc;
use zztbox_game::recording::{self, BadRecording, Recording};
use zztbox_game::{Config, Game, Rules};
use zztbox_roms::archive::{self, Member};
use zztbox_roms::catalogue::{self, Known};
use zztbox_roms::{Engine, Engines, Error};

use crate::Session;
use crate::files::Item;

/// `GameOptions` in `src/options.ts`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    program: Option<String>,
    arguments: String,
    world: Option<String>,
    board: Option<u16>,
    as_title: bool,
    seed: Option<u32>,
    font: Option<String>,
    palette: Option<String>,
    before: Vec<String>,
    blink: Option<bool>,
    #[serde(flatten)]
    pc: Pc,
}

#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct Cabinet {
    /// The newest first.
    engines: Vec<Engine>,
    name: String,
    members: Vec<Member>,
    recording: Option<Vec<u8>>,
}

#[wasm_bindgen]
impl Cabinet {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn copy(&self) -> Self {
        self.clone()
    }

    #[wasm_bindgen(js_name = addEngine)]
    pub fn add_engine(&mut self, file: Item) -> Result<(), JsError> {
        let name = file.name.clone();
        let engine = Engine::from_members(&file.members()?);
        self.engines.insert(0, engine.map_err(|problem| Error::new(name, problem))?);
        Ok(())
    }

    /// Engines join the others. Whatever else there is takes the game's place, as one game.
    /// Tells whether there was any such.
    pub fn add(&mut self, files: Vec<Item>) -> Result<bool, JsError> {
        let has_recording = files.iter().any(is_recording);
        let (mut game, mut loose, mut name) = (Vec::new(), Vec::new(), None);
        for file in files {
            let (own_name, is_zip) = (file.name.clone(), file.is_zip());
            if is_recording(&file) {
                (self.name, self.recording) = (own_name, file.bytes);
            } else if !is_zip {
                loose.extend(file.members()?);
            } else {
                let mut members = file.members()?;
                archive::unwrap(&mut members);
                if !self.takes_as_engine(&members) {
                    game.extend(members);
                    name = Some(own_name);
                }
            }
        }
        if !self.takes_as_engine(&loose) {
            name = name.or(loose.first().map(|first| first.path.join("/")));
            game.extend(loose);
        }
        let is_new = has_recording || name.is_some();
        if let Some(name) = name.filter(|_| !has_recording) {
            if game.is_empty() {
                return Err(JsError::new(&format!("{name}: it is empty")));
            }
            (self.name, self.members, self.recording) = (name, last_of_each_name(game), None);
        }
        Ok(is_new)
    }

    #[wasm_bindgen(getter, js_name = isEmpty)]
    pub fn is_empty(&self) -> bool {
        let has_worlds = self.engines.iter().any(|engine| engine.worlds().next().is_some());
        self.recording.is_none() && self.members.is_empty() && !has_worlds
    }

    /// A name for what the game saves, which is the same wherever its files come from.
    #[wasm_bindgen(getter)]
    pub fn identity(&self) -> String {
        match (&self.recording, self.engines.first()) {
            (Some(recording), _) => format!("continued-{}", &catalogue::sha256(recording)[..12]),
            (None, Some(engine)) if self.members.is_empty() => engine.default_name(),
            _ => self.source().saves.display().to_string(),
        }
    }

    /// `now` is the local date and time, in ISO 8601.
    pub fn start(&self, options: &str, saved: Vec<Item>, now: &str) -> Result<Session, JsError> {
        if let Some(bytes) = &self.recording {
            let recording = read(&self.name, bytes, |hash| self.engines.file(hash))?;
            return Ok(Session::new(Game::replay(recording), &self.name));
        }
        let options: Options = serde_json::from_str(options)?;
        let config = options.pc.config().map_err(|cause| JsError::new(&cause))?;
        let rules = Rules { seed: options.seed, records: true, ..Rules::default() };
        let mut source = self.source();
        saved
            .into_iter()
            .filter_map(Item::on_drive)
            .for_each(|(path, bytes)| source.add_saved(path, bytes));
        let plan = match Plan::new(&source, &self.choices(options)?, &self.engines) {
            Err(OpenError::NeedsEngine(family)) => {
                return Err(needs(&self.name, family.original()));
            }
            Err(OpenError::File(error)) => return Err(absent(error.path.display())),
            plan => plan?,
        };
        let game = plan.start_under(rules, &Config { start: now.parse()?, ..config });
        let mut session = Session::new(game, plan.world_name().unwrap_or(&plan.label));
        session.hurry_through_startup();
        Ok(session)
    }
}

impl Cabinet {
    fn source(&self) -> Source {
        Source::of_members(self.name.as_ref(), self.members.clone())
    }

    fn takes_as_engine(&mut self, members: &[Member]) -> bool {
        let is_bare = |engine: &Engine| {
            let is_world = |member: &&Member| {
                let name = member.path.concat().to_lowercase();
                name.ends_with(".zzt") || name.ends_with(".szt")
            };
            engine.has_only_its_own_worlds()
                && members.iter().filter(is_world).count() == engine.worlds().count()
        };
        let engine = Engine::from_members(members).ok().filter(is_bare);
        engine.map(|engine| self.engines.insert(0, engine)).is_some()
    }

    fn choices(&self, options: Options) -> Result<Choices, JsError> {
        let Options { world, board, as_title, font, palette, before, blink, .. } = options;
        let (argued, arguments) = split_arguments(&options.arguments);
        let engine = options.program.map(|program| self.engine_called(program)).transpose()?;
        let world = world.or(argued);
        Ok(Choices {
            engine,
            world,
            board,
            as_title,
            font,
            palette,
            before,
            arguments,
            blinks: blink,
            layout: None,
        })
    }

    /// A page names an engine by its file, which the game's own of that name would hide.
    fn engine_called(&self, program: String) -> Result<String, JsError> {
        let is_it = |name: String| {
            [name.trim_end_matches(".EXE"), &name].contains(&&program.to_uppercase()[..])
        };
        let is_named = self.engines.iter().any(|engine| engine.default_name() == program);
        if is_named
            || self
                .members
                .iter()
                .flat_map(|member| member.path.last())
                .any(|name| is_it(name.to_uppercase()))
        {
            return Ok(program);
        }
        let engine = self.engines.iter().find(|engine| is_it(engine.program.to_string()));
        engine.map(Engine::default_name).ok_or_else(|| absent(program))
    }
}

fn is_recording(file: &Item) -> bool {
    file.bytes.as_ref().is_some_and(|bytes| bytes.starts_with(&recording::MARK))
        || file.name.to_lowercase().ends_with(".zrec")
}

fn last_of_each_name(mut members: Vec<Member>) -> Vec<Member> {
    let name = |member: &Member| member.path.join("/").to_lowercase();
    members.reverse();
    members.sort_by_cached_key(name);
    members.dedup_by_key(|member| name(member));
    members
}

pub fn read(
    name: &str,
    bytes: &[u8],
    engine_file: impl FnMut(&str) -> Option<Vec<u8>>,
) -> Result<Recording, JsError> {
    recording::read(bytes, engine_file).map_err(|error| match error {
        BadRecording::NeedsEngine(known) => needs(name, known),
        error => JsError::new(&format!("{name}: {error}")),
    })
}

fn absent(name: impl std::fmt::Display) -> JsError {
    JsError::new(&format!("{name} is not among the files"))
}

fn needs(name: &str, engine: &Known) -> JsError {
    let title = engine.title;
    JsError::new(&format!("{name} needs {title}. Drop its zip here, or choose it with Open."))
}
