//! Writing the command that shows a finding again.

use zztbox_game::opening::Start;

use crate::cli::GameOptions;

/// `words` are the subcommand and its own arguments.
pub fn repeat(
    mut words: Vec<String>,
    options: &GameOptions,
    start: Option<Start>,
    script: &str,
) -> String {
    let board = start.map(|start| start.board).or(options.board);
    let as_title = start.map_or(options.as_title, |start| start.as_title);
    let given = [
        ("board", board.map(|board| board.to_string())),
        ("seed", options.seed.map(|seed| seed.to_string())),
        ("layout", options.layout.as_ref().map(|path| path.display().to_string())),
    ];
    for (name, value) in options.settings.given().into_iter().chain(options.pc.given()).chain(given)
    {
        words.extend(option(name, value));
    }
    words.extend(as_title.then(|| "--as-title".into()));
    words.extend(option("do", Some(script.into())));
    let words = ["zztbox"].into_iter().chain(words.iter().map(String::as_str));
    shlex::try_join(words).expect("an argument holds no NUL")
}

pub fn option(name: &str, value: Option<String>) -> Vec<String> {
    value.map(|value| vec![format!("--{name}"), value]).unwrap_or_default()
}
