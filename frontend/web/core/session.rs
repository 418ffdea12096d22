//! A game being played or watched, and how its time moves.

use std::time::Duration;

use wasm_bindgen::prelude::*;
use zztbox_dos::{Effect, Ending, Stream};
use zztbox_game::host::Sampler;
use zztbox_game::host::pace::{self, LONGEST_STARTUP, TURBO};
use zztbox_game::host::pad::Pad;
use zztbox_game::recording::Survey;
use zztbox_game::{Event, Game, Time, clock};

use crate::saves::Saves;
use crate::view::View;

#[wasm_bindgen]
pub struct Session {
    pub(crate) game: Game,
    #[wasm_bindgen(getter_with_clone, readonly)]
    pub name: String,
    /// In times real time.
    pub speed: f64,
    #[wasm_bindgen(js_name = isPaused)]
    pub is_paused: bool,
    #[wasm_bindgen(js_name = isTurbo)]
    pub is_turbo: bool,
    #[wasm_bindgen(readonly, js_name = hasEnded)]
    pub has_ended: bool,
    #[wasm_bindgen(readonly, js_name = wasPlayed)]
    pub was_played: bool,
    /// For how long.
    rewinding: Option<Duration>,
    target: Time,
    sampler: Sampler,
    news: Vec<String>,
    pub(crate) pad: Pad,
    pub(crate) view: View,
    pub(crate) saves: Saves,
    /// While a recording is watched.
    pub(crate) watching: Option<Survey>,
}

#[wasm_bindgen]
impl Session {
    /// Runs for so many milliseconds of the host's, and gives their sound.
    pub fn advance(&mut self, elapsed: f64, sample_rate: f64) -> Vec<i16> {
        let elapsed = Duration::try_from_secs_f64(elapsed / 1000.0).unwrap_or_default();
        if let Some(held) = &mut self.rewinding {
            *held += elapsed;
            let step = pace::step(elapsed, pace::rewind_speed(*held));
            self.go_to((self.game.machine().now() - step).max(self.game.ready_since()));
        } else if !self.is_paused && !self.has_ended {
            let speed = if self.is_turbo { TURBO } else { self.speed.clamp(0.01, 64.0) };
            self.target += pace::step(elapsed, speed);
            while self.run(self.target) {}
            return self.sampler.take(&mut self.game, sample_rate, speed);
        }
        Vec::new()
    }

    #[wasm_bindgen(js_name = setRewinding)]
    pub fn set_rewinding(&mut self, rewinds: bool) {
        if rewinds {
            self.rewinding.get_or_insert_default();
        } else if self.rewinding.take().is_some() && self.watching.is_none() {
            self.game.take_over();
        }
    }

    /// In seconds.
    #[wasm_bindgen(getter)]
    pub fn time(&self) -> f64 {
        clock::seconds(self.game.machine().now())
    }

    /// Whether a game has begun, as far as can be told.
    #[wasm_bindgen(getter, js_name = isInGame)]
    pub fn is_in_game(&self) -> bool {
        !self.has_ended && self.game.glance().is_none_or(|(_, is_played, _)| is_played)
    }

    /// What has gone wrong since the last call.
    #[wasm_bindgen(js_name = takeNews)]
    pub fn take_news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.news)
    }
}

impl Session {
    pub(crate) fn new(mut game: Game, name: &str) -> Self {
        let watching = game.is_replaying().then(|| Survey::start(&mut game));
        Self {
            saves: Saves::new(&game.files),
            game,
            name: name.into(),
            speed: 1.0,
            is_paused: false,
            is_turbo: false,
            has_ended: false,
            was_played: false,
            rewinding: None,
            target: Time::ZERO,
            sampler: Sampler::default(),
            news: Vec::new(),
            pad: Pad::default(),
            view: View::default(),
            watching,
        }
    }

    pub(crate) fn hurry_through_startup(&mut self) {
        while self.game.is_starting() && self.run(LONGEST_STARTUP) {}
        self.resume();
    }

    pub(crate) fn go_to(&mut self, time: Time) {
        self.has_ended = false;
        self.game.seek(time).unwrap_or_else(|departure| self.tell(departure));
        self.resume();
    }

    /// Goes on in real time from wherever the machine has got to.
    pub(crate) fn resume(&mut self) {
        self.target = self.game.machine().now();
        self.sampler.restart(&mut self.game);
    }

    pub(crate) fn tell(&mut self, news: impl ToString) {
        self.news.push(news.to_string());
    }

    /// To the next event. Tells whether there may be more before that time.
    fn run(&mut self, until: Time) -> bool {
        match self.game.run(until) {
            Event::TimeReached => return false,
            Event::ReplayEnded(_) => self.has_ended = true,
            Event::Ended(Ok(ending)) => self.end(ending),
            Event::Ended(Err(error)) => {
                self.has_ended = true;
                self.tell(error);
            }
            Event::RanWild(fault) => self.tell(fault),
            Event::Unreadable(error) => self.tell(error),
            Event::Effect(Effect::Drive(change)) => {
                self.saves.may_have_changed = true;
                self.game.write_back(&change).map(drop).unwrap_or_else(|error| self.tell(error))
            }
            Event::Effect(Effect::Wrote(Stream::Printer, bytes)) => {
                self.saves.printed.extend(bytes)
            }
            Event::Effect(Effect::Unsupported(what)) => {
                self.tell(format_args!("The program used {what}, which is not emulated"))
            }
            Event::Effect(_) | Event::Rest(_) | Event::Passed(_) => {}
        }
        !self.has_ended
    }

    fn end(&mut self, ending: Ending) {
        self.has_ended = true;
        self.game.fault_behind(ending).into_iter().for_each(|fault| self.tell(fault));
    }
}
