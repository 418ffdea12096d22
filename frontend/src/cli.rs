//! The command line.

use std::path::PathBuf;

use clap::{ArgAction, Args, Parser, Subcommand, ValueEnum};
use zztbox_devices::Time;
use zztbox_game::clock;
use zztbox_game::pc::Machine;
use zztbox_lab::field::Named;
use zztbox_roms::catalogue;

use crate::capture::Framing;
use crate::screen_file::ScreenFile;
use crate::settings::{PcSettings, Settings};
use crate::zeta::Zeta;

/// Runs the original ZZT.EXE on an emulated PC.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
#[command(disable_version_flag = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Print the version
    #[arg(long, action = ArgAction::Version, display_order = 1000)]
    version: (),
    #[command(flatten)]
    pub play: Play,
}

const EXAMPLES: &str = "\
Examples:
  zztbox game.zip                                   Play; F11 opens the menu, which lists the keys
  zztbox --terminal TOWN.ZZT                        Play in this terminal
  zztbox --watch --play MINE.ZZT                    Reload a world whenever its editor saves it
  zztbox run TOWN.ZZT --do 'play; up 4' --screen -  Play a script, and print the screen
  zztbox replay run.zrec --verify                   Check a recording, and print its splits
  zztbox render run.zrec -o run.mp4                 Film it
  zztbox shot TOWN.ZZT --all-boards -o boards       Draw every board
  zztbox export-web game.zip -o site                Publish a game or a recording
  zztbox compare TOWN.ZZT zzt FORK.EXE --explore    Find where a fork departs from ZZT";

