//! WAV.

use std::io::{BufWriter, Seek, Write};

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
use zztbox_devices::Synth;

use super::Take;

const RATE: u64 = 48_000;
const SPEC: WavSpec = WavSpec {
    channels: 1,
    sample_rate: RATE as u32,
    bits_per_sample: 16,
    sample_format: SampleFormat::Int,
};

/// Progress runs up to `share`.
pub fn write(take: &mut Take, out: impl Write + Seek, share: f64) -> Result<()> {
    let count = take.count(RATE);
    ensure!(
        count < u64::from(u32::MAX / 2) - RATE,
        "a WAV file holds at most twelve hours; use --from and --to"
    );
    take.rewind()?;
    let mut writer = WavWriter::new(BufWriter::new(out), SPEC)?;
    let mut synth = Synth::new(RATE as f64, take.span.start);
    let (mut samples, mut written) = (Vec::new(), 0);
    let mut changes = take.game.take_sound();
    for second in 1..=count.div_ceil(RATE) {
        let until = take.time_of(second, 1);
        take.run(until)?;
        changes.extend(take.game.take_sound());
        samples.clear();
        synth.render(&std::mem::take(&mut changes), until, &mut samples);
        // Rounding may leave the last one a sample short or long.
        let left = count - written;
        let length = if until == take.span.end { left } else { left.min(samples.len() as u64) };
        samples.resize(length as usize, samples.last().copied().unwrap_or_default());
        let mut block = writer.get_i16_writer(length as u32);
        samples.iter().for_each(|&sample| block.write_sample(sample));
        block.flush()?;
        written += length;
        (take.progress)(share * written as f64 / count as f64)?;
    }
    Ok(writer.finalize()?)
}
