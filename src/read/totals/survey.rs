//! Walks a table to compare each suspect with the lines that it would stand for.
//!
//! Sums are kept only for the groups that some suspect names, so memory follows the suspects and not the table.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::ControlFlow;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::group::{Fit, Group, Match, NO_MATCH};
use super::numbers::{Shown, proves_comma, read_numbers};
use super::suspect::{Columns, Suspect, is_unit};
use super::verdict::{self, Finding, Look, Verdict};
use crate::error::Result;
use crate::model::value::trim;
use crate::read::options::ReadOptions;
use crate::read::table::{RawRow, Table};

/// So many rows tell which columns are usually filled, and the decimal mark.
const FIRST_ROWS: u64 = 10_000;
/// Each costs a look-up per row. Totals have the fewest values, so the smallest shapes are kept.
const MOST_SHAPES: usize = 32;
const MOST_ROUNDS: usize = 3;
const MOST_GROUPS: usize = 200_000;

/// The positions of the values that a group's lines share.
type Shape = Vec<usize>;

struct Survey<'a> {
    table: &'a dyn Table,
    columns: &'a Columns,
    usually_filled: Vec<usize>,
    decimal_comma: bool,
    /// The patterns of suspects that have turned out to be data with a column left empty.
    cleared: HashSet<u64>,
}

fn hash_of<'a>(values: impl Iterator<Item = (usize, &'a str)>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    values.for_each(|value| value.hash(&mut hasher));
    hasher.finish()
}

/// A bit for each declared column that a suspect without a label fills.
fn pattern_of(suspect: &Suspect<'_>) -> u64 {
    suspect.choices.last().into_iter().flatten().fold(0, |bits, (position, _)| bits | 1 << (position % 64))
}

fn each_row(table: &dyn Table, mut each: impl FnMut(&RawRow<'_>)) -> Result<()> {
    let visit = &mut |row: &RawRow<'_>| {
        each(row);
        Ok(ControlFlow::Continue(()))
    };
    table.scan(visit).map(drop)
}

/// By position among the rows, from 1.
pub fn verdicts(table: &dyn Table, columns: &Columns, options: &ReadOptions) -> Result<HashMap<u64, Verdict>> {
    let mut survey = Survey::new(table, columns, options)?;
    let mut sums = survey.add_up()?;
    // Data that equalled a sum by chance was missing from the true totals' lines. Those fill fewer columns than it does.
    for round in 1..=MOST_ROUNDS {
        let data = verdict::patterns_of_data(&sums.findings);
        let is_inside_another = |pattern: u64| data.iter().any(|other| *other != pattern && other & pattern == pattern);
        let is_certain = |finding: &Finding| finding.found.fit <= Fit::Zeros && data.contains(&finding.pattern);
        if data.is_empty() || sums.findings.iter().all(is_certain) {
            break;
        }
        survey.cleared.extend(data.iter().filter(|pattern| round == MOST_ROUNDS || !is_inside_another(**pattern)));
        sums = survey.add_up()?;
    }
    if sums.findings.iter().any(|finding| finding.may_be_of_one_unit(sums.lines)) {
        survey.try_each_unit(&mut sums)?;
    }
    Ok(verdict::weigh(&sums.findings, sums.lines, sums.is_readable))
}

#[derive(Default)]
struct Sums {
    findings: Vec<Finding>,
    /// The rows that are no totals, as far as their place tells, and have a number.
    lines: u64,
    /// Every line's numbers could be read.
    is_readable: bool,
}

