//! Masters, with every version, in each country that any version went to.

use super::placement::{PastRow, Placement};
use super::placer::{Facts, Placer};
use super::source::{SourceRow, Version};
use crate::model::definition::{Feed, Route};
use crate::model::types::CountryIx;
use crate::model::value::Text;

/// When every master's first version begins.
pub const FIRST_MOMENT: &str = "1900-01-01 00:00:00";
/// When its last one ends.
pub const LAST_MOMENT: &str = "9999-12-31 00:00:00";

/// A version as one country sees it.
#[derive(Clone, Copy)]
struct Stage<'a> {
    values: &'a [Text],
    deleted: bool,
    since: &'a Text,
}

impl<F: Facts> Placer<'_, F> {
    pub(super) fn place_master(&mut self, feed: &Feed, row: &SourceRow) -> Placement {
        let mut placement = Placement::default();
        if row.created.is_empty() {
            return placement;
        }
        self.note_amount(feed, &row.current.values, &mut placement);
        let home = self.stewards.country_of(feed, &row.current.values);
        let everywhere = feed.route == Route::All;
        let homes: Vec<_> = row.past.iter().map(|version| self.stewards.country_of(feed, &version.values)).collect();
        for country in self.stewards.positions() {
            let goes_here = |home: Option<CountryIx>| everywhere || home == Some(country);
            let versions = row.past.iter().zip(homes.iter().copied()).chain([(&row.current, home)]);
            let (past, current) = timeline(versions.map(|(version, home)| (version, goes_here(home))));
            if let Some(current) = current {
                self.place_timeline(feed, row, country, &past, current, &mut placement);
            }
        }
        let homeless = if everywhere { self.stewards.countries.is_empty() } else { home.is_none() };
        if homeless && !row.current.deleted {
            self.hold_nowhere(feed, row, Some(self.no_country(feed, &row.current.values)), &mut placement);
        }
        placement
    }

    fn place_timeline(
        &mut self,
        feed: &Feed,
        row: &SourceRow,
        country: CountryIx,
        past: &[Stage<'_>],
        current: Stage<'_>,
        placement: &mut Placement,
    ) {
        let translated = self.translate_row(feed, current.values, country, false);
        // Only a live version is ever held. A deleted one stays for the facts' sake, wherever its key can stand.
        let placed = if !current.deleted {
            self.settle(feed, row, country, translated, placement)
        } else if translated.key_stands {
            placement.rows.push(translated.placed(feed, row, country, true));
            placement.rows.last_mut()
        } else {
            None
        };
        let Some(placed) = placed else { return };
        placed.valid_from = current.since.clone();
        let ends = past.iter().skip(1).chain([&current]).map(|next| next.since.clone());
        for (stage, valid_to) in past.iter().zip(ends) {
            let values = self.translate_row(feed, stage.values, country, true).values;
            placed.past.push(PastRow { values, deleted: stage.deleted, valid_from: stage.since.clone(), valid_to });
        }
        let first_from = placed.past.first_mut().map_or(&mut placed.valid_from, |first| &mut first.valid_from);
        if placed.replaced_on.is_empty() {
            *first_from = Text::const_new(FIRST_MOMENT);
        } else {
            placed.replaced_on = first_from.clone();
        }
    }
}

/// A country's earlier stages and its current one. A move to another country is a delete in this one.
fn timeline<'a>(versions: impl Iterator<Item = (&'a Version, bool)>) -> (Vec<Stage<'a>>, Option<Stage<'a>>) {
    let (mut past, mut current) = (Vec::new(), None::<Stage<'a>>);
    for (version, goes_here) in versions {
        let next = match current {
            _ if goes_here => Stage { values: &version.values, deleted: version.deleted, since: &version.since },
            Some(last) if !last.deleted => Stage { deleted: true, since: &version.since, ..last },
            _ => continue,
        };
        past.extend(current.replace(next));
    }
    (past, current)
}
