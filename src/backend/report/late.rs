//! The feeds and layouts whose delivery is overdue.

use crate::backend::tables::deliveries;
use crate::backend::tables::transaction::Tx;
use crate::config::FeedSource;
use crate::error::Result;
use crate::model::lateness::{Expected, Late, Rhythm, length_in_words};
use crate::model::types::FeedName;
use crate::model::value::{parse_timestamp, timestamp_text};

/// Something that delivers by a rhythm of its own: one layout, or else the whole feed.
struct Sender<'a> {
    layout: Option<&'a str>,
    rhythm: Option<Rhythm>,
}

/// A layout without an `every` of its own has the feed's.
fn senders(source: &FeedSource) -> Vec<Sender<'_>> {
    if source.layouts.is_empty() {
        return vec![Sender { layout: None, rhythm: source.own.every }];
    }
    let own = source.own.source.is_some().then_some(&source.own);
    let layouts = own.into_iter().chain(&source.layouts);
    layouts.map(|layout| Sender { layout: Some(&layout.name), rhythm: layout.every.or(source.own.every) }).collect()
}

pub struct Overdue {
    /// `feed` or `feed/layout`.
    pub name: String,
    pub why: String,
}

pub fn overdue(tx: &mut Tx<'_>, feed: &FeedName, source: &FeedSource) -> Result<Vec<Overdue>> {
    let mut found = Vec::new();
    let Some(now) = parse_timestamp(&tx.now) else { return Ok(found) };
    for Sender { layout, rhythm } in senders(source) {
        if let Some(late) = deliveries::last_of(tx.store, feed, layout)?.late(rhythm, now) {
            let named = layout.filter(|layout| !layout.is_empty());
            let name = named.map_or_else(|| feed.to_string(), |layout| format!("{feed}/{layout}"));
            found.push(Overdue { name, why: in_words(late) });
        }
    }
    Ok(found)
}

fn in_words(Late { last, silence, expected }: Late) -> String {
    let expected = match expected {
        Expected::Every(period) => format!("one is due every {}", length_in_words(period)),
        Expected::Learnt(gap) => format!("its longest recent gap was {}", length_in_words(gap)),
    };
    format!("no delivery for {}, since {:.16}; {expected}", length_in_words(silence), timestamp_text(last))
}
