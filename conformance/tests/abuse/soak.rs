//! Random play for minutes or, with `ZZTBOX_SOAK_HOURS`, for hours; and then its recording.

use zztbox_conformance::suite;
use zztbox_game::opening::Choices;
use zztbox_game::{Config, Effect, Event, FONTS, Game, Profile, Rules, Time, recording};
use zztbox_roms::Engine;

use crate::parsers::{plan, small_world};
use crate::{Dice, megabytes, setting};

const MOVES: [&str; 6] = ["up", "down", "left", "right", "shift+up", "shift+left"];
/// With no Y, it never quits. A game that is over starts again.
const OTHERS: [&str; 8] = ["enter", "enter", "escape", "p", "t", "s", "r", "space"];
const MINUTE: Time = Time::from_millis(60_000);

fn soak(engine: &Engine, (name, world): (&str, &[u8])) {
    let minutes = setting("ZZTBOX_SOAK_HOURS").map_or(3, |hours| 60 * hours);
    let plan = plan(engine, &[(name, world)], &Choices::default()).unwrap();
    let rules = Rules { records: true, ..Rules::default() };
    let mut game = plan.start_under(rules, &Config::new(Profile::Modern, FONTS));
    let (mut dice, mut cycles, mut sizes) = (Dice::new(minutes), 0, Vec::new());
    for minute in 1..=minutes {
        while game.machine().now() < MINUTE * minute {
            let key = if dice.one_in(6) { dice.pick(&OTHERS) } else { dice.pick(&MOVES) };
            // On the title screen S sets the speed, and at the fastest an engine never idles.
            let sets_speed = key == "s" && game.glance().is_none_or(|(_, is_played, _)| !is_played);
            if !game.is_starting() && !sets_speed {
                game.keys.press(0, key.parse().unwrap());
            }
            let until = game.machine().now() + Time::from_millis(dice.below(1500) as u64);
            loop {
                match game.run(until) {
                    Event::TimeReached => break,
                    Event::Rest(_) => cycles += 1,
                    Event::Effect(Effect::Drive(change)) => _ = game.write_back(&change).unwrap(),
                    Event::Ended(ending) => panic!("{ending:?} in minute {minute}"),
                    _ => {}
                }
            }
            game.take_sound();
        }
        if minute % 60 == 0 {
            // Random keys also type new names for saved games, which are on the drive for good.
            let saved =
                game.files.saved().map(|(_, contents)| contents.capacity() as u64).sum::<u64>()
                    >> 20;
            let size = megabytes("VmRSS");
            println!("Hour {}: {size} MB, of which saved games are {saved}", minute / 60);
            sizes.push(size.saturating_sub(saved));
        }
        assert!(game.rewind_size() < 64 << 20);
    }
    let (original, checksum) = (game.cut().unwrap(), game.machine().checksum());
    let bytes = recording::to_bytes(&original);
    println!("{cycles} cycles, and {} events in {} KB", original.events.len(), bytes.len() >> 10);
    // By the third hour, the room for rewinding is full.
    let later = sizes.get(2..).unwrap_or_default();
    assert!(
        later.iter().zip(0..).all(|(&size, hours)| size <= later[0] + 8 + hours),
        "memory grows"
    );
    assert!(cycles > 20 * minutes, "it hardly played");
    let mut replay = Game::replay(recording::read(&bytes[..], |hash| original.file(hash)).unwrap());
    assert_eq!((replay.seek(Time::NEVER), replay.machine().checksum()), (Ok(()), checksum));
}

fn own_world(engine: &Engine, name: &str) -> Option<Vec<u8>> {
    engine.files.iter().find(|(own, _)| own.to_string() == name).map(|(_, world)| world.clone())
}

pub fn zzt(engine: &Engine) {
    soak(engine, ("TOWN.ZZT", &own_world(engine, "TOWN.ZZT").unwrap_or_else(small_world)));
}

pub fn super_zzt(engine: &Engine) {
    soak(engine, ("MONSTER.SZT", &own_world(engine, "MONSTER.SZT").unwrap()));
}

pub fn weave(engine: &Engine) {
    soak(engine, ("TOWN.ZZT", &own_world(&suite::zzt().unwrap(), "TOWN.ZZT").unwrap()));
}
