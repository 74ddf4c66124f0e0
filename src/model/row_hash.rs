//! The hash that detects a change in a row's values.

use xxhash_rust::xxh3::xxh3_128;

use super::definition::Feed;
use super::value::Text;

/// Hashes the non-empty values, each with its column's name and length-prefixed, in name order.
///
/// So neither the order of columns nor a new, empty column changes a row's hash.
pub struct RowHasher {
    /// Each column with its length-prefixed name.
    columns: Vec<(usize, Vec<u8>)>,
    buffer: Vec<u8>,
}

impl RowHasher {
    pub fn new(feed: &Feed) -> Self {
        let mut names: Vec<_> = feed.columns.iter().map(|column| &column.name).zip(0..).collect();
        names.sort();
        let prefixed = |name: &Text| [&(name.len() as u32).to_le_bytes(), name.as_bytes()].concat();
        Self { columns: names.into_iter().map(|(name, index)| (index, prefixed(name))).collect(), buffer: Vec::new() }
    }

    pub fn hash(&mut self, values: &[Text]) -> u128 {
        self.buffer.clear();
        for (column, name) in &self.columns {
            let value = values[*column].as_bytes();
            if !value.is_empty() {
                self.buffer.extend_from_slice(name);
                self.buffer.extend_from_slice(&(value.len() as u32).to_le_bytes());
                self.buffer.extend_from_slice(value);
            }
        }
        xxh3_128(&self.buffer)
    }
}
