//! Finding out what a program is by running it for a moment on a PC with no other files. Most are
//! packed, so their bytes tell nothing.

use memchr::memmem;
use zztbox_devices::Time;
use zztbox_dos::drive::{Name, Path};
use zztbox_dos::{Config, Ending, Input, Looks, Profile};
use zztbox_roms::FONTS;
use zztbox_roms::catalogue::{self, Family};

use crate::files::Files;
use crate::probe::Probe;
use crate::{Event, Game};

#[derive(Clone, Copy)]
pub struct EngineTraits {
    pub family: Family,
    /// A modern fork, such as Weave. These load their own fonts and palettes.
    pub uses_ems: bool,
}

/// `None` if the program is no engine.
pub fn as_engine(program: &[u8]) -> Option<EngineTraits> {
    if let Some(known) = catalogue::identify(program) {
        return Some(EngineTraits { family: known.family, uses_ems: false });
    }
    let (game, _) = run(b"TRIAL.EXE", program, "");
    let memory = game.machine().memory();
    let holds = |text: &[u8]| memmem::find(&memory[..0xA0000], text).is_some();
    let family = if holds(b"\x04.SZT") { Family::SuperZzt } else { Family::Zzt };
    (holds(b"K)eyboard") || Probe::find(game.machine(), family, &Default::default()).is_ok())
        .then_some(EngineTraits { family, uses_ems: holds(b"EMMXXXX0") })
}

/// The arguments with which a program changes the looks and then ends, and what it changes.
pub fn as_looks_program(name: Name, program: &[u8]) -> Option<(&'static str, Looks)> {
    ["", " -i", " /i", " i"].into_iter().find_map(|arguments| {
        let (game, ending) = run(&name.to_bytes(), program, arguments);
        let looks = game.machine().looks();
        (matches!(ending?, Ending::Exited(_) | Ending::Resident(_)) && looks != Looks::default())
            .then_some((arguments, looks))
    })
}

/// Runs until the program ends or asks for a key, or for half an emulated second.
fn run(name: &[u8], program: &[u8], arguments: &str) -> (Game, Option<Ending>) {
    let mut files = Files::default();
    files.insert(Path::ROOT.resolve(name).unwrap_or_default(), program.to_vec());
    // A slower PC bounds the work that a program which never waits can cause.
    let config = Config { instruction_time: Time(16), ..Config::new(Profile::Modern, FONTS) };
    let mut game = Game::new(&config, files);
    game.input(Input::Looks(Box::default()));
    game.launch(&[name, arguments.as_bytes()].concat());
    game.reports_waiting = true;
    loop {
        match game.run(Time::from_millis(500)) {
            Event::Ended(result) => return (game, result.ok()),
            Event::TimeReached | Event::Rest(_) => return (game, None),
            _ => {}
        }
    }
}
