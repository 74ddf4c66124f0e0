//! Makes the example workspace of `keybridge demo`: a retailer in five countries that has just moved to a new system.
//!
//! It is made as a user's would be. Files are written, and then imported and loaded through the backend's public
//! interface. `retailer` holds the made-up countries, suppliers and articles, from which four modules write the files:
//!
//! - `legacy`: the old warehouses' history, under the old IDs.
//! - `tables`: the countries, routing rules, ranges and mappings that a steward keeps.
//! - `extracts`: two days of data from the new system. Day 1 is loaded, and day 2 is left for the user.
//! - `point_of_sale`: three retailers' weekly sales, with a corrected week, an unknown code and a wrong file.
//!
//! Some of the data is wrong on purpose, so that there are held rows, collisions and a failed run to look at.

mod calendar;
mod extracts;
mod file;
mod legacy;
mod point_of_sale;
mod retailer;
mod tables;

use std::fs;
use std::path::Path;

use chrono::TimeDelta;

use self::calendar::Calendar;
use crate::backend::{
    Backend, Change, Dataset, HistoryCountry, ImportOptions, Input, Intent, LoadRequest, Query, Workspace, filter_term,
};
use crate::error::{Error, Result};
use crate::model::steward::StewardTable;

const DEFINITION: &str = include_str!("keybridge.toml");

/// Each feed with its file, masters first.
const FEEDS: [(&str, &str); 8] = [
    ("supplier", "suppliers"),
    ("article", "articles"),
    ("shipping_point", "shipping-points"),
    ("article_text", "article-texts"),
    ("purchase", "purchases"),
    ("invoice", "invoices"),
    ("transfer_in", "transfers"),
    ("transfer_out", "transfers"),
];

/// Makes the example workspace in `folder` through the backend, or finds it already made.
pub fn create(folder: &Path, database: Option<&str>) -> Result<Workspace> {
    create_with(folder, database, |workspace| workspace)
}

/// The same, where `adjust` fixes the clock and the user.
pub fn create_with(
    folder: &Path,
    database: Option<&str>,
    adjust: impl FnOnce(Workspace) -> Workspace,
) -> Result<Workspace> {
    claim(folder)?;
    let workspace = adjust(Workspace::open(folder, database)?);
    let yesterday = workspace.clone().at_time(workspace.now() - TimeDelta::days(1));
    let mut backend = yesterday.connect()?;
    // Every step can be repeated, so a demo whose making was interrupted is finished here.
    // The refused run is the last step.
    if backend.count(&Query { filter: filter_term("status", "refused"), ..Query::of(Dataset::Runs) })? == 0 {
        let calendar = Calendar { today: workspace.now().date() };
        let files = [legacy::files, tables::files, extracts::files, point_of_sale::files];
        for file in files.into_iter().flat_map(|files| files(calendar)) {
            write(&folder.join(file.path), &file.text)?;
        }
        fill(&mut backend, folder, calendar)?;
    }
    Ok(workspace)
}

/// Takes a new or empty folder, or one that holds a demo, so that nobody's own files are overwritten.
fn claim(folder: &Path) -> Result<()> {
    let file = folder.join("keybridge.toml");
    if fs::read_to_string(&file).is_ok_and(|text| text.lines().next() == DEFINITION.lines().next()) {
        return Ok(());
    }
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::usage("this folder holds other files, and no demo")
            .at(folder.display().to_string())
            .hint("name a new or empty folder"));
    }
    write(&file, DEFINITION)
}

fn write(file: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))
        .and_then(|()| fs::write(file, text))
        .map_err(|error| Error::environment(format!("cannot write the demo: {error}")).at(file.display().to_string()))
}

fn fill(backend: &mut Backend, folder: &Path, calendar: Calendar) -> Result<()> {
    let input = |path: String| Input::Files(vec![folder.join(path)]);
    let import = |table: StewardTable| Change::Import {
        table,
        input: input(format!("tables/{}.csv", table.into_str())),
        options: ImportOptions::default(),
    };
    commit(backend, &import(StewardTable::Countries), "The five countries")?;
    commit(backend, &import(StewardTable::Rules), "Plants and organisations of the new system")?;
    for (feed, name) in FEEDS {
        let path = format!("legacy/{name}.csv");
        if !folder.join(&path).exists() {
            continue;
        }
        let history = Change::HistoryRows {
            feed: feed.into(),
            input: input(path),
            country: HistoryCountry::Column("country".into()),
            options: ImportOptions::default(),
        };
        commit(backend, &history, "From the old warehouses")?;
    }
    commit(backend, &import(StewardTable::Ranges), "Ranges agreed for the go-live")?;
    commit(backend, &import(StewardTable::Mappings), "Mappings from the migration")?;
    commit(backend, &import(StewardTable::Codes), "The retailers' own article numbers")?;

    let day_1 = |feed: &str, name: &str| {
        let files = Some(vec![folder.join(format!("extracts/day-1/{name}.csv"))]);
        LoadRequest { feed: feed.into(), files, ..LoadRequest::default() }
    };
    for (feed, name) in FEEDS {
        load(backend, &day_1(feed, name))?;
    }
    let pos = LoadRequest { feed: "pos".into(), ..LoadRequest::default() };
    // West has sent nothing since, so it is late.
    let long_ago = calendar.days_ago(20).and_hms_opt(6, 0, 0);
    load(backend, &LoadRequest { layout: Some("west".into()), as_of: long_ago, ..pos.clone() })?;
    load(backend, &pos)?;
    let next = point_of_sale::next_file(calendar);
    write(&folder.join(next.path), &next.text)?;
    // The delete guard refuses this one, which leaves the steward a failed run to look at.
    backend.load(&day_1("article", "articles-cut-short")).map(drop)
}

fn load(backend: &mut Backend, request: &LoadRequest) -> Result<()> {
    backend.load(request)?.into_iter().find_map(|run| run.refusal).map_or(Ok(()), Err)
}

fn commit(backend: &mut Backend, change: &Change, reason: &str) -> Result<()> {
    let outcome =
        backend.commit(change, &Intent { reason: reason.into(), accept_warnings: true, ..Intent::default() })?;
    match outcome.findings.first().filter(|_| outcome.blocked) {
        Some(finding) => Err(Error::refused(format!("the demo cannot be made in this database: {}", finding.message))
            .hint("give it an empty database")),
        None => Ok(()),
    }
}
