//! Reading scripts.

use zztbox_devices::Time;
use zztbox_devices::keyboard::Key;
use zztbox_game::script::{Action, Condition, parse};
use zztbox_game::{Modifiers, Stroke};

fn actions(script: &str) -> Vec<Action> {
    parse(script).unwrap().into_iter().map(|step| step.action).collect()
}

fn typing(text: &str) -> Vec<Stroke> {
    text.chars().map(|character| Stroke::typing(character).unwrap()).collect()
}

#[test]
fn each_step_has_its_meaning() {
    let ctrl = Modifiers { ctrl: true, ..Modifiers::default() };
    let press = |stroke, times| Action::Press { stroke, times };
    let cases = [
        ("play", Action::Play),
        ("left 3", press(Stroke::of(Key::LEFT), 3)),
        ("shoot up", press(Stroke::of(Key::UP).with(Modifiers::SHIFT), 1)),
        ("key ctrl+s", press(typing("s")[0].with(ctrl), 1)),
        ("key +", press(typing("+")[0], 1)),
        ("key F10", press(Stroke::of(Key::plain(0x44)), 1)),
        ("type Two words", Action::Type(typing("Two words"))),
        ("wait 20", Action::WaitCycles(20)),
        ("wait 1.5s", Action::WaitTime(Time::from_millis(1500))),
        ("wait 250 ms", Action::WaitTime(Time::from_millis(250))),
        ("until board 2", Action::Until(Condition::Board(2))),
        ("until silence", Action::Until(Condition::Silence)),
        ("shot \"My shot.png\"", Action::Shot("My shot.png".into())),
    ];
    for (step, action) in cases {
        assert_eq!(actions(step), [action], "{step}");
    }
}

#[test]
fn quotes_make_separators_literal() {
    assert_eq!(
        actions(r##"type "#end; ""x""" # comment; up"##),
        [Action::Type(typing("#end; \"x\""))]
    );
}

#[test]
fn a_script_means_the_same_however_it_was_saved_or_typed() {
    let clean = actions("play\nup 2\nuntil text \"Game over\"");
    for variant in [
        "play\r\nup 2\r\nuntil text \"Game over\"\r\n\x1A",
        "play\rup 2\runtil text Game over",
        "  PLAY ;;\n\n\tUp\u{A0}2 # two\nUntil  Text “Game over”;",
    ] {
        assert_eq!(actions(variant), clean, "{variant:?}");
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let cases = [
        ("jump", "the choices are play, up"),
        ("wiat 3", "did you mean `wait`"),
        ("up -1", "a count is"),
        ("wait 1,5s", "a time is"),
        ("wait 99999999999", "a count is"),
        ("shoot", "the directions are"),
        ("key hyper+x", "the modifiers are"),
        ("key f13", "a key is"),
        ("type 日本", "cannot type '日'"),
        ("type \"open", "not closed"),
        ("until done", "the conditions are"),
    ];
    for (step, cause) in cases {
        let message = parse(&format!("play\r\n{step}")).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("line 2: `{step}`")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn shift_keeps_a_character_that_no_us_key_has() {
    let stroke: zztbox_game::Stroke = "shift+é".parse().unwrap();
    assert_eq!((stroke.character, stroke.to_string()), (Some(130), "shift+é".into()));
}

#[test]
fn a_control_character_is_written_as_its_keys() {
    assert_eq!(zztbox_game::Stroke::typing('\x1A').unwrap().to_string(), "ctrl+z");
}

#[test]
fn a_wait_has_one_number_and_one_unit() {
    assert!(
        ["wait 3ss", "wait 1:30s"]
            .into_iter()
            .all(|step| zztbox_game::script::parse(step).is_err())
    );
}
