//! A Microsoft-compatible mouse driver (INT 33h) for text modes, with three buttons.

use borsh::{BorshDeserialize, BorshSerialize};
use zztbox_cpu::Address;
use zztbox_cpu::registers::{AX, BX, CS, CX, DI, DX, ES, SI, WordRegister};
use zztbox_devices::video::{Cell, Screen};

use crate::chipset::irq;
use crate::pc::Pc;

/// The driver's screen is this wide, with eight lines to a row of text.
const WIDTH: i32 = 640;
const ROW_HEIGHT: i32 = 8;
const BUTTONS: usize = 3;
const MOVED: u16 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MouseEvent {
    /// In mickeys, to the right and down.
    pub motion: [i16; 2],
    /// Left, right and middle, as they are now.
    pub buttons: [bool; BUTTONS],
}

#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
struct Axis {
    position: i32,
    range: (i32, i32),
    mickeys_per_8_dots: i32,
    /// Motion too small to have moved the cursor yet, in eighths of a mickey.
    remainder: i32,
    mickeys: i16,
}

impl Axis {
    fn new(size: i32, mickeys_per_8_dots: i32) -> Self {
        Self {
            position: size / 2,
            range: (0, size - 1),
            mickeys_per_8_dots,
            remainder: 0,
            mickeys: 0,
        }
    }

    fn place(&mut self, position: i32) {
        self.position = position.clamp(self.range.0, self.range.1);
    }

    fn travel(&mut self, mickeys: i16) {
        self.mickeys = self.mickeys.wrapping_add(mickeys);
        let eighths = self.remainder + i32::from(mickeys) * 8;
        self.remainder = eighths % self.mickeys_per_8_dots;
        self.place(self.position + eighths / self.mickeys_per_8_dots);
    }
}

/// How often a button went down, or up, and where it last did.
#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
struct Tally {
    count: u16,
    position: [u16; 2],
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub(crate) struct Mouse {
    axes: [Axis; 2],
    buttons: u16,
    /// For each button: presses, then releases. That is also the order of the event bits.
    tallies: [Tally; 2 * BUTTONS],
    times_hidden: u16,
    /// ANDed with the cell under the cursor, and then XORed.
    cursor_masks: [u16; 2],
    handler: Address,
    handled_events: u16,
    pending_events: u16,
}

impl Default for Mouse {
    fn default() -> Self {
        Self {
            axes: [Axis::new(WIDTH, 8), Axis::new(25 * ROW_HEIGHT, 16)],
            buttons: 0,
            tallies: Default::default(),
            times_hidden: 1,
            cursor_masks: [0x77FF, 0x7700],
            handler: Address::default(),
            handled_events: 0,
            pending_events: 0,
        }
    }
}

impl Mouse {
    pub fn input(&mut self, pc: &mut Pc, event: MouseEvent) {
        let mut events = if event.motion == [0, 0] { 0 } else { MOVED };
        self.axes.iter_mut().zip(event.motion).for_each(|(axis, mickeys)| axis.travel(mickeys));
        for (button, down) in event.buttons.into_iter().enumerate() {
            if down != (self.buttons >> button & 1 != 0) {
                self.buttons ^= 1 << button;
                let index = 2 * button + usize::from(!down);
                self.tallies[index] = Tally {
                    count: self.tallies[index].count.wrapping_add(1),
                    position: self.position(),
                };
                events |= 2 << index;
            }
        }
        self.pending_events |= events & self.handled_events;
        if self.pending_events != 0 {
            pc.chipset.pic.request(irq::MOUSE);
        }
    }

    /// The mouse interrupt, with all registers saved.
    pub fn call_handler(&mut self, pc: &mut Pc) {
        let events = std::mem::take(&mut self.pending_events);
        if events == 0 {
            return;
        }
        pc.set(AX, events);
        self.report_state(pc);
        set_pair(pc, [SI, DI], self.axes.map(|axis| axis.mickeys as u16));
        pc.cpu.push(pc.get(CS));
        pc.cpu.push(pc.cpu.registers.ip());
        pc.cpu.registers.jump(self.handler);
    }

