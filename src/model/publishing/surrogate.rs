//! Surrogate keys: the 64-bit integer that stands for an `x_key`, and follows from that alone.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::id::is_digits;

/// Positive where the key's country, year and number fit side by side, so that no two keys can share it. Any other
/// key is hashed to a negative number. Reports store these, so they must never change.
pub fn sid(key: &str) -> i64 {
    encoded(key).unwrap_or_else(|| -1 - (xxh3_64(key.as_bytes()) >> 2) as i64)
}

pub fn is_hashed(key: &str) -> bool {
    !key.is_empty() && encoded(key).is_none()
}

/// Three digits for the country, then sixteen: a number below 10^15, or the year less 1800 and a number below 10^13.
fn encoded(key: &str) -> Option<i64> {
    let (country, id) = key.split_once(':')?;
    let &[first @ b'A'..=b'Z', second @ b'A'..=b'Z'] = country.as_bytes() else { return None };
    let country = i64::from(first - b'A') * 26 + i64::from(second - b'A') + 1;
    let id = match id.split_once(':') {
        Some((year, id)) => {
            let year = number(year, 4).filter(|year| (1900..2800).contains(year))?;
            (year - 1800) * 10_i64.pow(13) + number(id, 13)?
        }
        None => number(id, 15)?,
    };
    Some(country * 10_i64.pow(16) + id)
}

/// `007` is another ID than `7`, so it is no number here.
fn number(text: &str, most_digits: usize) -> Option<i64> {
    let is_plain = is_digits(text) && text.len() <= most_digits && (text == "0" || !text.starts_with('0'));
    text.parse().ok().filter(|_| is_plain)
}

/// Equal for two keys that Power BI, and SQL Server's usual collations, take for one.
pub fn as_reports_compare(key: &str) -> String {
    key.trim_end_matches(' ').to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_encoded_and_all_else_is_hashed() {
        assert_eq!(sid("DE:1001"), 830_000_000_000_001_001);
        assert_eq!(sid("DE:2019:100"), 832_190_000_000_000_100);
        assert_eq!(sid("ZZ:2799:9999999999999"), 6_769_999_999_999_999_999);
        assert_eq!(sid("DE:999999999999999") + 1, sid("DE:1900:0"));
        for key in ["DE:01001", "DE:-1", "DE:+1", "DE:A1", "DE:1000000000000000", "DE:1899:1", "DE1:1", "DE:"] {
            assert!(is_hashed(key) && sid(key) < 0, "{key}");
        }
        assert_ne!(sid("DE:ab"), sid("DE:AB"));
    }
}
