//! GIF. Each frame holds only what has changed.

use std::io::Write;
use std::sync::mpsc;

use anyhow::Result;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;
use zztbox_devices::video::{Picture, Rgb};

use super::Take;

/// Browsers slow down a GIF that is any faster.
const RATE: u64 = 50;
const HUNDREDTHS_IN_FRAME: u16 = 2;
const TRANSPARENT: u8 = 16;
/// Frames that are compressed together, on all cores, while the replay goes on.
const BATCH: usize = 16;

pub fn write(take: &mut Take, out: impl Write + Send) -> Result<()> {
    let usual_size = take.usual_size()?;
    let (width, height) = take.framing.size(usual_size, 1);
    let global = take.screen().palette;
    let mut encoder = Encoder::new(out, width.try_into()?, height.try_into()?, &colors(global))?;
    encoder.set_repeat(Repeat::Infinite)?;
    let (sender, batches) = mpsc::sync_channel::<Vec<Frame>>(1);
    std::thread::scope(|scope| {
        let writer = scope.spawn(move || {
            for mut frames in batches {
                frames.par_iter_mut().for_each(Frame::make_lzw_pre_encoded);
                frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
            }
            anyhow::Ok(encoder.into_inner().map(drop)?)
        });
        let drawn = draw(take, (width, height), global, move |frames| Ok(sender.send(frames)?));
        // If the writer has gone, it knows why.
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(drawn)
    })
}

fn draw(
    take: &mut Take,
    (width, height): (usize, usize),
    global: [Rgb; 16],
    flush: impl Fn(Vec<Frame<'static>>) -> Result<()>,
) -> Result<()> {
    let (mut frames, mut shown) = (Vec::<Frame>::new(), None::<(Picture<u8>, [Rgb; 16])>);
    let surplus =
        (take.count(RATE).max(1) * u64::from(HUNDREDTHS_IN_FRAME)) as i64 - take.count(100) as i64;
    take.each_frame(RATE, 0.0, |screen| {
        let mut next = screen.and_then(|screen| {
            let picture = screen.indexed_picture().resized(width, height);
            let before = shown.as_ref().filter(|(_, palette)| *palette == screen.palette);
            let frame = changes(&picture, before.map(|(picture, _)| picture));
            shown = Some((picture, screen.palette));
            Some(Frame {
                palette: (screen.palette != global).then(|| colors(screen.palette)),
                ..frame?
            })
        });
        if next.is_none()
            && frames.last().is_some_and(|last| last.delay > u16::MAX - 2 * HUNDREDTHS_IN_FRAME)
        {
            next = Some(patch(0, 0, 1, vec![TRANSPARENT]));
        }
        if next.is_some() && frames.len() == BATCH {
            flush(std::mem::take(&mut frames))?;
        }
        frames.extend(next);
        frames.last_mut().into_iter().for_each(|last| last.delay += HUNDREDTHS_IN_FRAME);
        Ok(())
    })?;
    frames
        .last_mut()
        .into_iter()
        .for_each(|last| last.delay = last.delay.saturating_add_signed(-surplus as i16));
    flush(frames)
}

fn colors(palette: [Rgb; 16]) -> Vec<u8> {
    [palette.as_flattened(), &[0; 3]].concat()
}

/// `None` if nothing has changed.
fn changes(picture: &Picture<u8>, before: Option<&Picture<u8>>) -> Option<Frame<'static>> {
    let Some(before) = before else {
        return Some(patch(0, 0, picture.width, picture.pixels.clone()));
    };
    // Glyphs are a multiple of this wide, so comparing by it loses nothing and gives long runs.
    const SPAN: usize = 8;
    let rows = |picture| Picture::rows(picture).map(|row| row.as_chunks::<SPAN>().0);
    let pairs = Vec::from_iter(rows(picture).zip(rows(before)));
    let top = pairs.iter().position(|(now, old)| now != old)?;
    let pairs = &pairs[top..=pairs.iter().rposition(|(now, old)| now != old)?];
    let differs = |column: &usize| pairs.iter().any(|(now, old)| now[*column] != old[*column]);
    let columns = 0..picture.width / SPAN;
    let columns = columns.clone().find(differs)?..columns.rev().find(differs)? + 1;
    let mut spans = Vec::with_capacity(pairs.len() * columns.len());
    for (now, old) in pairs {
        spans.extend(
            columns.clone().map(|x| if now[x] == old[x] { [TRANSPARENT; SPAN] } else { now[x] }),
        );
    }
    Some(patch(columns.start * SPAN, top, columns.len() * SPAN, spans.into_flattened()))
}

fn patch(left: usize, top: usize, width: usize, pixels: Vec<u8>) -> Frame<'static> {
    Frame {
        left: left as u16,
        top: top as u16,
        width: width as u16,
        height: (pixels.len() / width) as u16,
        transparent: Some(TRANSPARENT),
        dispose: DisposalMethod::Keep,
        buffer: pixels.into(),
        ..Frame::default()
    }
}
