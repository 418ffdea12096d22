//! The genuine ZZT 3.2 on the machine.

mod controllers;
mod examples;
mod harness;
mod keyboard;
mod limits;
mod opening;
mod other_engines;
mod playing;
mod recordings;
mod reel;
mod sound;
mod timing;

use zztbox_conformance::named;
use zztbox_conformance::suite::{self, Suite};
use zztbox_lab::behaviours::{self, Bench, Outcome};
use zztbox_roms::{Engine, Store};

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    suite.add(
        Ok(()),
        named![
            recordings::every_kind_of_input_comes_back_and_nothing_unseen_is_kept,
            recordings::a_recording_cut_anywhere_plays_as_far_as_it_goes,
            recordings::a_bad_recording_names_the_cause,
        ],
    );
    let fixture = |name: &'static str| {
        (format!("recordings::fixture_{name}"), move |(): &()| recordings::replay_fixture(name))
    };
    suite.add(Ok(()), [fixture("stir")]);
    suite.add(suite::zzt().map(drop), ["koopo-modern", "reel-dos", "saving-xt"].map(fixture));
    suite.add(suite::installed("superzzt-reconstruction").map(drop), [fixture("super-dos")]);
    suite.add(
        suite::zzt(),
        named![
            controllers::the_joystick_is_calibrated_and_moves_and_shoots,
            controllers::the_right_button_keeps_the_player_going_and_the_left_shoots,
            controllers::what_was_held_is_let_go_after_a_rewind,
            controllers::a_state_keeps_its_controller_with_or_without_its_cache,
            controllers::a_step_and_a_pause_can_share_a_tick,
            recordings::any_moment_is_reached_alike_from_anywhere,
            recordings::a_state_in_a_scroll_and_a_note_loads_with_or_without_its_cache,
            recordings::after_a_rewind_newer_saves_and_scores_are_kept,
            reel::every_frame_is_on_its_cycle_for_any_seed,
            examples::the_bot_collects_and_the_port_finds_its_difference,
            keyboard::a_burst_of_keys_loses_and_doubles_none,
            keyboard::a_held_key_moves_each_cycle_and_stops_at_once,
            keyboard::a_quick_shift_and_arrow_always_shoots,
            keyboard::shift_does_not_outlast_the_focus,
            keyboard::an_arrow_that_is_still_held_takes_over,
            keyboard::no_key_is_lost_while_paused,
            playing::a_game_is_saved_and_restored,
            playing::a_high_score_is_kept,
            playing::the_editor_saves_a_world_that_plays,
            playing::a_printed_window_reaches_the_printer,
            playing::every_machine_reaches_play,
            limits::the_heap_is_that_of_zeta_or_of_ms_dos,
            limits::a_large_world_loads_only_where_there_is_room,
            limits::a_crowded_folder_does_not_overflow_the_list,
            opening::a_renamed_world_can_be_played_twice,
            opening::long_names_are_listed_and_play,
            opening::a_saved_game_is_restored_straight_away,
            opening::a_board_file_plays,
            opening::a_game_starts_on_any_board,
            opening::a_damaged_world_is_handed_over_as_it_is,
            opening::a_font_beside_the_world_outlasts_the_mode_set,
            sound::a_note_has_the_pitch_of_its_divisor,
            sound::a_drum_step_lasts_a_millisecond,
            sound::each_footstep_is_one_click,
            sound::footsteps_can_be_left_out_and_drums_stay,
            timing::there_are_nine_point_one_cycles_a_second,
            timing::a_delay_of_25_lasts_25_milliseconds,
            timing::a_wait_counts_cycles_while_paused,
            timing::flatout_gives_the_agreed_screens,
            timing::speed_ups_change_nothing,
        ],
    );
    suite.add(
        suite::zzt(),
        behaviours::all().map(|claim| {
            let test = move |engine: &Engine| {
                let bench = Bench::new(engine.default_name(), Store::in_data_folder().unwrap());
                assert_eq!(claim.try_on(&bench.unwrap()), Outcome::Kept, "{}", claim.text);
            };
            (format!("behaviours::{}", claim.name), test)
        }),
    );
    suite.add(
        suite::super_zzt(),
        named![
            other_engines::super_zzt_scrolls_saves_and_restores,
            other_engines::super_zzt_has_its_menu_and_editor
        ],
    );
    suite.add(
        suite::with_world(suite::super_zzt(), "MONSTER.SZT"),
        named![timing::flatout_gives_the_agreed_screen_of_super_zzt],
    );
    suite.add(
        suite::weave(),
        named![
            other_engines::weave_keeps_time_and_its_own_looks,
            other_engines::weave_holds_a_world_too_big_for_640_kb
        ],
    );
    suite.run()
}
