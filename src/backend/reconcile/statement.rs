//! A reconciliation as tables: on screen, and in the workbook for a controller.

use std::path::Path;

use compact_str::ToCompactString;
use strum::VariantArray;

use super::drill::{FigureRow, FigureRows, exceptions};
use super::groups::{Group, Reconciliation};
use crate::backend::browse::query::{GridColumn, Page};
use crate::backend::tables::transaction::Tx;
use crate::error::Result;
use crate::export::{SheetWriter, Statement, StatementTable, is_workbook};
use crate::model::reconcile::{Dimension, Figure, GroupKey};
use crate::model::value::{Row, Text, Type, decimal_text};
use crate::model::words::grouped;

fn typed(name: &str, kind: Type) -> GridColumn {
    GridColumn { kind, ..GridColumn::text(name) }
}

fn key_columns() -> impl Iterator<Item = GridColumn> {
    Dimension::VARIANTS.iter().map(|by| GridColumn { key: true, ..GridColumn::text(by.into_str()) })
}

fn key_cells(key: &GroupKey) -> [Text; 3] {
    [&key.country, &key.month, &key.currency].map(Text::clone)
}

fn figure_columns() -> impl Iterator<Item = GridColumn> {
    Figure::VARIANTS.iter().map(|figure| typed(figure.into_str(), Type::Decimal))
}

impl Reconciliation {
    /// country, month, currency, rows, each figure, and against a file also theirs and unaccounted.
    pub fn page(&self) -> Page {
        self.page_of(&self.groups)
    }

    fn page_of(&self, groups: &[Group]) -> Page {
        let beside = ["theirs", "unaccounted"].into_iter().filter(|_| self.against.is_some());
        let columns = key_columns().chain([typed("rows", Type::Integer)]).chain(figure_columns());
        let row = |group: &Group| -> Row {
            let beside = group.theirs.into_iter().flat_map(|theirs| [theirs, group.figures.difference()]);
            let amounts = Figure::VARIANTS.iter().map(|&figure| group.get(figure)).chain(beside).map(decimal_text);
            key_cells(&group.key).into_iter().chain([group.rows.to_compact_string()]).chain(amounts).collect()
        };
        Page {
            columns: columns.chain(beside.map(|name| typed(name, Type::Decimal))).collect(),
            rows: groups.iter().map(row).collect(),
        }
    }

    /// `purchase, 2026-12`
    pub fn title(&self) -> String {
        match &self.months[..] {
            [] => self.feed.to_string(),
            [month] => format!("{}, {month}", self.feed),
            [first, .., last] => format!("{}, {first} to {last}", self.feed),
        }
    }
}

impl FigureRows {
    /// key, clue, country, month, currency and each figure.
    pub fn page(&self) -> Page {
        let own = [GridColumn { key: true, ..GridColumn::text("key") }, GridColumn::text("clue")];
        let row = |row: &FigureRow| -> Row {
            let amounts = Figure::VARIANTS.iter().map(|&figure| decimal_text(row.figures.get(figure)));
            [row.key.clone(), row.clue.into()].into_iter().chain(key_cells(&row.group)).chain(amounts).collect()
        };
        let of_group = key_columns().map(|column| GridColumn { key: false, ..column });
        Page {
            columns: own.into_iter().chain(of_group).chain(figure_columns()).collect(),
            rows: self.rows.iter().map(row).collect(),
        }
    }
}

fn kinds(page: &Page) -> Vec<(Text, Type)> {
    page.columns.iter().map(|column| (column.name.clone(), column.kind)).collect()
}

/// A workbook if the name ends in `.xlsx`; else the groups alone, as CSV.
pub fn save(tx: &mut Tx<'_>, totals: &Reconciliation, file: &Path) -> Result<()> {
    let page = totals.page();
    if !is_workbook(file) {
        let mut writer = SheetWriter::create(file, &kinds(&page))?;
        page.rows.iter().try_for_each(|row| writer.row(row))?;
        return writer.finish().map(drop);
    }
    let exceptions = exceptions(tx, totals)?;
    let listed = exceptions.page();
    let mut about = vec![totals.verdict(), format!("Made by {} at {} UTC.", totals.made_by, totals.made_at)];
    match totals.against.as_deref().and_then(Path::file_name) {
        Some(name) => about.extend([
            format!("Theirs is the source system's own total, from {}. Difference = theirs − source.", name.display()),
            "Unaccounted = source + mended − placed − held − discarded.".into(),
        ]),
        None => about.push("Difference = source + mended − placed − held − discarded.".into()),
    }
    about.extend(totals.notes.iter().cloned());
    let is_cut = exceptions.count > exceptions.rows.len() as u64;
    let cut = format!("These are the first {} of {}.", grouped(exceptions.rows.len()), grouped(exceptions.count));
    let tables = vec![
        StatementTable {
            sheet: "Totals",
            title: format!("Reconciliation of {}", totals.title()),
            about,
            columns: kinds(&page),
            rows: page.rows,
            totals: totals.page_of(&totals.per_currency()).rows,
        },
        StatementTable {
            sheet: "Rows to explain",
            title: "Rows that are held, discarded, mended or unaccounted for".into(),
            about: is_cut.then_some(cut).into_iter().collect(),
            columns: kinds(&listed),
            rows: listed.rows,
            totals: Vec::new(),
        },
    ];
    Statement { tables, must_be_zero: &["difference", "unaccounted"] }.write(file)
}
