//! The menu, drawn as one of ZZT's own text windows.

use std::path::PathBuf;
use std::sync::Arc;

use zztbox_devices::keyboard::Key;
use zztbox_devices::video::Picture;
use zztbox_game::Stroke;

use super::frame::Overlay;
use super::notice::Notice;
use super::states::{SLOTS, Slot};
use super::{Command, Session};
use crate::preferences::{Action, HOTKEYS, SETTINGS, Setting};

const LEFT: usize = 2;
const TOP: usize = 1;
const WIDTH: usize = 48;
const LINES: usize = 18;
const INSIDE: usize = WIDTH - 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Main,
    Save,
    Load,
    Recent,
    Keys,
}

#[derive(Clone)]
enum Choice {
    Close,
    Open(Page),
    Change(Setting),
    Do(Action),
    Save(Slot),
    Load(Slot),
    Play(PathBuf),
    Bind(Action),
    Quit,
}

struct Line {
    label: String,
    value: String,
    choice: Choice,
}

pub struct Menu {
    page: Page,
    lines: Vec<Line>,
    cursor: usize,
    /// The next key is for the action at the cursor.
    is_binding: bool,
    pub picture: Option<Arc<Picture>>,
}

impl Menu {
    pub fn draw(&self, overlay: &mut Overlay) {
        let (title, hint) = match self.page {
            Page::Main => ("zztbox", "←→ change   Enter choose   Esc close"),
            Page::Save => ("Save a state", "Enter save   Esc back"),
            Page::Load => ("Load a state", "Enter load   Esc back"),
            Page::Recent => ("Recent games", "Enter play   Esc back"),
            Page::Keys if self.is_binding => ("Keys", "Press the new key, or Esc"),
            Page::Keys => ("Keys", "Enter change   Esc back"),
        };
        let rule = "═".repeat(INSIDE);
        let bottom = TOP + LINES + 4;
        overlay.write((LEFT, TOP), WIDTH, 0x0F, &format!("╞╤{rule}╤╡"));
        (TOP + 1..bottom)
            .for_each(|row| overlay.write((LEFT, row), WIDTH, 0x0F, &format!(" │{:INSIDE$}│", "")));
        overlay.write((LEFT, TOP + 2), WIDTH, 0x0F, &format!(" ╞{rule}╡"));
        overlay.write((LEFT, bottom), WIDTH, 0x0F, &format!("╞╧{rule}╧╡"));
        let mut write = |row, column, width, attribute, text: &str| {
            overlay.write((LEFT + 2 + column, row), width, attribute, text)
        };
        write(TOP + 1, 0, INSIDE, 0x1E, &format!("{title:^INSIDE$}"));
        write(bottom - 1, 0, INSIDE, 0x1A, &format!("{hint:^INSIDE$}"));
        for index in 0..LINES {
            let row = TOP + 3 + index;
            write(row, 0, INSIDE, 0x1E, "");
            let Some(Line { label, value, .. }) = self.lines.get(index) else { continue };
            let length = value.chars().count();
            write(row, 2, INSIDE - 4, if index == self.cursor { 0x1F } else { 0x1E }, label);
            write(
                row,
                (INSIDE - 2).saturating_sub(length),
                length,
                if index == self.cursor { 0x1F } else { 0x1B },
                value,
            );
        }
        write(TOP + 3 + self.cursor, 0, 1, 0x1C, "»");
        write(TOP + 3 + self.cursor, INSIDE - 1, 1, 0x1C, "«");
    }
}

impl Session {
    pub(super) fn toggle_menu(&mut self) {
        if self.menu.take().is_none() {
            self.game.keys.release_all();
            self.open_page(Page::Main, 0);
        }
        self.resume();
    }

    fn open_page(&mut self, page: Page, cursor: usize) {
        let lines = self.lines(page);
        let cursor = cursor.min(lines.len() - 1);
        let picture = match (&lines[cursor].choice, &self.states) {
            (&(Choice::Save(slot) | Choice::Load(slot)), Some(states)) => {
                states.thumbnail(slot).map(Arc::new)
            }
            _ => None,
        };
        self.menu = Some(Menu { page, lines, cursor, is_binding: false, picture });
    }

