//! Snapshots along a recording, so that any moment is a short replay from one of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zztbox_devices::Time;
use zztbox_dos::{Machine, Snapshot};

use super::following::Progress;
use super::{Event, Game, Poll};
use crate::probe::{Probe, Unprobed};
use crate::recording::{Departure, Place, Recorded};
use crate::{Controller, Modifiers};

const LONGEST_GAP: Time = Time::from_millis(5000);
/// Instructions that replay in about 15 ms.
const MOST_WORK: u64 = 15_000_000;
/// Past this many bytes, the keyframes that save the least work are dropped.
const ROOM: usize = 48 << 20;

#[derive(Clone, BorshSerialize, BorshDeserialize)]
struct Keyframe {
    time: Time,
    /// The machine's time at work since the keyframe before.
    work: Time,
    position: Place,
    last_checksum: Time,
    machine: Snapshot,
    progress: Progress,
    next_poll: Poll,
    polls_since_launch: u8,
    modifiers: Modifiers,
    controller: Controller,
    is_probed: bool,
    #[borsh(skip)]
    probe: Option<Arc<Probe>>,
}

#[derive(Clone, Default)]
pub(super) struct Keyframes {
    /// In order. The first is the machine as it was switched on.
    all: Vec<Keyframe>,
    /// At least what they take.
    size: usize,
    /// The time and the machine's time at work, when one was last kept or passed.
    last: (Time, Time),
    is_closed: bool,
}

impl Keyframes {
    pub fn due(&self, machine: &Machine) -> Time {
        if self.is_closed {
            return Time::NEVER;
        }
        let work = machine.instruction_time() * MOST_WORK;
        // A busy guest could do all the work that is left in as much time.
        let left = work - (machine.time_at_work() - self.last.1);
        let soonest = if left > Time::TICK { Time::NEVER } else { self.last.0 };
        (self.last.0 + LONGEST_GAP).min(soonest).max(machine.now() + machine.instruction_time())
    }

    pub fn drop_after(&mut self, time: Time) {
        self.all.truncate(self.count_until(time));
        self.measure();
    }

    fn count_until(&self, time: Time) -> usize {
        self.all.partition_point(|keyframe| keyframe.time <= time)
    }

    fn is_due(&self, machine: &Machine) -> bool {
        self.all.is_empty() || self.due(machine) <= machine.now() + machine.instruction_time()
    }

    fn insert(&mut self, keyframe: Keyframe) {
        let fresh = keyframe.machine.parts().filter(|&(_, owners)| owners == 1);
        self.size += fresh.map(|(size, _)| size).sum::<usize>();
        self.all.insert(self.count_until(keyframe.time), keyframe);
        if self.size > ROOM {
            self.measure();
            while self.size > ROOM / 8 * 7 && self.all.len() > 2 {
                self.thin();
                self.measure();
            }
        }
    }

    /// Drops an eighth of them, so that the gaps which are left are as even as can be.
    fn thin(&mut self) {
        let gap_without = |index: usize| self.all[index].work + self.all[index + 1].work;
        let mut candidates = Vec::from_iter(1..self.all.len() - 1);
        candidates.sort_by_key(|&index| gap_without(index));
        let mut dropped = BTreeSet::new();
        for index in candidates {
            if dropped.len() <= self.all.len() / 8
                && dropped.range(index - 1..=index + 1).next().is_none()
            {
                dropped.insert(index);
            }
        }
        for index in dropped.into_iter().rev() {
            let work = self.all.remove(index).work;
            self.all[index].work += work;
        }
    }

    fn measure(&mut self) {
        let parts = self.all.iter().flat_map(|keyframe| keyframe.machine.parts());
        self.size = parts.map(|(size, owners)| size.div_ceil(owners)).sum();
    }
}

impl Game {
    /// Goes to a moment of the recording, as a replay.
    pub fn seek(&mut self, time: Time) -> Result<(), Departure> {
        let now = self.machine.now();
        let Some(tape) = &mut self.tape else { return Ok(()) };
        let time = time.min(tape.recording.end);
        let nearest = &tape.keyframes.all[tape.keyframes.count_until(time) - 1];
        if tape.is_live || !(nearest.time..=time).contains(&now) {
            let nearest = nearest.clone();
            self.restore(nearest);
        }
        loop {
            match self.run(time) {
                Event::TimeReached => return Ok(()),
                Event::ReplayEnded(result) => return result,
                _ => {}
            }
        }
    }

