//! Recordings and states: making them, watching them, and playing on from them.

use std::time::Duration;

use wasm_bindgen::prelude::*;
use zztbox_game::files::Files;
use zztbox_game::{Game, Time};

use crate::saves::Saves;
use crate::{Session, cabinet};

/// Even a busy board runs this much in a moment.
const SURVEY_STEP: Time = Time::from_millis(500);

#[wasm_bindgen]
impl Session {
    /// Up to this moment.
    pub fn recording(&self) -> Result<Option<Vec<u8>>, JsError> {
        Ok(self.game.cut().map(|recording| recording.to_state()).transpose()?)
    }

    /// Lets the same `build` load this moment's recording at once.
    pub fn cache(&self, build: u64) -> Option<Vec<u8>> {
        self.game.cache(build)
    }

    /// A replay of a state of this game's. It needs no survey if it `hasEnded`.
    pub fn state(&self, recording: &[u8], cache: &[u8], build: u64) -> Result<Session, JsError> {
        let own_file = |hash: &str| self.game.recording()?.file(hash);
        let game = Game::replay(cabinet::read("The state", recording, own_file)?);
        let mut state = Session::new(game, &self.name);
        state.has_ended = state.game.use_cache(cache, build);
        Ok(state)
    }

    /// Plays a little further through a recording, to find its boards and make seeking quick.
    /// Gives the part that is done, or nothing at the end.
    pub fn survey(&mut self) -> Option<f64> {
        let survey = self.watching.as_mut().filter(|survey| survey.outcome.is_none())?;
        let until = self.game.machine().now() + SURVEY_STEP;
        while survey.run(&mut self.game, until).is_some() {}
        let end = self.game.recording()?.end;
        survey.outcome.is_none().then(|| until.0 as f64 / end.0 as f64)
    }

    /// For a recording that is only verified.
    #[wasm_bindgen(js_name = keepNoKeyframes)]
    pub fn keep_no_keyframes(&mut self) {
        self.game.keep_no_keyframes();
    }

    /// As JSON. Call it straight after the survey.
    pub fn verdict(&self) -> Option<String> {
        Some(self.watching.as_ref()?.verdict(&self.game).to_string())
    }

    /// The same in words, if the survey went wrong.
    pub fn departure(&self) -> Option<String> {
        self.watching.as_ref()?.went_wrong(&self.game)
    }

    #[wasm_bindgen(getter, js_name = isReplay)]
    pub fn is_replay(&self) -> bool {
        self.watching.is_some()
    }

    /// The engine's prompts are never shown.
    pub fn seek(&mut self, seconds: f64) {
        let time = Duration::try_from_secs_f64(seconds).unwrap_or_default().into();
        self.seek_within(time);
    }

    #[wasm_bindgen(js_name = skipBoard)]
    pub fn skip_board(&mut self, forwards: bool) {
        let (Some(survey), now) = (&self.watching, self.game.machine().now()) else { return };
        self.seek_within(match forwards {
            true => survey.next_board(now).unwrap_or(Time::NEVER),
            false => survey.previous_board(now),
        });
    }

    /// Plays on with the files that the recording holds.
    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(&mut self) {
        self.play_on(Files::of_drive(self.game.machine().drive(), None));
    }

    /// Plays on with another session's files, whose saves may be newer.
    #[wasm_bindgen(js_name = takeOverFrom)]
    pub fn take_over_from(&mut self, other: &Session) {
        self.play_on(other.game.files.clone());
        self.view = other.view.afresh();
    }
}

impl Session {
    fn seek_within(&mut self, time: Time) {
        if let Some(outcome) = self.watching.as_ref().and_then(|survey| survey.outcome) {
            self.go_to(time.max(self.game.ready_since()).min(outcome.good_until));
        }
    }

    fn play_on(&mut self, files: Files) {
        (self.saves, self.game.files) = (Saves::new(&files), files);
        self.game.take_over();
        (self.watching, self.speed, self.was_played) = (None, 1.0, true);
        (self.is_paused, self.has_ended) = (false, false);
        self.resume();
    }
}
