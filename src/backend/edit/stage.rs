//! Turns the rows of a file or a paste into edits: added and updated by identity, other rows left alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use strum::VariantArray;

use super::queue::push_edit;
use super::repeats::{Identities, Repeats};
use super::replace;
use super::replace::Replacement;
use super::review::{canonical_row, steward_cell};
use super::write_edits::{MOST_EDITS, plan_edit, too_many_edits};
use crate::backend::change::entry::{BATCH_BYTES, bytes_of};
use crate::backend::change::import_options;
use crate::backend::change::import_options::{ImportOptions, ShapedRow, Sought};
use crate::backend::change::outcome::Plan;
use crate::backend::tables::address::IdScope;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::backend::tables::{codes, mappings};
use crate::db::{Column, FromRow, Json};
use crate::error::Result;
use crate::export::unguard;
use crate::model::check::{StewardRows, identifying};
use crate::model::finding::{Code, Finding};
use crate::model::id::{THOUSANDS_MARKS, has_thousands_marks};
use crate::model::mapping::Role;
use crate::model::steward::{Edit, MappingCells, StewardTable};
use crate::model::value::{Row, Text};
use crate::model::words::quoted;
use crate::read::{Cell, Fault, Input, ReadOptions, folded_header, id_damage};
use crate::spill::{Queue, Queued};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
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
    let StagedFile { mut rows, unread_columns, reading } = stage_file(tx, table, input, options)?;
    (plan.outcome.summary, plan.outcome.notes) = (format!("import {}", table), vec![reading]);
    if let Some(columns) = unread_columns {
        let hint = format!("if it is one of ours ({}), say so with --column OURS=THEIRS", table.columns().join(", "));
        plan.outcome.find(unread_warning(&columns).hint(hint));
    }
    let mut replacement = options.replace.then(|| Replacement::new(tx, table));
    while let Some(row) = rows.next()? {
        if let Some(replacement) = &mut replacement {
            replacement.note(&row)?;
        }
        match (row.unreadable, &mut replacement) {
            (Some(finding), _) => plan.outcome.find(finding),
            _ if row.class == Class::Same => {}
            (None, Some(replacement)) => replacement.defer(&row.edit)?,
            (None, None) => plan_edit(row.edit, &mut plan.entries)?,
        }
    }
    drop(rows);
    replacement.map_or(Ok(()), |replacement| replacement.plan(tx, plan))
}

/// Reads and classes rows for a draft; writes nothing.
pub fn stage(tx: &mut Tx<'_>, table: StewardTable, input: &Input, options: &ImportOptions) -> Result<Staging> {
    let StagedFile { mut rows, unread_columns, reading } = stage_file(tx, table, input, options)?;
    if rows.count > MOST_EDITS as u64 {
        return Err(too_many_edits());
    }
    let rows = std::iter::from_fn(|| rows.next().transpose()).collect::<Result<_>>()?;
    Ok(Staging { rows, unread_columns, reading })
}

/// A [`Staging`] of any size.
struct StagedFile {
    rows: StagedRows,
    unread_columns: Option<Text>,
    reading: String,
}

struct StagedRows {
    count: u64,
    /// Each is its class, why it is unreadable, and its edit.
    queue: Queued,
    repeats: Repeats,
}

impl StagedRows {
    fn next(&mut self) -> Result<Option<Staged>> {
        let Some(mut row) = self.queue.next_row()? else { return Ok(None) };
        let ((class, unreadable), edit) = <((usize, Option<Json<Finding>>), Edit)>::from_row(&mut row)?;
        let mut staged = Staged { edit, class: Class::VARIANTS[class], unreadable: unreadable.map(|json| json.0) };
        self.repeats.amend(&mut staged)?;
        Ok(Some(staged))
    }
}

fn stage_file(tx: &mut Tx<'_>, table: StewardTable, input: &Input, options: &ImportOptions) -> Result<StagedFile> {
    let mut sought: Vec<_> = table
        .columns()
        .iter()
        .map(|name| Sought::new(name, steward_cell(name), !needed(table).contains(name)))
        .collect();
    sought.push(Sought::new("action", Cell::Trimmed, true));
    let mut classing = Classing { table, sought: &sought, queue: tx.queue(16), identities: Identities::new(tx, table) };
    let (mut batch, mut bytes, mut unread) = (Vec::new(), 0, BTreeMap::new());
    let read = options.options(&ReadOptions::default(), tx)?;
    let reading = options.rows(input, &sought, &read, &mut |mut row, record| {
        for (position, header) in record.unread_columns() {
            unread.entry(position).or_insert_with(|| header.to_owned());
        }
        if !record.from_workbook {
            for value in &mut row.values {
                *value = unguard(value).into();
            }
        }
        mark_faults(&mut row, &sought, read.trust_ids);
        bytes += bytes_of([&row.values]);
        batch.push(row);
        if batch.len() == BATCH || bytes >= BATCH_BYTES {
            tx.store.watch.working("reading", record.progress, classing.queue.count())?;
            classing.take(tx, std::mem::take(&mut batch))?;
            bytes = 0;
        }
        Ok(())
    })?;
    classing.take(tx, batch)?;
    unread.retain(|_, header| !options.picks_from_the_file() && !is_only_shown(table, header));
    let unread_columns = (!unread.is_empty()).then(|| in_words(&unread));
    let Classing { queue, identities, .. } = classing;
    let rows = StagedRows { count: queue.count(), repeats: identities.into_repeats(tx)?, queue: queue.finish()? };
    Ok(StagedFile { rows, unread_columns, reading: reading.summary })
}

