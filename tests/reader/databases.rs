//! Queries as sources. PostgreSQL's tests need a server in KEYBRIDGE_TEST_POSTGRES.

use keybridge::error::{ErrorKind, Result};
use keybridge::model::value::Type;
use keybridge::read::{Cell, Input, ReadOptions, Wanted};
use tempfile::NamedTempFile;

use crate::fixture::*;

const FILE: &str =
    "id;name;day;amount;ratio;at;flag\n007;Müller 東京;31.12.2026;1,125;0,1;2026-01-01T10:00:00.5+01:00;X\n8;;;;;;\n";

const POSTGRES_ROWS: &str = "SELECT '007'::char(5) AS id, 'Müller 東京' AS name, date '2026-12-31' AS day, 1.1250 AS amount, \
    0.1::float8 AS ratio, timestamptz '2026-01-01 10:00:00.5+01' AS at, true AS flag \
    UNION ALL SELECT '8', NULL, NULL, NULL, NULL, NULL, NULL;";

fn all_types() -> Vec<Wanted> {
    let more = [("ratio", Type::Decimal), ("at", Type::Timestamp), ("flag", Type::Boolean)];
    [feed(), wanted(&more.map(|(name, kind)| (name, Cell::Typed(kind))))].concat()
}

fn query(url: &str, statement: &str, wanted: &[Wanted]) -> Result<Outcome> {
    let _watchdog = crate::deadline::Watchdog::start();
    read_input(&Input::Query { url: url.into(), statement: statement.into() }, wanted, &ReadOptions::default())
}

#[track_caller]
fn reads_like_the_file(url: &str, statement: &str) {
    let rows = ["007|Müller 東京|2026-12-31|1.125|0.1|2026-01-01 09:00:00.5|1", "8||||||"];
    read_as(FILE, &all_types(), &ReadOptions::default()).unwrap().is(&rows);
    query(url, statement, &all_types()).unwrap().is(&rows);
}

fn sqlite() -> (NamedTempFile, rusqlite::Connection) {
    let file = NamedTempFile::new().unwrap();
    let database = rusqlite::Connection::open(file.path()).unwrap();
    let script = "CREATE TABLE t (id TEXT, name TEXT, day TEXT, amount TEXT, ratio REAL, at TEXT, flag INTEGER);
        INSERT INTO t VALUES ('007', 'Müller 東京', '2026-12-31', '1.125', 0.1, '2026-01-01 09:00:00.500', 1);
        INSERT INTO t (id) VALUES (8);";
    database.execute_batch(script).unwrap();
    (file, database)
}

fn postgres() -> String {
    std::env::var("KEYBRIDGE_TEST_POSTGRES").expect("set KEYBRIDGE_TEST_POSTGRES, or run the tests with tests/run")
}

fn ids() -> Vec<Wanted> {
    wanted(&[("id", Cell::Id)])
}

#[test]
fn sqlite_rows_equal_a_files() {
    let (file, _) = sqlite();
    reads_like_the_file(&format!("sqlite:{}", file.path().display()), "SELECT * FROM t; ");
    reads_like_the_file(file.path().to_str().unwrap(), "SELECT * FROM t -- all of it");
}

#[test]
fn postgres_rows_equal_a_files() {
    reads_like_the_file(&postgres(), POSTGRES_ROWS);
}

#[track_caller]
fn proves_its_dates_and_names_missing_columns(url: &str) {
    let days = "SELECT 1 AS id, '03/04/2026' AS day UNION ALL SELECT 2, '12/31/2026'";
    query(url, days, &lenient_feed()).unwrap().is(&["1||2026-03-04|", "2||2026-12-31|"]);
    query(url, "SELECT 1 AS id WHERE 1 = 0", &ids()).unwrap().is(&[]);
    mentions(&said(&query(url, "SELECT 1 AS idd WHERE 1 = 0", &ids()).unwrap_err()), &["\"id\" is missing"]);
    assert_eq!(query(url, "SELECT 1 AS id; SELECT 2", &ids()).unwrap_err().kind, ErrorKind::Environment);
}

#[test]
fn a_sqlite_query_proves_its_dates_and_names_missing_columns() {
    proves_its_dates_and_names_missing_columns(sqlite().0.path().to_str().unwrap());
}

#[test]
fn a_postgres_query_proves_its_dates_and_names_missing_columns() {
    proves_its_dates_and_names_missing_columns(&postgres());
}

#[track_caller]
fn takes_no_day_from_a_timestamptz(url: &str) {
    let (day, moment) = (wanted(&[("booked_on", Cell::Typed(Type::Date))]), "timestamptz '2026-01-02 00:30+01'");
    let bare = format!("SELECT 1 AS id, {moment} AS \"Booked On\";");
    let error = query(url, &bare, &day).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Refused);
    mentions(&said(&error), &["\"Booked On\" is a timestamptz", "AT TIME ZONE"]);
    query(url, &bare, &ids()).unwrap().is(&["1"]);
    query(url, &bare, &wanted(&[("booked_on", Cell::Typed(Type::Timestamp))])).unwrap().is(&["2026-01-01 23:30:00"]);
    let local = format!("SELECT {moment} AT TIME ZONE 'Europe/Berlin' AS booked_on");
    query(url, &local, &day).unwrap().is(&["2026-01-02"]);
}

