//! What placing again does to rows that were there already: how many go from where to where, and for how much.

use std::hash::Hash;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::backend::tables::address::IdScope;
use crate::backend::tables::country_rows::LoadedRow;
use crate::backend::tables::holds::StoredHold;
use crate::backend::tables::labels;
use crate::backend::tables::layout::Layout;
use crate::backend::tables::transaction::Tx;
use crate::error::Result;
use crate::model::amounts::Amounts;
use crate::model::definition::Feed;
use crate::model::place::{Cause, Placement};
use crate::model::types::{CountryCode, CountryIx, DomainIx, FeedIx, FeedName};
use crate::model::value::Text;

/// Further flows between IDs are added up as one per feed and country.
const MOST_FLOWS: usize = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Preview {
    pub released: u64,
    pub moved: u64,
    pub withdrawn: u64,
    /// Placed without having been held, as in a new country.
    pub added: u64,
    pub flows: Vec<Flow>,
}

/// Rows of one feed that go from one place to another, such as `DE 1001 Aspen Foods`, `held` or `discarded`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flow {
    pub feed: FeedName,
    pub from: String,
    pub to: String,
    pub rows: u64,
    pub amounts: Amounts,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Spot {
    Country(CountryIx),
    Id {
        country: CountryIx,
        domain: DomainIx,
        stored: Text,
    },
    Outside(Absence),
    /// Where the flows past [`MOST_FLOWS`] start and end.
    FurtherIds(CountryIx),
    DifferentIds,
}

/// Why a row is not in a country.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
enum Absence {
    Discarded,
    Held,
    Nowhere,
}

/// A source row's row in one country of the layout, before and after.
pub struct Shift<'a> {
    pub country: CountryIx,
    pub before: Option<&'a LoadedRow>,
    pub after: Option<&'a LoadedRow>,
}

/// All that placing changes for one source row.
pub struct RowChange<'a> {
    pub shifts: &'a [Shift<'a>],
    pub holds_before: &'a [StoredHold],
    pub holds_after: &'a [StoredHold],
    pub placement: &'a Placement,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Move {
    feed: FeedIx,
    from: Spot,
    to: Spot,
}

#[derive(Default)]
struct Moved {
    rows: u64,
    amounts: Amounts,
}

#[derive(Default)]
pub struct Flows {
    preview: Preview,
    flows: HashMap<Move, Moved>,
}

fn absence(holds: &[StoredHold], country: Option<&CountryCode>) -> Absence {
    let mut keeping_out = holds.iter().filter(|hold| hold.keeps_out());
    match keeping_out.clone().find(|hold| hold.country.as_ref() == country).or(keeping_out.next()) {
        Some(hold) if hold.cause == Cause::Discarded => Absence::Discarded,
        Some(_) => Absence::Held,
        None => Absence::Nowhere,
    }
}

/// From where to where a row goes that stays in its country, if a report could tell.
fn within(feed: &Feed, country: CountryIx, before: &LoadedRow, after: &LoadedRow) -> Option<[Spot; 2]> {
    let standing = |row: &LoadedRow| (row.deleted, row.replaced_on.is_empty());
    match feed.id_columns().find(|(column, _)| before.values[*column] != after.values[*column]) {
        Some((column, id)) => {
            Some([before, after].map(|row| Spot::Id { country, domain: id.domain, stored: row.values[column].clone() }))
        }
        None => (standing(before) != standing(after)).then_some([Spot::Country(country), Spot::Country(country)]),
    }
}

impl Flows {
    pub fn record(&mut self, layout: &Layout, feed: &Feed, change: &RowChange<'_>) {
        let &RowChange { shifts, holds_before, holds_after, placement } = change;
        let mut arrivals = shifts.iter().filter(|shift| shift.before.is_none()).map(|shift| shift.country);
        for &Shift { country, before, after } in shifts {
            let Some(before) = before else { continue };
            if let Some(after) = after {
                if let Some([from, to]) = within(feed, country, before, after) {
                    self.preview.moved += 1;
                    self.add(feed, from, to, placement);
                }
            } else if let Some(other) = arrivals.next() {
                self.preview.moved += 1;
                self.add(feed, Spot::Country(country), Spot::Country(other), placement);
            } else {
                self.preview.withdrawn += 1;
                let to = Spot::Outside(absence(holds_after, Some(&layout.countries[country])));
                self.add(feed, Spot::Country(country), to, placement);
            }
        }
        for country in arrivals {
            let was = absence(holds_before, Some(&layout.countries[country]));
            if was == Absence::Nowhere {
                self.preview.added += 1;
            } else {
                self.preview.released += 1;
            }
            self.add(feed, Spot::Outside(was), Spot::Country(country), placement);
        }
        let [was, is] = [holds_before, holds_after].map(|holds| absence(holds, None));
        if shifts.is_empty() && was != is && [was, is].contains(&Absence::Discarded) {
            self.add(feed, Spot::Outside(was), Spot::Outside(is), placement);
        }
    }

    fn add(&mut self, feed: &Feed, from: Spot, to: Spot, placement: &Placement) {
        let mut key = Move { feed: feed.index, from, to };
        if let Spot::Id { country, .. } = key.from
            && self.flows.len() >= MOST_FLOWS
            && !self.flows.contains_key(&key)
        {
            key = Move { feed: feed.index, from: Spot::FurtherIds(country), to: Spot::DifferentIds };
        }
        let moved = self.flows.entry(key).or_default();
        moved.rows += 1;
        moved.amounts.add(&placement.currency, &placement.amount);
    }

    /// The largest flows first, with the names behind their IDs.
    pub fn finish(mut self, tx: &mut Tx<'_>) -> Result<Preview> {
        let mut flows: Vec<_> = self.flows.into_iter().collect();
        flows.sort_by_cached_key(|(key, moved)| (std::cmp::Reverse(moved.rows), key.clone()));
        for (Move { feed, from, to }, Moved { rows, amounts }) in flows {
            let feed = tx.layout.definition().feeds[feed].name.clone();
            self.preview.flows.push(Flow { feed, from: describe(tx, from)?, to: describe(tx, to)?, rows, amounts });
        }
        Ok(self.preview)
    }
}

fn describe(tx: &mut Tx<'_>, spot: Spot) -> Result<String> {
    let layout = tx.layout.clone();
    Ok(match spot {
        Spot::Outside(absence) => absence.to_string(),
        Spot::FurtherIds(country) => format!("all other IDs in {}", layout.countries[country]),
        Spot::DifferentIds => "a different ID each".into(),
        Spot::Country(country) => layout.countries[country].to_string(),
        Spot::Id { country, domain, stored } => {
            let scope = IdScope { domain: &layout.definition().domains[domain], country: &layout.countries[country] };
            let name = labels::of_stored(tx, scope, &scope.domain.old_id(&stored))?;
            format!("{} {stored} {name}", scope.country).trim_end().to_owned()
        }
    })
}
