//! The columns that describe a domain's IDs, gathered from all of its masters and texts.

use crate::backend::tables::ods_ids::IdsIn;
use crate::model::definition::{Definition, Feed, Kind, Route};
use crate::model::id::Domain;
use crate::model::value::Text;

pub struct Shape<'a> {
    /// Feeds share a column by its name, and all their labels share one.
    pub columns: Vec<Text>,
    pub label: Option<usize>,
    /// Masters first. Where several have a value for one cell, the first counts.
    pub sources: Vec<Source<'a>>,
}

pub struct Source<'a> {
    pub ids: IdsIn<'a>,
    /// Its rows make an ID a master. Those of other sources only add to one.
    pub makes_masters: bool,
    /// For each of the shape's columns, the feed's.
    pub cells: Vec<Option<usize>>,
}

/// Whether each row says something of this one ID, and not of its tie to another.
fn describes(feed: &Feed, id: usize) -> bool {
    match feed.kind {
        Kind::Master => feed.key.iter().copied().filter(|&column| feed.owns(column)).eq([id]),
        Kind::Text => feed.warehouse_key() == [id] && !feed.columns[id].is_coded(),
        Kind::Fact => false,
    }
}

/// An ID that was renumbered says nothing across the two systems, and the country is the same throughout.
fn is_comparable(definition: &Definition, feed: &Feed, column: usize) -> bool {
    !feed.key.contains(&column)
        && feed.route != Route::Column(column)
        && definition.domain_of(&feed.columns[column]).is_none_or(|domain| !domain.renumbered)
}

impl<'a> Shape<'a> {
    /// None for a domain without masters: nobody matches ten years of document numbers.
    pub fn of(definition: &'a Definition, domain: &Domain) -> Option<Self> {
        let mut feeds: Vec<_> = definition.columns_of(domain.index).filter(|(feed, id)| describes(feed, *id)).collect();
        feeds.sort_by_key(|(feed, _)| feed.kind != Kind::Master);
        let first_kind = feeds.iter().find(|(feed, id)| feed.owns(*id))?.0.kind;
        let label = feeds.iter().find_map(|(feed, _)| Some(feed.columns[feed.label?].name.clone()));
        let name_of = |feed: &Feed, column: usize| match &label {
            Some(label) if feed.label == Some(column) => Some(label.clone()),
            _ => is_comparable(definition, feed, column).then(|| feed.columns[column].name.clone()),
        };
        let mut columns = Vec::from_iter(label.clone());
        for name in feeds.iter().flat_map(|(feed, _)| (0..feed.columns.len()).filter_map(|at| name_of(feed, at))) {
            if !columns.contains(&name) {
                columns.push(name);
            }
        }
        let source = |&(feed, column): &(&'a Feed, usize)| {
            let cell = |name: &Text| {
                feed.label.into_iter().chain(0..feed.columns.len()).find(|at| name_of(feed, *at).as_ref() == Some(name))
            };
            Source {
                ids: IdsIn { feed, column },
                makes_masters: feed.kind == first_kind && feed.owns(column),
                cells: columns.iter().map(cell).collect(),
            }
        };
        let sources = feeds.iter().map(source).collect();
        Some(Self { label: label.map(|_| 0), columns, sources })
    }
}
