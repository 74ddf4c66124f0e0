//! Domains: what makes two IDs the same, what fits the warehouse, and how IDs are ordered.

use std::collections::BTreeSet;

use compact_str::{ToCompactString, format_compact};

use super::base24::Base24;
use super::types::{DomainIx, DomainName, NewId, WarehouseId};
use super::value::Text;

/// The ID of each country's dummy master.
pub const DUMMY: &str = "-1";
/// Digit-only IDs up to this length are numbers; longer ones are text.
pub const MOST_DIGITS: usize = 38;
/// IDs, and the values that rules look at, are indexed; PostgreSQL's index entries are limited.
pub const MOST_ID_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Smallint,
    Integer,
    Bigint,
    Text,
    /// Text of at most this width, to which digit-only IDs are padded with zeros.
    Padded(usize),
}

impl Storage {
    /// The largest number that fits.
    pub fn largest(self) -> u128 {
        match self {
            Storage::Smallint => i16::MAX as u128,
            Storage::Integer => i32::MAX as u128,
            Storage::Bigint => i64::MAX as u128,
            Storage::Text => 10u128.pow(MOST_DIGITS as u32) - 1,
            Storage::Padded(width) => 10u128.pow(width.min(MOST_DIGITS) as u32) - 1,
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Storage::Text | Storage::Padded(_))
    }

    pub fn describe(self) -> String {
        match self {
            Storage::Smallint => "a smallint (up to 32767)".into(),
            Storage::Integer => "an integer (up to 2147483647)".into(),
            Storage::Bigint => "a bigint (up to 9223372036854775807)".into(),
            Storage::Text => "text".into(),
            Storage::Padded(width) => format!("text of width {width}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    pub index: DomainIx,
    pub name: DomainName,
    pub keep_zeros: bool,
    pub storage: Storage,
    pub yearly: bool,
    pub enforce_ranges: bool,
    pub renumbered: bool,
    pub base24: Option<Base24>,
}

impl Domain {
    /// A new system's ID in the one form that is stored and compared.
    pub fn new_id(&self, typed: &str) -> NewId {
        match &self.base24 {
            Some(codec) if !codec.alphabet.contains(char::is_lowercase) => typed.trim().to_ascii_uppercase().into(),
            Some(_) => typed.trim().into(),
            None => self.bare(typed).into(),
        }
    }

    /// A warehouse ID, typed or stored, in the one form that is compared.
    pub fn old_id(&self, typed: &str) -> WarehouseId {
        self.bare(typed).into()
    }

    fn bare<'a>(&self, typed: &'a str) -> &'a str {
        if self.keep_zeros { typed.trim() } else { without_zeros(typed.trim()) }
    }

    /// A warehouse ID as the country tables hold it.
    pub fn stored(&self, old_id: WarehouseId) -> Text {
        match self.storage {
            Storage::Padded(width) if is_digits(&old_id) => format_compact!("{old_id:0>width$}"),
            _ => old_id.into(),
        }
    }

    pub fn fits(&self, old_id: &WarehouseId) -> bool {
        match self.storage {
            Storage::Text => true,
            Storage::Padded(width) => old_id.chars().count() <= width,
            // A legacy table may hold negative IDs, but `+5` and `-05` would come back as other IDs.
            numeric => {
                let digits = old_id.strip_prefix('-').filter(|rest| !rest.starts_with('0')).unwrap_or(old_id);
                number(digits).is_some_and(|value| value <= numeric.largest())
            }
        }
    }

    /// What a new ID is stored as, unmapped, in the country with this letter; none if it cannot be stored there.
    pub fn pass_through(&self, new_id: &NewId, letter: Option<char>) -> Option<WarehouseId> {
        let id = WarehouseId::from(match &self.base24 {
            Some(codec) => {
                let (_, value) = codec.encode(new_id).filter(|(own, _)| Some(*own) == letter)?;
                value.to_compact_string()
            }
            None => new_id.text(),
        });
        (id != DUMMY && self.fits(&id)).then_some(id)
    }

    /// The new ID that would pass through as this warehouse ID.
    pub fn new_id_of(&self, old_id: &WarehouseId, letter: Option<char>) -> Option<NewId> {
        match &self.base24 {
            Some(codec) => codec.decode(letter?, old_id.parse().ok()?).map(NewId::from),
            None => Some(old_id.text().into()),
        }
    }

    /// The [`case_blind_order`] of the warehouse ID that a new ID stands at, followed by its [`letter_mark`].
    pub fn new_order(&self, new_id: &NewId) -> Text {
        match self.base24.as_ref().map(|codec| codec.encode(new_id)) {
            Some(Some((letter, value))) => order(&value.to_compact_string()) + &self.letter_mark(Some(letter)),
            Some(None) => format_compact!("~{new_id}"),
            None => case_blind_order(new_id),
        }
    }

    /// What tells one country's Base 24 ID from another's of the same value.
    pub fn letter_mark(&self, letter: Option<char>) -> Text {
        if self.base24.is_some() { format_compact!("!{}", letter.unwrap_or(' ')) } else { Text::default() }
    }

    pub fn largest(&self) -> u128 {
        let largest = self.storage.largest();
        self.base24.as_ref().map_or(largest, |codec| largest.min(codec.largest().into()))
    }
}

impl WarehouseId {
    pub fn of_number(number: u128) -> Self {
        number.to_compact_string().into()
    }

