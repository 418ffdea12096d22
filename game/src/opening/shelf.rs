//! A game's files, as a list to choose from.

use std::collections::VecDeque;
use std::fs::File;

use zztbox_dos::drive::{Contents, Name, Path};
use zztbox_roms::Error;
use zztbox_roms::archive::read_up_to;

use super::OpenError;
use crate::files::{FileError, Files};

/// For a world, a program or a font.
const LARGEST: u64 = 64 << 20;
/// So that naming a home folder by mistake ends quickly.
const MOST_DIRECTORIES: usize = 200;
const DEEPEST: usize = 5;

#[derive(Clone)]
pub struct Found {
    pub directory: Path,
    pub name: Name,
    pub long_name: String,
    pub size: u32,
}

impl Found {
    pub fn path(&self) -> Path {
        self.directory.join(self.name)
    }

    /// Its own name, or its DOS path if it is in a folder.
    pub fn unambiguous_name(&self) -> String {
        if self.directory == Path::ROOT { self.long_name.clone() } else { self.path().to_string() }
    }

    pub fn has_extension(&self, extensions: &[&[u8]]) -> bool {
        extensions.contains(&self.name.extension())
    }

    /// Whether someone who wrote `text` meant this file: by either name, with or without its extension.
    pub fn is_called(&self, text: &str) -> bool {
        let wanted = text.replace('/', "\\").to_lowercase();
        let names = [self.long_name.clone(), self.name.to_string(), self.path().to_string()]
            .map(|name| name.to_lowercase());
        names.iter().any(|name| {
            *name == wanted || name.rsplit_once('.').is_some_and(|(stem, _)| stem == wanted)
        })
    }
}

pub struct Shelf {
    pub files: Files,
    /// The shallowest first, and then by name.
    pub found: Vec<Found>,
}

impl Shelf {
    pub fn new(mut files: Files, looks_deeper: bool) -> Result<Self, FileError> {
        let (mut found, mut waiting) = (Vec::new(), VecDeque::from([Path::ROOT]));
        for _ in 0..MOST_DIRECTORIES {
            let Some(directory) = waiting.pop_front() else { break };
            let items = match files.items(&directory) {
                Err(_) if directory != Path::ROOT => continue,
                items => items?,
            };
            for (name, item) in items {
                if !item.entry.is_directory() {
                    found.push(Found {
                        directory: directory.clone(),
                        name,
                        long_name: item.long_name,
                        size: item.entry.size(),
                    });
                } else if looks_deeper && directory.names().len() < DEEPEST {
                    waiting.push_back(directory.join(name));
                }
            }
        }
        Ok(Self { files, found })
    }

    pub fn with_extension(&self, extensions: &[&[u8]]) -> Vec<Found> {
        self.found.iter().filter(|file| file.has_extension(extensions)).cloned().collect()
    }

    pub fn called(&self, text: &str, extensions: &[&[u8]]) -> Option<Found> {
        self.found
            .iter()
            .find(|file| file.has_extension(extensions) && file.is_called(text))
            .cloned()
    }

    pub fn read(&mut self, file: &Found) -> Result<Contents, OpenError> {
        if u64::from(file.size) > LARGEST {
            return Err(Error::new(&file.long_name, zztbox_roms::Problem::TooLarge(LARGEST)).into());
        }
        Ok(self.files.read(&file.path())?)
    }

    /// The game's file of that name, or else the host's.
    pub fn read_named(
        &mut self,
        text: &str,
        extensions: &[&[u8]],
    ) -> Result<(String, Vec<u8>), OpenError> {
        if let Some(file) = self.called(text, extensions) {
            return Ok((file.long_name.clone(), self.read(&file)?.to_vec()));
        }
        let path = std::path::Path::new(text);
        let bytes = read_up_to(File::open(path).map_err(FileError::at(path))?, LARGEST)
            .map_err(Error::at(path))?;
        Ok((text.to_owned(), bytes))
    }
}
