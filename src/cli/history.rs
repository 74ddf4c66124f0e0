//! `keybridge history import`, `ids` and `adopt`

use std::path::PathBuf;

use super::change::{ChangeOptions, ImportArguments, pair};
use super::context::Context;
use super::report::Report;
use crate::backend::{Change, HistoryCountry, Input};
use crate::error::Result;

/// Tell keybridge what the old systems held
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  keybridge history import supplier legacy.csv --country DE")]
pub enum History {
    /// Store a feed's legacy rows, untranslated; only the key columns must be present
    #[command(after_help = "Example:\n  keybridge history import supplier legacy.csv --country DE --column name=name1")]
    Import {
        feed: String,
        #[command(flatten)]
        file: HistoryFile,
    },
    /// Store a domain's historic IDs, for a warehouse kept elsewhere: columns id, and maybe label and year
    #[command(after_help = "Example:\n  keybridge history ids supplier ids.csv --country AT")]
    Ids {
        domain: String,
        #[command(flatten)]
        file: HistoryFile,
    },
    /// Make a table or view of this database a country's legacy rows; it is only ever read
    #[command(after_help = "Example:\n  keybridge history adopt supplier kreditor --country AT --column id=nr")]
    Adopt {
        feed: String,
        /// NAME or SCHEMA.NAME
        #[arg(required_unless_present = "renamed")]
        table: Option<String>,
        #[arg(long)]
        country: String,
        /// Follow the adopted table, which you have renamed to this; a view can then take its old name
        #[arg(long, value_name = "NAME", conflicts_with = "columns")]
        renamed: Option<String>,
        /// Read one of our columns from one of the table's
        #[arg(long = "column", value_name = "OURS=THEIRS", value_parser = pair)]
        columns: Vec<(String, String)>,
        #[command(flatten)]
        options: ChangeOptions,
    },
}

#[derive(clap::Args)]
pub struct HistoryFile {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The country of every row
    #[arg(long, required_unless_present = "country_column", conflicts_with = "country_column")]
    country: Option<String>,
    /// The header under which each row names its country
    #[arg(long, value_name = "NAME")]
    country_column: Option<String>,
    #[command(flatten)]
    import: ImportArguments,
    #[command(flatten)]
    options: ChangeOptions,
}

impl History {
    pub fn run(self, context: &Context) -> Result<Report> {
        let (name, is_feed, file) = match self {
            History::Import { feed, file } => (feed, true, file),
            History::Ids { domain, file } => (domain, false, file),
            History::Adopt { feed, table, country, renamed, columns, options } => {
                let (feed, country) = (feed.into(), country.into());
                let change = match renamed {
                    Some(renamed) => Change::FollowRename { feed, country, former: table, renamed },
                    None => Change::Adopt { feed, table: table.unwrap_or_default(), country, columns },
                };
                return options.commit(context, &change);
            }
        };
        let country = file
            .country_column
            .map_or(HistoryCountry::Code(file.country.unwrap_or_default().into()), HistoryCountry::Column);
        let input = Input::Files(file.files);
        let options = file.import.into();
        let change = if is_feed {
            Change::HistoryRows { feed: name.into(), input, country, options }
        } else {
            Change::HistoryIds { domain: name.into(), input, country, options }
        };
        file.options.commit(context, &change)
    }
}
