//! A seeded supplier migration with its truth: respelt names, changed details, merges, namesakes and newcomers.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Engine, Site};

const DEFINITION: &str = r#"
[domains.supplier]
leading_zeros = "ignore"
stored_as = "integer"

[feeds.supplier]
kind = "master"
mode = "full"
key = ["supplier"]
country = { column = "country" }
label = "name"
[feeds.supplier.columns]
supplier = { domain = "supplier" }
country = "text"
name = "text"
street = "text"
postcode = "text"
city = "text"
vat = "text"
iban = "text"
"#;
const HEADER: &str = "supplier,country,name,street,postcode,city,vat,iban\n";
const SURNAMES: &str = "Müller Schäfer Köhler Weiß Huber Gruber Wagner Becker Koch Bauer Richter Klein Wolf Braun Krüger \
    Lange Werner König Fuchs Jung Hahn Vogel Keller Roth Böhm Jäger Haas Moser Eder Egger Horvat Babić Marić Novak Zorić";
const FIRST_NAMES: &str = "Hans Jürgen Peter Karl Anna Jörg Maria Franz Ute Josef Ivan Željko";
const TRADES: &str =
    "Großhandel Getränke Bäckerei Logistik Verpackungen Molkerei Spedition Textilien Brauerei Vertrieb";
const FORMS: &str = "GmbH GmbH GmbH AG KG OHG e.K. Ges.m.b.H.";
const STREETS: &str = "Hauptstraße Bahnhofstraße Industriestraße Gartenweg Mühlenweg Lindenallee Marktplatz";
const CITIES: &str = "Berlin München Köln Hamburg Nürnberg Leipzig Wien Graz Linz";

/// In each country: the old companies, those of them that live on, and those that were entered twice.
const OLD: usize = 400;
const CARRIED_OVER: usize = 250;
const MERGED: usize = 8;
const NAMESAKES: usize = 25;
const NEWCOMERS: usize = 25;

#[derive(Clone)]
struct Company {
    words: Vec<String>,
    form: String,
    street: String,
    postcode: u32,
    city: String,
    vat: String,
    iban: String,
}

/// A country, an old ID and a new ID.
pub type Pair = (&'static str, usize, usize);

#[derive(Default)]
pub struct Migration {
    old: String,
    new: String,
    pub truth: Vec<Pair>,
    /// Two companies of one name.
    pub namesakes: Vec<Pair>,
    /// Two companies that have nothing to do with each other.
    pub strangers: Vec<Pair>,
}

fn one_of(list: &str, dice: &mut Rng) -> String {
    dice.choice(list.split_whitespace().collect::<Vec<_>>()).unwrap().into()
}

impl Company {
    fn new(country: &str, used: &mut BTreeSet<BTreeSet<String>>, dice: &mut Rng) -> Self {
        let words = loop {
            let lists: &[&str] = match dice.u8(..3) {
                0 => &[SURNAMES, TRADES],
                1 => &[FIRST_NAMES, SURNAMES, TRADES],
                _ => &[SURNAMES, "&", SURNAMES, TRADES],
            };
            let words: Vec<_> = lists.iter().map(|list| one_of(list, dice)).collect();
            if used.insert(words.iter().cloned().collect()) {
                break words;
            }
        };
        Self {
            words,
            form: one_of(FORMS, dice),
            street: format!("{} {}", one_of(STREETS, dice), dice.u8(1..180)),
            postcode: dice.u32(10_000..100_000),
            city: one_of(CITIES, dice),
            vat: format!("{country}{:09}", dice.u32(..1_000_000_000)),
            iban: format!("{country}{:020}", dice.u64(..)),
        }
    }

    fn respelt(&self, dice: &mut Rng) -> Self {
        let mut changed = self.clone();
        let mut now_and_then = |percent: u8| dice.u8(..100) < percent;
        let last = changed.words.len() - 1;
        if now_and_then(20) {
            changed.words[last] = changed.words[last].chars().take(5).chain(['.']).collect();
        } else if now_and_then(15) {
            changed.words[last] =
                changed.words[last].chars().enumerate().filter(|it| it.0 != 3).map(|it| it.1).collect();
        }
        if now_and_then(20) {
            changed.words.rotate_right(1);
        }
        let (folds, shouts) = (now_and_then(50), now_and_then(25));
        for word in &mut changed.words {
            if folds {
                *word =
                    word.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue").replace('ß', "ss").replace('ć', "c");
            }
            if shouts {
                *word = word.to_uppercase();
            }
        }
        if now_and_then(35) {
            changed.form = "KG".into();
        }
        if now_and_then(50) {
            changed.street = changed.street.replace("straße", "str.");
        }
        if now_and_then(10) {
            changed.street = "Gewerbepark 3".into();
        }
        if now_and_then(8) {
            changed.vat.clear();
        }
        if now_and_then(10) {
            changed.iban = format!("XX{:020}", dice.u64(..));
        }
        changed
    }

    fn line(&self, id: usize, country: &str) -> String {
        let Self { words, form, street, postcode, city, vat, iban } = self;
        format!("{id},{country},{} {form},{street},{postcode},{city},{vat},{iban}\n", words.join(" "))
    }
}

impl Migration {
    pub fn new(seed: u64) -> Self {
        let (mut dice, mut made) = (Rng::with_seed(seed), Self::default());
        for (country, first_new) in [("DE", 700_000), ("AT", 710_000)] {
            let mut used = BTreeSet::new();
            for nth in 0..OLD {
                // The countries' old numbers overlap.
                let (old, new) = (10_000 + nth, first_new + nth);
                let company = Company::new(country, &mut used, &mut dice);
                made.old += &company.line(old, country);
                if nth < MERGED {
                    made.old += &company.respelt(&mut dice).line(old + OLD, country);
                    made.truth.push((country, old + OLD, new));
                }
                let other = Company::new(country, &mut used, &mut dice);
                let (successor, pairs) = match nth.checked_sub(CARRIED_OVER) {
                    None => (company.respelt(&mut dice), &mut made.truth),
                    Some(..NAMESAKES) => {
                        (Company { words: company.words, form: company.form, ..other }, &mut made.namesakes)
                    }
                    Some(past) if past < NAMESAKES + NEWCOMERS => (other, &mut made.strangers),
                    Some(_) => continue,
                };
                pairs.push((country, old, new));
                made.new += &successor.line(new, country);
            }
        }
        made
    }

    /// With its history imported and its new masters loaded, and nothing mapped.
    pub fn site(&self, engine: Engine) -> Site {
        let site = Site::new(engine, DEFINITION, "DE AT");
        let old = site.write("old.csv", format!("{HEADER}{}", self.old));
        site.run(&format!("history import supplier {old} --country-column country")).ok();
        site.load("supplier", &format!("{HEADER}{}", self.new), "").ok();
        site
    }
}
