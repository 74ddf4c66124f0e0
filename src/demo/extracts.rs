//! Two days of extracts from the new system, and two that went wrong.

use super::calendar::Calendar;
use super::file::{DemoFile, csv};
use super::retailer::{
    ARTICLES, COUNTRIES, FIRST_NEW_ARTICLE, GERMANY, KEPT_THEIR_NUMBERS, LANGUAGES, LATE, NAMESAKE, NEWCOMERS,
    NOT_YET_MAPPED, PLANT_WITHOUT_COUNTRY, TAKEN_NUMBERS, article_name, pick,
};

const PURCHASES: &str = "document,day,plant,supplier,article,amount,currency";
const PURCHASES_A_DAY: usize = 300;

pub fn files(calendar: Calendar) -> Vec<DemoFile> {
    let mut files = Vec::new();
    for day in [1, 2] {
        let texts = [
            ("suppliers", csv("supplier,name,city", suppliers(day))),
            ("articles", csv("article,name", articles(ARTICLES))),
            ("article-texts", csv("article,language,description", article_texts(day))),
            ("shipping-points", csv("point,land,name", shipping_points(day))),
            ("purchases", csv(PURCHASES, purchases(day, calendar))),
            ("invoices", csv("invoice,fiscal_year,company,amount,currency", invoices(day, calendar))),
            ("transfers", csv("transfer,day,purchasing_org,sales_org,amount,currency", transfers(day, calendar))),
        ];
        for (name, text) in texts {
            files.push(DemoFile::new(format!("extracts/day-{day}/{name}.csv"), text));
        }
    }
    files.push(DemoFile::new("extracts/day-1/articles-cut-short.csv", csv("article,name", articles(ARTICLES / 2))));
    let with_a_typo = purchases(3, calendar).take(40).enumerate();
    let with_a_typo = with_a_typo.map(|(index, row)| if index == 15 { row.replace('.', "O.") } else { row });
    files.push(DemoFile::new("inbox/purchases-with-a-typo.csv", csv(PURCHASES, with_a_typo)));
    files
}

/// As the new system writes them, with leading zeros.
fn suppliers(day: usize) -> Vec<String> {
    let mut rows = Vec::new();
    let mut add = |id: usize, name: &str, city: &str| rows.push(format!("{id:010},{name},{city}"));
    for country in &COUNTRIES {
        let unmapped = NOT_YET_MAPPED.filter(|_| country.code == GERMANY.code);
        for index in (0..country.mapped).chain(unmapped) {
            let has_moved = day == 2 && index % 10 == 0;
            add(
                country.first_new_supplier + index,
                &country.supplier_name(index),
                country.city(index + usize::from(has_moved)),
            );
        }
    }
    for index in KEPT_THEIR_NUMBERS {
        add(GERMANY.first_supplier + index, &GERMANY.supplier_name(index), GERMANY.city(index));
    }
    for taken in TAKEN_NUMBERS {
        add(taken.number, taken.newcomer, "Hamburg");
    }
    for supplier in NEWCOMERS {
        add(supplier.number, supplier.name, "Ljubljana");
    }
    add(NAMESAKE.number, NAMESAKE.name, "Hamburg");
    if day == 2 {
        for supplier in LATE {
            add(supplier.number, supplier.name, "Ljubljana");
        }
    }
    rows
}

fn articles(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|index| format!("{},{}", FIRST_NEW_ARTICLE + index, article_name(index, 0)))
}

/// On day 1 some national texts are lacking, so English stands in.
fn article_texts(day: usize) -> impl Iterator<Item = String> {
    (0..ARTICLES).flat_map(move |index| {
        let written =
            LANGUAGES.iter().enumerate().filter(move |(language, _)| day == 2 || *language < 2 || index % 6 != 0);
        written.map(move |(language, key)| {
            format!("{},{key},{}", FIRST_NEW_ARTICLE + index, article_name(index, language))
        })
    })
}

fn shipping_points(day: usize) -> impl Iterator<Item = String> {
    COUNTRIES.iter().flat_map(move |country| {
        (1..=2 + day)
            .map(|dock| format!("{}2A{dock},{},{} dock {dock}", country.letter, country.code, country.city(dock)))
    })
}

fn purchases(day: usize, calendar: Calendar) -> impl Iterator<Item = String> {
    ((day - 1) * PURCHASES_A_DAY..day * PURCHASES_A_DAY).map(move |index| {
        let country = &COUNTRIES[[0, 0, 1, 2, 3, 0, 4][index % 7]];
        let newcomer = NEWCOMERS[pick(index, NEWCOMERS.len())].number;
        let [first_late, second_late] = LATE;
        let usual = if country.has_supplier_history() {
            country.first_new_supplier + pick(index, country.mapped)
        } else {
            newcomer
        };
        let plant = country.plants[pick(index, 2)];
        let (plant, supplier) = match (day, index % 28) {
            (1 | 2, 3) => (PLANT_WITHOUT_COUNTRY, newcomer),
            (1 | 2, 0 | 1) => (plant, first_late.number),
            (1 | 2, 4) => (plant, second_late.number),
            (_, 5) => (plant, GERMANY.first_new_supplier + 6),
            _ => (plant, usual),
        };
        let date = calendar.days_ago(if day == 1 { 2 + pick(index, 12) as u64 } else { 1 });
        let document = 4_500_000_001 + index as u64;
        let article = FIRST_NEW_ARTICLE + pick(index, ARTICLES);
        format!("{document},{date},{plant},{supplier:010},{article},{},{}", country.amount(index), country.currency)
    })
}

fn invoices(day: usize, calendar: Calendar) -> impl Iterator<Item = String> {
    ((day - 1) * 50..day * 50).map(move |index| {
        let country = &COUNTRIES[index % COUNTRIES.len()];
        let number = 8_000_000_000 + index as u64;
        format!("{number},{},{}01,{},{}", calendar.fiscal_year(), country.code, country.amount(index), country.currency)
    })
}

/// Germany's central warehouse sells to the other four countries.
fn transfers(day: usize, calendar: Calendar) -> impl Iterator<Item = String> {
    ((day - 1) * 12..day * 12).map(move |index| {
        let date = calendar.days_ago(3 - day as u64);
        let buyer = COUNTRIES[1 + index % 4].code;
        format!("T{},{date},{buyer}10,DE20,{},EUR", 1001 + index, GERMANY.amount(index))
    })
}
