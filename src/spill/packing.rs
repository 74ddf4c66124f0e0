//! Rows as bytes.

use crate::model::value::{Row, Text};

#[inline]
pub fn text(bytes: &[u8]) -> Text {
    Text::new(str::from_utf8(bytes).unwrap_or_default())
}

/// Appends each cell after its length: one byte, or 255 and four more.
pub fn pack(row: &[Text], out: &mut Vec<u8>) {
    for cell in row {
        match u8::try_from(cell.len()) {
            Ok(short) if short < u8::MAX => out.push(short),
            _ => out.extend([u8::MAX].into_iter().chain((cell.len() as u32).to_le_bytes())),
        }
        out.extend_from_slice(cell.as_bytes());
    }
}

pub fn unpack(mut bytes: &[u8]) -> Row {
    let mut row = Row::with_capacity(16);
    loop {
        let (length, rest) = match bytes {
            [] => return row,
            [u8::MAX, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]) as usize, rest),
            [short, rest @ ..] => (usize::from(*short), rest),
        };
        row.push(text(&rest[..length]));
        bytes = &rest[length..];
    }
}
