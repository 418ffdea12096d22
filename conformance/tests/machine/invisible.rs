//! Speed-ups, stops and snapshots change nothing.

use zztbox_devices::Time;
use zztbox_devices::keyboard::Key;
use zztbox_dos::{Config, Profile, Tuning};
use zztbox_guest::*;

use crate::harness::{Rig, config};

fn assert_same(a: &Rig, b: &Rig) {
    assert_eq!((a.machine.now(), a.machine.registers()), (b.machine.now(), b.machine.registers()));
    assert!(a.machine.memory() == b.machine.memory() && a.effects == b.effects);
}

/// Waits in each way that programs do, with a timer hook that logs where it interrupted.
fn waiter(p: &mut Program) {
    let (old, next) = (p.words(&[0, 0]), p.words(&[0x1000]));
    let log = p.routine(|p| {
        asm! { p;
            push(bp); push(bx); mov(bp, sp); mov(bx, word_ptr(next).cs());
            push(word_ptr(bp + 4)); pop(word_ptr(bx).cs()); add(word_ptr(next).cs(), 2); pop(bx); pop(bp); chain(old);
        }
    });
    let [again, tick, clock, sync, key] = p.labels();
    asm! { p;
        hook(0x08, log, old); segment(es, 0x40);
        [again] mov(ax, word_ptr(0x6C).es()); [tick] cmp(ax, word_ptr(0x6C).es()); je(tick);
        dos(0x2C); mov(bl, dl); [clock] dos(0x2C); cmp(bl, dl); je(clock);
        mov(dx, 0x3DA); [sync] in_(al, dx); test(al, 8); jz(sync);
        [key] in_(al, dx); dos(0x0B); test(al, al); jz(key); dos(0x01); jmp(again);
    }
}

#[test]
fn skipping_slicing_and_copying_change_nothing() {
    for profile in [Profile::Modern, Profile::Dos] {
        let mut plain = Rig::new(
            &Config { tuning: Tuning::Stepwise, skips_idle_time: false, ..config(profile) },
            waiter,
        );
        let mut fast = Rig::new(&config(profile), waiter);
        for stage in 1..=2 {
            let end = Time::from_millis(stage * 130);
            plain.run(end);
            while fast.machine.now() < end {
                fast.run((fast.machine.now() + Time(1_234_567)).min(end));
            }
            assert_same(&plain, &fast);
            fast = fast.clone();
            [&mut plain, &mut fast].into_iter().for_each(|rig| rig.chord(&[Key::SPACE]));
        }
    }
}

#[test]
fn a_waiting_guest_runs_few_instructions() {
    let mut rig = Rig::modern(waiter);
    rig.run(Time::SECOND * 5);
    let cpu = rig.machine.cpu();
    assert!(cpu.time_in_traces() < cpu.now() / 100, "{} of {}", cpu.time_in_traces(), cpu.now());
}
