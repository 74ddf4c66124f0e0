//! Totals are passed over, and data that only looks like one is not.

use keybridge::model::value::Type;
use keybridge::read::{Cell, Input, KeyPart, ReadOptions, Wanted};

use crate::fixture::{Outcome, file, read_input};

/// The columns `units` and `net` are numbers. The first `key` columns are the key.
fn read(key: usize, text: &str) -> Outcome {
    let column = |(at, header): (usize, &str)| {
        let kind = if ["units", "net"].contains(&header) { Type::Decimal } else { Type::Text };
        let part = match key {
            0 => KeyPart::NoKey,
            _ if at < key => KeyPart::Yes,
            _ => KeyPart::No,
        };
        Wanted { part, ..Wanted::new(header, Cell::Typed(kind)) }
    };
    let wanted: Vec<_> = text.lines().next().unwrap().split(';').enumerate().map(column).collect();
    let saved = file(text);
    read_input(&Input::Files(vec![saved.path().into()]), &wanted, &ReadOptions::default()).unwrap()
}

#[track_caller]
fn keeps_lines(text: &str, lines: &[u64]) {
    for key in [0, 2] {
        let outcome = read(key, text);
        assert_eq!((&outcome.lines[..], &outcome.faults[..]), (lines, &[][..]), "with a key of {key}");
        assert_eq!(outcome.reading.parts[0].unmatched_total, None);
    }
}

#[test]
fn labelled_totals_are_passed_over_and_counted() {
    let text = "store;item;units\n11;A;1\n11;B;2\n11 Total;;3\n12;A;4\n12 Total;;4\nGrand Total;;7\n";
    keeps_lines(text, &[2, 3, 5]);
    assert!(read(2, text).reading.summary.contains("3 totals passed over"));
    keeps_lines("store;item;net\n11;A;1,50\n11;B;1.002,25\n11;Result;1.003,75\nUkupno:;;1.003,75\n", &[2, 3]);
    keeps_lines("store;item;units;net\n11;A;1;2\n11;B;2;4\nИтого;2 lines;3;6\n", &[2, 3]);
}

#[test]
fn totals_may_stand_above_their_lines() {
    let text =
        "store;item;units\nTotal;;15\nNorth Total;;3\nNorth;A;1\nNorth;B;2\nSouth Total;;12\nSouth;A;5\nSouth;B;7\n";
    keeps_lines(text, &[4, 5, 7, 8]);
    keeps_lines("store;item;units\n;;3\nNorth;A;1\nNorth;B;2\n", &[3, 4]);
}

#[test]
fn totals_without_a_label_are_told_by_their_sums() {
    let by_currency = "doc;item;unit;net\n1;A;EUR;1\n1;B;USD;2\n2;A;EUR;4\n2;B;USD;8\n;;EUR;5\n;;USD;10\n";
    keeps_lines(by_currency, &[2, 3, 4, 5]);
    keeps_lines("doc;item;net\n1;A;1\n1;B;2\n1;;3\n2;A;4\n2;;4\n3;A;8\n3;B;16\n3;;24\n;;31\n", &[2, 3, 5, 7, 8]);
    keeps_lines("doc;item;net\n1;A;33.33\n1;B;33.33\n1;C;33.33\n;;100.00\n", &[2, 3, 4]);
}

#[test]
fn a_row_that_may_be_either_is_rejected() {
    read(2, "doc;item;net\n1;A;1\n2;A;4\n2;;4\n").has_faults(&["may be that line's subtotal"]);
    read(2, "store;item;units\n11;A;1\n11;B;2\n11 Total;;9\n12;A;4\n").has_faults(&["do not add up"]);
    read(0, "store;item;units\n11;A;1\n11;B;2\n;;9\n").has_faults(&["do not add up"]);
    read(1, "name;net\nAspen;1\nBirch;2\nTOTAL;9\n").has_faults(&["do not add up"]);
}

