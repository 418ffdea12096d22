//! What A and B are.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zztbox_dos::Config;
use zztbox_game::opening::{Plan, Source};
use zztbox_lab::trace::Reader;
use zztbox_roms::{Engines, Store};

use crate::cli::Compare;
use crate::{opening, text_file};

pub enum Side {
    Engine(Box<Plan>, Config),
    /// With its name.
    Trace(String, Box<Reader>),
}

pub fn open(source: &Source, options: &Compare) -> Result<[Side; 2]> {
    let readers = [&options.a[..], &options.b]
        .into_iter()
        .map(Path::new)
        .chain(options.script.script.as_deref());
    ensure!(
        readers.filter(|&path| path == "-").count() < 2,
        "only one thing can come from standard input"
    );
    let side = |name: &String, layout: &Option<_>, machine: Option<_>| {
        if is_trace(name)? {
            let lines = text_file::stream(name.as_ref()).context(name.clone())?;
            return Ok(Side::Trace(name.clone(), Box::new(Reader::new(name.clone(), lines)?)));
        }
        let mut options = options.options.clone();
        (options.settings.engine, options.layout) = (Some(name.clone()), layout.clone());
        options.pc.machine = machine.or(options.pc.machine);
        opening::plan_from(source, &options).map(|(mut plan, config)| {
            plan.label = name.clone();
            Side::Engine(Box::new(plan), config)
        })
    };
    Ok([
        side(&options.a, &options.layout_a, None)?,
        side(&options.b, &options.layout_b, options.machine_b)?,
    ])
}

/// Anything that can be read, and is not an installed engine, a program or a zip.
fn is_trace(name: &str) -> Result<bool> {
    let path = Path::new(name);
    let has_extension = |wanted: [&str; 2]| {
        path.extension().is_some_and(|extension| {
            wanted.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
        })
    };
    let is_installed =
        Store::in_data_folder()?.names()?.iter().any(|known| known.eq_ignore_ascii_case(name));
    if is_installed || path.is_dir() || has_extension(["exe", "zip"]) {
        return Ok(false);
    }
    // Looking into a pipe would take its first bytes.
    if !path.is_file() {
        return Ok(name == "-" || path.exists() || has_extension(["jsonl", "json"]));
    }
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(2).read_to_end(&mut start))
        .context(name.to_owned())?;
    Ok(!matches!(&start[..], b"MZ" | b"PK"))
}
