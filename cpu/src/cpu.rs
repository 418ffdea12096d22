//! The processor: its run loop, single steps and interrupts.

use std::convert::Infallible;
use std::ops::Range;

use crate::cache::{Cache, Tuning};
use crate::execute::{Bus, Flow, execute, vector};
use crate::instruction::{Instruction, Operation, Width};
use crate::registers::{CS, SP, SS};
use crate::trace::{Departure, Outing};
use crate::{Address, Flag, Memory, Registers, Snapshot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// With its undocumented opcodes and aliases.
    I8086,
    /// The 80186's added opcodes, masked shift counts and invalid-opcode interrupt.
    I80186,
}

/// What an instruction, or one round of a REP, costs, in the caller's unit of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub instruction: u32,
    /// Opcode E2h when it jumps.
    pub taken_loop: u32,
    pub port_access: u32,
}

impl Timing {
    #[inline]
    pub(crate) fn cost(&self, operation: Operation, jumped: bool) -> u32 {
        match operation {
            Operation::Loop if jumped => self.taken_loop,
            Operation::LoopEnd if !jumped => self.taken_loop,
            Operation::In | Operation::Out | Operation::Ins | Operation::Outs => self.port_access,
            _ => self.instruction,
        }
    }
}

/// The I/O space and the interrupt line.
pub trait Ports {
    fn read(&mut self, port: u16, now: u64) -> u8;
    fn write(&mut self, port: u16, value: u8, now: u64);
    /// The same for a port whose reading cannot request an interrupt; `None` for any other.
    fn read_quietly(&mut self, _port: u16, _now: u64) -> Option<u8> {
        None
    }
    /// May change only in a port access or between runs.
    fn interrupt_requested(&self) -> bool;
    /// Accepts the request, and gives its vector.
    fn acknowledge_interrupt(&mut self) -> u8;
}

/// Why [`Cpu::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Deadline,
    /// A port was written, which may have moved the caller's next event.
    Output,
    /// HLT has just run.
    Halted,
    /// The instruction at this linear address has just run. Stopping after it, not before, means
    /// that an interrupt cannot make one pass count twice.
    Breakpoint(usize),
    /// Registers are as they were at [`Cpu::watch_for_loop`], but memory is not. The first round of
    /// a loop often leaves it so.
    Unsettled,
    /// Registers and memory are as they were at [`Cpu::watch_for_loop`], this long ago.
    Looped {
        period: u64,
    },
}

/// What the last instruction left pending.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Latches {
    shadow: bool,
    trap_due: bool,
    halted: bool,
    /// A REP between rounds. It goes on even if it has overwritten itself.
    repeating: Option<Instruction>,
}

#[derive(Clone)]
struct LoopWatch {
    registers: Registers,
    latches: Latches,
    since: u64,
    checked_at: u64,
    /// A trace counts as one.
    steps_left: u32,
}

#[derive(Clone)]
pub struct Cpu {
    pub registers: Registers,
    pub memory: Memory,
    now: u64,
    timing: Timing,
    latches: Latches,
    loop_watch: Option<LoopWatch>,
    cache: Cache,
}

