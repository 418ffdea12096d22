//! Noticing that a world's file has been saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const PERIOD: Duration = Duration::from_millis(200);

/// Each file's size and time.
type Version = Vec<(u64, Option<SystemTime>)>;

pub struct Watch {
    path: PathBuf,
    loaded: Version,
    seen: Version,
    looked: Instant,
}

impl Watch {
    pub fn new(path: PathBuf) -> Self {
        let version = version(&path);
        Self { path, loaded: version.clone(), seen: version, looked: Instant::now() }
    }

    /// What the game has written itself is no reason to start it again.
    pub fn accept(&mut self) {
        *self = Self::new(std::mem::take(&mut self.path));
    }

    /// True once for each change, when the editor has left the file alone for a moment.
    pub fn has_changed(&mut self) -> bool {
        if self.looked.elapsed() < PERIOD {
            return false;
        }
        self.looked = Instant::now();
        let now = version(&self.path);
        let is_steady = !now.is_empty() && std::mem::replace(&mut self.seen, now.clone()) == now;
        is_steady && std::mem::replace(&mut self.loaded, now.clone()) != now
    }
}

/// In a folder, only what an author makes counts.
fn version(path: &Path) -> Version {
    let is_authors = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        ["zzt", "szt", "brd", "chr", "pal", "cfg"].iter().any(|wanted| extension == *wanted)
    };
    let mut files = match path.read_dir() {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).filter(is_authors).collect(),
        Err(_) => vec![path.to_owned()],
    };
    files.sort();
    files
        .iter()
        .filter_map(|file| file.metadata().ok())
        .map(|file| (file.len(), file.modified().ok()))
        .collect()
}
