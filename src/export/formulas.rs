//! Keeps a spreadsheet from running CSV text such as `=1+1` as a formula.

use std::borrow::Cow;

use crate::model::value::Type;

pub type Guard = for<'a> fn(&'a str, Type) -> Cow<'a, str>;

/// The cell with an apostrophe before it, where a spreadsheet would run it as a formula.
pub fn guard(value: &str, kind: Type) -> Cow<'_, str> {
    // A rejected row may hold any text in a number's column.
    let is_text = || kind == Type::Text || !kind.is_canonical(value);
    if needs_guard(value) && is_text() { format!("'{value}").into() } else { value.into() }
}

/// The same for a cell that is copied from another file. A number stays as it is in any spelling, such as `-1.234,50`,
/// and so does text that has its apostrophe.
pub fn guard_copied(value: &str, kind: Type) -> Cow<'_, str> {
    let is_digits =
        |part: &str| part.chars().all(|sign| sign.is_ascii_digit() || ".,'’% \u{a0}\u{202f}".contains(sign));
    let is_number = value.strip_prefix(['-', '+']).is_some_and(|unsigned| match unsigned.split_once(['e', 'E']) {
        Some((digits, exponent)) => !digits.is_empty() && is_digits(digits) && exponent.parse::<i32>().is_ok(),
        None => is_digits(unsigned),
    });
    if is_number || value.starts_with('\'') { value.into() } else { guard(value, kind) }
}

/// Takes off the apostrophe that keeps exported CSV text from being run as a formula.
pub fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

/// Looks past apostrophes, so that text which had one of its own gets it back.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}
