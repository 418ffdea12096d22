//! Damaged files and hostile guests: no panic, no hang, bounded memory, and no way out of the drive.
//!
//! Each test runs a few seeded cases. `ZZTBOX_FUZZ_SECONDS` runs it that long instead, from case
//! `ZZTBOX_FUZZ_FROM`.

mod dice;
mod guests;
mod parsers;
mod recordings;
mod soak;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use dice::Dice;
use zztbox_conformance::named;
use zztbox_conformance::suite::{self, Suite};

/// Only a case that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const MOST_MEGABYTES: u64 = 1500;

fn main() -> ExitCode {
    let mut suite = Suite::default();
    suite.add(
        Ok(()),
        named![
            guests::random_code,
            guests::random_service_calls,
            parsers::executables,
            parsers::scripts,
            parsers::zips
        ],
    );
    suite.add(
        suite::zzt(),
        named![
            parsers::worlds,
            parsers::traces,
            parsers::fonts,
            parsers::layouts,
            recordings::recordings,
            recordings::states,
            soak::zzt
        ],
    );
    suite.add(suite::with_world(suite::super_zzt(), "MONSTER.SZT"), named![soak::super_zzt]);
    suite.add(suite::zzt_with_town().and(suite::weave()), named![soak::weave]);
    suite.run()
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect(name))
}

/// `VmRSS` is now, and `VmHWM` the most so far.
fn megabytes(field: &str) -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find(|line| line.starts_with(field));
    line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok()).unwrap_or(0) / 1024
}

/// `case` tells whether its input was accepted. Some must be, or only the first check is tested.
fn fuzz(usual_cases: u64, case: impl Fn(&mut Dice) -> bool) {
    let (start, first) = (Instant::now(), setting("ZZTBOX_FUZZ_FROM").unwrap_or(0));
    let goes_on = |&number: &u64| match setting("ZZTBOX_FUZZ_SECONDS") {
        Some(seconds) => number == first || start.elapsed().as_secs() < seconds,
        None => number < first + usual_cases,
    };
    let (started, watchdog) = mpsc::channel();
    std::thread::spawn(move || {
        let mut last = first;
        loop {
            match watchdog.recv_timeout(PATIENCE) {
                Ok(number) => last = number,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    eprintln!("case {last} hangs");
                    std::process::exit(1);
                }
            }
        }
    });
    let (mut cases, mut accepted, mut failures) = (0, 0, Vec::new());
    for number in (first..).take_while(goes_on) {
        started.send(number).unwrap();
        match catch_unwind(AssertUnwindSafe(|| case(&mut Dice::new(number)))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => failures.push(number),
        }
        cases += 1;
        assert!(megabytes("VmHWM") < MOST_MEGABYTES, "case {number} takes too much memory");
        assert!(failures.len() < 30, "cases {failures:?} panic");
    }
    println!("{cases} cases, {accepted} accepted, at most {} MB", megabytes("VmHWM"));
    assert!(failures.is_empty(), "cases {failures:?} panic");
    assert!(accepted > 0, "every case was refused");
}
