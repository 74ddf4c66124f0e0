//! Where mappings or codes can bear on each other's checks. Rows that share no spot can be checked apart.

use compact_str::ToCompactString;

use crate::model::definition::Definition;
use crate::model::id::folded;
use crate::model::key::key_of_parts;
use crate::model::steward::{MappingCells, StewardTable};
use crate::model::value::{Row, Text};

/// A code's identity; or an ID of a domain and country in any year and spelling, be it old or new.
pub struct Spot {
    pub key: Text,
    is_target: bool,
}

impl Spot {
    /// All that a check asks of another row at this spot, but for the words of its finding.
    pub fn part_of(&self, table: StewardTable, row: &[Text]) -> Row {
        if table != StewardTable::Mappings {
            return Row::new();
        }
        let MappingCells { year, new_id, old_id, role, .. } = MappingCells::of(row);
        let (side, id) = if self.is_target { ("old", old_id) } else { ("new", new_id) };
        vec![side.into(), id, year, role]
    }
}

/// A mapping stands at its target, and at what its new ID would pass through as. The small tables have no spots.
pub fn spots(table: StewardTable, row: &[Text], definition: &Definition) -> impl Iterator<Item = Spot> + use<> {
    let spots = match table {
        StewardTable::Mappings => {
            let MappingCells { domain, country, new_id, old_id, .. } = MappingCells::of(row);
            let (target, own) = match definition.domain(&domain).and_then(|domain| domain.base24.as_ref()) {
                // Whatever its letter, which the same change may give to another country.
                Some(codec) => (
                    old_id.parse::<u64>().map_or(old_id, |value| value.to_compact_string()),
                    codec.encode(&new_id).map_or(new_id, |(_, value)| value.to_compact_string()),
                ),
                None => (old_id, new_id),
            };
            let spot = |id: &str, is_target| Spot { key: folded(id) + " " + &country + " " + &domain, is_target };
            [Some(spot(&target, true)), Some(spot(&own, false))]
        }
        StewardTable::Codes => [Some(Spot { key: key_of_parts(&table.identity(row)), is_target: false }), None],
        StewardTable::Countries | StewardTable::Rules | StewardTable::Ranges => [None, None],
    };
    spots.into_iter().flatten()
}
