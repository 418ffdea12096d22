//! Notes, drums and footsteps.

use zztbox_devices::signal::Wave;
use zztbox_devices::speaker::Change;
use zztbox_devices::{PIT_HZ, Synth, Time};
use zztbox_dos::Profile;
use zztbox_roms::Engine;

use crate::harness::{Session, board_with_code, config, empty_board, millis};

const RATE: f64 = 48_000.0;

/// What the speaker does while the steps run.
fn listen(session: &mut Session, steps: &str) -> (Vec<Change>, Vec<i16>) {
    let (mut synth, mut samples) = (Synth::new(RATE, session.now()), Vec::new());
    session.game.take_sound();
    session.script(steps);
    let changes = session.game.take_sound();
    synth.render(&changes, session.now(), &mut samples);
    (changes, samples)
}

fn play(engine: &Engine, profile: Profile, music: &str) -> (Vec<Change>, Vec<i16>) {
    let mut session = Session::new(
        engine,
        &config(profile),
        &[board_with_code(&format!("#play {music}\n#end\n"))],
    );
    listen(&mut session, "play; right; wait 1; until silence")
}

/// The divisor that a change has just loaded.
fn divisor(change: &Change) -> Option<i64> {
    match change.signal.then? {
        (_, Wave::Periodic { period, .. }) => Some(period),
        _ => None,
    }
}

pub fn a_note_has_the_pitch_of_its_divisor(engine: &Engine) {
    // ZZT's A is 430 Hz.
    for (music, expected_divisor) in
        [("wa", 1_193_181 / 430), ("--wc", 1_193_181 / 64), ("+++wc", 1_193_181 / 2048)]
    {
        let (changes, samples) = play(engine, Profile::Modern, music);
        assert_eq!(changes.iter().filter_map(divisor).next_back(), Some(expected_divisor));
        // A rise is a jump upwards, well clear of the ripple beside each edge.
        let rises: Vec<_> = (1..samples.len())
            .filter(|&index| samples[index - 1] < 2000 && samples[index] >= 2000)
            .collect();
        let mut rises: Vec<_> = rises[rises.len() / 4..].into();
        rises.dedup_by(|next, kept| {
            (*next - *kept) as f64 <= RATE * expected_divisor as f64 / PIT_HZ as f64 * 0.75
        });
        let measured = (rises.len() - 1) as f64 * RATE / (rises[rises.len() - 1] - rises[0]) as f64;
        let expected = PIT_HZ as f64 / expected_divisor as f64;
        println!("divisor {expected_divisor}: {expected:.3} Hz, measured {measured:.3} Hz");
        assert!((measured / expected - 1.0).abs() < 0.0005);
    }
}

pub fn a_drum_step_lasts_a_millisecond(engine: &Engine) {
    for profile in [Profile::Modern, Profile::Dos] {
        let (changes, _) = play(engine, profile, "1");
        let mut loads: Vec<_> =
            changes.iter().filter_map(|change| Some((divisor(change)?, change.clock))).collect();
        loads.dedup_by_key(|&mut (divisor, _)| divisor);
        let steps: Vec<_> = loads[loads.len() - 14..]
            .array_windows()
            .map(|[a, b]| millis(Time::from_clock(b.1 - a.1)))
            .collect();
        println!("{profile:?}: drum steps of {steps:.3?} ms");
        assert!(steps.iter().all(|step| (0.9..1.1).contains(step)));
    }
}

pub fn each_footstep_is_one_click(engine: &Engine) {
    let (_, samples) = listen(&mut Session::playing(engine, empty_board()), "left 5; wait 2");
    let loud: Vec<_> = (0..samples.len()).filter(|&index| samples[index].abs() > 500).collect();
    let clicks: Vec<_> = loud.chunk_by(|a, b| b - a < 100).collect();
    assert_eq!(clicks.len(), 5);
    assert!(clicks.iter().all(|click| click[click.len() - 1] - click[0] < 10), "{clicks:?}");
}

pub fn footsteps_can_be_left_out_and_drums_stay(engine: &Engine) {
    let tones = |mut changes: Vec<Change>| {
        let before = changes.iter().filter_map(divisor).count();
        zztbox_devices::remove_footsteps(&mut changes);
        (before, changes.iter().filter_map(divisor).count())
    };
    let (steps, left) =
        tones(listen(&mut Session::playing(engine, empty_board()), "left 5; wait 2").0);
    assert!(steps >= 5 && left == 0);
    let (drums, left) = tones(play(engine, Profile::Modern, "0124").0);
    assert!(left > 30 && drums - left <= steps / 5, "{drums} {left}");
}
