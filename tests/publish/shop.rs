//! A small warehouse with history, loaded rows and a held one, and its target.

use crate::support::published::{Bi, PUBLISH};
use crate::support::{Answer, Engine, PURCHASE, RETAIL, Site};

pub const SUPPLIERS: &str = "id,name\n500,Birch Logistics\n501,Cedar\n";
pub const PURCHASES: &str = "10,500,1000,2026-01-05,40.25\n11,501,2000,2026-01-06,5\n12,999,1000,2026-01-07,8\n";

pub struct Shop {
    pub site: Site,
    pub bi: Bi,
}

impl Shop {
    /// Purchase 12 is held for want of supplier 999.
    pub fn unpublished(warehouse: Engine, target: Engine) -> Self {
        let site = Site::retail(warehouse, &format!("{RETAIL}{PUBLISH}"));
        let shop = Self { site, bi: Bi::new(target) };
        shop.suppliers(SUPPLIERS, "2026-01-01");
        shop.purchases(PURCHASES);
        shop
    }

    pub fn new(warehouse: Engine, target: Engine) -> Self {
        let shop = Self::unpublished(warehouse, target);
        shop.publish("").ok();
        shop
    }

    #[track_caller]
    pub fn suppliers(&self, file: &str, day: &str) {
        self.site.load("supplier", file, &format!("--as-of {day} --allow-deletes")).ok();
    }

    /// Returns the run's number.
    #[track_caller]
    pub fn purchases(&self, lines: &str) -> i64 {
        let answer = self.site.load("purchase", &format!("{PURCHASE}{lines}"), "--allow-deletes").ok();
        answer.json["runs"][0]["run"].as_i64().unwrap()
    }

    #[track_caller]
    pub fn change(&self, command: &str) -> i64 {
        self.site.run(&format!("{command} -m test --accept-warnings")).ok().change()
    }

    /// Replaces a part of `keybridge.toml`.
    #[track_caller]
    pub fn edit(&self, was: &str, is: &str) {
        let definition = std::fs::read_to_string(self.site.path().join("keybridge.toml")).unwrap();
        assert!(definition.contains(was), "{was}");
        self.site.write("keybridge.toml", definition.replace(was, is));
    }

    /// Austria's suppliers, in the table `theirs`.
    pub fn adopt(&self) {
        self.site.db.sql("CREATE TABLE theirs (id INTEGER, name VARCHAR(35))");
        self.site.db.sql("INSERT INTO theirs VALUES (1, 'Alpen'), (2, 'Donau')");
        self.site.import("countries", "country\nAT\n", "").ok();
        self.change("history adopt supplier theirs --country AT");
    }

    pub fn publish(&self, options: &str) -> Answer {
        self.bi.publish(&self.site, options)
    }

    /// A publish sends just this, and the target is then the views.
    #[track_caller]
    pub fn sends(&self, expected: &[&str]) -> Answer {
        let answer = self.publish("").ok().sent(expected);
        self.assert_clean();
        answer
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        self.bi.assert_shows(&self.site.db);
        assert_eq!(self.publish("--verify").ok().json["clean"], true);
    }
}
