//! The business rules, each once, without any input or output.
//!
//! Everything here is a function of its arguments, so the commands, the interface and both databases get the same
//! answer. The backend fetches what a rule needs, calls it, and stores the result.
//!
//! | To change | Look at |
//! |---|---|
//! | What a definition can say | [`definition`]; which changes to it are safe: [`compatibility`] |
//! | What a row of an extract must be, and what it changes | [`typing`], [`repeats`], [`diff`] |
//! | What is left when a run is taken back | [`replay`] |
//! | Computed columns and checks; partners' codes | [`formula`]; [`code`] |
//! | When a load is refused | [`guard`] |
//! | When a feed is late | [`lateness`] |
//! | Where a row goes, and why it is held | [`place`]; what a steward may do with it: [`release`] |
//! | Countries, rules, mappings and ranges | [`steward`], [`country`], [`mapping`], [`range`]; their edits: [`check`] |
//! | Which cells can be mended, and how long a mend lasts | [`mend`] |
//! | Which old record is which new one | [`matching`] |
//! | What proves a month's totals | [`reconcile`] |
//! | What a publish compares and sends; surrogate keys | [`publishing`] |
//! | What blocks a change | [`finding`] |
//! | What makes two IDs the same | [`id`], [`base24`] |
//!
//! A user's cell is always canonical text ([`value`]). Everything else has a type of its own ([`types`]).

pub mod amounts;
pub mod base24;
pub mod check;
pub mod code;
pub mod compatibility;
pub mod country;
pub mod currency;
pub mod definition;
pub mod diff;
pub mod erasure;
pub mod filter;
pub mod finding;
pub mod formula;
pub mod guard;
pub mod id;
pub mod key;
pub mod language;
pub mod lateness;
pub mod mapping;
pub mod matching;
pub mod mend;
pub mod place;
pub mod publishing;
pub mod range;
pub mod range_index;
pub mod reconcile;
pub mod release;
pub mod repeats;
pub mod replay;
pub mod row_hash;
pub mod selection;
pub mod status;
pub mod steward;
pub mod types;
pub mod typing;
pub mod value;
pub mod words;
