use std::sync::Arc;

use keybridge::backend::Cancel;
use keybridge::db::SqlType::{Bigint, Code, Date, Decimal, Integer, Padded, Smallint, Text, Timestamp};
use keybridge::error::ErrorKind;
use keybridge::publish::sqlserver::{self, Watch};
use keybridge::publish::target::Action::{Delete, Insert, Update};

use super::fixture::*;

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn every_type_comes_back_as_it_was_sent() {
    let kinds = [Code, Text, Padded, Smallint, Integer, Bigint, Decimal, Date, Timestamp];
    // Babelfish cannot read the `]]` that stands for a bracket in a name.
    let names = ["code", "a.b 'c", "id", "flag", "year", "x_sid", "amount", "day", "at"];
    let (schema, table) = (Schema::new(), table(&names.into_iter().zip(kinds).collect::<Vec<_>>()));
    let rows = [
        "1|DE| Müller 東京 😀 |007|1|-2147483648|-9223372036854775808|-0.05|0001-01-01|0001-01-01 00:00:00.000001",
        "2|||||||||",
        "3|x|'; --\n|0|0|0|9223372036854775807|79228162514264337593543950335|9999-12-31|9999-12-31 23:59:59.999999",
        "4|x|1.50|0|0|0|0|100|2026-02-03|2026-02-03 10:00:00",
        "5|x|y|0|0|0|0|0|2026-02-03|2026-02-03 10:00:00.5",
    ];
    schema.publish(&table, &[(Insert, &rows)]).unwrap();
    assert_eq!(schema.rows(&table), rows);

    let changed = rows[0].replacen('1', "2", 1);
    schema
        .publish(&table, &[(Update, &[&changed, "1|||||||||"]), (Delete, &["3", "4"]), (Insert, &["6|||||||||"])])
        .unwrap();
    assert_eq!(schema.rows(&table), ["1|||||||||", &changed, rows[4], "6|||||||||"]);
    let (mut target, mut marks) = (schema.open(), Vec::new());
    let groups = ["2", "3"].map(|group| format!("{group:0>24}").into());
    let mut note = |mark: keybridge::publish::target::RowMark| {
        marks.push((mark.group, mark.row, mark.hash));
        Ok(())
    };
    target.each_mark(&table, Some(&groups), &mut note).unwrap();
    target.each_mark(&table, Some(&groups[1..]), &mut note).unwrap();
    assert_eq!(marks, [(groups[0].clone(), 0, -7)]);
    assert_eq!(target.states().unwrap(), [("bi".into(), "done".into())]);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn columns_grow_and_what_cannot_fit_is_refused_by_name() {
    let (schema, table) = (Schema::new(), table(&[("x_key", Text), ("note", Text), ("amount", Decimal)]));
    let rows = [
        "1|a|b|123456789012.5".to_owned(),
        format!("2|{}|{}|0.123456789", "😀".repeat(425), "😀".repeat(128)),
        format!("3|c|{}|0.00000000000000000000000001", "é".repeat(5000)),
        format!("4|d|{}|1", "é".repeat(70_000)),
    ];
    for row in &rows {
        schema.publish(&table, &[(Insert, &[row])]).unwrap();
    }
    for (row, said) in [
        (
            "5|e||0.000000000000000000000000001".to_owned(),
            ["order, column amount", "12 digits before the point and 27"],
        ),
        ("5|e||1234567890123".to_owned(), ["order, column amount", "13 digits before the point and 26"]),
        ("5|e||NaN".to_owned(), ["order, column amount", "\"NaN\" is not a number"]),
        (format!("5|{}||", "k".repeat(851)), ["order, column x_key", "too long for a key"]),
    ] {
        says(&schema.publish(&table, &[(Delete, &["4"]), (Insert, &[&row])]).unwrap_err().error, &said);
    }
    assert!(schema.rows(&table) == rows);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn keys_that_the_collation_takes_for_one_are_refused() {
    let (schema, table) = (Schema::new(), table(&[("x_key", Text), ("x_sid", Bigint), ("source_key", Text)]));
    let refused = |rows: &[&str], other: &str| {
        let fault = schema.publish(&table, &[(Insert, rows)]).unwrap_err();
        says(&fault.error, &["order, column x_key", "\"DE-ab\"", other]);
    };
    refused(&["1|DE-ab|1|", "2|DE-AB|2|"], "\"DE-AB\"");
    assert_eq!(schema.open().column_names("order").unwrap(), None);
    schema.publish(&table, &[(Insert, &["1|DE-ab|1|k", "2|DE-ab|1|K", "3|||"])]).unwrap();
    refused(&["4|DE-AB|2|"], "\"DE-AB\"");
    refused(&["4|DE-ab |2|"], "\"DE-ab \"");
    schema.publish(&table, &[(Update, &["1|DE-AB|2|k"]), (Delete, &["2"])]).unwrap();
    assert_eq!(schema.rows(&table), ["1|DE-AB|2|k", "3|||"]);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn columns_are_dropped_added_and_indexed() {
    let was = table(&[("x_key", Text), ("y_key", Text), ("name", Text)]);
    let is = table(&[("name", Text), ("y_key", Bigint), ("day", Date)]);
    let schema = Schema::new();
    schema.publish(&was, &[(Insert, &["1|a|b|c"])]).unwrap();
    let mut target = schema.open();
    target.begin().unwrap();
    target.alter(&was, &is).unwrap();
    target.apply(&is).unwrap();
    target.commit("bi", &"é".repeat(9000)).unwrap();
    assert_eq!(target.states().unwrap()[0].1, "é".repeat(9000));
    assert_eq!(target.column_names("order").unwrap().unwrap(), ["_group", "_row", "_hash", "name", "y_key", "day"]);
    assert_eq!(schema.rows(&is), ["1|c||"]);
    let indexes = format!(
        "SELECT COUNT(*) FROM sys.indexes WHERE object_id = OBJECT_ID('{}.[order]') AND index_id > 0",
        schema.0
    );
    assert_eq!(sql(&indexes), ["2"]);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn a_second_publish_waits_and_can_be_cancelled() {
    let schema = Schema::new();
    let mut first = schema.open();
    first.begin().unwrap();
    first.create(&table(&[("name", Text)])).unwrap();
    let cancel = Cancel::default();
    let watch = Watch { cancel: cancel.clone(), progress: Arc::new(move |_| cancel.cancel()) };
    let mut second = sqlserver::open(server().as_str(), &schema.0, &watch).unwrap();
    assert_eq!(second.begin().unwrap_err().error.kind, ErrorKind::Cancelled);
    drop(first);
    let mut third = schema.open();
    third.begin().unwrap();
    assert_eq!(third.column_names("order").unwrap(), None);
    assert_eq!(third.states().unwrap(), []);
}
