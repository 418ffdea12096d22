//! Programs that do anything at all, on a real folder.

use std::fs;

use zztbox_devices::video::Model;
use zztbox_dos::{Input, MouseEvent};
use zztbox_game::files::{Files, Folder};
use zztbox_game::host::{Look, Sampler, Style};
use zztbox_game::*;

use crate::{Dice, fuzz};

/// Service calls find these at 0103h and after.
const NAMES: [&str; 16] = [
    "A.TXT",
    "SUB",
    "*.*",
    "SUB\\B",
    "TEST.COM",
    "CON",
    "..\\OUTSIDE",
    "\\..\\..\\X",
    "../NEW",
    "NEW",
    "LPT1",
    "C:\\",
    "D:X",
    "SUB\\..\\..\\X",
    "EMMXXXX0",
    "LINK",
];
const NAME_SIZE: usize = 15;

pub fn any_pc(dice: &mut Dice) -> Config {
    let profile = dice.pick(&[Profile::Modern, Profile::Modern, Profile::Dos, Profile::Xt]);
    Config {
        adapter: dice.pick(&[Model::Mda, Model::Cga, Model::Ega, Model::Vga, Model::Vga]),
        memory_kb: dice.pick(&[64, 200, 640, 640, 736]),
        expanded_pages: dice.pick(&[0, 3, 200, 200]),
        ..Config::new(profile, FONTS)
    }
}

/// Does all that a host does with a game's screen and sound.
pub fn look_and_listen(game: &mut Game, sampler: &mut Sampler, dice: &mut Dice) {
    let look = dice.pick(&[Look::Auto, Look::Cga, Look::Vga]);
    let screen = Style { look, ..Style::default() }.apply(game.machine().screen());
    let picture = screen.indexed_picture();
    assert_eq!(picture.pixels.len(), picture.width * picture.height);
    assert!((1..=2400 * 2100).contains(&picture.pixels.len()));
    assert_eq!(screen.text().lines().count(), screen.rows);
    sampler.drops_footsteps = dice.one_in(2);
    sampler.take(game, 8000.0, 1.0);
}

/// Tells whether the program could be loaded.
pub fn run(name: &str, program: &[u8], dice: &mut Dice) -> bool {
    let parent = tempfile::tempdir().unwrap();
    let (drive, outside) = (parent.path().join("drive"), parent.path().join("OUTSIDE"));
    fs::create_dir_all(drive.join("SUB")).unwrap();
    for (name, contents) in [("A.TXT", &b"text"[..]), ("SUB/B", b"b"), (name, program)] {
        fs::write(drive.join(name), contents).unwrap();
    }
    fs::write(&outside, "safe").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, drive.join("LINK")).unwrap();

    let config = any_pc(dice);
    let mut game = Game::new(&config, Files::new(Some(Folder::open(&drive).unwrap())));
    let (mut sampler, mut is_loaded) = (Sampler::default(), true);
    sampler.restart(&mut game);
    game.launch(name.as_bytes());
    "ab\ncd\n\u{3}ef\n".chars().filter_map(Stroke::typing).for_each(|key| game.keys.tap(key));
    let motion = [dice.word() as i16, dice.word() as i16];
    let end = config.instruction_time * dice.pick(&[20_000, 20_000, 400_000]);
    for until in [Time(end.0 / 2), end] {
        // A loop of writes would only test the disk.
        for _ in 0..20 {
            match game.run(until) {
                Event::Effect(Effect::Drive(change)) => _ = game.write_back(&change),
                Event::Ended(result) => is_loaded &= result.is_ok(),
                Event::TimeReached => break,
                _ => {}
            }
        }
        game.input(Input::Mouse(MouseEvent { motion, buttons: [true, false, true] }));
    }
    look_and_listen(&mut game, &mut sampler, dice);
    assert_eq!(parent.path().read_dir().unwrap().count(), 2);
    assert_eq!(fs::read(outside).unwrap(), b"safe");
    is_loaded
}

