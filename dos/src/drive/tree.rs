//! What is known of the drive so far.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Body, CAPACITY, CLUSTER, Contents, Entry, Name, Need, Path, Pattern, Supply};

pub(crate) type Listing = BTreeMap<Name, Entry>;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
struct Directory {
    entries: Listing,
    /// What the host has answered. A name that the guest has removed counts too.
    asked: BTreeSet<Pattern>,
    /// The guest made it or named it, so the host has nothing to add.
    is_own: bool,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Drive {
    /// Shared between snapshots.
    directories: BTreeMap<Path, Arc<Directory>>,
    /// Bytes added since the start; negative if more were removed.
    growth: i64,
}

impl Drive {
    /// Each file whose contents are on the drive.
    pub fn files(&self) -> impl Iterator<Item = (Path, &Contents)> {
        self.directories.iter().flat_map(|(path, directory)| {
            directory.entries.iter().filter_map(|(&name, entry)| match &entry.body {
                Body::Present(contents) => Some((path.join(name), contents)),
                _ => None,
            })
        })
    }

    /// The size of each directory and file, and how many share it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (usize, usize)> {
        let size = |directory: &Directory| {
            (directory.entries.len() + directory.asked.len()) * 2 * size_of::<Entry>()
        };
        let directories =
            self.directories.values().map(move |each| (size(each), Arc::strong_count(each)));
        // A file is held by its directory, so it has at least that many owners.
        let files = self.directories.values().flat_map(|directory| {
            directory.entries.values().filter_map(|entry| match &entry.body {
                Body::Present(contents) => Some((
                    contents.capacity(),
                    Arc::strong_count(directory) + Arc::strong_count(contents) - 1,
                )),
                _ => None,
            })
        });
        directories.chain(files)
    }

    /// What the guest already knows stays as it is.
    pub(crate) fn supply(&mut self, supply: &Supply) {
        match supply {
            Supply::Entries(path, pattern, entries) => {
                let directory = self.directory_mut(path);
                for (name, entry) in entries {
                    if !directory.asked.contains(&Pattern::from(*name)) {
                        directory.entries.entry(*name).or_insert_with(|| entry.clone());
                    }
                }
                directory.asked.insert(*pattern);
            }
            Supply::Contents(path, contents) => {
                if let Some(entry) = self.entry_mut(path) {
                    let readable =
                        contents.clone().filter(|bytes| bytes.len() <= CAPACITY as usize);
                    entry.body =
                        readable.map_or(Body::Unreadable { size: entry.size() }, Body::Present);
                }
            }
        }
    }

