//! The ways to get a column, beside reading it under its one header.

use regex::Regex;

/// How a wanted column gets its value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Way {
    pub origin: Origin,
    /// Stands in where the cell is empty.
    pub default: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The cell under the wanted column's header.
    #[default]
    Header,
    /// The cell under the first of these headers that is there.
    Headers(Vec<String>),
    Constant(String),
    FileName(Pattern),
    /// The lines above the header.
    Title(Pattern),
    /// Each filled cell under a header that matches makes a row. This is that header.
    UnpivotedHeader(Pattern),
    /// And this is that cell.
    UnpivotedCell(Pattern),
}

/// A regular expression. Matching takes linear time, whatever the text.
#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Eq for Pattern {}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, String> {
        // The library draws the pattern over several lines, and names the fault in the last.
        let fault = |error: regex::Error| error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
        Regex::new(text).map(Self).map_err(fault)
    }

    pub fn text(&self) -> &str {
        self.0.as_str()
    }

    pub fn has_group(&self) -> bool {
        self.0.captures_len() > 1
    }

    /// The first group, or all of `text` if the pattern has none. None where it does not match.
    pub fn pick<'t>(&self, text: &'t str) -> Option<&'t str> {
        if !self.has_group() {
            return self.0.is_match(text).then_some(text);
        }
        Some(self.0.captures(text)?.get(1)?.as_str())
    }
}
