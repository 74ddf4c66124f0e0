//! Zones, month names and percentages.

use keybridge::model::value::Type;
use keybridge::read::{Cell, typed_value};

use crate::fixture::*;

#[test]
fn zones_and_month_names() {
    for (text, utc) in [
        ("Jul 5, 2024 3:04:05 p.m. PDT", "2024-07-05 22:04:05"),
        ("2024/07/05 09:00:00 JST", "2024-07-05 00:00:00"),
        ("5 févr. 2024 10:00:00 GMT-7", "2024-02-05 17:00:00"),
        ("5 de marzo de 2024", "2024-03-05 00:00:00"),
        ("5 lis 2024", "2024-11-05 00:00:00"),
        ("5 Ağu 2024", "2024-08-05 00:00:00"),
    ] {
        assert_eq!(typed_value(text, Type::Timestamp).unwrap(), utc);
    }
    assert!(typed_value("5. lis 2024", Type::Date).is_err());
    mentions(&typed_value("2024-07-05 10:00 CST", Type::Timestamp).unwrap_err(), &["several meanings"]);
}

#[test]
fn a_stated_zone_holds_for_times_without_an_offset() {
    let columns = wanted(&[("id", Cell::Id), ("at", Cell::Typed(Type::Timestamp))]);
    let text = "id,at\n1,2026-07-01 12:00:00\n2,2026-07-01 12:00Z\n3,2026-03-29 02:30\n4,2026-10-25 02:30\n";
    let outcome = read_as(text, &columns, &options("zone = 'Europe/Berlin'")).unwrap();
    assert_eq!(outcome.rows, ["1|2026-07-01 10:00:00", "2|2026-07-01 12:00:00", "3|", "4|"]);
    outcome.has_faults(&["does not exist in Europe/Berlin", "occurs twice"]);
}

#[test]
fn percentages_and_a_lone_nul() {
    read("id,name,day,amount\n1,\0,,12.5%\n2,b,,(5 %)\n").is(&["1|||0.125", "2|b||-0.05"]);
}
