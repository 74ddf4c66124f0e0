//! What each output format must provide.

use crate::error::Error;
use crate::model::value::Text;

/// A table in one format, whose header is already written.
pub trait Sink: Send {
    /// Takes one canonical value per column.
    fn row(&mut self, values: &[Text]) -> Result<(), SinkError>;

    /// Writes out all that is still buffered.
    fn finish(self: Box<Self>) -> Result<(), SinkError>;
}

pub enum SinkError {
    Unwritable(String),
    /// The table is past a limit of the format.
    DoesNotFit(String),
}

impl<E: std::error::Error> From<E> for SinkError {
    fn from(error: E) -> Self {
        Self::Unwritable(error.to_string())
    }
}

impl SinkError {
    /// The error for the user, about the output called `name`.
    pub fn at(self, name: &str) -> Error {
        match self {
            Self::Unwritable(why) => Error::environment(format!("cannot write: {why}"))
                .at(name)
                .hint("check that the folder exists and has room, and that no spreadsheet has the file open"),
            Self::DoesNotFit(why) => Error::refused(why).at(name).hint("export to a .csv file instead"),
        }
    }
}
