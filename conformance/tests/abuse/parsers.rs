//! Each kind of file that users bring, damaged, and then used as far as it is accepted.

use std::io::Cursor;

use zztbox_game::host::Sampler;
use zztbox_game::opening::{Choices, Plan, Source};
use zztbox_game::script::{self, Action, Player};
use zztbox_game::*;
use zztbox_lab::compare::{engine_with_trace, trace_with_trace};
use zztbox_lab::trace;
use zztbox_lab::world::{Board, Stat, super_zzt_board, world};
use zztbox_roms::Engine;
use zztbox_roms::archive::{self, Member};
use zztbox_roms::catalogue::Family;

use crate::guests::{self, any_pc, look_and_listen};
use crate::{Dice, fuzz};

const SCRIPT: &str = "play; left 3; shoot up 2 # note\nkey ctrl+s; key shift+f1\ntype \"a;\"\"b\"\n\
    wait 20; wait 2.5s; wait 250ms\nuntil board 2; until text \"Over\"; until silence\nshot a.png\n";
const LAYOUT: &str = "data = 0x156D\nstats = 0x31D3\nstat_size = 33\nstat_code = 17\ntiles = 9405\n\
    column_size = 54\nstat_count = 12753\nboard = 17873\ntick = 19000\nseed = 1132\nsound_queue = 300\n\
    boundary = 0B40:4300\nentry = 0B40:4000\nhalt = 1400:0010\n";
const MAP: &str = " Start  Stop   Length Name\n  Address Publics by Value\n 0B40:0010 BOARDOPEN\n\
    1565:0468 RANDSEED\n 1565:2486 BOARD\n 1565:45BE WORLD\n 1565:4A00 CURRENTTICK\n\
    Line numbers for GAME(GAME.PAS) segment GAME\n 10 0B40:0010 20 0B40:0400\n";

fn board() -> Board {
    let object = Stat::object(2, 14, "@Name\n#play cde\n#bind x\n:touch\n#send y:z\n#end\n");
    let board = Board::with_player((9, 9)).with((10, 9), object);
    board.with((5, 5), Stat::duplicator(0, 8)).with((8, 9), Stat::passage(1))
}

pub fn small_world() -> Vec<u8> {
    world("SMALL", &[board(), board()])
}

pub fn plan(engine: &Engine, files: &[(&str, &[u8])], choices: &Choices) -> Option<Plan> {
    let members = files.iter().map(|&(name, contents)| Member::new(name, contents.into()));
    let source = Source::of_members("game.zip".as_ref(), members.collect());
    Plan::new(&source, choices, &vec![engine.clone()]).ok()
}

/// Reads all that the probe can at each cycle.
fn play(plan: &Plan, config: &Config, dice: &mut Dice) {
    let mut game = plan.start(config);
    let mut sampler = Sampler::default();
    sampler.restart(&mut game);
    let mut writer = None;
    for _ in 0..200 {
        let is_ready = writer.is_some();
        let patience = config.instruction_time * if is_ready { 15_000_000 } else { 100_000_000 };
        match game.run(game.machine().now() + patience) {
            Event::Rest(_) if !is_ready => {
                writer = Some(trace::Writer::new(&mut game, Vec::new()));
                "p\n64".chars().filter_map(Stroke::typing).for_each(|key| game.keys.tap(key));
                game.keys.tap(Stroke::of(Key::RIGHT));
            }
            Event::Rest(rest) => {
                writer.iter_mut().for_each(|to| to.write(&mut game, rest).unwrap())
            }
            Event::Ended(Ok(ending)) => {
                return drop(game.fault_behind(ending).map(|it| it.to_string()));
            }
            Event::TimeReached | Event::Ended(_) | Event::RanWild(_) => break,
            _ => {}
        }
        if is_ready && dice.one_in(12) {
            break;
        }
    }
    _ = (game.glance(), game.fault_behind_hang().to_string());
    _ = trace::write_state(&game, Vec::new());
    look_and_listen(&mut game, &mut sampler, dice);
}

fn usual_pc() -> Config {
    Config::new(Profile::Modern, FONTS)
}

pub fn executables((): &()) {
    let program = zztbox_guest::exe(16, |p| {
        p.data(&[7; 600]);
        p.exit(0).unwrap();
    });
    fuzz(300, |dice| guests::run("TEST.EXE", &dice.damage(&program), dice));
}

pub fn worlds(engine: &Engine) {
    let originals = [
        ("A.ZZT", small_world()),
        ("A.SAV", small_world()),
        ("A.BRD", board().encode()),
        ("A.BRD", super_zzt_board()),
    ];
    fuzz(40, |dice| {
        let (name, original) = dice.pick(&originals);
        let board = dice.one_in(3).then(|| dice.below(3) as u16);
        let choices = Choices { board, as_title: dice.one_in(2), ..Choices::default() };
        let plan = plan(engine, &[(name, &dice.damage(&original))], &choices);
        plan.inspect(|plan| _ = plan.board_sizes())
            .map(|plan| play(&plan, &usual_pc(), dice))
            .is_some()
    });
}