impl Cpu {
    pub fn new(model: Model, timing: Timing, tuning: Tuning) -> Self {
        Self {
            registers: Registers::default(),
            memory: Memory::default(),
            now: 0,
            timing,
            latches: Latches::default(),
            loop_watch: None,
            cache: Cache::new(model, timing, tuning),
        }
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// How much of the time so far was spent in traces.
    pub fn time_in_traces(&self) -> u64 {
        self.cache.traces.time_run
    }

    /// Every trace, with how often each of its instructions ran.
    #[cfg(feature = "profile")]
    pub fn profile(&self) -> Vec<Vec<crate::ProfiledInstruction>> {
        self.cache.traces.profile()
    }

    pub fn is_halted(&self) -> bool {
        self.latches.halted
    }

    /// Whether a REP instruction has rounds left.
    pub fn is_repeating(&self) -> bool {
        self.latches.repeating.is_some()
    }

    /// Ends a halt without an interrupt, or begins one without a HLT.
    pub fn set_halted(&mut self, halted: bool) {
        self.latches.halted = halted;
    }

    /// Starts afresh from these registers, with nothing pending.
    pub fn reset(&mut self, registers: Registers) {
        self.registers = registers;
        self.latches = Latches::default();
    }

    /// `None` between the rounds of a REP.
    pub fn snapshot(&self, earlier: Option<&Snapshot>) -> Option<Snapshot> {
        let Latches { shadow, trap_due, halted, repeating: None } = self.latches else {
            return None;
        };
        let pages = self.memory.pages(earlier.map_or(&[], |earlier| &earlier.pages));
        Some(Snapshot { registers: self.registers, now: self.now, shadow, trap_due, halted, pages })
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        let Snapshot { registers, now, shadow, trap_due, halted, ref pages } = *snapshot;
        self.stop_watching_for_loop();
        self.memory.restore(pages);
        (self.registers, self.now) = (registers, now);
        self.latches = Latches { shadow, trap_due, halted, repeating: None };
    }

    /// Replaces the breakpoints, which are ranges of linear addresses.
    pub fn set_breakpoints(&mut self, breakpoints: &[Range<usize>]) {
        self.cache.set_breakpoints(breakpoints, &mut self.memory);
    }

    /// Looks out, for so many steps, for the present state to come round again.
    pub fn watch_for_loop(&mut self, steps: u32) {
        let (registers, latches) = (self.registers, self.latches);
        self.loop_watch = Some(LoopWatch {
            registers,
            latches,
            since: self.now,
            checked_at: self.now,
            steps_left: steps,
        });
        self.memory.keep_journal(true);
    }

    #[inline]
    pub fn is_watching_for_loop(&self) -> bool {
        self.loop_watch.is_some()
    }

    #[inline]
    pub fn stop_watching_for_loop(&mut self) {
        if self.loop_watch.take().is_some() {
            self.memory.keep_journal(false);
        }
    }

    /// Lets time pass with nothing run, as after [`Stop::Looped`].
    pub fn skip(&mut self, duration: u64) {
        self.now += duration;
    }

    pub fn push(&mut self, value: u16) {
        self.registers.set(SP, self.registers.get(SP).wrapping_sub(2));
        self.memory.set_word(self.registers.pointer(SS, SP), value);
    }

    pub fn pop(&mut self) -> u16 {
        let top = self.registers.pointer(SS, SP);
        self.registers.set(SP, (top + 2).offset);
        self.memory.word(top)
    }

    /// Enters an interrupt handler, which will return to CS:IP.
    pub fn interrupt(&mut self, vector: u8) {
        if let Some(instruction) = self.latches.repeating {
            self.registers.set_ip(instruction.resume_ip);
        }
        self.latches = Latches::default();
        let handler = self.memory.pointer(Address::new(0, u16::from(vector) * 4));
        for value in [self.registers.flags.bits(), self.registers.get(CS), self.registers.ip()] {
            self.push(value);
        }
        self.registers.flags.set(Flag::Interrupt, false);
        self.registers.flags.set(Flag::Trap, false);
        self.registers.jump(handler);
    }

    /// Starts instructions while the time is before `until`; the last may end after it.
    pub fn run(&mut self, ports: &mut impl Ports, until: u64) -> Stop {
        // A service may have closed the loop.
        if let Some(stop) = self.check_for_loop() {
            return stop;
        }
        while self.now < until {
            if self.latches.trap_due {
                self.interrupt(vector::SINGLE_STEP);
            }
            let interruptible =
                self.registers.flags.get(Flag::Interrupt) && ports.interrupt_requested();
            if interruptible && !self.latches.shadow {
                self.interrupt(ports.acknowledge_interrupt());
            } else if self.latches.halted {
                // Time spent halted is no part of a loop's period.
                self.stop_watching_for_loop();
                self.now = until;
                break;
            } else if !interruptible
                && self.may_use_traces()
                && self.run_traces(ports, until).is_some_and(|needs_step| !needs_step)
            {
                match self.check_for_loop() {
                    Some(stop) => return stop,
                    None => continue,
                }
            } else if self.now >= until {
                break;
            }
            if let Some(stop) = self.step(ports).or_else(|| self.check_for_loop()) {
                return stop;
            }
        }
        Stop::Deadline
    }

    fn may_use_traces(&self) -> bool {
        !self.registers.flags.get(Flag::Trap) && self.latches.repeating.is_none()
    }

    /// `None` if there was none to run; otherwise whether a step must follow.
    #[inline]
    fn run_traces(&mut self, ports: &mut impl Ports, until: u64) -> Option<bool> {
        let (interrupt_waits, is_watched) =
            (ports.interrupt_requested(), self.loop_watch.is_some());
        let outing = Outing { now: self.now, until, ports, interrupt_waits, is_watched };
        let Departure { now, needs_step, shadow, repeating } =
            self.cache.run_traces(&mut self.registers, &mut self.memory, outing)?;
        self.now = now;
        self.latches = Latches { shadow, repeating, ..Latches::default() };
        Some(needs_step)
    }

    fn step(&mut self, ports: &mut impl Ports) -> Option<Stop> {
        let at = self.registers.program_counter();
        let resumed = self.latches.repeating;
        let instruction = resumed.unwrap_or_else(|| self.cache.fetch(&mut self.memory, at));
        let operation = instruction.form.operation;
        let trapping = self.registers.flags.get(Flag::Trap);

        let mut bus = WholeBus { memory: &mut self.memory, ports, now: self.now };
        let Ok(flow) =
            execute(&mut self.registers, &mut bus, instruction.form, &instruction.fields);

        self.now += u64::from(self.timing.cost(operation, matches!(flow, Flow::Jump(_))));
        self.latches = Latches {
            shadow: instruction.casts_shadow,
            trap_due: false,
            halted: flow == Flow::Halt,
            repeating: (flow == Flow::Repeat).then_some(instruction),
        };
        self.registers.set_ip(match flow {
            Flow::Jump(target) => target,
            Flow::Repeat | Flow::Fault(_) => instruction.ip,
            _ => instruction.fields.next_ip,
        });
        if let Flow::Interrupt(vector) | Flow::Fault(vector) = flow {
            self.interrupt(vector);
        }
        self.latches.trap_due =
            trapping && (!instruction.casts_shadow || operation == Operation::Sti);
        self.cache.observe(&instruction, flow, self.registers.program_counter());

        match operation {
            Operation::Hlt => Some(Stop::Halted),
            Operation::Out | Operation::Outs => Some(Stop::Output),
            // The rest of a REP is not fetched, so the cache knows nothing of it.
            _ if resumed.is_some() => None,
            _ => self.cache.at_breakpoint.then(|| Stop::Breakpoint(at.linear())),
        }
    }

    #[inline]
    fn check_for_loop(&mut self) -> Option<Stop> {
        let watch = self.loop_watch.as_mut().filter(|watch| watch.checked_at < self.now)?;
        watch.checked_at = self.now;
        let Some(steps_left) = watch.steps_left.checked_sub(1) else {
            self.stop_watching_for_loop();
            return None;
        };
        watch.steps_left = steps_left;
        let is_back = watch.registers.ip() == self.registers.ip()
            && (watch.registers, watch.latches) == (self.registers, self.latches);
        is_back.then(|| match self.memory.is_unchanged() {
            true => Stop::Looped { period: self.now - watch.since },
            false => Stop::Unsettled,
        })
    }
}

/// The bus of a single step, which refuses nothing.
struct WholeBus<'a, P> {
    memory: &'a mut Memory,
    ports: &'a mut P,
    now: u64,
}

