//! The next few lines of a text, each with its hash.

use super::split::{self, Extent};
use crate::read::line_hash::{KnownInPart, LineHash};

const LINES: usize = 32;

#[derive(Default)]
pub struct LookAhead {
    first_line: u64,
    extents: Vec<Extent>,
    hashes: Vec<LineHash>,
}

impl LookAhead {
    /// The line with this number, which `text` starts with. None if it does not end there.
    #[inline]
    pub fn line(&mut self, line: u64, text: &str, at_end: bool, known: &KnownInPart<'_>) -> Option<(Extent, LineHash)> {
        if line - self.first_line >= self.hashes.len() as u64 {
            self.first_line = line;
            self.fill(text, at_end, known);
        }
        let at = (line - self.first_line) as usize;
        Some((*self.extents.get(at)?, self.hashes[at]))
    }

    fn fill(&mut self, mut text: &str, at_end: bool, known: &KnownInPart<'_>) {
        self.extents.clear();
        self.hashes.clear();
        while self.hashes.len() < LINES
            && !text.is_empty()
            && let Ok(extent) = split::line(text, at_end)
        {
            self.extents.push(extent);
            self.hashes.push(LineHash::of(&text[..extent.content], known.seed));
            text = &text[extent.bytes..];
        }
        known.known.expect(&self.hashes);
    }
}
