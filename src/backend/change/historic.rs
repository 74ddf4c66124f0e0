//! Keeps the index of historic IDs in step with the legacy rows, and follows each ID that comes or goes.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::ToCompactString;

use super::Outcome;
use crate::backend::layout::own::{self, MAPPINGS, address, lookup_in_any_case, old_address, under};
use crate::backend::layout::{Layout, Own};
use crate::backend::placing::Dirty;
use crate::backend::ranges::stretches::Touched;
use crate::backend::ranges::taken::{has_history, mapped_years};
use crate::backend::store::{Params, quote};
use crate::backend::tally::Tally;
use crate::backend::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::check::conflicts_with_history;
use crate::model::definition::Feed;
use crate::model::finding::{Code, Finding};
use crate::model::id::{Domain, MOST_ID_BYTES, folded};
use crate::model::mapping::{Mapping, Role, check_fit, year_matches, year_number};
use crate::model::value::{Row, Text};

pub struct Historic {
    tally: Tally,
    /// For each domain and country whose IDs change: whether it had history before, and which numbers came or went.
    touched: BTreeMap<(usize, Text), (bool, Touched)>,
    pending: BTreeSet<(Text, Text)>,
    /// Mappings whose old IDs are no longer historic; whether that is an error shows at the end.
    orphaned: Vec<Mapping>,
}

/// Country, year, origin, ID and label.
pub type Sighting<'a> = [&'a str; 5];

impl Historic {
    pub fn new(tx: &Tx<'_>) -> Self {
        Self {
            tally: Tally::new(tx.own(Own::HistoricIds), 3),
            touched: BTreeMap::new(),
            pending: BTreeSet::new(),
            orphaned: Vec::new(),
        }
    }

    pub fn count(&mut self, domain: &Domain, [country, year, origin, id, label]: Sighting<'_>, count: i64) {
        let cells = [
            old_address(domain, country, id),
            year.into(),
            origin.into(),
            domain.name.clone(),
            country.into(),
            id.into(),
            label.into(),
        ];
        self.tally.add(&cells, count, "");
        self.pending.insert((domain.name.clone(), country.into()));
    }

    pub fn count_row(&mut self, layout: &Layout, feed: &Feed, country: &str, row: &[Text], sign: i64) {
        for (column, id) in feed.id_columns().filter(|(column, _)| !row[*column].is_empty()) {
            let (domain, origin) =
                (&layout.definition().domains[id.domain], own::origin(&feed.name, &feed.columns[column].name));
            let label = feed.label.filter(|_| feed.labelled_id() == Some(column)).map_or("", |label| &row[label]);
            self.count(
                domain,
                [country, id.year.map_or("", |year| &row[year]), &origin, &domain.old_id(&row[column]), label],
                sign,
            );
        }
    }

    /// Brings the index in line with a feed's legacy rows as they stand.
    pub fn recount(
        &mut self,
        tx: &mut Tx<'_>,
        feed: &Feed,
        country: &str,
        dirty: &mut Dirty,
        outcome: &mut Outcome,
    ) -> Result<()> {
        differences(tx, feed, country, |tx, domain, sighting, stored, found| {
            self.count(domain, sighting, -stored);
            self.count(domain, sighting, found);
            if self.tally.is_large() { self.flush(tx, dirty, outcome) } else { Ok(()) }
        })?;
        self.flush(tx, dirty, outcome)
    }

