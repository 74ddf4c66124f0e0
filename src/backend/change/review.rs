//! Gathers what the model's checks need to know about edits of the steward tables. Writes nothing.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use crate::backend::Backend;
use crate::backend::layout::own::{MAPPINGS, lookup_in_any_case, new_address};
use crate::backend::layout::{Layout, Own, SOURCE_KEY};
use crate::backend::placing::singles;
use crate::backend::ranges::taken::{self, Taken};
use crate::backend::store::{FromRow, Lookup, quote};
use crate::backend::transaction::Tx;
use crate::error::Result;
use crate::model::check::{self, Check, Findings, Number, Rows, Surroundings, numbers_of};
use crate::model::country::Country;
use crate::model::definition::Definition;
use crate::model::finding::{Code, Finding};
use crate::model::mapping::{Mapping, year_matches};
use crate::model::place::Setting;
use crate::model::range::Range;
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::{Row, Text, Type};
use crate::model::words::quoted;
use crate::source::{Cell, id_damage, typed_value};

/// Of one range's collisions, this many are named.
const MOST_NAMED: usize = 5;

impl Backend {
    /// The findings that these edits would get, each with its `edit`, without taking the lock: for forms and drafts.
    pub fn check(&mut self, edits: &[Edit]) -> Result<Vec<Finding>> {
        self.read(|tx| review(tx, &mut edits.to_vec()))
    }
}

/// How a steward table's column is read from a file.
pub fn cell(column: &str) -> Cell {
    match column {
        "valid_from" | "valid_to" => Cell::Typed(Type::Date),
        "new_id" | "old_id" | "from" | "to" | "value" => Cell::Id,
        "note" => Cell::Typed(Type::Text),
        _ => Cell::Trimmed,
    }
}

/// A typed row as it would be stored.
pub fn canonical(
    table: StewardTable,
    typed: &[Text],
    definition: &Definition,
    countries: &[Country],
) -> Result<Row, Finding> {
    let mut row = typed.to_vec();
    for (column, value) in table.columns().iter().zip(&mut row) {
        match cell(column) {
            Cell::Typed(Type::Date) => {
                *value = typed_value(value, Type::Date).map_err(|why| {
                    Finding::new(Code::Invalid, format!("{column}: {why}")).hint("write it as 2026-12-31")
                })?;
            }
            Cell::Id => id_damage(value.trim())
                .map_or(Ok(()), |why| Err(Finding::new(Code::Invalid, format!("{column} {} {why}", quoted(value)))))?,
            _ => {}
        }
    }
    check::canonical(table, &row, definition, countries)
}

/// Makes the edits' rows canonical, and returns what they introduce.
pub fn review(tx: &mut Tx<'_>, edits: &mut [Edit]) -> Result<Vec<Finding>> {
    let (layout, setting_before, mut findings) = (tx.layout.clone(), tx.setting.clone(), Findings::default());
    let definition = layout.definition();
    make_canonical(edits, definition, &setting_before, &mut findings);
    let edits = &*edits;
    let sound = edits
        .iter()
        .enumerate()
        .filter(|(index, edit)| edit.table == StewardTable::Mappings && !findings.blames(*index));
    let mappings: Vec<_> =
        sound.flat_map(|(_, edit)| edit.before.iter().chain(&edit.after)).map(|row| Mapping::from_row(row)).collect();

    let small_edits: Vec<_> = edits.iter().filter(|edit| edit.table == StewardTable::Countries).cloned().collect();
    let letters = tx.rows.edited(&small_edits, &mut Findings::default()).setting(definition);
    let numbers: BTreeSet<Number> = mappings
        .iter()
        .filter_map(|mapping| numbers_of(mapping, definition, &letters))
        .flat_map(|(target, own)| [Some(target), own])
        .flatten()
        .collect();
    let before = with_mappings_near(tx, &letters, &mappings, &numbers)?;
    let after = before.edited(edits, &mut findings);
    let setting = after.setting(definition);
    let ranged = edits
        .iter()
        .filter(|edit| edit.table == StewardTable::Ranges)
        .filter_map(|edit| Some(definition.domain(edit.after.as_ref()?.first()?)?.0));
    let mut with_history = HashSet::default();
    for domain in numbers.iter().map(|number| number.domain).chain(ranged).collect::<BTreeSet<_>>() {
        for country in &layout.countries {
            with_history.extend(taken::has_history(tx, domain, country)?.then(|| (domain, country.clone())));
        }
    }
    let check = Check {
        definition,
        edits,
        before: &before,
        after: &after,
        setting_before: &setting_before,
        setting: &setting,
        with_history: &with_history,
    };
    check.countries(&large_uses(tx, edits, &setting)?, &mut findings);
    check.rules(&mut findings);
    let settled = check.mappings(&surroundings(tx, &setting, &numbers)?, &mut findings);
    for (index, range) in check.ranges(&mut findings) {
        for finding in new_collisions(tx, &range, &setting, &settled)? {
            findings.add(index, finding);
        }
    }
    Ok(findings.finish(edits))
}

