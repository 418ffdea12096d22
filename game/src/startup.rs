//! Getting an engine from its command line to the game. It goes by the screen, since engines ask
//! different things.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_devices::game_port::Stick;
use zztbox_devices::keyboard::Key;
use zztbox_dos::Looks;
use zztbox_dos::drive::{Name, Path};
use zztbox_roms::catalogue::Family;

use crate::Stroke;
use crate::files::MOST_LISTED;
use crate::probe::Hints;

/// What the screen says, and the answer. The last three are Weave's.
const PROMPTS: [(&str, char); 5] =
    [("K)eyboard", 'k'), ("C)olor", 'c'), ("Y)es N)o", 'n'), ("S)ounds", 's'), ("G)eneric", 'g')];
const WINDOW_CORNER: &str = "╞╤";
const LIST_CURSOR: char = '»';
/// The About window, and the error that an engine with no world shows.
const MOST_WINDOWS: u8 = 2;

const CALIBRATION_PROMPT: &str = "Center joystick";
pub(crate) const CENTERED: Stick = Stick { axes: [128; 2], buttons: [false; 2] };
/// The centre and two corners. At each the stick is moved, pressed and let go, a poll apart.
const CALIBRATION_PLACES: [u8; 3] = [128, 0, 255];

/// What the engine is told that the player has. The keyboard works beside the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Controller {
    #[default]
    Keyboard,
    Mouse,
    Joystick,
}

#[derive(Clone)]
pub(crate) struct Launch {
    pub controller: Controller,
    pub directory: Path,
    pub looks: Looks,
    /// Command lines. What they make of the looks is kept, whether or not they stay resident.
    pub before: Vec<Vec<u8>>,
    pub engine: Vec<u8>,
    pub family: Family,
    pub hints: Arc<Hints>,
    pub restores: Option<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Prompts,
    /// In the list of saved games, after so many steps down.
    Choosing(usize),
    Done,
}

#[derive(Clone)]
pub(crate) struct Startup {
    family: Family,
    controller: Controller,
    calibration_steps: usize,
    restores: Option<Name>,
    stage: Stage,
    answered: [bool; PROMPTS.len()],
    /// Answers left to try on a changed engine that words its prompts differently.
    guesses: &'static [u8],
    windows_closed: u8,
}

impl Startup {
    pub fn new(launch: &Launch) -> Self {
        let Launch { family, restores, controller, .. } = *launch;
        Self {
            family,
            controller,
            calibration_steps: 0,
            restores,
            stage: Stage::Prompts,
            answered: Default::default(),
            guesses: b"kc",
            windows_closed: 0,
        }
    }

    /// The joystick's next move, while the engine calibrates it.
    pub fn calibrate(&mut self, screen: &str) -> Option<Stick> {
        let (place, step) = (self.calibration_steps / 3, self.calibration_steps % 3);
        let &place =
            CALIBRATION_PLACES.get(place).filter(|_| screen.contains(CALIBRATION_PROMPT))?;
        self.calibration_steps += 1;
        Some(if step == 2 {
            CENTERED
        } else {
            Stick { axes: [place; 2], buttons: [step == 1, false] }
        })
    }

    /// The key for an engine that has ended a cycle; `None` leaves it to the player.
    pub fn at_cycle(&mut self) -> Option<Stroke> {
        self.restores.filter(|_| self.stage == Stage::Prompts).and_then(|_| self.go_on())
    }

    /// The key for an engine that waits with this on its screen; `None` leaves it to the player.
    /// Unless its cycles can be seen, that may be its title screen.
    pub fn at_wait(&mut self, screen: &str, sees_cycles: bool) -> Option<Stroke> {
        match self.stage {
            Stage::Prompts => self.answer(screen, sees_cycles),
            Stage::Choosing(steps) => {
                let chosen = screen
                    .split_once(LIST_CURSOR)
                    .and_then(|(_, rest)| Name::parse(rest.split_whitespace().next()?.as_bytes()));
                let has_found = chosen
                    .zip(self.restores)
                    .is_some_and(|(chosen, wanted)| chosen.stem() == wanted.stem());
                self.stage = if has_found { Stage::Done } else { Stage::Choosing(steps + 1) };
                (steps <= MOST_LISTED).then_some(Stroke::of(if has_found {
                    Key::ENTER
                } else {
                    Key::DOWN
                }))
            }
            Stage::Done => None,
        }
    }

    fn answer(&mut self, screen: &str, sees_cycles: bool) -> Option<Stroke> {
        if let Some(index) = (0..PROMPTS.len())
            .find(|&index| !self.answered[index] && screen.contains(PROMPTS[index].0))
        {
            self.answered[index] = true;
            self.guesses = self.guesses.get(index + 1..).unwrap_or_default();
            return Stroke::typing(match self.controller {
                Controller::Mouse if index == 0 && screen.contains("M)ouse") => 'm',
                Controller::Joystick if index == 0 && screen.contains("J)oystick") => 'j',
                _ => PROMPTS[index].1,
            });
        }
        if screen.contains(WINDOW_CORNER) {
            self.windows_closed += 1;
            return (self.windows_closed <= MOST_WINDOWS).then_some(Stroke::of(Key::ESCAPE));
        }
        if sees_cycles && let Some(&guess) = self.guesses.split_off_first() {
            return Stroke::typing(guess.into());
        }
        // Super ZZT has a menu before its title.
        (self.family == Family::SuperZzt || self.restores.is_some()).then(|| self.go_on()).flatten()
    }

    fn go_on(&mut self) -> Option<Stroke> {
        let (stage, key) =
            if self.restores.is_some() { (Stage::Choosing(0), 'r') } else { (Stage::Done, 'p') };
        self.stage = stage;
        Stroke::typing(key)
    }
}
