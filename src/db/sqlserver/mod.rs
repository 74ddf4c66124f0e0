//! One connection to SQL Server or Azure SQL, for a source and for a target of publishing.
//!
//! `url` reads the settings, `login` connects and follows Azure's redirect, and [`Connection`] runs statements from
//! synchronous code. `cells` writes each value as text, and `faults` says what an error means and whether it passes.

mod cells;
mod connection;
mod faults;
mod login;
mod url;

pub use self::cells::{Cell, CellKind};
pub use self::connection::{Connection, ResultPart};
pub use self::faults::PASSING;

pub fn bracketed(identifier: &str) -> String {
    format!("[{}]", identifier.replace(']', "]]"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_cannot_close_its_brackets() {
        assert_eq!(super::bracketed("a]; DROP [b"), "[a]]; DROP [b]");
    }
}
