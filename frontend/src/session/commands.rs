//! What the player does, and what comes of it.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use zztbox_devices::game_port::Stick;
use zztbox_devices::keyboard::Key;
use zztbox_dos::{Input, MouseEvent};
use zztbox_game::host::pad::PadEvent;
use zztbox_game::{Controller, Modifiers, Stroke};
use zztbox_roms::Engine;

use super::frame::ROWS;
use super::notice::Notice;
use super::states::Slot;
use super::switching::progress_text;
use super::transport::BAR_ROW;
use super::{Phase, Request, Session};
use crate::preferences::Action;

/// A terminal that reports no releases starts repeating within this.
const TAP_LASTS: Duration = Duration::from_millis(600);
const REPEAT_LASTS: Duration = Duration::from_millis(150);

pub enum Command {
    /// The numbers are the host's names for its keys.
    Press {
        id: u64,
        stroke: Stroke,
    },
    Release {
        id: u64,
    },
    /// The host's own repeat of a key that is down.
    Repeat(Stroke),
    /// A press whose release will not be told.
    Tap(Stroke),
    Modifiers(Modifiers),
    Act {
        id: Option<u64>,
        action: Action,
    },
    Pad(PadEvent),
    Joystick(Stick),
    Mouse(MouseEvent),
    /// From 0 to 1 across and down the picture, and whether a button is down.
    Pointer {
        place: Option<[f64; 2]>,
        is_down: bool,
    },
    Resized([u32; 2]),
    LostFocus,
    Dropped(PathBuf),
    Progress {
        received: u64,
        total: Option<u64>,
    },
    Downloaded(Result<Engine>),
    /// Work in the background has ended, perhaps with news.
    Done(Result<Option<String>>),
    Close,
}

/// An action that lasts while its key is down.
pub(super) struct Held {
    pub action: Action,
    pub since: Instant,
    id: Option<u64>,
    /// Without an id, when it is taken to be let go.
    pub until: Option<Instant>,
}

impl Session {
    pub(super) fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Close => {
                self.phase = Phase::Over(if self.phase == Phase::Failed {
                    ExitCode::FAILURE
                } else {
                    ExitCode::SUCCESS
                })
            }
            Command::Press { id, stroke } => self.press(Some(id), stroke),
            Command::Tap(stroke) => self.press(None, stroke),
            // The game's own repeats are made by `Keys`, in step with it.
            Command::Repeat(stroke) => {
                let is_steering = self.menu.is_some() || self.transport.is_some();
                if is_steering && stroke.is_arrow()
                    || self.preferences.action_of(stroke) == Some(Action::Step)
                {
                    self.press(None, stroke);
                }
            }
            Command::Release { id } => {
                self.game.keys.release(id);
                if self.held.as_ref().is_some_and(|held| held.id == Some(id)) {
                    self.let_go();
                }
            }
            Command::Modifiers(modifiers) => self.game.keys.set_modifiers(modifiers),
            Command::Act { id, action } => self.act(action, id),
            Command::Pad(event) => {
                let is_playing = self.menu.is_none() && self.transport.is_none();
                let as_joystick = is_playing && self.game.controller() == Controller::Joystick;
                self.pad
                    .translate(event, as_joystick)
                    .into_iter()
                    .try_for_each(|wish| self.obey(wish.into()))?;
            }
            Command::Joystick(stick) if self.game.controller() == Controller::Joystick => {
                self.feel(Input::Joystick(Some(stick)))
            }
            Command::Mouse(event) if self.is_advancing() => self.feel(Input::Mouse(event)),
            Command::Joystick(_) | Command::Mouse(_) => {}
            Command::Pointer { place, is_down } => self.point(place, is_down),
            Command::Resized(size) => self.window_size = Some(size),
            Command::LostFocus => {
                self.game.keys.release_all();
                self.let_go();
            }
            Command::Dropped(path) => self.dropped(path)?,
            Command::Progress { .. } | Command::Downloaded(_)
                if self.phase != Phase::Downloading => {}
            Command::Progress { received, total } => {
                let title = self.needed.map_or("", |family| family.original().title);
                self.notice = Some(Notice::progress(progress_text(title, received, total)))
            }
            Command::Downloaded(engine) => self.install(engine)?,
            Command::Done(Ok(news)) => self.notice = news.map(Notice::brief).or(self.notice.take()),
            Command::Done(Err(error)) => self.warn(error),
        }
        Ok(())
    }

    fn feel(&mut self, input: Input) {
        self.has_played = true;
        self.reports.add(input);
    }

    fn press(&mut self, id: Option<u64>, stroke: Stroke) {
        if self.bind_key(stroke) {
            return;
        }
        match (self.preferences.action_of(stroke), &self.phase, id) {
            (_, Phase::Asking(path), _) => self.answered(path.clone(), stroke),
            (Some(action), ..) => self.act(action, id),
            _ if self.menu.is_some() => self.steer_menu(stroke),
            _ if self.transport.is_some() => self.steer_replay(stroke),
            // A player who is still walking must not close it unread.
            (_, Phase::Failed, _) if stroke.key == Key::ESCAPE => {
                self.phase = Phase::Over(ExitCode::FAILURE)
            }
            (_, _, Some(id)) => {
                self.has_played = true;
                self.game.keys.press(id, stroke);
            }
            // A terminal repeats faster than the game moves.
            (.., None) if stroke.is_arrow() && self.game.keys.ends_with(stroke) => {}
            (.., None) => {
                self.has_played = true;
                self.game.keys.tap(stroke);
            }
        }
    }

    pub(super) fn act(&mut self, action: Action, id: Option<u64>) {
        match action {
            Action::Turbo | Action::Rewind => self.hold(action, id),
            Action::Menu => self.toggle_menu(),
            Action::QuickSave => self.save_state(Slot::Number(self.slot)),
            Action::QuickLoad => self.load_state(Slot::Number(self.slot)),
            Action::NextSlot => self.next_slot(),
            Action::Resume => self.load_state(Slot::Last),
            Action::Screenshot => self.screenshot(),
            Action::Gif => self.film("gif"),
            Action::Wav => self.film("wav"),
            Action::Video => self.film("mp4"),
            Action::Inspector => self.inspects = !self.inspects,
            Action::Freeze => self.freeze(!self.is_frozen),
            Action::Step => self.step_cycle(),
            Action::Fullscreen => self.link.request(Request::Fullscreen),
            Action::Larger => self.link.request(Request::Resize(1)),
            Action::Smaller => self.link.request(Request::Resize(-1)),
        }
    }

    fn hold(&mut self, action: Action, id: Option<u64>) {
        let now = Instant::now();
        match &mut self.held {
            Some(held) if held.action == action && id.is_none() => {
                held.until = Some(now + REPEAT_LASTS)
            }
            _ => {
                self.let_go();
                self.held = Some(Held {
                    action,
                    since: now,
                    id,
                    until: id.is_none().then(|| now + TAP_LASTS),
                });
            }
        }
    }

    pub(super) fn let_go(&mut self) {
        self.stop_rewinding();
        self.held = None;
    }

    fn point(&mut self, place: Option<[f64; 2]>, is_down: bool) {
        self.pointer = place;
        self.transport.iter_mut().for_each(|transport| transport.touch());
        if let Some([across, down]) = place.filter(|_| is_down)
            && (down * ROWS as f64) as usize + 1 >= BAR_ROW
        {
            self.click_on_bar(across);
        }
    }
}
