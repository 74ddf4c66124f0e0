//! When two spellings are the same header.

use crate::model::value::trim;
use crate::read::table::RawRow;

/// A header as it is shown: on one line, with single spaces.
pub fn tidy(header: &str) -> String {
    trim(header).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A header as it is compared: a wrapped or padded cell equals a plain one.
pub fn folded(header: &str) -> String {
    tidy(header).to_lowercase()
}

/// A header as people retype it: `Valid From` for `valid_from`. It counts where no header matches as it is.
pub fn loose(header: &str) -> String {
    let joined = folded(header).replace([' ', '_', '-'], "");
    if joined.is_empty() { folded(header) } else { joined }
}

/// `Units#2` as its name, and the number of columns of that name before it.
pub fn numbered(header: &str) -> Option<(&str, usize)> {
    let (name, number) = header.rsplit_once('#').filter(|(name, _)| !name.is_empty())?;
    Some((name, number.parse::<usize>().ok()?.checked_sub(1)?))
}

/// A wanted header as it may stand in a file: as it is written, or without its number.
pub fn spellings(header: &str) -> impl Iterator<Item = &str> {
    [header].into_iter().chain(numbered(header).map(|(name, _)| name))
}

/// Whether a row is the header again, as on a list's next page or in files that were joined.
pub fn is_repeat(row: &RawRow<'_>, headers: &[String]) -> bool {
    let initial = |text: &str| text.bytes().next().filter(u8::is_ascii).map(|byte| byte.to_ascii_lowercase());
    let pairs = || headers.iter().enumerate().map(|(index, header)| (trim(row.cell(index)), header));
    pairs().all(|(cell, header)| initial(cell) == initial(header))
        && pairs().all(|(cell, header)| folded(cell) == header.to_lowercase())
}
