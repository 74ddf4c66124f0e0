//! Which rows could be totals, by their look alone, and which lines each would stand for.

use super::label::{Label, Reach, label};
use crate::model::value::trim;
use crate::read::table::{RawRow, RowFlaw};
use crate::read::values::number;

/// Whether a column is part of the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyPart {
    Yes,
    No,
    /// The rows have no key, so a gap in any column may tell a total.
    NoKey,
}

pub struct Declared {
    pub position: usize,
    pub is_number: bool,
    pub part: KeyPart,
}

/// The declared columns, by their positions in the table.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub sums: Vec<usize>,
    /// All the others.
    pub texts: Vec<usize>,
    /// Those of `texts` of which a total leaves some empty: the key, or without a key all of them.
    pub telling: Vec<usize>,
}

pub struct Suspect<'a> {
    /// With its position.
    pub label: Option<(usize, Label<'a>)>,
    /// A telling column is empty.
    pub has_gap: bool,
    /// Beside its label and numbers, it has at most units and currencies.
    pub is_bare: bool,
    /// It lacks nearly all that the other rows have.
    pub is_hollow: bool,
    /// The lines that it may stand for have these values. The narrowest choice comes first.
    pub choices: Vec<Vec<(usize, &'a str)>>,
}

pub fn is_unit(cell: &str) -> bool {
    cell.chars().count() <= 3 && !cell.chars().any(|sign| sign.is_lowercase() || sign.is_ascii_digit())
}

fn is_empty(row: &RawRow<'_>, position: usize) -> bool {
    trim(row.cell(position)).is_empty()
}

impl Columns {
    pub fn of(declared: &[Declared]) -> Self {
        // A number in the key is a name, unless there is no other to add up.
        let has_amounts = declared.iter().any(|column| column.is_number && column.part != KeyPart::Yes);
        let is_sum = |column: &Declared| column.is_number && (column.part != KeyPart::Yes || !has_amounts);
        let positions = |takes: &dyn Fn(&Declared) -> bool| {
            let taken = declared.iter().filter(|column| takes(column)).map(|column| column.position);
            taken.collect::<indexmap::IndexSet<_>>().into_iter().collect()
        };
        Self {
            sums: positions(&is_sum),
            texts: positions(&|column| !is_sum(column)),
            telling: positions(&|column| !is_sum(column) && column.part != KeyPart::No),
        }
    }

    /// Quick, since every row is asked until one says yes.
    #[inline]
    pub fn may_be_suspect(&self, row: &RawRow<'_>) -> bool {
        self.telling.iter().any(|&position| is_empty(row, position)) || self.leading_label(row).is_some()
    }

    fn leading_label<'a>(&self, row: &RawRow<'a>) -> Option<(usize, Label<'a>)> {
        let first = (0..row.spans.len()).find(|&position| !is_empty(row, position));
        let first = first.filter(|first| !self.telling.contains(first));
        first.into_iter().chain(self.telling.iter().copied()).find_map(|at| Some((at, label(row.cell(at))?)))
    }

    /// `usually_filled` are those of `texts` in which an empty cell says something.
    pub fn suspect<'a>(&self, row: &RawRow<'a>, usually_filled: &[usize]) -> Option<Suspect<'a>> {
        let has_gap = self.telling.iter().any(|at| is_empty(row, *at) && usually_filled.contains(at));
        let anywhere = || (0..row.spans.len()).find_map(|at| Some((at, label(row.cell(at))?)));
        let label = self.leading_label(row).or_else(|| has_gap.then(anywhere).flatten());
        let is_in_doubt = matches!(row.flaw, Some(RowFlaw::FieldCount | RowFlaw::Misaligned));
        if label.is_none() && (!has_gap || is_in_doubt) {
            return None;
        }
        let is_free = |at: &usize| !self.sums.contains(at) && label.is_none_or(|(labelled, _)| labelled != *at);
        let filled = (0..row.spans.len()).filter(is_free).map(|at| (at, trim(row.cell(at))));
        // A number in a column that is not declared may be a sum too.
        let shown: Vec<_> = filled
            .filter(|(at, cell)| !cell.is_empty() && (self.texts.contains(at) || !number::is_number(cell)))
            .collect();
        let is_bare = shown.iter().all(|(at, cell)| is_unit(cell) || !self.texts.contains(at));
        // People write notes beside totals, in columns that the lines leave empty.
        let declared: Vec<_> = shown.iter().copied().filter(|(at, _)| usually_filled.contains(at)).collect();
        let gaps = usually_filled.iter().filter(|at| is_empty(row, **at)).count();
        let is_hollow = match declared.iter().filter(|(_, cell)| !is_unit(cell)).count() {
            0 => gaps >= 2 && gaps >= 3 * declared.len(),
            1 => gaps >= 8,
            _ => false,
        };
        let mut choices = Vec::new();
        if let Some((at, Label { rest, .. })) = label.filter(|(_, label)| !label.rest.is_empty()) {
            choices.push([&shown[..], &[(at, rest)]].concat());
        }
        choices.extend([shown, declared]);
        if label.is_some_and(|(_, label)| label.rest.is_empty()) {
            // What else it shows may be a count or a date.
            choices.push(Vec::new());
        }
        choices.dedup();
        Some(Suspect { label, has_gap, is_bare, is_hollow, choices })
    }
}

impl Suspect<'_> {
    /// The reach of its label, if it cannot be anything but a total. A customer named TOTAL has more to show.
    pub fn plain_reach(&self, row: &RawRow<'_>) -> Option<Reach> {
        let (at, Label { reach, rest }) = self.label?;
        let is_like_a_code =
            row.cell(at).chars().any(char::is_uppercase) && !row.cell(at).chars().any(char::is_lowercase);
        let stands_out = self.is_bare && (!is_like_a_code || row.cells().any(str::is_empty));
        (rest.is_empty() && (stands_out || (self.has_gap && reach == Reach::Whole))).then_some(reach)
    }
}
