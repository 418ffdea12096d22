//! Recordings, states and rewinding.

use std::io::Read;
use std::path::Path;

use zztbox_cpu::Tuning;
use zztbox_devices::Time;
use zztbox_devices::game_port::Stick;
use zztbox_devices::keyboard::Key;
use zztbox_dos::{Config, Input, MouseEvent, Profile, drive};
use zztbox_game::files::Files;
use zztbox_game::recording::{self, BadRecording, Departure, Recorded, Recording, Writer};
use zztbox_game::{Event, Game, Stroke};
use zztbox_guest::*;
use zztbox_lab::world::{Stat, element};
use zztbox_roms::{Engine, Engines, Store};

use crate::harness::{START, Session, board_with_code, config, empty_board};

fn read(bytes: &[u8]) -> Result<Recording, BadRecording> {
    let store = Store::in_data_folder().unwrap();
    recording::read(bytes, |hash| store.file(hash))
}

fn replayed(recording: Recording) -> Result<Game, Departure> {
    let (end, mut game) = (recording.end, Game::replay(recording));
    game.seek(end).map(|()| game)
}

fn text_of(file: &[u8]) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    text
}

fn packed(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzEncoder::new(text.as_bytes(), Default::default())
        .read_to_end(&mut bytes)
        .unwrap();
    bytes
}

/// Every later version must replay these. They are never made again.
pub fn replay_fixture(name: &str) {
    let file = std::fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name).with_extension("zrec"),
    );
    let fast = read(&file.unwrap()).unwrap();
    assert!(
        !fast.is_truncated && matches!(fast.events.iter().last(), Some((_, Recorded::Checksum(_))))
    );
    let config = Config { tuning: Tuning::Stepwise, skips_idle_time: false, ..fast.config.clone() };
    for recording in [Recording { config, ..fast.clone() }, fast] {
        let end = recording.end;
        assert_eq!(replayed(recording).map(|game| game.last_checksum()), Ok(end));
    }
}

/// At each tick it stirs a file, a key, the mouse, the joystick and the clock into its memory.
fn stirring_program() -> Vec<u8> {
    com(|p| {
        let (name, sum) = (p.string("DATA.TXT"), p.data(&[0; 16]));
        let [again, no_key, counting] = p.labels();
        asm! { p;
            mov(dx, name); dos(0x3D00); mov(bx, ax); mov(cx, 14); mov(dx, sum + 2); dos(0x3F);
            [again] hlt(); rol(word_ptr(sum), 1);
            service(0x16, 0x01); jz(no_key); service(0x16, 0x00); add(word_ptr(sum), ax);
            [no_key] mov(ax, 3); int(0x33); add(cx, bx); add(cx, dx); add(word_ptr(sum), cx);
            output(0x201, 0);
            [counting] in_(al, dx); add(byte_ptr(sum), al); test(al, 3); jnz(counting);
            dos(0x2C); add(word_ptr(sum), dx); jmp(again);
        }
    })
}

/// Twelve seconds of every kind of input.
fn stirred() -> Game {
    let (mut files, config) = (Files::default(), config(Profile::Modern));
    for (name, contents) in [
        ("STIR.COM", stirring_program()),
        ("DATA.TXT", b"some data".into()),
        ("PRIVATE.TXT", b"unread".into()),
    ] {
        files.insert(drive::Path::ROOT.resolve(name.as_bytes()).unwrap(), contents);
    }
    let mut game = Game::new(&config, files);
    game.record(&config);
    game.launch(b"STIR");
    for step in 1..=120 {
        while !matches!(game.run(Time::from_millis(100 * step)), Event::TimeReached) {}
        let buttons = [step % 2 == 0, step % 4 == 0, false];
        match step % 3 {
            0 => game.keys.tap(Stroke::typing(char::from(b'A' + step as u8 % 26)).unwrap()),
            1 => game.input(Input::Mouse(MouseEvent { motion: [step as i16, -7], buttons })),
            _ => game.input(Input::Joystick(Some(Stick {
                axes: [step as u8, 99],
                buttons: [buttons[0], false],
            }))),
        }
    }
    game
}

pub fn every_kind_of_input_comes_back_and_nothing_unseen_is_kept((): &()) {
    let game = stirred();
    let file = recording::to_bytes(&game.cut().unwrap());
    assert!(replayed(read(&file).unwrap()).unwrap().machine().memory() == game.machine().memory());
    let text = text_of(&file);
    assert!(text.contains("DATA.TXT") && !text.contains("PRIVATE"));
    for (kind, changed) in [
        ("\"mouse\":[[4,", "\"mouse\":[[400,"),
        ("\"joystick\":[[5,", "\"joystick\":[[250,"),
        ("\"tap\":[32,68]", "\"tap\":[32,69]"),
    ] {
        assert!(text.contains(kind), "{kind}");
        let altered = read(&packed(&text.replacen(kind, changed, 1))).unwrap();
        assert!(replayed(altered).is_err(), "{kind}");
    }
}

pub fn a_recording_cut_anywhere_plays_as_far_as_it_goes((): &()) {
    let whole = stirred().cut().unwrap();
    let file = recording::to_bytes(&whole);
    let mut lengths = Vec::new();
    for length in (2..file.len() - 20).step_by(37) {
        match read(&file[..length]) {
            Ok(part) => {
                assert!(part.is_truncated);
                lengths.push(part.end);
                replayed(part)
                    .map(drop)
                    .or_else(
                        |departure| {
                            if departure == Departure::File { Ok(()) } else { Err(departure) }
                        },
                    )
                    .unwrap();
            }
            Err(error) => {
                assert!(matches!(error, BadRecording::Empty) && lengths.is_empty(), "{error}")
            }
        }
    }
    assert!(lengths.is_sorted() && lengths[lengths.len() - 1] > Time::SECOND * 10);

    // What a process that was killed leaves.
    let mut so_far = Vec::new();
    let mut writer = Writer::new(&mut so_far, &whole).unwrap();
    writer.catch_up(&whole).unwrap();
    std::mem::forget(writer);
    assert_eq!(read(&so_far).unwrap().end, whole.end);
}

