//! Opening the default sound card.

use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, I24, SampleFormat, SizedSample, Stream, StreamConfig,
};

use super::queue::{self, Feed};

/// The card asks for this much at a time, and holds two of them.
const PERIOD_MILLIS: u32 = 10;

pub struct Card {
    pub feed: Feed,
    /// Errors after which it will play no more.
    pub failures: Receiver<cpal::Error>,
    /// Plays until it is dropped.
    _stream: Stream,
}

pub fn open() -> Result<Card> {
    // Without a card, ALSA prints a page of its own complaints unless they are collected.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();

    let device = cpal::default_host().default_output_device().context("there is no sound card")?;
    let supported = device.default_output_config()?;
    let start = match supported.sample_format() {
        SampleFormat::F32 => start::<f32>,
        SampleFormat::F64 => start::<f64>,
        SampleFormat::I16 => start::<i16>,
        SampleFormat::I24 => start::<I24>,
        SampleFormat::I32 => start::<i32>,
        SampleFormat::U8 => start::<u8>,
        SampleFormat::U16 => start::<u16>,
        other => bail!("the sound card takes only {other} samples"),
    };
    let usual = supported.config();
    let quick = StreamConfig {
        buffer_size: BufferSize::Fixed(usual.sample_rate * PERIOD_MILLIS / 1000),
        ..usual
    };
    start(&device, quick).or_else(|_| start(&device, usual))
}

fn start<T: SizedSample + FromSample<i16>>(device: &Device, config: StreamConfig) -> Result<Card> {
    let (feed, mut drain) = queue::new(config.sample_rate);
    let channels = usize::from(config.channels);
    let fill = move |buffer: &mut [T], _: &_| {
        let samples = drain.take(buffer.len() / channels);
        buffer
            .chunks_mut(channels)
            .zip(samples)
            .for_each(|(frame, sample)| frame.fill(T::from_sample(sample)));
    };
    let (failed, failures) = mpsc::sync_channel(1);
    let complain = move |error: cpal::Error| {
        use ErrorKind::*;
        // cpal recovers from these. After some others it would spin until the stream is dropped.
        if !matches!(error.kind(), Xrun | DeviceChanged | RealtimeDenied) {
            _ = failed.try_send(error);
        }
    };
    let stream = device.build_output_stream(config, fill, complain, None)?;
    stream.play()?;
    Ok(Card { feed, failures, _stream: stream })
}
