//! Texts: each country gets the one in the first of its languages.

use super::placement::Placement;
use super::placer::{Facts, Placer};
use super::source::SourceRow;
use crate::model::definition::Feed;

impl<F: Facts> Placer<'_, F> {
    /// `rows` are all languages of one key; each gets a placement.
    pub fn place_texts(&mut self, feed: &Feed, rows: &[SourceRow]) -> Vec<Placement> {
        let mut placements = vec![Placement::default(); rows.len()];
        let Some(language) = feed.language() else { return placements };
        let live = |row: &SourceRow| !row.current.deleted;
        let Some(any) = rows.iter().position(live) else { return placements };
        let key_references: Vec<usize> = feed.key.iter().copied().filter(|&column| !feed.owns(column)).collect();

        let mut candidates = Vec::new();
        for (index, country) in self.stewards.positions().zip(&self.stewards.countries) {
            let mut wanted = country.preferences(&self.definition.default_language);
            let winner =
                wanted.find_map(|code| rows.iter().position(|row| live(row) && row.current.values[language] == *code));
            // A country without a text of its own still counts as having the master.
            let source = &rows[winner.unwrap_or(any)].current.values;
            let translated = self.translate_row(feed, source, index, false);
            let has_master = key_references.iter().all(|column| {
                !translated.missing.contains(column)
                    && translated.values[*column].is_empty() == source[*column].is_empty()
            });
            candidates.push((index, winner, translated, has_master));
        }
        let master_is_somewhere = candidates.iter().any(|(.., has_master)| *has_master);
        for (country, winner, translated, has_master) in candidates {
            if let Some(winner) = winner.filter(|_| has_master || !master_is_somewhere) {
                self.settle(feed, &rows[winner], country, translated, &mut placements[winner]);
            }
        }
        placements
    }
}
