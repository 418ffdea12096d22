//! The installed engines: a folder each, holding one EXE and its files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use directories::ProjectDirs;

use crate::{Engine, Engines, Error, Problem};

/// Where zztbox keeps engines and saves: `ZZTBOX_HOME`, or the system's usual place.
pub fn data_folder() -> Result<PathBuf, Error> {
    let chosen = env::var_os("ZZTBOX_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let usual = || ProjectDirs::from("", "", "zztbox").map(|folders| folders.data_dir().to_owned());
    chosen.or_else(usual).ok_or(Error::new("the data folder", Problem::NoHome))
}

pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn in_data_folder() -> Result<Self, Error> {
        Ok(Self::new(&data_folder()?))
    }

    pub fn new(data_folder: &Path) -> Self {
        Self { folder: data_folder.join("engines") }
    }

    /// Adding the same program again brings in its other files. An engine appears whole or not
    /// at all.
    pub fn install(&self, name: &str, engine: &Engine) -> Result<(), Error> {
        let target = self.folder_of(name)?;
        let existing = target.exists().then(|| self.open(name)).transpose()?;
        if existing.as_ref().is_some_and(|existing| existing.executable() != engine.executable()) {
            return Err(Error::new(name, Problem::NameTaken));
        }
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let staging = tempfile::Builder::new().prefix(".").tempdir_in(&self.folder)?;
            for (file, contents) in engine
                .files
                .iter()
                .filter(|(file, _)| existing.is_none() || **file != engine.program)
            {
                let staged = staging.path().join(file.to_string());
                fs::write(&staged, contents)?;
                if existing.is_some() {
                    fs::rename(staged, target.join(file.to_string()))?;
                }
            }
            if existing.is_none() { fs::rename(staging.path(), &target) } else { Ok(()) }
        };
        write().map_err(Error::at::<std::io::Error>(&self.folder))
    }

    pub fn remove(&self, name: &str) -> Result<(), Error> {
        let folder = self.installed(name)?;
        fs::remove_dir_all(&folder).map_err(Error::at(&folder))
    }

    fn installed(&self, name: &str) -> Result<PathBuf, Error> {
        self.folder_of(name)
            .ok()
            .filter(|folder| folder.is_dir())
            .ok_or(Error::new(name, Problem::NotInstalled))
    }

    fn folder_of(&self, name: &str) -> Result<PathBuf, Error> {
        is_name(name)
            .then(|| self.folder.join(name.to_ascii_lowercase()))
            .ok_or(Error::new(name, Problem::BadName))
    }
}

impl Engines for Store {
    fn names(&self) -> Result<Vec<String>, Error> {
        let entries = match self.folder.read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(Error::at(&self.folder))?,
        };
        let folders = entries.flatten().filter(|entry| entry.path().is_dir());
        let mut names: Vec<_> =
            folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| is_name(name));
        names.sort();
        Ok(names)
    }

    fn open(&self, name: &str) -> Result<Engine, Error> {
        Engine::open(&self.installed(name)?)
    }
}

fn is_name(name: &str) -> bool {
    let is_word = |part: &str| {
        !part.is_empty()
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    name.split('.').all(is_word)
}
