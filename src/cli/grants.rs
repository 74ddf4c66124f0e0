//! `keybridge grants`

use super::context::Context;
use super::report::Report;
use crate::backend::{Preparation, Roles};
use crate::error::{Error, Result};

/// Print the SQL that gives readers, loaders and stewards their rights on PostgreSQL
#[derive(clap::Args)]
#[command(after_help = "Example:\n  keybridge grants --reader reporting")]
pub struct Grants {
    /// The role that only reads: BI tools, and the read-only interface
    #[arg(long, default_value = "keybridge_reader", value_name = "ROLE")]
    reader: String,
    /// The role that reads and loads: the scheduler
    #[arg(long, default_value = "keybridge_loader", value_name = "ROLE")]
    loader: String,
    /// The role that reads, loads and makes changes
    #[arg(long, default_value = "keybridge_steward", value_name = "ROLE")]
    steward: String,
}

impl Grants {
    pub fn run(self, context: &Context) -> Result<Report> {
        let Self { reader, loader, steward } = self;
        let mut backend = context.connect()?;
        let script = backend.grants(&Roles { reader, loader, steward })?;
        if matches!(backend.preparation, Preparation::SetUpRehearsed) {
            return Err(
                Error::usage("there is nothing to grant rights on yet").hint("`keybridge apply` sets the warehouse up")
            );
        }
        Ok(Report::text(script))
    }
}
