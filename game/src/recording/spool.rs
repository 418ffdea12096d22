//! Bytes that grow at their end, of which all but the newest are kept compressed.

use std::io::Read;
use std::sync::{Arc, Mutex, PoisonError};

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};

const CHUNK: usize = 1 << 15;

type Chunk = Arc<[u8]>;

#[derive(Clone, Default)]
pub struct Spool {
    chunks: Vec<Chunk>,
    newest: Vec<u8>,
    /// The chunk that was last read, and its bytes.
    open: Arc<Mutex<(Chunk, Vec<u8>)>>,
}

impl Spool {
    pub fn len(&self) -> usize {
        self.chunks.len() * CHUNK + self.newest.len()
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.newest.extend(bytes);
        while self.newest.len() >= CHUNK {
            let chunk = all_of(DeflateEncoder::new(&self.newest[..CHUNK], Compression::new(2)));
            self.chunks.push(chunk.into());
            self.newest.drain(..CHUNK);
        }
    }

    pub fn truncate(&mut self, length: usize) {
        if let Some(chunk) = self.chunks.drain(length / CHUNK..).next() {
            self.newest = all_of(DeflateDecoder::new(&chunk[..]));
        }
        self.newest.truncate(length % CHUNK);
    }

    /// Those past the end are zero.
    pub fn get<const N: usize>(&self, start: usize) -> [u8; N] {
        let (mut bytes, mut filled) = ([0; N], 0);
        while filled < N && start + filled < self.len() {
            let (index, offset) = ((start + filled) / CHUNK, (start + filled) % CHUNK);
            filled += self.look_at(index, |chunk| {
                let count = (N - filled).min(chunk.len() - offset);
                bytes[filled..][..count].copy_from_slice(&chunk[offset..][..count]);
                count
            });
        }
        bytes
    }

    fn look_at<T>(&self, index: usize, look: impl FnOnce(&[u8]) -> T) -> T {
        let Some(chunk) = self.chunks.get(index) else { return look(&self.newest) };
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if !Arc::ptr_eq(&open.0, chunk) {
            *open = (chunk.clone(), all_of(DeflateDecoder::new(&chunk[..])));
        }
        look(&open.1)
    }
}

fn all_of(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).expect("memory can be read");
    bytes
}

#[test]
fn bytes_come_back_across_chunks_and_cuts() {
    let (mut spool, mut plain) = (Spool::default(), Vec::new());
    for (round, kept) in [0, 2 * CHUNK + 5, 2 * CHUNK, CHUNK - 1].into_iter().enumerate() {
        spool.truncate(kept);
        plain.truncate(kept);
        let more = Vec::from_iter((0..3 * CHUNK + 7).map(|index| (index % 251 + round) as u8));
        spool.extend(&more);
        plain.extend(more);
        assert_eq!(spool.len(), plain.len());
        assert!(plain.windows(5).enumerate().all(|(at, bytes)| spool.get::<5>(at) == bytes));
        assert_eq!(spool.get(plain.len() - 1), [plain[plain.len() - 1], 0]);
        assert!(spool.chunks.iter().all(|chunk| chunk.len() < CHUNK / 10));
    }
}