fn mark_faults(row: &mut ShapedRow, sought: &[Sought], trusts_ids: bool) {
    for (column, value) in row.values.iter().enumerate() {
        let is_mapped_id = matches!(sought[column].name.as_str(), "new_id" | "old_id" | "id");
        if is_mapped_id && !trusts_ids && has_thousands_marks(value) {
            row.faults.push(Fault { column: Some(column), raw: value.to_string(), message: THOUSANDS_MARKS.into() });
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

/// Compares a file's rows with the stored ones, each as if it were the first of its identity.
struct Classing<'a> {
    table: StewardTable,
    sought: &'a [Sought],
    queue: Queue,
    identities: Identities,
}

impl Classing<'_> {
    fn take(&mut self, tx: &mut Tx<'_>, rows: Vec<ShapedRow>) -> Result<()> {
        let (table, width) = (self.table, self.table.columns().len());
        let identified: Vec<Row> =
            rows.iter().map(|row| identifying(table, &row.values[..width], tx.layout.definition())).collect();
        let stored = stored_rows(tx, table, &identified)?;
        let role = table.columns().iter().position(|column| *column == "role");
        for (row, mut identified) in rows.into_iter().zip(identified) {
            // Without a column for the role, a stored alias is still that alias.
            if role.is_some_and(|role| !row.present[role]) {
                let alias = MappingCells { role: Role::Alias.into_str().into(), ..MappingCells::of(&identified) };
                let known = stored.like(table, &alias.clone().into_row());
                if known.is_some_and(|known| MappingCells::of(known).new_id == alias.new_id) {
                    identified = alias.into_row();
                }
            }
            let Staged { edit, class, unreadable } = self.staged(tx, row, stored.like(table, &identified).cloned())?;
            self.identities.note(&identified, edit.after.as_ref())?;
            push_edit(&mut self.queue, &[(class as usize).to_cell(), unreadable.map(Json).to_cell()], &edit)?;
        }
        Ok(())
    }

    fn staged(&self, tx: &Tx<'_>, mut row: ShapedRow, before: Option<Row>) -> Result<Staged> {
        let table = self.table;
        let (mut unreadable, action) = (row.finding(self.sought), row.values.pop().unwrap_or_default().to_lowercase());
        if !["", "add", "update", "remove"].contains(&action.as_str()) {
            let finding = Finding::new(Code::Invalid, format!("{} is no action", quoted(&action)));
            unreadable.get_or_insert(finding.hint("write remove, or leave it blank").on_line(Some(row.line)));
        }
        let (class, after) = if action == "remove" {
            (if before.is_some() { Class::Removed } else { Class::Same }, None)
        } else {
            for (column, name) in table.columns().iter().enumerate().filter(|(column, _)| !row.present[*column]) {
                match &before {
                    Some(before) => row.values[column] = before[column].clone(),
                    None if needed_to_add(table).contains(name) => return Err(import_options::lacking(name)),
                    None => {}
                }
            }
            let after = canonical_row(table, &row.values, tx.layout.definition(), &tx.stewards.countries).ok();
            let class = match &after {
                None => Class::Faulty,
                _ if after == before => Class::Same,
                _ if before.is_some() => Class::Changed,
                _ => Class::New,
            };
            (class, Some(after.unwrap_or(row.values)))
        };
        let edit = Edit { table, before, after, line: Some(row.line) };
        Ok(Staged { edit, class: if unreadable.is_some() { Class::Faulty } else { class }, unreadable })
    }
}

fn stored_rows(tx: &mut Tx<'_>, table: StewardTable, identified: &[Row]) -> Result<Arc<StewardRows>> {
    if table.is_small() {
        return Ok(tx.steward_rows.clone());
    }
    let mut stored = StewardRows::default();
    if table == StewardTable::Codes {
        for row in codes::like(tx.store, identified.iter())? {
            stored.insert(table, row);
        }
        return Ok(Arc::new(stored));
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
    Ok(Arc::new(stored))
}