    pub fn folded(&self) -> Self {
        folded(self).into()
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Completes a sentence about an ID that [`has_thousands_marks`].
pub const THOUSANDS_MARKS: &str = "is an ID that a spreadsheet wrote with thousands separators; export the column as \
    text, or set read.trust_ids = true if IDs are truly written so";

/// Whether an ID is a number as a spreadsheet shows it, such as `65,934` or `65.934,00`.
pub fn has_thousands_marks(id: &str) -> bool {
    const MARKS: [char; 8] = [',', '.', ' ', '\'', '’', '\u{a0}', '\u{2009}', '\u{202f}'];
    let digits = id.bytes().take_while(u8::is_ascii_digit).count();
    if !(1..=3).contains(&digits) || id.starts_with('0') {
        return false;
    }
    let Some(mark) = id[digits..].chars().next().filter(|mark| MARKS.contains(mark)) else { return false };
    let no_cents = if mark == '.' { ",00" } else { ".00" };
    let whole = id.strip_suffix(no_cents).or(id.strip_suffix(",00").filter(|_| mark != ',')).unwrap_or(id);
    whole.split(mark).skip(1).all(|group| is_digits(group) && group.len() == 3)
}

/// Drops the leading zeros of a digit-only value, as SAP's ALPHA conversion does.
pub fn without_zeros(text: &str) -> &str {
    if !text.starts_with('0') || !is_digits(text) {
        return text;
    }
    let rest = text.trim_start_matches('0');
    if rest.is_empty() { "0" } else { rest }
}

pub fn number(id: &str) -> Option<u128> {
    let digits = without_zeros(id);
    if is_digits(digits) && digits.len() <= MOST_DIGITS { digits.parse().ok() } else { None }
}

/// Text that is unique to an ID and whose byte order is the natural one: numbers by value, then all other IDs.
///
/// A number is its length in two digits and its digits; zeros that a domain keeps follow after a point.
pub fn order(id: &str) -> Text {
    let digits = without_zeros(id);
    let mut text = Text::default();
    if !is_digits(digits) || digits.len() > MOST_DIGITS {
        text.push('~');
        text.push_str(id);
        return text;
    }
    text.extend([digits.len() / 10, digits.len() % 10].map(|digit| char::from(b'0' + digit as u8)));
    text.push_str(digits);
    if digits.len() < id.len() {
        text.push('.');
        text.push_str(&id[..id.len() - digits.len()]);
    }
    text
}

/// The other case of a letter, where each of the two is the other's. `ß` and `ı` have none.
fn other_case(letter: char) -> Option<char> {
    let swapped = |letter: char| {
        let other: Text =
            if letter.is_lowercase() { letter.to_uppercase().collect() } else { letter.to_lowercase().collect() };
        other.parse::<char>().ok()
    };
    swapped(letter).filter(|other| *other != letter && swapped(*other) == Some(letter))
}

/// An ID in upper case. Power BI and SQL Server join IDs that are equal in this form, so such IDs collide.
pub fn folded(id: &str) -> Text {
    if id.is_ascii() {
        let mut upper = Text::new(id);
        if id.bytes().any(|byte| byte.is_ascii_lowercase()) {
            upper.make_ascii_uppercase();
        }
        return upper;
    }
    id.chars().map(|letter| other_case(letter).filter(|_| letter.is_lowercase()).unwrap_or(letter)).collect()
}

/// Every ID that is [`folded`] like one of these, unless there are more than `most`.
pub fn spellings(ids: &BTreeSet<Text>, most: usize) -> Option<BTreeSet<Text>> {
    let mut all = Vec::with_capacity(ids.len());
    for id in ids {
        if is_digits(id) {
            all.push(id.clone());
            continue;
        }
        let mut own = vec![id.clone()];
        for (position, letter) in id.chars().enumerate().filter(|(_, letter)| letter.is_alphabetic()) {
            let Some(other) = other_case(letter) else { continue };
            if all.len() + 2 * own.len() > most {
                return None;
            }
            let swap =
                |id: &Text| id.chars().enumerate().map(|(at, c)| if at == position { other } else { c }).collect();
            own.extend(own.iter().map(swap).collect::<Vec<Text>>());
        }
        all.extend(own);
    }
    Some(all.into_iter().collect())
}

/// Follows the folded form in a [`case_blind_order`], before the ID as it is spelt.
const SPELLING_MARK: char = '\u{1}';
/// Sorts after every spelling of an ID, and before every longer ID.
pub const AFTER_SPELLINGS: char = '\u{2}';

/// Like [`order`], but IDs that differ only in case stand together.
pub fn case_blind_order(id: &str) -> Text {
    let upper = folded(id);
    if upper == id { order(id) } else { format_compact!("~{upper}{SPELLING_MARK}{id}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn domain(storage: Storage) -> Domain {
        let name = "supplier".into();
        Domain {
            index: DomainIx(0),
            name,
            keep_zeros: false,
            storage,
            yearly: false,
            enforce_ranges: false,
            renumbered: true,
            base24: None,
        }
    }

    #[test]
    fn only_digit_only_ids_lose_their_zeros() {
        let ids = ["0000065934", "000", "00AB", " 7 "].map(|id| domain(Storage::Text).new_id(id));
        assert_eq!(ids, ["65934", "0", "00AB", "7"]);
    }

    #[test]
    fn nothing_wraps_or_changes_on_its_way_into_a_number() {
        let small = domain(Storage::Smallint);
        assert_eq!(small.pass_through(&"32767".into(), None).unwrap(), "32767");
        for id in ["32768", "-1", "+5", "-05", "-0", "5.0", "A1"] {
            assert_eq!(small.pass_through(&id.into(), None), None, "{id}");
        }
    }

    #[test]
    fn thousands_marks_are_told_from_other_points() {
        for id in ["65,934", "1.234.567", "65 934", "65’934", "65,934.00", "65.934,00", "65 934,00"] {
            assert!(has_thousands_marks(id), "{id}");
        }
        for id in ["65934", "001.002", "1.10", "1234.567", "1.234,567", "12.00", "A1.234", "1.234-5", ""] {
            assert!(!has_thousands_marks(id), "{id}");
        }
    }

    #[test]
    fn spellings_are_all_that_fold_alike_and_stand_together() {
        let found = spellings(&["čß-a1".into()].into(), 4).unwrap();
        assert_eq!(Vec::from_iter(&found), ["Čß-A1", "Čß-a1", "čß-A1", "čß-a1"]);
        assert_eq!(spellings(&["abc".into()].into(), 4), None);
        let first = order("Čß-A1");
        for id in found {
            assert_eq!(folded(&id), "Čß-A1");
            assert!((first.clone()..format_compact!("{first}{AFTER_SPELLINGS}")).contains(&case_blind_order(&id)));
        }
    }

    #[test]
    fn padding_is_for_digits() {
        let padded = domain(Storage::Padded(4));
        assert_eq!([padded.stored("7".into()), padded.stored("A7".into())], ["0007", "A7"]);
        assert!(!padded.fits(&"12345".into()));
    }

    #[test]
    fn order_is_natural_and_unique() {
        let long = "9".repeat(39);
        let orders = ["0", "9", "09", "009", "10", "99999999999999999999", "-1", &long, "A"].map(order);
        assert!(orders.windows(2).all(|pair| pair[0] < pair[1]), "{orders:?}");
    }
}
