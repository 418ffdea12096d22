//! What is chosen from a zip or a folder. A stand-in for the engine shows what it was given.

use std::io::Cursor;

use zztbox_guest::*;
use zztbox_lab::world::{Board, super_zzt_board, world};

use crate::common::{Sandbox, zip};
use crate::{Outcome, old_zips};

/// Passes for an engine: it sets a mode, prints its name and its command line, and waits.
fn stand_in(name: &str) -> Vec<u8> {
    exe(0xFFFF, |p| {
        p.data(&[b"K)eyboard", &[0; 20_000][..]].concat());
        let name = p.data(format!("{name}$").as_bytes());
        let [wait] = p.labels();
        asm! { p;
            mov(ax, 3); int(0x10); push(ds); push(cs); pop(ds); mov(dx, name); dos(0x09); pop(ds);
            mov(cl, byte_ptr(0x80)); mov(ch, 0); mov(dx, 0x81); mov(bx, 1); dos(0x40);
            [wait] service(0x16, 0); jmp(wait);
        }
    })
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("../USUAL.EXE", stand_in("usual"));
    sandbox.zztbox(&["engine", "add", "../USUAL.EXE"]).success();
    sandbox
}

/// A world whose size grows with `boards`.
fn sized(name: &str, boards: usize) -> Vec<u8> {
    world(name, &vec![Board::with_player((1, 1)); boards])
}

fn pack(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    zip(members.iter().map(|(name, contents)| (name.to_string(), &contents[..])))
}

struct Shown {
    /// The engine's name and its arguments.
    line: String,
    messages: String,
    height: u32,
    /// The two last pixels, which are a blank's.
    corner: [[u8; 3]; 2],
}

impl Sandbox {
    fn show(&self, arguments: &[&str]) -> Shown {
        let Outcome { status, output, messages } =
            self.zztbox(&[&["run", "--screen", "-", "--screen", "../s.png"], arguments].concat());
        assert_eq!(status, 0, "{messages}");
        let mut reader = crate::png_reader(std::fs::read(self.path("../s.png")).unwrap());
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let height = reader.next_frame(&mut pixels).unwrap().height;
        Shown {
            line: output.trim_end().into(),
            messages,
            height,
            corner: *pixels.as_chunks().0.last_chunk().unwrap(),
        }
    }

    fn show_zip(&self, members: &[(&str, Vec<u8>)], options: &[&str]) -> Shown {
        self.write("game.zip", pack(&[&[("w.zzt", sized("W", 1))], members].concat()));
        self.show(&[&["game.zip"], options].concat())
    }
}

const PLAIN: [[u8; 3]; 2] = [[0; 3]; 2];
const STRIPED: [[u8; 3]; 2] = [[170; 3], [0; 3]];
const RED: [[u8; 3]; 2] = [[255, 0, 0]; 2];

fn striped_font(height: usize) -> Vec<u8> {
    vec![0xAA; 256 * height]
}

/// Loads a striped font through the BIOS, if given `needs` as its second character.
fn font_program(needs: Option<u8>) -> Vec<u8> {
    com(|p| {
        let (glyphs, [done]) = (p.data(&striped_font(14)), p.labels());
        needs
            .into_iter()
            .for_each(|switch| asm! { p; cmp(byte_ptr(0x83), i32::from(switch)); jne(done); });
        asm! { p; mov(bp, glyphs); mov(bx, 0x0E00); mov(cx, 256); xor(dx, dx); service(0x10, 0x1110); [done] exit(0); }
    })
}

/// Makes black red through the ports after each mode set, from a resident hook.
fn resident_palette_program() -> Vec<u8> {
    com(|p| {
        let old = p.words(&[0, 0]);
        let paint = p.routine(|p| asm! { p; push(dx); output(0x3C8, 0); output(0x3C9, 63); output(0x3C9, 0); output(0x3C9, 0); pop(dx); ret(); });
        let handler = p.routine(|p| {
            let [other] = p.labels();
            asm! { p; test(ah, ah); jnz(other); push(ds); push(cs); pop(ds); call_handler(old); pop(ds); call(paint as u64); iret(); [other] chain(old); }
        });
        asm! { p; hook(0x10, handler, old); call(paint as u64); mov(dx, 0x40); dos(0x3100); }
    })
}

pub fn the_likely_first_world_is_chosen((): &()) {
    let sandbox = sandbox();
    let cases: [(&[(&str, usize)], &str); 5] = [
        (&[("QUEST1", 2), ("QUEST2", 9), ("QUEST3", 5)], "QUEST1"),
        (&[("SAGA", 2), ("SAGA-B", 9)], "SAGA"),
        (&[("ART", 1), ("MAIN", 5), ("STK", 9), ("MAINDEMO", 9)], "MAIN"),
        (&[("BIG", 9), ("GAME", 1)], "GAME"),
        (&[("extras/BIG", 9), ("SMALL", 1)], "SMALL"),
    ];
    for (worlds, expected) in cases {
        let members: Vec<_> = worlds
            .iter()
            .map(|&(name, boards)| (format!("{name}.ZZT"), sized(name, boards)))
            .collect();
        sandbox.write(
            "game.zip",
            zip(members.iter().map(|(name, contents)| (name.clone(), &contents[..]))),
        );
        let shown = sandbox.show(&["game.zip"]);
        assert_eq!(shown.line, format!("usual {expected}.ZZT"));
        assert_eq!(
            shown.messages,
            format!("zztbox: playing {expected}.ZZT (one of {} worlds) on usual\n", worlds.len())
        );
    }
    let others = [("zz.zzt", sized("ZZ", 1)), ("ZZT.CFG", b"*zz\r\n".into())];
    assert_eq!(sandbox.show_zip(&others, &[]).line, "usual ZZ.ZZT");
    assert_eq!(sandbox.show_zip(&others, &["--world", "W"]).line, "usual W.ZZT");
}