    pub fn serve(&mut self, pc: &mut Pc) {
        let arguments = [pc.get(CX), pc.get(DX)];
        let [first, second] = arguments.map(|argument| i32::from(argument as i16));
        match pc.get(AX) {
            0x00 | 0x21 => {
                *self = Self { buttons: self.buttons, ..Self::default() };
                set_pair(pc, [AX, BX], [0xFFFF, BUTTONS as u16]);
            }
            0x01 => self.times_hidden = self.times_hidden.saturating_sub(1),
            0x02 => self.times_hidden = self.times_hidden.saturating_add(1),
            0x03 => {
                self.report_state(pc);
                pc.only_looked = true;
            }
            0x04 => self.axes.iter_mut().zip([first, second]).for_each(|(axis, to)| axis.place(to)),
            function @ (0x05 | 0x06) => {
                let button = usize::from(pc.get(BX)).min(BUTTONS - 1);
                let tally = &mut self.tallies[2 * button + usize::from(function == 0x06)];
                pc.only_looked = tally.count == 0;
                set_pair(pc, [AX, BX], [self.buttons, std::mem::take(&mut tally.count)]);
                set_pair(pc, [CX, DX], tally.position);
            }
            function @ (0x07 | 0x08) => {
                let axis = &mut self.axes[usize::from(function - 0x07)];
                axis.range = (first.min(second), first.max(second));
                axis.place(axis.position);
            }
            0x0A if pc.get(BX) == 0 => self.cursor_masks = arguments,
            0x0B => {
                let motion =
                    self.axes.each_mut().map(|axis| std::mem::take(&mut axis.mickeys) as u16);
                set_pair(pc, [CX, DX], motion);
                pc.only_looked = motion == [0, 0];
            }
            function @ (0x0C | 0x14) => {
                let handler = std::mem::replace(&mut self.handler, pc.pointer(ES, DX));
                let events = std::mem::replace(&mut self.handled_events, pc.get(CX));
                self.pending_events = 0;
                if function == 0x14 {
                    pc.set(CX, events);
                    pc.set_pointer(ES, DX, handler);
                }
            }
            0x0F => {
                self.axes
                    .iter_mut()
                    .zip([first, second])
                    .for_each(|(axis, ratio)| axis.mickeys_per_8_dots = ratio.max(1));
            }
            // Version 6.26, and a serial mouse.
            0x24 => set_pair(pc, [BX, CX], [0x0626, u16::from_be_bytes([2, irq::MOUSE])]),
            _ => pc.unsupported_subfunction(0x33),
        }
    }

    /// The cursor is drawn over the picture, and never into the guest's memory.
    pub fn draw_cursor(&self, screen: &mut Screen) {
        let [x, y] = self.position().map(usize::from);
        let (column, row) = (x * screen.columns / WIDTH as usize, y / ROW_HEIGHT as usize);
        if self.times_hidden == 0 && column < screen.columns && row < screen.rows {
            let cell = &mut screen.cells[row * screen.columns + column];
            let [keep, flip] = self.cursor_masks;
            let [character, attribute] =
                (u16::from_le_bytes([cell.character, cell.attribute]) & keep ^ flip).to_le_bytes();
            *cell = Cell { character, attribute };
        }
    }

    /// In text modes the position moves by whole cells.
    fn position(&self) -> [u16; 2] {
        self.axes.map(|axis| axis.position as u16 & !7)
    }

    fn report_state(&self, pc: &mut Pc) {
        pc.set(BX, self.buttons);
        set_pair(pc, [CX, DX], self.position());
    }
}

fn set_pair(pc: &mut Pc, registers: [WordRegister; 2], values: [u16; 2]) {
    registers.into_iter().zip(values).for_each(|(register, value)| pc.set(register, value));
}
