//! Seeded properties. Set PROPTEST_CASES and PROPTEST_RNG_SEED for a longer search.

use chrono::{Datelike, NaiveDate};
use keybridge::export::{SheetWriter, unguard};
use keybridge::model::value::{Text, Type, date_text, decimal_text};
use keybridge::model::words::grouped;
use keybridge::read::{self, Cell, Input, ReadOptions, propose, typed_value};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rust_decimal::Decimal;

use crate::fixture::*;

fn seeded() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random { Config { rng_seed: RngSeed::Fixed(1), ..config } } else { config }
}

type Entry = (String, String, NaiveDate, Decimal);

fn entries(name: &'static str) -> impl Strategy<Value = Vec<Entry>> {
    let day = (1..3_652_059).prop_map(|days| NaiveDate::from_num_days_from_ce_opt(days).unwrap());
    let amount = (any::<i64>(), 0..19_u32, 0..6_u32)
        .prop_map(|(digits, cut, scale)| Decimal::new(digits / 10_i64.pow(cut), scale));
    prop::collection::vec(("[0-9]{1,10}|[A-D][0-9]{3}", name, day, amount), 0..6)
}

/// The entries with a last one that proves the decimal mark and the order of day and month.
fn with_proof(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.push(("1".into(), "a".into(), NaiveDate::from_ymd_opt(2026, 12, 31).unwrap(), Decimal::new(15, 1)));
    entries
}

fn canonical((id, name, day, amount): &Entry) -> [Text; 4] {
    [id.into(), name.into(), date_text(*day), decimal_text(*amount)]
}

fn expected(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(|entry| canonical(entry).join("|")).collect()
}

fn spelled(entries: &[Entry], dates: usize, numbers: usize) -> Vec<[String; 4]> {
    let spell = |(id, name, day, amount): &Entry| {
        let (y, m, d) = (day.year(), day.month(), day.day());
        let days = [
            format!("{y:04}-{m:02}-{d:02}"),
            format!("{y:04}{m:02}{d:02}"),
            format!("{d:02}.{m:02}.{y:04}"),
            format!("{m}/{d}/{y:04} 0:00"),
            format!("{d}/{m}/{y:04}"),
        ];
        let german = |text: String| text.replace(',', "_").replace('.', ",").replace('_', ".");
        let amounts = [
            amount.to_string(),
            grouped(amount),
            german(grouped(amount.abs())) + if amount.is_sign_negative() { "-" } else { " " },
            german(grouped(amount).replace(',', "\u{a0}")),
        ];
        [id.clone(), name.clone(), days[dates].clone(), amounts[numbers].clone()]
    };
    [["ID", "Name", "Day", "Amount"].map(String::from)].into_iter().chain(entries.iter().map(spell)).collect()
}

