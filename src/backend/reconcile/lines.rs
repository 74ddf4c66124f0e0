//! Each source row's amount, beside what the country tables and the holds have under its key.
//!
//! The three are read apart from each other and meet only in a sorter, so none can vouch for another.

use rust_decimal::Decimal;

use crate::backend::placing::caches::Caches;
use crate::backend::tables::amounts::{self, AmountColumns, RowAmount};
use crate::backend::tables::mends;
use crate::backend::tables::transaction::{BATCH, Tx};
use crate::db::{FromRow, record};
use crate::error::{Error, Result};
use crate::model::amounts::summand;
use crate::model::definition::Feed;
use crate::model::place::Cause;
use crate::model::reconcile::{Figures, GroupKey, month_column};
use crate::model::value::{EMPTY, Text};
use crate::progress::Watch;
use crate::spill::Sorter;

/// One row's part in one group. A row that was changed behind keybridge's back may have a line in each of two.
#[derive(Clone, Default)]
pub struct Line {
    pub key: Text,
    pub group: GroupKey,
    pub figures: Figures,
    pub stands: Stands,
    header: Text,
}

#[derive(Clone, Copy, Default)]
pub struct Stands {
    pub in_source: bool,
    pub mended: bool,
    pub placed: bool,
    pub held: bool,
    pub discarded: bool,
}

/// Where an amount was seen. A key's sightings are taken in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::IntoStaticStr)]
#[strum(const_into_str)]
enum Place {
    Placed,
    Held,
    Discarded,
    Purged,
    Source,
    Mended,
}

record! {
    pub struct Sighting {
        pub place: Text,
        pub country: Text,
        pub amount: Text,
        pub month: Text,
        pub currency: Text,
        pub header: Text,
    }
}

struct Sightings {
    sorter: Sorter,
    watch: Watch,
    step: String,
}

impl Sightings {
    fn note(&mut self, place: Place, country: &str, row: RowAmount) -> Result<()> {
        let seen = self.sorter.count();
        if seen.is_multiple_of(8 * BATCH as u64) {
            self.watch.working(&self.step, (seen, 0), seen)?;
        }
        let RowAmount { key, amount, month, currency, header } = row;
        let place = Text::const_new(place.into_str());
        self.sorter.push_as(&key, &Sighting { place, country: country.into(), amount, month, currency, header })
    }
}

/// In key order.
pub fn each_line(tx: &mut Tx<'_>, feed: &Feed, mut each: impl FnMut(Line)) -> Result<()> {
    let sightings = sightings(tx, feed)?;
    let (total, step) = (sightings.count(), format!("adding up {}", feed.name));
    let mut sorted = sightings.finish()?;
    let (mut done, mut of_key, mut lines) = (0, Vec::new(), Vec::new());
    let mut caches = Caches::new(tx);
    let month = month_column(tx.layout.definition(), feed);
    while let Some((key, mut row)) = sorted.next_row()? {
        done += 1;
        let sighting = Sighting::from_row(&mut row)?;
        of_key.push((sighting.place.parse().unwrap_or(Place::Source), sighting));
        if sorted.is_at(&key) {
            continue;
        }
        add_lines(&key, &mut of_key, &mut lines).map_err(|error| error.at(format!("the {} row {key}", feed.name)))?;
        if lines.len() < BATCH && done < total {
            continue;
        }
        tx.store.watch.working(&step, (done, total), done)?;
        if feed.parent().is_some() {
            let bookings = caches
                .answer(tx.store, lines.len(), |placer, at| placer.booking(feed, lines[at].header.clone(), month))?;
            for (line, booking) in lines.iter_mut().zip(bookings) {
                if booking.is_deleted {
                    line.figures = Figures { source: Decimal::ZERO, mended: Decimal::ZERO, ..line.figures };
                    line.stands.in_source = false;
                }
                line.group.month = booking.month.unwrap_or(std::mem::take(&mut line.group.month));
                line.group.currency = booking.currency.unwrap_or(std::mem::take(&mut line.group.currency));
            }
            lines.retain(|Line { stands, .. }| stands.in_source || stands.placed || stands.held || stands.discarded);
        }
        lines.drain(..).for_each(&mut each);
    }
    Ok(())
}

