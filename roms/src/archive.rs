//! Zips in memory. Those inside one are unpacked with it.

use std::io::{Cursor, Read, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::Problem;

/// For everything unpacked. The largest games are a few megabytes.
pub const LARGEST: u64 = 64 << 20;
const MOST_MEMBERS: usize = 10_000;
const DEEPEST_ZIP: usize = 3;
const DEEPEST_FOLDER: usize = 16;

#[derive(Clone)]
pub struct Member {
    /// Its folders, and then its name. A zip inside counts as a folder.
    pub path: Vec<String>,
    pub contents: Vec<u8>,
}

impl Member {
    /// Either slash divides the `path`.
    pub fn new(path: &str, contents: Vec<u8>) -> Self {
        let parts = path.split(['/', '\\']).filter(|part| !part.is_empty());
        Self { path: parts.map(str::to_owned).collect(), contents }
    }
}

pub fn is_zip(start: &[u8]) -> bool {
    // The second is the mark of a set of disks that turned out to need only one.
    [b"PK\x03\x04", b"PK00", b"PK\x05\x06"].iter().any(|&mark| start.starts_with(mark))
}

/// In order of path, without folders, hidden files or what macOS adds.
pub fn unpack(zip: impl Read + Seek) -> Result<Vec<Member>, Problem> {
    let mut unpacker = Unpacker { members: Vec::new(), room: LARGEST, count: 0 };
    unpacker.unpack(ZipArchive::new(zip)?, &[], 1)?;
    unpacker.members.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(unpacker.members)
}

/// Folders that hold everything are only wrapping, which would use up DOS's short paths.
pub fn unwrap(members: &mut [Member]) {
    let wraps = |depth: &usize| {
        members.iter().all(|member| {
            member.path.len() > depth + 1 && member.path[*depth] == members[0].path[*depth]
        })
    };
    let depth = (0..members.first().map_or(0, |first| first.path.len())).take_while(wraps).count();
    members.iter_mut().for_each(|member| drop(member.path.drain(..depth)));
}

pub fn pack(members: &[Member]) -> Result<Vec<u8>, Problem> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for member in members {
        zip.start_file(member.path.join("/"), SimpleFileOptions::default())?;
        zip.write_all(&member.contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

struct Unpacker {
    members: Vec<Member>,
    room: u64,
    count: usize,
}

impl Unpacker {
    fn unpack(
        &mut self,
        mut archive: ZipArchive<impl Read + Seek>,
        folder: &[String],
        depth: usize,
    ) -> Result<(), Problem> {
        self.count += archive.len();
        if self.count > MOST_MEMBERS {
            return Err(Problem::TooMany(MOST_MEMBERS));
        }
        for index in 0..archive.len() {
            let raw = archive.by_index_raw(index)?;
            let (name, is_link) = (raw.name()?.into_owned(), raw.is_symlink());
            let refuse = |cause| Problem::BadMember { name: name.clone(), cause };
            let parts = parts_of(&name).ok_or_else(|| refuse("leads out of the zip"))?;
            if raw.is_dir()
                || parts.is_empty()
                || parts.iter().any(|part| part.starts_with('.') || part == "__MACOSX")
            {
                continue;
            }
            match raw.size() {
                _ if raw.encrypted() => return Err(refuse("is encrypted")),
                _ if parts.len() > DEEPEST_FOLDER => return Err(refuse("is nested too deeply")),
                size if size > self.room => return Err(Problem::TooLarge(LARGEST)),
                _ => drop(raw),
            }
            let contents =
                read_up_to(archive.by_index(index)?, self.room).map_err(
                    |problem| match problem {
                        Problem::Io(error) if error.kind() == std::io::ErrorKind::Unsupported => {
                            refuse("is packed by an unusual method; zip it again with Deflate")
                        }
                        Problem::Io(_) => refuse("is damaged"),
                        _ => Problem::TooLarge(LARGEST),
                    },
                )?;
            self.room -= contents.len() as u64;

            let path = [folder, &parts].concat();
            let inner = name
                .to_lowercase()
                .ends_with(".zip")
                .then(|| ZipArchive::new(Cursor::new(&contents[..])).ok())
                .flatten();
            match inner {
                _ if is_link => {
                    _ = parts_of(&String::from_utf8_lossy(&contents))
                        .ok_or_else(|| refuse("is a link that leads out of its folder"))?
                }
                Some(_) if depth == DEEPEST_ZIP => return Err(refuse("is nested too deeply")),
                Some(inner) => self.unpack(inner, &path, depth + 1)?,
                None => self.members.push(Member { path, contents }),
            }
        }
        Ok(())
    }
}

/// `None` for a name that is absolute or has `..` in it.
fn parts_of(name: &str) -> Option<Vec<String>> {
    let is_absolute = matches!(name.as_bytes(), [b'/' | b'\\', ..] | [_, b':', ..]);
    let parts: Vec<_> = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
        .map(str::to_owned)
        .collect();
    (!is_absolute && !parts.iter().any(|part| part == "..")).then_some(parts)
}

/// Fails, without reading on, if there is more than `limit`.
pub fn read_up_to(reader: impl Read, limit: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(Problem::TooLarge(limit)) } else { Ok(bytes) }
}
