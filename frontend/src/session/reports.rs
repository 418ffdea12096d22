//! The mouse and the joystick, at a period device's pace. Today's report a thousand times a second,
//! which would fill a recording within the hour.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use zztbox_dos::Input;

/// A serial mouse's.
const PERIOD: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Reports {
    waiting: VecDeque<Input>,
    last: Option<Instant>,
}

impl Reports {
    /// Motion joins the report before it. Each change of the buttons has its own.
    pub fn add(&mut self, input: Input) {
        match (self.waiting.back_mut(), input) {
            (Some(Input::Mouse(sum)), Input::Mouse(event)) if sum.buttons == event.buttons => {
                sum.motion = [0, 1].map(|axis| sum.motion[axis].saturating_add(event.motion[axis]));
            }
            (Some(Input::Joystick(Some(before))), Input::Joystick(Some(stick)))
                if before.buttons == stick.buttons =>
            {
                *before = stick
            }
            (_, input) => self.waiting.push_back(input),
        }
    }

    pub fn take_due(&mut self, now: Instant) -> Option<Input> {
        let is_due = self.last.is_none_or(|last| now >= last + PERIOD);
        self.waiting.pop_front_if(|_| is_due).inspect(|_| self.last = Some(now))
    }
}

#[test]
fn a_fast_mouse_loses_no_motion_and_no_click() {
    let (mut reports, start, mut sent) = (Reports::default(), Instant::now(), Vec::new());
    for millisecond in 0..1100 {
        let buttons = [millisecond == 510, false, false];
        if millisecond < 1000 {
            reports.add(Input::Mouse(zztbox_dos::MouseEvent { motion: [2, -1], buttons }));
        }
        if let Some(Input::Mouse(event)) =
            reports.take_due(start + Duration::from_millis(millisecond))
        {
            sent.push(event);
        }
    }
    let total = [0, 1].map(|axis| sent.iter().map(|event| event.motion[axis]).sum::<i16>());
    let clicks = sent.iter().filter(|event| event.buttons[0]).count();
    assert_eq!((sent.len(), total, clicks), (41, [2000, -1000], 1));
}
