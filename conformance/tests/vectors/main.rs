//! The CPU against tests recorded from real chips (SingleStepTests, by Daniel Balsom).
//!
//! Each runs twice through `Cpu::run`: as a single step, which records a trace, and as that trace.

mod moo;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;

use moo::{RegisterValues, Vector};
use zztbox_conformance::suite::Suite;
use zztbox_cpu::registers::*;
use zztbox_cpu::{Address, Cpu, Flags, Model, Ports, Timing, Tuning};

const GENERAL: [WordRegister; 12] = [AX, BX, CX, DX, CS, SS, DS, ES, SP, BP, SI, DI];
const IP: usize = 12;
const FLAGS: usize = 13;
const MEGABYTE: usize = 1 << 20;

#[derive(Default)]
struct Totals {
    passed: usize,
    in_traces: usize,
    not_applicable: usize,
    /// By file.
    undefined_flags_differ: BTreeMap<String, usize>,
}

static TOTALS: Mutex<BTreeMap<&str, Totals>> = Mutex::new(BTreeMap::new());

fn main() -> ExitCode {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/vectors");
    let root = std::env::var_os("ZZTBOX_VECTORS").map_or(beside, PathBuf::from);
    let mut suite = Suite::default();
    for (set, model) in [("8086", Model::I8086), ("80286", Model::I80186)] {
        let folder = root.join(set);
        let names =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut opcodes: Vec<_> = names
            .filter_map(|name| Some(name.to_str()?.strip_suffix(".MOO.gz")?.to_owned()))
            .collect();
        opcodes.retain(|opcode| model == Model::I8086 || is_new_in_80186(opcode));
        opcodes.sort();
        let how = format!("the {set} vectors: see docs/testing.md, and set ZZTBOX_VECTORS");
        let found = if opcodes.is_empty() { Err(how) } else { Ok(folder) };
        if found.is_err() {
            opcodes.push("all".into());
        }
        let test = |opcode: String| {
            (format!("{set}::{opcode}"), move |folder: &PathBuf| {
                check_file(folder, set, model, &opcode)
            })
        };
        suite.add(found, opcodes.into_iter().map(test));
    }
    let status = suite.run();
    for (set, totals) in TOTALS.lock().unwrap().iter() {
        let Totals { passed, in_traces, not_applicable, undefined_flags_differ } = totals;
        println!(
            "{set}: {passed} vectors agree ({in_traces} also as traces); {not_applicable} do not apply"
        );
        let differing: usize = undefined_flags_differ.values().sum();
        println!("{set}: undefined flags differ in {differing}: {undefined_flags_differ:?}");
    }
    status
}

fn is_new_in_80186(opcode: &str) -> bool {
    matches!(&opcode[..2], "60" | "61" | "62" | "68" | "69" | "6A" | "6B" | "C0" | "C1" | "C9")
}

fn defined_flags(folder: &Path, opcode: &str) -> u16 {
    let metadata: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("metadata.json")).unwrap()).unwrap();
    let entry = match opcode.split_once('.') {
        Some((opcode, reg)) => &metadata["opcodes"][opcode]["reg"][reg],
        None => &metadata["opcodes"][opcode],
    };
    entry["flags-mask"].as_u64().map_or(u16::MAX, |mask| mask as u16)
}

fn check_file(folder: &Path, set: &'static str, model: Model, opcode: &str) {
    let timing = Timing { instruction: 1, taken_loop: 1, port_access: 1 };
    let mut cpu = Cpu::new(model, timing, Tuning::Traced { warm_up: 0, longest_trace: 1 });
    let defined = defined_flags(folder, opcode);
    let mut vectors = moo::read(&folder.join(format!("{opcode}.MOO.gz")));
    let all = vectors.len();
    if model == Model::I80186 {
        vectors.retain(|vector| !vector.raised_exception);
        vectors.iter_mut().for_each(as_on_80186);
    }
    assert!(!vectors.is_empty());

    let (mut in_traces, mut undefined_differ) = (0, 0);
    for (index, vector) in vectors.iter().enumerate() {
        let duration = run(&mut cpu, vector, 1);
        let stepped_flags =
            compare(&cpu, vector, defined, &format!("#{index} `{}` stepped", vector.name));
        let traced_before = cpu.time_in_traces();
        run(&mut cpu, vector, duration);
        let traced_flags =
            compare(&cpu, vector, defined, &format!("#{index} `{}` traced", vector.name));
        assert_eq!(stepped_flags, traced_flags, "#{index} `{}`", vector.name);
        in_traces += usize::from(cpu.time_in_traces() > traced_before);
        undefined_differ += usize::from(stepped_flags != vector.after.registers[FLAGS]);
        for &(address, _) in vector.before.memory.iter().chain(&vector.after.memory) {
            cpu.memory.write_linear(address, &[0]);
        }
    }
    assert!(
        cpu.memory.bytes().iter().all(|&byte| byte == 0),
        "a byte was written that no vector lists"
    );

    let mut totals = TOTALS.lock().unwrap();
    let totals = totals.entry(set).or_default();
    totals.passed += vectors.len();
    totals.in_traces += in_traces;
    totals.not_applicable += all - vectors.len();
    totals
        .undefined_flags_differ
        .extend((undefined_differ > 0).then(|| (opcode.to_owned(), undefined_differ)));
}