    pub fn flush(&mut self, tx: &mut Tx<'_>, dirty: &mut Dirty, outcome: &mut Outcome) -> Result<()> {
        let layout = tx.layout.clone();
        for (domain, country) in std::mem::take(&mut self.pending) {
            if let Some((domain, _)) = layout
                .definition()
                .domain(&domain)
                .filter(|(domain, _)| !self.touched.contains_key(&(*domain, country.clone())))
            {
                self.touched
                    .insert((domain, country.clone()), (has_history(tx, domain, &country)?, Touched::default()));
            }
        }
        let mut flips: BTreeMap<(Text, Text), Vec<Flip>> = BTreeMap::new();
        self.tally.flush(tx.store, |before, after| {
            for (rows, others, came) in [(after, before, true), (before, after, false)] {
                let flipped = rows
                    .chunk_by(|a, b| a[1] == b[1])
                    .map(|year| &year[0])
                    .filter(|row| !others.iter().any(|other| year_matches(&other[1], &row[1])));
                for row in flipped {
                    let remaining =
                        if came { Vec::new() } else { others.iter().map(|other| other[1].clone()).collect() };
                    flips.entry((row[3].clone(), row[4].clone())).or_default().push(Flip {
                        id: row[5].clone(),
                        year: row[1].clone(),
                        came,
                        remaining,
                    });
                }
            }
        })?;
        for ((domain, country), flips) in flips {
            let Some((domain, _)) = layout.definition().domain(&domain) else { continue };
            if let Some((_, touched)) = self.touched.get_mut(&(domain, country.clone())) {
                flips.iter().for_each(|flip| touched.note(&flip.id, flip.came));
            }
            affected_by_old_ids(tx, domain, &country, &flips.iter().map(|flip| flip.id.clone()).collect(), dirty)?;
            self.conflicts(tx, domain, &country, &flips, outcome)?;
        }
        Ok(())
    }

    /// History is fact, so whatever its arrival conflicts with is a warning.
    fn conflicts(
        &mut self,
        tx: &mut Tx<'_>,
        index: usize,
        country: &Text,
        flips: &[Flip],
        outcome: &mut Outcome,
    ) -> Result<()> {
        let (layout, setting) = (tx.layout.clone(), tx.setting.clone());
        let domain = &layout.definition().domains[index];
        let Some(of_country) = setting.countries.iter().find(|known| known.code == *country) else { return Ok(()) };
        let mut targets: BTreeMap<Text, Vec<Mapping>> = BTreeMap::new();
        for mapping in mappings_to(tx, domain, country, flips.iter().map(|flip| &flip.id))? {
            targets.entry(folded(&mapping.old_id)).or_default().push(mapping);
        }
        let mut in_ranges = Vec::new();
        for flip in flips {
            let mut aimed = targets
                .get(&folded(&flip.id))
                .into_iter()
                .flatten()
                .filter(|mapping| year_matches(&flip.year, &mapping.year))
                .filter(|mapping| mapping.old_id == flip.id || mapping.role == Role::Rekey)
                .peekable();
            if flip.came && aimed.peek().is_none() && domain.renumbered {
                let year = year_number(&flip.year);
                let over_it = setting.ranges.iter().filter(|range| range.domain == index && range.concerns(of_country));
                in_ranges.extend(
                    over_it
                        .filter(|range| range.shares_a_year(year, year) && range.span.holds(&flip.id))
                        .map(|range| (flip, range)),
                );
            }
            for mapping in aimed.filter(|mapping| !flip.remaining.contains(&mapping.year)) {
                match conflicts_with_history(mapping, flip.came) {
                    Some(finding) if flip.came => outcome.find(finding.as_warning()),
                    Some(_) => self.orphaned.push(mapping.clone()),
                    None => {}
                }
            }
        }
        let mapped = mapped_years(tx, domain, of_country, in_ranges.iter().map(|(flip, _)| &flip.id))?;
        in_ranges.retain(|(flip, range)| {
            range.collides(&flip.year, mapped.get(&folded(&flip.id)).map_or(&[], Vec::as_slice))
        });
        for (flip, range) in in_ranges {
            let message = format!(
                "{} {} is historic in {country}, and lies in the range {}",
                domain.name,
                flip.id,
                range.describe()
            );
            outcome.find(
                Finding::new(Code::Collision, message)
                    .hint("new rows with that number are held until it is mapped")
                    .as_warning(),
            );
        }
        Ok(())
    }