    /// For a recording that is played once. Seeking back is then slow.
    pub fn keep_no_keyframes(&mut self) {
        self.tape.iter_mut().for_each(|tape| tape.keyframes.is_closed = true);
    }

    /// The bytes that going back in time takes.
    pub fn rewind_size(&self) -> usize {
        self.tape.as_ref().map_or(0, |tape| tape.keyframes.size)
    }

    /// Lets [`Self::use_cache`] skip most of the way to this moment. `build` must differ between
    /// any two builds of the program.
    pub fn cache(&self, build: u64) -> Option<Vec<u8>> {
        let keyframes = &self.tape.as_ref()?.keyframes;
        let mut bytes =
            borsh::to_vec(&keyframes.all[keyframes.count_until(self.machine.now()) - 1]).ok()?;
        bytes.extend(xxh3_64_with_seed(&bytes, build).to_le_bytes());
        Some(bytes)
    }

    /// Tells whether it could be used. If so, the replay is at its end; if not, at its start.
    pub fn use_cache(&mut self, cache: &[u8], build: u64) -> bool {
        let Some((bytes, &hash)) = cache.split_last_chunk() else { return false };
        let Some(tape) = self
            .tape
            .as_mut()
            .filter(|_| xxh3_64_with_seed(bytes, build) == u64::from_le_bytes(hash))
        else {
            return false;
        };
        let Ok(mut keyframe) = Keyframe::try_from_slice(bytes) else { return false };
        // Only the last checksum can tell that the cache is this recording's.
        let (events, place) = (&tape.recording.events, keyframe.position);
        if !events.has(place)
            || !matches!(events.after(place).last(), Some((_, Recorded::Checksum(_))))
        {
            return false;
        }
        self.machine.restore(&keyframe.machine);
        let probe =
            keyframe.is_probed.then(|| Probe::find(&self.machine, self.family, &self.hints));
        keyframe.probe = probe.and_then(Result::ok).map(Arc::new);
        let (first, end) = (tape.keyframes.clone(), tape.recording.end);
        tape.keyframes.insert(keyframe.clone());
        self.restore(keyframe);
        let fits = self.seek(end).is_ok();
        if let (false, Some(tape)) = (fits, &mut self.tape) {
            let start = first.all[0].clone();
            tape.keyframes = first;
            self.restore(start);
        }
        fits
    }

    pub(super) fn keep_keyframe(&mut self) {
        let Some(tape) = self.tape.as_mut().filter(|tape| tape.keyframes.is_due(&self.machine))
        else {
            return;
        };
        let (time, keyframes) = (self.machine.now(), &mut tape.keyframes);
        let earlier = keyframes.all[..keyframes.count_until(time)].last();
        // On a stretch that was played before, there is one already.
        if let Some(earlier) = earlier.filter(|earlier| earlier.time > keyframes.last.0) {
            keyframes.last = (earlier.time, self.machine.time_at_work());
            return;
        }
        let Some(machine) = self.machine.snapshot(earlier.map(|earlier| &earlier.machine)) else {
            return;
        };
        let work = self.machine.time_at_work() - keyframes.last.1;
        keyframes.last = (time, self.machine.time_at_work());
        keyframes.insert(Keyframe {
            time,
            work,
            position: tape.position,
            last_checksum: tape.last_checksum,
            machine,
            progress: self.progress.clone(),
            next_poll: self.next_poll,
            polls_since_launch: self.polls_since_launch,
            modifiers: self.keys.modifiers_on_machine,
            controller: self.controller,
            is_probed: self.probe.is_ok(),
            probe: self.probe.clone().ok(),
        });
    }

    fn restore(&mut self, keyframe: Keyframe) {
        let Some(tape) = &mut self.tape else { return };
        self.machine.restore(&keyframe.machine);
        (tape.position, tape.last_checksum, tape.is_live) =
            (keyframe.position, keyframe.last_checksum, false);
        tape.keyframes.last = (keyframe.time, self.machine.time_at_work());
        (self.progress, self.next_poll) = (keyframe.progress, keyframe.next_poll);
        (self.polls_since_launch, self.keys.modifiers_on_machine) =
            (keyframe.polls_since_launch, keyframe.modifiers);
        (self.startup, self.pending, self.at_poll, self.cycle_polled) = (None, None, None, None);
        self.controller = keyframe.controller;
        self.probe = keyframe.probe.ok_or(Unprobed::NotAsked);
        self.place_breakpoints();
    }
}