impl<P: Ports> Bus for WholeBus<'_, P> {
    type Refusal = Infallible;

    fn read(&mut self, at: Address, width: Width) -> Result<u16, Infallible> {
        Ok(width.truncate(self.memory.word(at).into()))
    }

    fn write(&mut self, at: Address, width: Width, value: u16) -> Result<(), Infallible> {
        match width {
            Width::Byte => self.memory.set_byte(at, value as u8),
            Width::Word => self.memory.set_word(at, value),
        }
        Ok(())
    }

    fn input(&mut self, port: u16, width: Width) -> Result<u16, Infallible> {
        let low = self.ports.read(port, self.now);
        let high = match width {
            Width::Byte => 0,
            Width::Word => self.ports.read(port.wrapping_add(1), self.now),
        };
        Ok(u16::from_le_bytes([low, high]))
    }

    fn output(&mut self, port: u16, width: Width, value: u16) -> Result<(), Infallible> {
        let [low, high] = value.to_le_bytes();
        self.ports.write(port, low, self.now);
        if width == Width::Word {
            self.ports.write(port.wrapping_add(1), high, self.now);
        }
        Ok(())
    }

    fn reserve(&mut self, _: Address) -> Result<(), Infallible> {
        Ok(())
    }

    fn admit(&mut self, _: u16) -> Result<(), Infallible> {
        Ok(())
    }

    fn may_repeat(&mut self) -> bool {
        false
    }
}
