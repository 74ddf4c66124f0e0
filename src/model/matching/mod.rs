//! Finds which old record is which new one, without settings. docs/matching.md gives the method and its scores.
//!
//! ```
//! # use keybridge::model::matching::{Records, Study};
//! let mut records = Records::new(vec!["name".into(), "city".into()], Some(0));
//! records.push_old(&["Müller Getränke GmbH", "Köln"]);
//! records.push_new(&["Nordlicht Logistik", "Ulm"]);
//! records.push_new(&["GETRAENKE MUELLER", "Koeln"]);
//! let study = Study::new(records, &Default::default())?;
//! assert_eq!(study.matches()[0].new, 1);
//! # Ok::<(), keybridge::error::Error>(())
//! ```
//!
//! | Step | File |
//! |---|---|
//! | Cells become words, and words get their rarity | `words`, `records`, `corpus` |
//! | Each old record gets a few candidates | `search` |
//! | Each pair is compared | `pairs`, `names`, `likeness`, `weights` |
//! | Each column's worth is learned, and rivals share out the chances | `study`, `trust`, `rivalry` |
//! | Matches are chosen, and the sure ones marked | `verdict` |

mod corpus;
mod likeness;
mod names;
mod pairs;
mod reasons;
mod records;
mod rivalry;
mod search;
mod study;
#[cfg(test)]
mod tests;
mod trust;
mod verdict;
mod weights;
mod words;

pub use reasons::{Agreement, Reason};
pub use records::Records;
pub use study::{Candidate, Comparison, Study};
pub use verdict::Match;
pub use words::differing_words;
