//! Names for columns, where no two may be alike.

use compact_str::format_compact;
use foldhash::HashSet;

use crate::model::value::Text;

/// A repeated or `reserved` name gets a number, as in `name_2`, and a blank one is `column_7`. Case does not count.
pub fn distinct_names<'a>(names: impl Iterator<Item = &'a str> + Clone, reserved: &[&str]) -> Vec<Text> {
    let mut given: HashSet<String> = reserved.iter().map(|name| name.to_lowercase()).collect();
    let mut known: HashSet<String> = names.clone().map(str::to_lowercase).chain(given.clone()).collect();
    let distinct = |(at, name): (usize, &str)| {
        if !name.is_empty() && given.insert(name.to_lowercase()) {
            return name.into();
        }
        let (stem, first) = if name.is_empty() { ("column", at + 1) } else { (name, 2) };
        let mut numbered = (first..).map(|number| format_compact!("{stem}_{number}"));
        numbered.find(|name| known.insert(name.as_str().to_lowercase())).unwrap_or_default()
    };
    names.enumerate().map(distinct).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_stands_once_stays() {
        let names = distinct_names(["a", "A", "a_2", "", "Cause"].into_iter(), &["cause"]);
        assert_eq!(names, ["a", "A_3", "a_2", "column_4", "Cause_2"]);
    }
}
