//! Going back in time, and telling whether two runs are at the same state.

use borsh::{BorshDeserialize, BorshSerialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zztbox_cpu::registers::{AX, BP, BX, CS, CX, DI, DS, DX, ES, SI, SP, SS};
use zztbox_devices::Time;

use super::Machine;
use crate::chipset::Chipset;
use crate::ems::Ems;
use crate::idle::IdleDetector;
use crate::kernel::Kernel;
use crate::mouse::Mouse;
use crate::pc::Pc;
use crate::{Looks, bios};

/// What a snapshot holds besides memory, fonts and files, roughly.
const OWN_SIZE: usize = 4096;

/// All that changes in a machine. Its bytes are good only for the build that wrote them.
#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Snapshot {
    cpu: zztbox_cpu::Snapshot,
    chipset: Chipset,
    clock: bios::Clock,
    looks: Looks,
    displaced: Option<Vec<u8>>,
    kernel: Kernel,
    mouse: Mouse,
    ems: Option<Ems>,
}

impl Snapshot {
    /// The size of each of its parts, and how many snapshots share that part.
    pub fn parts(&self) -> impl Iterator<Item = (usize, usize)> {
        let expanded = self.ems.iter().flat_map(Ems::parts);
        let with_machine =
            self.kernel.drive.parts().chain(expanded).chain([self.chipset.video.font_part()]);
        let own = OWN_SIZE + self.displaced.as_ref().map_or(0, Vec::len);
        let with_machine = with_machine.map(|(size, owners)| (size, (owners - 1).max(1)));
        self.cpu.parts().chain(with_machine).chain([(own, 1)])
    }
}

impl Machine {
    /// `None` in the middle of an instruction or a service. It shares memory with `earlier`.
    pub fn snapshot(&self, earlier: Option<&Snapshot>) -> Option<Snapshot> {
        let Pc { cpu, chipset, clock, looks, displaced, only_looked: _ } = &self.pc;
        let mut chipset = chipset.clone();
        chipset.speaker.stop_log();
        Some(Snapshot {
            cpu: cpu
                .snapshot(earlier.map(|earlier| &earlier.cpu))
                .filter(|_| self.suspended.is_none())?,
            chipset,
            clock: clock.clone(),
            looks: looks.clone(),
            displaced: displaced.clone(),
            kernel: self.kernel.clone(),
            mouse: self.mouse.clone(),
            ems: self.ems.clone(),
        })
    }

    /// The snapshot must be of a machine with the same [`Config`](crate::Config).
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let Snapshot { cpu, chipset, clock, looks, displaced, kernel, mouse, ems } = snapshot;
        let pc = &mut self.pc;
        pc.cpu.restore(cpu);
        let outbox = std::mem::take(&mut pc.chipset.outbox);
        pc.chipset = chipset.clone();
        pc.chipset.outbox = outbox.emptied();
        (pc.clock, pc.looks, pc.displaced) = (clock.clone(), looks.clone(), displaced.clone());
        (self.kernel, self.mouse, self.ems) = (kernel.clone(), mouse.clone(), ems.clone());
        self.suspended = None;
        let now = self.now();
        self.idle.iter_mut().for_each(|idle| *idle = IdleDetector::new(self.instruction_time, now));
    }

    /// Of the registers and the megabyte, as `docs/recording-format.md` defines it.
    pub fn checksum(&self) -> u64 {
        let registers = self.registers();
        let words = [AX, CX, DX, BX, SP, BP, SI, DI, ES, CS, SS, DS]
            .map(|register| registers.get(register));
        let words = words.into_iter().chain([registers.ip(), registers.flags.bits()]);
        let seed = xxh3_64_with_seed(&Vec::from_iter(words.flat_map(u16::to_le_bytes)), 0);
        xxh3_64_with_seed(self.memory(), seed)
    }

    /// How much of its time it has been at work, and not skipped as idle. It never goes back.
    pub fn time_at_work(&self) -> Time {
        Time(self.pc.cpu.time_in_traces())
    }
}
