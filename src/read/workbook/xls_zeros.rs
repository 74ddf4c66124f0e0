//! Which number cells of an xls sheet have a format such as `0000000000`. calamine does not say, so this reads the few
//! records that do. Their layout is that of Microsoft's [MS-XLS].

use std::io::Read;

use foldhash::HashMap;

use crate::read::bytes::SharedFile;

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000A;
const SHEET: u16 = 0x0085;
const SHORT_NUMBERS: u16 = 0x00BD;
const STYLE: u16 = 0x00E0;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const START: u16 = 0x0809;

/// By row and column.
pub type Widths = HashMap<(u32, u32), usize>;

/// The width of a format of zeros alone, which is how people keep the zeros of IDs that are numbers. Else 0.
pub fn padded_width(code: &str) -> usize {
    if code.len() <= 40 && code.bytes().all(|byte| byte == b'0') { code.len() } else { 0 }
}

/// Empty for a file from before Excel 97, whose stream has another name.
pub fn widths(file: &SharedFile, sheet: usize) -> Widths {
    let stream = || {
        let mut bytes = Vec::new();
        let mut container = cfb::CompoundFile::open(std::io::BufReader::new(file.clone())).ok()?;
        container.open_stream("/Workbook").ok()?.take(file.size()).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    };
    stream().and_then(|stream| widths_in(&stream, sheet)).unwrap_or_default()
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Each record's kind and data, after the one that starts a part and up to that part's end or first chart.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let all = std::iter::from_fn(move || {
        let (kind, length) = (word(stream, 0)?, usize::from(word(stream, 2)?));
        let data;
        (data, stream) = stream.get(4..)?.split_at_checked(length)?;
        Some((kind, data))
    });
    all.skip(1).take_while(|(kind, _)| ![START, END].contains(kind))
}

fn format_width(data: &[u8]) -> Option<usize> {
    let (length, is_wide) = (usize::from(word(data, 2)?), data.get(4)? & 1 == 1);
    let code = data.get(5..)?.chunks(1 + usize::from(is_wide)).take(length);
    Some(padded_width(&code.map(|unit| if matches!(unit, [b'0'] | [b'0', 0]) { '0' } else { '?' }).collect::<String>()))
}

fn widths_in(stream: &[u8], sheet: usize) -> Option<Widths> {
    let (mut formats, mut styles, mut sheet_starts) = (HashMap::default(), Vec::new(), Vec::new());
    for (kind, data) in records(stream) {
        match kind {
            FORMAT => formats.extend(word(data, 0).zip(format_width(data)).filter(|(_, width)| *width > 1)),
            STYLE => styles.push(word(data, 2)?),
            SHEET => sheet_starts.push(u32::from_le_bytes(*data.first_chunk()?) as usize),
            _ => {}
        }
    }
    let width_of = |style: Option<u16>| formats.get(styles.get(usize::from(style?))?).copied();
    let mut widths = Widths::default();
    for (kind, data) in records(stream.get(*sheet_starts.get(sheet)?..)?) {
        // After the row and the first column, each cell has its style and then its value.
        let cells = match kind {
            NUMBER | SHORT_NUMBER | FORMULA => 1,
            SHORT_NUMBERS => data.len().saturating_sub(6) / 6,
            _ => continue,
        };
        let (row, first_column) = (u32::from(word(data, 0)?), u32::from(word(data, 2)?));
        for (cell, column) in (0..cells).zip(first_column..) {
            widths.extend(width_of(word(data, 4 + cell * 6)).map(|width| ((row, column), width)));
        }
    }
    Some(widths)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(kind: u16, data: &[u8]) -> Vec<u8> {
        [&kind.to_le_bytes()[..], &(data.len() as u16).to_le_bytes(), data].concat()
    }

    #[test]
    fn cells_get_the_width_of_their_format_and_a_cut_stream_does_no_harm() {
        let globals = |sheet_start: u32| {
            [
                record(START, &[]),
                record(FORMAT, b"\xa4\0\x05\0\x0000000"),
                record(FORMAT, b"\xa5\0\x03\0\x010\0.\x000\0"),
                record(STYLE, b"\0\0\xa5\0"),
                record(STYLE, b"\0\0\xa4\0"),
                record(SHEET, &sheet_start.to_le_bytes()),
                record(END, &[]),
            ]
            .concat()
        };
        let sheet = [
            record(START, &[]),
            record(NUMBER, &[1, 0, 0, 0, 1, 0]),
            record(SHORT_NUMBERS, &[2, 0, 3, 0, 0, 0, 9, 9, 9, 9, 1, 0, 9, 9, 9, 9, 4, 0]),
            record(END, &[]),
        ];
        let stream = [globals(globals(0).len() as u32), sheet.concat()].concat();
        let whole = Widths::from_iter([((1, 0), 5), ((2, 4), 5)]);
        assert_eq!(widths_in(&stream, 0).unwrap(), whole);
        for length in 0..stream.len() {
            assert!(widths_in(&stream[..length], 0).unwrap_or_default().keys().all(|cell| whole.contains_key(cell)));
        }
    }
}
