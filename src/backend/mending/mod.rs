//! Correcting cells of held, rejected and placed rows.
//!
//! [`choosing`] finds the rows, [`planning`] types the values, and [`storing`] keeps the mends and places the rows again.
//! A rejected row also has to enter the ODS, which [`lines`] sees to. How long a mend lasts is the model's to say, in
//! `mend`.

pub mod choosing;
pub mod lines;
pub mod planning;
pub mod storing;
