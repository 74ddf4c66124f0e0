//! The demo's dates.

use chrono::{Datelike, Days, NaiveDate};

/// Every date of the demo follows from the day on which it is made.
#[derive(Clone, Copy)]
pub struct Calendar {
    pub today: NaiveDate,
}

impl Calendar {
    pub fn days_ago(self, days: u64) -> NaiveDate {
        self.today - Days::new(days)
    }

    /// The first year of the new system; legacy history ends before it.
    pub fn fiscal_year(self) -> i32 {
        self.days_ago(30).year()
    }
}