    /// What can only be said once all of a change's IDs are counted.
    pub fn finish(&mut self, tx: &mut Tx<'_>, dirty: &mut Dirty, outcome: &mut Outcome) -> Result<()> {
        self.flush(tx, dirty, outcome)?;
        let layout = tx.layout.clone();
        for ((index, country), (had_history, touched)) in std::mem::take(&mut self.touched) {
            let (domain, has_history) = (&layout.definition().domains[index], has_history(tx, index, &country)?);
            touched.store(tx, domain, &country)?;
            let mut orphaned = self
                .orphaned
                .iter()
                .filter(|mapping| mapping.domain == domain.name && mapping.country == country)
                .peekable();
            if has_history {
                orphaned
                    .filter_map(|mapping| conflicts_with_history(mapping, false))
                    .for_each(|finding| outcome.find(finding));
            } else if orphaned.peek().is_some() {
                outcome.find(Finding::new(
                    Code::NoHistory,
                    format!("{country} will have {} mappings, but no history", domain.name),
                ));
            }
            if has_history && !had_history {
                let (mut params, table) = (Params::default(), tx.own(MAPPINGS));
                let scope = under("old_address", &[&domain.name, &country], &mut params);
                let historic = format!(
                    "SELECT 1 FROM {} h WHERE h.address = m.old_address AND h.year IN ('', m.year)",
                    tx.own(Own::HistoricIds).sql
                );
                let unproven = format!(
                    "{} m WHERE {scope} AND role <> 'rekey' AND NOT EXISTS ({historic}) LIMIT 100",
                    table.select()
                );
                let mappings = tx.store.rows(&unproven, &params.0)?;
                mappings
                    .iter()
                    .filter_map(|row| conflicts_with_history(&Mapping::from_row(row), false))
                    .for_each(|finding| outcome.find(finding.as_warning()));
            }
        }
        Ok(())
    }
}

/// An ID that has become historic in a year, or has ceased to be.
struct Flip {
    id: Text,
    year: Text,
    came: bool,
    /// The years in which it stays historic.
    remaining: Vec<Text>,
}

fn mappings_to<'a>(
    tx: &mut Tx<'_>,
    domain: &Domain,
    country: &str,
    old_ids: impl Iterator<Item = &'a Text>,
) -> Result<Vec<Mapping>> {
    let (table, mut params) = (tx.own(MAPPINGS), Params::default());
    if !tx.store.any(
        &format!("{} WHERE {}", table.sql, under("old_address", &[&domain.name, country], &mut params)),
        &params.0,
    )? {
        return Ok(Vec::new());
    }
    let mut mappings = Vec::new();
    lookup_in_any_case(tx.store, &table.by(&[8]), (domain, country), old_ids, |row| {
        mappings.push(Mapping::from_row(row));
        Ok(())
    })?;
    Ok(mappings)
}

/// The rows whose new IDs are mapped to these warehouse IDs, or would pass through as them.
pub fn affected_by_old_ids(
    tx: &mut Tx<'_>,
    index: usize,
    country: &str,
    old_ids: &BTreeSet<Text>,
    dirty: &mut Dirty,
) -> Result<()> {
    let layout = tx.layout.clone();
    let (domain, mut any_rows) = (&layout.definition().domains[index], false);
    for (feed, _) in layout.definition().columns_of(index) {
        any_rows |= dirty.is_open(tx, feed)?;
    }
    if !any_rows {
        return Ok(());
    }
    let mapped = mappings_to(tx, domain, country, old_ids.iter())?.into_iter().map(|mapping| mapping.new_id);
    let new_ids =
        old_ids.iter().filter_map(|id| domain.new_id_of(id, tx.setting.letter(country))).chain(mapped).collect();
    dirty.ids(tx, index, &new_ids)
}