pub fn a_bad_recording_names_the_cause((): &()) {
    let text = text_of(&recording::to_bytes(&stirred().cut().unwrap()));
    let header = text.lines().next().unwrap();
    let engine = zztbox_roms::catalogue::named("zzt").unwrap().sha256;
    let cases = [
        (text.replacen("\"version\":1", "\"version\":2", 1), "later zztbox (format 2"),
        (text.replacen("\"revision\":1", "\"revision\":9", 1), "machine revision 9"),
        (text.replacen("\"launch\"", "\"lunch\"", 1), "damaged at line 2"),
        (text.replacen("c29tZSBkYXRh", "c29tZSBkYXRi", 1), "does not have its hash"),
        (format!("{header}\n[99999999999999,\"end\"]\n"), "no checksum"),
        (format!("{header}\n[0,{{\"enter\":\"C:\\\\..\\\\..\"}}]\n"), "not one on drive C"),
        (
            format!("{header}\n[0,{{\"file\":{{\"path\":\"A\",\"sha256\":\"{engine}\"}}}}]\n"),
            "needs ZZT 3.2",
        ),
        ("some other text\n".into(), "not a zztbox recording"),
    ];
    for (text, cause) in cases {
        let error = recording::read(&packed(&text)[..], |_| None).err().expect(cause).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

fn lively(engine: &Engine) -> Session {
    let board = board_with_code("#end\n:touch\n")
        .with(
            (START.0 + 2, START.1),
            Stat::object(b'S', 0x0F, "#end\n:touch\n#play wcdefgab\nOne\nTwo\nThree\n"),
        )
        .with((5, 20), Stat::new(element::LION, 12, 1));
    Session::playing(engine, board)
}

pub fn any_moment_is_reached_alike_from_anywhere(engine: &Engine) {
    let mut session = lively(engine);
    let mut moments = Vec::new();
    for step in 0..40 {
        session.game.keys.tap(Stroke::of([Key::UP, Key::LEFT, Key::DOWN][step % 3]));
        session.pass(Time::from_millis(731));
        moments.push((session.now(), session.game.machine().checksum()));
    }
    for index in (0..40).map(|index| index * 17 % 40) {
        session.game.seek(moments[index].0).unwrap();
        assert_eq!((session.now(), session.game.machine().checksum()), moments[index]);
    }
}

pub fn a_state_in_a_scroll_and_a_note_loads_with_or_without_its_cache(engine: &Engine) {
    let mut session = lively(engine);
    session.pass(Time::SECOND * 12);
    session.script("right; until text Three");
    session.pass(Time::from_millis(50));
    let (file, cache) =
        (recording::to_bytes(&session.game.cut().unwrap()), session.game.cache(7).unwrap());
    let go_on = |game: &mut Game| {
        game.take_over();
        game.take_sound();
        game.keys.tap(Stroke::of(Key::ESCAPE));
        let until = game.machine().now() + Time::SECOND * 5;
        while !matches!(game.run(until), Event::TimeReached) {}
        (game.machine().checksum(), game.take_sound())
    };
    let expected = go_on(&mut session.game);
    assert!(expected.1.len() > 3);

    let mut cached = Game::replay(read(&file).unwrap());
    assert!(
        !cached.use_cache(&cache, 8)
            && !cached.use_cache(&cache[1..], 7)
            && cached.use_cache(&cache, 7)
    );
    for mut game in [cached, replayed(read(&file).unwrap()).unwrap()] {
        assert!(game.machine().screen().text().contains("Three"));
        assert_eq!(go_on(&mut game), expected);
        replayed(game.cut().unwrap()).unwrap();
    }
}

pub fn after_a_rewind_newer_saves_and_scores_are_kept(engine: &Engine) {
    let board = empty_board()
        .with(
            (START.0 + 1, START.1 - 1),
            Stat::object(b'A', 15, "#end\n:touch\n#give score 90\n#endgame\n"),
        )
        .with(
            (START.0 + 1, START.1 + 1),
            Stat::object(b'B', 15, "#end\n:touch\n#give score 50\n#endgame\n"),
        );
    let mut session = Session::playing(engine, board);
    session.pass(Time::SECOND);
    let before = session.now();
    let die = |way: &str, name: &str| {
        format!(
            "{way}; until text \"Game over\"; key escape; until text \"New high\"; type {name}; key enter; wait 9"
        )
    };
    session.script("shoot left 3; key s; key enter");
    session.script(&die("up", "Later"));

    session.game.seek(before).unwrap();
    session.game.take_over();
    session.assert_shows("Ammo:10");
    session.script(&die("down", "Earlier"));
    session.script("key r; until text SAVED; key enter; wait 3");
    session.assert_shows("Ammo:7");
    let scores = std::fs::read(session.folder.path().join("TEST.HI")).unwrap();
    assert!(scores[1..].starts_with(b"Later") && scores[54..].starts_with(b"Earlier"));
    session.pass(Time::TICK);
    replayed(read(&recording::to_bytes(&session.game.cut().unwrap())).unwrap()).unwrap();
}
