//! A file that a command writes, which has its name only once it is whole.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

const GAME_FILES: [&str; 7] = ["zzt", "szt", "sav", "brd", "zip", "exe", "com"];

pub struct OutputFile {
    path: PathBuf,
    out: BufWriter<Box<dyn Write + Send>>,
    /// `None` for standard output, a pipe or a device.
    unfinished: Option<TempPath>,
}

impl OutputFile {
    /// `-` is standard output.
    pub fn create(path: &Path) -> Result<Self> {
        let (out, unfinished) = open(path).with_context(|| path.display().to_string())?;
        Ok(Self { path: path.to_owned(), out: BufWriter::with_capacity(1 << 16, out), unfinished })
    }

    /// For a program that writes it by name.
    pub fn unfinished_path(&self) -> Result<&Path> {
        self.unfinished
            .as_deref()
            .with_context(|| format!("{}: this must be an ordinary file", self.path.display()))
    }

    /// For a writer that seeks.
    pub fn as_file(&self) -> Result<std::fs::File> {
        Ok(std::fs::File::options().write(true).open(self.unfinished_path()?)?)
    }

    pub fn finish(mut self) -> Result<()> {
        let finish = || {
            self.out.flush()?;
            drop(self.out);
            // Through a link, it is the target that is replaced.
            let target = self.path.canonicalize().unwrap_or(self.path.clone());
            self.unfinished.map_or(Ok(()), |file| file.persist(target).map_err(io::Error::from))
        };
        finish().with_context(|| self.path.display().to_string())
    }
}

fn open(path: &Path) -> io::Result<(Box<dyn Write + Send>, Option<TempPath>)> {
    if path == "-" {
        return Ok((Box::new(io::stdout()), None));
    }
    // In `--record TOWN.ZZT`, the option's own file has been left out.
    let extension = path.extension().unwrap_or_default();
    if path.is_file() && GAME_FILES.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        return Err(io::Error::other("the output would replace this file of a game's"));
    }
    if path.exists() && !path.is_file() {
        return Ok((Box::new(std::fs::File::create(path)?), None));
    }
    let (file, unfinished) = beside(path)?.into_parts();
    Ok((Box::new(file), Some(unfinished)))
}

/// A hidden file in the same folder, with the permissions of any new file.
pub fn beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    tempfile::Builder::new()
        .prefix(".zztbox-")
        .make_in(folder, |path| std::fs::File::create_new(path))
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
