//! Keeps a spreadsheet from running CSV text such as `=1+1` as a formula.

use std::borrow::Cow;

use crate::model::value::Type;

/// The cell with an apostrophe before it, where a spreadsheet would run it as a formula.
pub fn guard(value: &str, kind: Type) -> Cow<'_, str> {
    // A rejected row may hold any text in a number's column.
    let is_text = || kind == Type::Text || !kind.is_canonical(value);
    if needs_guard(value) && is_text() { format!("'{value}").into() } else { value.into() }
}

/// Takes off the apostrophe that keeps exported CSV text from being run as a formula.
pub fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

/// Looks past apostrophes, so that text which had one of its own gets it back.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}
