//! The wiring: which device answers which port, and which raises which interrupt.

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::Ports;
use zztbox_devices::game_port::GamePort;
use zztbox_devices::keyboard::Keyboard;
use zztbox_devices::pic::Pic;
use zztbox_devices::pit::Pit;
use zztbox_devices::speaker::Speaker;
use zztbox_devices::video::Adapter;
use zztbox_devices::{OPEN_BUS, Time};

use crate::Config;
use crate::effect::{Outbox, Unsupported};

pub(crate) mod port {
    pub const PIC_COMMAND: u16 = 0x20;
    pub const PIC_DATA: u16 = 0x21;
    pub const SYSTEM_TIMER: u16 = 0x40;
    pub const REFRESH_TIMER: u16 = 0x41;
    pub const SPEAKER_TIMER: u16 = 0x42;
    pub const TIMER_COMMAND: u16 = 0x43;
    pub const KEYBOARD_DATA: u16 = 0x60;
    pub const SYSTEM_CONTROL: u16 = 0x61;
    pub const KEYBOARD_STATUS: u16 = 0x64;
    /// Programs write here to waste a bus cycle.
    pub const DIAGNOSTIC: u16 = 0x80;
    pub const GAME: u16 = 0x201;
    pub const FIRST_VIDEO: u16 = 0x3B0;
    pub const LAST_VIDEO: u16 = 0x3DF;
}

pub(crate) mod irq {
    pub const TIMER: u8 = 0;
    pub const KEYBOARD: u8 = 1;
    pub const MOUSE: u8 = 4;
}

/// PIT clocks between memory refreshes.
pub(crate) const REFRESH_PERIOD: u8 = 18;

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub(crate) struct Chipset {
    pub pic: Pic,
    pub pit: Pit,
    pub speaker: Speaker,
    pub keyboard: Keyboard,
    pub game_port: GamePort,
    pub video: Adapter,
    #[borsh(skip)]
    pub outbox: Outbox,
    pub last_tick: Time,
    pub next_tick: Time,
    /// While the timer is held, the interrupts that the host has given and the CPU has yet to get.
    owed_ticks: Option<i64>,
    /// Every port access since this was last reset could be repeated, with the same result and no
    /// other effect, before this time. Idle skipping relies on it.
    pub steady_until: Time,
}

impl Chipset {
    pub fn new(config: &Config) -> Self {
        Self {
            pic: Pic::default(),
            pit: Pit::default(),
            speaker: Speaker::default(),
            keyboard: Keyboard::default(),
            game_port: GamePort::default(),
            video: Adapter::new(config.adapter, config.profile.retrace()),
            outbox: Outbox::default(),
            last_tick: Time::ZERO,
            next_tick: Time::NEVER,
            owed_ticks: None,
            steady_until: Time::ZERO,
        }
    }

    /// Raises the interrupts that are due.
    pub fn catch_up(&mut self, now: Time) {
        if now >= self.next_tick {
            self.tick(self.next_tick);
            self.schedule_tick(now);
        }
    }

    /// Holds the next byte back until the handler for the last has finished, so that handlers
    /// chained together all read the same one.
    pub fn feed_keyboard(&mut self) {
        if !self.pic.is_in_service(irq::KEYBOARD) && self.keyboard.advance() {
            self.pic.request(irq::KEYBOARD);
        }
    }

    pub fn is_timer_held(&self) -> bool {
        self.owed_ticks.is_some()
    }

    /// Holds the timer, and raises the interrupts that it would in so many standard ticks.
    pub fn give_ticks(&mut self, count: u8) {
        let period = self.timer_period();
        let interrupts = (Time::TICK.clock() * i64::from(count) + period / 2) / period;
        self.next_tick = Time::NEVER;
        *self.owed_ticks.get_or_insert(0) += interrupts;
        self.feed_timer();
    }

    fn timer_period(&self) -> i64 {
        self.pit.counters[0].reload().unwrap_or(Time::TICK.clock())
    }

    /// Each comes as the handler of the last ends, so the program does not run between them.
    fn feed_timer(&mut self) {
        if let Some(owed @ 1..) = &mut self.owed_ticks
            && !self.pic.is_in_service(irq::TIMER)
        {
            *owed -= 1;
            self.tick(self.last_tick + Time::from_clock(self.timer_period()));
        }
    }

