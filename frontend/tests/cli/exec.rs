//! `zztbox exec`, and with it how the drive meets the host's folder.

use std::fs;

use zztbox_guest::*;
use zztbox_lab::world::{Board, world};

use crate::Outcome;
use crate::common::{Sandbox, ZZTBOX};

/// Copies one file or device to another, and exits with `status`, or with DOS's error.
fn copier(from: &str, to: &str, closes: bool, status: u8) -> Vec<u8> {
    com(|p| {
        let [from, to] = [from, to].map(|name| p.string(name));
        let [again, done, failed] = p.labels();
        asm! { p;
            mov(dx, from); dos(0x3D00); jc(failed); mov(si, ax);
            mov(dx, to); xor(cx, cx); dos(0x3C); jc(failed); mov(di, ax); mov(dx, 0x800);
            [again] mov(bx, si); mov(cx, 100); dos(0x3F); mov(cx, ax); jcxz(done); mov(bx, di); dos(0x40); jmp(again);
            [done] mov(bx, di); dos(if closes { 0x3E } else { 0x19 }); exit(status);
            [failed] dos(0x4C);
        }
    })
}

fn copy(sandbox: &Sandbox, from: &str, to: &str) -> Outcome {
    sandbox.write("copy.com", copier(from, to, true, 0));
    sandbox.zztbox(&["exec", "COPY"])
}

pub fn output_and_the_last_status_come_back((): &()) {
    let sandbox = Sandbox::new();
    sandbox.write("text", b"caf\x82 \x1B[2J\r\n");
    sandbox.write("one.com", copier("text", "con", true, 1));
    sandbox.write("two.com", copier("text", "con", true, 42));
    let outcome = sandbox.zztbox(&["exec", "one", "./two.com"]);
    assert_eq!(
        (outcome.status, outcome.output, outcome.messages),
        (42, "café ←[2J\n".repeat(2), String::new())
    );
}

pub fn standard_input_is_typed((): &()) {
    let sandbox = Sandbox::new();
    sandbox.write("cat.com", copier("con", "con", true, 0));
    sandbox.write("input", "\u{FEFF}One é\r\ntwo");
    let mut command = sandbox.command(ZZTBOX, &["exec", "cat"]);
    assert_eq!(
        Outcome::of(command.stdin(fs::File::open(sandbox.path("input")).unwrap())).success(),
        "One é\ntwo"
    );
}

pub fn a_program_that_waits_for_ever_is_ended((): &()) {
    let sandbox = Sandbox::new();
    for function in [0x00, 0x01] {
        let program = com(|p| {
            let [again] = p.labels();
            asm! { p; [again] service(0x16, function); jmp(again); }
        });
        sandbox.write("wait.com", program);
        sandbox.zztbox(&["exec", "wait"]).fails(1, &["wait: it waits for a key"]);
    }
}

pub fn files_are_found_in_any_case_and_by_short_names((): &()) {
    let sandbox = Sandbox::new();
    let files = [
        ("Sub/MiXed.Txt", "SUB\\MIXED.TXT"),
        ("Long Name A.text", "LONGNA~2.TEX"),
        ("Long Name B.text", "LONGNA~3.TEX"),
        ("longna~1.tex", "LONGNA~1.TEX"),
        ("v1.2+日.zzt", "V12__~1.ZZT"),
    ];
    files.into_iter().for_each(|(long, _)| sandbox.write(long, long.escape_default().to_string()));
    for (long, short) in files {
        assert_eq!(copy(&sandbox, short, "con").success(), long.escape_default().to_string());
    }
    copy(&sandbox, "LONGNA~1.TEX", "sub\\mixed.txt").success();
    assert_eq!(
        (sandbox.names_in("Sub"), fs::read(sandbox.path("Sub/MiXed.Txt")).unwrap()),
        (vec!["MiXed.Txt".into()], b"longna~1.tex".into())
    );
}

pub fn a_half_written_file_replaces_nothing((): &()) {
    let sandbox = Sandbox::new();
    sandbox.write("new", "new");
    sandbox.write("game.sav", "old");
    sandbox.write("crash.com", copier("new", "game.sav", false, 203));
    sandbox.zztbox(&["exec", "crash"]).fails(203, &["game.sav", "kept"]);
    assert_eq!(fs::read(sandbox.path("game.sav")).unwrap(), b"old");
    assert_eq!(sandbox.names_in(""), ["crash.com", "game.sav", "new"]);
}

pub fn what_is_printed_becomes_a_text_file((): &()) {
    let sandbox = Sandbox::new();
    sandbox.write("page", b"\xC9\xCD\r\n");
    sandbox.write("PRINT1.TXT", "earlier");
    copy(&sandbox, "page", "lpt1").fails(0, &["printing to", "PRINT2.TXT"]);
    assert_eq!(
        ["PRINT1.TXT", "PRINT2.TXT"].map(|name| fs::read_to_string(sandbox.path(name)).unwrap()),
        ["earlier", "╔═\n"]
    );
}

