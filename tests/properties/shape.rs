//! The definition that stories run on, and the settings of it that `apply` may change.

use fastrand::Rng;

pub type Name = &'static str;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    All,
    Land,
    Plant,
    PlantOnDay,
    Invoice,
    Language,
}

#[derive(Clone, Copy)]
pub struct Id {
    pub column: Name,
    pub domain: Name,
    /// For a reference, what becomes of a row without its master, whose feed is named as the domain is.
    pub missing: Option<Name>,
}

#[derive(Clone)]
pub struct Feed {
    pub name: Name,
    pub kind: Name,
    pub route: Route,
    pub key: &'static [Name],
    pub ids: Vec<Id>,
    pub others: Vec<Name>,
    pub manual: bool,
    pub replaces_legacy: bool,
}

#[derive(Clone)]
pub struct Shape {
    pub feeds: Vec<Feed>,
    pub default_language: Name,
    pub supplier_storage: Name,
    pub article_width: usize,
    pub enforced: Name,
    /// Manual release is the one place where order matters.
    may_be_manual: bool,
}

pub const DOMAINS: [Name; 7] = ["currency", "brand", "supplier", "article", "point", "invoice", "voucher"];
pub const WINDOW_DAYS: u64 = 12;

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

impl Feed {
    pub fn columns(&self) -> Vec<Name> {
        self.ids.iter().map(|id| id.column).chain(self.others.iter().copied()).collect()
    }

    pub fn is_delta(&self) -> bool {
        self.others.contains(&"stamp")
    }

    fn toml(&self) -> String {
        let Self { name, kind, key, replaces_legacy, .. } = self;
        let country = match self.route {
            Route::All => r#""all""#,
            Route::Land => r#"{ column = "land" }"#,
            Route::Plant => r#"{ rule = "plant", column = "plant" }"#,
            Route::PlantOnDay => r#"{ rule = "plant", column = "plant", date = "day" }"#,
            Route::Invoice => r#"{ parent = "invoice", on = ["doc", "year"] }"#,
            Route::Language => r#"{ language = "language" }"#,
        };
        let mut text = format!("[feeds.{name}]\nkind = {kind:?}\nkey = {key:?}\ncountry = {country}\n");
        text += &match (self.is_delta(), *name) {
            (true, _) => "mode = 'delta'\nlatest_by = 'stamp'\ndelete_when = { gone = 'X' }\n".into(),
            (_, "payment") => format!("mode = 'full'\nwindow = {{ column = 'day', days = {WINDOW_DAYS} }}\n"),
            _ => "mode = 'full'\nwindow = 'all'\n".into(),
        };
        let release = if self.manual { "manual" } else { "auto" };
        text += &match *kind {
            "fact" => {
                format!(
                    "amount = {{ column = 'amount' }}\nrelease = '{release}'\nkeep = '2 days'\nreplaces_legacy = {replaces_legacy}\n"
                )
            }
            _ => "label = 'name'\n".into(),
        };
        text += &format!("[feeds.{name}.columns]\n");
        for Id { column, domain, missing } in &self.ids {
            text += &match missing {
                Some(missing) => format!("{column} = {{ references = '{domain}', missing = '{missing}' }}\n"),
                None if *domain == "invoice" => format!("{column} = {{ domain = 'invoice', year = 'year' }}\n"),
                None => format!("{column} = {{ domain = '{domain}' }}\n"),
            };
        }
        for column in &self.others {
            let kind = match *column {
                "year" | "stamp" | "item" => "integer",
                "day" => "date",
                "amount" => "decimal",
                _ => "text",
            };
            text += &format!("{column} = '{kind}'\n");
        }
        text
    }
}