pub fn zips_of_every_shape_open((): &()) {
    let (sandbox, plain) = (sandbox(), sized("", 1));
    let litter = [
        ("__MACOSX/a/._long name.zzt", vec![0; 999]),
        ("a/.DS_Store", vec![]),
        ("a/b\\Long Name.Zzt", plain.clone()),
    ];
    let methods = [old_zips::SHRINK, old_zips::REDUCE, old_zips::IMPLODE]
        .map(|method| (old_zips::zip(b"OLD.ZZT", method, 0, &plain), "OLD.ZZT"));
    let others = [
        (pack(&litter), "LONGNA~1.ZZT"),
        (
            pack(&[("read.me", vec![]), ("disk1.zip", pack(&[("in/w.zzt", plain.clone())]))]),
            "W.ZZT",
        ),
        (old_zips::zip(b"CAF\x90.ZZT", old_zips::STORE, 0, &plain), "CAFÉ.ZZT"),
    ];
    for (contents, name) in methods.into_iter().chain(others) {
        sandbox.write("download", contents);
        let shown = sandbox.show(&["download"]);
        assert_eq!((shown.line, shown.messages), (format!("usual {name}"), String::new()));
    }
    sandbox.write("unpacked/inner/w.zzt", plain);
    assert_eq!(sandbox.show(&["unpacked"]).line, "usual W.ZZT");
}

pub fn a_games_own_engine_is_used_unless_another_is_named((): &()) {
    let sandbox = sandbox();
    let viewer = exe(0xFFFF, |p| asm! { p; db(&[0x90; 20_000]); exit(0); });
    let members = [("about.exe", viewer), ("bin/hacked.exe", stand_in("own"))];
    let shown = sandbox.show_zip(&members, &[]);
    assert_eq!(
        (&shown.line[..], &shown.messages[..]),
        ("own W.ZZT", "zztbox: playing w.zzt on hacked.exe\n")
    );
    assert_eq!(sandbox.show_zip(&members, &["--engine", "usual"]).line, "usual W.ZZT");

    sandbox.write("room.brd", super_zzt_board());
    sandbox.zztbox(&["run", "room.brd"]).fails(2, &["Super ZZT", "engine get superzzt"]);
    sandbox
        .zztbox(&["run", "room.brd", "--engine", "usual"])
        .fails(2, &["room.brd", "for Super ZZT"]);
}

pub fn fonts_and_palettes_are_found_or_chosen((): &()) {
    let sandbox = sandbox();
    let mut pld = vec![0; 192];
    pld[0] = 63;
    let fonts = [("a.chr", striped_font(8)), ("W.CHR", striped_font(12))];
    let shown = sandbox.show_zip(&fonts, &[]);
    assert_eq!(
        (shown.height, shown.corner, &shown.messages[..]),
        (300, STRIPED, "zztbox: playing w.zzt on usual, font W.CHR\n")
    );
    assert_eq!(sandbox.show_zip(&fonts, &["--font", "a"]).height, 400);
    assert_eq!(sandbox.show_zip(&fonts, &["--font", "none"]).corner, PLAIN);
    for (name, palette) in
        [("x.pld", pld), ("x.pal", [63, 0, 0].repeat(16)), ("x.pal", [255, 0, 0].repeat(16))]
    {
        assert_eq!(sandbox.show_zip(&[(name, palette.clone())], &[]).corner, RED);
        sandbox.write(name, palette);
        assert_eq!(sandbox.show_zip(&[], &["--palette", name]).corner, RED);
    }
    sandbox.zztbox(&["run", "game.zip", "--font", "x.pal"]).fails(2, &["x.pal", "not a font"]);
}

pub fn programs_that_set_the_looks_are_found_by_what_they_do((): &()) {
    let sandbox = sandbox();
    let spinner = ("a.com", vec![0xEB, 0xFE]);
    for (needs, words) in [(None, "after xy.com\n"), (Some(b'i'), "after xy.com -i\n")] {
        let shown = sandbox.show_zip(&[spinner.clone(), ("xy.com", font_program(needs))], &[]);
        assert!(
            shown.corner == STRIPED && shown.height == 350 && shown.messages.ends_with(words),
            "{}",
            shown.messages
        );
    }
    let both = [("f.com", font_program(None)), ("p.com", resident_palette_program())];
    assert_eq!(sandbox.show_zip(&both, &[]).corner, [[170; 3], [255, 0, 0]]);
    assert_eq!(sandbox.show_zip(&both, &["--before", "none"]).corner, PLAIN);
    sandbox.write("My Tool.com", resident_palette_program());
    assert_eq!(sandbox.show_zip(&both, &["--before", "My Tool.com"]).corner, RED);
}

