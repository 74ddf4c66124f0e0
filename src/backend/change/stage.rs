//! Turns the rows of a file or a paste into edits: added and updated by identity, other rows left alone.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::Plan;
use super::review::{canonical, cell};
use super::shaping::{ShapedRow, Shaping, Sought, lacking};
use super::steward::{self, MOST_EDITS, too_many_edits};
use crate::backend::Backend;
use crate::backend::layout::own::{MAPPINGS, new_address, old_address};
use crate::backend::placing::singles;
use crate::backend::transaction::Tx;
use crate::error::Result;
use crate::model::check::{Rows, describe, identifying};
use crate::model::finding::{Code, Finding};
use crate::model::id::{THOUSANDS_MARKS, has_thousands_marks};
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::{Row, Text};
use crate::model::words::quoted;
use crate::source::{Cell, Fault, Input, ReadOptions, folded_header, id_damage, unguard};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    New,
    Same,
    Changed,
    Removed,
    Faulty,
}

/// A row of a file or a paste as an edit, with `before` filled in from the stored row of its identity.
#[derive(Clone, Debug)]
pub struct Staged {
    pub edit: Edit,
    pub class: Class,
    /// Why a faulty row could not even be read. What else is wrong with an edit, its check says.
    pub unreadable: Option<Finding>,
}

/// A file or a paste, as it was read.
#[derive(Clone, Debug)]
pub struct Staging {
    pub rows: Vec<Staged>,
    /// The columns that have values and were not read, in words, for [`unread_warning`].
    pub unread_columns: Option<Text>,
    pub reading: String,
}

pub fn unread_warning(columns: &str) -> Finding {
    Finding::new(Code::UnreadColumn, format!("the values in {columns} are not read, and will have no effect"))
}

/// What the export of a table's grid adds to its columns, only to be looked at.
fn is_only_shown(table: StewardTable, header: &str) -> bool {
    table == StewardTable::Mappings && ["new_name", "old_name", "names"].contains(&folded_header(header).as_str())
}

/// The columns that a file must have; and those that it must have to add a row.
fn needed(table: StewardTable) -> (&'static [&'static str], &'static [&'static str]) {
    match table {
        StewardTable::Countries => (&["country"], &[]),
        StewardTable::Rules => (&["attribute", "value"], &["country"]),
        StewardTable::Mappings => (&["domain", "country", "new_id"], &["old_id"]),
        StewardTable::Ranges => (&["domain", "name"], &["from", "to"]),
    }
}

impl Backend {
    /// Reads and classes rows; writes nothing.
    pub fn stage(&mut self, table: StewardTable, input: &Input, shaping: &Shaping) -> Result<Staging> {
        self.read(|tx| stage(tx, table, input, shaping))
    }
}

pub fn plan(tx: &mut Tx<'_>, table: StewardTable, input: &Input, shaping: &Shaping, plan: &mut Plan) -> Result<()> {
    let Staging { rows: staged, unread_columns, reading } = stage(tx, table, input, shaping)?;
    (plan.outcome.summary, plan.outcome.notes) = (format!("import {}", table.name()), vec![reading]);
    if let Some(columns) = unread_columns {
        let hint = format!("if it is one of ours ({}), say so with --column OURS=THEIRS", table.columns().join(", "));
        plan.outcome.find(unread_warning(&columns).hint(hint));
    }
    let mut edits = Vec::new();
    for Staged { edit, class, unreadable } in staged {
        match unreadable {
            Some(finding) => plan.outcome.find(finding),
            None => edits.extend((class != Class::Same).then_some(edit)),
        }
    }
    steward::plan(&edits, plan)
}

struct Read {
    rows: Vec<ShapedRow>,
    sought: Vec<Sought>,
    unread_columns: Option<Text>,
    reading: String,
}

fn read(tx: &Tx<'_>, table: StewardTable, input: &Input, shaping: &Shaping) -> Result<Read> {
    let mut sought: Vec<_> =
        table.columns().iter().map(|name| Sought::new(name, cell(name), !needed(table).0.contains(name))).collect();
    sought.push(Sought::new("action", Cell::Trimmed, true));
    let (mut rows, mut unread) = (Vec::new(), BTreeMap::new());
    let options = shaping.options(&ReadOptions::default(), tx)?;
    let reading = shaping.rows(input, &sought, &options, &mut |row, record| {
        for (position, header) in record.unread_columns() {
            unread.entry(position).or_insert_with(|| header.to_owned());
        }
        rows.push(row);
        if rows.len() > MOST_EDITS { Err(too_many_edits()) } else { Ok(()) }
    })?;
    for row in &mut rows {
        if !reading.from_workbook {
            row.values.iter_mut().for_each(|value| *value = unguard(value).into());
        }
        for (column, value) in row.values.iter().enumerate() {
            let is_mapped_id = matches!(sought[column].name.as_str(), "new_id" | "old_id");
            if is_mapped_id && !options.trust_ids && has_thousands_marks(value) {
                row.faults.push(Fault {
                    column: Some(column),
                    raw: value.to_string(),
                    message: THOUSANDS_MARKS.into(),
                });
            }
        }
        // A steward mends the cell in the draft, where its check must fail for as long as it is not mended.
        for fault in &row.faults {
            if let Some(column) =
                fault.column.filter(|&column| sought[column].cell != Cell::Id || id_damage(&fault.raw).is_some())
            {
                row.values[column] = fault.raw.as_str().into();
            }
        }
    }
    unread.retain(|_, header| !shaping.picks_from_the_file() && !is_only_shown(table, header));
    let unread_columns = (!unread.is_empty()).then(|| in_words(&unread));
    Ok(Read { rows, sought, unread_columns, reading: reading.summary })
}

