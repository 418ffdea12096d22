//! How a port in Rust tests itself: it takes the original's first state, and then both get the
//! same keys. This port knows only walking and ammunition, so it soon differs.
//!
//! `cargo run --example port -- GAME STEPS`, with steps such as `uurrd`

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;

use zztbox_game::opening::{Choices, Plan, Source};
use zztbox_game::script::{Action, Player};
use zztbox_game::state::element::{AMMO, EMPTY, PLAYER};
use zztbox_game::state::{State, Tiles};
use zztbox_game::{Config, FONTS, Key, Profile, Rules, Store, Stroke, data_folder};

#[derive(Debug, PartialEq)]
struct Compared {
    place: (u8, u8),
    ammo: i16,
}

impl Compared {
    fn of(state: &State) -> Self {
        Self { place: (state.stats[0].x, state.stats[0].y), ammo: state.world.ammo }
    }
}

struct Port {
    tiles: Tiles,
    taken: HashSet<(u8, u8)>,
    now: Compared,
}

impl Port {
    fn step(&mut self, across: i8, down: i8) {
        let (x, y) = self.now.place;
        let next = (x.wrapping_add_signed(across), y.wrapping_add_signed(down));
        match self.tiles.get(next.0.into(), next.1.into()).map(|tile| tile.element) {
            Some(AMMO) => self.now.ammo += 5 * i16::from(self.taken.insert(next)),
            Some(EMPTY | PLAYER) => {}
            _ => return,
        }
        self.now.place = next;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, game, steps] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a GAME and STEPS".into());
    };
    compare(game.as_ref(), steps)?;
    println!("No difference");
    Ok(())
}

pub fn compare(game: &Path, steps: &str) -> Result<(), Box<dyn Error>> {
    let plan = Plan::new(
        &Source::open(game, &data_folder()?)?,
        &Choices::default(),
        &Store::in_data_folder()?,
    )?;
    // With a seed and the lockstep clock, nothing depends on the emulated PC's speed.
    let rules = Rules { seed: Some(1), lockstep: true, ..Rules::default() };
    let mut game = plan.start_under(rules, &Config::new(Profile::Modern, FONTS));
    let mut original = Player::start(&mut game, drop)?;
    original.perform(&Action::Play)?;

    let first = original.game.state()?;
    let mut port = Port { now: Compared::of(&first), tiles: first.tiles, taken: HashSet::new() };
    for (number, letter) in (1..).zip(steps.chars()) {
        let (key, across, down) = match letter {
            'u' => (Key::UP, 0, -1),
            'd' => (Key::DOWN, 0, 1),
            'l' => (Key::LEFT, -1, 0),
            'r' => (Key::RIGHT, 1, 0),
            _ => return Err("the steps are u, d, l and r".into()),
        };
        port.step(across, down);
        original.turn(Some(Stroke::of(key)))?;
        let expected = Compared::of(&original.game.state()?);
        if port.now != expected {
            return Err(format!(
                "after step {number}, the port has {:?} and ZZT {expected:?}",
                port.now
            )
            .into());
        }
    }
    Ok(())
}
