//! The files that the demo writes into its workspace.

pub struct DemoFile {
    /// Relative to the workspace.
    pub path: String,
    pub text: String,
}

impl DemoFile {
    pub fn new(path: impl Into<String>, text: String) -> Self {
        Self { path: path.into(), text }
    }
}

/// A header and rows as the text of a file. No value of the demo needs quotes.
pub fn csv(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    std::iter::once(header.to_owned()).chain(rows).map(|line| line + "\n").collect()
}
