//! Turns the rows of a file or a paste into edits: added and updated by identity, other rows left alone.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::replace;
use super::review::{canonical_row, steward_cell};
use super::write_edits::{MOST_EDITS, plan_edits, too_many_edits};
use crate::backend::change::import_options;
use crate::backend::change::import_options::{ImportOptions, ShapedRow, Sought};
use crate::backend::change::outcome::Plan;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{codes, mappings};
use crate::error::Result;
use crate::export::unguard;
use crate::model::check::identifying;
use crate::model::check::{StewardRows, describe};
use crate::model::finding::{Code, Finding};
use crate::model::id::{THOUSANDS_MARKS, has_thousands_marks};
use crate::model::mapping::Role;
use crate::model::steward::{Edit, MappingCells, StewardTable};
use crate::model::value::{Row, Text};
use crate::model::words::quoted;
use crate::read::{Cell, Fault, Input, ReadOptions, folded_header, id_damage};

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
    table == StewardTable::Mappings
        && ["new_name", "old_name", "doubt", "names"].contains(&folded_header(header).as_str())
}

/// The columns that a file must have.
fn needed(table: StewardTable) -> &'static [&'static str] {
    match table {
        StewardTable::Countries => &["country"],
        StewardTable::Rules => &["attribute", "value"],
        StewardTable::Mappings => &["domain", "country", "new_id"],
        StewardTable::Ranges => &["domain", "name"],
        StewardTable::Codes => &["domain", "partner", "code"],
    }
}

/// Those that it must also have to add a row.
fn needed_to_add(table: StewardTable) -> &'static [&'static str] {
    match table {
        StewardTable::Countries => &[],
        StewardTable::Rules => &["country"],
        StewardTable::Mappings => &["old_id"],
        StewardTable::Ranges => &["from", "to"],
        StewardTable::Codes => &["id"],
    }
}

pub fn plan_import(
    tx: &mut Tx<'_>,
    table: StewardTable,
    input: &Input,
    options: &ImportOptions,
    plan: &mut Plan,
) -> Result<()> {
    replace::check_takes_every_row(options)?;
    let Staging { rows: staged, unread_columns, reading } = stage(tx, table, input, options)?;
    (plan.outcome.summary, plan.outcome.notes) = (format!("import {}", table), vec![reading]);
    if let Some(columns) = unread_columns {
        let hint = format!("if it is one of ours ({}), say so with --column OURS=THEIRS", table.columns().join(", "));
        plan.outcome.find(unread_warning(&columns).hint(hint));
    }
    let mut edits =
        if options.replace { replace::removals(tx, table, &staged, &mut plan.outcome)? } else { Vec::new() };
    for Staged { edit, class, unreadable } in staged {
        match unreadable {
            Some(finding) => plan.outcome.find(finding),
            None if class == Class::Same => {}
            None => edits.push(edit),
        }
    }
    plan_edits(&edits, plan)
}

struct FileRows {
    rows: Vec<ShapedRow>,
    sought: Vec<Sought>,
    unread_columns: Option<Text>,
    reading: String,
}

