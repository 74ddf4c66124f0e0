//! The old warehouses: four years of history per country, under each country's own IDs.

use super::calendar::Calendar;
use super::file::{DemoFile, csv};
use super::retailer::{ARTICLES, BOSNIA, COUNTRIES, Country, ENTERED_TWICE, TAKEN_NUMBERS, article_name, pick};

const YEARS: usize = 4;

pub fn files(calendar: Calendar) -> Vec<DemoFile> {
    let year = |index: usize| calendar.fiscal_year() - 1 - (index % YEARS) as i32;
    let with_history = || COUNTRIES.iter().filter(|country| country.has_supplier_history());
    let taken = TAKEN_NUMBERS.map(|taken| format!("DE,{},{},Köln", taken.number, taken.holder));
    let taken = taken.into_iter().chain([format!("DE,{},{},Leipzig", ENTERED_TWICE.number, ENTERED_TWICE.name)]);
    let articles = COUNTRIES.iter().flat_map(|country| {
        (0..ARTICLES)
            .map(|index| format!("{},{},{}", country.code, country.first_article + index, article_name(index, 0)))
    });
    let points = COUNTRIES.iter().flat_map(|country| {
        (0..6).map(|index| {
            format!("{0},{1},{0},{2} ramp {3}", country.code, 11 + index * 67, country.city(index), index + 1)
        })
    });
    // Germany once used the numbers that the new system starts with, which is harmless in another fiscal year.
    let invoices = COUNTRIES.iter().flat_map(|country| {
        let first: u64 = if country.code == "DE" { 8_000_000_000 } else { 5_100_000_000 };
        (0..40).map(move |index| {
            format!(
                "{},{},{},{},{}",
                country.code,
                first + (index / YEARS) as u64,
                year(index),
                country.amount(index),
                country.currency
            )
        })
    });
    let file = |name: &str, text| DemoFile::new(format!("legacy/{name}.csv"), text);
    vec![
        file("suppliers", csv("country,supplier,name,city", with_history().flat_map(suppliers).chain(taken))),
        file("articles", csv("country,article,name", articles)),
        file("shipping-points", csv("country,point,land,name", points)),
        file(
            "purchases",
            csv(
                "country,document,day,supplier,article,amount,currency",
                with_history().flat_map(|country| purchases(country, year)),
            ),
        ),
        file("invoices", csv("country,invoice,fiscal_year,amount,currency", invoices)),
        DemoFile::new("inbox/legacy-suppliers-BA.csv", csv("country,supplier,name,city", suppliers(BOSNIA))),
    ]
}

fn suppliers(country: &Country) -> impl Iterator<Item = String> {
    (0..country.suppliers).map(|index| {
        format!(
            "{},{},{},{}",
            country.code,
            country.first_supplier + index,
            country.supplier_name(index),
            country.city(index)
        )
    })
}

fn purchases(country: &Country, year: impl Fn(usize) -> i32) -> impl Iterator<Item = String> {
    (0..country.suppliers * 2).map(move |index| {
        let supplier = match country.code {
            "DE" if index % 10 == 0 => 65_934,
            // Its master was lost long ago; only these purchases tell that the number is taken.
            "HR" if index % 20 == 0 => 61_200,
            _ => country.first_supplier + pick(index, country.suppliers),
        };
        let day = format!("{}-{:02}-{:02}", year(index), 1 + pick(index, 12), 1 + pick(index, 28));
        let article = country.first_article + pick(index, ARTICLES);
        format!(
            "{},{},{day},{supplier},{article},{},{}",
            country.code,
            100_001 + index,
            country.amount(index),
            country.currency
        )
    })
}
