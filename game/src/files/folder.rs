//! A folder of the host's, seen through DOS names.
//!
//! Every host path is made from names that were listed here or that the guest created, and a link
//! that leads out of the folder is not listed. So a guest can reach nothing outside it.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fmt;
use std::fs::{self, DirEntry, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path as HostPath, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use zztbox_dos::drive::{Change, Entry, Path, Stamp};

use super::safekeeping::{Previous, replace, require_writable};
use super::{FileError, Item, Items, short_names};

/// Something that the user should hear of a change.
#[derive(Debug, PartialEq, Eq)]
pub enum Remark {
    /// The program failed while writing this file, so the old one stays.
    Kept(PathBuf),
    /// Another program had written this file meanwhile.
    Displaced { file: PathBuf, copy: PathBuf },
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Kept(file) => write!(
                f,
                "{}: kept as it was, since the program failed while writing it",
                file.display()
            ),
            Self::Displaced { file, copy } => {
                write!(
                    f,
                    "{}: another program had changed it; that version is now {}",
                    file.display(),
                    copy.display()
                )
            }
        }
    }
}

/// Enough to tell that a file has been written.
type Version = (u64, Option<SystemTime>);

#[derive(Clone)]
struct Known {
    host_name: OsString,
    /// As it was last seen from here; `None` if it was not there.
    version: Option<Version>,
}

#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
    known: HashMap<Path, Known>,
    listings: HashMap<Path, Items>,
    /// Directories that were listed before the last refresh.
    stale: HashSet<Path>,
    /// Whether to keep a copy of each file that is replaced or removed.
    pub keeps_previous: bool,
}

impl Folder {
    /// Fails unless the folder can be listed.
    pub fn open(path: &HostPath) -> Result<Self, FileError> {
        path.read_dir().map_err(FileError::at(path))?;
        Ok(Self::planned(path))
    }

    /// A folder that need not exist until [`Self::make_ready`].
    pub fn planned(path: &HostPath) -> Self {
        let root = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let (known, listings, stale) = Default::default();
        Self { root, known, listings, stale, keeps_previous: false }
    }

    pub fn path(&self) -> &HostPath {
        &self.root
    }

    /// Makes the folder, and fails unless files can be made in it.
    pub fn make_ready(&self) -> Result<(), FileError> {
        let probe = fs::create_dir_all(&self.root).and_then(|()| tempfile::tempfile_in(&self.root));
        probe
            .map(drop)
            .map_err(|error| FileError { path: self.root.clone(), cause: error.kind().into() })
    }

    /// Whether a listing or a change has put this path in the folder.
    pub(super) fn has(&self, path: &Path) -> bool {
        self.known.contains_key(path)
    }

    pub(super) fn refresh(&mut self) {
        self.stale.extend(self.listings.drain().map(|(directory, _)| directory));
    }

    /// A directory as it was when first asked for, or after [`Self::refresh`].
    pub(super) fn items(&mut self, directory: &Path) -> Result<Items, FileError> {
        if !self.listings.contains_key(directory) {
            let items = self.list(directory)?;
            self.listings.insert(directory.clone(), items);
        }
        Ok(self.listings[directory].clone())
    }

