//! The thing that the user named, as the files of a drive.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use zztbox_dos::drive::{Name, Path as DosPath};
use zztbox_roms::archive::{self, Member};
use zztbox_roms::{Error, catalogue};

use super::OpenError;
use super::shelf::{Found, Shelf};
use super::world::WORLDS;
use crate::files::{FileError, Files, Folder};

const SETTINGS: &str = "zztbox.toml";

type MakeWorld = fn() -> Vec<u8>;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Kind {
    /// A file with this name, in a folder that may hold anything else.
    File(String),
    /// A zip or a folder, all of which is one game.
    Package,
    /// No game: the worlds that came with the engine.
    Engine,
}

#[derive(Clone)]
pub struct Source {
    pub(super) path: PathBuf,
    pub(super) kind: Kind,
    pub(super) files: Files,
    pub(super) spare_world: Option<(Name, MakeWorld)>,
    /// Where saves, scores and edits go. It need not exist yet.
    pub saves: PathBuf,
    /// Where the game's own settings would be.
    pub settings: PathBuf,
    /// That is among the game's files, and not in the user's data folder.
    pub(super) brings_settings: bool,
}

impl Source {
    /// A world, a saved game, a board, a folder or a zip. `data_folder` will hold a zip's saves.
    pub fn open(path: &Path, data_folder: &Path) -> Result<Self, OpenError> {
        let real = path.canonicalize().map_err(FileError::at(path))?;
        if real.is_dir() {
            return Ok(Self::new(path, Kind::Package, Folder::open(path)?));
        }
        if !real.is_file() {
            return Err(OpenError::unusable(path.display(), "not a file or a folder"));
        }
        let mut file = BufReader::new(File::open(path).map_err(FileError::at(path))?);
        let is_named_zip =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        if archive::is_zip(file.fill_buf().map_err(FileError::at(path))?) || is_named_zip {
            return Ok(Self::of_zip(
                path,
                archive::unpack(file).map_err(Error::at(path))?,
                data_folder,
            ));
        }
        let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let source =
            Self::new(path, Kind::File(name), Folder::open(real.parent().unwrap_or(&real))?);
        Ok(Self { settings: real.with_extension("toml"), ..source })
    }

    /// The worlds that come with whichever engine is chosen.
    pub fn engines_own(data_folder: &Path) -> Self {
        let saves = data_folder.join("saves");
        Self::new(&saves, Kind::Engine, Folder::planned(&saves))
    }

    /// A ZZT world to play if the engine has none of its own.
    pub fn or_world(self, name: &str, make: MakeWorld) -> Self {
        Self {
            spare_world: Name::from_parts(name.as_bytes(), b"ZZT").map(|name| (name, make)),
            ..self
        }
    }

    /// A world with others beside it, each under a DOS name. What the game saves stays in memory.
    pub fn in_memory(
        name: &str,
        world: Vec<u8>,
        others: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Self {
        let mut files = Files::default();
        for (name, contents) in [(name.to_owned(), world)].into_iter().chain(others) {
            let name = Name::parse(name.as_bytes());
            name.into_iter()
                .for_each(|name| files.provide(&DosPath::ROOT, name, contents.clone().into()));
        }
        let (saves, settings) = Default::default();
        Self {
            path: name.into(),
            kind: Kind::File(name.into()),
            files,
            spare_world: None,
            saves,
            settings,
            brings_settings: false,
        }
    }

    /// Those of a zip or a folder, as [`Choices::world`](super::Choices::world) takes them.
    pub fn worlds(&self) -> Result<Vec<String>, OpenError> {
        if self.kind != Kind::Package {
            return Ok(Vec::new());
        }
        let worlds = Shelf::new(self.files.clone(), true)?.with_extension(WORLDS);
        Ok(worlds.iter().map(Found::unambiguous_name).collect())
    }

    fn new(path: &Path, kind: Kind, folder: Folder) -> Self {
        let saves = folder.path().to_owned();
        Self {
            path: path.to_owned(),
            brings_settings: kind != Kind::Engine,
            kind,
            files: Files::new(Some(folder)),
            spare_world: None,
            settings: saves.join(SETTINGS),
            saves,
        }
    }

    /// A zip's members, or with none the engine's own worlds. What the game saves is kept in
    /// [`Files::saved`], and `saves` is a name for it.
    pub fn of_members(path: &Path, mut members: Vec<Member>) -> Self {
        members.sort_by(|a, b| a.path.cmp(&b.path));
        archive::unwrap(&mut members);
        let (saves, mut files) = (identity(&members).into(), Files::default());
        files.add_members(&DosPath::ROOT, &mut members, 0);
        let kind = if members.is_empty() { Kind::Engine } else { Kind::Package };
        Self {
            path: path.into(),
            kind,
            files,
            spare_world: None,
            saves,
            settings: PathBuf::new(),
            brings_settings: false,
        }
    }

    /// Brings back a file of [`Files::saved`].
    pub fn add_saved(&mut self, path: DosPath, contents: Vec<u8>) {
        self.files.add_saved(path, contents.into());
    }

    fn of_zip(path: &Path, members: Vec<Member>, data_folder: &Path) -> Self {
        let mut source = Self::of_members(path, members);
        let folder = Folder::planned(&data_folder.join("games").join(&source.saves));
        (source.saves, source.settings) = (folder.path().into(), folder.path().join(SETTINGS));
        source.files.folder = Some(folder);
        source
    }
}

/// A name for a zip's saves that comes from its worlds alone, so that it is the same after the zip
/// has been moved, renamed or packed again.
fn identity(members: &[Member]) -> String {
    let name_of = |member: &Member| member.path.join("/").to_lowercase();
    let is_playable = |name: &str| {
        [".zzt", ".szt", ".sav", ".brd"].iter().any(|extension| name.ends_with(extension))
    };
    let mut worlds: Vec<_> = members
        .iter()
        .map(|member| (name_of(member), member))
        .filter(|(name, _)| is_playable(name))
        .collect();
    worlds.sort_by(|a, b| a.0.cmp(&b.0));
    let listing: String = worlds
        .iter()
        .map(|(name, member)| format!("{name} {}\n", catalogue::sha256(&member.contents)))
        .collect();
    let first = worlds
        .first()
        .and_then(|(name, _)| Path::new(name).file_stem()?.to_str())
        .unwrap_or_default();
    let label: String = first.chars().filter(char::is_ascii_alphanumeric).take(20).collect();
    format!("{label}-{}", &catalogue::sha256(listing.as_bytes())[..12])
}
