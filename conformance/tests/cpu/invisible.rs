//! Random programs, with interrupts at random moments, run as traces and one step at a time.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use zztbox_cpu::{Address, Cpu, Model, Stop, Tuning};

use crate::{Bench, at, loaded};

const HANDLER: Address = Address::new(0x9000, 0);

/// Wholly random bytes soon jump away, so most are instructions that stay near.
fn instruction() -> impl Strategy<Value = Vec<u8>> {
    let byte = any::<u8>;
    let memory_operand =
        || (0u8..8, 0u8..8, byte()).prop_map(|(reg, rm, offset)| [0x40 | reg << 3 | rm, offset]);
    let two_operands = prop_oneof![
        (0u8..8, 0u8..4).prop_map(|(operation, form)| operation << 3 | form),
        0x84u8..0x8C
    ];
    prop_oneof![
        6 => (two_operands.clone(), memory_operand()).prop_map(|(opcode, [modrm, offset])| vec![opcode, modrm, offset]),
        4 => (two_operands, 0xC0u8..).prop_map(|(opcode, modrm)| vec![opcode, modrm]),
        3 => (prop_oneof![0xD0u8..0xD4, Just(0xF6), Just(0xF7)], 0xD0u8..).prop_map(|(opcode, modrm)| vec![opcode, modrm]),
        3 => prop_oneof![0x40u8..0x60, 0x90u8..0x9A, 0xF8u8..0xFE].prop_map(|opcode| vec![opcode]),
        3 => (prop_oneof![0x70u8..0x80, 0xE0u8..0xE4], -14i8..6).prop_map(|(opcode, distance)| vec![opcode, distance as u8]),
        2 => (0u8..20, 0xF2u8..0xF4, prop_oneof![0xA4u8..0xA8, 0xAAu8..0xB0]).prop_map(|(count, repeat, opcode)| vec![0xB9, count, 0, repeat, opcode]),
        // A near and a far call to a return, and segment loads with their shadow.
        1 => Just(vec![0xE8, 2, 0, 0xEB, 1, 0xC3]),
        1 => Just(vec![0x0E, 0xE8, 2, 0, 0xEB, 1, 0xCB]),
        1 => prop::sample::select(vec![0x07u8, 0x17, 0x1F]).prop_map(|pop| vec![0x0E, pop]),
        // Writes to the program itself, to a word that wraps, and to a port.
        1 => (0u8..64).prop_map(|offset| vec![0x2E, 0x88, 0x06, offset, 0x01]),
        1 => Just(vec![0x01, 0x06, 0xFF, 0xFF]),
        1 => (0xE4u8..0xE8, byte()).prop_map(|(opcode, port)| vec![opcode, port]),
        1 => Just(vec![0xEC]),
        // Flags through the stack, a return from no interrupt, and a far call through memory.
        1 => Just(vec![0x9C, 0x9D]),
        1 => Just(vec![0x9C, 0x0E, 0xE8, 2, 0, 0xEB, 1, 0xCF]),
        1 => Just(vec![0x9C, 0x2E, 0xFF, 0x1E, 0xB0, 0x00]),
        1 => prop::collection::vec(byte(), 1..4),
    ]
}

fn machine(model: Model, tuning: Tuning, body: &[u8]) -> (Cpu, Bench) {
    let back = (body.len() as u16 + 4).wrapping_neg().to_le_bytes();
    let mut cpu = loaded(model, tuning, &[&[0xFB], body, &[0xE9], &back].concat());
    // Every vector leads to `inc bp; iret`, and running off into the segment leads back.
    cpu.memory.write(HANDLER, &[0x45, 0xCF]);
    cpu.memory.set_pointer(at(0xB0), HANDLER);
    (0..256).for_each(|vector| cpu.memory.set_pointer(Address::new(0, vector * 4), HANDLER));
    for start in [0xC0, 0x200] {
        cpu.memory
            .write(at(start), &[[0x90; 16].as_slice(), &[0xEA, 0x00, 0x01, 0x00, 0x10]].concat());
    }
    (cpu, Bench::default())
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1991);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Runs both for so long, and tells whether they then agree.
fn agree_after(
    both: &mut [(Cpu, Bench); 2],
    length: u64,
    interrupts: bool,
) -> Result<(), TestCaseError> {
    let until = both[0].0.now() + length;
    let [plain, fast] = both.each_mut().map(|(cpu, bench)| {
        bench.line |= interrupts;
        let mut breakpoints = Vec::new();
        while cpu.now() < until {
            if let Stop::Breakpoint(linear) = cpu.run(bench, until) {
                breakpoints.push((linear, cpu.now()));
            }
        }
        (cpu.now(), cpu.registers, breakpoints, bench)
    });
    prop_assert_eq!(plain, fast);
    Ok(())
}

/// Each slice is one unit longer than the last, so deadlines and interrupts fall all along the traces.
#[test]
fn an_interrupt_can_land_anywhere() {
    proptest!(seeded(200), |(body in prop::collection::vec(instruction(), 1..20), watches in any::<bool>())| {
        let traced = Tuning::Traced { warm_up: 0, longest_trace: 40 };
        let mut both = [Tuning::Stepwise, traced].map(|tuning| machine(Model::I80186, tuning, &body.concat()));
        for length in 1..200 {
            if watches {
                both[1].0.watch_for_loop(20);
            }
            agree_after(&mut both, length, true)?;
        }
        prop_assert!(both[0].0.memory.bytes() == both[1].0.memory.bytes());
    });
}

#[test]
fn traces_change_nothing() {
    let (traced, total) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    proptest!(seeded(600), |(
        body in prop::collection::vec(instruction(), 1..30),
        slices in prop::collection::vec((1u64..400, any::<bool>()), 60),
        model in prop::sample::select(vec![Model::I8086, Model::I80186]),
        warm_up in 0u16..3,
        longest_trace in 1u16..40,
        breakpoint in 0x100..0x140,
    )| {
        let mut both = [Tuning::Stepwise, Tuning::Traced { warm_up, longest_trace }].map(|tuning| machine(model, tuning, &body.concat()));
        let breakpoints = [0..1, at(breakpoint).linear()..at(breakpoint + 2).linear()];
        both.iter_mut().for_each(|(cpu, _)| cpu.set_breakpoints(&breakpoints));
        for &(length, interrupts) in &slices {
            agree_after(&mut both, length, interrupts)?;
        }
        let [(plain, _), (fast, _)] = &both;
        prop_assert!(plain.memory.bytes() == fast.memory.bytes());
        traced.set(traced.get() + fast.time_in_traces());
        total.set(total.get() + fast.now());
    });
    assert!(traced.get() * 2 > total.get(), "only {traced:?} of {total:?} ran in traces");
}