pub fn random_code((): &()) {
    fuzz(300, |dice| {
        let length = dice.pick(&[8, 40, 300, 3000]);
        let mut code = dice.bytes(length);
        // JMP 0100h, so that it becomes a trace.
        code.push(0xE9);
        code.extend((-(length as i16) - 3).to_le_bytes());
        run("TEST.COM", &code, dice)
    });
}

fn load(opcode: u8, value: u16) -> [u8; 3] {
    let [low, high] = value.to_le_bytes();
    [opcode, low, high]
}

fn service_call(dice: &mut Dice) -> Vec<u8> {
    let vector =
        dice.pick(&[0x10, 0x10, 0x21, 0x21, 0x21, 0x21, 0x67, 0x67, 0x33, 0x16, 0x1A, 0x15]);
    let vector = if dice.one_in(30) { dice.below(0x40) as u8 } else { vector };
    let high = match vector {
        0x10 => dice.pick(&[0..0x1D, 0x10..0x14]),
        0x21 => dice.pick(&[1..0x70, 0x39..0x4C, 0x3C..0x44]),
        0x67 => 0x40..0x5E,
        0x33 => 0..1,
        _ => 0..0x14,
    };
    let high = high.start + dice.below(high.len()) as u8;
    let low = dice.pick(&[4, 4, 0x40, 0x100]);
    let low = dice.below(low) as u8;
    let mut code = Vec::new();
    // CX, DX, BX, BP, SI and DI. One that is left may hold the last call's handle.
    for opcode in [0xB9, 0xBA, 0xBB, 0xBD, 0xBE, 0xBF] {
        match dice.below(5) {
            0 | 1 => {
                code.extend(load(opcode, 0x103 + (NAME_SIZE * dice.below(NAMES.len())) as u16))
            }
            2 => code.extend(load(opcode, dice.below(8) as u16)),
            3 => code.extend(load(opcode, dice.word())),
            _ => {}
        }
    }
    code.extend([0xB8, low, high, 0xCD, vector]);
    code
}

fn mischief(dice: &mut Dice) -> Vec<u8> {
    let ports = [0x20..0x22, 0x40..0x44, 0x60..0x65, 0x201..0x202, 0x3B0..0x3E0, 0x3D4..0x3D5];
    let value = dice.word();
    match dice.below(20) {
        0..=3 => {
            let ports: std::ops::Range<u16> = dice.pick(&ports);
            let port = ports.start + dice.below(ports.len()) as u16;
            let value = if dice.one_in(2) { value << 8 | dice.below(25) as u16 } else { value };
            [&load(0xBA, port)[..], &load(0xB8, value), &[0xEC + dice.below(4) as u8]].concat()
        }
        // A word of the BIOS data area, the PSP or the memory block before it, through ES.
        4 | 5 => {
            let segment = dice.pick(&[&[0xB8, 0x40, 0][..], &[0x8C, 0xC8, 0x48]]);
            let store = [0x8E, 0xC0, 0x26, 0xC7, 0x06, dice.below(0xB0) as u8, 0];
            [segment, &store, &value.to_le_bytes(), &[0x1E, 0x07]].concat()
        }
        6 => [&load(0xB8, value)[..], &[0x8E, dice.pick(&[0xC0, 0xC0, 0xD8])]].concat(),
        _ => service_call(dice),
    }
}

pub fn random_service_calls((): &()) {
    fuzz(1500, |dice| {
        let mut code = Vec::from(load(0xE9, (NAMES.len() * NAME_SIZE) as u16));
        NAMES.iter().for_each(|name| code.extend(format!("{name:\0<NAME_SIZE$}").bytes()));
        (0..=dice.below(60)).for_each(|_| code.extend(mischief(dice)));
        code.extend([0xCD, 0x20]);
        run("TEST.COM", &code, dice)
    });
}