/// Countries first, since the other rows may name one that the same change adds.
fn make_canonical(edits: &mut [Edit], definition: &Definition, setting: &Setting, findings: &mut Findings) {
    let mut countries = setting.countries.clone();
    for first in [true, false] {
        let mut added = Vec::new();
        for (index, edit) in
            edits.iter_mut().enumerate().filter(|(_, edit)| (edit.table == StewardTable::Countries) == first)
        {
            if edit.before.as_ref().is_some_and(|row| row.len() != edit.table.columns().len()) {
                findings.add(index, Finding::new(Code::Stale, "the row to change is not one of this table's"));
                edit.before = None;
            }
            match edit.after.as_ref().map(|typed| canonical(edit.table, typed, definition, &countries)).transpose() {
                Ok(after) => edit.after = after,
                Err(finding) => {
                    findings.add(index, finding);
                    (edit.before, edit.after) = (None, None);
                }
            }
            if first {
                countries.retain(|country| edit.before.as_ref().is_none_or(|row| row[0] != country.code));
                added.extend(edit.after.as_deref().map(Country::from_row));
            }
        }
        countries.append(&mut added);
    }
}

/// The small tables, and every stored mapping that shares an ID with the edited ones.
fn with_mappings_near(
    tx: &mut Tx<'_>,
    setting: &Setting,
    mappings: &[Mapping],
    numbers: &BTreeSet<Number>,
) -> Result<Rows> {
    let (layout, mut rows) = (tx.layout.clone(), Rows::clone(&tx.rows));
    let (domains, table) = (&layout.definition().domains, tx.own(MAPPINGS));
    let own = mappings.iter().filter_map(|mapping| {
        Some(new_address(layout.definition().domain(&mapping.domain)?.1, &mapping.country, &mapping.new_id))
    });
    let passing = numbers.iter().filter_map(|Number { domain, country, id, .. }| {
        Some(new_address(&domains[*domain], country, &domains[*domain].new_id_of(id, setting.letter(country))?))
    });
    let mut insert = |row: &mut Row| {
        rows.insert(StewardTable::Mappings, row[..7].to_vec());
        Ok(())
    };
    tx.store.lookup(&table.by(&[7]), &singles(&own.chain(passing).collect::<BTreeSet<_>>()), &mut insert)?;
    for ((domain, country), ids) in by_scope(numbers) {
        lookup_in_any_case(tx.store, &table.by(&[8]), (&domains[domain], country), ids, &mut insert)?;
    }
    Ok(rows)
}

/// The IDs by domain and country.
fn by_scope(numbers: &BTreeSet<Number>) -> BTreeMap<(usize, &Text), Vec<&Text>> {
    let mut scopes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for number in numbers {
        scopes.entry((number.domain, &number.country)).or_default().push(&number.id);
    }
    scopes
}

