//! A machine with files in memory.

use std::collections::BTreeMap;

pub use zztbox_conformance::report::Report;
use zztbox_conformance::report::{self, LOG_SEGMENT};
use zztbox_devices::Time;
use zztbox_devices::keyboard::{Key, KeyEvent};
use zztbox_dos::drive::{Change, Entry, Name, Need, Path, Stamp, Supply};
use zztbox_dos::{Config, Effect, Ending, Input, LaunchError, Machine, Profile, Stop, Stream};
use zztbox_guest::*;
use zztbox_roms::FONTS;

pub fn config(profile: Profile) -> Config {
    Config::new(profile, FONTS)
}

pub fn path(text: &str) -> Path {
    text.split('\\').fold(Path::ROOT, |path, name| path.join(Name::parse(name.as_bytes()).unwrap()))
}

#[derive(Clone)]
pub struct Rig {
    pub machine: Machine,
    pub effects: Vec<Effect>,
    files: BTreeMap<Path, Vec<u8>>,
}

impl Rig {
    /// About to run `program` as `TEST.COM`.
    pub fn new(config: &Config, program: impl FnOnce(&mut Program)) -> Self {
        let rig =
            Self { machine: Machine::new(config), effects: Vec::new(), files: BTreeMap::new() };
        rig.with("TEST.COM", com(program)).launching("TEST")
    }

    pub fn modern(program: impl FnOnce(&mut Program)) -> Self {
        Self::new(&config(Profile::Modern), program)
    }

    pub fn with(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path(name), contents.into());
        self
    }

    pub fn launching(mut self, command: &str) -> Self {
        self.machine.input(&Input::Launch(command.into()));
        self
    }

    /// `None` if the program is still running at `until`.
    pub fn run(&mut self, until: Time) -> Option<Result<Ending, LaunchError>> {
        loop {
            match self.machine.run(until) {
                Stop::TimeReached => return None,
                Stop::Ended(result) => return Some(result),
                Stop::Effect(effect) => self.effects.push(effect),
                Stop::Needs(need) => self.supply(need),
                Stop::Breakpoint(_) | Stop::WaitsForTick | Stop::KeyboardEmpty { .. } => {}
            }
        }
    }

    pub fn run_for(&mut self, duration: Time) -> Option<Result<Ending, LaunchError>> {
        self.run(self.machine.now() + duration)
    }

    pub fn ending(&mut self) -> Result<Ending, LaunchError> {
        self.run_for(Time::SECOND * 20).expect("the program ends")
    }

    /// Runs to a clean exit, and gives all that has been reported.
    pub fn reports(&mut self) -> Vec<u16> {
        assert_eq!(self.ending(), Ok(Ending::Exited(0)));
        report::reports(&self.machine.memory()[LOG_SEGMENT as usize * 16..])
    }

    pub fn key(&mut self, key: Key, pressed: bool) {
        self.machine.input(&Input::Key(KeyEvent { key, pressed, character: None }));
    }

    /// Presses the keys in order, and releases them in reverse.
    pub fn chord(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.key(key, true));
        keys.iter().rev().for_each(|&key| self.key(key, false));
    }

    pub fn type_text(&mut self, text: &str) {
        text.bytes().for_each(|character| self.chord(&[Key::bearing(character).unwrap()]));
    }

    pub fn written(&self, wanted: Stream) -> String {
        let bytes = self.effects.iter().filter_map(|effect| match effect {
            Effect::Wrote(stream, bytes) if *stream == wanted => Some(bytes.clone()),
            _ => None,
        });
        String::from_utf8(bytes.flatten().collect()).unwrap()
    }

    pub fn changes(&self) -> Vec<Change> {
        self.effects
            .iter()
            .filter_map(|effect| {
                if let Effect::Drive(change) = effect { Some(change.clone()) } else { None }
            })
            .collect()
    }

    fn supply(&mut self, need: Need) {
        let supply = match need {
            Need::Contents(path) => {
                let contents = self.files.get(&path).cloned().map(Into::into);
                Supply::Contents(path, contents)
            }
            Need::Entries(directory, pattern) => {
                let listing = self.files.iter().filter_map(|(path, contents)| {
                    match path.names().strip_prefix(directory.names())? {
                        [name] => {
                            Some((*name, Entry::file(contents.len() as u64, Stamp::EARLIEST)))
                        }
                        names => Some((*names.first()?, Entry::directory(Stamp::EARLIEST))),
                    }
                });
                let entries = listing.filter(|&(name, _)| pattern.admits(name)).collect();
                Supply::Entries(directory, pattern, entries)
            }
        };
        self.machine.input(&Input::Supply(supply));
    }
}
