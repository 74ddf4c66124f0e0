//! Measures, cuts and wraps text, and makes the invisible characters in a value visible.

use ratatui::buffer::CellWidth;
use unicode_segmentation::UnicodeSegmentation;

use super::hints::{for_the_screen, reworded};
use super::theme::Slot;
use crate::error::Error;
use crate::model::finding::{Finding, Level};
use crate::model::words::printable;

/// No screen has room for more of one value, and the cut keeps a frame's time bounded.
const LONGEST_SHOWN: usize = 4000;

pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.graphemes(true).map(|part| usize::from(part.cell_width())).sum() }
}

fn start_of(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

/// Printable text in which nothing hides: a grapheme without width becomes a mark.
pub fn safe(text: &str) -> String {
    let start = start_of(text, LONGEST_SHOWN);
    let mut shown = printable(start);
    if !shown.is_ascii() {
        shown = shown.graphemes(true).map(|part| if part.cell_width() == 0 { "◌" } else { part }).collect();
    }
    if start.len() < text.len() {
        shown.push('…');
    }
    shown
}

/// A value from the data, with the spaces at its edges shown as dots.
pub fn value(text: &str) -> String {
    let text = safe(text);
    let after_start = text.trim_start();
    let inner = text.trim();
    let dots = |spaces: &str| "·".repeat(spaces.chars().count());
    format!("{}{inner}{}", dots(&text[..text.len() - after_start.len()]), dots(&after_start[inner.len()..]))
}

/// As much of a value as a grid's column can show.
pub fn cell(text: &str) -> String {
    value(start_of(text, 200))
}

/// Cuts safe text to `room` columns, with an ellipsis where something is missing.
pub fn cut(text: &str, room: usize) -> String {
    if width(text) <= room {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |part: &&str| {
        used += usize::from(part.cell_width());
        used <= room
    };
    text.graphemes(true).take_while(fits).chain((room > 0).then_some("…")).collect()
}

/// Safe text in exactly `room` columns.
pub fn padded(text: &str, room: usize) -> String {
    let text = cut(text, room);
    let gap = " ".repeat(room.saturating_sub(width(&text)));
    text + gap.as_str()
}

pub fn right_aligned(text: &str, room: usize) -> String {
    let text = cut(text, room);
    " ".repeat(room.saturating_sub(width(&text))) + text.as_str()
}

/// The backend's messages start in lower case, to follow a place.
pub fn sentence(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map_or_else(String::new, |first| first.to_uppercase().chain(chars).collect())
}

/// One line for the screen. All text enters through [`StyledLine::and`], which makes it safe.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StyledLine {
    pieces: Vec<(Slot, String)>,
    /// Where its continuation starts when it is wrapped.
    indent: usize,
}

impl StyledLine {
    pub fn of(slot: Slot, text: impl AsRef<str>) -> Self {
        Self::default().and(slot, text)
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::of(Slot::Text, text)
    }

    /// A sign and a text that wraps clear of it.
    pub fn signed(slot: Slot, sign: char, text: impl AsRef<str>) -> Self {
        Self::of(slot, format!("{sign} ")).hanging().and(slot, text)
    }

    /// A key and the word for what it does.
    pub fn key_hint(key: &str, word: &str) -> Self {
        Self::of(Slot::Key, key).and(Slot::Text, format!(" {word}"))
    }

    pub fn error(error: &Error) -> Self {
        Self::signed(Slot::Error, '✗', reworded(&error.to_string())).hinted(error.hint.as_deref())
    }

    pub fn finding(finding: &Finding) -> Self {
        let (slot, sign) = if finding.level == Level::Error { (Slot::Error, '✗') } else { (Slot::Warning, '!') };
        let place = finding.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        Self::signed(slot, sign, place + finding.message.as_str()).hinted(finding.hint.as_deref())
    }

    fn hinted(self, hint: Option<&str>) -> Self {
        match hint.map(for_the_screen).filter(|hint| !hint.is_empty()) {
            Some(hint) => self.and(Slot::Text, format!(" ({hint})")),
            None => self,
        }
    }

    /// In exactly `room` columns, with an ellipsis where something is missing.
    #[must_use]
    pub fn fitted(&self, room: usize) -> Self {
        let (mut line, mut left) = (Self::default(), room);
        let is_cut = self.width() > room;
        for (slot, piece) in &self.pieces {
            if is_cut && width(piece) >= left {
                line.pieces.push((*slot, padded(&format!("{piece}  "), left)));
                return line;
            }
            left -= width(piece);
            line.pieces.push((*slot, piece.clone()));
        }
        line.and(Slot::Text, " ".repeat(left))
    }

    #[must_use]
    pub fn and(mut self, slot: Slot, text: impl AsRef<str>) -> Self {
        self.pieces.push((slot, safe(text.as_ref())));
        self
    }

    #[must_use]
    pub fn then(mut self, rest: StyledLine) -> Self {
        self.pieces.extend(rest.pieces);
        self
    }

    /// What follows wraps to this column.
    #[must_use]
    pub fn hanging(mut self) -> Self {
        self.indent = self.width();
        self
    }

    pub fn pieces(&self) -> &[(Slot, String)] {
        &self.pieces
    }

    pub fn width(&self) -> usize {
        self.pieces.iter().map(|(_, text)| width(text)).sum()
    }

    pub fn text(&self) -> String {
        self.pieces.iter().map(|(_, text)| text.as_str()).collect()
    }

    /// Breaks between words, and inside a word only where it is longer than a line.
    pub fn wrapped(&self, room: usize) -> Vec<StyledLine> {
        if self.width() <= room {
            return vec![self.clone()];
        }
        let indent = self.indent.min(room / 2);
        let mut lines = Vec::new();
        let mut line = StyledLine::default();
        let mut used = 0;
        for (slot, text) in &self.pieces {
            for word in text.split_inclusive(' ') {
                let too_long = width(word) > room - indent;
                let parts = if too_long { word.graphemes(true).collect() } else { vec![word] };
                for part in parts {
                    if used + width(part.trim_end()) > room {
                        lines.push(std::mem::replace(&mut line, StyledLine::plain(" ".repeat(indent))));
                        used = indent;
                    }
                    let part = if used + width(part) > room { part.trim_end() } else { part };
                    used = (used + width(part)).max(if part.len() < word.len() && !too_long { room } else { 0 });
                    line.pieces.push((*slot, part.to_owned()));
                }
            }
        }
        lines.push(line);
        lines
    }
}

pub fn wrap_all(lines: &[StyledLine], room: u16) -> Vec<StyledLine> {
    lines.iter().flat_map(|line| line.wrapped(room.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_shown() {
        assert_eq!(value("  a b\x1b[2J\u{200b} "), "··a b␛[2J◌·");
        assert_eq!(value("  "), "··");
    }

    #[test]
    fn wide_characters_are_never_split() {
        assert_eq!(padded("東京商事", 6), "東京… ");
        assert_eq!(padded("e\u{301}", 3), "e\u{301}  ");
    }

    #[test]
    fn wrapped_lines_fit_and_hang() {
        let lines = StyledLine::signed(Slot::Text, '!', "one two three 東京商事東京商事").wrapped(9);
        let texts: Vec<String> = lines.iter().map(|line| line.text().trim_end().to_owned()).collect();
        assert_eq!(texts, ["! one two", "  three", "  東京商", "  事東京", "  商事"]);
    }
}
