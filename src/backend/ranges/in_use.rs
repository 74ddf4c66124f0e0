//! The IDs that the new system has given out: those that are loaded, held, rejected or mapped, or that a code
//! stands for.

use compact_str::ToCompactString;

use crate::backend::tables::address::IdScope;
use crate::backend::tables::ods_ids::id_columns;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{codes, mappings, rejects};
use crate::error::Result;
use crate::model::id;
use crate::model::range::{Range, Span};
use crate::model::selection::HeldSelection;
use crate::model::types::{NewId, Year};
use crate::spill::{Sorted, unpack};

/// Those inside a range and its years, in any country, as they would be stored and in order.
pub struct InUse(Sorted);

impl InUse {
    pub fn read(tx: &mut Tx<'_>, range: &Range) -> Result<Self> {
        let layout = tx.layout.clone();
        let domain = &layout.definition().domains[range.domain];
        let mut ids = tx.sorter(8);
        let mut note = |new_id: NewId, year: Option<Year>| match range.place_of(domain, year, &new_id) {
            Some(id) => ids.push_as(&id::case_blind_order(&id), &id),
            None => Ok(()),
        };
        // Numbers of one length sort as text too, so an index finds them. Other ranges read every ID.
        let text_bounds = match range.span {
            Span::Numbers(..) if domain.keep_zeros || domain.base24.is_some() => None,
            Span::Numbers(from, to) => Some([from, to].map(|bound| bound.to_compact_string())),
            Span::Words(..) => None,
        };
        let text_bounds = text_bounds.filter(|[from, to]| from.len() == to.len());
        for column in id_columns(layout.definition(), range.domain) {
            column.each(tx, text_bounds.as_ref(), |found| note(found.id, found.year))?;
            if column.feed.key == [column.column] {
                let all = HeldSelection { feed: column.feed.name.clone(), ..HeldSelection::default() };
                rejects::each_selected(tx.store, &all, |reject| note(reject.source_key.into(), None))?;
            }
        }
        codes::each_of_domain(tx.store, &domain.name, |code| note(code.id, None))?;
        for country in &layout.countries {
            let scope = IdScope { domain, country };
            mappings::each_in_span(tx.store, scope, &range.span, |mapped| note(mapped.new_id, mapped.year))?;
        }
        Ok(Self(ids.finish()?))
    }

    pub fn count(mut self) -> Result<u64> {
        let mut count = 0;
        while self.0.next_distinct(1)?.is_some() {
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
