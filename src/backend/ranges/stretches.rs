//! A summary of dense history, so that finding a free block does not take longer with more of it.
//!
//! A stretch says only that no gap between its first and last number is wider than it states. More history cannot
//! make that untrue; less can, so then it is counted again.

use compact_str::ToCompactString;

use crate::backend::layout::Own;
use crate::backend::layout::own::{address, old_address};
use crate::backend::store::Batch;
use crate::backend::transaction::Tx;
use crate::error::Result;
use crate::model::id::{self, Domain};
use crate::model::value::Text;

const IDS_PER_STRETCH: u64 = 2000;

/// The numbers that a change made historic, or no longer so, in one domain and country.
#[derive(Default)]
pub struct Touched {
    bounds: Option<(u128, u128)>,
    came: u64,
    any_went: bool,
}

fn bound(domain: &Domain, country: &str, number: u128) -> Text {
    old_address(domain, country, &number.to_compact_string())
}

/// Beyond every number, and before every other ID.
fn end(domain: &Domain, country: &str) -> Text {
    address(&[&domain.name, country, ":"])
}

fn number(text: &str) -> u128 {
    id::number(text).unwrap_or(0)
}

impl Touched {
    pub fn everything() -> Self {
        Self { bounds: Some((0, id::Storage::Text.largest())), came: 0, any_went: true }
    }

    pub fn note(&mut self, id: &str, came: bool) {
        if let Some(number) = id::number(id) {
            self.bounds = Some(self.bounds.map_or((number, number), |(from, to)| (from.min(number), to.max(number))));
            self.came += u64::from(came);
            self.any_went |= !came;
        }
    }

    pub fn store(self, tx: &mut Tx<'_>, domain: &Domain, country: &str) -> Result<()> {
        let Some((mut from, mut to)) = self.bounds.filter(|_| self.any_went || self.came >= IDS_PER_STRETCH) else {
            return Ok(());
        };
        let table = tx.own(Own::Stretches);
        let later = format!("{} WHERE address >= $1 AND address < $2", table.select());
        let mut met = tx.store.rows(&later, &[bound(domain, country, from).into(), end(domain, country).into()])?;
        met.retain(|row| number(&row[1]) <= to);
        for row in &met {
            (from, to) = (from.min(number(&row[1])), to.max(number(&row[2])));
        }
        tx.store.delete(&table, &[0], &Batch::of(met.iter().map(|row| &row[..1])))?;
        let ids = format!(
            "SELECT id FROM {} WHERE address >= $1 AND address <= $2 ORDER BY address",
            tx.own(Own::HistoricIds).sql
        );
        let (mut stretches, mut open) = (Batch::default(), None::<(u128, u128, u128, u64)>);
        tx.store.each(
            &ids,
            &[bound(domain, country, from).into(), (bound(domain, country, to) + "/").into()],
            |row| {
                let id = number(&row[0]);
                let (first, last, widest, count) = open.get_or_insert((id, id, 0, 0));
                if id > *last {
                    (*widest, *last, *count) = ((*widest).max(id - *last - 1), id, *count + 1);
                }
                if *count == IDS_PER_STRETCH {
                    stretches.push(&bound(domain, country, id));
                    stretches.extend(&[*first, id, *widest].map(|number| number.to_compact_string()));
                    open = Some((id, id, 0, 0));
                }
                Ok(())
            },
        )?;
        tx.store.insert(&table, &stretches)
    }
}

/// A number up to which no free block of `size` can start, if the stretches from `from` on show one.
pub fn obstructed_until(
    tx: &mut Tx<'_>,
    domain: &Domain,
    country: &str,
    from: u128,
    size: u128,
) -> Result<Option<u128>> {
    let (table, start, end) = (tx.own(Own::Stretches).sql, bound(domain, country, from), end(domain, country));
    let (mut reached, mut after, mut page) = (None, start, 4);
    loop {
        let stretches = format!(
            "SELECT address, first_id, last_id, widest_gap FROM {table} WHERE address > $1 AND address < $2 ORDER BY address LIMIT {page}"
        );
        let rows = tx.store.rows(&stretches, &[(&after).into(), (&end).into()])?;
        for row in &rows {
            if number(&row[1]) >= reached.map_or(from, |last| last + 1).saturating_add(size) || number(&row[3]) >= size
            {
                return Ok(reached);
            }
            (reached, after) = (Some(number(&row[2])), row[0].clone());
        }
        if rows.len() < page {
            return Ok(reached);
        }
        page *= 64;
    }
}
