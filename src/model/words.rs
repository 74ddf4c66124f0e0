//! Numbers, names and users' text as messages show them.

use std::fmt::Display;

use super::place::Cause;

/// `1204` as `1,204`, and `-1234.5` as `-1,234.5`.
pub fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    let start = usize::from(text.starts_with('-'));
    let end = text.find('.').unwrap_or(text.len());
    let mut out = String::new();
    for (index, digit) in text.char_indices() {
        if index > start && index < end && (end - index).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// An amount with at least two decimals: `1,234.50`.
pub fn money(mut amount: rust_decimal::Decimal) -> String {
    amount = amount.normalize();
    amount.rescale(amount.scale().max(2));
    grouped(amount)
}

/// An amount with its currency's decimals, and more where it has more: `1,234.50`, or `1,200` in yen.
pub fn money_in(amount: rust_decimal::Decimal, currency: &str) -> String {
    let mut amount = amount.normalize();
    amount.rescale(amount.scale().max(super::currency::sap_decimals(currency)));
    grouped(amount)
}

/// What stewards call the columns that keybridge names itself.
const HEADINGS: [(&str, &str); 25] = [
    ("_dmr", "last changed"),
    ("_dcr", "first loaded"),
    ("_deleted_fg", "deleted"),
    ("_deleted_on", "deleted on"),
    ("_delete_stamp", "deletion stamp"),
    ("_update_hash", "fingerprint"),
    ("_run", "run"),
    ("_inferred", "inferred"),
    ("_valid_from", "valid from"),
    ("_valid_to", "valid to"),
    ("valid_from", "valid from"),
    ("valid_to", "valid to"),
    ("from_year", "from year"),
    ("to_year", "to year"),
    ("country_code", "country"),
    ("new_id", "new ID"),
    ("old_id", "old ID"),
    ("new_name", "new name"),
    ("old_name", "old name"),
    ("source_key", "key"),
    ("as_of", "as of"),
    ("at", "when"),
    ("raw", "as sent"),
    ("inserted", "new"),
    ("decided_by", "decided by"),
];

/// A column's heading among `all` the names of its table. It keeps its stored name where another has its heading.
pub fn heading<'a>(name: &str, mut all: impl Iterator<Item = &'a str>) -> String {
    if let Some((_, words)) = HEADINGS.iter().find(|(stored, _)| *stored == name) {
        return if all.any(|other| other == *words) { name } else { words }.to_owned();
    }
    match name.rsplit_once('_') {
        Some((id, form @ ("source" | "global" | "key" | "code"))) if all.any(|other| other == id) => {
            format!("{id} {form}")
        }
        _ => name.to_owned(),
    }
}

/// Why rows are held, in a steward's words. `subject` is what the value at fault is of, such as `plant`, or empty.
pub fn cause_in_words(cause: Cause, subject: &str) -> String {
    match (cause, subject) {
        (Cause::NoCountry, "country") => "unknown country".into(),
        (Cause::NoCountry, "") => "no rule for this value".into(),
        (Cause::NoCountry, _) => format!("no rule for this {subject}"),
        (Cause::MissingMaster, "") => "master not loaded".into(),
        (Cause::MissingMaster, _) => format!("{subject} not loaded"),
        (Cause::MissingParent, _) => "header not loaded".into(),
        (Cause::Collision, _) => "collision".into(),
        (Cause::OutsideRange, _) => "outside every range".into(),
        (Cause::DoesNotFit, _) => "ID does not fit".into(),
        (Cause::UnknownCode, _) => "unknown code".into(),
        (Cause::Check, _) => "fails a check".into(),
        (Cause::Ready, _) => "ready to release".into(),
        (Cause::Discarded, _) => "discarded".into(),
        (Cause::Unassigned, _) => "placed as unassigned".into(),
        (Cause::Inferred, _) => "placed as inferred".into(),
        (Cause::Invalid, _) => "unreadable".into(),
        (Cause::Duplicate, _) => "repeated key".into(),
    }
}

/// `1 row`, `1,204 rows`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The first `most` items, and an ellipsis if there are more.
pub fn first_few(items: impl IntoIterator<Item = String>, most: usize, separator: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(most).collect();
    shown.extend(items.next().map(|_| "…".into()));
    shown.join(separator)
}

/// Text that is safe to send to a terminal: control and direction characters are shown, never obeyed.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| match c {
            '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)).unwrap_or('\u{fffd}'),
            '\x7f' => '\u{2421}',
            '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
            other => other,
        })
        .collect()
}

/// A user's value inside a message: quoted, printable, and cut when long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// The candidate that a mistyped name most likely meant.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(100).collect::<String>().to_lowercase();
    let distance = |candidate: &&str| {
        let candidate = candidate.to_lowercase();
        (strsim::damerau_levenshtein(&typed, &candidate), typed.chars().next() != candidate.chars().next())
    };
    candidates.into_iter().min_by_key(distance)
}

/// A hint that names the nearest of the valid choices, or `otherwise` when there is none.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>, otherwise: &str) -> String {
    match nearest(typed, candidates) {
        None => otherwise.to_owned(),
        Some(name) if typed.trim().is_empty() => format!("was a value left out, such as {}?", quoted(name)),
        Some(name) => format!("did you mean {}?", quoted(name)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([grouped(0), grouped(-123), grouped(1_204_000)], ["0", "-123", "1,204,000"]);
        assert_eq!(money("-1234.5".parse().unwrap()), "-1,234.50");
    }

    #[test]
    fn money_has_its_currencys_decimals_and_hides_no_digit() {
        let shown = [("1200", "JPY"), ("1200", "EUR"), ("1.5", "KWD"), ("-1200.125", "EUR"), ("0.5", "JPY")]
            .map(|(amount, currency)| money_in(amount.parse().unwrap(), currency));
        assert_eq!(shown, ["1,200", "1,200.00", "1.500", "-1,200.125", "0.5"]);
    }

    #[test]
    fn no_two_columns_get_one_heading() {
        assert_eq!(heading("country_code", ["_dmr"].into_iter()), "country");
        assert_eq!(heading("country_code", ["country"].into_iter()), "country_code");
    }

    #[test]
    fn an_empty_value_is_no_typing_slip() {
        assert_eq!(did_you_mean(" ", ["DE"], ""), "was a value left out, such as \"DE\"?");
        assert_eq!(did_you_mean("ED", ["AT", "DE"], ""), "did you mean \"DE\"?");
    }

    #[test]
    fn escape_sequences_are_shown() {
        assert_eq!(quoted("\x1b[2Ja\u{9b}\n"), "\"␛[2Ja\u{fffd}␊\"");
    }
}
