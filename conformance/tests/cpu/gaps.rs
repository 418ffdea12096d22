//! What the vectors do not cover. Each program runs stepwise and as traces.

use zztbox_cpu::registers::*;
use zztbox_cpu::{Address, Cpu, Model, Stop, Tuning};
use zztbox_guest::*;

use crate::{Bench, HARDWARE_VECTOR, SEGMENT, TIMING, at, loaded};

const TUNINGS: [Tuning; 2] = [Tuning::Stepwise, Tuning::Traced { warm_up: 0, longest_trace: 50 }];

fn run_to_halt(cpu: &mut Cpu, bench: &mut Bench) {
    let limit = cpu.now() + 10_000_000;
    while cpu.run(bench, limit) != Stop::Halted {
        assert!(cpu.now() < limit, "no HLT was reached");
    }
}

fn check(model: Model, line: bool, program: impl FnOnce(&mut Program), expect: impl Fn(&Cpu)) {
    let image = com(program);
    for tuning in TUNINGS {
        let mut cpu = loaded(model, tuning, &image);
        run_to_halt(&mut cpu, &mut Bench { line, ..Bench::default() });
        expect(&cpu);
    }
}

fn set_vector(p: &mut Program, vector: u8, handler: i32) {
    let entry = i32::from(vector) * 4;
    asm! { p; push(ds); segment(ds, 0); mov(word_ptr(entry), handler); mov(word_ptr(entry + 2), cs); pop(ds); }
}

fn words(cpu: &Cpu, start: i32, count: i32) -> Vec<u16> {
    (0..count).map(|index| cpu.memory.word(at(start + 2 * index))).collect()
}

#[test]
fn movsw_copies_in_both_directions_and_takes_an_override() {
    let program = |p: &mut Program| {
        let source = p.words(&[0x1111, 0x2222, 0x3333]);
        asm! { p;
            mov(si, source); mov(di, 0x800); mov(cx, 3); rep.movsw();
            segment(ds, 0x5000); std(); sub(si, 2); mov(di, 0x80A); db(&[0x2E]); movsw(); db(&[0x2E]); movsw(); hlt();
        }
    };
    check(Model::I8086, false, program, |cpu| {
        assert_eq!(words(cpu, 0x800, 6), [0x1111, 0x2222, 0x3333, 0, 0x2222, 0x3333]);
        assert_eq!([CX, SI, DI].map(|register| cpu.registers.get(register)), [0, 0x103, 0x806]);
    });
}

#[test]
fn enter_builds_a_nested_frame_that_leave_removes() {
    let program = |p: &mut Program| {
        asm! { p;
            mov(bp, 0x900); mov(word_ptr(0x8FE), 0xAAAA); mov(word_ptr(0x8FC), 0xBBBB); mov(sp, 0x800);
            enter(6, 3 + 32); mov(si, sp); mov(di, bp); leave(); enter(4, 0); mov(bx, sp); leave(); hlt();
        }
    };
    check(Model::I80186, false, program, |cpu| {
        assert_eq!(words(cpu, 0x7F8, 4), [0x7FE, 0xBBBB, 0xAAAA, 0x900]);
        assert_eq!(
            [SI, DI, BX, SP, BP].map(|register| cpu.registers.get(register)),
            [0x7F2, 0x7FE, 0x7FA, 0x800, 0x900]
        );
    });
}

#[test]
fn hlt_waits_for_an_interrupt_and_goes_on_after_it() {
    let image = com(|p| {
        let handler = p.routine(|p| asm! { p; inc(bx); iret(); });
        set_vector(p, HARDWARE_VECTOR, handler);
        asm! { p; sti(); hlt(); mov(cx, bx); hlt(); }
    });
    let (mut cpu, mut bench) = (loaded(Model::I8086, Tuning::default(), &image), Bench::default());
    run_to_halt(&mut cpu, &mut bench);
    let halted_at = cpu.registers.ip();
    assert_eq!(cpu.run(&mut bench, 5000), Stop::Deadline);
    assert_eq!((cpu.now(), cpu.registers.ip()), (5000, halted_at));
    bench.line = true;
    run_to_halt(&mut cpu, &mut bench);
    assert_eq!(cpu.registers.get(CX), 1);
}

