//! Checks edits against the state that would result. Only what they introduce is found, never what was there.

mod mappings;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

pub use mappings::{Surroundings, conflicts_with_history, numbers_of};

use super::country::{Country, Rule, attribute_name, country_code, rule_value};
use super::definition::Definition;
use super::finding::{Code, Finding};
use super::id::{MOST_ID_BYTES, without_zeros};
use super::mapping::{Mapping, known_domain};
use super::place::Setting;
use super::range::Range;
use super::steward::{Edit, StewardTable};
use super::value::{Row, Text};
use super::words::quoted;

/// A warehouse ID of a domain, in a country and year.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Number {
    pub domain: usize,
    pub country: Text,
    pub year: Text,
    pub id: Text,
}

impl Number {
    pub fn folded(&self) -> Self {
        Self { id: super::id::folded(&self.id), ..self.clone() }
    }
}

/// A typed row in the form that is stored. A rule's dates must be canonical already.
pub fn canonical(
    table: StewardTable,
    typed: &[Text],
    definition: &Definition,
    countries: &[Country],
) -> Result<Row, Finding> {
    if typed.len() != table.columns().len() {
        return Err(Finding::new(
            Code::Invalid,
            format!("a row of {} has {} cells", table.name(), table.columns().len()),
        ));
    }
    for (column, value) in table.columns().iter().zip(typed) {
        let limit = if matches!(*column, "note" | "countries") { 10_000 } else { MOST_ID_BYTES };
        if value.len() > limit || value.contains('\0') {
            let message = format!("{column} {} is longer than {limit} bytes, or holds a NUL character", quoted(value));
            return Err(Finding::new(Code::Invalid, message).hint("type it again"));
        }
    }
    match table {
        StewardTable::Countries => Country::canonical(typed),
        StewardTable::Rules => Rule::canonical(typed, countries),
        StewardTable::Mappings => Mapping::canonical(typed, definition, countries),
        StewardTable::Ranges => Range::canonical(typed, definition, countries),
    }
}

/// A typed row with the cells that identify it made canonical, whatever else it lacks.
pub fn identifying(table: StewardTable, typed: &[Text], definition: &Definition) -> Row {
    let mut row: Row = typed.iter().map(|cell| cell.trim().into()).collect();
    let domain = known_domain(&row[0], definition).ok().map(|(_, domain)| domain);
    match (table, domain) {
        (StewardTable::Countries, _) => row[0] = country_code(&row[0]),
        (StewardTable::Rules, _) => (row[0], row[1]) = (attribute_name(&row[0]), rule_value(&row[1]).into()),
        (StewardTable::Ranges, Some(domain)) => row[0] = domain.name.clone(),
        (StewardTable::Mappings, Some(domain)) => {
            (row[0], row[1], row[2]) = (domain.name.clone(), country_code(&row[1]), without_zeros(&row[2]).into());
            (row[3], row[4], row[5]) = (domain.new_id(&row[3]), domain.old_id(&row[4]), row[5].to_lowercase());
        }
        (_, None) => {}
    }
    row
}

/// Stored rows of the steward tables by identity: all of the three small ones, and the mappings near the edits.
#[derive(Clone, Debug, Default)]
pub struct Rows(BTreeMap<(StewardTable, Row), Row>);

impl Rows {
    pub fn insert(&mut self, table: StewardTable, row: Row) {
        self.0.insert((table, table.identity(&row)), row);
    }

    /// The stored row with this row's identity.
    pub fn like(&self, table: StewardTable, row: &[Text]) -> Option<&Row> {
        self.0.get(&(table, table.identity(row)))
    }

    pub fn of(&self, table: StewardTable) -> impl Iterator<Item = &Row> {
        self.0.range((table, Row::new())..).take_while(move |((of, _), _)| *of == table).map(|(_, row)| row)
    }

    pub fn setting(&self, definition: &Definition) -> Setting {
        let countries: Vec<_> = self.of(StewardTable::Countries).map(|row| Country::from_row(row)).collect();
        let ranges =
            self.of(StewardTable::Ranges).filter_map(|row| Range::parse(row, definition, &countries).ok()).collect();
        Setting { rules: self.of(StewardTable::Rules).map(|row| Rule::from_row(row)).collect(), ranges, countries }
    }

