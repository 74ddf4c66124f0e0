//! Finds the columns of a cross table whose filled cells each make a row.

use foldhash::HashMap;

use super::input::Wanted;
use super::options::{DateOrder, ReadOptions};
use super::table::Layout;
use super::values::{convention, lone_value};
use super::way::Origin;
use crate::error::{Error, Result};
use crate::model::value::{Text, Type, trim};
use crate::model::words::{printable, quoted};

pub struct Unpivot {
    /// The wanted columns that take the cell. There is at least one.
    pub takers: Vec<usize>,
    pub columns: Vec<Unpivoted>,
}

/// One column of the table.
pub struct Unpivoted {
    pub position: usize,
    /// The wanted columns that take its header, each with its value.
    pub names: Vec<(usize, Text)>,
}

/// A header that is `claimed` by another wanted column is left to that one.
pub fn find(
    layout: &Layout,
    wanted: &[Wanted],
    claimed: &[Option<usize>],
    options: &ReadOptions,
) -> Result<Option<Unpivot>> {
    let (mut takers, mut namers, mut pattern) = (Vec::new(), Vec::new(), None);
    for (index, column) in wanted.iter().enumerate() {
        match &column.way.origin {
            Origin::UnpivotedCell(headers) => {
                takers.push(index);
                pattern = Some(headers);
            }
            Origin::UnpivotedHeader(_) => namers.push(index),
            _ => {}
        }
    }
    let Some(pattern) = pattern else { return Ok(None) };
    let refused = |message: String, hint: &str| Error::refused(message).at(&layout.name).hint(hint);
    let free = layout.headers.iter().enumerate().filter(|(at, name)| !name.is_empty() && !claimed.contains(&Some(*at)));
    let matches: Vec<(usize, &str)> = free.filter_map(|(at, name)| Some((at, trim(pattern.pick(name)?)))).collect();
    if matches.is_empty() {
        let message = format!("no header matches '{}' (unpivot.headers)", printable(pattern.text()));
        return Err(refused(message, &super::header::listed(layout)));
    }
    let dates = options.dates.or_else(|| proven_order(matches.iter().map(|(_, name)| *name), options));
    let options = ReadOptions { dates, ..options.clone() };
    let mut columns = Vec::new();
    let mut seen = HashMap::default();
    for (position, name) in matches {
        let typed = |&namer: &usize| {
            let Wanted { header, cell, .. }: &Wanted = &wanted[namer];
            let hint = "narrow unpivot.headers; read.dates settles a date that reads two ways";
            let fault = |why| refused(format!("the header of column {} is no {header}: {why}", position + 1), hint);
            lone_value(name, *cell, &options).map(|value| (namer, value)).map_err(fault)
        };
        let names = namers.iter().map(typed).collect::<Result<Vec<_>>>()?;
        // Units and sales under one date would be added up.
        if let Some(first) = seen.insert(names.clone(), position) {
            let message = format!("columns {} and {} both stand for {}", first + 1, position + 1, quoted(name));
            return Err(refused(message, "narrow unpivot.headers, or remove the column that is not meant"));
        }
        columns.push(Unpivoted { position, names });
    }
    Ok(Some(Unpivot { takers, columns }))
}

/// The order of day and month, if some headers read in only that one.
fn proven_order<'a>(names: impl Iterator<Item = &'a str>, options: &ReadOptions) -> Option<DateOrder> {
    let mut proofs = names.filter_map(|name| match convention::readings(name, Type::Date, options.this_year) {
        [Ok(_), Err(_)] => Some(DateOrder::Dmy),
        [Err(_), Ok(_)] => Some(DateOrder::Mdy),
        _ => None,
    });
    proofs.next().filter(|first| proofs.all(|other| other == *first))
}