#[test]
fn the_trap_flag_steps_all_but_the_load_of_ss() {
    let program = |p: &mut Program| {
        let log_bx = p.routine(|p| asm! { p; xchg(ax, bx); stosw(); xchg(ax, bx); iret(); });
        set_vector(p, 1, log_bx);
        asm! { p;
            mov(di, 0x800); mov(dx, ss); pushf(); mov(ax, 0x100); push(ax); popf();
            inc(bx); inc(bx); mov(ss, dx); inc(bx); popf(); inc(bx); hlt();
        }
    };
    check(Model::I8086, false, program, |cpu| {
        assert_eq!(words(cpu, 0x800, 5), [1, 2, 3, 3, 0]);
    });
}

/// How many INCs run after `sti` and `between` before a waiting interrupt is taken.
fn assert_shadow(model: Model, between: impl Fn(&mut Program), expected: u16) {
    let program = |p: &mut Program| {
        let handler = p.routine(|p| asm! { p; mov(cx, bx); iret(); });
        set_vector(p, HARDWARE_VECTOR, handler);
        asm! { p; mov(dx, ss); push(ss); mov(cx, 99); sti(); }
        between(p);
        asm! { p; inc(bx); inc(bx); hlt(); }
    };
    check(model, true, program, |cpu| assert_eq!(cpu.registers.get(CX), expected));
}

#[test]
fn sti_and_segment_loads_hold_an_interrupt_off_for_one_instruction() {
    assert_shadow(Model::I8086, |_| {}, 1);
    assert_shadow(Model::I8086, |p| asm! { p; nop(); }, 0);
    assert_shadow(Model::I80186, |p| asm! { p; mov(ss, dx); }, 1);
    assert_shadow(Model::I80186, |p| asm! { p; pop(ss); }, 1);
    assert_shadow(Model::I8086, |p| asm! { p; mov(es, dx); }, 1);
    assert_shadow(Model::I80186, |p| asm! { p; mov(es, dx); }, 0);
}

/// Interrupts `rep cs: movsb` of 100 bytes after 10. Gives CX in the handler and at the end.
fn interrupted_repeat(model: Model) -> (u16, u16) {
    let image = com(|p| {
        let handler = p.routine(|p| asm! { p; mov(dx, cx); iret(); });
        set_vector(p, HARDWARE_VECTOR, handler);
        asm! { p; sti(); mov(di, 0x800); mov(cx, 100); hlt(); db(&[0xF3, 0x2E]); movsb(); hlt(); }
    });
    let (mut cpu, mut bench) = (loaded(model, Tuning::default(), &image), Bench::default());
    run_to_halt(&mut cpu, &mut bench);
    cpu.set_halted(false);
    cpu.run(&mut bench, cpu.now() + 10 * u64::from(TIMING.instruction));
    bench.line = true;
    run_to_halt(&mut cpu, &mut bench);
    (cpu.registers.get(DX), cpu.registers.get(CX))
}

#[test]
fn an_interrupted_repeat_goes_on_and_the_8086_forgets_all_but_its_last_prefix() {
    assert_eq!(interrupted_repeat(Model::I80186), (90, 0));
    assert_eq!(interrupted_repeat(Model::I8086), (90, 90));
}

#[test]
fn words_wrap_around_their_segment_and_the_megabyte() {
    let program = |p: &mut Program| {
        let [again] = p.labels();
        asm! { p;
            mov(cx, 3);
            [again] segment(ds, 0x3000); mov(word_ptr(0xFFFF), 0x1234); mov(bx, word_ptr(0xFFFF));
            segment(ds, 0xFFFF); mov(word_ptr(0x0F), 0x5678); mov(dx, word_ptr(0x0F)); mov(word_ptr(0x20), 0x9ABC);
            loop_(again); hlt();
        }
    };
    check(Model::I8086, false, program, |cpu| {
        let bytes =
            [0x3FFFF, 0x30000, 0x40000, 0xFFFFF, 0, 0x10].map(|linear| cpu.memory.bytes()[linear]);
        assert_eq!(bytes, [0x34, 0x12, 0, 0x78, 0x56, 0xBC]);
        assert_eq!([BX, DX].map(|register| cpu.registers.get(register)), [0x1234, 0x5678]);
    });
}

