//! Zips that today's library will not write: PKZIP 1's methods, and names in code page 437. Each
//! method is used with literals only, which is the least that its format allows.

pub const STORE: u16 = 0;
pub const SHRINK: u16 = 1;
pub const REDUCE: u16 = 5;
pub const IMPLODE: u16 = 6;
pub const BZIP2: u16 = 12;

/// Values and their widths, lowest bit first.
fn pack(fields: impl Iterator<Item = (u16, usize)>) -> Vec<u8> {
    let bits: Vec<_> = fields
        .flat_map(|(value, width)| (0..width).map(move |bit| (value >> bit & 1) as u8))
        .collect();
    bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |packed, bit| packed << 1 | bit)).collect()
}

fn compress(method: u16, contents: &[u8]) -> Vec<u8> {
    const REDUCE_ESCAPE: u16 = 144;
    let bytes = contents.iter().map(|&byte| u16::from(byte));
    match method {
        SHRINK => pack(bytes.map(|byte| (byte, 9))),
        // 256 empty sets of followers come first.
        REDUCE => pack(
            [(0, 6); 256]
                .into_iter()
                .chain(bytes.map(|byte| (byte, if byte == REDUCE_ESCAPE { 16 } else { 8 }))),
        ),
        // Two trees of 64 codes of six bits come first.
        IMPLODE => {
            [[3, 0xF5, 0xF5, 0xF5, 0xF5].repeat(2), pack(bytes.map(|byte| (byte << 1 | 1, 9)))]
                .concat()
        }
        _ => contents.into(),
    }
}

/// A zip of one member.
pub fn zip(name: &[u8], method: u16, flags: u16, contents: &[u8]) -> Vec<u8> {
    let packed = compress(method, contents);
    let words =
        |values: &[u16]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let sizes = [crc32fast::hash(contents), packed.len() as u32, contents.len() as u32]
        .map(u32::to_le_bytes)
        .concat();
    let shared =
        [words(&[10, flags, method, 0, 0x21]), sizes, words(&[name.len() as u16, 0])].concat();
    let local = [b"PK\x03\x04", &shared[..], name, &packed].concat();
    let central = [b"PK\x01\x02", &words(&[10])[..], &shared, &[0; 14], name].concat();
    let end = words(&[0, 0, 1, 1, central.len() as u16, 0, local.len() as u16, 0, 0]);
    [&local[..], &central, b"PK\x05\x06", &end].concat()
}
