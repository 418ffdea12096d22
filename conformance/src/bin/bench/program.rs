//! A DOS program that has nothing of Turbo Pascal's about it: a sieve, a sort and a checksum.

use zztbox_conformance::flatout::SCREEN_FILE;
use zztbox_guest::*;

const FLAGS: i32 = 0x2000;
const FLAG_COUNT: i32 = 8190;
const NUMBERS: i32 = 0x6000;
const NUMBER_BYTES: i32 = 600;

/// It saves what it has worked out, in place of a screen.
pub fn mixed_work(rounds: i32) -> Vec<u8> {
    com(|p| {
        let (file, sum) = (p.string(SCREEN_FILE), NUMBERS + NUMBER_BYTES);
        let routines = [p.routine(sieve), p.routine(sort), p.routine(checksum)];
        let [again] = p.labels();
        asm! { p; cld(); mov(bp, 1); mov(cx, rounds); [again] push(cx); }
        routines.into_iter().for_each(|routine| asm! { p; call(routine as u64); });
        asm! { p;
            pop(cx); dec(cx); jnz(again); mov(word_ptr(sum), bp);
            mov(dx, file); dos(0x3C); mov(bx, ax);
            mov(dx, NUMBERS); mov(cx, NUMBER_BYTES + 2); dos(0x40); dos(0x3E); exit(0);
        }
    })
}

fn sieve(p: &mut Program) {
    let [candidate, multiple, prime, next] = p.labels();
    asm! { p;
        mov(di, FLAGS); mov(cx, FLAG_COUNT); mov(al, 1); rep.stosb(); xor(si, si);
        [candidate] cmp(byte_ptr(si + FLAGS), 0); je(next);
        mov(ax, si); shl(ax, 1); add(ax, 3); mov(bx, si);
        [multiple] add(bx, ax); cmp(bx, FLAG_COUNT); jae(prime); mov(byte_ptr(bx + FLAGS), 0); jmp(multiple);
        [prime] inc(bp);
        [next] inc(si); cmp(si, FLAG_COUNT); jb(candidate); ret();
    }
}

/// Inserts pseudo-random numbers one by one.
fn sort(p: &mut Program) {
    let [number, shift, place] = p.labels();
    asm! { p;
        xor(si, si);
        [number] mov(ax, 25173); mul(bp); add(ax, 13849); mov(bp, ax); mov(bx, si);
        [shift] test(bx, bx); jz(place); mov(dx, word_ptr(bx + (NUMBERS - 2))); cmp(dx, ax); jbe(place);
        mov(word_ptr(bx + NUMBERS), dx); sub(bx, 2); jmp(shift);
        [place] mov(word_ptr(bx + NUMBERS), ax); add(si, 2); cmp(si, NUMBER_BYTES); jb(number); ret();
    }
}

fn checksum(p: &mut Program) {
    let [byte, bit, even] = p.labels();
    asm! { p;
        mov(si, NUMBERS);
        [byte] lodsb(); xor(ah, ah); xor(bp, ax); mov(cx, 8);
        [bit] shr(bp, 1); jnc(even); xor(bp, 0xA001);
        [even] loop_(bit); cmp(si, NUMBERS + NUMBER_BYTES); jb(byte); ret();
    }
}
