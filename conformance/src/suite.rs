//! Tests that need something which is not in the repository. Without it they are reported as
//! skipped, with the way to get it, unless `ZZTBOX_NO_SKIP` is set.

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use libtest_mimic::{Arguments, Trial};
use zztbox_game::opening::{Choices, OpenError, Plan, Source};
use zztbox_roms::{Engine, Engines, Store, catalogue};

/// The thing, or what it is and how to get it.
pub type Prerequisite<T> = Result<T, String>;

pub fn zzt() -> Prerequisite<Engine> {
    let installed = Store::in_data_folder().and_then(|store| store.open(catalogue::DEFAULT));
    let genuine =
        installed.ok().filter(|engine| engine.known() == catalogue::named(catalogue::DEFAULT));
    genuine.ok_or("ZZT 3.2: run `zztbox engine get zzt`, or `zztbox engine add PATH`".into())
}

/// ZZT 3.2 with the Town of ZZT.
pub fn zzt_with_town() -> Prerequisite<Engine> {
    with_world(zzt(), "TOWN.ZZT")
}

pub fn with_world(engine: Prerequisite<Engine>, name: &str) -> Prerequisite<Engine> {
    let engine = engine?;
    let has_it = engine.worlds().any(|world| world.to_string() == name);
    has_it
        .then_some(engine)
        .ok_or(format!("{name}: add the engine again, from a folder that has it"))
}

/// Either build of Super ZZT.
pub fn super_zzt() -> Prerequisite<Engine> {
    let store = Store::in_data_folder().map_err(|error| error.to_string())?;
    let mut builds =
        catalogue::ENGINES.iter().filter(|known| known.family == catalogue::Family::SuperZzt);
    builds
        .find_map(|known| store.open(known.name).ok())
        .ok_or("Super ZZT: run `zztbox engine get superzzt`, or `zztbox engine add PATH`".into())
}

/// The installed engine called `weave4`.
pub fn weave() -> Prerequisite<Engine> {
    installed("weave4").or(Err("Weave: run `zztbox engine add WEAVE4.EXE`".into()))
}

pub fn installed(name: &str) -> Prerequisite<Engine> {
    let engine = Store::in_data_folder().and_then(|store| store.open(name));
    engine.map_err(|_| format!("the engine {name}: run `zztbox engine add PATH`"))
}

/// A plan to play `game` with the installed engines.
pub fn plan(game: &Path, choices: &Choices) -> Result<Plan, OpenError> {
    Plan::new(
        &Source::open(game, &game.with_file_name("home"))?,
        choices,
        &Store::in_data_folder()?,
    )
}

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

#[track_caller]
pub fn wait_for<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(state) => assert!(start.elapsed() < PATIENCE, "{state}"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Pairs each function with its name, for [`Suite::add`].
#[macro_export]
macro_rules! named {
    ($($test:path),* $(,)?) => { [$((stringify!($test), $test as fn(&_))),*] };
}

#[derive(Default)]
pub struct Suite {
    trials: Vec<Trial>,
}

impl Suite {
    pub fn add<T, F>(
        &mut self,
        needed: Prerequisite<T>,
        tests: impl IntoIterator<Item = (impl Into<String>, F)>,
    ) where
        T: Clone + Send + 'static,
        F: FnOnce(&T) + Send + 'static,
    {
        let skips = needed.is_err() && std::env::var_os("ZZTBOX_NO_SKIP").is_none();
        let before = self.trials.len();
        for (name, test) in tests {
            let needed = needed.clone();
            let run = move || {
                needed.map(|thing| test(&thing)).map_err(|how| format!("needs {how}").into())
            };
            self.trials.push(Trial::test(name, run).with_ignored_flag(skips));
        }
        if let (true, Err(how)) = (skips, needed) {
            eprintln!("SKIPPED {}, for lack of {how}", self.trials.len() - before);
        }
    }

    pub fn run(self) -> ExitCode {
        libtest_mimic::run(&Arguments::from_args(), self.trials).exit_code()
    }
}
