//! The hardware, as the BIOS, the mouse driver and DOS see it.

use zztbox_cpu::registers::{AH, AX, Register, SP, SS, WordRegister};
use zztbox_cpu::{Address, Cpu, Flag, Ports};
use zztbox_devices::Time;
use zztbox_devices::video::FONT_PLANE_SIZE;

use crate::bios::Clock;
use crate::chipset::Chipset;
use crate::{Config, Effect, Looks, Unsupported};

const FONT_WINDOW: usize = 0xA0000;

#[derive(Clone)]
pub(crate) struct Pc {
    pub cpu: Cpu,
    pub chipset: Chipset,
    pub clock: Clock,
    /// What each mode set loads in place of the standard.
    pub looks: Looks,
    /// Set by a service that only looked: it changed nothing but registers and memory, and would
    /// answer the same until the next interrupt or input.
    pub only_looked: bool,
    /// The memory at A0000h, while the font plane covers it.
    pub displaced: Option<Vec<u8>>,
}

impl Pc {
    pub fn new(config: &Config) -> Self {
        Self {
            cpu: Cpu::new(config.profile.cpu(), config.timing(), config.tuning),
            chipset: Chipset::new(config),
            clock: Clock::new(config),
            looks: Looks::default(),
            only_looked: false,
            displaced: None,
        }
    }

    pub fn now(&self) -> Time {
        Time(self.cpu.now())
    }

    pub fn get<R: Register>(&self, register: R) -> R::Value {
        self.cpu.registers.get(register)
    }

    pub fn set<R: Register>(&mut self, register: R, value: R::Value) {
        self.cpu.registers.set(register, value);
    }

    pub fn pointer(&self, segment: WordRegister, offset: WordRegister) -> Address {
        self.cpu.registers.pointer(segment, offset)
    }

    pub fn set_pointer(&mut self, segment: WordRegister, offset: WordRegister, to: Address) {
        self.cpu.registers.set_pointer(segment, offset, to);
    }

    pub fn vector(&self, number: u8) -> Address {
        self.cpu.memory.pointer(vector_address(number))
    }

    pub fn set_vector(&mut self, number: u8, handler: Address) {
        self.cpu.memory.set_pointer(vector_address(number), handler);
    }

    /// Sets a flag as the caller will see it after IRET.
    pub fn return_flag(&mut self, flag: Flag, on: bool) {
        let saved = self.pointer(SS, SP) + 4;
        let others = self.cpu.memory.word(saved) & !(flag as u16);
        self.cpu.memory.set_word(saved, others | (u16::from(on) * flag as u16));
    }

    /// The bytes before `end`, which is looked for at most `longest` bytes on.
    pub fn string(&self, start: Address, end: u8, longest: u16) -> Vec<u8> {
        (0..longest)
            .map(|index| self.cpu.memory.byte(start + index))
            .take_while(|&byte| byte != end)
            .collect()
    }

    pub fn write_port(&mut self, port: u16, value: u8) {
        self.chipset.write(port, value, self.cpu.now());
    }

    pub fn emit(&mut self, effect: Effect) {
        self.chipset.outbox.push(effect);
    }

    pub fn unsupported_function(&mut self, interrupt: u8) {
        self.chipset.outbox.report(Unsupported::Function { interrupt, function: self.get(AH) });
    }

    pub fn unsupported_subfunction(&mut self, interrupt: u8) {
        self.chipset.outbox.report(Unsupported::Subfunction { interrupt, function: self.get(AX) });
    }

    /// Swaps the font plane in or out at A0000h, so that memory accesses need no test for it.
    pub fn follow_video_mapping(&mut self) {
        let video = &mut self.chipset.video;
        if video.maps_font_plane() == self.displaced.is_some() {
            return;
        }
        let window = &self.cpu.memory.bytes()[FONT_WINDOW..][..FONT_PLANE_SIZE];
        if let Some(memory) = self.displaced.take() {
            video.font_plane_mut().copy_from_slice(window);
            self.cpu.memory.write_linear(FONT_WINDOW, &memory);
        } else {
            self.displaced = Some(window.to_vec());
            self.cpu.memory.write_linear(FONT_WINDOW, video.font_plane_mut());
        }
    }
}

pub(crate) fn vector_address(number: u8) -> Address {
    Address::new(0, u16::from(number) * 4)
}