    /// The rows that canonical edits leave. An edit that is stale, or repeats an identity, is found and left out.
    pub fn edited(&self, edits: &[Edit], findings: &mut Findings) -> Rows {
        let mut rows = self.clone();
        for (index, edit) in edits.iter().enumerate() {
            if let Some(before) = edit.before.as_ref().filter(|_| !findings.blames(index))
                && rows.0.remove(&(edit.table, edit.table.identity(before))).as_ref() != Some(before)
            {
                let message = format!("{} was changed or removed meanwhile", describe(edit.table, before));
                findings
                    .add(index, Finding::new(Code::Stale, message).hint("look at the row again, and redo the edit"));
            }
        }
        for (index, edit) in edits.iter().enumerate() {
            let Some(after) = edit.after.as_ref().filter(|_| !findings.blames(index)) else { continue };
            match rows.like(edit.table, after) {
                Some(other) => findings.add(index, repeated(edit.table, after, other)),
                None => rows.insert(edit.table, after.clone()),
            }
        }
        rows
    }
}

/// Two rows of one identity.
pub fn repeated(table: StewardTable, row: &[Text], other: &[Text]) -> Finding {
    match table {
        StewardTable::Mappings if row[3] != other[3] => mappings::two_sources(&Mapping::from_row(row), &other[3]),
        StewardTable::Mappings if row[4] != other[4] => {
            let message = format!("{} would have two old IDs, {} and {}", describe(table, row), other[4], row[4]);
            Finding::new(Code::TwoTargets, message).hint("if both were merged into it, make one an alias")
        }
        _ => Finding::new(Code::Invalid, format!("{} stands twice", describe(table, row))).hint("keep one of the rows"),
    }
}

pub fn describe(table: StewardTable, row: &[Text]) -> String {
    let cell = |index: usize| row.get(index).map_or("", Text::as_str);
    match table {
        StewardTable::Countries => format!("the country {}", cell(0)),
        StewardTable::Rules => format!("the rule for {} {}", cell(0), cell(1)),
        StewardTable::Mappings => format!("{} {} in {}", cell(0), cell(3), cell(1)),
        StewardTable::Ranges => format!("the {} range {}", cell(0), quoted(cell(1))),
    }
}

/// Findings, each with the edit that is to blame.
#[derive(Debug, Default)]
pub struct Findings {
    found: Vec<Finding>,
    blamed: HashSet<usize>,
}

impl Findings {
    pub fn add(&mut self, edit: usize, finding: Finding) {
        if finding.level == super::finding::Level::Error {
            self.blamed.insert(edit);
        }
        self.found.push(Finding { edit: Some(edit), ..finding });
    }

    pub fn blames(&self, edit: usize) -> bool {
        self.blamed.contains(&edit)
    }

    /// Errors first, then in the order of the edits. Of equal warnings one is enough.
    pub fn finish(mut self, edits: &[Edit]) -> Vec<Finding> {
        let mut warned = HashSet::default();
        self.found.retain(|finding| finding.code != Code::NoHistory || warned.insert(finding.message.clone()));
        self.found.sort_by_key(|finding| (finding.level, finding.edit));
        let line = |finding: &Finding| finding.line.or(finding.edit.and_then(|edit| edits[edit].line));
        self.found.into_iter().map(|finding| Finding { line: line(&finding), ..finding }).collect()
    }
}

/// A change of the steward tables, with the state before and after it.
pub struct Check<'a> {
    pub definition: &'a Definition,
    pub edits: &'a [Edit],
    pub before: &'a Rows,
    pub after: &'a Rows,
    pub setting_before: &'a Setting,
    pub setting: &'a Setting,
    /// The domains and countries that have historic IDs.
    pub with_history: &'a HashSet<(usize, Text)>,
}

