//! `keybridge erase`

use super::change::{ChangeOptions, pair};
use super::context::Context;
use super::report::Report;
use crate::backend::{Change, EraseRequest, ErasedRecords};
use crate::error::Result;

/// Blank a record's personal values wherever keybridge stored them; this cannot be undone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge erase supplier 65934 --column name -m \"request 114\" --accept-warnings")]
#[command(group = clap::ArgGroup::new("records").required(true).args(["key", "old", "only"]))]
pub struct Erase {
    /// The feed that has the record
    feed: String,
    /// Its key in the new system, one value for each column of the key
    #[arg(conflicts_with = "country")]
    key: Vec<String>,
    /// Blank this column; repeat it for several
    #[arg(long = "column", value_name = "NAME", required = true)]
    columns: Vec<String>,
    /// Look in this country's history instead
    #[arg(long)]
    country: Option<String>,
    /// The record's key in that history
    #[arg(long, value_name = "ID", num_args = 1.., requires = "country")]
    old: Vec<String>,
    /// Take every row that has this value; repeat it to narrow them down
    #[arg(long = "where", value_name = "NAME=VALUE", value_parser = pair)]
    only: Vec<(String, String)>,
    #[command(flatten)]
    options: ChangeOptions,
}

impl Erase {
    pub fn run(self, context: &Context) -> Result<Report> {
        let Self { feed, key, columns, country, old, only, options } = self;
        let records =
            if only.is_empty() { ErasedRecords::Key([key, old].concat()) } else { ErasedRecords::Matching(only) };
        let columns = columns.into_iter().map(Into::into).collect();
        options.commit(context, &Change::Erase(EraseRequest { feed: feed.into(), country, records, columns }))
    }
}
