//! Settles the decimal mark and the order of day and month, since the next file may have no value that shows them.

use crate::read::values::convention::Readings;

/// What values show about the two ways to read them.
#[derive(Default)]
pub struct Evidence {
    /// Whether a value reads only in the first way, and only in the second.
    proofs: [bool; 2],
    unclear: Option<String>,
}

pub enum Verdict {
    /// Nothing depends on it, or each value shows its own way.
    Needless,
    Settled {
        second_way: bool,
    },
    Unclear {
        example: String,
    },
}

impl Evidence {
    pub fn note(&mut self, text: &str, readings: &Readings) {
        match readings {
            [Ok(_), Err(_)] => self.proofs[0] = true,
            [Err(_), Ok(_)] => self.proofs[1] = true,
            // A comma takes away the default of a point, so such a value is the better example.
            [Ok(first), Ok(second)] if first != second && (self.unclear.is_none() || text.contains(',')) => {
                self.unclear = Some(text.to_owned());
            }
            _ => {}
        }
    }
}

pub fn verdict<'a>(columns: impl Iterator<Item = &'a Evidence> + Clone, point_by_default: bool) -> Verdict {
    let [first, second] = [0, 1].map(|way| columns.clone().any(|column| column.proofs[way]));
    match columns.filter_map(|column| column.unclear.as_ref()).max_by_key(|text| text.contains(',')) {
        _ if first != second => Verdict::Settled { second_way: second },
        Some(text) if first || !point_by_default || text.contains(',') => Verdict::Unclear { example: text.clone() },
        _ => Verdict::Needless,
    }
}
