//! When a run is refused because its extract looks like a mishap, and not like the source's news.

use std::collections::BTreeMap;

use serde::Serialize;

use super::value::Text;

/// So few rows are no sign of anything.
pub const FEW_ROWS: u64 = 10;

/// A refusal that a person can overrule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::EnumString, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Guard {
    Deletes,
    Rejects,
    /// A file looks cut short.
    Incomplete,
    /// A delta was loaded before.
    Again,
}

/// More than both 10 rows and 10%.
pub fn too_many(part: u64, whole: u64) -> bool {
    part > FEW_ROWS && whole < least_harmless_whole(part)
}

/// The fewest rows of which `part` is at most 10%. Counting further tells nothing.
pub fn least_harmless_whole(part: u64) -> u64 {
    part.saturating_mul(10)
}

/// For a full extract, which speaks for `live` stored rows.
pub fn too_many_deletes(deletes: u64, live: u64) -> bool {
    (deletes > 0 && deletes == live) || too_many(deletes, live)
}

/// For a file that replaces one of its own name, where that name is the slice. It may well be the next delivery.
pub fn keeps_too_little(kept: u64, stored: u64) -> bool {
    kept * 2 < stored
}

/// For a file under a new name, where the name is the slice. It may well be a second copy.
pub fn is_mostly_stored(stored: u64, lines: u64) -> bool {
    stored * 2 > lines
}

/// Whether the deletes look like the rows of a file that did not arrive. Each slice has a file's number of rows; a file
/// without rows is as good as missing.
pub fn lacks_a_file(files_before: &[u64], files_now: &[u64], deletes: u64) -> bool {
    let filled = |files: &[u64]| files.iter().filter(|rows| **rows > 0).count();
    let smallest = files_before.iter().filter(|rows| **rows > 0).min();
    filled(files_now) < filled(files_before) && smallest.is_some_and(|smallest| deletes * 2 >= *smallest)
}

/// One file of a full extract: its rows, and how many of them have a key that another file has too.
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    pub rows: u64,
    pub shared: u64,
}

/// A file that looks like another snapshot of the source, and not like a part of this one.
/// With `latest_by`, a small file may well bring newer versions of a large one's rows.
pub fn snapshot_among(files: &[Overlap], has_versions: bool) -> Option<usize> {
    let mostly_shared: Vec<usize> = (0..files.len()).filter(|&at| files[at].shared * 2 > files[at].rows).collect();
    match mostly_shared[..] {
        [only] if has_versions || files[only].shared <= FEW_ROWS => None,
        _ => mostly_shared.first().copied(),
    }
}

/// The days that lose more than a few rows, and lie beyond the `first` and `last` day on which an older row is left.
pub fn lost_edge_days<'a>(
    deletes_by_day: &'a BTreeMap<Text, u64>,
    left: Option<(&'a str, &'a str)>,
) -> impl Iterator<Item = (&'a Text, u64)> {
    let is_beyond = move |day: &str| left.is_none_or(|(first, last)| day < first || day > last);
    deletes_by_day.iter().map(|(day, rows)| (day, *rows)).filter(move |(day, rows)| *rows > FEW_ROWS && is_beyond(day))
}

/// A file's name without its digits, which is the same for each day's file.
pub fn name_shape(name: &str) -> Text {
    name.chars().filter(|c| !c.is_ascii_digit()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_needs_both_limits_passed() {
        assert!(!too_many(10, 11) && !too_many(20, 200) && too_many(21, 200));
        assert!(too_many_deletes(1, 1) && !too_many_deletes(0, 0) && !too_many_deletes(5, 6));
    }

    #[test]
    fn an_emptied_file_counts_as_missing_and_an_empty_one_is_not_missed() {
        assert!(lacks_a_file(&[100, 40], &[100], 20) && !lacks_a_file(&[100, 40], &[100], 19));
        assert!(lacks_a_file(&[100, 40], &[100, 0], 40));
        assert!(!lacks_a_file(&[100, 0], &[100], 3));
    }

    #[test]
    fn a_snapshot_is_known_even_where_the_source_has_grown() {
        let files = |pairs: [(u64, u64); 2]| pairs.map(|(rows, shared)| Overlap { rows, shared });
        assert_eq!(snapshot_among(&files([(3, 2), (2, 2)]), false), Some(0));
        assert_eq!(snapshot_among(&files([(100, 29), (30, 29)]), false), Some(1));
        assert_eq!(snapshot_among(&files([(100, 29), (30, 29)]), true), None);
        assert_eq!(snapshot_among(&files([(100, 1), (1, 1)]), false), None);
    }
}
