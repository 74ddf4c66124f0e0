//! Rows as bytes. A packed row is text itself, so that it is checked for UTF-8 once, and not cell by cell.

use crate::model::value::{Row, Text};

/// As a cell's length, it says that the length follows in [`LONG_DIGITS`] bytes of seven bits.
const LONG: u8 = 127;
const LONG_DIGITS: usize = 5;

#[inline]
pub fn text(bytes: &[u8]) -> Text {
    Text::new(str::from_utf8(bytes).unwrap_or_default())
}

/// Appends each cell after its length.
pub fn pack(row: &[Text], out: &mut Vec<u8>) {
    for cell in row {
        match u8::try_from(cell.len()) {
            Ok(short) if short < LONG => out.push(short),
            _ => {
                out.push(LONG);
                out.extend((0..LONG_DIGITS).rev().map(|digit| (cell.len() >> (7 * digit)) as u8 & LONG));
            }
        }
        out.extend_from_slice(cell.as_bytes());
    }
}

pub fn unpack(bytes: &[u8]) -> Row {
    let (packed, mut at) = (str::from_utf8(bytes).unwrap_or_default(), 0);
    let mut row = Row::with_capacity(16);
    while let Some(&first) = packed.as_bytes().get(at) {
        let mut length = usize::from(first);
        at += 1;
        if first == LONG {
            length = bytes[at..at + LONG_DIGITS].iter().fold(0, |length, digit| length << 7 | usize::from(*digit));
            at += LONG_DIGITS;
        }
        row.push(Text::new(&packed[at..at + length]));
        at += length;
    }
    row
}
