//! What authors rely on ZZT to do, each as a small world and a test of what an engine does with it.
//! Every test also runs a control, a world changed so that the test must fail.

mod cinema;
mod limits;
mod quirks;
mod stage;
mod timing;

pub use stage::Bench;
pub use stage::Trouble;

pub struct Claim {
    pub name: &'static str,
    pub text: &'static str,
    test: fn(&mut Trial) -> Result<(), Outcome>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Kept,
    Gone(String),
    /// The control passed or broke, so the test shows nothing on this engine.
    Unclear(String),
}

pub fn all() -> impl Iterator<Item = &'static Claim> {
    [timing::CLAIMS, cinema::CLAIMS, limits::CLAIMS, quirks::CLAIMS].into_iter().flatten()
}

impl Claim {
    pub fn try_on(&self, bench: &Bench) -> Outcome {
        let mut trial = Trial { bench, controls: 0 };
        match (self.test)(&mut trial) {
            Ok(()) if trial.controls == 0 => Outcome::Unclear("it has no control".into()),
            result => result.err().unwrap_or(Outcome::Kept),
        }
    }
}

/// Whether the thing was seen.
type Seen = Result<bool, Trouble>;

struct Trial<'a> {
    bench: &'a Bench,
    controls: usize,
}

impl Trial<'_> {
    /// `case` completes "it is not so ...".
    fn holds(&mut self, case: &str, seen: Seen) -> Result<(), Outcome> {
        match seen {
            Ok(true) => Ok(()),
            Ok(false) => Err(Outcome::Gone(format!("it is not so {case}"))),
            Err(trouble) => Err(Outcome::Gone(format!("{case}: {trouble}"))),
        }
    }

    fn control(&mut self, case: &str, seen: Seen) -> Result<(), Outcome> {
        self.controls += 1;
        match seen {
            Ok(false) => Ok(()),
            Ok(true) => Err(Outcome::Unclear(format!("it is also so {case}"))),
            Err(trouble) => Err(Outcome::Unclear(format!("{case}: {trouble}"))),
        }
    }
}

#[test]
fn the_manual_lists_every_claim() {
    let manual = include_str!("../../../docs/behaviours.md");
    let missing =
        all().find(|claim| !manual.contains(&format!("| `{}` | {} |", claim.name, claim.text)));
    assert_eq!(missing.map(|claim| claim.name), None);
}
