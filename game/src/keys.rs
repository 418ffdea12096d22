//! Keys on their way to the machine.
//!
//! ZZT empties the BIOS buffer at each poll, and of several keys it loses some and doubles others.
//! It also reads Shift when it gets a key, not when the key was pressed. So keys wait here, each
//! with its Shift, and one goes in just as the engine polls. A repeat is made only at that moment,
//! so none is ever left over when a key is let go.

use std::collections::VecDeque;

use zztbox_devices::Time;
use zztbox_devices::keyboard::{Key, KeyEvent};
use zztbox_dos::Machine;

use crate::{Modifiers, Stroke};

#[derive(Clone, Default)]
pub struct Keys {
    waiting: VecDeque<Stroke>,
    /// The last one repeats. The numbers are the host's names for its keys.
    held: Vec<(u64, Stroke)>,
    /// `None` until a new press has been given its time.
    next_repeat: Option<Time>,
    modifiers: Modifiers,
    pub(crate) modifiers_on_machine: Modifiers,
    /// Before a held key repeats, in place of the delay that the guest has set.
    pub repeat_delay: Option<Time>,
}

impl Keys {
    /// A press and its release.
    pub fn tap(&mut self, stroke: Stroke) {
        self.waiting.push_back(stroke);
    }

    /// The key repeats until [`Self::release`] is given the same `id`.
    pub fn press(&mut self, id: u64, stroke: Stroke) {
        self.release(id);
        self.tap(stroke);
        self.held.push((id, stroke));
        self.next_repeat = None;
    }

    /// An arrow that is still held takes over, so that turning a corner does not stop the player.
    pub fn release(&mut self, id: u64) {
        let was_repeating = self.held.last().is_some_and(|&(last, _)| last == id);
        self.held.retain(|&(other, stroke)| other != id && (!was_repeating || stroke.is_arrow()));
        if was_repeating {
            self.next_repeat = None;
        }
    }

    pub fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    pub fn set_modifiers(&mut self, modifiers: Modifiers) {
        // Of two keys pressed together, the arrow may come first.
        if modifiers.shift && !self.modifiers.shift {
            self.waiting
                .iter_mut()
                .filter(|stroke| stroke.is_arrow())
                .for_each(|stroke| stroke.modifiers.shift = true);
        }
        self.modifiers = modifiers;
    }

    /// For when the host can no longer tell which keys are down.
    pub fn release_all(&mut self) {
        self.held.clear();
        self.modifiers = Modifiers::default();
    }

    /// Whether the newest of the keys that wait for the machine is this one.
    pub fn ends_with(&self, stroke: Stroke) -> bool {
        self.waiting.back() == Some(&stroke)
    }

    /// Whether every key that was pressed has gone to the machine.
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// From when there is something for the next poll.
    pub(crate) fn due(&mut self, machine: &Machine) -> Time {
        let delay = self.repeat_delay.unwrap_or(machine.key_repeat().0);
        let repeat = *self.next_repeat.get_or_insert(machine.now() + delay);
        if !self.waiting.is_empty() || self.modifiers != self.modifiers_on_machine {
            Time::ZERO
        } else if self.held.is_empty() {
            Time::NEVER
        } else {
            repeat
        }
    }

    /// The next key, if there is one, and what the machine is to be sent.
    pub(crate) fn deliver(&mut self, machine: &Machine) -> (Option<Stroke>, Vec<KeyEvent>) {
        let stroke = self.waiting.pop_front().or_else(|| self.repeat(machine));
        let mut events = Vec::new();
        let mut send =
            |key: Key, pressed, character| events.push(KeyEvent { key, pressed, character });
        let wanted = stroke.map_or(self.modifiers, |stroke| stroke.modifiers);
        let before = std::mem::replace(&mut self.modifiers_on_machine, wanted);
        for ((key, down), (_, was_down)) in wanted.keys().into_iter().zip(before.keys()) {
            if down != was_down {
                send(key, down, None);
            }
        }
        if let Some(Stroke { key, character, .. }) = stroke {
            send(key, true, character);
            send(key, false, None);
        }
        (stroke, events)
    }

    /// Follows a recording's keys, and gives the stroke that one completes.
    pub(crate) fn observe(
        &mut self,
        KeyEvent { key, pressed, character }: KeyEvent,
    ) -> Option<Stroke> {
        let modifiers = &mut self.modifiers_on_machine;
        match key {
            Key::LEFT_SHIFT => modifiers.shift = pressed,
            Key::CTRL => modifiers.ctrl = pressed,
            Key::ALT => modifiers.alt = pressed,
            _ => return pressed.then_some(Stroke { key, character, modifiers: *modifiers }),
        }
        None
    }

    /// For a game whose time has jumped.
    pub(crate) fn forget_presses(&mut self) {
        self.waiting.clear();
        self.held.clear();
        self.next_repeat = None;
    }

    fn repeat(&mut self, machine: &Machine) -> Option<Stroke> {
        let &(_, stroke) = self
            .held
            .last()
            .filter(|_| self.next_repeat.is_some_and(|due| machine.now() >= due))?;
        let (_, period) = machine.key_repeat();
        self.next_repeat = Some(machine.now() + period);
        Some(if stroke.is_arrow() { stroke.with(self.modifiers) } else { stroke })
    }
}
