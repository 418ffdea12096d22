//! Choosing the world, and putting it where the engine will find it.

use std::cmp::Reverse;

use zztbox_dos::drive::Path;

use super::batch::Batch;
use super::placed::Placed;
use super::shelf::{Found, Shelf};
use super::source::{Kind, Source};
use super::{Choices, OpenError};
use crate::world_file::{NotAWorld, WorldFile};

pub const WORLDS: &[&[u8]] = &[b"ZZT", b"SZT"];
const PLAYABLE: &[&[u8]] = &[b"ZZT", b"SZT", b"SAV", b"BRD"];
/// Parts of the names of worlds that come along with a game.
const EXTRAS: [&str; 9] =
    ["stk", "tool", "demo", "music", "extra", "bonus", "old", "preview", "cut"];

pub struct Chosen {
    pub found: Found,
    pub file: WorldFile,
    pub is_saved_game: bool,
}

/// `None` only for an engine that came with no world.
pub fn choose(
    shelf: &mut Shelf,
    source: &Source,
    choices: &Choices,
    batches: &[Batch],
) -> Result<Option<Chosen>, OpenError> {
    let subject = source.path.display();
    let candidates = match (&source.kind, &choices.world) {
        (Kind::File(name), _) => {
            Vec::from_iter(shelf.found.iter().find(|file| file.long_name == *name).cloned())
        }
        (_, Some(wanted)) => vec![shelf.called(wanted, PLAYABLE).ok_or_else(|| {
            OpenError::unusable(&subject, format!("it has no world called {wanted}"))
        })?],
        (_, None) => by_likelihood(shelf, source, batches),
    };
    let mut first_cause = None;
    for found in candidates {
        match identify(&found, &shelf.read(&found)?) {
            Ok((file, is_saved_game)) => return Ok(Some(Chosen { found, file, is_saved_game })),
            Err(cause) => _ = first_cause.get_or_insert((found.long_name, cause)),
        }
    }
    match (&source.kind, first_cause) {
        (Kind::Engine, _) => Ok(None),
        (Kind::File(_), Some((_, cause))) => Err(OpenError::unusable(subject, cause)),
        (Kind::File(_), None) => {
            Err(OpenError::unusable(subject, "DOS cannot see a file whose name starts with a dot"))
        }
        (Kind::Package, Some((name, cause))) => {
            Err(OpenError::unusable(subject, format!("{name}: {cause}")))
        }
        (Kind::Package, None) => {
            Err(OpenError::unusable(subject, "it holds no world, saved game or board"))
        }
    }
}

/// The file as a world, and whether it is a saved game.
fn identify(found: &Found, bytes: &[u8]) -> Result<(WorldFile, bool), NotAWorld> {
    let is_named_as_world = found.has_extension(WORLDS);
    match WorldFile::parse(bytes.to_vec(), is_named_as_world || found.has_extension(&[b"SAV"])) {
        Ok(file) => {
            let is_saved_game = file.has_saved_game_flag() && !is_named_as_world;
            Ok((file, is_saved_game))
        }
        Err(cause) => WorldFile::around_board(bytes).map(|file| (file, false)).ok_or(cause),
    }
}

fn by_likelihood(shelf: &mut Shelf, source: &Source, batches: &[Batch]) -> Vec<Found> {
    let arguments = batches
        .iter()
        .flat_map(|batch| &batch.commands)
        .flat_map(|command| command.arguments.clone());
    let mut hints: Vec<_> = arguments.chain(named_in_settings(shelf)).collect();
    match source.kind {
        Kind::Engine => hints.extend(["TOWN", "MONSTER"].map(String::from)),
        _ => hints.extend(source.path.file_stem().map(|stem| stem.to_string_lossy().into_owned())),
    }
    let hinted: Vec<_> =
        hints.iter().take(32).filter_map(|hint| Some(shelf.called(hint, WORLDS)?.path())).collect();
    // In order of name, a world that begins like the one before it is a later part of that one.
    let mut previous: Option<Found> = None;
    let mut ranked: Vec<_> = shelf
        .with_extension(PLAYABLE)
        .into_iter()
        .map(|file| {
            let lower = file.long_name.to_lowercase();
            let is_later_part = previous
                .replace(file.clone())
                .is_some_and(|previous| series(&previous) == series(&file));
            let rank = (
                !file.has_extension(WORLDS),
                hinted.iter().position(|path| *path == file.path()).unwrap_or(usize::MAX),
                file.directory.names().len(),
                EXTRAS.iter().any(|part| lower.contains(part)),
                is_later_part,
                Reverse(file.size),
            );
            (rank, file)
        })
        .collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, file)| file).collect()
}

/// What the parts of one game share: all but a number at the end, or a last letter after a separator.
fn series(file: &Found) -> (&Path, &[u8], String) {
    let lower = file.long_name.to_lowercase();
    let stem = lower.rsplit_once('.').map_or(&lower[..], |(stem, _)| stem);
    let stem = stem
        .strip_suffix(['a', 'b', 'c', 'd'])
        .filter(|rest| !rest.ends_with(char::is_alphabetic))
        .unwrap_or(stem);
    (
        &file.directory,
        file.name.extension(),
        stem.trim_end_matches(|each: char| !each.is_alphabetic()).to_owned(),
    )
}

/// ZZT.CFG and WEAVE.CFG begin with the name of a world.
fn named_in_settings(shelf: &mut Shelf) -> Vec<String> {
    let first_line = |name| {
        let text = shelf.read(&shelf.called(name, &[b"CFG"])?).ok()?;
        Some(
            String::from_utf8_lossy(&text)
                .lines()
                .next()?
                .trim()
                .trim_start_matches(['\u{FEFF}', '*'])
                .to_owned(),
        )
    };
    ["ZZT", "WEAVE"].into_iter().filter_map(first_line).collect()
}

impl Chosen {
    /// Puts the file on the drive under a name that works.
    ///
    /// To start a game, ZZT opens the name stored inside the world. If no file has that name, the
    /// world answers to it too. If another file has it, a package may mean that, as some games
    /// chain their parts so; but a file that the user named must be the one that plays.
    pub fn place(mut self, shelf: &mut Shelf, was_named: bool) -> Placed {
        let directory = &self.found.directory;
        let extension =
            if self.is_saved_game { b"SAV" } else { self.file.family.world_extension() };
        let own = self.found.name.with_extension(extension).expect("the extension is valid");
        let is_taken =
            |name| shelf.found.iter().any(|file| file.name == name && file.directory == *directory);
        let mut name = own;
        match self.file.stored_name() {
            _ if self.is_saved_game => {}
            Some(stored) if !is_taken(stored) => name = stored,
            Some(stored) if stored == own || !was_named => {}
            _ => self.file.set_stored_name(own),
        }
        let placed = Placed {
            path: directory.join(name),
            is_unlisted: !self.is_saved_game && !is_taken(name) && own == self.found.name,
            long_name: self.found.long_name,
            file: self.file,
            is_saved_game: self.is_saved_game,
        };
        placed.put(&mut shelf.files);
        placed
    }
}

/// Lets the worlds in a zip's other folders appear in the engine's list.
pub fn gather(shelf: &mut Shelf, directory: &Path) {
    for file in shelf.with_extension(WORLDS).into_iter().filter(|file| file.directory != *directory)
    {
        if let Some(contents) = shelf.files.packed(&file.path()) {
            shelf.files.provide(directory, file.name, contents);
        }
    }
}
