//! The IDs that the new system has given out: those that are loaded, held, rejected or mapped.

use crate::backend::layout::own::{MAPPINGS, address, under};
use crate::backend::layout::{Layout, Own};
use crate::backend::sort::{Sorted, unpack};
use crate::backend::store::{Params, quote};
use crate::backend::transaction::Tx;
use crate::error::Result;
use crate::model::id;
use crate::model::mapping::year_number;
use crate::model::range::{Range, Span};
use crate::model::value::Text;

/// Those inside a range and its years, in any country, as they would be stored and in order.
pub struct InUse(Sorted);

impl InUse {
    pub fn read(tx: &mut Tx<'_>, range: &Range) -> Result<Self> {
        let layout = tx.layout.clone();
        let domain = &layout.definition().domains[range.domain];
        let mut ids = tx.sorter(8);
        let mut note = |(new_id, year): (Text, Text)| {
            let year = year_number(&year);
            match domain.pass_through(&new_id, range.letter) {
                Some(id) if range.span.holds(&id) && range.shares_a_year(year, year) => {
                    ids.push_row(&id::case_blind_order(&id), &[id])
                }
                _ => Ok(()),
            }
        };
        // Numbers of one length sort as text too, so an index finds them. Other ranges read every ID.
        let text_bounds = match range.span {
            Span::Numbers(..) if domain.keep_zeros || domain.base24.is_some() => None,
            Span::Numbers(from, to) => Some([from, to].map(|bound| bound.to_string())),
            Span::Words(..) => None,
        };
        let text_bounds = text_bounds.filter(|[from, to]| from.len() == to.len());
        for (feed, column) in layout.definition().columns_of(range.domain) {
            let (id, _) = Layout::id_probe(feed, column);
            let year = feed.columns[column].id.and_then(|id| id.year);
            let year = year.map_or("''".into(), |year| quote(&feed.columns[year].name));
            let mut params = Params::default();
            let test = match &text_bounds {
                Some([from, to]) => format!("BETWEEN {} AND {}", params.bind(from.as_str()), params.bind(to.as_str())),
                None => "IS NOT NULL".into(),
            };
            let statement = format!("SELECT DISTINCT {id}, {year} FROM {} WHERE {id} {test}", layout.ods(feed).sql);
            tx.store.each_as(&statement, &params.0, &mut note)?;
            if feed.key == [column] {
                let mut params = Params::default();
                let open = under("address", &[&feed.name], &mut params);
                let statement = format!(
                    "SELECT source_key, '' FROM {} WHERE {open} AND source_key <> ''",
                    layout.own(Own::Rejects).sql
                );
                tx.store.each_as(&statement, &params.0, &mut note)?;
            }
        }
        let (from, to) = range.span.orders();
        for country in &layout.countries {
            let bounds = [&from, &to].map(|order| address(&[&domain.name, country, order]).into());
            let mappings = layout.own(MAPPINGS).sql;
            let statement =
                format!("SELECT new_id, year FROM {mappings} WHERE new_address >= $1 AND new_address <= $2");
            tx.store.each_as(&statement, &bounds, &mut note)?;
        }
        Ok(Self(ids.finish()?))
    }

    pub fn count(mut self) -> Result<u64> {
        let mut count = 0;
        while !self.0.next_distinct(1)?.is_empty() {
            count += 1;
        }
        Ok(count)
    }

    /// The highest number from `from` to `to`. No later call may ask for a lower one.
    pub fn last_between(&mut self, from: u128, to: u128) -> Result<Option<u128>> {
        let mut last = None;
        while let Some((_, id)) = self.0.peek() {
            let number = unpack(id).first().and_then(|id| id::number(id));
            if number > Some(to) {
                break;
            }
            last = number.filter(|number| *number >= from);
            self.0.advance()?;
        }
        Ok(last)
    }
}