    fn list(&mut self, directory: &Path) -> Result<Items, FileError> {
        let Some(host) = self.host_path(directory).filter(|host| host.is_dir()) else {
            return Ok(Items::new());
        };
        let entries = host.read_dir().map_err(FileError::at(&host))?.flatten();
        let inspect = |entry: DirEntry| {
            Some((
                entry.file_name().to_string_lossy().into_owned(),
                entry.file_name(),
                self.inspect(&entry)?,
            ))
        };
        let mut members: Vec<_> = entries
            .filter_map(inspect)
            .filter(|(long_name, ..)| !long_name.starts_with('.'))
            .collect();
        members.sort_by(|a, b| a.1.cmp(&b.1));

        if self.stale.remove(directory) {
            self.known
                .retain(|path, _| path.split().is_none_or(|(parent, _)| parent != *directory));
        }
        let names = short_names::assign(members.iter().map(|(long_name, ..)| &long_name[..]));
        let named = members.into_iter().zip(names).filter_map(
            |((long_name, host_name, metadata), name)| {
                self.known.insert(
                    directory.join(name?),
                    Known { host_name, version: Some(version_of(&metadata)) },
                );
                Some((name?, Item::new(long_name, entry_of(&metadata))))
            },
        );
        Ok(named.collect())
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>, FileError> {
        let host = self.claim(path)?;
        self.note_version(path, &host);
        fs::read(&host).map_err(FileError::at(&host))
    }

    /// Makes the host's folder follow the drive, except that an abandoned file replaces nothing.
    pub fn apply(&mut self, change: &Change) -> Result<Option<Remark>, FileError> {
        match change {
            Change::Written { path, contents, abandoned } => {
                let host = self.claim(path)?;
                // A link inside the folder stays a link.
                let file = host.canonicalize().unwrap_or(host);
                if *abandoned && file.exists() {
                    return Ok(Some(Remark::Kept(file)));
                }
                self.overwrite(path, &file, |file| replace(file, contents))
            }
            Change::DirectoryMade(path) => self.make_directory(path).map(|_| None),
            Change::Renamed { from, to, contents: Some(contents) } if !self.has(from) => self
                .apply(&Change::Written {
                    path: to.clone(),
                    contents: contents.clone(),
                    abandoned: false,
                }),
            // What the host never had is already gone.
            Change::Removed(path)
            | Change::DirectoryRemoved(path)
            | Change::Renamed { from: path, .. }
                if !self.has(path) =>
            {
                Ok(None)
            }
            Change::Removed(path) | Change::DirectoryRemoved(path) => {
                let host = self.claim(path)?;
                let remark = self.overwrite(path, &host, |host| {
                    if host.is_dir() { fs::remove_dir(host) } else { fs::remove_file(host) }
                })?;
                self.known.remove(path);
                Ok(remark)
            }
            Change::Renamed { from, to, .. } => self.rename(from, to).map(|()| None),
        }
    }

    /// Keeps the file's previous version, if that is wanted, and then lets `action` at it.
    fn overwrite(
        &mut self,
        path: &Path,
        file: &HostPath,
        action: impl FnOnce(&HostPath) -> io::Result<()>,
    ) -> Result<Option<Remark>, FileError> {
        let attempt = || {
            require_writable(file)?;
            let previous = self.keeps_previous.then(|| Previous::beside(file)).transpose()?;
            let is_foreign = file.metadata().ok().map(|metadata| version_of(&metadata))
                != self.known[path].version;
            let copy = previous
                .as_ref()
                .filter(|_| file.is_file())
                .map(|previous| previous.keep(file))
                .transpose()?;
            action(file)?;
            self.note_version(path, file);
            Ok(copy
                .filter(|_| is_foreign)
                .map(|copy| Remark::Displaced { file: file.to_owned(), copy }))
        };
        attempt().map_err(FileError::at(file))
    }

    fn note_version(&mut self, path: &Path, host: &HostPath) {
        if let Some(known) = self.known.get_mut(path) {
            known.version = host.metadata().ok().map(|metadata| version_of(&metadata));
        }
    }

    fn rename(&mut self, from: &Path, to: &Path) -> Result<(), FileError> {
        let (old, new) = (self.claim(from)?, self.claim(to)?);
        if new.exists() {
            return Err(FileError { path: new, cause: ErrorKind::AlreadyExists.into() });
        }
        fs::rename(&old, &new).map_err(FileError::at(&old))?;
        self.known.remove(from);
        self.known = self
            .known
            .drain()
            .map(|(path, known)| (path.moved(from, to).unwrap_or(path), known))
            .collect();
        self.note_version(to, &new);
        Ok(())
    }

    fn make_directory(&mut self, path: &Path) -> Result<PathBuf, FileError> {
        let host = self.claim(path)?;
        fs::create_dir_all(&host).map_err(FileError::at(&host))?;
        Ok(host)
    }

    /// The host's path for something that may be new, in a directory that may be only a zip's.
    fn claim(&mut self, path: &Path) -> Result<PathBuf, FileError> {
        if let Some(host) = self.host_path(path) {
            return Ok(host);
        }
        let (directory, name) = path.split().expect("the root always has a host path");
        let host = self.make_directory(&directory)?.join(name.to_string());
        if host.is_symlink() {
            let cause =
                io::Error::other("not written, since it is a link that leads out of the folder");
            return Err(FileError { path: host, cause });
        }
        self.known
            .insert(path.clone(), Known { host_name: name.to_string().into(), version: None });
        Ok(host)
    }

    fn host_path(&self, path: &Path) -> Option<PathBuf> {
        let Some((directory, _)) = path.split() else { return Some(self.root.clone()) };
        Some(self.host_path(&directory)?.join(&self.known.get(path)?.host_name))
    }

    /// `None` for anything but a file or a folder inside the root.
    fn inspect(&self, entry: &DirEntry) -> Option<Metadata> {
        let metadata = match entry.file_type().ok()?.is_symlink() {
            true => entry
                .path()
                .canonicalize()
                .ok()
                .filter(|real| real.starts_with(&self.root))?
                .metadata(),
            false => entry.metadata(),
        };
        metadata.ok().filter(|metadata| metadata.is_file() || metadata.is_dir())
    }
}

fn version_of(metadata: &Metadata) -> Version {
    (metadata.len(), metadata.modified().ok())
}

/// Dates are in UTC, so that a run does not depend on the host's time zone. No file is listed as
/// read-only, since ZZT opens even a world for writing.
fn entry_of(metadata: &Metadata) -> Entry {
    let modified = metadata.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
    let stamp = modified.map_or(Stamp::EARLIEST, |time| TimeZone::UTC.to_datetime(time).into());
    if metadata.is_dir() { Entry::directory(stamp) } else { Entry::file(metadata.len(), stamp) }
}