fn surroundings(tx: &mut Tx<'_>, setting: &Setting, numbers: &BTreeSet<Number>) -> Result<Surroundings> {
    let (layout, mut found) = (tx.layout.clone(), Surroundings::default());
    let domains = &layout.definition().domains;
    let lookup = Lookup::by_code(format!("SELECT id, year FROM {}", tx.own(Own::HistoricIds).sql), "address");
    // By folded number without its year: each historic spelling, with its year.
    let mut sightings: HashMap<Number, Vec<(Text, Text)>> = HashMap::default();
    for ((domain, country), ids) in by_scope(numbers) {
        lookup_in_any_case(tx.store, &lookup, (&domains[domain], country), ids, |row| {
            let (id, year) = <(Text, Text)>::from_row(row)?;
            let number = Number { domain, country: country.clone(), year: Text::default(), id: id.clone() };
            sightings.entry(number.folded()).or_default().push((id, year));
            Ok(())
        })?;
    }
    let mut candidates: BTreeMap<(usize, &Text), BTreeSet<Text>> = BTreeMap::new();
    for number in numbers {
        let all_years = sightings.get(&Number { year: Text::default(), ..number.folded() }).into_iter().flatten();
        let spellings: Vec<_> =
            all_years.filter(|(_, year)| year_matches(year, &number.year)).map(|(id, _)| id).collect();
        if !spellings.is_empty() {
            found.historic_in_any_case.insert(number.folded());
        }
        if spellings.contains(&&number.id) {
            found.historic.insert(number.clone());
        } else if layout.countries.contains(&number.country) {
            candidates
                .entry((number.domain, &number.country))
                .or_default()
                .extend(domains[number.domain].new_id_of(&number.id, setting.letter(&number.country)));
        }
    }
    for ((index, country), new_ids) in candidates {
        let domain = &domains[index];
        for (feed, column) in layout.definition().columns_of(index) {
            let ((probe, kind), name) = (Layout::id_probe(feed, column), quote(&feed.columns[column].name));
            let year = feed.columns[column]
                .id
                .and_then(|id| id.year)
                .map_or("''".into(), |year| format!("o.{}", quote(&feed.columns[year].name)));
            let (ods, loaded) = (layout.ods(feed).sql, layout.loaded(feed, country).sql);
            let statement = format!(
                "SELECT DISTINCT o.{probe}, l.{name}, {year} FROM {ods} o JOIN {loaded} l ON l.{SOURCE_KEY} = o.{SOURCE_KEY}"
            );
            for row in tx.store.find(&Lookup::new(statement, vec![(format!("o.{probe}"), kind)]), &singles(&new_ids))? {
                let id =
                    domain.pass_through(&row[0], setting.letter(country)).filter(|id| *id == domain.old_id(&row[1]));
                found.passed_through.extend(id.map(|id| Number {
                    domain: index,
                    country: country.clone(),
                    year: row[2].clone(),
                    id,
                }));
            }
        }
    }
    Ok(found)
}

/// What each country that is being removed would still have in the tables that are too large to hold.
fn large_uses(tx: &mut Tx<'_>, edits: &[Edit], setting: &Setting) -> Result<HashMap<Text, &'static str>> {
    let (layout, mut uses) = (tx.layout.clone(), HashMap::default());
    for country in layout.countries.iter().filter(|country| setting.country(country).is_none()) {
        let removed = edits.iter().filter(|edit| {
            edit.table == StewardTable::Mappings && edit.before.as_ref().is_some_and(|row| row[1] == *country)
        });
        if tx
            .store
            .number(&format!("SELECT COUNT(*) FROM {} WHERE country = $1", tx.own(MAPPINGS).sql), &[country.into()])?
            > removed.count() as u64
        {
            uses.insert(country.clone(), "mappings");
        }
        let mut has_history = false;
        for domain in 0..layout.definition().domains.len() {
            has_history |= taken::has_history(tx, domain, country)?;
        }
        for feed in &layout.definition().feeds {
            has_history |=
                layout.adoption(feed, country).is_some() || tx.store.any(&layout.legacy(feed, country).sql, &[])?;
        }
        if has_history {
            uses.insert(country.clone(), "history");
        }
    }
    Ok(uses)
}

/// The taken IDs in a range that no range held before, but for those that the check of mappings has settled.
fn new_collisions(
    tx: &mut Tx<'_>,
    range: &Range,
    setting: &Setting,
    settled: &HashSet<Number>,
) -> Result<Vec<Finding>> {
    let (before, mut findings) = (tx.setting.clone(), Vec::new());
    for country in setting.countries.iter().filter(|country| range.concerns(country)) {
        let is_new = |number: &Number| {
            // An ID without a year is historic in all of them, so only a range over the same years held it already.
            let held_it = |old: &Range| {
                !number.year.is_empty() || (old.from_year, old.to_year) == (range.from_year, range.to_year)
            };
            !settled.contains(number) && !Check::range_over(&before, number).is_some_and(held_it)
        };
        for hit in Taken::new(tx, range, country).first(tx, MOST_NAMED, is_new)? {
            let owner = hit.label.map(|label| format!(" ({label})")).unwrap_or_default();
            let message = format!(
                "the range {} holds {}{owner}, which is taken in {}: {}",
                range.describe(),
                hit.id,
                hit.country,
                hit.seen
            );
            findings.push(
                Finding::new(Code::Collision, message)
                    .hint("`keybridge range check` lists all such IDs, and the nearest free block"),
            );
        }
    }
    Ok(findings)
}
