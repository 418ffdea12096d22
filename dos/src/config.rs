//! What kind of PC to build.

use std::ops::RangeInclusive;

use jiff::civil::{DateTime, datetime};
use zztbox_cpu::{Model, Timing, Tuning};
use zztbox_devices::Time;
use zztbox_devices::video::{self, Retrace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// 200 million instructions a second and 736 KB, for playing.
    #[default]
    Modern,
    /// 3 million, and the memory that bare MS-DOS 6.22 leaves.
    Dos,
    /// A third of a million, a strict 8086 and a CGA.
    Xt,
}

impl Profile {
    fn instruction_time(self) -> Time {
        match self {
            Self::Modern => Time(1),
            Self::Dos => Time(67),
            Self::Xt => Time(607),
        }
    }

    pub(crate) fn cpu(self) -> Model {
        if self == Self::Xt { Model::I8086 } else { Model::I80186 }
    }

    pub(crate) fn retrace(self) -> Retrace {
        if self == Self::Modern { Retrace::EachRead } else { Retrace::ScanLine }
    }
}

/// The character generators: 256 glyphs each, a byte to a line.
#[derive(Clone, Copy)]
pub struct Fonts {
    pub lines_8: &'static [u8; 256 * 8],
    pub lines_14: &'static [u8; 256 * 14],
    pub lines_16: &'static [u8; 256 * 16],
}

#[derive(Clone)]
pub struct Config {
    pub profile: Profile,
    pub adapter: video::Model,
    /// From one unit to [`Self::SLOWEST_INSTRUCTION`].
    pub instruction_time: Time,
    /// Conventional memory, within [`Self::MEMORY_RANGE`]. An MDA leaves room for only 704.
    pub memory_kb: u16,
    /// Of 16 KB each. With none, there is no driver.
    pub expanded_pages: u16,
    /// The first program's PSP, from [`Self::LOWEST_LOAD_SEGMENT`] up.
    pub load_segment: u16,
    pub start: DateTime,
    pub fonts: Fonts,
    pub tuning: Tuning,
    /// Like `tuning`, this changes the speed and nothing else.
    pub skips_idle_time: bool,
}

impl Config {
    pub const MEMORY_RANGE: RangeInclusive<u16> = 64..=736;
    pub const SLOWEST_INSTRUCTION: Time = Time(20_000);
    pub const LOWEST_LOAD_SEGMENT: u16 = 0x0100;
    /// Leaves ZZT the 391,650 bytes that it has on bare MS-DOS 6.22.
    const MS_DOS_LOAD_SEGMENT: u16 = 0x0F95;
    const FIXED_START: DateTime = datetime(1991, 1, 15, 12, 0, 0, 0);

    pub fn new(profile: Profile, fonts: Fonts) -> Self {
        let is_modern = profile == Profile::Modern;
        Self {
            profile,
            adapter: if profile == Profile::Xt { video::Model::Cga } else { video::Model::Vga },
            load_segment: if is_modern {
                Self::LOWEST_LOAD_SEGMENT
            } else {
                Self::MS_DOS_LOAD_SEGMENT
            },
            instruction_time: profile.instruction_time(),
            memory_kb: if is_modern { 736 } else { 640 },
            expanded_pages: if is_modern { 2048 } else { 0 },
            start: Self::FIXED_START,
            fonts,
            tuning: Tuning::default(),
            skips_idle_time: true,
        }
    }

    /// The same PC, with the conventional memory that bare MS-DOS leaves.
    pub fn with_memory_of_ms_dos(&self) -> Self {
        Self { memory_kb: 640, load_segment: Self::MS_DOS_LOAD_SEGMENT, ..self.clone() }
    }

    /// The segment at which conventional memory ends.
    pub(crate) fn memory_top(&self) -> u16 {
        let most = if self.adapter == video::Model::Mda { 704 } else { *Self::MEMORY_RANGE.end() };
        self.memory_kb.clamp(*Self::MEMORY_RANGE.start(), most) * 64
    }

    pub(crate) fn timing(&self) -> Timing {
        let instruction = self.instruction_time.clamp(Time(1), Self::SLOWEST_INSTRUCTION).0 as u32;
        // A slow LOOP lets Turbo Pascal's Delay calibrate at any speed.
        let slow = instruction.max(Time::PIT_CLOCK.0 as u32);
        Timing { instruction, taken_loop: slow, port_access: slow }
    }
}