impl Check<'_> {
    fn sound_edits<'e>(&'e self, table: StewardTable, findings: &Findings) -> Vec<(usize, &'e Edit)> {
        self.edits.iter().enumerate().filter(|(index, edit)| edit.table == table && !findings.blames(*index)).collect()
    }

    /// `large_uses` says, for each country that is removed, what it would still have of history or mappings.
    pub fn countries(&self, large_uses: &HashMap<Text, &'static str>, findings: &mut Findings) {
        for (index, edit) in self.sound_edits(StewardTable::Countries, findings) {
            if let Some(country) = edit.after.as_deref().map(Country::from_row)
                && let Some(letter) = country.letter
                && let Some(other) = self
                    .setting
                    .countries
                    .iter()
                    .find(|other| other.letter == Some(letter) && other.code != country.code)
            {
                let message = format!("{} and {} would both have the letter {letter}", other.code, country.code);
                findings
                    .add(index, Finding::new(Code::Invalid, message).hint("each country needs a letter of its own"));
            }
            let Some(was) = edit.before.as_deref().map(Country::from_row) else { continue };
            let stays = self.setting.countries.iter().find(|country| country.code == was.code);
            let has_range = self.after.of(StewardTable::Ranges).any(|row| {
                Range::parse(row, self.definition, &self.setting_before.countries).is_ok_and(|range| match stays {
                    Some(country) => range.letter.is_some() && range.concerns(&was) && !range.concerns(country),
                    None => range.concerns(&was) && (range.letter.is_some() || !range.countries.is_empty()),
                })
            });
            let has_rule = stays.is_none() && self.setting.rules.all().any(|rule| rule.country == was.code);
            let uses = [large_uses.get(&was.code).copied(), has_rule.then_some("rules"), has_range.then_some("ranges")];
            let uses: Vec<_> = uses.into_iter().flatten().collect();
            if !uses.is_empty() {
                let message = format!("{} still has {} of its own", was.code, uses.join(" and "));
                findings.add(index, Finding::new(Code::InUse, message).hint("remove those first"));
            }
        }
    }

    pub fn rules(&self, findings: &mut Findings) {
        for (index, edit) in self.sound_edits(StewardTable::Rules, findings) {
            let Some(rule) = edit.after.as_deref().map(Rule::from_row) else { continue };
            let mut others = self.setting.rules.of(&rule.attribute, &rule.value).filter(|other| **other != rule);
            if let Some(other) = others.find(|other| other.shares_a_day_with(&rule)) {
                let message = format!("the rule {} shares a day with {}", rule.describe(), other.describe());
                findings
                    .add(index, Finding::new(Code::Overlap, message).hint("end one the day before the other starts"));
            }
        }
    }

    /// Returns the ranges that are still to be searched for collisions.
    pub fn ranges(&self, findings: &mut Findings) -> Vec<(usize, Range)> {
        let mut unsearched = Vec::new();
        let parse = |row: &Option<Row>, setting: &Setting| {
            Range::parse(row.as_ref()?, self.definition, &setting.countries).ok()
        };
        for (index, edit) in self.sound_edits(StewardTable::Ranges, findings) {
            let Some(range) = parse(&edit.after, self.setting) else { continue };
            let was = parse(&edit.before, self.setting_before).filter(|was| was.domain == range.domain);
            for other in self.setting.ranges.iter().filter(|other| other.name != range.name && other.overlaps(&range)) {
                let message = format!("the range {} overlaps {}", range.describe(), other.describe());
                findings.add(
                    index,
                    Finding::new(Code::Overlap, message).hint("`keybridge range suggest` finds a free block"),
                );
            }
            for country in self.setting.countries.iter().filter(|country| range.concerns(country)) {
                if !was.as_ref().is_some_and(|was| was.concerns(country) && was.span == range.span)
                    && let Some(finding) = self.no_history(range.domain, &country.code)
                {
                    findings.add(index, finding);
                }
            }
            unsearched.push((index, range));
        }
        unsearched
    }

    /// The range that covers this ID in `setting`.
    pub fn range_over<'s>(setting: &'s Setting, number: &Number) -> Option<&'s Range> {
        let country = &setting.countries[setting.country(&number.country)?];
        setting
            .ranges
            .iter()
            .find(|range| range.domain == number.domain && range.covers(country, &number.year, &number.id))
    }

    fn no_history(&self, domain: usize, country: &Text) -> Option<Finding> {
        let unproven =
            self.definition.domains[domain].renumbered && !self.with_history.contains(&(domain, country.clone()));
        let name = &self.definition.domains[domain].name;
        unproven.then(|| {
            Finding::new(Code::NoHistory, format!("no {name} history for {country}: nothing is proven there"))
                .hint("import that country's history first, or accept the warning if it has none")
        })
    }
}
