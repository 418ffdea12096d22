//! Engines to choose from: the installed ones, or some in memory.

use crate::{Engine, Error, Problem, catalogue};

pub trait Engines {
    fn names(&self) -> Result<Vec<String>, Error>;

    fn open(&self, name: &str) -> Result<Engine, Error>;

    /// A file of any of them, by its SHA-256.
    fn file(&self, sha256: &str) -> Option<Vec<u8>> {
        let likeliest = catalogue::owner_of(sha256).map(|known| known.name.to_owned());
        let engines = likeliest
            .into_iter()
            .chain(self.names().ok()?)
            .filter_map(|name| self.open(&name).ok());
        let mut files = engines.flat_map(|engine| engine.without_worlds().files);
        files
            .find(|(_, contents)| catalogue::sha256(contents) == sha256)
            .map(|(_, contents)| contents)
    }
}

impl Engines for Vec<Engine> {
    fn names(&self) -> Result<Vec<String>, Error> {
        Ok(self.iter().map(Engine::default_name).collect())
    }

    fn open(&self, name: &str) -> Result<Engine, Error> {
        let engine = self.iter().find(|engine| engine.default_name().eq_ignore_ascii_case(name));
        engine.cloned().ok_or(Error::new(name, Problem::NotInstalled))
    }
}
