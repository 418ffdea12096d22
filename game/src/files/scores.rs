//! High scores. The engine writes its whole table from memory, and after a rewind that table is
//! older than the file.

const PLACES: usize = 30;
/// A name and a score, in ZZT and in Super ZZT.
const ENTRY_SIZES: [usize; 2] = [53, 63];

/// The best of both tables; `None` if the new one already has them all, or they are no tables.
pub fn merged(old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let size = ENTRY_SIZES.into_iter().find(|size| [old.len(), new.len()] == [size * PLACES; 2])?;
    let score = |entry: &[u8]| i16::from_le_bytes([entry[size - 2], entry[size - 1]]);
    let identity = |entry: &[u8]| {
        (score(entry), entry[1..size - 2].get(..entry[0].into()).map(<[u8]>::to_vec))
    };
    let mut entries = Vec::from_iter(new.chunks(size));
    let mut unmatched = Vec::from_iter(new.chunks(size).map(identity));
    for entry in old.chunks(size).filter(|entry| score(entry) > 0) {
        match unmatched.iter().position(|other| *other == identity(entry)) {
            Some(index) => _ = unmatched.swap_remove(index),
            None => entries.push(entry),
        }
    }
    entries.sort_by_key(|entry| std::cmp::Reverse(score(entry)));
    Some(entries[..PLACES].concat()).filter(|merged| merged != new)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(scores: &[(u8, i16)]) -> Vec<u8> {
        let places = scores.iter().copied().chain(std::iter::repeat((0, -1))).take(PLACES);
        places
            .flat_map(|(name, score)| [&[1, name][..], &[0; 49], &score.to_le_bytes()].concat())
            .collect()
    }

    #[test]
    fn a_stale_table_loses_no_newer_score() {
        let (old, stale) = (table(&[(b'B', 90), (b'A', 10)]), table(&[(b'C', 50), (b'A', 10)]));
        assert_eq!(merged(&old, &stale), Some(table(&[(b'B', 90), (b'C', 50), (b'A', 10)])));
        assert_eq!(merged(&table(&[(b'A', 10)]), &stale), None);
        assert_eq!(merged(b"other", &stale), None);
    }
}
