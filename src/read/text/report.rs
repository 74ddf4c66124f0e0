//! Recognises what sqlcmd and psql print: columns of fixed width under a rule, and a count of rows.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::list::unpadded;
use crate::read::limits;

/// Such as `(2 rows affected)`, `(1 row)` or `(2 Zeilen betroffen)`.
pub fn is_row_count(line: &str) -> bool {
    const WORDS: [&str; 6] = ["row", "rows", "row(s)", "Zeile", "Zeilen", "Zeile(n)"];
    let Some(inner) = line.strip_prefix('(').and_then(|line| line.trim_end().strip_suffix(')')) else { return false };
    let inner = inner.trim_end_matches(" affected").trim_end_matches(" betroffen");
    inner.split_once(' ').is_some_and(|(count, word)| count.parse::<u64>().is_ok() && WORDS.contains(&word))
}

/// Where a rule such as `--- -----` or `---+-----` has its gaps.
pub struct Rule {
    gaps: Vec<usize>,
    /// What the rows have there.
    filler: char,
}

impl Rule {
    pub fn of(line: &str) -> Option<Self> {
        let line = line.trim_end();
        let (gap, filler) = if line.contains('+') { ('+', '|') } else { (' ', ' ') };
        if !line.contains("--") || !line.chars().all(|c| c == '-' || c == gap) || line.starts_with('+') {
            return None;
        }
        let after_dash = |at: &usize| line[..*at].ends_with('-');
        let gaps: Vec<_> = line.match_indices(gap).map(|(at, _)| at).filter(after_dash).take(limits::COLUMNS).collect();
        (!gaps.is_empty()).then_some(Self { gaps, filler })
    }

    /// Cuts a line into cells without their padding, and says whether it fitted.
    pub fn cut(&self, line: &str, spans: &mut Vec<Range<usize>>) -> bool {
        if self.filler == '|' && line.matches('|').count() == self.gaps.len() {
            return cut_at(line, line.match_indices('|').map(|(at, _)| at), spans);
        }
        // sqlcmd counts UTF-16 units, and psql the width on screen.
        let widths: [fn(char) -> usize; 2] = [char::len_utf16, |c| c.width().unwrap_or(1)];
        let gaps = widths.into_iter().find_map(|width| self.gaps_in(line, width));
        cut_at(line, gaps.iter().flatten().copied(), spans) && gaps.is_some()
    }

    fn gaps_in(&self, line: &str, width: fn(char) -> usize) -> Option<Vec<usize>> {
        let mut found = Vec::new();
        let mut column = 0;
        for (at, c) in line.char_indices() {
            if self.gaps.get(found.len()).is_some_and(|gap| column >= *gap) {
                found.push((c == self.filler).then_some(at)?);
            }
            column += width(c);
        }
        (self.filler == ' ' || found.len() == self.gaps.len()).then_some(found)
    }
}

fn cut_at(line: &str, gaps: impl Iterator<Item = usize>, spans: &mut Vec<Range<usize>>) -> bool {
    spans.clear();
    let mut start = 0;
    for end in gaps.chain([line.len()]) {
        spans.push(unpadded(line, start..end));
        start = end + 1;
    }
    !line.contains('\t') || line.contains('|')
}
