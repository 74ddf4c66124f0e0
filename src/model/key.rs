//! A row's key as one text, and hashes as text.

use xxhash_rust::xxh3::xxh3_128;

use super::value::Text;

/// Keys are indexed; PostgreSQL's index entries are limited.
pub const MOST_KEY_BYTES: usize = 1000;

/// The values of `columns`, joined by `|`. A backslash keeps a value's own `|` apart.
pub fn key_of(values: &[Text], columns: &[usize]) -> Text {
    if let [only] = columns {
        return values[*only].clone();
    }
    let mut key = Text::default();
    for (position, &column) in columns.iter().enumerate() {
        if position > 0 {
            key.push('|');
        }
        match &values[column] {
            part if part.contains(['|', '\\']) => key.push_str(&part.replace('\\', "\\\\").replace('|', "\\|")),
            part => key.push_str(part),
        }
    }
    key
}

/// The key of a row that consists of its key's parts alone.
pub fn key_of_parts(parts: &[Text]) -> Text {
    match parts {
        [only] => only.clone(),
        _ => key_of(parts, &(0..parts.len()).collect::<Vec<_>>()),
    }
}

/// The reverse, for a key of `count` columns.
pub fn parts_of_key(key: &str, count: usize) -> Vec<Text> {
    if count == 1 {
        return vec![key.into()];
    }
    let (mut parts, mut part, mut chars) = (Vec::new(), Text::default(), key.chars());
    while let Some(c) = chars.next() {
        match c {
            '|' => parts.push(std::mem::take(&mut part)),
            '\\' => part.extend(chars.next()),
            _ => part.push(c),
        }
    }
    parts.push(part);
    parts
}

pub fn cells_of(values: &[Text], columns: &[usize]) -> Vec<Text> {
    columns.iter().map(|&column| values[column].clone()).collect()
}

/// The hash of a file, a line or a list of rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub u128);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// Takes in one more hash. The order does not count.
    pub fn extend(&mut self, hash: u128) {
        self.0 = self.0.wrapping_add(hash);
    }

    pub fn text(self) -> Text {
        hash_text(self.0)
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.text())
    }
}

impl std::str::FromStr for Fingerprint {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(text, 16).map(Self)
    }
}

/// A hash as `_update_hash` shows it: 32 hexadecimal digits.
pub fn hash_text(hash: u128) -> Text {
    let mut digits = [0; 32];
    for (pair, byte) in digits.chunks_exact_mut(2).zip(hash.to_be_bytes()) {
        pair.copy_from_slice(&[byte >> 4, byte & 15].map(|half| b"0123456789abcdef"[usize::from(half)]));
    }
    Text::from_utf8(digits).unwrap_or_default()
}

/// Without a branch per digit, since a daily load reads every stored hash. Any other text gives some other hash.
pub fn parse_hash(text: &str) -> u128 {
    let digit = |byte: &u8| u64::from((byte & 15) + 9 * (byte >> 6));
    let half = |digits: &[u8]| digits.iter().fold(0, |half, byte| half << 4 | digit(byte));
    text.as_bytes().chunks(16).fold(0, |hash, digits| hash << 64 | u128::from(half(digits)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_parts_stay_apart() {
        let pairs = [["a|", "b"], ["a", "|b"], ["a\\", "b"], ["a\\|b", ""], ["", "a|b"], ["a", "b"]];
        let keys: std::collections::HashSet<_> =
            pairs.iter().map(|pair| key_of(&pair.map(Text::from), &[0, 1])).collect();
        assert_eq!(keys.len(), pairs.len());
    }

    #[test]
    fn hashes_are_shown_in_hexadecimal() {
        assert_eq!(hash_text(0xab_u128 << 64), format!("{:032x}", 0xab_u128 << 64));
        let hash = 0x0123_4567_89ab_cdef_fedc_ba98_7654_3210;
        assert_eq!(parse_hash(&hash_text(hash)), hash);
    }
}
