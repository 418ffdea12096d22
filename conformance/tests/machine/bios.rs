//! The timer, the clock, the keyboard, the mouse and the game port.

use jiff::civil::datetime;
use zztbox_devices::Time;
use zztbox_devices::game_port::Stick;
use zztbox_devices::keyboard::{Key, KeyEvent};
use zztbox_dos::{Config, Effect, Input, MouseEvent, Profile, Unsupported};
use zztbox_guest::*;

use crate::harness::{Report, Rig, config};

fn halt_times(p: &mut Program, count: i32) {
    let [again] = p.labels();
    asm! { p; mov(cx, count); [again] hlt(); loop_(again); }
}

fn letter(character: u8) -> Key {
    Key::bearing(character).unwrap()
}

#[test]
fn the_timer_interrupts_can_be_hooked_and_chained() {
    let mut rig = Rig::modern(|p| {
        for vector in [0x08, 0x1C] {
            let (count, old) = (p.words(&[0]), p.words(&[0, 0]));
            let handler = p.routine(|p| asm! { p; inc(word_ptr(count).cs()); chain(old); });
            asm! { p; hook(vector, handler, old); service(0x1A, 0); mov(bx, dx); }
            halt_times(p, 91);
            asm! { p; service(0x1A, 0); sub(dx, bx); report(dx); mov(ax, word_ptr(count)); report(ax); }
        }
        asm! { p; exit(0); }
    });
    assert_eq!(rig.reports(), [91; 4]);
    assert_eq!(rig.machine.now().0 / Time::TICK.0, 182);
}

#[test]
fn the_dos_clock_reads_as_ms_dos_does_and_passes_midnight() {
    let start = datetime(1999, 12, 31, 23, 59, 59, 800_000_000);
    let mut rig = Rig::new(&Config { start, ..config(Profile::Modern) }, |p| {
        for _ in 0..5 {
            asm! { p; dos(0x2C); report(dx); hlt(); }
        }
        asm! { p; dos(0x2A); report(cx); report(dx); cbw(); report(ax); service(0x1A, 0x04); report(cx); exit(0); }
    });
    // floor(ticks * 327680 / 59659) for ticks 1,573,037 to 1,573,039, and then 0 and 1.
    let hundredths = [59 << 8 | 83, 59 << 8 | 88, 59 << 8 | 94, 0, 5];
    assert_eq!(rig.reports(), [&hundredths[..], &[2000, 0x0101, 6, 0x2000]].concat());
}

#[test]
fn the_date_and_time_can_be_set_to_what_exists() {
    let mut rig = Rig::modern(|p| {
        asm! { p;
            mov(cx, 2023); mov(dx, 0x021D); dos(0x2B); cbw(); report(ax);
            mov(cx, 2024); dos(0x2B); cbw(); report(ax);
            mov(cx, 0x1800); xor(dx, dx); dos(0x2D); cbw(); report(ax);
            mov(cx, 0x0D25); dos(0x2D); dos(0x2C); report(cx); dos(0x2A); report(cx); report(dx); exit(0);
        }
    });
    assert_eq!(rig.reports(), [0xFFFF, 0, 0xFFFF, 0x0D25, 2024, 0x021D]);
}

#[test]
fn a_doubled_timer_keeps_true_time_only_on_modern() {
    for (profile, seconds) in [(Profile::Modern, 10), (Profile::Dos, 20)] {
        let mut rig = Rig::new(&config(profile), |p| {
            asm! { p; output(0x40, 0xFF); output(0x40, 0x7F); }
            halt_times(p, 366);
            asm! { p; dos(0x2C); mov(al, dh); cbw(); report(ax); exit(0); }
        });
        assert_eq!(rig.reports(), [seconds], "{profile:?}");
    }
}

fn keys_read(function: i32, chords: &[&[Key]]) -> Vec<u16> {
    let mut rig = Rig::modern(|p| {
        let [next, done] = p.labels();
        asm! { p; [next] service(0x16, function + 1); jz(done); service(0x16, function); report(ax); jmp(next); [done] exit(0); }
    });
    chords.iter().for_each(|chord| rig.chord(chord));
    rig.reports()
}

#[test]
fn keys_become_the_words_that_ibm_documents() {
    let (shift, f1, keypad_8) = (Key::LEFT_SHIFT, Key::function(1).unwrap(), Key::plain(0x48));
    let chords: [(&[Key], u16); 11] = [
        (&[letter(b'a')], 0x1E61),
        (&[shift, letter(b'a')], 0x1E41),
        (&[shift, letter(b'3')], 0x0423),
        (&[Key::ALT, letter(b'p')], 0x1900),
        (&[Key::CTRL, Key::ENTER], 0x1C0A),
        (&[shift, Key::TAB], 0x0F00),
        (&[Key::CTRL, f1], 0x5E00),
        (&[Key::UP], 0x4800),
        (&[Key::CTRL, Key::LEFT], 0x7300),
        (&[shift, keypad_8], 0x4838),
        (&[Key::CAPS_LOCK, letter(b'z')], 0x2C5A),
    ];
    assert_eq!(keys_read(0x00, &chords.map(|(chord, _)| chord)), chords.map(|(_, word)| word));
}