#[test]
fn a_grand_total_that_disagrees_is_reported() {
    let outcome = read(1, "id;name;net\n1;a;10\n2;b;20\nTotal;;45\n");
    outcome.is(&["1|a|10", "2|b|20"]);
    assert!(outcome.reading.parts[0].unmatched_total.as_ref().unwrap().ends_with("line 4"));
    keeps_lines("id;unit;net\n1;EUR;10\n2;USD;20\n3;EUR;5\nTotal;;15\n", &[2, 3, 4]);
    // With a number that cannot be read, the difference proves nothing.
    assert_eq!(read(1, "id;name;net\n1;a;x\n2;b;20\nTotal;;45\n").reading.parts[0].unmatched_total, None);
}

#[test]
fn data_that_looks_like_a_total_stays() {
    keeps_lines("name;city;net\nAspen;Ulm;10\nTotal Care;Hof;10\nTotal;Paris;21\nTOTAL;Lyon;40\n", &[2, 3, 4, 5]);
    keeps_lines("name;net\nAspen;10\nTOTAL;7\nUlm Steel;3\n", &[2, 3, 4]);
    keeps_lines("doc;item;net\n1;A;5\n2;B;5\n3;;7\n3;;7\n3;;7\n", &[2, 3, 4, 5, 6]);
}

/// Till lines with few values and an optional column often equal each other's sums.
#[test]
fn random_lines_keep_their_sum_with_and_without_totals() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (has_subtotals, has_total, is_labelled) = (random.bool(), random.bool(), random.bool());
        let (mut text, mut lines, mut total) = ("store;item;offer;units;net\n".to_owned(), 0, 0);
        for store in 0..random.u32(3..9) {
            let mut subtotal = 0;
            for _ in 0..random.u32(8..30) {
                let (units, offer) = (random.u32(1..4), ["", "A", "B"][random.usize(..3)]);
                text += &format!("S{store};item {};{offer};{units};{}\n", random.u32(..4), units * 5);
                (lines, subtotal) = (lines + 1, subtotal + units);
            }
            if has_subtotals {
                text += &format!("S{store}{};;;{subtotal};{}\n", if is_labelled { " Total" } else { "" }, subtotal * 5);
            }
            total += subtotal;
        }
        if has_total {
            text += &format!("{};;;{total};{}\n", if is_labelled { "Total" } else { "" }, total * 5);
        }
        let outcome = read(0, &text);
        assert_eq!((outcome.rows.len(), &outcome.faults[..]), (lines, &[][..]), "seed {seed}:\n{text}");
    }
}

#[test]
fn totals_per_unit_need_not_name_the_unit() {
    keeps_lines("doc;item;unit;net\n1;A;KG;1\n1;B;PC;2\n2;A;KG;4\n2;B;PC;8\n;;;5\n;;;10\n", &[2, 3, 4, 5]);
}

#[test]
fn a_note_beside_a_subtotal_does_not_hide_it() {
    keeps_lines("doc;item;note;net\n1;A;;1\n1;B;;2\n1;C;;2\n1;;ask;5\n2;A;;4\n2;B;;4\n2;;;8\n", &[2, 3, 4, 6, 7]);
}

#[test]
fn a_row_of_little_but_numbers_that_does_not_add_up_is_rejected() {
    let line = "1;b;c;d;e;f;g;h;i;2\n";
    read(0, &format!("a;b;c;d;e;f;g;h;i;net\n{line}{line}1;;;;;;;;;9\n{line}")).has_faults(&["do not add up"]);
}

#[test]
fn amounts_may_carry_one_currencys_code() {
    read(1, "id;net\n1;AED 4,426.00\n2;-1.50 AED\n").is(&["1|4426", "2|-1.5"]);
    read(1, "id;net\n1;EUR 4.50\n2;USD 1.50\n3;5 PCS\n").has_faults(&["is in USD", "holds a unit"]);
}

#[test]
fn closing_remarks_are_no_rows_but_a_cut_row_is() {
    let table = "a;b;c;d;e;f;g;h;i;j;k;net\n1;b;c;d;e;f;g;h;i;j;k;2\n";
    keeps_lines(&format!("{table}\n1;record(s) downloaded;\nSeller: Aspen\n"), &[2]);
    read(1, &format!("{table}2;b\n")).has_faults(&["has 2 fields"]);
}