pub fn fonts(engine: &Engine) {
    let world = small_world();
    fuzz(30, |dice| {
        let mut file = |sizes: &[usize]| {
            let size = dice.pick(sizes) + usize::from(dice.one_in(8));
            dice.bytes(size)
        };
        let font = file(&Vec::from_iter((0..18).map(|lines| 256 * lines)));
        let (palette, extension) = (file(&[0, 47, 48, 192, 768]), dice.pick(&["A.PAL", "A.PLD"]));
        let batch = dice.garble("@echo off\ncall font -i\nzzt.exe a /t\n");
        let files = [
            ("A.ZZT", &world[..]),
            ("A.CHR", &font),
            (extension, &palette),
            ("A.BAT", batch.as_bytes()),
        ];
        let choices = Choices { font: dice.one_in(2).then(|| "A".into()), ..Choices::default() };
        plan(engine, &files, &choices).map(|plan| play(&plan, &any_pc(dice), dice)).is_some()
    });
}

pub fn layouts(engine: &Engine) {
    let world = small_world();
    fuzz(30, |dice| {
        let original = dice.pick(&[LAYOUT, LAYOUT, MAP]);
        let text = dice.garble(original);
        let some = String::from_iter(
            text.split_inclusive('\n').filter(|_| original == MAP || dice.one_in(3)),
        );
        let choices = Choices { layout: Some((some, "layout".into())), ..Choices::default() };
        plan(engine, &[("A.ZZT", &world)], &choices)
            .map(|plan| play(&plan, &usual_pc(), dice))
            .is_some()
    });
}

pub fn zips((): &()) {
    let inner = archive::pack(&[Member::new("deep/B.ZZT", small_world())]).unwrap();
    let members =
        [("a/Long name.zzt", small_world()), ("a/in.zip", inner), ("a/A.EXE", b"MZ".into())];
    let zip = archive::pack(&members.map(|(name, contents)| Member::new(name, contents))).unwrap();
    fuzz(2000, |dice| {
        let mut damaged = zip.clone();
        // The directory is at the end.
        let kept = dice.pick(&[0, zip.len() - 200]);
        damaged.splice(kept.., dice.damage(&zip[kept..]));
        let Ok(members) = archive::unpack(Cursor::new(damaged)) else { return false };
        assert!(members.iter().flat_map(|member| &member.path).all(|part| part != ".."));
        _ = Engine::from_members(&members);
        let source = Source::of_members("game.zip".as_ref(), members);
        assert!(Plan::new(&source, &Choices::default(), &Vec::new()).is_err());
        true
    });
}

pub fn scripts((): &()) {
    fuzz(5000, |dice| {
        let text = match dice.one_in(3) {
            true => String::from_utf8_lossy(&dice.damage(SCRIPT.as_bytes())).into_owned(),
            false => dice.garble(SCRIPT),
        };
        _ = clock::parse(text.split_whitespace().nth(dice.below(30)).unwrap_or_default());
        let steps = script::parse(&text).map_err(|error| error.to_string());
        for step in steps.iter().flatten() {
            let again = script::parse(&format!("{}\n#", step.text)).unwrap();
            assert_eq!(Vec::from_iter(again.iter().map(|step| &step.action)), [&step.action]);
            if let Action::Press { stroke, .. } = step.action {
                assert!(
                    script::parse(&script::write(&[Some(stroke)], Family::Zzt)).is_ok(),
                    "{stroke}"
                );
            }
        }
        steps.is_ok()
    });
}

pub fn traces(engine: &Engine) {
    let plan = plan(engine, &[("A.ZZT", &small_world())], &Choices::default()).unwrap();
    let rules = Rules { seed: Some(1), lockstep: true, ..Rules::default() };
    let mut game = plan.start_under(rules, &usual_pc());
    let mut player = Player::start(&mut game, drop).unwrap();
    let mut writer = trace::Writer::new(player.game, Vec::new());
    for key in ["p", "up", "space", "left", "shift+down", "t", "right", "down"] {
        let rest = player.turn(key.parse().ok()).unwrap();
        writer.write(player.game, rest).unwrap();
    }
    let original = String::from_utf8(writer.finish()).unwrap();
    // Tiles would draw nearly all the damage.
    let brief = original.replacen("\"tiles\":[", "\"_\":[", 1);
    let brief = brief.split_once("\"_\":[").map(|(start, rest)| {
        format!("{start}\"tiles\":[[1,1,0,0]]{}", rest.split_once("]]").unwrap().1)
    });
    let originals = [original, brief.clone().unwrap(), brief.unwrap()];
    fuzz(200, |dice| {
        let read =
            |text: &str| trace::Reader::new("trace".into(), Box::new(Cursor::new(text.to_owned())));
        let original = dice.pick(&originals);
        let Ok(damaged) = read(&dice.garble(&original)) else { return false };
        match dice.one_in(8) {
            true => engine_with_trace((&plan, &usual_pc()), damaged, None, 1, Vec::new()),
            false => trace_with_trace([damaged, read(&original).unwrap()], Family::Zzt, Vec::new()),
        }
        .is_ok()
    });
}
