//! Makes a column's name from its header.

/// A name of the form `[a-z][a-z0-9_]*`. `position` serves where the header has no letter or digit to keep.
pub fn identifier(header: &str, position: usize) -> String {
    /// Leaves room for the views' suffixes within PostgreSQL's 63 bytes.
    const LENGTH: usize = 48;
    let mut plain = String::new();
    for c in header.to_lowercase().chars() {
        match c {
            'ä' => plain.push_str("ae"),
            'ö' => plain.push_str("oe"),
            'ü' => plain.push_str("ue"),
            // An accent that is written after its letter.
            '\u{300}'..='\u{36f}' => {}
            _ if c.is_ascii_digit() => plain.push(c),
            _ if c.is_alphabetic() => {
                let latin = deunicode::deunicode_char(c).unwrap_or(" ").to_lowercase();
                plain.extend(latin.chars().filter(|c| c.is_ascii_alphanumeric() || *c == ' '));
            }
            _ => plain.push(' '),
        }
    }
    let mut name = plain.split_whitespace().collect::<Vec<_>>().join("_");
    if name.is_empty() {
        name = format!("column_{}", position + 1);
    } else if name.starts_with(|c: char| c.is_ascii_digit()) {
        name.insert_str(0, "column_");
    }
    name.truncate(LENGTH);
    name.trim_end_matches('_').to_owned()
}
