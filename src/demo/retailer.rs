//! Who and what the demo's retailer deals with. Nothing here is random: the same index gives the same thing.

use std::ops::RangeInclusive;

const TRADES: [&str; 24] = [
    "Foods",
    "Tools",
    "Paper",
    "Dairy",
    "Bakery",
    "Textiles",
    "Beverages",
    "Plastics",
    "Farms",
    "Orchards",
    "Fisheries",
    "Glass",
    "Mills",
    "Freight",
    "Cosmetics",
    "Spices",
    "Coffee",
    "Candles",
    "Ceramics",
    "Toys",
    "Vineyards",
    "Honey",
    "Soap",
    "Cheese",
];

const GOODS: [[&str; 4]; 12] = [
    ["Milk", "Milch", "Mlijeko", "Mleko"],
    ["Bread", "Brot", "Kruh", "Hleb"],
    ["Cheese", "Käse", "Sir", "Sir"],
    ["Coffee", "Kaffee", "Kava", "Kafa"],
    ["Sugar", "Zucker", "Šećer", "Šećer"],
    ["Flour", "Mehl", "Brašno", "Brašno"],
    ["Rice", "Reis", "Riža", "Pirinač"],
    ["Honey", "Honig", "Med", "Med"],
    ["Salt", "Salz", "Sol", "So"],
    ["Tomatoes", "Tomaten", "Rajčice", "Paradajz"],
    ["Carrots", "Möhren", "Mrkva", "Šargarepa"],
    ["Beans", "Bohnen", "Grah", "Pasulj"],
];
const PACKS: [&str; 4] = ["250 g", "500 g", "1 kg", "5 kg"];

/// SAP's keys for English, German, Croatian and Serbian, in the order of [`GOODS`].
pub const LANGUAGES: [&str; 4] = ["E", "D", "6", "d"];
pub const ARTICLES: usize = GOODS.len() * PACKS.len();
pub const FIRST_NEW_ARTICLE: usize = 10_000_001;

pub struct Country {
    pub code: &'static str,
    pub languages: &'static str,
    pub letter: char,
    pub currency: &'static str,
    pub cities: [&'static str; 2],
    pub plants: [u32; 2],
    /// How many suppliers its old system has, from which number on, and how many of them the migration mapped.
    pub suppliers: usize,
    pub first_supplier: usize,
    pub mapped: usize,
    pub first_new_supplier: usize,
    pub first_article: usize,
    names: &'static [&'static str],
}

#[rustfmt::skip]
pub const COUNTRIES: [Country; 5] = [
    Country {
        code: "DE", languages: "DE", letter: 'D', currency: "EUR", cities: ["Köln", "Leipzig"], plants: [1000, 1100],
        suppliers: 600, first_supplier: 1001, mapped: 40, first_new_supplier: 700_001, first_article: 101,
        names: &[
            "Aspen", "Beech", "Cedar", "Dogwood", "Elm", "Fir", "Ginkgo", "Hazel", "Ivy", "Juniper", "Kapok", "Larch", "Maple",
            "Nutmeg", "Oak", "Poplar", "Quince", "Rowan", "Spruce", "Teak", "Tupelo", "Viburnum", "Willow", "Yew", "Zelkova",
        ],
    },
    Country {
        code: "AT", languages: "DE", letter: 'A', currency: "EUR", cities: ["Wien", "Graz"], plants: [1500, 1600],
        suppliers: 90, first_supplier: 5001, mapped: 15, first_new_supplier: 700_101, first_article: 2001,
        names: &["Dachstein", "Ötztal", "Wachau", "Tauern", "Mühlviertel"],
    },
    Country {
        code: "HR", languages: "HR", letter: 'H', currency: "EUR", cities: ["Zagreb", "Split"], plants: [2000, 2100],
        suppliers: 70, first_supplier: 12_001, mapped: 15, first_new_supplier: 700_151, first_article: 101,
        names: &["Jadran", "Velebit", "Korčula", "Drava", "Učka"],
    },
    Country {
        code: "RS", languages: "SH", letter: 'S', currency: "RSD", cities: ["Beograd", "Niš"], plants: [3000, 3100],
        suppliers: 50, first_supplier: 30_001, mapped: 10, first_new_supplier: 700_201, first_article: 501,
        names: &["Morava", "Zlatibor", "Đerdap", "Tara", "Šumadija"],
    },
    // Its supplier history is still to be imported.
    Country {
        code: "BA", languages: "SH HR", letter: 'B', currency: "BAM", cities: ["Sarajevo", "Mostar"], plants: [3500, 3600],
        suppliers: 30, first_supplier: 40_001, mapped: 0, first_new_supplier: 700_251, first_article: 501,
        names: &["Neretva", "Una", "Igman", "Vrbas", "Prenj"],
    },
];

