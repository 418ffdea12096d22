//! The Intel 8254 timer, after its data sheet: three counters, six modes, BCD, latches and
//! read-back. Times are PIT clocks. A count of 1, which modes 2 and 3 forbid, gives no edges.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::signal::{Signal, Wave};

const READ_BACK: u8 = 3;

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Pit {
    pub counters: [Counter; 3],
}

impl Default for Pit {
    fn default() -> Self {
        Self { counters: std::array::from_fn(|_| Counter::new()) }
    }
}

impl Pit {
    /// A write to the control port.
    pub fn command(&mut self, value: u8, clock: i64) {
        match value >> 6 {
            READ_BACK => self.read_back(value, clock),
            index if value & 0x30 == 0 => self.counters[usize::from(index)].latch_count(clock),
            index => self.counters[usize::from(index)].program(Control(value & 0x3F), clock),
        }
    }

    fn read_back(&mut self, command: u8, clock: i64) {
        const WITHOUT_COUNT: u8 = 0x20;
        const WITHOUT_STATUS: u8 = 0x10;
        for (index, counter) in self.counters.iter_mut().enumerate() {
            let selected = command & 2 << index != 0;
            if selected && command & WITHOUT_COUNT == 0 {
                counter.latch_count(clock);
            }
            if selected && command & WITHOUT_STATUS == 0 {
                counter.latch_status(clock);
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
enum Mode {
    TerminalCount,
    OneShot,
    RateGenerator,
    SquareWave,
    SoftwareStrobe,
    HardwareStrobe,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Low,
    High,
    Both,
}

/// The low six bits of a control word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
struct Control(u8);

impl Control {
    fn mode(self) -> Mode {
        match self.0 >> 1 & 7 {
            0 => Mode::TerminalCount,
            1 => Mode::OneShot,
            2 | 6 => Mode::RateGenerator,
            3 | 7 => Mode::SquareWave,
            4 => Mode::SoftwareStrobe,
            _ => Mode::HardwareStrobe,
        }
    }

    fn access(self) -> Access {
        match self.0 >> 4 {
            1 => Access::Low,
            2 => Access::High,
            _ => Access::Both,
        }
    }

    fn radix(self) -> i64 {
        if self.0 & 1 == 0 { 16 } else { 10 }
    }

    /// Zero stands for the largest count.
    fn count_of(self, written: u16) -> i64 {
        let digits = [12, 8, 4, 0].map(|shift| i64::from(written >> shift & 15));
        match digits.into_iter().fold(0, |count, digit| count * self.radix() + digit) {
            0 => self.radix().pow(4),
            count => count,
        }
    }

    fn encode(self, count: i64) -> u16 {
        let digit = |place| count.div_euclid(self.radix().pow(place)).rem_euclid(self.radix());
        (0..4).map(|place| (digit(place) as u16) << (4 * place)).sum()
    }
}

/// Counting down from `count`, which was loaded at `origin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
struct Run {
    origin: i64,
    count: i64,
}

impl Run {
    fn wave(self, mode: Mode) -> Wave {
        let Self { origin, count } = self;
        let end = origin + count;
        match mode {
            Mode::TerminalCount | Mode::OneShot => Wave::Pulse { from: i64::MIN, to: end },
            Mode::RateGenerator => Wave::Periodic { origin, period: count, high: count - 1 },
            Mode::SquareWave => Wave::Periodic { origin, period: count, high: self.high_half() },
            Mode::SoftwareStrobe | Mode::HardwareStrobe => Wave::Pulse { from: end, to: end + 1 },
        }
    }

    fn value(self, mode: Mode, clock: i64) -> i64 {
        match mode {
            Mode::RateGenerator => self.count - self.phase(clock),
            Mode::SquareWave => (self.count & !1) - 2 * (self.phase(clock) % self.high_half()),
            _ => self.count - (clock - self.origin),
        }
    }

    fn phase(self, clock: i64) -> i64 {
        (clock - self.origin).rem_euclid(self.count)
    }

    fn high_half(self) -> i64 {
        (self.count + 1) / 2
    }

    /// When a new count takes over, and how: at the end of the period or, for a square wave, of
    /// the half period.
    fn followed_by(self, count: i64, mode: Mode, clock: i64) -> (i64, Self) {
        let period_start = clock - self.phase(clock);
        if mode == Mode::SquareWave && self.phase(clock) < self.high_half() {
            let fall = period_start + self.high_half();
            return (fall, Self { origin: fall - Self { origin: 0, count }.high_half(), count });
        }
        let end = period_start + self.count;
        (end, Self { origin: end, count })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
enum State {
    Stopped {
        value: i64,
        output: bool,
    },
    Running(Run),
    /// Held by the gate, in the modes that go on from where they were.
    Paused {
        run: Run,
        since: i64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Counter {
    control: Control,
    gate: bool,
    /// The count written since the last control word.
    reload: Option<i64>,
    state: State,
    /// A run that is due to start.
    next: Option<(i64, Run)>,
    written_low: Option<u8>,
    reads_high: bool,
    latched_count: Option<u16>,
    latched_status: Option<u8>,
}

impl Counter {
    fn new() -> Self {
        Self {
            control: Control(0x36),
            gate: true,
            reload: None,
            state: State::Stopped { value: 0, output: true },
            next: None,
            written_low: None,
            reads_high: false,
            latched_count: None,
            latched_status: None,
        }
    }

    /// The output from now until the counter is next written to or gated.
    pub fn output(&self) -> Signal {
        let mode = self.control.mode();
        let wave = match self.state {
            State::Stopped { output, .. } => Wave::Level(output),
            State::Running(run) => run.wave(mode),
            State::Paused { run, since } => Wave::Level(run.wave(mode).level(since)),
        };
        Signal { wave, then: self.next.map(|(at, run)| (at, run.wave(mode))) }
    }

    /// The count last written, in clocks.
    pub fn reload(&self) -> Option<i64> {
        self.reload
    }

    pub fn read(&mut self, clock: i64) -> u8 {
        if let Some(status) = self.latched_status.take() {
            return status;
        }
        let live = self.value(clock);
        let [low, high] = self.latched_count.unwrap_or(self.control.encode(live)).to_le_bytes();
        let access = self.control.access();
        let gives_high = access == Access::High || self.reads_high;
        self.reads_high = access == Access::Both && !gives_high;
        if !self.reads_high {
            self.latched_count = None;
        }
        if gives_high { high } else { low }
    }

    pub fn write(&mut self, byte: u8, clock: i64) {
        if self.control.mode() == Mode::TerminalCount {
            self.stop(false, clock);
        }
        let written = match (self.control.access(), self.written_low.take()) {
            (Access::Low, _) => [byte, 0],
            (Access::High, _) => [0, byte],
            (Access::Both, Some(low)) => [low, byte],
            (Access::Both, None) => return self.written_low = Some(byte),
        };
        self.load(self.control.count_of(u16::from_le_bytes(written)), clock);
    }

    pub fn set_gate(&mut self, high: bool, clock: i64) {
        use Mode::*;
        if std::mem::replace(&mut self.gate, high) == high {
            return;
        }
        self.catch_up(clock);
        match (self.control.mode(), self.state) {
            (TerminalCount | SoftwareStrobe, State::Paused { run, since }) => {
                self.state = State::Running(Run { origin: run.origin + clock + 1 - since, ..run });
            }
            (TerminalCount | SoftwareStrobe, _) => self.pause(clock),
            (RateGenerator | SquareWave, _) if !high => self.stop(true, clock),
            _ if high => self.next = self.reload.map(|count| Self::start_after(clock, count)),
            _ => {}
        }
    }

    fn program(&mut self, control: Control, clock: i64) {
        let state = State::Stopped {
            value: self.value(clock),
            output: control.mode() != Mode::TerminalCount,
        };
        *self = Self { control, state, gate: self.gate, ..Self::new() };
    }

    fn load(&mut self, count: i64, clock: i64) {
        use Mode::*;
        self.catch_up(clock);
        self.reload = Some(count);
        match (self.control.mode(), self.state) {
            (mode @ (RateGenerator | SquareWave), State::Running(run)) => {
                self.next = Some(run.followed_by(count, mode, clock));
            }
            (OneShot | HardwareStrobe, _) => {}
            (RateGenerator | SquareWave, _) if !self.gate => {}
            _ => {
                self.next = Some(Self::start_after(clock, count));
                if !self.gate {
                    self.pause(clock);
                }
            }
        }
    }

    /// A count reaches the counting element on the next clock.
    fn start_after(clock: i64, count: i64) -> (i64, Run) {
        (clock + 1, Run { origin: clock + 1, count })
    }

    fn stop(&mut self, output: bool, clock: i64) {
        self.state = State::Stopped { value: self.value(clock), output };
        self.next = None;
    }

    fn pause(&mut self, clock: i64) {
        self.catch_up(clock + 1);
        if let State::Running(run) = self.state {
            self.state = State::Paused { run, since: clock + 1 };
        }
    }

    fn catch_up(&mut self, clock: i64) {
        if let Some((_, run)) = self.next.take_if(|&mut (at, _)| clock >= at) {
            self.state = State::Running(run);
        }
    }

    fn value(&mut self, clock: i64) -> i64 {
        self.catch_up(clock);
        match self.state {
            State::Stopped { value, .. } => value,
            State::Running(run) => run.value(self.control.mode(), clock),
            State::Paused { run, since } => run.value(self.control.mode(), since),
        }
    }

    fn latch_count(&mut self, clock: i64) {
        let value = self.value(clock);
        self.latched_count.get_or_insert(self.control.encode(value));
    }

    fn latch_status(&mut self, clock: i64) {
        self.catch_up(clock);
        let unloaded = self.next.is_some() || matches!(self.state, State::Stopped { .. });
        let status = u8::from(self.output().level(clock)) << 7 | u8::from(unloaded) << 6;
        self.latched_status.get_or_insert(status | self.control.0);
    }
}
