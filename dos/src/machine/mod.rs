//! The whole PC, and the one loop that runs it.

mod snapshot;

use std::ops::Range;

use zztbox_cpu::{Address, Flag, Registers, Stop as CpuStop};
use zztbox_devices::Time;
use zztbox_devices::game_port::Stick;
use zztbox_devices::keyboard::KeyEvent;
use zztbox_devices::speaker::Change;
use zztbox_devices::video::Screen;

use crate::drive::{Drive, Need, Path, Supply};
use crate::ems::Ems;
use crate::idle::IdleDetector;
use crate::kernel::{Crash, Ending, Kernel, LaunchError};
use crate::mouse::{Mouse, MouseEvent};
use crate::pc::Pc;
use crate::rom::{self, Routine, Service};
use crate::{Config, Effect, Looks, bios};
pub use snapshot::Snapshot;

/// Why [`Machine::run`] returned. Stopping is invisible to the guest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    TimeReached,
    /// The instruction at this linear address has just run.
    Breakpoint(usize),
    /// The BIOS is about to find its buffer empty; a key pressed now is still in time. `waits`
    /// tells a read, which waits for a key, from a poll.
    KeyboardEmpty {
        waits: bool,
    },
    /// The timer is held, and the guest is idle until it is given a tick.
    WaitsForTick,
    /// The guest cannot go on until it has been given an [`Input::Supply`] for this.
    Needs(Need),
    Effect(Effect),
    /// No program is running. The machine stays so until the next launch.
    Ended(Result<Ending, LaunchError>),
}

/// All that can reach a machine from outside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Key(KeyEvent),
    Mouse(MouseEvent),
    /// `None` unplugs it.
    Joystick(Option<Stick>),
    /// The shell runs a command line, such as `ZZT TOWN`. Resident programs stay; a program that is
    /// still running is abandoned.
    Launch(Vec<u8>),
    /// The current directory, for the next launch.
    Enter(Path),
    /// Clears the screen, and has every mode set from now on give these.
    Looks(Box<Looks>),
    Supply(Supply),
    /// The host's files may have changed, so all but the open ones will be asked for again.
    ForgetFiles,
    /// The time of day stands until the first [`Input::Ticks`].
    StopClock,
    /// The timer interrupts as it would in so many standard ticks, and from now on only so.
    Ticks(u8),
    /// A program's random seed, and where it keeps it.
    Seed(Address, u32),
}

/// A copy runs on exactly as the original does.
#[derive(Clone)]
pub struct Machine {
    pc: Pc,
    kernel: Kernel,
    mouse: Mouse,
    ems: Option<Ems>,
    idle: Option<IdleDetector>,
    instruction_time: Time,
    /// A service that stopped for a file, and will start again.
    suspended: Option<Service>,
    /// Whether to stop with [`Stop::KeyboardEmpty`]. A guest that is stopped at each poll cannot be
    /// skipped over while it waits, so ask only when there is a key to press.
    pub stops_at_empty_keyboard: bool,
}

impl Machine {
    pub fn new(config: &Config) -> Self {
        let mut pc = Pc::new(config);
        bios::power_on(&mut pc, config);
        let kernel = Kernel::boot(&mut pc, config);
        let instruction_time = Time(config.timing().instruction.into());
        Self {
            pc,
            kernel,
            mouse: Mouse::default(),
            ems: (config.expanded_pages > 0).then(|| Ems::new(config.expanded_pages)),
            idle: config.skips_idle_time.then(|| IdleDetector::new(instruction_time, Time::ZERO)),
            instruction_time,
            suspended: None,
            stops_at_empty_keyboard: false,
        }
    }

    /// The current one.
    pub fn directory(&self) -> &Path {
        &self.kernel.directory
    }

    /// How the screen now differs from the standard.
    pub fn looks(&self) -> Looks {
        Looks::on_screen(&self.pc)
    }

    /// Runs until the first instruction boundary at or after `until`, or another [`Stop`].
    pub fn run(&mut self, until: Time) -> Stop {
        // The host may have changed anything since the last run.
        self.pc.cpu.stop_watching_for_loop();
        loop {
            if let Some(stop) = self.advance(until) {
                return stop;
            }
        }
    }

    pub fn now(&self) -> Time {
        self.pc.now()
    }

    pub fn instruction_time(&self) -> Time {
        self.instruction_time
    }

    /// Where the running program's code starts.
    pub fn program_segment(&self) -> u16 {
        self.kernel.program_segment()
    }

    pub fn input(&mut self, input: &Input) {
        let pc = &mut self.pc;
        // It must not matter for what reason the machine stopped at this time.
        pc.chipset.catch_up(pc.now());
        match *input {
            Input::Key(event) => {
                pc.chipset.keyboard.push(event);
                pc.chipset.feed_keyboard();
            }
            Input::Mouse(event) => self.mouse.input(pc, event),
            Input::Joystick(stick) => pc.chipset.game_port.stick = stick,
            Input::Launch(ref command_line) => {
                self.suspended = None;
                self.kernel.shell_command(pc, command_line);
            }
            Input::Enter(ref directory) => self.kernel.directory = directory.clone(),
            Input::Looks(ref looks) => {
                bios::video::set_looks(pc, (**looks).clone());
                pc.follow_video_mapping();
            }
            Input::Supply(ref supply) => self.kernel.drive.supply(supply),
            Input::ForgetFiles => self.kernel.forget_files(),
            Input::StopClock => pc.clock.is_stopped = true,
            Input::Ticks(count) => {
                pc.clock.is_stopped = false;
                pc.chipset.give_ticks(count);
            }
            Input::Seed(at, seed) => pc.cpu.memory.write(at, &seed.to_le_bytes()),
        }
    }

