//! Finds the ranges whose bounds hold an ID, without looking at all the others.

use std::collections::BTreeSet;

use super::id;
use super::range::{Range, Span};
use super::types::{DomainIx, WarehouseId};
use super::value::Text;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Point {
    Number(u128),
    /// Folded.
    Word(Text),
}

/// Where a range starts, or has ended.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    domain: DomainIx,
    point: Point,
    /// It lies just behind its point, not at it.
    is_behind: bool,
}

/// All edges in order, each with the positions of the ranges that hold the IDs from there to the next.
#[derive(Clone, Debug, Default)]
pub struct RangeIndex(Vec<(Edge, Vec<usize>)>);

impl RangeIndex {
    pub fn new(ranges: &[Range]) -> Self {
        let mut edges = Vec::new();
        for (position, Range { domain, span, .. }) in ranges.iter().enumerate() {
            let (from, to) = match span.clone() {
                Span::Numbers(from, to) => (Point::Number(from), Point::Number(to)),
                Span::Words(from, to) => (Point::Word(from), Point::Word(to)),
            };
            edges.push((Edge { domain: *domain, point: from, is_behind: false }, position));
            edges.push((Edge { domain: *domain, point: to, is_behind: true }, position));
        }
        edges.sort();
        let (mut open, mut index) = (BTreeSet::new(), Vec::new());
        for alike in edges.chunk_by(|(a, _), (b, _)| a == b) {
            for (edge, position) in alike {
                if edge.is_behind {
                    open.remove(position)
                } else {
                    open.insert(*position)
                };
            }
            index.extend(alike.first().map(|(edge, _)| (edge.clone(), open.iter().copied().collect())));
        }
        Self(index)
    }

    /// Their positions, in order.
    pub fn holding(&self, domain: DomainIx, id: &WarehouseId) -> &[usize] {
        if self.0.is_empty() {
            return &[];
        }
        let point = id::number(id).map_or_else(|| Point::Word(id::folded(id)), Point::Number);
        let at = Edge { domain, point, is_behind: false };
        self.0[..self.0.partition_point(|(edge, _)| *edge <= at)].last().map_or(&[], |(_, open)| open)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(domain: usize, span: Span) -> Range {
        Range {
            domain: DomainIx(domain),
            name: Text::default(),
            from: "".into(),
            to: "".into(),
            span,
            letter: None,
            countries: Vec::new(),
            from_year: None,
            to_year: None,
            note: Text::default(),
            within: Text::default(),
            types: Vec::new(),
        }
    }

    #[test]
    fn it_finds_what_asking_every_range_finds() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut ranges = Vec::new();
        for _ in 0..60 {
            let from = random.u128(10..80);
            let to = from + random.u128(..9);
            let words = Span::Words(format!("A{from}").into(), format!("A{to}").into());
            ranges.push(range(random.usize(..2), if random.bool() { Span::Numbers(from, to) } else { words }));
        }
        let index = RangeIndex::new(&ranges);
        for domain in (0..3).map(DomainIx) {
            for id in (0..100).flat_map(|n| [format!("{n}"), format!("0{n}"), format!("a{n}"), format!("A{n}x")]) {
                let id = WarehouseId::from(id.as_str());
                let holds = |at: &usize| ranges[*at].domain == domain && ranges[*at].span.holds(&id);
                assert_eq!(index.holding(domain, &id), (0..ranges.len()).filter(holds).collect::<Vec<_>>(), "{id}");
            }
        }
    }
}
