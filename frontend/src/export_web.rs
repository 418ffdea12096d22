//! `zztbox export-web`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use maud::{DOCTYPE, PreEscaped, html};
use zztbox_game::files::replace;
use zztbox_game::opening::{Choices, Parcel};

use zztbox_roms::archive::{self, Member};
use zztbox_roms::{Engine, Engines, Store};

use crate::cli::{ExportWeb, GameOptions};
use crate::settings::Settings;
use crate::{opening, recording_file, report};

const PLAYER: [&str; 3] = ["zztbox.js", "zztbox.wasm", "zztbox-speaker.js"];
const PAGE: &str = "index.html";
const GAME: &str = "game.zip";
const ENGINE: &str = "engine.zip";
const RECORDING: &str = "recording.zrec";
/// By this a page is known to be an earlier export's.
const GENERATOR: &str = "zztbox export-web";
const STYLE: &str =
    "html, body { margin: 0; height: 100%; background: #000 } zztbox-player { height: 100dvh }";

#[derive(Default)]
struct Site {
    files: Vec<(&'static str, Vec<u8>)>,
    attributes: Vec<(&'static str, String)>,
    /// What went into each zip.
    lists: Vec<String>,
}

pub fn export(options: &ExportWeb) -> Result<ExitCode> {
    let player = find_player(options.player.as_deref())?;
    require_own_folder(&options.output)?;
    let mut site = match recording_file::is_recording(&options.game) {
        true => Site::of_recording(&options.game)?,
        false => Site::of_game(&options.game, &options.options)?,
    };
    for name in PLAYER {
        let path = player.join(name);
        site.files.push((name, fs::read(&path).with_context(|| path.display().to_string())?));
    }
    let name = options.game.canonicalize()?.file_stem().unwrap_or_default().display().to_string();
    site.files.insert(0, (PAGE, site.page(options.title.as_ref().unwrap_or(&name)).into()));
    site.write(&options.output).with_context(|| options.output.display().to_string())?;
    report::print(format_args!("Wrote {}", options.output.join(PAGE).display()))?;
    site.lists.iter().try_for_each(report::print)?;
    Ok(ExitCode::SUCCESS)
}

/// Beside an installed command, or in the checkout that it was built from.
fn find_player(chosen: Option<&Path>) -> Result<PathBuf> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"));
    let installed = std::env::current_exe()?.with_file_name("../share/zztbox/web");
    let usual = [installed, source.join("web/dist")];
    let mut places = chosen.map_or(Vec::from(usual), |chosen| vec![chosen.to_owned()]).into_iter();
    places.find(|place| place.join(PLAYER[0]).is_file()).context(
        "the web player was not found; build it with `scripts/web` in zztbox's source, and name \
         its frontend/web/dist with --player",
    )
}

/// Nothing of the user's is replaced, or uploaded unawares.
fn require_own_folder(folder: &Path) -> Result<()> {
    let is_empty = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
    let is_export =
        fs::read_to_string(folder.join(PAGE)).is_ok_and(|page| page.contains(GENERATOR));
    ensure!(is_empty || is_export, "{}: it holds other files; name a new folder", folder.display());
    Ok(())
}

impl Site {
    fn of_game(path: &Path, options: &GameOptions) -> Result<Self> {
        let source = opening::source(Some(path))?;
        let (plan, _) = opening::plan_from(&source, options)?;
        let Parcel { game, engine, choices } = plan.parcel(&source)?;
        let Choices { engine: program, world, font, palette, before, blinks, .. } = choices;
        let chosen = [
            ("program", program),
            ("world", world),
            ("font", font),
            ("palette", palette),
            ("before", Some(before.join("\n"))),
            ("blink", blinks.map(|blinks| if blinks { "on" } else { "off" }.into())),
            ("board", options.board.map(|board| board.to_string())),
            ("as-title", options.as_title.then(String::new)),
            ("seed", options.seed.map(|seed| seed.to_string())),
        ];
        let pc = options.pc.or(&Settings::read(&source.settings)?.pc).given();
        let given = chosen.into_iter().chain(pc).filter_map(|(name, value)| Some((name, value?)));
        let mut site = Self { attributes: given.collect(), ..Self::default() };
        site.add_zip("game", GAME, "Game files", &game)?;
        site.add_engine(engine)?;
        Ok(site)
    }

    fn of_recording(path: &Path) -> Result<Self> {
        let (needed, store) = (recording_file::read(path)?.engine(), Store::in_data_folder()?);
        let mut site = Self::default();
        site.attributes.push(("game", RECORDING.into()));
        site.files.push((RECORDING, fs::read(path)?));
        let mut installed = store.names()?.into_iter().filter_map(|name| store.open(&name).ok());
        if let Some(engine) = installed.find(|engine| needed.is_some() && engine.known() == needed)
        {
            site.add_engine(engine.without_worlds())?;
        }
        Ok(site)
    }

    fn add_engine(&mut self, engine: Engine) -> Result<()> {
        let title = engine.known().map_or(engine.default_name(), |known| known.title.into());
        let files = engine.files.into_iter();
        let members =
            Vec::from_iter(files.map(|(name, bytes)| Member::new(&name.to_string(), bytes)));
        self.add_zip("engine", ENGINE, &format!("Engine files of {title}"), &members)?;
        self.lists.push("Check that the engine's licence lets you publish them.".into());
        Ok(())
    }

    fn add_zip(
        &mut self,
        attribute: &'static str,
        name: &'static str,
        label: &str,
        members: &[Member],
    ) -> Result<()> {
        let names = Vec::from_iter(members.iter().map(|member| member.path.join("/")));
        self.lists.push(format!("{label}, in {name}: {}", names.join(", ")));
        self.attributes.push((attribute, name.into()));
        self.files.push((name, archive::pack(members)?));
        Ok(())
    }

    fn page(&self, title: &str) -> String {
        let attribute = |(name, value): &(_, _)| format!(" {name}=\"{}\"", html! { (value) }.0);
        let attributes = String::from_iter(self.attributes.iter().map(attribute));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="generator" content=(GENERATOR);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(STYLE)) }
                script type="module" src=(PLAYER[0]) {}
                (PreEscaped(format!("<zztbox-player autofocus{attributes}>")))
                p style="color: #fff" { "This page needs JavaScript and a web server." }
                (PreEscaped("</zztbox-player>"))
            }
        };
        page.into_string()
    }

    fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        self.files.iter().try_for_each(|(name, bytes)| replace(&folder.join(name), bytes))?;
        let is_stale = |name: &&str| self.files.iter().all(|(written, _)| written != name);
        let stale =
            [GAME, ENGINE, RECORDING].into_iter().filter(is_stale).map(|name| folder.join(name));
        Ok(stale.filter(|path| path.exists()).try_for_each(fs::remove_file)?)
    }
}