    pub fn screen(&self) -> Screen {
        let mut screen = self.pc.chipset.video.screen(self.memory(), self.now());
        self.mouse.draw_cursor(&mut screen);
        screen
    }

    /// What the speaker did since the last call. The first call starts the log.
    pub fn take_sound(&mut self) -> Vec<Change> {
        self.pc.chipset.speaker.take_changes(self.pc.now().clock())
    }

    /// The whole megabyte.
    pub fn memory(&self) -> &[u8] {
        self.pc.cpu.memory.bytes()
    }

    pub fn registers(&self) -> &Registers {
        &self.pc.cpu.registers
    }

    /// How many keys the BIOS holds for the guest.
    pub fn keys_buffered(&self) -> usize {
        bios::keyboard::buffered(&self.pc)
    }

    /// Whether the guest sleeps in the BIOS until a key comes.
    pub fn waits_for_key(&self) -> bool {
        self.pc.cpu.is_halted()
            && self.registers().program_counter() == rom::address_of(Routine::Vector(0x16))
    }

    /// The delay before a held key repeats, and the time between repeats, as the guest set them.
    pub fn key_repeat(&self) -> (Time, Time) {
        bios::keyboard::typematic(&self.pc)
    }

    pub fn drive(&self) -> &Drive {
        &self.kernel.drive
    }

    /// Replaces the breakpoints, which are ranges of linear addresses.
    pub fn set_breakpoints(&mut self, breakpoints: &[Range<usize>]) {
        self.pc.cpu.set_breakpoints(breakpoints);
    }

    /// For choosing the sequences to fuse, and for tests of the CPU in a whole machine.
    pub fn cpu(&self) -> &zztbox_cpu::Cpu {
        &self.pc.cpu
    }

    fn advance(&mut self, until: Time) -> Option<Stop> {
        let pc = &mut self.pc;
        if let Some(effect) = pc.chipset.outbox.pop() {
            return Some(Stop::Effect(effect));
        }
        if let Some(service) = self.suspended.take() {
            return self.serve(service);
        }
        if let Some(result) = self.kernel.result() {
            return Some(Stop::Ended(result));
        }
        pc.chipset.catch_up(pc.now());
        if pc.now() >= until {
            return Some(Stop::TimeReached);
        }

        let is_held = pc.chipset.is_timer_held();
        let next_event =
            until.min(if is_held { pc.now() + Time::TICK } else { pc.chipset.next_tick });
        let mut deadline = next_event;
        if let Some(idle) = &mut self.idle {
            idle.look_if_due(pc);
            deadline = deadline.min(idle.next_look);
        }
        match pc.cpu.run(&mut pc.chipset, deadline.0) {
            CpuStop::Deadline if is_held && pc.cpu.is_halted() => return Some(Stop::WaitsForTick),
            CpuStop::Deadline => {}
            CpuStop::Output => pc.follow_video_mapping(),
            CpuStop::Breakpoint(linear) => return Some(Stop::Breakpoint(linear)),
            CpuStop::Looped { period } => {
                let is_stuck = self.idle.as_mut()?.skip(pc, Time(period), next_event);
                return (is_stuck && is_held).then_some(Stop::WaitsForTick);
            }
            CpuStop::Unsettled => self.idle.as_mut()?.unsettled(pc),
            CpuStop::Halted => return self.halted(),
        }
        None
    }

    fn halted(&mut self) -> Option<Stop> {
        let registers = &self.pc.cpu.registers;
        if let Some(service) = rom::service_before(registers.program_counter()) {
            self.pc.cpu.set_halted(false);
            return self.serve(service);
        }
        if !registers.flags.get(Flag::Interrupt) {
            let crash = Crash::HaltedForGood(registers.program_counter());
            self.kernel.abort(&mut self.pc, crash);
        }
        None
    }

    fn serve(&mut self, service: Service) -> Option<Stop> {
        let pc = &mut self.pc;
        pc.only_looked = false;
        match service {
            Service::KeyboardPoll => {
                let waits = bios::keyboard::is_about_to_find_none(pc)?;
                return self.stops_at_empty_keyboard.then_some(Stop::KeyboardEmpty { waits });
            }
            Service::Interrupt(0x0C) => self.mouse.call_handler(pc),
            Service::Interrupt(0x33) => self.mouse.serve(pc),
            Service::Interrupt(0x67) if let Some(ems) = &mut self.ems => ems.serve(pc),
            Service::Interrupt(vector) if bios::serve(pc, vector) => {}
            _ => {
                if let Err(need) = self.kernel.serve(pc, service) {
                    self.suspended = Some(service);
                    return Some(Stop::Needs(need));
                }
            }
        }
        pc.follow_video_mapping();
        if let Some(idle) = &mut self.idle {
            idle.served(pc);
        }
        None
    }
}
