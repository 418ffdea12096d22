//! MP4, WebM and Matroska, through ffmpeg. The sound is rendered first, and the frames are piped.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, bail};

use super::{Take, sound};

const SOUNDS_SHARE: f64 = 0.02;
/// ffmpeg's pal8 has one with each frame.
const PALETTE_SIZE: usize = 256 * 4;

#[derive(Clone, Copy)]
pub enum Container {
    Mp4,
    WebM,
    /// Lossless.
    Matroska,
}

impl Container {
    /// What follows the scaling in the filter, and the options for the output.
    fn options(self) -> (&'static str, &'static str) {
        // Without all four tags, players guess the colours from the picture's size.
        const AS_VIDEO: &str = ":out_color_matrix=bt709:out_range=tv,format=yuv420p,\
            setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
        match self {
            Self::Mp4 => (
                AS_VIDEO,
                "-c:v libx264 -crf 16 -preset veryfast -c:a aac -b:a 128k -movflags +faststart -f mp4",
            ),
            Self::WebM => (
                AS_VIDEO,
                "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1 -c:a libopus -f webm",
            ),
            Self::Matroska => (",format=bgr0", "-c:v ffv1 -level 3 -c:a flac -f matroska"),
        }
    }
}

pub fn require_ffmpeg() -> Result<()> {
    let found = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output();
    found.map(drop).map_err(|_| {
        anyhow!(
            "video needs ffmpeg, which is not on the PATH; install it, or render a .gif and a .wav"
        )
    })
}

pub fn write(take: &mut Take, container: Container, path: &Path) -> Result<()> {
    require_ffmpeg()?;
    let mut sound = tempfile::Builder::new().suffix(".wav").tempfile()?;
    sound::write(take, &mut sound, SOUNDS_SHARE)?;
    let usual_size = take.usual_size()?;
    let (whole_width, whole_height) = take.framing.size(usual_size, 2);
    let whole_height = whole_height.next_multiple_of(2);
    // ffmpeg's scaling is quicker than piping whole frames, but is off by a level or so.
    let is_lossless = matches!(container, Container::Matroska);
    let (width, height) = if is_lossless { (whole_width, whole_height) } else { usual_size };
    let (conversion, options) = container.options();
    // ffmpeg 5.1 would convert the palette itself by the wrong matrix.
    let filter = format!(
        "format=bgr0,scale={whole_width}:{whole_height}:flags=neighbor+full_chroma_inp{conversion}"
    );
    let mut messages = tempfile::tempfile()?;
    // With `file:`, no name can be taken for an option or a protocol.
    let file = |path: &Path| [Path::new("file:"), path].map(Path::as_os_str).join("".as_ref());
    let mut ffmpeg = Command::new("ffmpeg")
        .args(
            format!(
                "-v error -y -f rawvideo -pix_fmt pal8 -s {width}x{height} -r {} -i pipe:0 -i",
                take.frame_rate
            )
            .split(' '),
        )
        .arg(file(sound.path()))
        .args(["-vf", &filter])
        .args(options.split(' '))
        .arg(file(path))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(messages.try_clone()?)
        .spawn()?;

    let (mut pipe, mut frame) = (ffmpeg.stdin.take().expect("it is piped"), Vec::new());
    let sent = take.each_frame(take.frame_rate, SOUNDS_SHARE, |screen| {
        if let Some(screen) = screen {
            frame = screen.indexed_picture().resized(width, height).pixels;
            let colors = screen
                .palette
                .map(|[red, green, blue]| u32::from_be_bytes([0xFF, red, green, blue]));
            frame.extend(colors.into_iter().flat_map(u32::to_ne_bytes));
            frame.resize(width * height + PALETTE_SIZE, 0);
        }
        Ok(pipe.write_all(&frame)?)
    });
    drop(pipe);
    // If the pipe broke, it is ffmpeg that knows why.
    if sent.as_ref().is_err_and(|error| !error.is::<io::Error>()) {
        _ = ffmpeg.kill().and_then(|()| ffmpeg.wait());
        return sent;
    }
    if !ffmpeg.wait()?.success() {
        (take.progress)(1.0)?;
        let mut text = Vec::new();
        messages.rewind().and_then(|()| messages.read_to_end(&mut text))?;
        bail!(
            "ffmpeg failed: {}",
            String::from_utf8_lossy(&text).lines().next().unwrap_or("it gave no reason")
        );
    }
    sent
}
