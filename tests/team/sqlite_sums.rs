//! The manual's recipe for exact sums on SQLite.

use crate::support::{Engine, Site};

const PURCHASES: &str = r#"
[feeds.purchase]
kind = "fact"
mode = "delta"
key = ["doc"]
country = "DE"
[feeds.purchase.columns]
doc = "text"
currency = "text"
amount = "decimal"
"#;

#[test]
fn the_manuals_sum_is_exact_in_every_currency() {
    let section = include_str!("../../docs/views.md").split("## SQLite").nth(1).unwrap();
    let recipe = section.split("```").nth(1).unwrap().trim_start_matches("text");
    let site = Site::new(Engine::Sqlite, PURCHASES, "DE");
    let mut extract = "doc,currency,amount\n".to_owned();
    let amounts = [
        ("EUR", "0.29"),
        ("KWD", "1.234"),
        ("TND", "-1.234"),
        ("CLF", "0.0007"),
        ("USDN", "1.00001"),
        ("IDR", "9999999999999.99"),
    ];
    for (currency, amount) in amounts {
        for line in 1..=3 {
            extract += &format!("{currency}{line},{currency},{amount}\n");
        }
    }
    site.load("purchase", &extract, "").ok();
    let sums = [
        "EUR|87|100",
        "KWD|3702|1000",
        "TND|-3702|1000",
        "CLF|21|10000",
        "USDN|300003|100000",
        "IDR|2999999999999997|100",
    ];
    site.expect(recipe.trim(), &sums);
}
