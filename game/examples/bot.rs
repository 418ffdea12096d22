//! A bot that walks to whatever it can pick up, until nothing is in reach.
//!
//! `cargo run --example bot -- [GAME [BOARD]]`

use std::collections::{HashSet, VecDeque};
use std::error::Error;
use std::path::Path;

use zztbox_game::opening::{Choices, Plan, Source};
use zztbox_game::script::{Action, Player};
use zztbox_game::state::element::{AMMO, EMPTY, FAKE, FOREST, GEM, KEY, TORCH};
use zztbox_game::state::{State, World};
use zztbox_game::{Config, FONTS, Key, Profile, Store, Stroke, data_folder};

const WAYS: [(Key, isize, isize); 4] =
    [(Key::UP, 0, -1), (Key::DOWN, 0, 1), (Key::LEFT, -1, 0), (Key::RIGHT, 1, 0)];
const MOST_STEPS: usize = 5000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (game, board) =
        (arguments.next(), arguments.next().map(|board| board.parse()).transpose()?);
    let (world, screen) = play(game.as_deref().map(Path::new), board)?;
    println!("{screen}{} gems, {} ammo, and a score of {}", world.gems, world.ammo, world.score);
    Ok(())
}

pub fn play(game: Option<&Path>, board: Option<u16>) -> Result<(World, String), Box<dyn Error>> {
    let home = data_folder()?;
    let source = game.map_or(Ok(Source::engines_own(&home)), |game| Source::open(game, &home))?;
    let plan =
        Plan::new(&source, &Choices { board, ..Choices::default() }, &Store::in_data_folder()?)?;
    let mut game = plan.start(&Config::new(Profile::Modern, FONTS));
    let mut player = Player::start(&mut game, drop)?;
    player.perform(&Action::Play)?;
    for _ in 0..MOST_STEPS {
        let Some(key) = first_step(&player.game.state()?) else { break };
        player.perform(&Action::Press { stroke: Stroke::of(key), times: 1 })?;
    }
    Ok((game.state()?.world, game.machine().screen().text()))
}

/// Of the shortest way to an item.
fn first_step(state: &State) -> Option<Key> {
    let start = (usize::from(state.stats[0].x), usize::from(state.stats[0].y));
    let (mut seen, mut frontier) = (HashSet::from([start]), VecDeque::from([(start, None)]));
    while let Some(((x, y), first)) = frontier.pop_front() {
        for (key, across, down) in WAYS {
            let (next, first) =
                ((x.wrapping_add_signed(across), y.wrapping_add_signed(down)), first.or(Some(key)));
            match state.tiles.get(next.0, next.1)?.element {
                AMMO | GEM | KEY | TORCH => return first,
                EMPTY | FAKE | FOREST if seen.insert(next) => frontier.push_back((next, first)),
                _ => {}
            }
        }
    }
    None
}
