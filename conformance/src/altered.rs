//! Engines that tests make from an installed one: unpacked, and with one place changed.

use zztbox_devices::Time;
use zztbox_dos::drive::Path;
use zztbox_dos::{Address, Config, Input, Machine, Profile, Stop};
use zztbox_game::files::Files;
use zztbox_roms::{Engine, FONTS};

const PARAGRAPH: usize = 16;
const PAGE: usize = 512;
const HEADER_WORDS: usize = 14;
/// The stack and the least heap, in paragraphs.
const LEAST_EXTRA: u16 = 0x3400;

/// A program that LZEXE packed, as it is in memory once it has unpacked itself.
#[derive(Clone)]
pub struct Unpacked {
    engine: Engine,
    image: Vec<u8>,
    relocations: Vec<usize>,
    entry: Address,
    stack: Address,
}

impl Unpacked {
    /// The words that differ between two load addresses are the ones to relocate.
    pub fn new(engine: &Engine) -> Self {
        let packed = engine.executable();
        // The unpacker's segment starts with the program's own IP, CS, SP and SS.
        let unpacker = usize::from(word(packed, 0x08) + word(packed, 0x16)) * PARAGRAPH;
        let [entry, stack] =
            [unpacker, unpacker + 4].map(|at| Address::new(word(packed, at + 2), word(packed, at)));
        let size = usize::from(stack.segment) * PARAGRAPH;
        let [(low, mut image), (high, other)] =
            [0x0100, 0x0201].map(|psp| loaded(engine, psp, entry, size));
        let mut relocations = Vec::new();
        for at in 0..size - 1 {
            if word(&other, at).wrapping_sub(word(&image, at)) == high - low {
                relocations.push(at);
            }
        }
        for &at in &relocations {
            let relative = word(&image, at).wrapping_sub(low);
            image[at..at + 2].copy_from_slice(&relative.to_le_bytes());
        }
        Self { engine: engine.clone(), image, relocations, entry, stack }
    }

    pub fn find(&self, code: &[u8]) -> usize {
        self.image.windows(code.len()).position(|here| here == code).expect("the code is there")
    }

    /// `at` counts from the start of the program, where `old` must be.
    #[track_caller]
    pub fn changed(mut self, at: usize, old: &[u8], new: &[u8]) -> Self {
        assert_eq!(&self.image[at..][..old.len()], old, "the code at {at:X}h is not as expected");
        self.image[at..][..new.len()].copy_from_slice(new);
        self
    }

    pub fn engine(&self) -> Engine {
        let header_size =
            (2 * HEADER_WORDS + 4 * self.relocations.len()).next_multiple_of(PARAGRAPH);
        let size = header_size + self.image.len();
        let header: [u16; HEADER_WORDS] = [
            u16::from_le_bytes(*b"MZ"),
            (size % PAGE) as u16,
            size.div_ceil(PAGE) as u16,
            self.relocations.len() as u16,
            (header_size / PARAGRAPH) as u16,
            LEAST_EXTRA,
            u16::MAX,
            self.stack.segment,
            self.stack.offset,
            0,
            self.entry.offset,
            self.entry.segment,
            2 * HEADER_WORDS as u16,
            0,
        ];
        let table = self
            .relocations
            .iter()
            .flat_map(|at| [at % PARAGRAPH, at / PARAGRAPH].map(|part| part as u16));
        let mut file = Vec::from_iter(header.into_iter().chain(table).flat_map(u16::to_le_bytes));
        file.resize(header_size, 0);
        file.extend(&self.image);
        let mut engine = self.engine.clone();
        engine.files.insert(engine.program, file);
        engine
    }
}

/// The program's segment and its memory, at its own first instruction.
fn loaded(engine: &Engine, psp: u16, entry: Address, size: usize) -> (u16, Vec<u8>) {
    let mut machine =
        Machine::new(&Config { load_segment: psp, ..Config::new(Profile::Modern, FONTS) });
    let start = Address::new(psp + 0x10, 0).linear();
    let first = start + entry.linear();
    machine.set_breakpoints(std::slice::from_ref(&(first..first + 1)));
    machine.input(&Input::Launch(engine.program.to_bytes()));
    let mut files = Files::default();
    files.insert(Path::ROOT.join(engine.program), engine.executable().to_vec());
    loop {
        match machine.run(Time::SECOND) {
            Stop::Breakpoint(_) => return (psp + 0x10, machine.memory()[start..][..size].to_vec()),
            Stop::Needs(need) => machine.input(&Input::Supply(files.supply(need).0)),
            other => panic!("it did not unpack itself: {other:?}"),
        }
    }
}

fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}
