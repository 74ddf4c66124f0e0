//! Finds the columns that are likely to be a master's key.

use foldhash::HashSet;

use super::profile::Profile;
use crate::model::value::Type;

/// One hash for a row's values in these columns.
pub fn row_hash<'a>(columns: impl IntoIterator<Item = &'a Vec<u64>>, row: usize) -> u64 {
    columns.into_iter().fold(0, |sum, hashes| sum.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) ^ hashes[row])
}

pub fn tell_apart(columns: &[&Profile], mut rows: impl Iterator<Item = usize>) -> bool {
    let mut seen = HashSet::default();
    rows.all(|row| seen.insert(row_hash(columns.iter().map(|column| &column.hashes), row)))
}

pub fn may_be_in_key(profile: &Profile) -> bool {
    let name = profile.meaning();
    let is_figure = profile.holds_numbers() && !name.is_id() && (name.is_amount() || name.is_measure());
    matches!(profile.kind(), Type::Text | Type::Integer | Type::Date) && profile.is_always_filled() && !is_figure
}

/// The fewest and leftmost columns that tell the distinct rows apart, with IDs before all others.
pub fn likely_key(profiles: &[Profile]) -> Vec<String> {
    const COMBINED: usize = 10;
    let mut seen = HashSet::default();
    let rows: Vec<usize> = (0..profiles.first().map_or(0, |profile| profile.hashes.len()))
        .filter(|row| seen.insert(row_hash(profiles.iter().map(|profile| &profile.hashes), *row)))
        .collect();
    let varies = |profile: &&Profile| rows.len() == 1 || profile.values.len() > 1;
    let mut candidates: Vec<&Profile> = profiles.iter().filter(|one| may_be_in_key(one)).filter(varies).collect();
    let first = candidates.first().map(|profile| profile.position);
    candidates.sort_by_key(|profile| {
        let name = profile.meaning();
        // These differ from row to row in a sample, but do not name a row.
        let describes = name.is_label() && !name.is_id() || name.contains("zip plz post phone fax tel_");
        let names_rows = name.is_id() || name.is_line_number() || Some(profile.position) == first;
        (describes, !names_rows)
    });
    let combined = &candidates[..candidates.len().min(COMBINED)];
    // Counting up tries the sets among the first columns before any that needs a later one.
    let sets = (1..1_u32 << combined.len()).filter(|set| set.count_ones() <= 4).map(|set| {
        let members = combined.iter().enumerate().filter(|(bit, _)| set >> bit & 1 == 1);
        members.map(|(_, profile)| *profile).collect::<Vec<_>>()
    });
    let later = candidates.iter().skip(COMBINED).map(|profile| vec![*profile]);
    let mut key = sets.chain(later).find(|key| tell_apart(key, rows.iter().copied())).unwrap_or_default();
    key.sort_by_key(|profile| profile.position);
    key.iter().map(|profile| profile.name.clone()).collect()
}
