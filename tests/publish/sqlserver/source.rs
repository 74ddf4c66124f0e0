use keybridge::db::SqlType;
use keybridge::error::Result;
use keybridge::model::value::Type;
use keybridge::publish::target::Action::Insert;
use keybridge::read::{Cell, Input, ReadOptions, Wanted, read};

use super::fixture::*;

fn values(input: &Input, cell: Cell) -> Result<Vec<String>> {
    let mut values = Vec::new();
    read(input, &[Wanted::new("v", cell)], &ReadOptions::default(), &mut |record| {
        values.push(
            record.faults.first().map_or_else(|| record.values[0].to_string(), |fault| fault.message.to_string()),
        );
        Ok(())
    })?;
    Ok(values)
}

fn query(statement: &str, cell: Cell) -> Result<Vec<String>> {
    values(&Input::Query { url: server().to_string(), statement: statement.into() }, cell)
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn every_type_reads_as_from_a_file() {
    let [text, integer, decimal, date, timestamp, flag] = Type::ALL.map(Cell::Typed);
    let mut wrong = Vec::new();
    for (kind, written, cell, value) in [
        ("tinyint", "255", integer, "255"),
        ("bigint", "-9223372036854775808", integer, "-9223372036854775808"),
        ("decimal(20, 0)", "12345678901234567891", Cell::Id, "12345678901234567891"),
        ("decimal(38, 10)", "-0.0500000000", decimal, "-0.05"),
        ("decimal(38, 10)", "123456789012345678.0123456789", decimal, "123456789012345678.0123456789"),
        ("money", "-549755813887.9997", decimal, "-549755813887.9997"),
        ("smallmoney", "1234.5000", decimal, "1234.5"),
        ("float", "0.0000001", decimal, "0.0000001"),
        ("real", "0.1", decimal, "0.1"),
        ("bit", "1", flag, "1"),
        ("char(9)", "007", text, "007"),
        ("nchar(9)", "東京", text, "東京"),
        ("varchar(20)", "Müller €", text, "Müller €"),
        ("nvarchar(max)", "Łódź 😀", text, "Łódź 😀"),
        ("uniqueidentifier", "6F9619FF-8B86-D011-B42D-00C04FC964FF", Cell::Id, "6F9619FF-8B86-D011-B42D-00C04FC964FF"),
        ("date", "2026-12-31", date, "2026-12-31"),
        ("time(3)", "10:00:00.500", text, "10:00:00.500"),
        ("smalldatetime", "2026-12-31 10:05:00", timestamp, "2026-12-31 10:05:00"),
        ("datetime", "2026-12-31 23:59:59.997", timestamp, "2026-12-31 23:59:59.997"),
        ("datetime", "1899-12-31 00:00:00.003", timestamp, "1899-12-31 00:00:00.003"),
        ("datetime", "2026-12-31 00:00:00.000", date, "2026-12-31"),
        ("datetime2", "2026-12-31 10:00:00.1234560", timestamp, "2026-12-31 10:00:00.123456"),
        ("datetimeoffset", "2026-01-02 00:30:00.5000000 +01:00", timestamp, "2026-01-01 23:30:00.5"),
        ("datetimeoffset", "2026-01-02 00:30:00.0000000 +01:00", date, "2026-01-02"),
    ] {
        let statement = format!("SELECT CAST(N'{written}' AS {kind}) AS v, CAST(NULL AS {kind}) AS nothing");
        let read = [query(&statement, cell), values(&Input::Pasted(format!("v\tw\n{written}\t1\n")), cell)];
        if read.iter().any(|read| *read != Ok(vec![value.to_owned()])) {
            wrong.push(format!("{kind} {written}: {read:?}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
    let polish = "SELECT CAST(N'Łódź' COLLATE Polish_CI_AS AS varchar(9)) COLLATE Polish_CI_AS AS v";
    assert_eq!(query(polish, text).unwrap(), ["Łódź"]);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn what_cannot_be_read_whole_and_exactly_is_an_error() {
    let fails = |statement: &str, said: &str| says(&query(statement, Cell::Id).unwrap_err(), &[said]);
    fails("SELECT CAST('922337203685477.5807' AS money) AS v", "decimal(19, 4)");
    fails("SELECT 1 AS v; SELECT 2 AS v", "several results");
    fails("SELECT 6 / n AS v FROM (VALUES (1), (2), (0)) AS numbers (n)", "zero");
    fails("SELECT 1 AS w WHERE 1 = 0", "\"v\" is missing");
    assert_eq!(query("WITH a AS (SELECT 1 AS v) SELECT v FROM a ORDER BY v -- all", Cell::Id).unwrap(), ["1"]);
}

#[test]
#[ignore = "needs KEYBRIDGE_TEST_SQLSERVER"]
fn a_source_keeps_no_change() {
    let (schema, table) = (Schema::new(), table(&[("v", SqlType::Text)]));
    schema.publish(&table, &[(Insert, &["1|a"])]).unwrap();
    assert_eq!(query(&format!("DELETE FROM {}.[order]; COMMIT; SELECT 1 AS v", schema.0), Cell::Id).unwrap(), ["1"]);
    assert_eq!(schema.rows(&table), ["1|a"]);
}