/// The 80286 has more than a megabyte and clears FLAGS' top bits, and its tests end with a HLT.
fn as_on_80186(vector: &mut Vector) {
    vector.after.registers[IP] = vector.after.registers[IP].wrapping_sub(1);
    for state in [&mut vector.before, &mut vector.after] {
        state.registers[FLAGS] |= 0xF000;
        state.memory.iter_mut().for_each(|(address, _)| *address %= MEGABYTE);
    }
}

/// Runs the instruction in slices of `slice`, and tells how long it took.
fn run(cpu: &mut Cpu, vector: &Vector, slice: u64) -> u64 {
    let mut registers = Registers::default();
    GENERAL
        .into_iter()
        .zip(vector.before.registers)
        .for_each(|(register, value)| registers.set(register, value));
    registers.set_ip(vector.before.registers[IP]);
    registers.flags = Flags::from_bits(vector.before.registers[FLAGS]);
    cpu.reset(registers);
    // Bytes that only the result lists start as zero.
    let is_listed = |address| vector.before.memory.iter().any(|&(listed, _)| listed == address);
    let unlisted = vector
        .after
        .memory
        .iter()
        .filter(|(address, _)| !is_listed(*address))
        .map(|&(address, _)| (address, 0));
    for (address, value) in unlisted.chain(vector.before.memory.iter().copied()) {
        cpu.memory.write_linear(address, &[value]);
    }
    let start = cpu.now();
    while cpu.now() == start || cpu.is_repeating() {
        cpu.run(&mut NoDevices, cpu.now() + slice);
    }
    cpu.now() - start
}

/// Gives FLAGS, undefined bits and all.
fn compare(cpu: &Cpu, vector: &Vector, defined: u16, label: &str) -> u16 {
    let flags = cpu.registers.flags.bits();
    let mut expected = vector.after.registers;
    expected[FLAGS] &= defined;
    let actual: RegisterValues = std::array::from_fn(|index| match index {
        IP => cpu.registers.ip(),
        FLAGS => flags & defined,
        _ => cpu.registers.get(GENERAL[index]),
    });
    assert!(
        actual == expected,
        "{label}\n  from {:04X?}\n   got {actual:04X?}\nwanted {expected:04X?}",
        vector.before.registers
    );

    // A divide error pushes the undefined flags too.
    let took_interrupt = cpu.registers.get(SP) == vector.before.registers[8].wrapping_sub(6);
    let pushed_flags = [4, 5].map(|offset| Address::linear(cpu.registers.pointer(SS, SP) + offset));
    let memory: BTreeMap<_, _> =
        vector.before.memory.iter().chain(&vector.after.memory).copied().collect();
    for (address, value) in memory {
        let half = pushed_flags.iter().position(|&pushed| took_interrupt && pushed == address);
        let mask = half.map_or(0xFF, |half| defined.to_le_bytes()[half]);
        assert_eq!(
            cpu.memory.bytes()[address] & mask,
            value & mask,
            "{label}: the byte at {address:05X}"
        );
    }
    flags
}

struct NoDevices;

impl Ports for NoDevices {
    fn read(&mut self, _: u16, _: u64) -> u8 {
        0xFF
    }

    fn write(&mut self, _: u16, _: u8, _: u64) {}

    fn interrupt_requested(&self) -> bool {
        false
    }

    fn acknowledge_interrupt(&mut self) -> u8 {
        unreachable!("no interrupt is requested")
    }
}
