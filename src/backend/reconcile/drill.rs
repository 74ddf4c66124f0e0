//! The rows behind a figure.

use rust_decimal::Decimal;

use super::groups::{Group, Reconciliation};
use super::lines::{Line, each_line};
use crate::backend::tables::transaction::Tx;
use crate::error::Result;
use crate::model::reconcile::{Figure, Figures, GroupKey};
use crate::model::value::Text;

/// They are held in memory.
const MOST_ROWS: usize = 20_000;

#[derive(Clone, Debug)]
pub struct FigureRow {
    pub key: Text,
    pub group: GroupKey,
    pub figures: Figures,
    /// Why it may be what the difference comes from; empty if nothing says so.
    pub clue: &'static str,
}

#[derive(Clone, Debug, Default)]
pub struct FigureRows {
    /// Those with a clue come first.
    pub rows: Vec<FigureRow>,
    /// How many there are, which may be more.
    pub count: u64,
}

pub fn rows_behind(tx: &mut Tx<'_>, totals: &Reconciliation, group: &Group, figure: Figure) -> Result<FigureRows> {
    collect(tx, totals, |key, line| {
        let Line { stands, .. } = line;
        let clue = clue(group, key, line);
        let is_behind = match figure {
            Figure::Source => stands.in_source,
            Figure::Mended => stands.mended,
            Figure::Placed => stands.placed,
            Figure::Held => stands.held,
            Figure::Discarded => stands.discarded,
            // Against their total, any row may be the one.
            Figure::Difference => group.theirs.is_some() || !clue.is_empty(),
        };
        let is_suspect = figure == Figure::Difference && !clue.is_empty();
        (is_suspect || (is_behind && *key == group.key)).then_some(clue)
    })
}

/// The rows that a controller will ask about: those that are not placed as the source sent them.
pub fn exceptions(tx: &mut Tx<'_>, totals: &Reconciliation) -> Result<FigureRows> {
    collect(tx, totals, |_, line| {
        let (stands, unaccounted) = (line.stands, unaccounted(line));
        (stands.held || stands.discarded || stands.mended || !unaccounted.is_empty()).then_some(unaccounted)
    })
}

fn collect(
    tx: &mut Tx<'_>,
    totals: &Reconciliation,
    take: impl Fn(&GroupKey, &Line) -> Option<&'static str>,
) -> Result<FigureRows> {
    let layout = tx.layout.clone();
    let (mut found, mut others) = (FigureRows::default(), Vec::new());
    each_line(tx, layout.feed(&totals.feed)?, |line| {
        let Some(clue) = totals.group_of(&line).and_then(|key| take(&key, &line)) else { return };
        found.count += 1;
        let rows = if clue.is_empty() { &mut others } else { &mut found.rows };
        if rows.len() < MOST_ROWS {
            rows.push(FigureRow { key: line.key, group: line.group, figures: line.figures, clue });
        }
    })?;
    found.rows.extend(others);
    found.rows.truncate(MOST_ROWS);
    Ok(found)
}

fn unaccounted(Line { figures, stands, .. }: &Line) -> &'static str {
    match (stands.in_source, stands.placed || stands.held || stands.discarded) {
        _ if figures.difference().is_zero() => "",
        (true, true) => "changed in the warehouse",
        (true, false) => "missing from the warehouse",
        (false, _) => "not from the source",
    }
}

/// `key` is the line's own group, which may be another: a row that is counted there is lacking here.
fn clue(group: &Group, key: &GroupKey, line: &Line) -> &'static str {
    let (amount, excess) = (line.figures.source, -group.difference());
    let is_comparable = group.theirs.is_some() && !excess.is_zero() && key.currency == group.key.currency;
    match *key == group.key {
        true if !line.figures.difference().is_zero() => unaccounted(line),
        true if is_comparable && amount == excess => "their total lacks just this much",
        true if is_comparable && amount.saturating_mul(Decimal::TWO) == excess => "their total has the other sign",
        false if is_comparable && amount == -excess && key.month == group.key.month => "this much, in another country",
        false if is_comparable && amount == -excess && key.country == group.key.country => {
            "this much, in another month"
        }
        _ => "",
    }
}