#[test]
fn ctrl_and_a_letter_gives_1_to_26() {
    for character in b'a'..=b'z' {
        assert_eq!(
            keys_read(0x00, &[&[Key::CTRL, letter(character)]])[0] as u8,
            character - b'a' + 1
        );
    }
}

#[test]
fn only_the_enhanced_calls_see_f11_and_grey_keys() {
    let chords: [&[Key]; 2] = [&[Key::function(11).unwrap()], &[Key::UP]];
    assert_eq!(
        (keys_read(0x00, &chords), keys_read(0x10, &chords)),
        (vec![0x4800], vec![0x8500, 0x48E0])
    );
}

#[test]
fn the_buffer_holds_fifteen_keys() {
    assert_eq!(keys_read(0x00, &[&[Key::SPACE][..]; 20]).len(), 15);
}

#[test]
fn each_shift_key_has_its_own_bit_and_a_read_waits() {
    let mut rig = Rig::modern(
        |p| asm! { p; service(0x16, 0); report(ax); service(0x16, 0x02); cbw(); report(ax); exit(0); },
    );
    assert_eq!(rig.run_for(Time::SECOND), None);
    [(Key::LEFT_SHIFT, true), (Key::RIGHT_SHIFT, true), (Key::LEFT_SHIFT, false)]
        .into_iter()
        .for_each(|(key, down)| rig.key(key, down));
    rig.machine.input(&Input::Key(KeyEvent {
        key: Key::NON_US,
        pressed: true,
        character: Some(0xE0),
    }));
    assert_eq!(rig.reports(), [0x56E0, 0x01]);
}

#[test]
fn a_keyboard_hook_reads_each_byte_before_the_bios() {
    let mut rig = Rig::modern(|p| {
        let old = p.words(&[0, 0]);
        let handler = p.routine(
            |p| asm! { p; push(ax); in_(al, 0x60); mov(ah, 0); report(ax); pop(ax); chain(old); },
        );
        asm! { p; hook(0x09, handler, old); service(0x16, 0); report(ax); exit(0); }
    });
    rig.run_for(Time::TICK);
    rig.chord(&[Key::LEFT]);
    assert_eq!(rig.reports(), [0xE0, 0x4B, 0xE0, 0xCB, 0x4B00]);
}

#[test]
fn the_mouse_reports_motion_and_buttons_and_calls_a_handler() {
    let mut rig = Rig::modern(|p| {
        let handler = p.routine(|p| asm! { p; report(ax); retf(); });
        asm! { p;
            xor(ax, ax); int(0x33); report(ax); mov(cx, 0x08); mov(dx, handler); mov(ax, 0x0C); int(0x33);
            service(0x16, 0);
            mov(ax, 0x03); int(0x33); report(bx); report(cx); report(dx);
            mov(ax, 0x0B); int(0x33); report(cx); report(dx); mov(ax, 0x0B); int(0x33); report(cx); exit(0);
        }
    });
    rig.run_for(Time::TICK);
    rig.machine
        .input(&Input::Mouse(MouseEvent { motion: [1000, -40], buttons: [false, true, false] }));
    rig.run_for(Time::TICK);
    rig.chord(&[Key::SPACE]);
    assert_eq!(rig.reports(), [0xFFFF, 0x08, 0b010, 632, 80, 1000, -40i16 as u16, 0]);
}

#[test]
fn the_game_port_times_the_stick() {
    let measure = |stick| {
        let mut rig = Rig::modern(|p| {
            let [again] = p.labels();
            asm! { p; xor(cx, cx); output(0x201, 0); [again] inc(cx); in_(al, dx); test(al, 1); jnz(again); mov(ah, 0); report(ax); report(cx); exit(0); }
        });
        rig.machine.input(&Input::Joystick(stick));
        rig.reports()
    };
    assert_eq!(measure(None), [0xF0, 1]);
    // 24 µs and 11 µs for each of 50 kΩ, at 0.85 µs a read.
    assert_eq!(measure(Some(Stick { axes: [128, 255], buttons: [true, false] })), [0xE2, 676]);
}

#[test]
fn what_is_not_emulated_gets_the_usual_answer_and_is_reported_once() {
    let mut rig = Rig::modern(|p| {
        for _ in 0..2 {
            asm! { p; mov(dx, 0x388); in_(al, dx); cbw(); report(ax); dos(0x7142); report(ax); service(0x15, 0xC0); report_error(); }
        }
        asm! { p; exit(0); }
    });
    assert_eq!(rig.reports(), [0xFFFF, 0x7100, 0x8600].repeat(2));
    let function = |interrupt, function| Unsupported::Function { interrupt, function };
    assert_eq!(
        rig.effects,
        [Unsupported::Port(0x388), function(0x21, 0x71), function(0x15, 0xC0)]
            .map(Effect::Unsupported)
    );
}

#[test]
fn the_rom_cannot_be_written() {
    let mut rig = Rig::modern(
        |p| asm! { p; segment(ds, 0xF000); inc(byte_ptr(0xFFFE)); mov(ax, word_ptr(0xFFFE)); report(ax); exit(0); },
    );
    assert_eq!(rig.reports(), [0xFC]);
}
