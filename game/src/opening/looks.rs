//! Choosing the font, the palette, and the programs that run before the engine to set them.

use codepage_437::CP437_CONTROL;
use zztbox_devices::video::STANDARD_PALETTE;
use zztbox_dos::drive::{Name, Path};
use zztbox_dos::{Executable, Font, Looks};

use super::batch::{Batch, Command};
use super::shelf::{Found, Shelf};
use super::source::{Kind, Source};
use super::world::WORLDS;
use super::{Choices, NONE, OpenError, trial};

const FONTS: &[&[u8]] = &[b"CHR"];
const PALETTES: &[&[u8]] = &[b"PAL", b"PLD"];
const PROGRAMS: &[&[u8]] = &[b"COM", b"EXE"];
const LARGEST_PROGRAM: u32 = 64 << 10;
const MOST_TRIALS: usize = 8;

#[derive(Clone, Default)]
pub struct Dressing {
    pub looks: Looks,
    /// DOS command lines.
    pub before: Vec<Vec<u8>>,
    /// What was chosen, in words.
    pub notes: Vec<String>,
}

/// Where to look for what the user did not choose.
pub struct Search<'a> {
    pub world: &'a Found,
    pub engine: Name,
    pub batches: &'a [Batch],
    /// Outside a package, only what bears the world's name is the world's.
    pub is_package: bool,
    pub engine_loads_its_own: bool,
}

impl Dressing {
    /// What the user chose.
    pub fn chosen(
        choices: &Choices,
        shelf: &mut Shelf,
        directory: &Path,
    ) -> Result<Self, OpenError> {
        let mut dressing = Self::default();
        dressing.looks.blinks = choices.blinks;
        if let Some(text) = choices.font.as_deref().filter(|&text| text != NONE) {
            let (name, bytes) = shelf.read_named(text, FONTS)?;
            dressing.add_font(&name, &bytes).ok_or_else(|| {
                OpenError::unusable(text, "not a font: it must be 256 glyphs of 1 to 16 bytes each")
            })?;
        }
        if let Some(text) = choices.palette.as_deref().filter(|&text| text != NONE) {
            let (name, bytes) = shelf.read_named(text, PALETTES)?;
            dressing.add_palette(&name, &bytes).ok_or_else(|| {
                OpenError::unusable(
                    text,
                    "not a palette: a PAL file has 48 bytes, and a PLD file 192",
                )
            })?;
        }
        for line in command_lines(&choices.before) {
            let (program, arguments) = split_command(line);
            let file = match shelf.called(program, PROGRAMS) {
                Some(file) => file.path(),
                None => {
                    let (_, bytes) = shelf.read_named(program, PROGRAMS)?;
                    let name = format!(
                        "BEFORE{}.{}",
                        dressing.before.len() + 1,
                        if bytes.starts_with(b"MZ") { "EXE" } else { "COM" }
                    );
                    let path = directory
                        .resolve(name.as_bytes())
                        .ok_or_else(|| OpenError::unusable(line, "there are too many programs"))?;
                    shelf.files.insert(path.clone(), bytes);
                    path
                }
            };
            dressing.add_program(&file, arguments, line);
        }
        Ok(dressing)
    }

    /// Adds what the game brings: its batch file's programs, or else whatever proves to set looks.
    pub fn find_rest(&mut self, choices: &Choices, shelf: &mut Shelf, search: &Search) {
        // A resident program would undo a font or palette of the user's at each mode set.
        let may_run =
            choices.before.is_empty() && choices.font.is_none() && choices.palette.is_none();
        if may_run {
            for (file, command) in search.batch_programs(shelf) {
                // DOS would complain of a program that it cannot run, and go on.
                if shelf.read(&file).is_ok_and(|program| {
                    Executable::parse(&program, file.has_extension(&[b"EXE"])).is_ok()
                }) {
                    self.add_program(&file.path(), &command.arguments.join(" "), &command.line());
                }
            }
        }
        if !self.before.is_empty() || search.engine_loads_its_own {
            return;
        }
        if choices.font.is_none() {
            _ = search.sole(shelf, FONTS).and_then(|(name, bytes)| self.add_font(&name, &bytes));
        }
        if choices.palette.is_none() {
            _ = search
                .sole(shelf, PALETTES)
                .and_then(|(name, bytes)| self.add_palette(&name, &bytes));
        }
        if choices.before.is_empty() {
            self.find_programs(choices, shelf, search);
        }
    }

    /// Takes each program that sets something which nothing else has.
    fn find_programs(&mut self, choices: &Choices, shelf: &mut Shelf, search: &Search) {
        let aspects =
            |looks: &Looks| [looks.font.is_some(), looks.palette.is_some(), looks.blinks.is_some()];
        let by_user = [choices.font.is_some(), choices.palette.is_some(), choices.blinks.is_some()];
        let mut settled = self.looks.clone();
        let candidates = search.candidates(shelf, PROGRAMS).into_iter();
        for file in candidates
            .filter(|file| file.size <= LARGEST_PROGRAM && file.name != search.engine)
            .take(MOST_TRIALS)
        {
            let Some((arguments, looks)) = shelf
                .read(&file)
                .ok()
                .and_then(|program| trial::as_looks_program(file.name, &program))
            else {
                continue;
            };
            let is_settled = |aspect: usize| by_user[aspect] || aspects(&settled)[aspect];
            let changed: Vec<_> = (0..3).filter(|&aspect| aspects(&looks)[aspect]).collect();
            // Its first aspect is what it is for: font programs often turn blinking off as well.
            if !is_settled(changed[0]) {
                self.add_program(
                    &file.path(),
                    arguments,
                    &format!("{}{arguments}", file.long_name),
                );
                settled = settled.or(looks);
            }
        }
    }

