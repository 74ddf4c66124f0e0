//! Every table that keybridge stores, with the queries on it.
//!
//! keybridge's own tables are made by the SQL files in `migrations/`. Each has a module here, with a struct of named
//! fields. The tables of a feed are generated from the definition; [`layout`] gives their names and columns:
//!
//! | Table | Holds | Module |
//! |---|---|---|
//! | The journal and its current versions | Each version that a run wrote | [`journal`] |
//! | The ODS, which is those two together | Rows as the source sent them | [`ods`], [`ods_ids`], [`ods_window`], [`purged_rows`] |
//! | A country's loaded and past tables | Placed rows, under warehouse IDs | [`country_rows`] |
//! | A country's legacy table | Imported or adopted history | [`legacy`], [`adopted_rows`] |
//! | The holds | Why a row is not placed | [`holds`] |
//!
//! Rows are found by an [`address`], and read or written inside a [`transaction`]. No rule stands here.

pub mod address;
pub mod adopted_names;
pub mod adopted_rows;
pub mod adopted_spellings;
pub mod adoptions;
pub mod amounts;
pub mod change_rows;
pub mod changes;
pub mod codes;
pub mod commits;
pub mod country_rows;
pub mod decisions;
pub mod deliveries;
pub mod dense_runs;
pub mod erasures;
pub mod held_notes;
pub mod held_totals;
pub mod historic_ids;
pub mod holds;
pub mod journal;
pub mod keyed_read;
pub mod known_lines;
pub mod labels;
pub mod layout;
pub mod legacy;
pub mod legacy_amounts;
pub mod locks;
pub mod mappings;
pub mod masters;
pub mod mends;
pub mod meta;
pub mod objects;
pub mod ods;
pub mod ods_ids;
pub mod ods_window;
pub mod portions;
pub mod purged_rows;
pub mod purges;
pub mod read_ahead;
pub mod refusals;
pub mod rejects;
pub mod routing_values;
pub mod run_coverage;
pub mod run_files;
pub mod running_totals;
pub mod runs;
pub mod slices;
pub mod stand_ins;
pub mod steward_tables;
pub mod transaction;
pub mod waits;
