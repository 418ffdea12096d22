//! An engine: a DOS program and the files that go with it, read from an EXE, a folder or a zip.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use zztbox_dos::Executable;
use zztbox_dos::drive::Name;

use crate::archive::{self, Member, read_up_to};
use crate::catalogue::{self, Known};
use crate::{Error, Problem};

/// For all of an engine's files together.
const LARGEST: u64 = 64 << 20;
const USUAL_PROGRAMS: [&str; 2] = ["ZZT.EXE", "SUPERZ.EXE"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Engine {
    pub program: Name,
    /// The program among them.
    pub files: BTreeMap<Name, Vec<u8>>,
}

/// A folder or a zip, whose members are read on demand.
struct Source<R> {
    members: Vec<PathBuf>,
    read: R,
    room: u64,
}

impl Engine {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(path).map_err(Error::at(path))
    }

    fn read(path: &Path) -> Result<Self, Problem> {
        if path.metadata()?.is_dir() {
            return folder(path)?.engine(None);
        }
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            return Self::from_zip(File::open(path)?);
        }
        let path = std::path::absolute(path)?;
        folder(path.parent().unwrap_or(&path))?.engine(Some(&path))
    }

    pub fn from_zip(zip: impl Read + Seek) -> Result<Self, Problem> {
        Self::from_members(&archive::unpack(zip)?)
    }

    pub fn from_members(members: &[Member]) -> Result<Self, Problem> {
        let files: BTreeMap<PathBuf, _> =
            members.iter().map(|member| (member.path.iter().collect(), &member.contents)).collect();
        let members = files.keys().cloned().collect();
        let read = |member: &Path, _| Ok(files[member].clone());
        Source { members, read, room: LARGEST }.engine(None)
    }

    pub fn executable(&self) -> &[u8] {
        &self.files[&self.program]
    }

    pub fn known(&self) -> Option<&'static Known> {
        catalogue::identify(self.executable())
    }

    /// What it is installed as, unless the user says otherwise.
    pub fn default_name(&self) -> String {
        if let Some(known) = self.known() {
            return known.name.to_owned();
        }
        let plain = |&byte: &u8| {
            if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase().into() } else { '_' }
        };
        let stem: String = self.program.stem().iter().map(plain).collect();
        // A fork that kept the file name must not pass for the original.
        match catalogue::named(&stem) {
            Some(_) => format!("{stem}-{}", &catalogue::sha256(self.executable())[..6]),
            None => stem,
        }
    }

    /// Checks a download. It goes by the members, since a zip may have been packed again.
    pub fn verify(&self, known: &'static Known) -> Result<(), Problem> {
        let program = self.program.to_string();
        for &(file, hash) in [(&program[..], known.sha256)].iter().chain(known.needs) {
            let contents = Name::parse(file.as_bytes()).and_then(|name| self.files.get(&name));
            if contents.is_none_or(|contents| catalogue::sha256(contents) != hash) {
                return Err(Problem::WrongHash { file: file.to_owned(), title: known.title });
            }
        }
        Ok(())
    }

    pub fn worlds(&self) -> impl Iterator<Item = Name> {
        self.files.keys().copied().filter(Self::is_world)
    }

    pub fn without_worlds(mut self) -> Self {
        self.files.retain(|name, _| !Self::is_world(name));
        self
    }

    /// If not, its files are a game that brings its engine.
    pub fn has_only_its_own_worlds(&self) -> bool {
        self.worlds().all(|world| self.known().is_some_and(|known| known.came_with(world)))
    }

    pub fn is_world(name: &Name) -> bool {
        matches!(name.extension(), b"ZZT" | b"SZT")
    }
}

type ReadFile = fn(&Path, u64) -> Result<Vec<u8>, Problem>;

fn folder(path: &Path) -> Result<Source<ReadFile>, Problem> {
    let mut members =
        path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    members.retain(|member| member.is_file());
    members.sort();
    Ok(Source {
        members,
        read: |member, limit| read_up_to(File::open(member)?, limit),
        room: LARGEST,
    })
}

/// A member's name, if DOS can hold it as it is.
fn dos_name(member: &Path) -> Option<Name> {
    let text = member.file_name()?.to_str()?;
    Name::parse(text.as_bytes())
        .filter(|name| !text.contains(' ') && name.to_string().eq_ignore_ascii_case(text))
}

impl<R: FnMut(&Path, u64) -> Result<Vec<u8>, Problem>> Source<R> {
    fn take(&mut self, member: &Path) -> Result<Vec<u8>, Problem> {
        let bytes = (self.read)(member, self.room)?;
        self.room = self.room.saturating_sub(bytes.len() as u64);
        Ok(bytes)
    }

    fn engine(mut self, named: Option<&Path>) -> Result<Engine, Problem> {
        let path = named.map_or_else(|| self.find_program(), |path| Ok(path.to_owned()))?;
        let executable = self.take(&path)?;
        Executable::parse(&executable, true)?;
        let known = catalogue::identify(&executable);
        let program = dos_name(&path).filter(|name| name.extension() == b"EXE");
        let program = program.or(Name::parse(b"ENGINE.EXE")).expect("that is a DOS name");

        // A program that was named may lie among unrelated files, so it takes only its own.
        let belongs = |name: Name| {
            let is_own = named.is_none() || name.stem() == program.stem() || name.stem() == b"ZZT";
            let came_with_it = known.is_some_and(|known| known.came_with(name));
            match (name.stem(), name.extension()) {
                (_, b"DAT" | b"CFG" | b"CHR" | b"PAL" | b"PLD" | b"MAP" | b"LAY") => is_own,
                (_, b"ZZT" | b"SZT") => named.is_none() || came_with_it,
                (b"REGISTER" | b"LICENSE", _) | (_, b"HLP" | b"MSG") => true,
                _ => false,
            }
        };
        let mut files = BTreeMap::from([(program, executable)]);
        for member in std::mem::take(&mut self.members)
            .iter()
            .filter(|member| member.parent() == path.parent())
        {
            if let Some(name) = dos_name(member).filter(|&name| belongs(name)) {
                files.insert(name, self.take(member)?);
            }
        }
        let needs = known.into_iter().flat_map(|known| known.needs);
        match needs
            .map(|&(file, _)| file)
            .find(|file| !files.keys().any(|name| name.to_string() == *file))
        {
            Some(file) => Err(Problem::Missing(file)),
            None => Ok(Engine { program, files }),
        }
    }

    /// The only EXE, or else one that has an engine's usual name, or else a catalogued one.
    fn find_program(&mut self) -> Result<PathBuf, Problem> {
        let file_name = |member: &PathBuf| {
            member.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
        };
        let is_program = |member: &PathBuf| {
            file_name(member).ends_with(".EXE") && !file_name(member).starts_with('.')
        };
        let programs: Vec<_> =
            self.members.iter().filter(|member| is_program(member)).cloned().collect();
        let usual: Vec<_> = programs
            .iter()
            .filter(|member| USUAL_PROGRAMS.contains(&&file_name(member)[..]))
            .collect();
        match (&programs[..], &usual[..]) {
            ([], _) => return Err(Problem::NoProgram),
            ([only], _) | (_, &[only]) => return Ok(only.clone()),
            _ => {}
        }
        for program in &programs {
            if catalogue::identify(&self.take(program)?).is_some() {
                return Ok(program.clone());
            }
        }
        Err(Problem::SeveralPrograms(programs.iter().map(file_name).collect::<Vec<_>>().join(", ")))
    }
}