    fn add_font(&mut self, name: &str, bytes: &[u8]) -> Option<()> {
        self.looks.font = Some(Font::new(bytes.to_vec())?);
        self.notes.push(format!("font {name}"));
        Some(())
    }

    fn add_palette(&mut self, name: &str, bytes: &[u8]) -> Option<()> {
        self.looks.palette = Some(read_palette(name, bytes)?);
        self.notes.push(format!("palette {name}"));
        Some(())
    }

    fn add_program(&mut self, program: &Path, arguments: &str, label: &str) {
        let arguments: Vec<_> = arguments
            .trim()
            .chars()
            .map(|character| CP437_CONTROL.encode(character).unwrap_or(b'?'))
            .collect();
        self.before.push([b"\\", &program.to_bytes()[..], b" ", &arguments].concat());
        self.notes.push(format!("after {label}"));
    }
}

fn command_lines(before: &[String]) -> impl Iterator<Item = &str> {
    before.iter().map(|line| line.trim()).filter(|&line| line != NONE)
}

/// A path with spaces in it is the whole line.
fn split_command(line: &str) -> (&str, &str) {
    line.split_once(' ').filter(|_| !std::path::Path::new(line).is_file()).unwrap_or((line, ""))
}

impl Source {
    /// Settings that may have come with a game must not pull the host's files into it, and from
    /// there into a recording or an export.
    pub fn admit_settings(&self, choices: &Choices) -> Result<(), OpenError> {
        let Choices { font, palette, before, .. } = choices;
        let programs = command_lines(before).map(|line| (split_command(line).0, PROGRAMS));
        let fonts = font.iter().filter(|&name| name != NONE).map(|name| (&name[..], FONTS));
        let palettes =
            palette.iter().filter(|&name| name != NONE).map(|name| (&name[..], PALETTES));
        let named = Vec::from_iter(fonts.chain(palettes).chain(programs));
        if !self.brings_settings || named.is_empty() {
            return Ok(());
        }
        let shelf = Shelf::new(self.files.clone(), self.kind == Kind::Package)?;
        for (name, extensions) in named {
            if shelf.called(name, extensions).is_none() {
                let cause = format!(
                    "{name} is not among the game's files; copy it there, or use an option instead"
                );
                return Err(OpenError::unusable(self.settings.display(), cause));
            }
        }
        Ok(())
    }
}

/// A PAL file has the sixteen colours, and a PLD file the EGA's sixty-four. Gives six-bit levels.
pub fn read_palette(name: &str, bytes: &[u8]) -> Option<[[u8; 3]; 16]> {
    let colors = bytes.as_chunks::<3>().0;
    let palette = match name.to_lowercase().ends_with(".pld") {
        true => colors
            .first_chunk::<64>()
            .map(|colors| STANDARD_PALETTE.map(|index| colors[usize::from(index)]))?,
        false => *colors.first_chunk()?,
    };
    let has_eight_bits = palette.as_flattened().iter().any(|&level| level >= 0x40);
    Some(palette.map(|color| color.map(|level| if has_eight_bits { level >> 2 } else { level })))
}

impl Search<'_> {
    /// Those that bear the world's name first.
    fn candidates(&self, shelf: &Shelf, extensions: &[&[u8]]) -> Vec<Found> {
        let mut files = shelf.with_extension(extensions);
        files.retain(|file| self.is_package || self.is_namesake(file));
        files.sort_by_key(|file| (!self.is_namesake(file), file.directory != self.world.directory));
        files
    }

    fn is_namesake(&self, file: &Found) -> bool {
        file.long_name.rsplit_once('.').is_some_and(|(stem, _)| self.world.is_called(stem))
    }

    /// The file that bears the world's name, or else the only one.
    fn sole(&self, shelf: &mut Shelf, extensions: &[&[u8]]) -> Option<(String, Vec<u8>)> {
        let files = self.candidates(shelf, extensions);
        let file = files.first().filter(|first| self.is_namesake(first) || files.len() == 1)?;
        Some((file.long_name.clone(), shelf.read(file).ok()?.to_vec()))
    }

    /// The programs that a batch file runs before it starts the engine on this world.
    fn batch_programs(&self, shelf: &Shelf) -> Vec<(Found, &Command)> {
        let is_engine = |command: &Command| {
            command.runs(self.engine)
                || matches!(command.program.trim_end_matches(".EXE"), "ZZT" | "SUPERZ")
        };
        let starts_game = |command: &Command| {
            let names_this =
                command.arguments.iter().any(|argument| self.world.is_called(argument));
            let names_any =
                command.arguments.iter().any(|argument| shelf.called(argument, WORLDS).is_some());
            is_engine(command) && (names_this || self.is_package && !names_any)
        };
        let mut nearby = self
            .batches
            .iter()
            .filter(|batch| self.is_package || batch.directory == self.world.directory);
        let lead_up = nearby.find_map(|batch| {
            Some(&batch.commands[..batch.commands.iter().position(starts_game)?])
        });
        let programs = lead_up.unwrap_or_default().iter().filter(|command| !is_engine(command));
        programs
            .filter_map(|command| Some((shelf.called(&command.program, PROGRAMS)?, command)))
            .collect()
    }
}