/// Pieces that mean something to a parser, so that random text gets past its first check.
fn noise(pieces: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        4 => "[0-9]{1,4}",
        6 => "[-+.,:/;|*\"' \t\r\n()eETZ]",
        1 => "2026-12-31|31.12.|20261231|24:00:00|Dec|PM|E\\+|00|9999|---|Total|\\|\n\\||[0-9]{15,30}",
        1 => "[\0\u{a0}\u{feff}ü東−’]|\\PC",
    ];
    prop::collection::vec(piece, 0..pieces).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn delimited_text_reads_back(
        entries in entries("[a-zü東 ,;|\"'\t\r\n*-]{0,8}").prop_map(with_proof),
        (dates, numbers, wrapping) in (0..5_usize, 0..4_usize, 0..4),
        separator in prop::sample::select(&b",;\t|"[..]),
        terminator in prop::sample::select(vec![csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]),
        quoting in prop::sample::select(vec![csv::QuoteStyle::Always, csv::QuoteStyle::Necessary]),
        title in "(Report 2026\n\n)?",
    ) {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(separator).terminator(terminator).quote_style(quoting).from_writer(title.into_bytes());
        spelled(&entries, dates, numbers).iter().for_each(|row| writer.write_record(row).unwrap());
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let outcome = read(match wrapping {
            0 => text.into_bytes(),
            1 => format!("\u{feff}{}", text.trim_end()).into_bytes(),
            2 => utf16(&text),
            _ => gzip(text),
        });
        prop_assert_eq!((outcome.rows, outcome.faults), (expected(&entries), vec![]));
    }

    #[test]
    fn lists_read_back(
        entries in entries("([a-zü|*,;-][a-zü \"|*,;-]{0,6}[a-z|])?").prop_map(with_proof),
        (dates, numbers, pipes) in (0..5_usize, 0..4_usize, any::<bool>()),
    ) {
        let line = |[id, name, day, amount]: &[String; 4]| match pipes {
            true => format!("|{id:10}|{name:8}|{day:16}|{amount:>30}|\r\n"),
            false => format!("\t{id}\t{name:8}\t\t{day}\t{amount:>30}\r\n"),
        };
        let rows = spelled(&entries, dates, numbers);
        let page = |(number, page): (usize, &[[String; 4]])| {
            format!("List\t{number}\r\n-----\r\n{}{}", line(&rows[0]), page.iter().map(line).collect::<String>())
        };
        let outcome = read(rows[1..].chunks(2).enumerate().map(page).collect::<String>());
        prop_assert_eq!((outcome.rows, outcome.faults), (expected(&entries), vec![]));
    }

    #[test]
    fn exports_read_back(entries in entries("([a-zü ,;\"'=+@\t\r\n\x01<&-]|_x000D_){0,6}"), xlsx in prop::bool::weighted(0.2)) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(if xlsx { "out.xlsx" } else { "out.csv" });
        let columns = [("id", Type::Text), ("name", Type::Text), ("day", Type::Date), ("amount", Type::Decimal)];
        let mut writer = SheetWriter::create(&path, &columns.map(|(name, kind)| (name.into(), kind))).unwrap();
        entries.iter().for_each(|entry| writer.row(&canonical(entry)).unwrap());
        writer.finish().unwrap();
        let mut rows = Vec::new();
        read::read(&input(&path), &feed(), &ReadOptions::default(), &mut |record| {
            if !xlsx {
                record.values[1] = unguard(&record.values[1]).into();
            }
            rows.push(record.values.join("|"));
            Ok(())
        }).unwrap();
        prop_assert_eq!(rows, expected(&entries));
    }

    #[test]
    fn any_text_gives_a_canonical_value_or_an_error(texts in prop::collection::vec(noise(9), 10)) {
        for (text, kind) in texts.iter().flat_map(|text| Type::ALL.map(|kind| (text, kind))) {
            if let Ok(value) = typed_value(text, kind) {
                prop_assert!(kind.is_canonical(&value), "{text:?} as {kind:?} gave {value:?}");
            }
        }
    }

    #[test]
    fn any_file_gives_canonical_values_or_an_error(
        header in "|a,b\n|a, b\n|a;b\r|\ta\tb\n|x\n\\|a  \\|b   \\|\n",
        body in noise(40),
        kind in prop::sample::select(&Type::ALL[..]),
    ) {
        let (text, wanted) = (header + body.as_str(), wanted(&[("a", Cell::Id), ("b", Cell::Typed(kind))]));
        let file = file(&text);
        for input in [input(file.path()), Input::Pasted(text)] {
            let outcome = read::read(&input, &wanted, &ReadOptions::default(), &mut |record| {
                assert!(Type::Text.is_canonical(&record.values[0]) && kind.is_canonical(&record.values[1]), "{record:?}");
                Ok(())
            });
            prop_assert!(outcome.err().is_none_or(|error| error.place.is_some() && error.hint.is_some()));
        }
        for column in propose(file.path(), &ReadOptions::default()).map_or(Vec::new(), |sample| sample.columns) {
            prop_assert!(column.name.starts_with(|c: char| c.is_ascii_lowercase()));
        }
    }
}