#[test]
fn a_postgres_timestamptz_is_no_date() {
    takes_no_day_from_a_timestamptz(&postgres());
}

#[test]
fn a_sqlite_source_is_only_read() {
    let (file, database) = sqlite();
    for url in [file.path().display().to_string(), format!("sqlite://{}?mode=rw", file.path().display())] {
        query(&url, "SELECT id FROM t", &ids()).unwrap().is(&["007", "8"]);
        assert!(query(&url, "DELETE FROM t RETURNING id", &ids()).is_err());
    }
    assert_eq!(database.query_row("SELECT count(*) FROM t", [], |row| row.get(0)), Ok(2));
}

#[test]
fn a_postgres_source_is_only_read() {
    query(&postgres(), "SELECT current_setting('transaction_read_only') AS id", &ids()).unwrap().is(&["on"]);
}

#[test]
fn a_sqlite_source_that_fails_half_way_is_an_error() {
    let (file, _) = sqlite();
    let overflow = "SELECT CASE id WHEN '8' THEN abs(-9223372036854775807 - 1) ELSE id END AS id FROM t";
    mentions(&said(&query(file.path().to_str().unwrap(), overflow, &ids()).unwrap_err()), &["overflow"]);
}

#[test]
fn a_postgres_source_that_fails_half_way_is_an_error() {
    let rows = |id: &str| query(&postgres(), &format!("SELECT {id} AS id FROM generate_series(1, 9000) n"), &ids());
    mentions(&said(&rows("1 / (5000 - n)").unwrap_err()), &["division by zero"]);
    let cut = rows("CASE n WHEN 5000 THEN CAST(pg_terminate_backend(pg_backend_pid()) AS integer) ELSE n END");
    assert_eq!(cut.unwrap_err().kind, ErrorKind::Environment);
}

#[test]
fn errors_hold_no_password() {
    for url in
        ["postgres://me:hunter2@[broken/db", "mysql://me:hunter2@nowhere/db", "sqlite:absent.db?password=hunter2"]
    {
        let error = query(url, "SELECT 1 AS id", &ids()).unwrap_err();
        assert!(!format!("{error:?}").contains("hunter2"), "{error:?}");
    }
}

/// Needs Debian's libsqliteodbc and odbc-postgresql.
mod odbc {
    use super::*;

    #[test]
    #[cfg_attr(not(feature = "odbc"), ignore = "needs --features odbc")]
    fn sqlites_driver_gives_the_same_rows_and_keeps_no_change() {
        let (file, database) = sqlite();
        let url = format!("odbc:Driver=SQLite3;Database={}", file.path().display());
        reads_like_the_file(&url, "SELECT * FROM t");
        let long = query(&url, "SELECT hex(zeroblob(50000)) AS id", &ids()).unwrap();
        assert_eq!(long.rows[0].len(), 100_000);
        let _ = query(&url, "DELETE FROM t RETURNING id", &ids());
        assert_eq!(database.query_row("SELECT count(*) FROM t", [], |row| row.get(0)), Ok(2));
    }

    fn postgres_driver() -> String {
        let server = url::Url::parse(&postgres()).unwrap();
        format!(
            "odbc:Driver=PostgreSQL Unicode;Server={};Port={};Database={};UID={};PWD={}",
            server.host_str().unwrap(),
            server.port().unwrap_or(5432),
            &server.path()[1..],
            server.username(),
            server.password().unwrap_or("")
        )
    }

    #[test]
    #[cfg_attr(not(feature = "odbc"), ignore = "needs --features odbc")]
    fn postgresqls_driver_gives_the_same_rows() {
        reads_like_the_file(&postgres_driver(), POSTGRES_ROWS);
        let settings = "SELECT current_setting('row_security') AS id";
        query(&postgres_driver(), settings, &ids()).unwrap().is(&["off"]);
    }

    #[test]
    #[cfg_attr(not(feature = "odbc"), ignore = "needs --features odbc")]
    fn postgresqls_driver_takes_no_day_from_a_timestamptz() {
        takes_no_day_from_a_timestamptz(&(postgres_driver() + ";ConnSettings=SET TimeZone TO 'Asia/Tokyo'"));
    }

    #[test]
    #[cfg_attr(not(feature = "odbc"), ignore = "needs --features odbc")]
    fn a_missing_driver_is_named_without_the_password() {
        let error = query("odbc:Driver=Absent;PWD=hunter2", "SELECT 1 AS id", &ids()).unwrap_err();
        mentions(&error.message, &["Absent"]);
        assert!(!format!("{error:?}").contains("hunter2"));
    }
}
