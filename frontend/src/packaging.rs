//! What a package installs beside the program.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;
use crate::window::icon;

pub fn print_completions(shell: Shell) -> Result<ExitCode> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "zztbox", &mut script);
    io::copy(&mut &script[..], &mut io::stdout())?;
    Ok(ExitCode::SUCCESS)
}

/// The man pages and the icon.
pub fn write_files(folder: &Path) -> Result<ExitCode> {
    clap_mangen::generate_to(Cli::command(), folder)?;
    let size = icon::SIZE as u32;
    let mut encoder =
        png::Encoder::new(std::fs::File::create(folder.join("zztbox.png"))?, size, size);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&icon::pixels())?;
    Ok(ExitCode::SUCCESS)
}
