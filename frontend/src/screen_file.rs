//! Writing the screen to a file, in the format that its name asks for.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use zztbox_devices::video::Screen;

use crate::capture::Framing;
use crate::output_file::OutputFile;

#[derive(Clone, Copy)]
enum Format {
    Text,
    Ansi,
    Binary,
    Png,
}

#[derive(Clone)]
pub struct ScreenFile {
    path: PathBuf,
    format: Format,
}

impl ScreenFile {
    pub fn new(path: PathBuf) -> Result<Self> {
        if path.as_os_str() == "-" {
            return Ok(Self { path, format: Format::Text });
        }
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("txt") => Format::Text,
            Some("ans") => Format::Ansi,
            Some("bin") => Format::Binary,
            Some("png") => Format::Png,
            _ => anyhow::bail!("a screen's file name ends in .txt, .ans, .bin or .png"),
        };
        Ok(Self { path, format })
    }

    pub fn is_standard_output(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    pub fn write(&self, screen: Screen) -> Result<()> {
        self.write_at(screen, &Framing::default())
    }

    /// A picture has the framing's size.
    pub fn write_at(&self, screen: Screen, framing: &Framing) -> Result<()> {
        let bytes = match self.format {
            Format::Text => screen.text().into(),
            Format::Ansi => ansi(&screen).into(),
            Format::Binary => screen.bytes(),
            Format::Png => png(screen, framing)?,
        };
        let mut file = OutputFile::create(&self.path)?;
        file.write_all(&bytes).with_context(|| self.path.display().to_string())?;
        file.finish()
    }
}

/// `base` is 30 for a foreground, and 40 for a background.
pub fn ansi_color(color: u8, base: u8) -> u8 {
    // A PC counts blue, green, red; ANSI counts red, green, blue.
    base + [0, 4, 2, 6, 1, 5, 3, 7][usize::from(color & 7)] + 60 * (color >> 3)
}

/// UTF-8 with the sixteen standard colours, for `cat`.
fn ansi(screen: &Screen) -> String {
    let mut text = String::new();
    for row in screen.cells.chunks(screen.columns) {
        for run in row.chunk_by(|a, b| a.attribute == b.attribute) {
            let (foreground, background) = screen.colors(run[0].attribute);
            let blink = if screen.blinks && run[0].attribute >= 0x80 { ";5" } else { "" };
            text += &format!(
                "\x1B[0;{};{}{blink}m",
                ansi_color(foreground, 30),
                ansi_color(background, 40)
            );
            text.extend(run.iter().map(|cell| cell.glyph()));
        }
        text += "\x1B[0m\n";
    }
    text
}

pub fn png(screen: Screen, framing: &Framing) -> Result<Vec<u8>> {
    let (width, height) = framing.size(screen.picture_size(), 1);
    let palette = screen.palette.concat();
    let picture = screen.steady().indexed_picture().resized(width, height);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::Four);
    encoder.set_palette(palette);
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Vec::from_iter(
        picture.pixels.chunks(2).map(|pair| pair[0] << 4 | pair[1]),
    ))?;
    writer.finish()?;
    Ok(bytes)
}