/// Headers by their position, as `"valid_from", column 9`.
fn in_words(columns: &BTreeMap<usize, String>) -> Text {
    const SHOWN: usize = 8;
    let mut names = Vec::new();
    for (position, header) in columns.iter().take(SHOWN) {
        names.push(if header.is_empty() { format!("column {}", position + 1) } else { quoted(header) });
    }
    let more = if columns.len() > SHOWN { format!(" and {} more", columns.len() - SHOWN) } else { String::new() };
    (names.join(", ") + &more).into()
}

fn stage(tx: &mut Tx<'_>, table: StewardTable, input: &Input, shaping: &Shaping) -> Result<Staging> {
    let (layout, setting, width) = (tx.layout.clone(), tx.setting.clone(), table.columns().len());
    let Read { rows, sought, unread_columns, reading } = read(tx, table, input, shaping)?;
    let identified: Vec<Row> =
        rows.iter().map(|row| identifying(table, &row.values[..width], layout.definition())).collect();
    let stored = stored_rows(tx, table, &identified)?;
    // What each identity has become so far: its new row, or none once it is removed.
    let mut seen: HashMap<Row, Option<Row>> = HashMap::default();
    let mut staged = Vec::new();
    for (mut row, mut identified) in rows.into_iter().zip(identified) {
        // Without a column for the role, a stored alias is still that alias.
        if table == StewardTable::Mappings && !row.present[5] {
            let alias = [&identified[..5], &["alias".into(), Text::default()]].concat();
            if stored.like(table, &alias).is_some_and(|known| known[3] == alias[3]) {
                identified = alias;
            }
        }
        let (mut unreadable, action) = (row.finding(&sought), row.values.pop().unwrap_or_default().to_lowercase());
        let invalid =
            |message: String, hint: &str| Some(Finding::new(Code::Invalid, message).hint(hint).on_line(Some(row.line)));
        let (identity, before) = (table.identity(&identified), stored.like(table, &identified).cloned());
        let earlier = seen.get(&identity);
        if !["", "add", "update", "remove"].contains(&action.as_str()) {
            unreadable =
                unreadable.or(invalid(format!("{} is no action", quoted(&action)), "write remove, or leave it blank"));
        } else if earlier.is_some_and(|earlier| earlier.is_some() == (action == "remove")) {
            unreadable = unreadable.or(invalid(
                format!("{} is both kept and removed", describe(table, &identified)),
                "keep one of the rows",
            ));
        }
        let mut edit =
            Edit { table, before: before.clone().filter(|_| earlier.is_none()), after: None, line: Some(row.line) };
        let class = if action == "remove" {
            seen.entry(identity).or_insert(None);
            if edit.before.is_some() { Class::Removed } else { Class::Same }
        } else {
            for column in (0..width).filter(|&column| !row.present[column]) {
                match &before {
                    Some(before) => row.values[column] = before[column].clone(),
                    None if needed(table).1.contains(&table.columns()[column]) => {
                        return Err(lacking(table.columns()[column]));
                    }
                    None => {}
                }
            }
            let after = canonical(table, &row.values, layout.definition(), &setting.countries).ok();
            let class = match (&after, earlier) {
                (Some(after), Some(Some(earlier))) if after == earlier => Class::Same,
                (None, _) | (_, Some(_)) => Class::Faulty,
                _ if after == before => Class::Same,
                _ if before.is_some() => Class::Changed,
                _ => Class::New,
            };
            edit.after = Some(after.unwrap_or(row.values));
            seen.entry(identity).or_insert(edit.after.clone());
            class
        };
        staged.push(Staged { edit, class: if unreadable.is_some() { Class::Faulty } else { class }, unreadable });
    }
    Ok(Staging { rows: staged, unread_columns, reading })
}

fn stored_rows(tx: &mut Tx<'_>, table: StewardTable, identified: &[Row]) -> Result<Rows> {
    let (layout, mut stored) = (tx.layout.clone(), Rows::clone(&tx.rows));
    let (mut by_new, mut by_old) = (BTreeSet::new(), BTreeSet::new());
    for row in
        identified.iter().filter(|row| table == StewardTable::Mappings && !row.iter().any(|cell| cell.contains('\0')))
    {
        if let Some((_, domain)) = layout.definition().domain(&row[0]) {
            by_new.insert(new_address(domain, &row[1], &row[3]));
            by_old.extend((row[5] == "alias").then(|| old_address(domain, &row[1], &row[4])));
        }
    }
    for (field, addresses) in [(7, by_new), (8, by_old)] {
        for mut row in tx.store.find(&tx.own(MAPPINGS).by(&[field]), &singles(&addresses))? {
            row.truncate(table.columns().len());
            stored.insert(table, row);
        }
    }
    Ok(stored)
}