pub const GERMANY: &Country = &COUNTRIES[0];
pub const BOSNIA: &Country = &COUNTRIES[4];

/// German suppliers, by index, that kept their numbers in the new system.
pub const KEPT_THEIR_NUMBERS: RangeInclusive<usize> = 60..=67;
/// German suppliers, by index, that have a new number which nobody has mapped.
pub const NOT_YET_MAPPED: RangeInclusive<usize> = 40..=44;

/// The old system had one of those twice, so that its match is a merge.
pub const ENTERED_TWICE: Supplier = Supplier { number: 1700, name: "QUINCE CANDLES GmbH" };
/// Another company, in another town, that has the name of an old German supplier.
pub const NAMESAKE: Supplier = Supplier { number: 700_305, name: "Aspen Paper" };

/// A number that a German supplier has long held, and that the new system gave to a newcomer too.
pub struct TakenNumber {
    pub number: usize,
    pub holder: &'static str,
    pub newcomer: &'static str,
}

pub const TAKEN_NUMBERS: [TakenNumber; 4] = [
    TakenNumber { number: 20_010, holder: "Linden Printing", newcomer: "Harbour Seafood" },
    TakenNumber { number: 20_011, holder: "Walnut Furniture", newcomer: "Prairie Grain" },
    TakenNumber { number: 20_012, holder: "Chestnut Brewery", newcomer: "Polar Ice Cream" },
    TakenNumber { number: 65_934, holder: "Alder Packaging", newcomer: "Birch Logistics" },
];

pub struct Supplier {
    pub number: usize,
    pub name: &'static str,
}

/// Suppliers without any history.
pub const NEWCOMERS: [Supplier; 4] = [
    Supplier { number: 700_301, name: "Meridian Imports" },
    Supplier { number: 700_302, name: "Sunfield Produce" },
    Supplier { number: 700_303, name: "Northgate Wholesale" },
    Supplier { number: 700_304, name: "Bluewater Salt" },
];
/// Their purchases come on day 1, and they themselves on day 2.
pub const LATE: [Supplier; 2] =
    [Supplier { number: 700_401, name: "Lakeside Organics" }, Supplier { number: 700_402, name: "Summit Snacks" }];
pub const PLANT_WITHOUT_COUNTRY: u32 = 4100;

impl Country {
    pub fn supplier_name(&self, index: usize) -> String {
        format!("{} {}", self.names[index % self.names.len()], TRADES[index % TRADES.len()])
    }

    pub fn city(&self, index: usize) -> &'static str {
        self.cities[index % 2]
    }

    pub fn has_supplier_history(&self) -> bool {
        self.mapped > 0
    }

    /// An amount in its currency.
    pub fn amount(&self, seed: usize) -> String {
        let cents = (2000 + pick(seed, 180_000)) * if self.currency == "RSD" { 100 } else { 1 };
        format!("{}.{:02}", cents / 100, cents % 100)
    }
}

/// `language` is an index into [`LANGUAGES`].
pub fn article_name(index: usize, language: usize) -> String {
    format!("{} {}", GOODS[index % GOODS.len()][language], PACKS[index / GOODS.len()])
}

/// A number below `bound` that looks unrelated to its seed.
pub fn pick(seed: usize, bound: usize) -> usize {
    (xxhash_rust::xxh3::xxh3_64_with_seed(&(seed as u64).to_le_bytes(), bound as u64) % bound as u64) as usize
}