    fn lines(&self, page: Page) -> Vec<Line> {
        let line = |label: &str, value: String, choice| Line { label: label.into(), value, choice };
        let link = |label, page| line(label, "►".into(), Choice::Open(page));
        let slot = |slot: Slot| {
            let date =
                self.states.as_ref().and_then(|states| states.date(slot)).unwrap_or("empty".into());
            let name = slot.to_string();
            let choice = if page == Page::Save { Choice::Save(slot) } else { Choice::Load(slot) };
            line(&(name[..1].to_uppercase() + &name[1..]), date, choice)
        };
        let preferences = &self.preferences;
        let mut lines: Vec<_> = match page {
            Page::Main => {
                let settings = SETTINGS.iter().map(|row| {
                    line(
                        row.label,
                        row.show(preferences.get(row.setting)),
                        Choice::Change(row.setting),
                    )
                });
                let first = [
                    line("Back to the game", String::new(), Choice::Close),
                    link("Save a state", Page::Save),
                    link("Load a state", Page::Load),
                    link("Recent games", Page::Recent),
                ];
                let inspector = line(
                    "Inspector",
                    preferences.key_name(Action::Inspector),
                    Choice::Do(Action::Inspector),
                );
                let last = [
                    link("Keys", Page::Keys),
                    inspector,
                    line("Quit", String::new(), Choice::Quit),
                ];
                return first.into_iter().chain(settings).chain(last).collect();
            }
            Page::Save => (1..=SLOTS).map(Slot::Number).map(slot).collect(),
            Page::Load => (1..=SLOTS).map(Slot::Number).chain([Slot::Last]).map(slot).collect(),
            Page::Recent => {
                let game = |path: &PathBuf| {
                    line(
                        &path.file_name().unwrap_or_default().to_string_lossy(),
                        String::new(),
                        Choice::Play(path.clone()),
                    )
                };
                preferences.recent.iter().take(LINES - 1).map(game).collect()
            }
            Page::Keys => HOTKEYS
                .iter()
                .map(|key| {
                    line(key.label, preferences.key_name(key.action), Choice::Bind(key.action))
                })
                .collect(),
        };
        lines.push(line("Back", String::new(), Choice::Open(Page::Main)));
        lines
    }

    /// Tells whether the key was the menu's, and cannot also be a hotkey.
    pub(super) fn bind_key(&mut self, stroke: Stroke) -> bool {
        let Some(menu) = self.menu.as_ref().filter(|menu| menu.is_binding) else { return false };
        let (cursor, choice) = (menu.cursor, menu.lines[menu.cursor].choice.clone());
        let is_games = stroke.key.legends().is_some() || stroke.is_arrow();
        match choice {
            _ if stroke.key == Key::ESCAPE => {}
            _ if is_games && !stroke.modifiers.alt && !stroke.modifiers.ctrl => {
                self.notice = Some(Notice::brief("The game needs that key; add Alt or Ctrl"));
                return true;
            }
            Choice::Bind(action) => {
                self.preferences.bind(action, stroke).unwrap_or_else(|error| self.warn(error))
            }
            _ => {}
        }
        self.open_page(Page::Keys, cursor);
        true
    }

    pub(super) fn steer_menu(&mut self, stroke: Stroke) {
        let Some(menu) = &mut self.menu else { return };
        let (page, cursor, count) = (menu.page, menu.cursor, menu.lines.len());
        match (stroke.key, menu.lines[cursor].choice.clone()) {
            (Key::UP, _) => self.open_page(page, (cursor + count - 1) % count),
            (Key::DOWN, _) => self.open_page(page, (cursor + 1) % count),
            (Key::HOME | Key::PAGE_UP, _) => self.open_page(page, 0),
            (Key::END | Key::PAGE_DOWN, _) => self.open_page(page, count),
            (Key::ESCAPE, _) if page != Page::Main => self.open_page(Page::Main, 0),
            (Key::ESCAPE, _) | (Key::ENTER, Choice::Close) => self.toggle_menu(),
            (key @ (Key::LEFT | Key::RIGHT | Key::ENTER), Choice::Change(setting)) => {
                let value = setting.row().step(self.preferences.get(setting), key != Key::LEFT);
                if setting == Setting::Controller {
                    self.notice = Some(Notice::brief(
                        "The engine asks for its controller when it next starts",
                    ));
                }
                self.preferences.set(setting, value).unwrap_or_else(|error| self.warn(error));
                self.open_page(page, cursor);
            }
            (Key::ENTER | Key::RIGHT, Choice::Open(page)) => {
                let is_slots = matches!(page, Page::Save | Page::Load);
                self.wait_for_chores();
                self.open_page(page, if is_slots { usize::from(self.slot - 1) } else { 0 });
            }
            (Key::ENTER, Choice::Bind(_)) => menu.is_binding = true,
            (Key::ENTER, choice) => {
                self.toggle_menu();
                self.choose(choice);
            }
            _ => {}
        }
    }

    fn choose(&mut self, choice: Choice) {
        if let Choice::Save(Slot::Number(slot)) | Choice::Load(Slot::Number(slot)) = choice {
            self.slot = slot;
        }
        match choice {
            Choice::Do(action) => self.act(action, None),
            Choice::Save(slot) => self.save_state(slot),
            Choice::Load(slot) => self.load_state(slot),
            Choice::Play(path) => self.switch_to(path),
            Choice::Quit => _ = self.own_commands.send(Command::Close),
            Choice::Close | Choice::Open(_) | Choice::Change(_) | Choice::Bind(_) => {}
        }
    }
}