    fn tick(&mut self, at: Time) {
        self.pic.request(irq::TIMER);
        self.last_tick = at;
        self.steady_until = Time::ZERO;
    }

    fn schedule_tick(&mut self, now: Time) {
        let rise = self.pit.counters[0].output().next_rise(now.clock());
        self.next_tick = rise.map_or(Time::NEVER, Time::from_clock);
    }

    fn write_timer(&mut self, port: u16, value: u8, now: Time) {
        let clock = now.clock();
        let was_high = self.pit.counters[0].output().level(clock);
        match port {
            port::TIMER_COMMAND => self.pit.command(value, clock),
            port::SYSTEM_CONTROL => {
                self.speaker.control = value & 0x0F;
                self.pit.counters[2].set_gate(self.speaker.gates_timer(), clock);
            }
            _ => self.pit.counters[usize::from(port - port::SYSTEM_TIMER)].write(value, clock),
        }
        if !self.is_timer_held() {
            if !was_high && self.pit.counters[0].output().level(clock) {
                self.tick(now);
            }
            self.schedule_tick(now);
        }
        self.speaker.follow(self.pit.counters[2].output(), clock);
    }

    fn read_system_control(&self, clock: i64) -> u8 {
        let refresh_toggle = (clock / i64::from(REFRESH_PERIOD) % 2) as u8;
        let speaker_timer = u8::from(self.pit.counters[2].output().level(clock));
        speaker_timer << 5 | refresh_toggle << 4 | self.speaker.control
    }

    /// The value, and until when another read would be the same.
    fn read_port(&mut self, port: u16, now: Time) -> (u8, Time) {
        let value = match port {
            _ if self.video.is_status_port(port) => return self.video.read_status(now),
            port::GAME => return (self.game_port.read(now), self.game_port.next_change(now)),
            port::KEYBOARD_STATUS => return (self.keyboard.read_status(), Time::NEVER),
            port::PIC_COMMAND => self.pic.read_command(),
            port::PIC_DATA => self.pic.read_data(),
            port::SYSTEM_TIMER..=port::SPEAKER_TIMER => {
                self.pit.counters[usize::from(port - port::SYSTEM_TIMER)].read(now.clock())
            }
            port::KEYBOARD_DATA => {
                let code = self.keyboard.read_data();
                self.feed_keyboard();
                code
            }
            port::SYSTEM_CONTROL => self.read_system_control(now.clock()),
            port::FIRST_VIDEO..=port::LAST_VIDEO => self.video.read(port),
            _ => {
                self.outbox.report(Unsupported::Port(port));
                OPEN_BUS
            }
        };
        (value, Time::ZERO)
    }
}

impl Ports for Chipset {
    fn read(&mut self, port: u16, now: u64) -> u8 {
        let (value, steady_until) = self.read_port(port, Time(now));
        self.steady_until = self.steady_until.min(steady_until);
        value
    }

    fn read_quietly(&mut self, port: u16, now: u64) -> Option<u8> {
        self.video.is_status_port(port).then(|| self.read(port, now))
    }

    fn write(&mut self, port: u16, value: u8, now: u64) {
        let now = Time(now);
        self.steady_until = Time::ZERO;
        // A service writes just after its instruction, when a tick may have fallen due.
        self.catch_up(now);
        match port {
            port::PIC_COMMAND => {
                self.pic.write_command(value);
                self.feed_keyboard();
                self.feed_timer();
            }
            port::PIC_DATA => self.pic.write_data(value),
            port::SYSTEM_TIMER..=port::TIMER_COMMAND | port::SYSTEM_CONTROL => {
                self.write_timer(port, value, now);
            }
            port::GAME => self.game_port.trigger(now),
            port::FIRST_VIDEO..=port::LAST_VIDEO => self.video.write(port, value),
            port::DIAGNOSTIC => {}
            _ => self.outbox.report(Unsupported::Port(port)),
        }
    }

    #[inline]
    fn interrupt_requested(&self) -> bool {
        self.pic.is_interrupting()
    }

    fn acknowledge_interrupt(&mut self) -> u8 {
        self.steady_until = Time::ZERO;
        self.pic.acknowledge()
    }
}