fn sightings(tx: &mut Tx<'_>, feed: &Feed) -> Result<Sorter> {
    let columns = AmountColumns::of(tx, feed).ok_or_else(|| {
        Error::usage(format!("{} has no amount to add up", feed.name))
            .hint("give the feed one, such as amount = { column = \"netwr\", currency = \"waers\" }")
    })?;
    let mut seen =
        Sightings { sorter: tx.sorter(2), watch: tx.store.watch.clone(), step: format!("reading {}", feed.name) };
    columns.each_delivered(tx, feed, |row| seen.note(Place::Source, "", row))?;
    amounts::each_purged(tx, feed, |(key, amount)| {
        seen.note(Place::Purged, "", RowAmount { key, amount, ..RowAmount::default() })
    })?;
    let layout = tx.layout.clone();
    for keys in Vec::from_iter(mends::keys(tx.store, &layout, feed)?).chunks(BATCH) {
        let typing = mends::typing(&layout, feed);
        for mends in mends::read(tx.store, &layout, feed, keys)?.values() {
            let current = mends.versions.last().filter(|row| !row.current.deleted && !mends.in_force(row).is_empty());
            let Some(mut row) = current.cloned() else { continue };
            mends.lay_over(&typing, &mut row);
            seen.note(Place::Mended, "", columns.read(&row.key, &row.current.values))?;
        }
    }
    for country in &tx.layout.clone().countries {
        columns.each_placed(tx, feed, country, |row| seen.note(Place::Placed, country, row))?;
    }
    amounts::each_kept_out(tx, feed, |hold| {
        let place = if hold.cause == Cause::Discarded { Place::Discarded } else { Place::Held };
        let row = RowAmount {
            key: hold.source_key,
            amount: hold.amount,
            currency: hold.currency,
            month: EMPTY,
            header: EMPTY,
        };
        seen.note(place, hold.country.as_deref().unwrap_or_default(), row)
    })?;
    Ok(seen.sorter)
}

/// The source's row counts in the country where the warehouse has it, and in its own month and currency, as mended.
fn add_lines(key: &Text, sightings: &mut Vec<(Place, Sighting)>, lines: &mut Vec<Line>) -> Result<()> {
    sightings.sort_by_key(|(place, _)| *place);
    let (Some((_, first)), Some((last_place, last))) = (sightings.first(), sightings.last()) else { return Ok(()) };
    let described = if *last_place >= Place::Source { last } else { first };
    let start = lines.len();
    let mut sent = Decimal::ZERO;
    for (place, sighting) in sightings.iter() {
        let country = if *place >= Place::Purged { &first.country } else { &sighting.country };
        let dated = if *place == Place::Placed { sighting } else { described };
        let group = GroupKey { country: country.clone(), month: dated.month.clone(), currency: dated.currency.clone() };
        let at = lines[start..].iter().position(|line| line.group == group).map_or(lines.len(), |at| start + at);
        if at == lines.len() {
            lines.push(Line { key: key.clone(), group, header: described.header.clone(), ..Line::default() });
        }
        let Line { figures, stands, .. } = &mut lines[at];
        let amount = amount_of(&sighting.amount)?;
        let (figure, flag, amount) = match place {
            Place::Placed => (&mut figures.placed, &mut stands.placed, amount),
            Place::Held => (&mut figures.held, &mut stands.held, amount),
            Place::Discarded => (&mut figures.discarded, &mut stands.discarded, amount),
            Place::Purged | Place::Source => {
                sent = amount;
                (&mut figures.source, &mut stands.in_source, amount)
            }
            Place::Mended => (&mut figures.mended, &mut stands.mended, amount.saturating_sub(sent)),
        };
        (*figure, *flag) = (figure.saturating_add(amount), true);
    }
    sightings.clear();
    Ok(())
}

fn amount_of(cell: &str) -> Result<Decimal> {
    summand(cell).or(cell.is_empty().then_some(Decimal::ZERO)).ok_or_else(|| {
        Error::refused(format!("the stored amount {cell} is no number"))
            .hint("was the table edited by hand? `keybridge rebuild` mends it")
    })
}
