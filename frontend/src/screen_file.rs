//! Writing the screen to a file, in the format that its name asks for.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use zztbox_devices::video::Screen;

#[derive(Clone, Copy)]
enum Format {
    Text,
    Ansi,
    Binary,
    Png,
}

#[derive(Clone)]
pub struct ScreenFile {
    /// `None` for standard output.
    path: Option<PathBuf>,
    format: Format,
}

impl ScreenFile {
    pub fn new(path: PathBuf) -> Result<Self> {
        if path.as_os_str() == "-" {
            return Ok(Self { path: None, format: Format::Text });
        }
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("txt") => Format::Text,
            Some("ans") => Format::Ansi,
            Some("bin") => Format::Binary,
            Some("png") => Format::Png,
            _ => anyhow::bail!("a screen's file name ends in .txt, .ans, .bin or .png"),
        };
        Ok(Self { path: Some(path), format })
    }

    pub fn write(&self, screen: Screen) -> Result<()> {
        let bytes = match self.format {
            Format::Text => screen.text().into(),
            Format::Ansi => ansi(&screen).into(),
            Format::Binary => screen.bytes(),
            Format::Png => png(screen)?,
        };
        match &self.path {
            Some(path) => std::fs::write(path, bytes).with_context(|| path.display().to_string()),
            None => Ok(io::stdout().write_all(&bytes)?),
        }
    }
}

/// UTF-8 with the sixteen standard colours, for `cat`.
fn ansi(screen: &Screen) -> String {
    // A PC counts blue, green, red; ANSI counts red, green, blue.
    let code = |color: u8, base: u8| {
        base + [0, 4, 2, 6, 1, 5, 3, 7][usize::from(color & 7)] + 60 * (color >> 3)
    };
    let mut text = String::new();
    for row in screen.cells.chunks(screen.columns) {
        for run in row.chunk_by(|a, b| a.attribute == b.attribute) {
            let (foreground, background) = screen.colors(run[0].attribute);
            let blink = if screen.blinks && run[0].attribute >= 0x80 { ";5" } else { "" };
            text += &format!("\x1B[0;{};{}{blink}m", code(foreground, 30), code(background, 40));
            text.extend(run.iter().map(|cell| cell.glyph()));
        }
        text += "\x1B[0m\n";
    }
    text
}

pub fn png(screen: Screen) -> Result<Vec<u8>> {
    let picture = screen.steady().picture();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
