//! Choosing the engine.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use zztbox_dos::Executable;
use zztbox_dos::drive::{Name, Path};
use zztbox_roms::catalogue::{self, Family};
use zztbox_roms::{Engine, Engines};

use super::batch::Batch;
use super::shelf::{Found, Shelf};
use super::trial::{self, EngineTraits};
use super::{Choices, OpenError};
use crate::probe::{BadHints, Hints};

const ENGINE_SIZES: RangeInclusive<u32> = 20_000..=640_000;
const MOST_TRIALS: usize = 8;
/// An index of no help texts.
const EMPTY_HELP_FILE: [u8; 2048] = [0; 2048];

pub struct Chosen {
    /// What to call it.
    pub label: String,
    pub engine: Engine,
    /// `None` for a program that the user named, and that does not look like an engine.
    pub traits: Option<EngineTraits>,
    pub is_shipped: bool,
}

impl Chosen {
    fn new(label: String, engine: Engine, is_shipped: bool) -> Self {
        Self { label, traits: trial::as_engine(engine.executable()), engine, is_shipped }
    }

    pub fn uses_ems(&self) -> bool {
        self.traits.is_some_and(|traits| traits.uses_ems)
    }

    pub fn plays(&self, family: Family) -> bool {
        self.traits.is_some_and(|traits| traits.family == family)
    }

    /// From the map and the layout file that bear its name, and from the one that was chosen.
    pub fn hints(&self, choices: &Choices) -> Result<Hints, OpenError> {
        let own = [b"MAP", b"LAY"].into_iter().filter_map(|extension| {
            let name = self.engine.program.with_extension(extension)?;
            let bytes = self.engine.files.get(&name)?;
            #[cfg(not(target_family = "wasm"))]
            let (text, ..) = encoding_rs::UTF_8.decode(bytes);
            #[cfg(target_family = "wasm")]
            let text = String::from_utf8_lossy(bytes).replace('\u{FEFF}', "");
            Some((text.to_string(), format!("{}: {name}", self.label)))
        });
        let mut hints = Hints::default();
        for (text, subject) in own.chain(choices.layout.clone()) {
            match hints.read(&text) {
                // The compiler may have been asked for segments only, which is no reason not to play.
                Err(BadHints::NoSymbols) if choices.layout.is_none() => {}
                result => result.map_err(|cause| OpenError::unusable(subject, cause))?,
            }
        }
        Ok(hints)
    }

    /// Puts the engine in the game's directory. A changed ZZT.EXE usually comes without the help
    /// file that it cannot start without, so that is borrowed or, failing that, made empty.
    pub fn place(&self, shelf: &mut Shelf, directory: &Path, engines: &dyn Engines) {
        shelf.files.insert(directory.join(self.engine.program), self.engine.executable().to_vec());
        for (&name, contents) in
            self.engine.files.iter().filter(|(name, _)| !Engine::is_world(name))
        {
            shelf.files.provide(directory, name, contents.clone().into());
        }
        let help = Name::parse(b"ZZT.DAT").expect("that is a DOS name");
        if self.plays(Family::Zzt) && !self.engine.files.contains_key(&help) {
            let borrowed = engines
                .open(catalogue::DEFAULT)
                .ok()
                .and_then(|mut original| original.files.remove(&help));
            shelf.files.provide(directory, help, borrowed.unwrap_or(EMPTY_HELP_FILE.into()).into());
        }
    }
}

/// An installed engine, or a program in the game, or a path.
pub fn named(text: &str, shelf: &mut Shelf, engines: &dyn Engines) -> Result<Chosen, OpenError> {
    let is_installed = engines.names()?.iter().any(|name| name.eq_ignore_ascii_case(text));
    let path = std::path::Path::new(text);
    let engine = match shelf.called(text, &[b"EXE"]) {
        _ if is_installed => engines.open(text)?,
        Some(file) => return shipped(&file, shelf),
        None if path.exists() || path.components().count() > 1 => Engine::open(path)?,
        None => engines.open(text)?,
    };
    Ok(Chosen::new(
        if is_installed { text.to_lowercase() } else { engine.default_name() },
        engine,
        false,
    ))
}

/// The family's engines in the catalogue's order, and then any other. For a game that `wants_fork`,
/// one that uses EMS comes before them all.
pub fn installed(
    family: Option<Family>,
    wants_fork: bool,
    engines: &dyn Engines,
) -> Result<Chosen, OpenError> {
    let mut names = engines.names()?;
    let rank = |name: &String| {
        catalogue::ENGINES.iter().position(|known| {
            known.name == name && family.is_none_or(|family| family == known.family)
        })
    };
    names.sort_by_key(|name| rank(name).unwrap_or(usize::MAX));
    let mut second_best = None;
    for name in names {
        let chosen = Chosen::new(name.clone(), engines.open(&name)?, false);
        match family.is_none_or(|family| chosen.plays(family)) {
            true if !wants_fork || chosen.uses_ems() => return Ok(chosen),
            true => _ = second_best.get_or_insert(chosen),
            false => {}
        }
    }
    second_best.ok_or(OpenError::NeedsEngine(family.unwrap_or(Family::Zzt)))
}

/// Only Weave and its kin read settings that bear a world's name.
pub fn is_for_fork(world: &Found, shelf: &Shelf) -> bool {
    let is_settings = |file: &Found| {
        file.directory == world.directory
            && file.name.stem() == world.name.stem()
            && file.name.stem() != b"ZZT"
    };
    shelf.with_extension(&[b"CFG"]).iter().any(is_settings)
}

/// The game's own engine. In a package, a changed one is there to be used; in a folder that may
/// hold anything, the original is the safer guess.
pub fn own(
    world: &Found,
    family: Family,
    shelf: &mut Shelf,
    batches: &[Batch],
    is_package: bool,
) -> Option<Chosen> {
    let runs_world = |command: &&super::batch::Command| {
        is_package || command.arguments.iter().any(|argument| world.is_called(argument))
    };
    let is_in_batch = |file: &Found| {
        batches
            .iter()
            .flat_map(|batch| &batch.commands)
            .filter(runs_world)
            .any(|command| command.runs(file.name))
    };
    let prefers_changed = is_package || is_for_fork(world, shelf);
    let mut candidates = shelf.with_extension(&[b"EXE"]);
    candidates.retain(|file| ENGINE_SIZES.contains(&file.size));
    candidates.sort_by_cached_key(|file| {
        let has_usual_name = matches!(file.name.stem(), b"ZZT" | b"SUPERZ");
        (
            !is_in_batch(file),
            file.directory != world.directory,
            file.name.stem() != world.name.stem(),
            has_usual_name == prefers_changed,
        )
    });
    candidates
        .iter()
        .take(MOST_TRIALS)
        .filter_map(|file| shipped(file, shelf).ok())
        .find(|chosen| chosen.plays(family))
}

fn shipped(program: &Found, shelf: &mut Shelf) -> Result<Chosen, OpenError> {
    let executable = shelf.read(program)?;
    Executable::parse(&executable, true)
        .map_err(|cause| OpenError::unusable(&program.long_name, cause))?;
    let mut files = BTreeMap::from([(program.name, executable.to_vec())]);
    let is_own = |file: &Found| {
        file.directory == program.directory
            && [program.name.stem(), b"ZZT"].contains(&file.name.stem())
    };
    for file in shelf.with_extension(&[b"DAT", b"CFG", b"MAP", b"LAY"]).into_iter().filter(is_own) {
        files.insert(file.name, shelf.read(&file)?.to_vec());
    }
    Ok(Chosen::new(program.long_name.clone(), Engine { program: program.name, files }, true))
}
