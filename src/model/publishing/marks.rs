//! A published row's mark: its group, its number in the group, and the hash of its cells.

use std::cmp::Ordering;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::model::key::hash_text;
use crate::model::value::Text;

/// The rows that are compared together.
#[derive(Clone, Copy, Debug)]
pub enum Group<'a> {
    /// All rows of one source key.
    Source(&'a str),
    /// One country's legacy rows.
    Legacy(&'a str),
    StandIns,
    Countries,
}

impl Group<'_> {
    /// 96 bits, in hexadecimal.
    pub fn text(self) -> Text {
        let (kind, name) = match self {
            Group::Source(key) => (1, key),
            Group::Legacy(country) => (2, country),
            Group::StandIns => (3, ""),
            Group::Countries => (4, ""),
        };
        hash_text(xxh3_128_with_seed(name.as_bytes(), kind))[..24].into()
    }
}

/// Hashes some of a row's cells. Neither their order nor a further, empty one changes the hash.
pub struct CellHasher {
    /// Each cell's position, with what tells its column from any other.
    columns: Vec<(usize, String)>,
    buffer: Vec<u8>,
}

impl CellHasher {
    pub fn new(columns: impl Iterator<Item = (usize, String)>) -> Self {
        let mut columns: Vec<_> = columns.collect();
        columns.sort_by(|a, b| a.1.cmp(&b.1));
        Self { columns, buffer: Vec::new() }
    }

    pub fn hash(&mut self, cells: &[Text]) -> i64 {
        self.buffer.clear();
        for (at, column) in self.columns.iter().filter(|(at, _)| !cells[*at].is_empty()) {
            for part in [column.as_bytes(), cells[*at].as_bytes()] {
                self.buffer.extend_from_slice(&(part.len() as u32).to_le_bytes());
                self.buffer.extend_from_slice(part);
            }
        }
        // Never negative, and with room above it for repeats. Power BI refuses the two ends of 64 bits.
        (xxh3_64(&self.buffer) >> 2) as i64
    }
}

/// Where a row stands in its table.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub group: Text,
    pub row: i64,
}

impl Position {
    /// Rows of one identity, such as equal legacy rows without a key, are numbered on from it.
    #[must_use]
    pub fn after(self, previous: Option<&Position>) -> Self {
        match previous.filter(|previous| previous.group == self.group) {
            Some(previous) => Self { row: self.row.max(previous.row + 1), ..self },
            None => self,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub position: Position,
    pub hash: i64,
}

/// What becomes of the first of the two rows at which a comparison stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Only the warehouse has it.
    Insert,
    Update,
    /// Only the target has it.
    Delete,
    Keep,
}

/// The one rule for what to send. Both sides come in the order of their positions; none once both have ended.
pub fn next_step(ours: Option<&Mark>, theirs: Option<&Mark>) -> Option<Step> {
    let (Some(ours), Some(theirs)) = (ours, theirs) else {
        return ours.map(|_| Step::Insert).or(theirs.map(|_| Step::Delete));
    };
    Some(match ours.position.cmp(&theirs.position) {
        Ordering::Less => Step::Insert,
        Ordering::Greater => Step::Delete,
        Ordering::Equal if ours.hash == theirs.hash => Step::Keep,
        Ordering::Equal => Step::Update,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_get_the_next_free_numbers() {
        let mut previous = None;
        let rows = [("a", 5), ("a", 5), ("a", 6), ("a", 9), ("b", 5)].map(|(group, row)| {
            let position = Position { group: group.into(), row }.after(previous.as_ref());
            previous.insert(position).row
        });
        assert_eq!(rows, [5, 6, 7, 9, 5]);
    }

    #[test]
    fn a_value_counts_with_its_column() {
        let hash = |names: &[&str], cells: &[&str]| {
            let cells: Vec<Text> = cells.iter().copied().map(Text::from).collect();
            CellHasher::new(names.iter().map(|name| (*name).to_owned()).enumerate()).hash(&cells)
        };
        assert_eq!(hash(&["a", "b"], &["1", "2"]), hash(&["b", "c", "a"], &["2", "", "1"]));
        assert_ne!(hash(&["a", "b"], &["1", ""]), hash(&["a", "b"], &["", "1"]));
    }
}
