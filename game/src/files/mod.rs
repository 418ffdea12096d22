//! What is behind drive C: a folder of the host's, between layers of files in memory.

mod folder;
mod layer;
mod printout;
mod safekeeping;
mod scores;
mod short_names;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path as HostPath, PathBuf};
use std::sync::Arc;

use zztbox_dos::drive::{Change, Contents, Drive, Entry, Name, Need, Path, Supply};
use zztbox_roms::archive::Member;

use crate::world_file::WorldFile;
pub use folder::{Folder, Remark};
use layer::Layer;
pub use printout::Printout;
pub use safekeeping::{Previous, replace};

/// ZZT's list of files holds 1,024 lines, and overwrites other memory with any more.
pub(crate) const MOST_LISTED: usize = 1000;

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl FileError {
    /// For `map_err`.
    pub fn at(path: &HostPath) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self { path: path.to_owned(), cause }
    }
}

#[derive(Clone)]
pub(crate) struct Item {
    pub long_name: String,
    pub entry: Entry,
    /// Searches pass over it, though it opens by name.
    pub is_unlisted: bool,
}

impl Item {
    pub fn new(long_name: String, entry: Entry) -> Self {
        Self { long_name, entry, is_unlisted: false }
    }
}

pub(crate) type Items = BTreeMap<Name, Item>;

#[derive(Clone, Default)]
pub struct Files {
    pub folder: Option<Folder>,
    /// A zip's members and an engine's files. What the guest has saved in the folder hides them.
    beneath: Layer,
    /// Takes the folder's place if there is none.
    saved: Layer,
    /// What must be as it was chosen: the engine, and a world that was changed in memory.
    above: Layer,
    /// All of them together, for each directory that the guest has asked about.
    listed: BTreeMap<Path, Arc<Items>>,
    /// Whether to spare an engine the files that it would trip over.
    pub is_for_engine: bool,
}

impl Files {
    pub fn new(folder: Option<Folder>) -> Self {
        Self { folder, ..Self::default() }
    }

    /// Puts a file in memory, in place of any other of that name.
    pub fn insert(&mut self, path: Path, contents: Vec<u8>) {
        self.insert_item(path, contents);
    }

    pub(crate) fn insert_item(&mut self, path: Path, contents: Vec<u8>) -> &mut Item {
        self.above.insert_named(path, contents.into())
    }

    /// Puts a file in memory, unless there is another of that name.
    pub(crate) fn provide(&mut self, directory: &Path, name: Name, contents: Contents) {
        if !self.beneath.0.contains_key(&directory.join(name)) {
            self.beneath.insert(directory.join(name), name.to_string(), contents);
        }
    }

    /// What a game with no folder has saved.
    pub fn saved(&self) -> impl Iterator<Item = (&Path, &Contents)> {
        self.saved.0.iter().map(|(path, (_, contents))| (path, contents))
    }

    /// A running game sees it after [`Game::refresh_files`](crate::Game::refresh_files).
    pub fn add_saved(&mut self, path: Path, contents: Contents) {
        self.saved.insert_named(path, contents);
    }

    /// Adds a zip's members, which are in order, from this `depth` of their paths on.
    pub(crate) fn add_members(&mut self, directory: &Path, members: &mut [Member], depth: usize) {
        let mut groups: Vec<_> = members
            .chunk_by_mut(|a, b| a.path[depth] == b.path[depth] && a.path.len() > depth + 1)
            .collect();
        let names = short_names::assign(groups.iter().map(|group| &group[0].path[depth][..]));
        for (group, name) in
            groups.iter_mut().zip(names).filter_map(|(group, name)| Some((group, name?)))
        {
            match group {
                [file] if file.path.len() == depth + 1 => {
                    self.beneath.insert(
                        directory.join(name),
                        file.path[depth].clone(),
                        std::mem::take(&mut file.contents).into(),
                    );
                }
                _ => self.add_members(&directory.join(name), group, depth + 1),
            }
        }
    }

    pub(crate) fn items(&mut self, directory: &Path) -> Result<Items, FileError> {
        let mut items: Items = self.beneath.items(directory).collect();
        if let Some(folder) = &mut self.folder {
            items.extend(folder.items(directory)?);
        }
        items.extend(self.saved.items(directory).chain(self.above.items(directory)));
        Ok(items)
    }

    /// A zip's members without what has been saved over them; or else the folder.
    pub(crate) fn as_published(&self) -> Self {
        Self { folder: self.folder.clone().filter(|_| self.beneath.0.is_empty()), ..self.clone() }
    }

    /// A file in memory that the folder's would hide.
    pub(crate) fn packed(&self, path: &Path) -> Option<Contents> {
        self.beneath.contents(path)
    }

    /// For a file that [`Self::items`] has given.
    pub(crate) fn read(&mut self, path: &Path) -> Result<Contents, FileError> {
        match (self.above.contents(path).or(self.saved.contents(path)), &mut self.folder) {
            (None, Some(folder)) if folder.has(path) => Ok(folder.read(path)?.into()),
            (above, _) => Ok(above.or(self.packed(path)).unwrap_or_default()),
        }
    }

    /// Of the files in a directory.
    pub fn names(&mut self, directory: &Path) -> Vec<Name> {
        let items = self.items(directory).unwrap_or_default().into_iter();
        items.filter(|(_, item)| !item.entry.is_directory()).map(|(name, _)| name).collect()
    }