    /// Everything but the open files will be asked for again.
    pub(crate) fn forget<'a>(&mut self, open: impl Iterator<Item = &'a Path>) {
        let known = std::mem::take(&mut self.directories);
        for (path, name) in open.filter_map(Path::split) {
            let entry = known.get(&path).and_then(|directory| directory.entries.get(&name));
            let directory = self.directory_mut(&path);
            directory.entries.extend(entry.map(|entry| (name, entry.clone())));
            directory.asked.insert(name.into());
        }
    }

    pub(crate) fn is_directory(&self, path: &Path) -> Result<bool, Need> {
        Ok(*path == Path::ROOT || self.entry(path)?.is_some_and(Entry::is_directory))
    }

    /// It has all the entries that match, and perhaps others. `None` if there is no such directory.
    pub(crate) fn listing(&self, path: &Path, pattern: Pattern) -> Result<Option<&Listing>, Need> {
        let directory = self.directories.get(path);
        let is_known = |directory: &&Arc<Directory>| {
            let is_listed =
                pattern.name().is_some_and(|name| directory.entries.contains_key(&name));
            directory.is_own || is_listed || directory.asked.contains(&pattern)
        };
        match directory.filter(is_known) {
            Some(directory) => Ok(Some(&directory.entries)),
            None if self.is_directory(path)? => Err(Need::Entries(path.clone(), pattern)),
            None => Ok(None),
        }
    }

    pub(crate) fn entry(&self, path: &Path) -> Result<Option<&Entry>, Need> {
        let Some((directory, name)) = path.split() else { return Ok(None) };
        Ok(self.listing(&directory, name.into())?.and_then(|listing| listing.get(&name)))
    }

    /// For an entry that has been looked up before.
    pub(crate) fn entry_mut(&mut self, path: &Path) -> Option<&mut Entry> {
        let (directory, name) = path.split()?;
        Arc::make_mut(self.directories.get_mut(&directory)?).entries.get_mut(&name)
    }

    fn directory_mut(&mut self, path: &Path) -> &mut Directory {
        Arc::make_mut(self.directories.entry(path.clone()).or_default())
    }

    /// `None` if there is no such file, or it cannot be read.
    pub(crate) fn contents(&self, path: &Path) -> Result<Option<&Contents>, Need> {
        match self.entry(path)?.map(|entry| &entry.body) {
            Some(Body::Present(contents)) => Ok(Some(contents)),
            Some(Body::NotAskedFor { size }) if *size <= CAPACITY => {
                Err(Need::Contents(path.clone()))
            }
            _ => Ok(None),
        }
    }

    /// Asks for everything at or under a path, since after a rename the host could not tell what
    /// was meant.
    pub(crate) fn require_all(&self, path: &Path) -> Result<(), Need> {
        self.contents(path)?;
        self.listing(path, Pattern::ALL)?
            .into_iter()
            .flatten()
            .try_for_each(|(&name, _)| self.require_all(&path.join(name)))
    }

    pub(crate) fn free_space(&self) -> u32 {
        (i64::from(CAPACITY) - self.growth).clamp(0, CAPACITY.into()) as u32
    }

    /// Adds or replaces an entry in a listed directory. False if there is no room.
    pub(crate) fn insert(&mut self, path: &Path, entry: Entry) -> bool {
        if self.free_space() < CLUSTER && self.entry_mut(path).is_none() {
            return false;
        }
        self.remove(path);
        if entry.is_directory() {
            self.directory_mut(path).is_own = true;
        }
        self.put(path, entry);
        true
    }

    pub(crate) fn remove(&mut self, path: &Path) {
        self.take(path);
        self.directories.remove(path);
    }

    pub(crate) fn rename(&mut self, from: &Path, to: &Path) {
        if let Some(entry) = self.take(from) {
            self.put(to, entry);
        }
        let moved: Vec<_> =
            self.directories.extract_if(from.., |path, _| path.moved(from, to).is_some()).collect();
        for (path, mut directory) in moved {
            Arc::make_mut(&mut directory).is_own = true;
            self.directories.extend(path.moved(from, to).map(|path| (path, directory)));
        }
    }

    /// Writes as much as there is room for, and tells how much that was. As in DOS, writing
    /// nothing makes the file end at `position`.
    pub(crate) fn write(&mut self, path: &Path, position: u32, bytes: &[u8]) -> usize {
        let free = self.free_space() as usize;
        let Some(Entry { body: Body::Present(contents), .. }) = self.entry_mut(path) else {
            return 0;
        };
        let (size, start) = (contents.len(), position as usize);
        let Some(room) = (size + free).min(CAPACITY as usize).checked_sub(start) else { return 0 };
        let fitting = &bytes[..bytes.len().min(room)];
        let end = start + fitting.len();
        let new_size = if bytes.is_empty() { end } else { end.max(size) };
        let contents = Arc::make_mut(contents);
        contents.resize(new_size, 0);
        contents[start..end].copy_from_slice(fitting);
        if new_size < size {
            contents.shrink_to_fit();
        }
        self.growth += new_size as i64 - size as i64;
        fitting.len()
    }

    fn take(&mut self, path: &Path) -> Option<Entry> {
        let (directory, name) = path.split()?;
        let directory = self.directory_mut(&directory);
        directory.asked.insert(name.into());
        let entry = directory.entries.remove(&name)?;
        self.growth -= entry.footprint();
        Some(entry)
    }

    fn put(&mut self, path: &Path, entry: Entry) {
        if let Some((directory, name)) = path.split() {
            self.growth += entry.footprint();
            self.directory_mut(&directory).entries.insert(name, entry);
        }
    }
}
