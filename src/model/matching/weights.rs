//! The fixed weights, in log-odds. docs/matching.md says on which sets they were fitted.

use super::names::Signs;

pub const NAME: Signs = Signs {
    letters: 1.5,
    lesser_share: 1.0,
    greater_share: 2.6,
    same_words: 3.0,
    rarity: 3.2,
    both_have_more: -2.0,
    same_code: 4.2,
    code_within: 3.2,
    other_code: -1.4,
    other_size: -2.0,
    lone_size: -0.7,
};
/// Two names without any sign.
pub const NAME_BASE: f32 = -6.9;
pub const NO_NAME: f32 = -3.8;
/// Firms are renamed, and have namesakes, so the name alone never outweighs everything else.
pub const NAME_AT_LEAST: f32 = -5.5;
pub const NAME_AT_MOST: f32 = 5.5;

// The share of a learned weight that counts. It is less than all, since columns repeat each other: a postcode tells
// the city.
pub const NAME_GRADE: f32 = 0.3;
pub const COLUMNS: f32 = 0.75;
pub const VALUE_RARITY: f32 = 0.3;
/// For a column that is the same in nearly every match and in no rival, which a small warehouse would undervalue.
pub const IDENTIFIERS: f32 = 1.15;

/// Times the log-odds that a record has a partner at all.
pub const OVERLAP: f32 = 1.15;