impl Shape {
    pub fn new(random: &mut Rng, may_be_manual: bool) -> Self {
        let own = |column, domain| Id { column, domain, missing: None };
        let refers = |master| Id { column: master, domain: master, missing: Some("hold") };
        let feed = |name, kind, route, key: &'static [Name], ids: &[Id], others: &[Name]| Feed {
            name,
            kind,
            route,
            key,
            ids: ids.to_vec(),
            others: others.to_vec(),
            manual: may_be_manual && name == "payment",
            replaces_legacy: name == "invoice",
        };
        let master = |name, route, references: &[Id], others: &[Name]| {
            feed(name, "master", route, &["id"], &[&[own("id", name)], references].concat(), others)
        };
        let fact = |name, route, key, ids: &[Id], others: &[Name]| feed(name, "fact", route, key, ids, others);
        let document = own("doc", "invoice");
        let feeds = vec![
            master("currency", Route::All, &[], &["name"]),
            master("brand", Route::All, &[], &["name"]),
            master("supplier", Route::Land, &[], &["name", "land", "stamp"]),
            master("article", Route::All, &[refers("brand")], &["name"]),
            master("point", Route::Plant, &[], &["name", "plant"]),
            feed(
                "wording",
                "text",
                Route::Language,
                &["article", "language"],
                &[refers("article")],
                &["language", "name"],
            ),
            fact(
                "invoice",
                Route::PlantOnDay,
                &["doc", "year"],
                &[document, refers("supplier"), refers("currency")],
                &["year", "plant", "day", "amount", "stamp"],
            ),
            fact(
                "line",
                Route::Invoice,
                &["doc", "year", "item"],
                &[document, refers("article"), refers("point")],
                &["year", "item", "amount"],
            ),
            fact(
                "payment",
                Route::Land,
                &["id"],
                &[own("id", "voucher"), refers("supplier")],
                &["land", "day", "amount"],
            ),
        ];
        let mut shape = Self {
            feeds,
            default_language: "EN",
            supplier_storage: "integer",
            article_width: 4,
            enforced: "voucher",
            may_be_manual,
        };
        (0..14).for_each(|_| shape.vary(random));
        shape
    }

    pub fn feed(&self, name: &str) -> &Feed {
        self.feeds.iter().find(|feed| feed.name == name).unwrap()
    }

    /// Changes one setting.
    pub fn vary(&mut self, random: &mut Rng) {
        let fact = self.feeds.len() - random.usize(1..=3);
        match random.u8(..12) {
            0 => self.default_language = pick(random, &["EN", "DE"]),
            1 => self.supplier_storage = pick(random, &["smallint", "integer", "text"]),
            2 => self.article_width = random.usize(3..7),
            3 => self.enforced = pick(random, &["voucher", "voucher", "supplier", "invoice", "point"]),
            4 => self.feeds[fact].manual ^= self.may_be_manual,
            5 => self.feeds[fact].replaces_legacy ^= true,
            _ => {
                let feed = pick(random, &[3, 5, 6, 6, 7, 7, 8]);
                let feed = &mut self.feeds[feed];
                let choices = &["hold", "infer", "unassigned"][..if feed.kind == "text" { 2 } else { 3 }];
                let id = random.usize(usize::from(feed.kind != "text")..feed.ids.len());
                feed.ids[id].missing = Some(pick(random, choices));
            }
        }
    }

    /// Gives a feed one more column, unless it has it.
    pub fn add_column(&mut self, random: &mut Rng) {
        let feed = random.usize(..self.feeds.len());
        if !self.feeds[feed].others.contains(&"remark") {
            self.feeds[feed].others.push("remark");
        }
    }

    pub fn toml(&self) -> String {
        let mut text = format!("default_language = '{}'\n", self.default_language);
        for domain in DOMAINS {
            let settings = match domain {
                "currency" => "leading_zeros = 'keep'\nrenumbered = false".into(),
                "brand" => "leading_zeros = 'keep'".into(),
                "supplier" => format!("leading_zeros = 'ignore'\nstored_as = '{}'", self.supplier_storage),
                "article" => format!("leading_zeros = 'ignore'\nwidth = {}", self.article_width),
                "point" => "codec = 'base24'\nstored_as = 'smallint'".into(),
                "invoice" => "leading_zeros = 'ignore'\nstored_as = 'bigint'\nyearly = true".into(),
                _ => "leading_zeros = 'ignore'".to_owned(),
            };
            text += &format!("[domains.{domain}]\n{settings}\nenforce_ranges = {}\n", domain == self.enforced);
        }
        self.feeds.iter().fold(text, |text, feed| text + feed.toml().as_str())
    }
}