#[derive(Subcommand)]
pub enum Command {
    /// Install, download, list or remove engines
    #[command(subcommand)]
    Engine(EngineCommand),
    /// Run DOS command lines without a window, with the current folder as drive C
    Exec(Exec),
    /// Play a script without a window, as fast as possible, changing no file of the game's
    Run(Box<Run>),
    /// Show a recording, or check it with --verify
    Replay(Box<Replay>),
    /// Make a video, a GIF or a sound file of a recording or a script
    Render(Box<Render>),
    /// Have the engine draw a board, or all of them
    Shot(Box<Shot>),
    /// Write a web site that plays a game or a recording
    ExportWeb(Box<ExportWeb>),
    /// Find the first cycle at which two engines, or their traces, differ
    Compare(Box<Compare>),
    /// Run every board of every world, and report crashes, hangs and limits
    Check(Box<Check>),
    /// Show which of ZZT's known behaviours and bugs an engine has
    Behaviours(Behaviours),
    /// Print the folder that a game's saves, scores and edits go to
    Saves {
        /// [default: the engine's own worlds]
        game: Option<PathBuf>,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Write the man pages and the icon
    #[command(hide = true)]
    PackageFiles { folder: PathBuf },
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub game: GameChoice,
    /// Keep the recording of this run in a file
    #[arg(long, value_name = "FILE.zrec")]
    pub record: Option<PathBuf>,
    /// Go on from where this game was last left
    #[arg(long)]
    pub resume: bool,
    /// Go past the title screen
    #[arg(long)]
    pub play: bool,
    /// Start again on the same board whenever the world's file changes
    #[arg(long, requires = "path")]
    pub watch: bool,
    #[command(flatten)]
    pub display: Display,
    #[command(flatten)]
    pub museum: Museum,
    #[command(flatten)]
    pub zeta: Zeta,
}

#[derive(Args, Clone)]
pub struct Display {
    /// Use this terminal instead of a window
    #[arg(long, conflicts_with = "fullscreen")]
    pub terminal: bool,
    /// From 0 to 100, for this run
    #[arg(short = 'V', long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=100))]
    pub volume: Option<u16>,
    /// Start in full screen
    #[arg(long)]
    pub fullscreen: bool,
    /// How to draw the window
    #[arg(long, value_enum, default_value_t, env = "ZZTBOX_RENDERER")]
    pub renderer: Renderer,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Renderer {
    /// The GPU if there is one
    #[default]
    Auto,
    Gpu,
    Software,
}

#[derive(Subcommand)]
pub enum EngineCommand {
    /// Install an engine from its EXE, a folder or a zip
    Add {
        path: PathBuf,
        /// What to call it [default: its name in the catalogue, or its file's]
        #[arg(long)]
        name: Option<String>,
    },
    /// Download an engine from the Museum of ZZT
    Get {
        #[arg(default_value = catalogue::DEFAULT)]
        name: String,
        #[command(flatten)]
        museum: Museum,
    },
    /// Show the installed engines
    List,
    /// Remove an engine; saved games stay
    Remove { name: String },
}

#[derive(Args)]
pub struct Exec {
    /// A program and its arguments, in quotes, such as "ZZT.EXE TOWN"
    #[arg(required = true, value_name = "COMMAND")]
    pub commands: Vec<String>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub pc: PcSettings,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub game: GameChoice,
    #[command(flatten)]
    pub script: Script,
    /// Let the clock run only while the engine waits for its next cycle, as `compare` does
    #[arg(long)]
    pub lockstep: bool,
    /// Write a recording of the run
    #[arg(long, value_name = "FILE.zrec", conflicts_with = "lockstep")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub output: GameOutput,
}

#[derive(Args)]
pub struct GameOutput {
    #[command(flatten)]
    pub screens: Output,
    /// Write the game's last state as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    /// Write each cycle's input and changes as JSON Lines; - is standard output
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_arg("screen", |screen| screen.requires("verify")))]
#[command(mut_arg("state", |state| state.requires("verify")))]
#[command(mut_arg("trace", |trace| trace.requires("verify")))]
pub struct Replay {
    /// A recording or a state
    #[arg(value_name = "FILE.zrec")]
    pub file: PathBuf,
    /// Check it without a window, and print its length, boards, score and checksum
    #[arg(long)]
    pub verify: bool,
    /// Print that as JSON
    #[arg(long, requires = "verify")]
    pub json: bool,
    #[command(flatten)]
    pub output: GameOutput,
    #[command(flatten)]
    pub display: Display,
}

#[derive(Args)]
pub struct Render {
    /// A recording; or a world, a saved game, a board, a folder or a zip, with --do
    pub input: PathBuf,
    /// An .mp4, .webm, .mkv (lossless), .gif or .wav file
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Start at this time, such as 90 or 1:30
    #[arg(long, value_name = "TIME", value_parser = clock::parse)]
    pub from: Option<Time>,
    /// End at this time
    #[arg(long, value_name = "TIME", value_parser = clock::parse)]
    pub to: Option<Time>,
    /// A video's frames a second
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=240))]
    pub fps: u64,
    #[command(flatten)]
    pub framing: Framing,
    #[command(flatten)]
    pub script: Script,
    #[command(flatten)]
    pub options: GameOptions,
}

#[derive(Args)]
#[command(mut_arg("board", |board| board.help("The board to draw [default: the title screen]")))]
pub struct Shot {
    /// A world, a saved game, a board, a folder or a zip
    pub game: PathBuf,
    /// A .png, .txt, .ans or .bin file, or - for text; with --all-boards, a folder
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Draw every board, as 000.png and so on; of several worlds, each has a folder
    #[arg(long, conflicts_with = "board")]
    pub all_boards: bool,
    /// What those files are
    #[arg(long, default_value = "png", value_parser = ["png", "txt", "ans", "bin"], requires = "all_boards")]
    pub format: String,
    #[command(flatten)]
    pub framing: Framing,
    #[command(flatten)]
    pub options: GameOptions,
}

#[derive(Args)]
#[command(mut_arg("layout", |layout| layout.hide(true).conflicts_with("game")))]
pub struct ExportWeb {
    /// A world, a saved game, a board, a folder, a zip or a recording
    pub game: PathBuf,
    /// A new or empty folder, or an earlier export
    #[arg(short, long, value_name = "FOLDER")]
    pub output: PathBuf,
    /// The page's title [default: the file's name]
    #[arg(long)]
    pub title: Option<String>,
    /// The folder that `scripts/web` built [default: the installed one]
    #[arg(long, value_name = "FOLDER", env = "ZZTBOX_PLAYER")]
    pub player: Option<PathBuf>,
    #[command(flatten)]
    pub options: GameOptions,
}