pub fn a_batch_file_says_what_to_run((): &()) {
    let batch =
        "@echo off\r\nrem P is for part 2\r\nsetup\r\nlh .\\F.COM /x >nul\r\nzzt two %1\r\nP\r\n";
    let members = [
        ("two.zzt", sized("TWO", 1)),
        ("go.bat", batch.into()),
        ("setup.exe", b"MZ".into()),
        ("f.com", font_program(Some(b'x'))),
        ("p.com", resident_palette_program()),
    ];
    let shown = sandbox().show_zip(&members, &[]);
    assert_eq!((&shown.line[..], shown.corner), ("usual TWO.ZZT", STRIPED));
}

pub fn a_settings_file_overrides_and_the_command_line_overrides_that((): &()) {
    let sandbox = sandbox();
    sandbox.write("w.zzt", sized("W", 1));
    sandbox.write("tall.chr", striped_font(16));
    sandbox.write("w.chr", striped_font(12));
    sandbox.write("w.toml", "\u{FEFF}font = \"tall.chr\"\r\n[pc]\r\nmemory = 640\r\nspeed = 3\r\n");
    assert_eq!(
        [sandbox.show(&["w.zzt"]).height, sandbox.show(&["w.zzt", "--font", "w.chr"]).height],
        [400, 300]
    );
    sandbox.write("../private.chr", striped_font(8));
    for (settings, cause) in [
        ("\nfnot = 1", "line 2: unknown field `fnot`"),
        ("font = tall.chr", "line 1"),
        ("font = '../private.chr'", "not among the game's files"),
        ("palette = '../private.chr'", "not among the game's files"),
        ("before = ['../private.chr x']", "not among the game's files"),
        ("before = ['none x']", "not among the game's files"),
        ("[pc]\nmemory = 9", "64 to 736"),
    ] {
        sandbox.write("w.toml", settings);
        sandbox.zztbox(&["run", "w.zzt"]).fails(2, &["w.toml", cause]);
    }
}

pub fn the_saves_folder_follows_the_contents((): &()) {
    let sandbox = Sandbox::new();
    sandbox.write("a.zip", pack(&[("W.ZZT", sized("W", 1))]));
    sandbox.write(
        "moved/b.zip",
        pack(&[("again/w.zzt", sized("W", 1)), ("again/file_id.diz", vec![])]),
    );
    sandbox.write("c.zip", pack(&[("W.ZZT", sized("W", 2))]));
    sandbox.write("moved/w.zzt", sized("W", 1));
    let [a, b, c, loose] = ["a.zip", "moved/b.zip", "c.zip", "moved/w.zzt"]
        .map(|game| sandbox.zztbox(&["saves", game]).success());
    assert!(
        a == b && a != c && a.contains("/home/games/w-") && loose.ends_with("/folder/moved\n"),
        "{a}{b}{c}{loose}"
    );
}

pub fn bad_zips_are_refused((): &()) {
    let (sandbox, plain) = (sandbox(), sized("W", 1));
    let named = |name: &[u8], flags| old_zips::zip(name, old_zips::STORE, flags, &plain);
    let mut linking = zip::ZipWriter::new(Cursor::new(Vec::new()));
    linking.add_symlink("w.zzt", "../../secret", zip::write::SimpleFileOptions::default()).unwrap();
    let mut damaged = named(b"W.ZZT", 0);
    damaged[99] ^= 1;
    let half = pack(&[("zeros", vec![0; 40 << 20])]);
    let cases = [
        (named(b"../W.ZZT", 0), "../W.ZZT leads out"),
        (named(b"/etc/W.ZZT", 0), "leads out"),
        (named(b"C:\\W.ZZT", 0), "leads out"),
        (named(b"W.ZZT", 1), "W.ZZT is encrypted"),
        (linking.finish().unwrap().into_inner(), "is a link that leads out"),
        (damaged, "W.ZZT is damaged"),
        (old_zips::zip(b"W.ZZT", old_zips::BZIP2, 0, &plain), "unusual method"),
        (named(b"W.ZZT", 0)[..200].into(), "as a zip"),
        (pack(&[("a.zip", half.clone()), ("b.zip", half)]), "limit of 64 MB"),
        (
            (0..3).fold(named(b"W.ZZT", 0), |inner, _| pack(&[("in.zip", inner)])),
            "nested too deeply",
        ),
        (zip((0..10_001).map(|number| (number.to_string(), &b""[..]))), "limit of 10000 members"),
        (pack(&[("notes.txt", vec![])]), "holds no world"),
        (pack(&[("fake.zzt", b"hello".repeat(200))]), "fake.zzt: not a world"),
    ];
    for (contents, cause) in cases {
        sandbox.write("bad.zip", contents);
        sandbox.zztbox(&["run", "bad.zip"]).fails(2, &["bad.zip", cause]);
    }
}