    pub fn find(&mut self, path: &Path) -> Option<Contents> {
        let (directory, name) = path.split()?;
        self.names(&directory).contains(&name).then(|| self.read(path).ok())?
    }

    /// Always gives an answer, and an error if that is a refusal.
    pub fn supply(&mut self, need: Need) -> (Supply, Option<FileError>) {
        match need {
            Need::Entries(directory, pattern) => {
                let error = self.list(&directory).err();
                let items = self.listed.get(&directory).into_iter().flat_map(|items| match pattern
                    .name()
                {
                    Some(name) => items.range(name..=name),
                    None => items.range(..),
                });
                let is_wanted = |(name, item): &(&Name, &Item)| {
                    pattern.admits(**name) && (!item.is_unlisted || pattern.name().is_some())
                };
                let entries = items
                    .filter(is_wanted)
                    .map(|(&name, item)| (name, item.entry.clone()))
                    .collect();
                (Supply::Entries(directory, pattern, entries), error)
            }
            Need::Contents(path) => match self.read(&path) {
                Ok(contents) => {
                    let contents = if self.is_for_engine {
                        self.mended(&path, contents.to_vec()).into()
                    } else {
                        contents
                    };
                    (Supply::Contents(path, Some(contents)), None)
                }
                Err(error) => (Supply::Contents(path, None), Some(error)),
            },
        }
    }

    fn list(&mut self, directory: &Path) -> Result<(), FileError> {
        if !self.listed.contains_key(directory) {
            let mut items = self.items(directory)?;
            if self.is_for_engine {
                self.shorten_lists(directory, &mut items);
            }
            self.listed.insert(directory.clone(), Arc::new(items));
        }
        Ok(())
    }

    /// Looks at the host's folder again, the next time that anything is asked.
    pub(crate) fn refresh(&mut self) {
        self.listed.clear();
        self.folder.iter_mut().for_each(Folder::refresh);
    }

    /// Makes the host's folder follow the drive. Also tells whether the file there is now another
    /// than the guest wrote, as a table of high scores can be.
    pub(crate) fn write_back(
        &mut self,
        change: &Change,
    ) -> Result<(Option<Remark>, bool), FileError> {
        let Change::Written { path, contents, abandoned } = change else {
            return Ok((self.apply(change)?, false));
        };
        let is_scores = self.is_for_engine
            && path.name().is_some_and(|name| matches!(name.extension(), b"HI" | b"HGS"));
        let old = is_scores.then(|| self.read(path).ok()).flatten();
        let merged = old.and_then(|old| scores::merged(&old, contents));
        let is_merged = merged.is_some();
        let contents = merged.map_or(contents.clone(), Contents::from);
        let remark =
            self.apply(&Change::Written { path: path.clone(), contents, abandoned: *abandoned })?;
        // What the guest has written is newer than what was chosen for it.
        self.above.0.remove(path);
        Ok((remark, is_merged))
    }

    fn apply(&mut self, change: &Change) -> Result<Option<Remark>, FileError> {
        if let Some(folder) = &mut self.folder {
            return folder.apply(change);
        }
        self.saved.apply(change);
        Ok(None)
    }

    /// For playing on from a recording: all that its machine holds, beneath a folder to save in.
    pub fn of_drive(drive: &Drive, folder: Option<Folder>) -> Self {
        let mut files = Self { is_for_engine: true, ..Self::new(folder) };
        for (path, contents) in drive.files() {
            path.split()
                .into_iter()
                .for_each(|(directory, name)| files.provide(&directory, name, contents.clone()));
        }
        files
    }

    /// Of too many worlds or saved games, only the chosen and the newest are listed.
    fn shorten_lists(&self, directory: &Path, items: &mut Items) {
        for extension in [b"ZZT", b"SZT", b"SAV"] {
            let mut listed: Vec<_> =
                items.iter_mut().filter(|(name, _)| name.extension() == extension).collect();
            listed.sort_by_cached_key(|(name, item)| {
                std::cmp::Reverse((
                    self.above.0.contains_key(&directory.join(**name)),
                    item.entry.stamp,
                ))
            });
            listed.into_iter().skip(MOST_LISTED).for_each(|(_, item)| item.is_unlisted = true);
        }
    }

    fn mended(&self, path: &Path, contents: Vec<u8>) -> Vec<u8> {
        let Some((directory, name)) = path.split() else { return contents };
        let exists = |name| {
            let path = directory.join(name);
            [&self.above, &self.saved, &self.beneath]
                .iter()
                .any(|layer| layer.0.contains_key(&path))
                || self.folder.as_ref().is_some_and(|folder| folder.has(&path))
        };
        match name.extension() {
            b"CFG" if !contents.contains(&0) => with_dos_line_ends(&contents),
            // A renamed world would fail when ZZT opened the name that is stored inside it.
            b"ZZT" | b"SZT" => match WorldFile::parse(contents.clone(), true) {
                Ok(mut world) if !world.stored_name().is_some_and(exists) => {
                    world.set_stored_name(name);
                    world.bytes
                }
                _ => contents,
            },
            _ => contents,
        }
    }
}

/// Turbo Pascal ends a line only at a carriage return, which git and Unix editors leave out; and
/// it takes the mark that Notepad puts first for part of the line.
fn with_dos_line_ends(text: &[u8]) -> Vec<u8> {
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    let lines =
        text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    lines.collect::<Vec<_>>().join(&b"\r\n"[..])
}
