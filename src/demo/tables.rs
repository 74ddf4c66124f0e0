//! The four steward tables as they stood at the go-live, and a spreadsheet of mappings still to be entered.

use super::calendar::Calendar;
use super::file::{DemoFile, csv};
use super::retailer::{ARTICLES, COUNTRIES, FIRST_NEW_ARTICLE, GERMANY};

pub fn files(calendar: Calendar) -> Vec<DemoFile> {
    let countries =
        COUNTRIES.iter().map(|country| format!("{},{},{}", country.code, country.languages, country.letter));
    let rules = COUNTRIES.iter().flat_map(|country| {
        let code = country.code;
        let plants = country.plants.map(|plant| format!("plant,{plant},{code}"));
        let organisations = [("company_code", "01"), ("purchasing_org", "10"), ("sales_org", "20")];
        plants.into_iter().chain(organisations.map(|(attribute, number)| format!("{attribute},{code}{number},{code}")))
    });
    let ranges = [
        "supplier,suppliers,700000,799999,".to_owned(),
        "article,articles,10000000,10999999,".to_owned(),
        "order,purchase orders,4500000000,4599999999,".to_owned(),
        format!("invoice,invoices,8000000000,8999999999,{}", calendar.fiscal_year()),
    ];
    let points = COUNTRIES
        .iter()
        .map(|country| format!("shipping_point,points {0},{1}200,{1}2N9,", country.code, country.letter));
    let file = |name: &str, text| DemoFile::new(format!("tables/{name}.csv"), text);
    vec![
        file("countries", csv("country,languages,letter", countries)),
        file("rules", csv("attribute,value,country", rules)),
        file("ranges", csv("domain,name,from,to,from_year", ranges.into_iter().chain(points))),
        file("mappings", csv("domain,country,new_id,old_id", mappings())),
        DemoFile::new(
            "inbox/500-mappings.tsv",
            csv("domain\tcountry\tnew_id\told_id\trole", (0..500).map(mapping_to_paste)),
        ),
    ]
}

fn mappings() -> impl Iterator<Item = String> {
    COUNTRIES.iter().flat_map(|country| {
        let suppliers = (0..country.mapped).map(|index| {
            // A slip of the finger: 1077 for 1007.
            let old = Some(country.first_supplier + index).filter(|old| *old != 1007).unwrap_or(1077);
            format!("supplier,{},{},{old}", country.code, country.first_new_supplier + index)
        });
        suppliers.chain((0..ARTICLES).map(|index| {
            format!("article,{},{},{}", country.code, FIRST_NEW_ARTICLE + index, country.first_article + index)
        }))
    })
}

/// Three of them are faulty.
fn mapping_to_paste(index: usize) -> String {
    let new = 710_001 + index;
    let old = GERMANY.first_supplier + 100 + index;
    match index {
        41 => format!("supplier\tDR\t{new}\t{old}\tmain"),
        249 => format!("supplier\tDE\t{new}\t{old}0\tmain"),
        460 => format!("suplier\tDE\t{new}\t{old}\tmain"),
        _ => format!("supplier\tDE\t{new}\t{old}\tmain"),
    }
}
