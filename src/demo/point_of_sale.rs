//! The weekly sales of three retailers that sell the demo's articles, each in a layout and with codes of its own.

use super::calendar::Calendar;
use super::file::{DemoFile, csv};
use super::retailer::FIRST_NEW_ARTICLE;

const LISTED: usize = 6;
/// North's code of an article that the table of codes lacks.
const UNKNOWN_CODE: &str = "N-99";

fn north_code(article: usize) -> String {
    format!("N-{}", 11 + article)
}

fn south_code(article: usize) -> String {
    (4_000_001 + article).to_string()
}

fn west_code(article: usize) -> String {
    format!("W{:03}", 7 * (article + 1))
}

fn units(article: usize, weeks_ago: u64) -> usize {
    10 + 3 * article + weeks_ago as usize
}

fn price(article: usize) -> String {
    format!("{}.49", 1 + article)
}

/// In the order in which they came, which is also that of their names.
pub fn files(calendar: Calendar) -> Vec<DemoFile> {
    let north_with = |line: &str| {
        let file = north(calendar, 2, 1, units);
        DemoFile::new(file.path, file.text + line)
    };
    vec![
        DemoFile::new("tables/codes.csv", csv("domain,partner,code,id", codes())),
        west(calendar),
        // A slip of the finger in the first article, which the second version corrects.
        north(calendar, 3, 1, |article, week| units(article, week) * if article == 0 { 10 } else { 1 }),
        north(calendar, 3, 2, units),
        north_with(&format!("{UNKNOWN_CODE};5;3,99\n")),
        south(calendar, "sales-1.csv", 1),
        // The wrong file: the year's units so far, under the same week.
        south(calendar, "sales-2.csv", 40),
    ]
}

/// It is left for the user to load.
pub fn next_file(calendar: Calendar) -> DemoFile {
    north(calendar, 1, 1, units)
}

fn codes() -> impl Iterator<Item = String> {
    (0..LISTED).flat_map(|article| {
        [("North", north_code(article)), ("South", south_code(article)), ("West", west_code(article))]
            .map(|(partner, code)| format!("article,{partner},{code},{}", FIRST_NEW_ARTICLE + article))
    })
}

/// The week is in the file's name.
fn north(calendar: Calendar, weeks_ago: u64, version: u8, units: fn(usize, u64) -> usize) -> DemoFile {
    let line =
        |article| format!("{};{};{}", north_code(article), units(article, weeks_ago), price(article).replace('.', ","));
    let week = calendar.days_ago(7 * weeks_ago).format("%Y%m%d");
    DemoFile::new(format!("pos/north/sales_{week}_v{version}.csv"), csv("SKU;Units;Price", (0..LISTED).map(line)))
}

/// The week is in a title above the header.
fn south(calendar: Calendar, name: &str, factor: usize) -> DemoFile {
    let line = |article| format!("{},{},{}", south_code(article), factor * units(article, 0), price(article));
    let head = format!("Week ending {}\nItem,Qty,Unit price", calendar.days_ago(14));
    DemoFile::new(format!("pos/south/{name}"), csv(&head, (0..LISTED).map(line)))
}

/// Each week is a column.
fn west(calendar: Calendar) -> DemoFile {
    let line =
        |article| format!("{},{},{},{}", west_code(article), price(article), units(article, 4), units(article, 3));
    let header = format!("Article,Price,{},{}", calendar.days_ago(28), calendar.days_ago(21));
    DemoFile::new("pos/west/weeks.csv", csv(&header, (0..LISTED).map(line)))
}
