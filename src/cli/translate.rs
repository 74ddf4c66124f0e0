use super::context::Context;
use super::report::Report;
use crate::error::Result;

/// Translate
#[derive(clap::Args)]
pub struct Translate {}

impl Translate {
    pub fn run(self, _context: &Context) -> Result<Report> {
        todo!()
    }
}
