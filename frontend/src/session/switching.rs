//! Going from one game to another: after a download, a drop, a choice in the menu or an edit.

use std::path::PathBuf;

use anyhow::Result;
use zztbox_game::Stroke;
use zztbox_roms::catalogue::Family;
use zztbox_roms::{Engine, Store};

use super::launcher::{Launcher, Started, as_bare_engine};
use super::notice::Notice;
use super::states::Slot;
use super::watch::Watch;
use super::{Command, Phase, Session};
use crate::download::download;
use crate::preferences::Action;
use crate::write_back::WriteBack;

impl Session {
    pub(super) fn start_download(&mut self, family: Family) {
        self.phase = Phase::Downloading;
        self.notice =
            Some(Notice::progress(format!("Connecting to {}", self.launcher.museum.museum)));
        let (museum, commands) = (self.launcher.museum.clone(), self.own_commands.clone());
        // If the window closes first, nobody is left to tell.
        std::thread::spawn(move || {
            let progress =
                |received, total| _ = commands.send(Command::Progress { received, total });
            _ = commands.send(Command::Downloaded(download(
                family.original().name,
                &museum,
                progress,
            )));
        });
    }

    pub(super) fn dropped(&mut self, path: PathBuf) -> Result<()> {
        if self.needed.is_some()
            && let Some(engine) = as_bare_engine(&path)
        {
            return self.install(engine);
        }
        if self.needed.is_some() || !self.has_played {
            self.switch_to(path);
        } else {
            let name = path.file_name().unwrap_or_default().display();
            let question = format!("Leave this game for {name}? Press Y, or any other key to stay");
            (self.notice, self.phase) = (Some(Notice::progress(question)), Phase::Asking(path));
        }
        Ok(())
    }

    pub(super) fn switch_to(&mut self, path: PathBuf) {
        self.launch(self.launcher.for_game(path));
    }

    /// The game goes on if the new one cannot be opened.
    fn launch(&mut self, launcher: Launcher) {
        match launcher.start(&self.preferences) {
            Ok(started) => {
                self.put_away();
                self.launcher = launcher;
                self.begin(started);
            }
            Err(error) => self.warn(error),
        }
    }

    /// Starts the game that waited for the engine or, failing that, the welcome program again.
    pub(super) fn install(&mut self, engine: Result<Engine>) -> Result<()> {
        let installed = engine.and_then(|engine| {
            Ok(Store::in_data_folder()?.install(&engine.default_name(), &engine)?)
        });
        self.begin(self.launcher.start(&self.preferences)?);
        installed.unwrap_or_else(|error| self.warn(error));
        Ok(())
    }

    pub(super) fn answered(&mut self, dropped: PathBuf, answer: Stroke) {
        (self.phase, self.notice) = (Phase::Playing, None);
        self.resume();
        if matches!(answer.character, Some(b'y' | b'Y')) {
            self.switch_to(dropped);
        }
    }

    /// Starts an edited world again, on the board that the author was looking at.
    pub(super) fn reload_if_changed(&mut self) {
        if !self.watch.as_mut().is_some_and(Watch::has_changed) {
            return;
        }
        let mut launcher = Launcher { resumes: false, ..self.launcher.clone() };
        if let Some((board, is_played, _)) = self.game.glance() {
            let options = &mut launcher.choice.options;
            if is_played && !options.as_title {
                // The edit may have removed that board.
                options.board = Some(board).filter(|_| self.launcher.has_board(board));
            }
            launcher.plays = is_played;
        }

        // An author's trial is no place to keep.
        let states = self.states.take();
        self.launch(launcher);
        self.states = self.states.take().or(states);
        self.notice.get_or_insert(Notice::brief("Reloaded"));
    }

    fn begin(&mut self, started: Started) {
        let Started { game, name, needed, news, states, transport } = started;
        (self.game, self.name, self.needed) = (game, name, needed);
        (self.states, self.transport, self.menu) = (states, transport, None);
        (self.phase, self.write_back) = (Phase::Playing, WriteBack::default());
        (self.has_played, self.has_hurried) = (false, false);
        (self.is_running, self.is_frozen) = (true, false);
        self.settle_in(news);
    }

    pub(super) fn settle_in(&mut self, news: Option<String>) {
        let path = self.launcher.choice.path.clone().filter(|_| self.needed.is_none());
        let is_game = self.needed.is_none() && self.transport.is_none();
        self.preferences.choose_game(is_game.then_some(&self.name));
        self.watch = path.clone().filter(|_| self.launcher.watches).map(Watch::new);
        let was_left = self.states.as_ref().and_then(|states| states.date(Slot::Last));
        let offer = was_left.filter(|_| !self.launcher.watches).map(|date| {
            format!(
                "{} goes on where you left off ({date})",
                self.preferences.key_name(Action::Resume)
            )
        });
        let news = Vec::from_iter(news.into_iter().chain(offer));
        self.notice = (!news.is_empty()).then(|| Notice::news(news.join(". ")));
        if let Some(path) = path.and_then(|path| path.canonicalize().ok()) {
            self.preferences.add_recent(path).unwrap_or_else(|error| self.warn(error));
        }
        self.start_journal();
        self.resume();
        if is_game && std::mem::take(&mut self.launcher.resumes) {
            self.load_state(Slot::Last);
        }
    }
}

pub(super) fn progress_text(title: &str, received: u64, total: Option<u64>) -> String {
    const WIDTH: u64 = 40;
    let done =
        total.and_then(|total| (received * WIDTH).checked_div(total)).unwrap_or(0).min(WIDTH);
    let bar = "█".repeat(done as usize) + &"░".repeat((WIDTH - done) as usize);
    format!("Downloading {title} {bar} {} KB", received >> 10)
}
