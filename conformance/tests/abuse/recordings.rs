//! Recordings and states from a stranger, or from a failing disk.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use zztbox_dos::{Input, Looks, MouseEvent};
use zztbox_game::host::Sampler;
use zztbox_game::opening::Choices;
use zztbox_game::recording::{self, Recorded, Recording, Survey};
use zztbox_game::script::{self, Player};
use zztbox_game::*;
use zztbox_roms::Engine;

use crate::fuzz;
use crate::guests::look_and_listen;
use crate::parsers::{plan, small_world};

/// With every kind of event.
fn played(engine: &Engine, steps: &str) -> Game {
    let choices = Choices { blinks: Some(false), ..Choices::default() };
    let plan = plan(engine, &[("A.ZZT", &small_world()), ("A.PAL", &[9; 48])], &choices).unwrap();
    let rules = Rules { seed: Some(1), records: true, ..Rules::default() };
    let mut game = plan.start_under(rules, &Config::new(Profile::Modern, FONTS));
    let mut player = Player::start(&mut game, drop).unwrap();
    player.game.input(Input::Mouse(MouseEvent { motion: [3, -3], buttons: [true; 3] }));
    player.game.input(Input::Joystick(None));
    player.game.refresh_files();
    script::parse(steps).unwrap().iter().for_each(|step| player.perform(&step.action).unwrap());
    let end = game.machine().now() + Time::TICK;
    while !matches!(game.run(end), Event::TimeReached) {}
    game
}

fn read(bytes: &[u8], original: &Recording) -> Option<Recording> {
    recording::read(bytes, |hash| original.file(hash)).ok()
}

pub fn recordings(engine: &Engine) {
    let original = played(engine, "play; shoot up; key s; key enter; wait 2").cut().unwrap();
    assert!(original.events.iter().any(|(_, event)| {
        matches!(event, Recorded::Input(Input::Looks(looks)) if *looks != Looks::default())
    }));
    let (packed, mut text) = (recording::to_bytes(&original), String::new());
    GzDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
    let (header, events) = text.split_once('\n').unwrap();
    fuzz(150, |dice| {
        let text = match dice.below(4) {
            0 => dice.garble(header) + events,
            _ => format!("{header}\n{}", dice.garble(events)),
        };
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        let bytes = if dice.one_in(10) { dice.damage(&packed) } else { encoder.finish().unwrap() };
        let Some(damaged) = read(&bytes, &original) else { return false };
        assert!(read(&recording::to_bytes(&damaged), &original).is_some());

        let mut game = Game::replay(damaged);
        let (mut survey, mut sampler) = (Survey::start(&mut game), Sampler::default());
        sampler.restart(&mut game);
        let until = original.end + Time::TICK;
        while survey.run(&mut game, until).is_some() {}
        survey.verdict(&game);
        look_and_listen(&mut game, &mut sampler, dice);
        _ = game.seek(Time(dice.below(until.0 as usize) as u64));
        true
    });
}

/// Whatever has become of its cache, a state loads as it was saved.
pub fn states(engine: &Engine) {
    const BUILD: u64 = 7;
    let games = ["play; up; wait 6s", "play; down; wait 6s", "play; up; wait 11s; down"];
    let games = games.map(|steps| played(engine, steps));
    let states = games.each_ref().map(|game| (game.cut().unwrap(), game.cache(BUILD).unwrap()));
    fuzz(40, |dice| {
        let index = dice.below(states.len());
        let (original, cache) = (&states[index].0, &states[dice.below(states.len())].1);
        let cache = if dice.one_in(2) { dice.damage(cache) } else { cache.clone() };
        let bytes = recording::to_bytes(original);
        let bytes = if dice.one_in(3) { dice.damage(&bytes) } else { bytes };
        let Some(state) = read(&bytes, original) else { return false };
        let (is_whole, mut game) = (!state.is_truncated, Game::replay(state));
        let is_cached = game.use_cache(&cache, BUILD);
        let result = game.seek(Time::NEVER);
        if is_whole {
            assert_eq!(
                (result, game.machine().checksum()),
                (Ok(()), games[index].machine().checksum())
            );
        }
        is_cached
    });
}