fn read_rows(tx: &Tx<'_>, table: StewardTable, input: &Input, options: &ImportOptions) -> Result<FileRows> {
    let mut sought: Vec<_> = table
        .columns()
        .iter()
        .map(|name| Sought::new(name, steward_cell(name), !needed(table).contains(name)))
        .collect();
    sought.push(Sought::new("action", Cell::Trimmed, true));
    let (mut rows, mut unread) = (Vec::new(), BTreeMap::new());
    let read = options.options(&ReadOptions::default(), tx)?;
    let reading = options.rows(input, &sought, &read, &mut |row, record| {
        for (position, header) in record.unread_columns() {
            unread.entry(position).or_insert_with(|| header.to_owned());
        }
        rows.push(row);
        if rows.len() > MOST_EDITS { Err(too_many_edits()) } else { Ok(()) }
    })?;
    for row in &mut rows {
        if !reading.from_workbook {
            for value in &mut row.values {
                *value = unguard(value).into();
            }
        }
        for (column, value) in row.values.iter().enumerate() {
            let is_mapped_id = matches!(sought[column].name.as_str(), "new_id" | "old_id" | "id");
            if is_mapped_id && !read.trust_ids && has_thousands_marks(value) {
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
    unread.retain(|_, header| !options.picks_from_the_file() && !is_only_shown(table, header));
    let unread_columns = (!unread.is_empty()).then(|| in_words(&unread));
    Ok(FileRows { rows, sought, unread_columns, reading: reading.summary })
}

/// Headers by their position, as `"valid_from", column 9`.
fn in_words(columns: &BTreeMap<usize, String>) -> Text {
    const SHOWN: usize = 8;
    let mut names = Vec::new();
    for (position, header) in columns.iter().take(SHOWN) {
        names.push(if header.is_empty() { format!("column {}", position + 1) } else { quoted(header) });
    }
    let more = if columns.len() > SHOWN { format!(" and {} more", columns.len() - SHOWN) } else { String::new() };
    (names.join(", ") + more.as_str()).into()
}

/// Reads and classes rows; writes nothing.
pub fn stage(tx: &mut Tx<'_>, table: StewardTable, input: &Input, options: &ImportOptions) -> Result<Staging> {
    let (layout, stewards, width) = (tx.layout.clone(), tx.stewards.clone(), table.columns().len());
    let FileRows { rows, sought, unread_columns, reading } = read_rows(tx, table, input, options)?;
    let identified: Vec<Row> =
        rows.iter().map(|row| identifying(table, &row.values[..width], layout.definition())).collect();
    let stored = stored_rows(tx, table, &identified)?;
    // What each identity has become so far: its new row, or none once it is removed.
    let mut seen: HashMap<Row, Option<Row>> = HashMap::default();
    let mut staged = Vec::new();
    let has_column = |row: &ShapedRow, name: &str| {
        table.columns().iter().zip(&row.present).any(|(column, is_present)| *column == name && *is_present)
    };
    for (mut row, mut identified) in rows.into_iter().zip(identified) {
        // Without a column for the role, a stored alias is still that alias.
        if table == StewardTable::Mappings && !has_column(&row, "role") {
            let alias = MappingCells { role: Role::Alias.into_str().into(), ..MappingCells::of(&identified) };
            let known = stored.like(table, &alias.clone().into_row());
            if known.is_some_and(|known| MappingCells::of(known).new_id == alias.new_id) {
                identified = alias.into_row();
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
                    None if needed_to_add(table).contains(&table.columns()[column]) => {
                        return Err(import_options::lacking(table.columns()[column]));
                    }
                    None => {}
                }
            }
            let after = canonical_row(table, &row.values, layout.definition(), &stewards.countries).ok();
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

fn stored_rows(tx: &mut Tx<'_>, table: StewardTable, identified: &[Row]) -> Result<StewardRows> {
    let mut stored = StewardRows::clone(&tx.steward_rows);
    if table == StewardTable::Codes {
        for row in codes::like(tx.store, identified.iter())? {
            stored.insert(table, row);
        }
    }
    if table != StewardTable::Mappings {
        return Ok(stored);
    }
    let (mut by_new, mut by_old) = (BTreeSet::new(), BTreeSet::new());
    for row in identified.iter().filter(|row| !row.iter().any(|cell| cell.contains('\0'))) {
        let MappingCells { domain, country, new_id, old_id, role, .. } = MappingCells::of(row);
        let Some(domain) = tx.layout.definition().domain(&domain) else { continue };
        let scope = IdScope { domain, country: &country.into() };
        by_new.insert(scope.new_address(&new_id.into()));
        if role == Role::Alias.into_str() {
            by_old.insert(scope.old_address(&old_id.into()));
        }
    }
    for mapping in
        [mappings::by_new_addresses(tx.store, &by_new)?, mappings::by_old_addresses(tx.store, &by_old)?].concat()
    {
        stored.insert(table, mapping.steward_row());
    }
    Ok(stored)
}
