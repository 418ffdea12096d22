//! The commands that need no window, run as a user runs them.

mod capture;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod engines;
mod exec;
mod old_zips;
mod opening;
mod recordings;
mod run;
mod terminal;
mod traces;
mod worlds;

use std::process::{Command, ExitCode};

use common::{Sandbox, ZZTBOX};
use zztbox_conformance::named;
use zztbox_conformance::suite::{self, Suite};

fn main() -> ExitCode {
    let mut suite = Suite::default();
    suite.add(
        Ok(()),
        named![
            engines::an_engine_is_added_listed_and_removed,
            engines::a_named_program_takes_only_its_own_files,
            engines::bad_engines_are_refused,
            engines::bad_downloads_install_nothing,
            exec::output_and_the_last_status_come_back,
            exec::standard_input_is_typed,
            exec::a_program_that_waits_for_ever_is_ended,
            exec::files_are_found_in_any_case_and_by_short_names,
            exec::a_half_written_file_replaces_nothing,
            exec::what_is_printed_becomes_a_text_file,
            exec::bad_programs_are_refused,
            exec::the_screen_is_written_in_each_format,
            opening::the_likely_first_world_is_chosen,
            opening::zips_of_every_shape_open,
            opening::a_games_own_engine_is_used_unless_another_is_named,
            opening::fonts_and_palettes_are_found_or_chosen,
            opening::programs_that_set_the_looks_are_found_by_what_they_do,
            opening::a_batch_file_says_what_to_run,
            opening::a_settings_file_overrides_and_the_command_line_overrides_that,
            opening::the_saves_folder_follows_the_contents,
            opening::bad_zips_are_refused,
            run::bad_worlds_and_scripts_are_refused,
            terminal::a_wrong_setting_names_its_line_and_is_left_alone,
        ],
    );
    #[cfg(unix)]
    suite.add(
        Ok(()),
        named![exec::no_link_leads_out_of_the_drive, exec::closed_folders_are_refused],
    );
    suite.add(
        suite::zzt(),
        named![
            engines::a_download_is_checked_and_installed,
            engines::zzt_needs_its_data_file,
            run::a_run_repeats_exactly_and_changes_no_file,
            run::a_step_that_fails_is_a_finding,
            run::settings_with_unix_line_ends_are_understood,
            traces::the_state_shows_the_koopo_bug,
            traces::a_seed_and_lockstep_make_machines_agree,
            traces::a_trace_has_keys_and_changes,
            traces::a_trace_drives_an_engine_and_is_compared,
            traces::bad_traces_name_the_line_and_the_cause,
            compare::a_difference_is_told_in_words_and_on_a_page,
            compare::an_engine_agrees_with_itself_on_any_machine,
            compare::two_engines_that_fail_alike_do_not_differ,
            compare::an_unrecognised_engine_falls_back_or_takes_hints,
            check::crashes_are_explained_and_run_says_the_same,
            check::koopo_damage_is_named_only_when_it_happens,
            check::limits_are_reported_near_and_past,
            check::a_world_too_large_for_dos_or_for_anything_is_told_apart,
            check::no_board_is_passed_unseen,
            check::a_hang_is_reported,
            check::a_fork_sees_which_behaviours_it_keeps,
            recordings::a_recording_verifies_with_its_splits_and_changes_no_file,
            recordings::an_option_that_lacks_its_file_does_not_replace_the_world,
            recordings::a_cut_or_changed_recording_and_a_missing_engine_are_explained,
            capture::pictures_are_cropped_scaled_and_stretched,
            capture::a_render_that_cannot_finish_leaves_no_file,
        ],
    );
    suite.add(
        capture::ffmpeg().and(suite::zzt()),
        named![
            capture::a_videos_picture_and_sound_agree_within_a_frame,
            capture::a_video_keeps_its_colours_at_any_scale,
            capture::the_reels_video_has_the_frames_and_the_sound_of_its_gif_and_wav
        ],
    );
    suite.add(
        terminal::tmux().and(suite::zzt()),
        named![
            terminal::without_a_display_it_plays_in_the_terminals_colours,
            terminal::only_changes_are_sent,
            terminal::a_key_is_held_until_the_terminal_tells_its_release,
            terminal::the_terminal_is_restored_after_a_signal_and_a_small_one_is_told,
            terminal::play_goes_on_after_a_shell_has_had_the_terminal,
            terminal::a_load_ends_a_capture_and_no_recording_is_replaced,
            terminal::a_killed_run_leaves_a_recording_that_verifies,
            terminal::states_outlive_the_process_and_their_caches,
            terminal::a_state_loads_on_the_games_own_engine_with_none_installed,
            terminal::a_replay_is_sought_and_taken_over_and_saves_elsewhere,
            terminal::an_edit_is_reloaded_on_the_same_board_and_inspected,
            terminal::the_menu_changes_only_its_own_lines_of_the_settings,
            terminal::zetas_flags_and_folders_work
        ],
    );
    suite.add(
        suite::zzt(),
        compare::CHANGES.map(|change| {
            let name = format!("compare::explore_finds_{}", change.name);
            (name, move |engine: &_| change.is_found_and_named(engine))
        }),
    );
    suite.add(
        suite::zzt_with_town(),
        named![
            compare::the_official_worlds_show_no_difference,
            check::the_official_worlds_raise_no_alarm
        ],
    );
    suite.add(
        suite::zzt().and_then(|zzt| Ok((zzt, suite::weave()?))),
        named![
            compare::weave_differs_field_by_field,
            capture::a_gif_and_a_wav_last_as_long_as_the_emulated_time
        ],
    );
    suite.add(
        suite::with_world(suite::super_zzt(), "MONSTER.SZT"),
        named![compare::a_changed_super_zzt_is_caught],
    );
    suite.run()
}

/// It gives red, green and blue.
fn png_reader(file: Vec<u8>) -> png::Reader<std::io::Cursor<Vec<u8>>> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.read_info().unwrap()
}

struct Outcome {
    status: i32,
    output: String,
    messages: String,
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let result = command.output().unwrap();
        let [output, messages] =
            [result.stdout, result.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: result.status.code().unwrap(), output, messages }
    }

    #[track_caller]
    fn success(self) -> String {
        assert_eq!((self.status, &self.messages[..]), (0, ""));
        self.output
    }

    /// One line with each of these in it.
    #[track_caller]
    fn fails(&self, status: i32, words: &[&str]) {
        let is_clear = self.messages.lines().count() == 1
            && words.iter().all(|word| self.messages.contains(word));
        assert!(self.status == status && is_clear, "status {}: {}", self.status, self.messages);
    }
}

impl Sandbox {
    fn zztbox(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(ZZTBOX, arguments))
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
