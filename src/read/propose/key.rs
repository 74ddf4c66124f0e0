//! Finds the columns that are likely to be a sample's key.

use foldhash::HashSet;

use super::profile::Profile;
use crate::model::value::Type;

/// The fewest and leftmost columns that tell the distinct rows apart.
pub fn likely_key(profiles: &[Profile]) -> Vec<String> {
    const CANDIDATES: usize = 6;
    let rows = profiles.first().map_or(0, |profile| profile.hashes.len());
    let distinct = |columns: &[&Profile]| {
        let mix = |row: usize| {
            columns.iter().fold(0_u64, |sum, one| sum.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ one.hashes[row])
        };
        (0..rows).map(mix).collect::<HashSet<u64>>().len()
    };
    let all = distinct(&profiles.iter().collect::<Vec<_>>());
    let is_candidate = |profile: &&Profile| {
        matches!(profile.kind(), Type::Text | Type::Integer | Type::Date) && rows > 0 && !profile.hashes.contains(&0)
    };
    let candidates: Vec<&Profile> = profiles.iter().filter(is_candidate).take(CANDIDATES).collect();
    // Counting up tries the sets among the first columns before any that needs a later one.
    let sets = (1..1_u32 << candidates.len()).filter(|set| set.count_ones() <= 4);
    let members = |set: u32| -> Vec<&Profile> {
        candidates.iter().enumerate().filter(|(bit, _)| set >> bit & 1 == 1).map(|(_, profile)| *profile).collect()
    };
    let key = sets.map(members).find(|columns| distinct(columns) == all).unwrap_or_default();
    key.iter().map(|profile| profile.name.clone()).collect()
}
