//! What a session keeps on the disk: its recording, states, screenshots and films.

use std::sync::Arc;

use anyhow::{Result, ensure};
use zztbox_devices::Time;
use zztbox_game::Game;

use super::journal::{self, Journal};
use super::notice::Notice;
use super::states::{SLOTS, Slot};
use super::{Command, Phase, Session};
use crate::capture::{Format, Framing, Take};
use crate::screen_file::ScreenFile;

const CAPTURES: &str = "captures";
const FRAME_RATE: u64 = 60;

impl Session {
    /// Does slow work away from the game, after any before it, and shows how it went.
    pub(super) fn in_background(
        &mut self,
        work: impl FnOnce() -> Result<Option<String>> + Send + 'static,
    ) {
        let (earlier, commands) = (self.chores.take(), self.own_commands.clone());
        self.chores = Some(std::thread::spawn(move || {
            earlier.into_iter().for_each(|earlier| _ = earlier.join());
            // If the session has ended, it reads what is left.
            _ = commands.send(Command::Done(work()));
        }));
    }

    pub(super) fn wait_for_chores(&mut self) {
        self.chores.take().into_iter().for_each(|chores| _ = chores.join());
    }

    pub(super) fn start_journal(&mut self) {
        if self.game.recording().is_some() && !self.game.is_replaying() && self.journal.is_none() {
            let journal = Journal::new(self.launcher.record.take(), &self.name);
            self.journal =
                journal.map_err(|error| self.warn(format_args!("not recording: {error:#}"))).ok();
        }
    }

    pub(super) fn keep_journal(&mut self) {
        if let Some(Err(error)) = self.journal.as_mut().map(|journal| journal.keep_up(&self.game)) {
            self.warn(format_args!("the recording is not being written: {error:#}"));
            // One that the user asked for gets another try at the end.
            self.unwritten = self.journal.take().filter(|journal| journal.is_wanted);
        }
    }

    fn finish_journal(&mut self) {
        if let Some(journal) = self.journal.take().or(self.unwritten.take()) {
            let work = journal.finish(&self.game, self.has_played);
            self.in_background(|| work().map(|()| None));
        }
    }

    /// Call this before the game is closed, or gives way to another.
    pub(super) fn put_away(&mut self) {
        self.stop_rewinding();
        self.finish_film();
        self.keep_place();
        self.finish_journal();
    }

    /// A look at the title screen must not cost the player their place.
    fn keep_place(&mut self) {
        let is_in_game = self.game.glance().is_none_or(|(_, is_played, _)| is_played);
        if let Some(states) = &self.states
            && is_in_game
            && self.has_played
            && self.is_running
            && self.transport.is_none()
        {
            let work = states.save(Slot::Last, &self.game);
            self.in_background(|| work().map(|()| None));
        }
    }

    pub(super) fn save_state(&mut self, slot: Slot) {
        match self
            .states
            .as_ref()
            .filter(|_| self.is_running)
            .map(|states| states.save(slot, &self.game))
        {
            Some(work) => {
                self.in_background(move || work().map(|()| Some(format!("Saved in {slot}"))))
            }
            None => self.notice = Some(Notice::brief("There is no game to save")),
        }
    }

    pub(super) fn load_state(&mut self, slot: Slot) {
        let Some(states) = self.states.clone() else { return };
        self.wait_for_chores();
        let at_hand = self.game.recording().cloned();
        let loaded = states.load(slot, at_hand.as_ref(), |done| {
            self.notice = Some(Notice::progress(format_args!(
                "Playing it again to get there: {:.0}%",
                100.0 * done.min(1.0)
            )));
            self.show();
        });
        let mut game = match loaded {
            Ok(game) => game,
            Err(error) if states.date(slot).is_none() => {
                return self.notice = Some(Notice::brief(error));
            }
            Err(error) => return self.warn(error),
        };
        self.finish_film();
        // Loading by mistake can then be undone.
        self.keep_place();
        match &mut self.journal {
            Some(journal) if journal.is_wanted => journal.start_again(),
            _ => self.finish_journal(),
        }
        game.files = std::mem::take(&mut self.game.files);
        game.take_over();
        (self.game, self.phase, self.is_running, self.has_played) =
            (game, Phase::Playing, true, true);
        self.start_journal();
        self.resume();
        self.notice = Some(Notice::brief(format_args!("Loaded {slot}")));
    }

    pub(super) fn next_slot(&mut self) {
        self.slot = self.slot % SLOTS + 1;
        let (slot, states) = (Slot::Number(self.slot), self.states.as_ref());
        let date = states.and_then(|states| states.date(slot)).unwrap_or("empty".into());
        let mut notice = Notice::brief(format_args!("Slot {}: {date}", self.slot));
        notice.picture = states.and_then(|states| states.thumbnail(slot)).map(Arc::new);
        self.notice = Some(notice);
    }

    pub(super) fn screenshot(&mut self) {
        let (name, screen) = (self.name.clone(), self.styled_screen());
        self.in_background(move || {
            let path = journal::dated(CAPTURES, &name, "png")?;
            ScreenFile::new(path.clone())?.write(screen)?;
            Ok(Some(format!("Wrote {}", path.display())))
        });
    }

    fn finish_film(&mut self) {
        if let Some((extension, _)) = self.filming {
            self.film(extension);
        }
    }

    /// Marks the start, or renders from there to here.
    pub(super) fn film(&mut self, extension: &'static str) {
        let now = self.game.machine().now();
        let Some((extension, start)) = self.filming.take() else {
            let ready = || {
                ensure!(self.game.recording().is_some(), "there is no game to film");
                Format::of(format!("film.{extension}").as_ref())?.require_tools()
            };
            return match ready() {
                Ok(()) => {
                    self.filming = Some((extension, now));
                    self.notice = Some(Notice::brief(format_args!(
                        "Capturing a .{extension}; the same key stops"
                    )));
                }
                Err(error) => self.warn(error),
            };
        };
        let (name, game) = (self.name.clone(), self.game.clone());
        self.notice = Some(Notice::progress(format_args!("Writing the .{extension}")));
        self.in_background(move || render(game, start.min(now)..now, &name, extension));
    }
}

fn render(
    mut game: Game,
    span: std::ops::Range<Time>,
    name: &str,
    extension: &str,
) -> Result<Option<String>> {
    ensure!(!span.is_empty(), "nothing was captured, since no time passed");
    let path = journal::dated(CAPTURES, name, extension)?;
    Take {
        game: &mut game,
        span,
        framing: Framing::default(),
        frame_rate: FRAME_RATE,
        progress: &|_| Ok(()),
    }
    .write(&path)?;
    Ok(Some(format!("Wrote {}", path.display())))
}