impl<'a> Survey<'a> {
    fn new(table: &'a dyn Table, columns: &'a Columns, options: &ReadOptions) -> Result<Self> {
        let (mut rows, mut filled) = (0, vec![0; columns.texts.len()]);
        let mut decimal_comma = options.decimal.map(|mark| mark == ',');
        table.scan(&mut |row| {
            rows += 1;
            for (count, &position) in filled.iter_mut().zip(&columns.texts) {
                *count += u64::from(!trim(row.cell(position)).is_empty());
            }
            decimal_comma = decimal_comma.or_else(|| columns.sums.iter().find_map(|&at| proves_comma(row, at)));
            Ok(if rows < FIRST_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        // Subtotals can be half of a list, and more.
        let usual = columns.texts.iter().zip(filled).filter(|(_, filled)| filled * 3 >= rows);
        let usually_filled = usual.map(|(position, _)| *position).collect();
        Ok(Self {
            table,
            columns,
            usually_filled,
            decimal_comma: decimal_comma == Some(true),
            cleared: HashSet::default(),
        })
    }

    fn suspect<'r>(&self, row: &RawRow<'r>) -> Option<Suspect<'r>> {
        let suspect = self.columns.suspect(row, &self.usually_filled)?;
        (suspect.label.is_some() || !self.cleared.contains(&pattern_of(&suspect))).then_some(suspect)
    }

    fn named_groups(&self) -> Result<(Vec<Shape>, HashMap<u64, Group>)> {
        let mut named: IndexMap<Shape, HashSet<u64>> = IndexMap::new();
        let mut count = 0;
        each_row(self.table, |row| {
            for choice in self.suspect(row).iter().flat_map(|suspect| &suspect.choices) {
                let groups = named.entry(choice.iter().map(|(position, _)| *position).collect()).or_default();
                // A grand total comes last, and must still find room.
                if count < MOST_GROUPS || groups.len() < MOST_SHAPES {
                    count += usize::from(groups.insert(hash_of(choice.iter().copied())));
                }
                if named.len() > 8 * MOST_SHAPES {
                    named.sort_by_cached_key(|shape, _| shape.len());
                    named.truncate(MOST_SHAPES);
                }
            }
        })?;
        named.sort_by_cached_key(|shape, _| shape.len());
        named.truncate(MOST_SHAPES);
        let groups = named.values().flatten().map(|hash| (*hash, Group::default())).collect();
        Ok((named.into_keys().collect(), groups))
    }

    fn add_up(&self) -> Result<Sums> {
        let (shapes, mut groups) = self.named_groups()?;
        let mut sums = Sums { is_readable: true, ..Sums::default() };
        if shapes.is_empty() {
            return Ok(sums);
        }
        let (mut numbers, mut position) = (Vec::new(), 0);
        each_row(self.table, |row| {
            position += 1;
            let is_read = read_numbers(row, &self.columns.sums, self.decimal_comma, &mut numbers) && row.flaw.is_none();
            let suspect = self.suspect(row);
            if let Some(suspect) = &suspect {
                let finding = Finding {
                    position,
                    pattern: pattern_of(suspect),
                    look: self.look(suspect, row, &groups),
                    is_read,
                    lines_before: sums.lines,
                    found: NO_MATCH,
                };
                if !compare(suspect, finding, &numbers, &mut groups, &mut sums.findings) {
                    return;
                }
            }
            if self.columns.sums.iter().all(|&at| trim(row.cell(at)).is_empty()) {
                return;
            }
            sums.is_readable &= is_read;
            sums.lines += 1;
            for shape in &shapes {
                if let Some(group) = groups.get_mut(&hash_of(shape.iter().map(|&at| (at, trim(row.cell(at)))))) {
                    group.add(&numbers, suspect.is_none());
                }
            }
        })?;
        for group in groups.values_mut() {
            group.settle(|finding, found| sums.findings[finding].note(found));
        }
        Ok(sums)
    }

    fn look(&self, suspect: &Suspect<'_>, row: &RawRow<'_>, groups: &HashMap<u64, Group>) -> Look {
        let has_lines = |choice: &Vec<_>| groups.get(&hash_of(choice.iter().copied())).is_some_and(Group::has_lines);
        match (suspect.plain_reach(row), suspect.label) {
            (Some(reach), _) => Look::Plain(reach),
            (_, Some((_, label))) if !label.rest.is_empty() && suspect.choices.first().is_some_and(has_lines) => {
                Look::Named
            }
            (_, Some(_)) if suspect.is_bare && suspect.has_gap => Look::Named,
            (_, Some((_, label))) if suspect.is_bare && label.rest.is_empty() => Look::Capitals,
            (_, Some(_)) => Look::Worded,
            (_, None) if suspect.is_hollow => Look::Hollow,
            (_, None) => Look::Unlabelled,
        }
    }

    /// A total may be that of one unit or currency, and not say which.
    fn try_each_unit(&self, sums: &mut Sums) -> Result<()> {
        const MOST_UNITS: usize = 1000;
        let suspects: HashMap<u64, usize> =
            sums.findings.iter().zip(0..).map(|(finding, at)| (finding.position, at)).collect();
        let mut units: HashMap<u64, Group> = HashMap::default();
        let (mut numbers, mut position, mut totals) = (Vec::new(), 0, Vec::new());
        each_row(self.table, |row| {
            position += 1;
            read_numbers(row, &self.columns.sums, self.decimal_comma, &mut numbers);
            match suspects.get(&position).map(|&at| (at, &sums.findings[at])) {
                Some((at, finding)) if finding.may_be_of_one_unit(sums.lines) => totals.push((at, numbers.clone())),
                Some((_, finding)) if finding.found.fit != Fit::None || finding.look == Look::Hollow => {}
                _ => {
                    for unit in row.cells().map(trim).enumerate().filter(|(_, cell)| !cell.is_empty() && is_unit(cell))
                    {
                        let hash = hash_of([unit].into_iter());
                        if units.len() < MOST_UNITS || units.contains_key(&hash) {
                            units.entry(hash).or_default().add(&numbers, true);
                        }
                    }
                }
            }
        })?;
        for (at, numbers) in totals.into_iter().take(MOST_UNITS) {
            for unit in units.values_mut() {
                sums.findings[at].note(unit.close(&numbers, true));
            }
        }
        Ok(())
    }
}

/// Notes how the suspect compares with the lines above it. Returns whether it counts as a line itself for now.
fn compare(
    suspect: &Suspect<'_>,
    mut finding: Finding,
    numbers: &[Shown],
    groups: &mut HashMap<u64, Group>,
    findings: &mut Vec<Finding>,
) -> bool {
    let is_labelled = matches!(finding.look, Look::Plain(_) | Look::Named);
    let hashes: Vec<u64> = suspect.choices.iter().map(|choice| hash_of(choice.iter().copied())).collect();
    if numbers.iter().all(|number| number.value == 0.0) {
        finding.found = Match { fit: Fit::Zeros, lines: 0 };
    }
    for hash in &hashes {
        if let Some(group) = groups.get_mut(hash) {
            group.settle(|earlier, found| findings[earlier].note(found));
            finding.note(group.close(numbers, is_labelled));
        }
    }
    let is_line = finding.found.fit == Fit::None && !is_labelled && finding.look != Look::Hollow;
    for hash in &hashes {
        let Some(group) = groups.get_mut(hash) else { continue };
        if finding.found.fit == Fit::None {
            group.wait(findings.len(), numbers, is_labelled);
        }
        if !is_line {
            group.start_a_stretch();
        }
    }
    findings.push(finding);
    is_line
}
