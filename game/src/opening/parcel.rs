//! A game packed to be opened somewhere else, just as it opens here.

use std::collections::BTreeMap;

use codepage_437::{BorrowFromCp437, CP437_CONTROL};
use zztbox_dos::drive::{Name, Path};
use zztbox_roms::Engine;
use zztbox_roms::archive::Member;

use super::shelf::{Found, Shelf};
use super::source::Kind;
use super::world::WORLDS;
use super::{Choices, NONE, OpenError, Plan, Source};

/// What an engine reads. A folder's saves, scores and other files are its owner's business.
const GAMES_OWN: &[&[u8]] =
    &[b"ZZT", b"SZT", b"BRD", b"HLP", b"MSG", b"CFG", b"CHR", b"PAL", b"PLD", b"DAT"];
const FONT: &str = "ZZTBOX.CHR";
const PALETTE: &str = "ZZTBOX.PAL";

pub struct Parcel {
    pub game: Vec<Member>,
    /// Without its worlds.
    pub engine: Engine,
    /// They leave nothing to be guessed, and name only what is in the parcel.
    pub choices: Choices,
}

impl Plan {
    /// A world on its own takes only the files that bear its name, and those that the plan uses.
    pub fn parcel(&self, source: &Source) -> Result<Parcel, OpenError> {
        let unplayable = || OpenError::unusable(source.path.display(), "it holds no world");
        let world = self.world.as_ref().ok_or_else(unplayable)?;
        let mut shelf = Shelf::new(source.files.as_published(), source.kind == Kind::Package)?;
        let directory = &self.launch.directory;
        let is_chosen =
            |file: &Found| file.long_name == world.long_name && file.directory == *directory;
        let chosen =
            shelf.found.iter().find(|file| is_chosen(file)).ok_or_else(unplayable)?.clone();
        let belongs = |file: &Found| {
            let is_namesake = file.name.stem() == chosen.name.stem() && !file.has_extension(WORLDS);
            is_chosen(file)
                || file.has_extension(GAMES_OWN) && (source.kind == Kind::Package || is_namesake)
        };
        let (mut wanted, mut others): (Vec<_>, Vec<_>) =
            shelf.found.iter().cloned().partition(belongs);
        let mut files = BTreeMap::new();
        while let Some(file) = wanted.pop() {
            let contents = shelf.read(&file)?.to_vec();
            let links = Vec::from_iter(links(&contents));
            wanted.extend(others.extract_if(.., |other| {
                other.directory == file.directory && links.contains(&other.name)
            }));
            files.insert(format!("{}/{}", file.directory, file.long_name), contents);
        }

        let mut placed = self.files.clone();
        let mut before = Vec::new();
        for line in &self.launch.before {
            let program = line.split(|&byte| byte == b' ').next().unwrap_or_default();
            let path = Path::ROOT.resolve(program).unwrap_or_default();
            files.insert(path.to_string(), placed.read(&path)?.to_vec());
            let line = String::borrow_from_cp437(line, &CP437_CONTROL);
            before.push(line.trim_start_matches('\\').trim_end().to_owned());
        }
        let looks = &self.launch.looks;
        let mut include = |name: &str, contents: Option<Vec<u8>>| {
            let contents = contents.map(|contents| files.insert(name.into(), contents));
            Some(if contents.is_some() { name } else { NONE }.to_owned())
        };
        let font = include(FONT, looks.font.as_ref().map(|font| font.glyphs().to_vec()));
        let palette = include(PALETTE, looks.palette.map(|palette| palette.concat()));

        let mut engine = Engine::clone(&self.engine).without_worlds();
        let help = Name::parse(b"ZZT.DAT").expect("that is a DOS name");
        if let Some(borrowed) = self.files.packed(&directory.join(help)).filter(|_| !self.uses_ems)
        {
            engine.files.entry(help).or_insert(borrowed.to_vec());
        }
        let choices = Choices {
            engine: Some(engine.default_name()),
            world: Some(chosen.unambiguous_name()),
            font,
            palette,
            before: if before.is_empty() { vec![NONE.into()] } else { before },
            blinks: looks.blinks,
            ..Choices::default()
        };
        let game = files.into_iter().map(|(path, contents)| Member::new(&path, contents)).collect();
        Ok(Parcel { game, engine, choices })
    }
}

/// The files that a text offers to show, with lines such as `!-HINTS.TXT;Hints`.
fn links(text: &[u8]) -> impl Iterator<Item = Name> {
    memchr::memmem::find_iter(text, b"!-").filter_map(|at| {
        let length = text[at + 2..].iter().take(13).position(|&byte| byte == b';')?;
        let name = Name::parse(&text[at + 2..][..length])?;
        if name.extension().is_empty() { name.with_extension(b"HLP") } else { Some(name) }
    })
}
