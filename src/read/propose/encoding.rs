//! Proposes a file's encoding to a person, with a line to judge it by. Reading itself never guesses.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::error::Result;
use crate::read::bytes::{Bytes, unreadable};
use crate::read::options::ReadOptions;
use crate::read::text::{TextWindow, first_line};
use crate::read::{limits, open};

const CHUNK_BYTES: usize = 64 << 10;
const SAMPLE_BYTES: usize = 1 << 20;
const LINES_COMPARED: usize = 1000;
const LETTERS_SHOWN: usize = 60;

/// What a file's bytes say about their encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LikelyEncoding {
    /// A workbook, a byte-order mark or plain ASCII leaves nothing to choose.
    NoChoice,
    Utf8,
    /// The likeliest one. With few accents, a neighbouring one may be the right one.
    CodePage(&'static str),
}

/// A line whose letters depend on the encoding, as it reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TellingLine {
    pub number: u64,
    /// Of a long line, the part around its first such letter.
    pub text: String,
}

pub fn likely_encoding(file: &Path) -> Result<LikelyEncoding> {
    Ok(open::with_text(file, detect)?.unwrap_or(LikelyEncoding::NoChoice))
}

fn detect(bytes: &Bytes, name: &str) -> Result<LikelyEncoding> {
    let (mut stream, _) = bytes.stream();
    let mut sample = Vec::new();
    let mut at_start = true;
    let mut at_end = false;
    while !at_end && sample.len() < SAMPLE_BYTES {
        let mut chunk = Vec::new();
        stream.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut chunk).map_err(|error| unreadable(name, &error))?;
        if at_start && Encoding::for_bom(&chunk).is_some() {
            return Ok(LikelyEncoding::NoChoice);
        }
        at_start = false;
        at_end = chunk.len() < CHUNK_BYTES;
        if !chunk.is_ascii() {
            sample.append(&mut chunk);
        }
    }
    if sample.is_empty() {
        return Ok(LikelyEncoding::NoChoice);
    }
    // Text that is mostly UTF-8 is damaged UTF-8. Read as a code page, all its accents would change without a word.
    let (mut valid, mut invalid) = (0, 0);
    for piece in sample.utf8_chunks() {
        valid += piece.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!piece.invalid().is_empty());
    }
    if valid >= invalid {
        return Ok(LikelyEncoding::Utf8);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, at_end);
    Ok(LikelyEncoding::CodePage(detector.guess(None, Utf8Detection::Deny).name()))
}

/// The line with the most different letters beyond ASCII, since code pages agree on some. None if there is none.
pub fn telling_line(file: &Path, options: &ReadOptions) -> Result<Option<TellingLine>> {
    options.check()?;
    let found = open::with_text(file, |bytes, name| {
        let mut window = TextWindow::open(bytes, name, options.stated_encoding())?;
        let mut best = None;
        let mut most_letters = 0;
        let mut compared = 0;
        while compared < LINES_COMPARED && !(window.at_end && window.rest().is_empty()) {
            let Ok(extent) = first_line(window.rest(), window.at_end) else {
                if window.rest().len() > limits::ROW_BYTES {
                    return Err(limits::row_too_long().at(format!("{name}, line {}", window.line)));
                }
                window.extend()?;
                continue;
            };
            let line = &window.rest()[..extent.content];
            let letters = line.chars().filter(|c| !c.is_ascii()).collect::<BTreeSet<_>>().len();
            if letters > most_letters {
                best = Some(TellingLine { number: window.line, text: excerpt(line) });
                most_letters = letters;
            }
            compared += usize::from(letters > 0);
            window.advance(extent.bytes, extent.lines);
        }
        Ok(best)
    })?;
    Ok(found.flatten())
}

fn excerpt(line: &str) -> String {
    let first_letter = line.chars().take_while(char::is_ascii).count();
    let spare = line.chars().count().saturating_sub(LETTERS_SHOWN);
    let start = first_letter.saturating_sub(LETTERS_SHOWN / 4).min(spare);
    let shown: String = line.chars().skip(start).take(LETTERS_SHOWN).collect();
    format!("{}{}{}", if start > 0 { "…" } else { "" }, shown.replace('\t', " "), if start < spare { "…" } else { "" })
}