#[derive(Args)]
pub struct Script {
    /// The steps, such as "play; right 3; key t"
    #[arg(long = "do", value_name = "STEPS")]
    pub steps: Option<String>,
    /// A file of steps; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "steps")]
    pub script: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_arg("engine", |engine| engine.hide(true).conflicts_with("a")))]
#[command(mut_arg("layout", |layout| layout.hide(true).conflicts_with("a")))]
pub struct Compare {
    /// A world, a saved game, a board, a folder or a zip
    pub game: PathBuf,
    /// An installed engine, the path of one, or a trace; - reads a trace from standard input
    pub a: String,
    /// The same for the other side
    pub b: String,
    #[command(flatten)]
    pub script: Script,
    /// Give both the keys of this recording
    #[arg(long, value_name = "FILE.zrec", conflicts_with_all = ["steps", "script", "explore", "cycles"])]
    pub recording: Option<PathBuf>,
    /// Play every board at random, and shrink each kind of difference to a short script
    #[arg(long, conflicts_with_all = ["steps", "script", "as_title"])]
    pub explore: bool,
    /// Cycles of random play, on each board with --explore
    #[arg(long, value_name = "N", default_value_t = 1000, conflicts_with_all = ["steps", "script"])]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub cycles: u64,
    /// Fields not to compare, such as tick,sound,stats.p3
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    pub ignore: Vec<Named>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Also write the result as a web page, with both screens
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// A Turbo Pascal map or a layout file for A
    #[arg(long, value_name = "FILE")]
    pub layout_a: Option<PathBuf>,
    /// The same for B
    #[arg(long, value_name = "FILE")]
    pub layout_b: Option<PathBuf>,
    /// Another PC for B than for A
    #[arg(long, value_enum, value_name = "PROFILE")]
    pub machine_b: Option<Machine>,
    #[command(flatten)]
    pub options: GameOptions,
}

#[derive(Args)]
#[command(mut_arg("board", |board| board.help("Run only this board")))]
#[command(mut_arg("as_title", |as_title| as_title.hide(true).conflicts_with("games")))]
pub struct Check {
    /// Worlds, saved games, boards, folders or zips
    #[arg(required = true, value_name = "GAME")]
    pub games: Vec<PathBuf>,
    /// Cycles of random play on each board
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub cycles: u64,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub options: GameOptions,
}

#[derive(Args)]
pub struct Behaviours {
    /// An installed engine, or the path of one
    #[arg(default_value = catalogue::DEFAULT)]
    pub engine: String,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Output {
    /// Write the last screen as .txt, .ans, .bin or .png; - is text on standard output
    #[arg(long, value_name = "FILE", value_parser = |text: &str| ScreenFile::new(text.into()))]
    pub screen: Vec<ScreenFile>,
}

#[derive(Args, Clone, Default)]
pub struct GameChoice {
    /// A world, a saved game, a board, a folder or a zip [default: the engine's own worlds]
    #[arg(value_name = "GAME")]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub options: GameOptions,
}

#[derive(Args, Clone, Default)]
pub struct GameOptions {
    /// Start on this board; the file does not change
    #[arg(long, value_name = "N")]
    pub board: Option<u16>,
    /// Run that board as the title screen instead, where nothing pauses it
    #[arg(long, requires = "board")]
    pub as_title: bool,
    /// The engine's random seed when play starts
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// A Turbo Pascal map or a layout file, for an engine whose code is not recognised
    #[arg(long, value_name = "FILE")]
    pub layout: Option<PathBuf>,
    /// More for the engine's command line.
    #[arg(skip)]
    pub arguments: Vec<String>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub pc: PcSettings,
}

#[derive(Args, Clone)]
pub struct Museum {
    /// Download from this mirror of the Museum of ZZT
    #[arg(long, value_name = "URL", env = "ZZTBOX_MUSEUM", default_value = catalogue::MUSEUM)]
    pub museum: String,
}

impl Default for Museum {
    fn default() -> Self {
        Self { museum: catalogue::MUSEUM.into() }
    }
}

#[test]
fn the_options_are_consistent() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
