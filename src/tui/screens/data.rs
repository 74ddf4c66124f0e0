//! Data: the ODS, the country tables, the union views and a master's versions.

use std::sync::Arc;

use strum::{EnumString, IntoStaticStr};

use super::grid_screen::{GridScreen, inspect};
use crate::backend::{Catalog, Dataset, GridColumn, Page, Query, filter_term};
use crate::model::types::{CountryCode, FeedName};
use crate::model::value::{Row, Text};
use crate::tui::commands::{Command, Scope};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::Context;
use crate::tui::widgets::browser::Browser;
use crate::tui::widgets::grid::{Grid, GridRow, GridSpec};

const TABLES: GridSpec =
    GridSpec { scopes: &[Scope::Data], empty: "There is no feed yet. Loads (6) sets one up.", ..GridSpec::PLAIN };

const ROWS: GridSpec = GridSpec {
    scopes: &[Scope::Data],
    empty: "No rows yet. Loads and history imports on screen 6 fill this table.",
    mark: |row| (row.get("_deleted_fg") == "1").then_some(('-', Slot::Muted)),
    ..GridSpec::PLAIN
};

/// Which of a feed's tables a row of the list stands for.
#[derive(Clone, Copy, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Layer {
    Union,
    Versions,
    Ods,
    Country,
}

#[derive(Default)]
pub struct Data {
    /// The feeds and countries that the list of tables was made for.
    listed: (Vec<FeedName>, Vec<CountryCode>),
}

impl GridScreen for Data {
    const TITLE: &'static str = "Data";
    const ABOUT: &'static str = "The tables that reports read, under warehouse IDs, and the ODS with the source's own IDs. \
        A row marked - is deleted in the source. Nothing can be edited here.";

    fn tabs() -> Vec<Grid> {
        vec![Grid::new("Tables", Dataset::Given(Arc::default()), &TABLES)]
    }

    fn obstacle(&self, command: Command, grid: &Grid, cx: &Context) -> Option<&'static str> {
        (command == Command::Versions && master(grid, cx).is_none()).then_some("Only a master's rows have versions")
    }

    fn run(&mut self, command: Command, browser: &mut Browser, cx: &mut Context) {
        let grid = browser.grid();
        let Some(record) = grid.current() else { return };
        match command {
            Command::Enter if matches!(grid.query().dataset, Dataset::Given(_)) => {
                let feed = record.get("feed").into();
                let country = record.get("country");
                let dataset = match record.parsed("layer") {
                    Ok(Layer::Ods) => Dataset::Ods { feed },
                    Ok(Layer::Versions) => Dataset::Versions { feed },
                    Ok(Layer::Union) => Dataset::Warehouse { feed, country: None },
                    Ok(Layer::Country) => Dataset::Warehouse { feed, country: Some(country.into()) },
                    Err(error) => return cx.fail(&error),
                };
                browser.open(rows(dataset));
            }
            Command::Enter => inspect(browser.grid(), cx),
            Command::Versions => {
                let Some(feed) = master(grid, cx) else { return };
                let mut versions = rows(Dataset::Versions { feed });
                versions.set_filter(&same_master(&record));
                browser.open(versions);
            }
            _ => {}
        }
    }

    fn show(&mut self, query: &Query, browser: &mut Browser) -> bool {
        matches!(query.dataset, Dataset::Ods { .. } | Dataset::Warehouse { .. } | Dataset::Versions { .. })
            && browser.show_opened(rows(query.dataset.clone()), query)
    }

    fn sync(&mut self, browser: &mut Browser, cx: &mut Context) {
        let now = (cx.catalog.feeds.iter().map(|feed| feed.name.clone()).collect(), cx.catalog.countries.clone());
        if self.listed != now || now.0.is_empty() {
            if let [list] = browser.tabs_mut() {
                list.set_dataset(Dataset::Given(Arc::new(tables(&cx.catalog))));
            }
            self.listed = now;
        }
    }
}

fn name(dataset: &Dataset) -> String {
    match dataset {
        Dataset::Ods { feed } => format!("{feed} as loaded"),
        Dataset::Versions { feed } => format!("{feed} versions"),
        Dataset::Warehouse { feed, country: Some(country) } => format!("{feed} in {country}"),
        Dataset::Warehouse { feed, country: None } => feed.to_string(),
        _ => String::new(),
    }
}

fn rows(dataset: Dataset) -> Grid {
    Grid::new(name(&dataset), dataset, &ROWS)
}

/// Each feed's own tables first, then those of the countries.
fn tables(catalog: &Catalog) -> Page {
    let row = |feed: &str, layer: Layer, country: &str, holds: &str| -> Row {
        [feed, layer.into(), country, holds].map(Text::from).to_vec()
    };
    let mut rows = Vec::new();
    for feed in &catalog.feeds {
        rows.push(row(&feed.name, Layer::Union, "", "all countries, history and loads together"));
        if feed.master {
            rows.push(row(&feed.name, Layer::Versions, "", "every version of each master"));
        }
        rows.push(row(&feed.name, Layer::Ods, "", "as loaded, under the source's IDs"));
    }
    for feed in &catalog.feeds {
        for country in &catalog.countries {
            rows.push(row(&feed.name, Layer::Country, country, "one country's part of the union"));
        }
    }
    let column = |name: &str| GridColumn { key: name != "holds", ..GridColumn::text(name) };
    Page { columns: ["feed", "layer", "country", "holds"].map(column).to_vec(), rows }
}

/// The master feed whose warehouse rows the grid shows.
fn master(grid: &Grid, cx: &Context) -> Option<FeedName> {
    let Dataset::Warehouse { feed, .. } = &grid.query().dataset else { return None };
    cx.catalog.feeds.iter().any(|info| info.name == *feed && info.master).then(|| feed.clone())
}

fn same_master(record: &GridRow) -> String {
    let keys = record.pairs().filter(|(column, _)| column.key || column.name == "country_code");
    keys.map(|(column, cell)| filter_term(&column.name, cell)).collect::<Vec<_>>().join(" ")
}
