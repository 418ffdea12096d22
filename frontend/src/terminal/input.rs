//! From a terminal's events to a session's commands.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseEventKind};
use zztbox_devices::keyboard::Key;
use zztbox_game::{Modifiers, Stroke};

use super::painter::Painter;
use crate::session::Command;

pub fn commands(event: Event, tells_releases: bool, painter: &Painter) -> Vec<Command> {
    match event {
        Event::Key(key) => of_key(key, tells_releases).unwrap_or_default(),
        Event::FocusLost => vec![Command::LostFocus],
        Event::Mouse(mouse) => {
            let is_down = matches!(mouse.kind, MouseEventKind::Down(_) | MouseEventKind::Drag(_));
            vec![Command::Pointer { place: painter.place_of(mouse.column, mouse.row), is_down }]
        }
        _ => Vec::new(),
    }
}

fn of_key(event: KeyEvent, tells_releases: bool) -> Option<Vec<Command>> {
    let [shift, ctrl, alt] = [KeyModifiers::SHIFT, KeyModifiers::CONTROL, KeyModifiers::ALT]
        .map(|each| event.modifiers.contains(each));
    let modifiers = Modifiers { shift, ctrl, alt };
    if ctrl && event.code == KeyCode::Char('c') {
        return Some(vec![Command::Close]);
    }
    let stroke = match event.code {
        KeyCode::Char(character) if ctrl || alt => {
            Stroke { character: None, ..Stroke::typing(character)? }
        }
        KeyCode::Char(character) => Stroke::typing(character)?,
        KeyCode::F(number) => Stroke::of(Key::function(number)?),
        code => Stroke::of(named(code)?),
    };
    let (stroke, id) = (stroke.with(modifiers), u64::from(stroke.key.code));
    // Even such a terminal tells no release of Enter, or of a key that types text.
    let is_followed =
        tells_releases && (stroke.is_arrow() || ctrl || alt || matches!(event.code, KeyCode::F(_)));
    Some(match event.kind {
        KeyEventKind::Release => {
            vec![Command::Release { id }, Command::Modifiers(Modifiers::default())]
        }
        KeyEventKind::Press if is_followed => {
            vec![Command::Modifiers(modifiers), Command::Press { id, stroke }]
        }
        KeyEventKind::Repeat if is_followed => {
            vec![Command::Modifiers(modifiers), Command::Repeat(stroke)]
        }
        _ => vec![Command::Tap(stroke)],
    })
}

fn named(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Up => Key::UP,
        KeyCode::Down => Key::DOWN,
        KeyCode::Left => Key::LEFT,
        KeyCode::Right => Key::RIGHT,
        KeyCode::Enter => Key::ENTER,
        KeyCode::Esc => Key::ESCAPE,
        KeyCode::Tab | KeyCode::BackTab => Key::TAB,
        KeyCode::Backspace => Key::BACKSPACE,
        KeyCode::Insert => Key::INSERT,
        KeyCode::Delete => Key::DELETE,
        KeyCode::Home => Key::HOME,
        KeyCode::End => Key::END,
        KeyCode::PageUp => Key::PAGE_UP,
        KeyCode::PageDown => Key::PAGE_DOWN,
        _ => return None,
    })
}
