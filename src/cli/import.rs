//! `keybridge import`

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::change::{ChangeOptions, ImportArguments};
use super::context::Context;
use super::report::Report;
use crate::backend::{Change, ImportOptions, Input};
use crate::error::Result;
use crate::model::steward::StewardTable;

/// Add and update rows of a steward table from a file; a row with action = remove removes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  keybridge import rules plants.csv --set attribute=plant --column value=werks --column country=land1 -m \"plant list\""
)]
pub struct Import {
    #[arg(value_parser = PossibleValuesParser::new(StewardTable::ALL.iter().map(StewardTable::into_str)).try_map(|name| name.parse::<StewardTable>()))]
    table: StewardTable,
    file: PathBuf,
    /// Also remove the rows that the file lacks
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    import: ImportArguments,
    #[command(flatten)]
    options: ChangeOptions,
}

impl Import {
    pub fn run(self, context: &Context) -> Result<Report> {
        let options = ImportOptions { replace: self.replace, ..self.import.into() };
        self.options
            .commit(context, &Change::Import { table: self.table, input: Input::Files(vec![self.file]), options })
    }
}
