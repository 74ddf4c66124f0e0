//! Makes a column's name from its header.

/// A name of the form `[a-z][a-z0-9_]*`. `position` serves where the header has no letter or digit to keep.
pub fn identifier(header: &str, position: usize) -> String {
    /// Leaves room for the views' suffixes within PostgreSQL's 63 bytes.
    const LENGTH: usize = 48;
    const LETTERS: [(&str, &str); 17] = [
        ("ä", "ae"),
        ("ö", "oe"),
        ("ü", "ue"),
        ("ß", "ss"),
        ("àáâãåą", "a"),
        ("çćč", "c"),
        ("đď", "d"),
        ("èéêëęě", "e"),
        ("ìíîï", "i"),
        ("ł", "l"),
        ("ñńň", "n"),
        ("òóôõøő", "o"),
        ("ř", "r"),
        ("śš", "s"),
        ("ùúûůű", "u"),
        ("ý", "y"),
        ("źżž", "z"),
    ];
    let mut plain = String::new();
    for c in header.to_lowercase().chars() {
        match LETTERS.iter().find(|(accented, _)| accented.contains(c)) {
            Some((_, letters)) => plain.push_str(letters),
            None => plain.push(if c.is_ascii_alphanumeric() { c } else { ' ' }),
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