pub fn bad_programs_are_refused((): &()) {
    let sandbox = Sandbox::new();
    sandbox.write("CUT.EXE", &crate::engines::tiny_exe(1)[..30]);
    sandbox.write("LATER.COM", [0x0F, 0xA2]);
    sandbox.zztbox(&["exec", "CUT.EXE"]).fails(2, &["CUT.EXE", "truncated"]);
    sandbox.zztbox(&["exec", "NONE X"]).fails(2, &["NONE", "no such"]);
    sandbox.zztbox(&["exec", &format!("LATER {}", "x".repeat(126))]).fails(2, &["LATER", "126"]);
    sandbox.zztbox(&["exec", "LATER"]).fails(1, &["LATER", "0100:0100"]);
}

pub fn the_screen_is_written_in_each_format((): &()) {
    let sandbox = Sandbox::new();
    sandbox.write(
        "P.COM",
        com(|p| asm! { p; segment(es, 0xB800); mov(word_ptr(0).es(), 0x1E01); exit(0); }),
    );
    let formats = ["s.txt", "s.ANS", "s.bin", "s.png"];
    sandbox
        .zztbox(&[&["exec", "P"][..], &formats.map(|name| ["--screen", name]).concat()].concat())
        .success();
    let [text, ansi, binary, picture] = formats.map(|name| fs::read(sandbox.path(name)).unwrap());
    assert_eq!(text, format!("☺{}", "\n".repeat(25)).as_bytes());
    assert!(ansi.starts_with("\x1B[0;93;44m☺\x1B[0;37;40m ".as_bytes()));
    assert_eq!((&binary[..4], binary.len()), (&[1, 0x1E, b' ', 7][..], 4000));
    let mut reader = crate::png_reader(picture);
    assert_eq!(
        (reader.info().size(), &reader.next_row().unwrap().unwrap().data()[..3]),
        ((640, 400), &[0, 0, 170][..])
    );
}

#[cfg(unix)]
pub fn no_link_leads_out_of_the_drive((): &()) {
    let sandbox = Sandbox::new();
    sandbox.write("../outside/SECRET", "secret");
    sandbox.write("inside", "inside");
    for (target, link) in
        [("../outside/SECRET", "FILE"), ("../outside", "DIR"), ("inside", "ALIAS")]
    {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    assert_eq!(copy(&sandbox, "ALIAS", "con").success(), "inside");
    assert_eq!(
        ["FILE", "DIR\\SECRET", "..\\outside\\SECRET"]
            .map(|name| copy(&sandbox, name, "con").status),
        [2, 3, 3]
    );
    copy(&sandbox, "inside", "FILE").fails(2, &["FILE", "link"]);
    let make_directory = com(|p| {
        let name = p.string("DIR");
        asm! { p; mov(dx, name); dos(0x39); exit(0); }
    });
    sandbox.write("md.com", make_directory);
    sandbox.zztbox(&["exec", "md"]).fails(2, &["DIR", "link"]);
    assert_eq!(fs::read(sandbox.path("../outside/SECRET")).unwrap(), b"secret");
}

#[cfg(unix)]
pub fn closed_folders_are_refused((): &()) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65534;
    let sandbox = Sandbox::new();
    sandbox.write("OLD", "old");
    sandbox.write("P.COM", copier("P.COM", "OLD", true, 0));
    sandbox.write("W.ZZT", world("W", &[Board::with_player((1, 1))]));
    let set_mode = |name: &str, mode| {
        fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(mode)).unwrap()
    };
    // Permissions do not bind root, so root runs a copy of the command as someone else.
    let program = sandbox.path("../zztbox");
    fs::hard_link(ZZTBOX, &program).or_else(|_| fs::copy(ZZTBOX, &program).map(drop)).unwrap();
    set_mode("..", 0o755);
    let run = |arguments: &[&str]| {
        let mut command = sandbox.command(&program, arguments);
        if sandbox.path("").metadata().unwrap().uid() == 0 {
            command.uid(NOBODY);
        }
        Outcome::of(&mut command)
    };
    set_mode("", 0o555);
    run(&["exec", "P"]).fails(2, &["OLD", "permission denied"]);
    run(&["W.ZZT"]).fails(2, &["folder", "permission denied", "saved"]);
    set_mode("", 0o111);
    run(&["exec", "P"]).fails(2, &["folder", "Permission denied"]);
    run(&["run", "W.ZZT"]).fails(2, &["folder", "Permission denied"]);
    set_mode("", 0o755);
    assert_eq!(fs::read(sandbox.path("OLD")).unwrap(), b"old");
}
