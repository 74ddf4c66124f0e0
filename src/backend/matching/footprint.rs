//! Matching keeps both sides in memory. Under a limit, it estimates their size as it reads them, and refuses in time.

use crate::error::{Error, Result};
use crate::model::value::Text;

/// Of the allowance beside `--memory`, what the program and the index's fixed part leave.
const ALLOWANCE: usize = 64 << 20;

#[derive(Clone, Copy)]
pub struct Footprint {
    most: usize,
    used: usize,
}

impl Footprint {
    pub fn new(memory: Option<usize>) -> Self {
        Self { most: memory.map_or(usize::MAX, |bytes| bytes.saturating_add(ALLOWANCE)), used: 0 }
    }

    /// An old record has ten candidates, each with a grade per column.
    pub fn admits_old(&mut self, cells: &[Text]) -> bool {
        self.admits(460 + 10 * cells.len(), cells)
    }

    /// A new one is in the index under each few letters of its name.
    pub fn admits_new(&mut self, cells: &[Text]) -> bool {
        self.admits(300 + 5 * cells.first().map_or(0, Text::len), cells)
    }

    fn admits(&mut self, bytes: usize, cells: &[Text]) -> bool {
        self.used += bytes + 2 * cells.iter().map(Text::len).sum::<usize>();
        !self.is_overrun()
    }

    pub fn is_overrun(&self) -> bool {
        self.used > self.most
    }

    pub fn check(&self) -> Result<()> {
        if !self.is_overrun() {
            return Ok(());
        }
        let needed = (self.used - ALLOWANCE).div_ceil(1 << 20);
        Err(Error::refused(format!("matching these records needs about {needed} MiB, which is more than --memory"))
            .hint("raise --memory or leave it out, or match one country at a time"))
    }
}
