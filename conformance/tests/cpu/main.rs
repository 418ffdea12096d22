//! The CPU on its own: what the vectors leave out, and that traces change nothing.

mod gaps;
mod invisible;

use zztbox_cpu::registers::{CS, DS, ES, SP, SS};
use zztbox_cpu::{Address, Cpu, Model, Ports, Timing, Tuning};

const SEGMENT: u16 = 0x1000;
const TIMING: Timing = Timing { instruction: 2, taken_loop: 7, port_access: 5 };
const HARDWARE_VECTOR: u8 = 0x20;

/// An interrupt line, and ports whose values depend on the time.
#[derive(Clone, Debug, Default, PartialEq)]
struct Bench {
    line: bool,
    written: Vec<(u16, u8, u64)>,
}

impl Ports for Bench {
    fn read(&mut self, port: u16, now: u64) -> u8 {
        (u64::from(port) + now) as u8
    }

    fn read_quietly(&mut self, port: u16, now: u64) -> Option<u8> {
        (!port.is_multiple_of(4)).then(|| self.read(port, now))
    }

    fn write(&mut self, port: u16, value: u8, now: u64) {
        self.written.push((port, value, now));
    }

    fn interrupt_requested(&self) -> bool {
        self.line
    }

    fn acknowledge_interrupt(&mut self) -> u8 {
        self.line = false;
        HARDWARE_VECTOR
    }
}

fn at(offset: i32) -> Address {
    Address::new(SEGMENT, offset as u16)
}

/// A CPU about to run a COM image.
fn loaded(model: Model, tuning: Tuning, image: &[u8]) -> Cpu {
    let mut cpu = Cpu::new(model, TIMING, tuning);
    cpu.memory.write(at(0x100), image);
    [CS, DS, ES, SS].into_iter().for_each(|segment| cpu.registers.set(segment, SEGMENT));
    cpu.registers.set(SP, 0xFFFE);
    cpu.registers.set_ip(0x100);
    cpu
}
