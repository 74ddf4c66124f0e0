//! The values that do not stand in a table's rows: constants, defaults, and what its name and titles say.

use super::input::Wanted;
use super::options::ReadOptions;
use super::table::Table;
use super::values::lone_value;
use super::way::{Origin, Pattern};
use crate::error::{Error, Result};
use crate::model::value::{EMPTY, Text, trim};
use crate::model::words::{printable, quoted};

/// What a wanted column holds wherever the row gives it no value.
pub struct Supplied {
    pub column: usize,
    pub value: Text,
    /// It stands in for an empty cell, and is not the whole table's.
    pub is_default: bool,
}

/// `file` is the name without its folders. Only a file has one.
pub fn find(table: &dyn Table, file: Option<&str>, wanted: &[Wanted], options: &ReadOptions) -> Result<Vec<Supplied>> {
    let place = &table.layout().name;
    let needs_titles = wanted.iter().any(|column| matches!(column.way.origin, Origin::Title(_)));
    let titles = if needs_titles { table.titles()? } else { Vec::new() };
    let mut supplied = Vec::new();
    for (index, column) in wanted.iter().enumerate() {
        let typed = |text: &str| {
            lone_value(text, column.cell, options).map_err(|why| {
                Error::refused(format!("{}: {why}", column.header))
                    .at(place)
                    .hint("check the column's pattern; read.dates and read.decimal settle a value that reads two ways")
            })
        };
        let picked = |text: Result<&str>| match trim(text.map_err(|error| error.at(place))?) {
            text if column.null_texts(options).contains(&text) => Ok(EMPTY),
            text => typed(text),
        };
        let fixed = match &column.way.origin {
            Origin::Constant(text) => Some(typed(text)?),
            Origin::FileName(pattern) => Some(picked(in_name(&column.header, pattern, file))?),
            Origin::Title(pattern) => Some(picked(in_titles(&column.header, pattern, &titles))?),
            _ => None,
        };
        let is_default = fixed.is_none();
        let default = column.way.default.as_deref().map(typed).transpose()?;
        if let Some(value) = fixed.filter(|value| !value.is_empty()).or(default) {
            supplied.push(Supplied { column: index, value, is_default });
        }
    }
    Ok(supplied)
}

fn in_name<'a>(column: &str, pattern: &Pattern, file: Option<&'a str>) -> Result<&'a str> {
    let Some(file) = file else {
        return Err(Error::refused(format!("{column} comes from a file's name, and this is no file"))
            .hint("select it in the query, and remove `from_file`"));
    };
    pattern.pick(file).ok_or_else(|| {
        Error::refused(format!("{column}: the file's name does not match '{}'", printable(pattern.text())))
            .hint("rename the file, or change the column's `from_file`")
    })
}

fn in_titles<'a>(column: &str, pattern: &Pattern, titles: &'a [String]) -> Result<&'a str> {
    const SHOWN: usize = 5;
    let shown = printable(pattern.text());
    let mut found = titles.iter().filter_map(|title| pattern.pick(title));
    let Some(first) = found.next() else {
        let lines: Vec<String> = titles.iter().take(SHOWN).map(|title| quoted(title)).collect();
        let above = if lines.is_empty() { "nothing".into() } else { lines.join(", ") };
        return Err(Error::refused(format!("{column}: no line above the header matches '{shown}'"))
            .hint(format!("above the header stands {above}; check the export, or the column's `from_title`")));
    };
    let Some(other) = found.find(|other| *other != first) else { return Ok(first) };
    let message = format!("{column}: '{shown}' finds both {} and {} above the header", quoted(first), quoted(other));
    Err(Error::refused(message).hint("add the words of the line that is meant to the column's `from_title`"))
}