#[test]
fn an_instruction_wraps_around_its_segment() {
    let mut cpu = loaded(Model::I8086, Tuning::default(), &[]);
    cpu.memory.write(at(0xFFFE), &[0xB8, 0x34, 0x12, 0xF4]);
    cpu.registers.set_ip(0xFFFE);
    run_to_halt(&mut cpu, &mut Bench::default());
    assert_eq!((cpu.registers.get(AX), cpu.registers.ip()), (0x1234, 2));
}

#[test]
fn code_that_patches_itself_runs_as_patched() {
    let program = |p: &mut Program| {
        let patched = p.routine(|p| asm! { p; mov(ax, 0); add(bx, ax); ret(); });
        let [again] = p.labels();
        asm! { p; mov(cx, 200); [again] inc(word_ptr(patched + 1)); call(patched as u64); loop_(again); hlt(); }
    };
    check(Model::I8086, false, program, |cpu| assert_eq!(cpu.registers.get(BX), 200 * 201 / 2));
}

#[test]
fn the_8086_pops_cs_and_ignores_lock_and_wait() {
    let program = |p: &mut Program| {
        // The same offset in the next paragraph is 16 bytes on.
        asm! { p; db(&[0xF0, 0xF1]); inc(bx); wait(); mov(ax, cs); inc(ax); push(ax); db(&[0x0F]); db(&[0xF4; 16]); inc(bx); hlt(); }
    };
    check(Model::I8086, false, program, |cpu| {
        assert_eq!([CS, BX].map(|register| cpu.registers.get(register)), [SEGMENT + 1, 2]);
    });
}

#[test]
fn the_80186_faults_on_later_opcodes_and_on_bounds() {
    for (vector, code) in
        [(6, &[0x66, 0x40][..]), (6, &[0x0F, 0xA2]), (5, &[0x62, 0x0E, 0x00, 0x08])]
    {
        let program = |p: &mut Program| {
            let faulting = p.data(code);
            let handler = p.routine(|p| asm! { p; pop(bx); sub(bx, faulting); mov(dx, 1); hlt(); });
            set_vector(p, vector, handler);
            asm! { p; mov(cx, 1); jmp(faulting as u64); }
        };
        check(Model::I80186, false, program, |cpu| {
            assert_eq!([BX, DX].map(|register| cpu.registers.get(register)), [0, 1])
        });
    }
}

#[test]
fn the_80186_moves_strings_through_ports() {
    let image = com(|p| {
        let text = p.data(b"ab");
        asm! { p; mov(dx, 0x300); mov(si, text); mov(cx, 2); rep.outsb(); mov(di, 0x800); insw(); hlt(); }
    });
    let (mut cpu, mut bench) = (loaded(Model::I80186, Tuning::default(), &image), Bench::default());
    run_to_halt(&mut cpu, &mut bench);
    assert_eq!(bench.written, [(0x300, b'a', 8), (0x300, b'b', 13)]);
    assert_eq!(cpu.memory.read(Address::new(SEGMENT, 0x800), 2), [20, 21]);
}

#[test]
fn a_breakpoint_stops_once_for_each_pass() {
    let mut body = 0;
    let image = com(|p| {
        body = p.routine(|p| asm! { p; inc(bx); ret(); });
        let [again] = p.labels();
        asm! { p; [again] call(body as u64); jmp(again); }
    });
    let mut cpu = loaded(Model::I8086, Tuning::default(), &image);
    cpu.run(&mut Bench::default(), 8000);
    cpu.set_breakpoints(&[0..1, at(body).linear()..at(body).linear() + 1]);
    for pass in 1001..1200 {
        assert_eq!(cpu.run(&mut Bench::default(), u64::MAX), Stop::Breakpoint(at(body).linear()));
        assert_eq!(cpu.registers.get(BX), pass);
    }
}