/// Scans a feed's legacy rows, and gives `each` every ID whose count or label differs from the index's, with both counts.
pub fn differences(
    tx: &mut Tx<'_>,
    feed: &Feed,
    country: &str,
    mut each: impl FnMut(&mut Tx<'_>, &Domain, Sighting<'_>, i64, i64) -> Result<()>,
) -> Result<()> {
    let layout = tx.layout.clone();
    for (column, id) in feed.id_columns() {
        let (domain, origin) =
            (&layout.definition().domains[id.domain], own::origin(&feed.name, &feed.columns[column].name));
        let (mut sorter, mut params) = (tx.sorter(4), Params::default());
        let mut note = |row: &mut Row, stored: bool| {
            row[0] = domain.old_id(&row[0]);
            row.push(stored.to_compact_string());
            sorter.push_row(&address(&[&crate::model::id::order(&row[0]), &row[1]]), row)
        };
        let scope = under("address", &[&domain.name, country], &mut params);
        let indexed = format!(
            "SELECT id, year, label, row_count FROM {} WHERE {scope} AND origin = {}",
            tx.own(Own::HistoricIds).sql,
            params.bind(&origin)
        );
        tx.store.each(&indexed, &params.0, |row| note(row, true))?;
        tx.store.watch.working(&format!("scanning {country}'s {} history", feed.name), (0, 0), 0)?;
        tx.store.each(&scan(&layout, feed, country, column), &[], |row| {
            let fits = check_fit(domain, &domain.old_id(&row[0])).map_err(|finding| finding.message);
            let fits = fits.and(if row[0].len() > MOST_ID_BYTES {
                Err(format!("an ID is longer than {MOST_ID_BYTES} bytes"))
            } else {
                Ok(())
            });
            fits.map_err(|why| {
                Error::refused(why)
                    .at(format!("{country}'s {} history, column {}", feed.name, feed.columns[column].name))
                    .hint("widen the domain's `stored_as`, or adopt a view without such rows")
            })?;
            note(row, false)
        })?;
        let mut sorted = sorter.finish()?;
        while let Some((key, mut row)) = sorted.next_row()? {
            let (mut counts, mut labels) = ([0, 0], [Text::default(), Text::default()]);
            loop {
                let side = usize::from(row[4] == "false");
                counts[side] += row[3].parse::<i64>().unwrap_or(0);
                labels[side] = row[2].clone();
                match sorted
                    .peek()
                    .is_some_and(|(next, _)| next == key.as_bytes())
                    .then(|| sorted.next_row())
                    .transpose()?
                    .flatten()
                {
                    Some((_, next)) => row = next,
                    None => break,
                }
            }
            // Of several rows with one ID, any one's label will do.
            if counts[0] != counts[1] || (labels[0] != labels[1] && (counts[1] == 1 || labels[0].is_empty())) {
                each(tx, domain, [country, &row[1], &origin, &row[0], &labels[1]], counts[0], counts[1])?;
            }
        }
    }
    Ok(())
}

/// Each ID of one column with its year, a label and its number of rows. An adopted table's are read as they are written.
fn scan(layout: &Layout, feed: &Feed, country: &str, column: usize) -> String {
    let adoption = layout.adoption(feed, country).filter(|adoption| adoption.in_reach);
    let text = |column: usize| {
        adoption.map_or(format!("CAST({} AS text)", quote(&feed.columns[column].name)), |adoption| {
            adoption.text(&feed.columns[column])
        })
    };
    let from = adoption.map_or(layout.legacy(feed, country).sql, |adoption| {
        format!("{} theirs", layout.dialect.table(&adoption.table))
    });
    let year = feed.columns[column]
        .id
        .and_then(|id| id.year)
        .map_or("CAST(NULL AS text)".into(), |year| format!("ltrim({}, '0')", text(year)));
    let label = feed
        .label
        .filter(|_| feed.labelled_id() == Some(column))
        .map_or("''".into(), |label| format!("MAX({})", text(label)));
    format!("SELECT {0}, {year}, {label}, COUNT(*) FROM {from} WHERE {0} IS NOT NULL GROUP BY 1, 2", text(column))
}
