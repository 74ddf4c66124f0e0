//! `apply`: what differs between two definitions, and which rows must be placed again for it.

use std::collections::BTreeSet;

use super::{recompute, rescale, reshape};
use crate::backend::change::entry::{DefinitionText, Entry, OwnTarget};
use crate::backend::change::execution::Execution;
use crate::backend::change::outcome::Plan;
use crate::backend::placing::placing_run::{Placing, Purpose};
use crate::backend::tables::layout::Layout;
use crate::backend::tables::transaction::Tx;
use crate::backend::tables::{change_rows, meta, ods, routing_values, waits};
use crate::config::{Config, FILE_NAME};
use crate::db::Json;
use crate::db::postgres::rights::Rights;
use crate::error::Result;
use crate::model::definition::{Feed, Kind, Mode};
use crate::model::finding::{Code, Finding};

/// One setting, with its value before and after.
struct Difference {
    path: Vec<String>,
    was: Option<String>,
    is: Option<String>,
}

fn differences(old: &Config, new: &Config) -> Vec<Difference> {
    let (old, new) = (old.settings(), new.settings());
    let paths: indexmap::IndexSet<_> = new.keys().chain(old.keys()).collect();
    let all = paths.into_iter().map(|path| Difference {
        path: path.clone(),
        was: old.get(path).cloned(),
        is: new.get(path).cloned(),
    });
    all.filter(|difference| difference.was != difference.is).collect()
}

impl Difference {
    fn parts(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    fn describe(&self, old: &Config, new: &Config) -> String {
        let exists = |config: &Config| match self.parts()[..] {
            ["feeds", feed, ..] => config.definition.feed(feed).is_some(),
            ["domains", domain, ..] => config.definition.domain(domain).is_some(),
            _ => true,
        };
        let (path, parts) = (self.path.join("."), self.parts());
        match (&parts[..], &self.was, &self.is) {
            ([kind, name, ..], ..) if !exists(old) => format!("add the {} {name}", kind.trim_end_matches('s')),
            ([kind, name, ..], ..) if !exists(new) => format!("remove the {} {name}", kind.trim_end_matches('s')),
            (["feeds", feed, "columns", column], None, _) => format!("add the column {column} to {feed}"),
            (["feeds", feed, "columns", column], _, None) => format!("remove the column {column} from {feed}"),
            (_, Some(was), Some(is)) => format!("change {path} from {was} to {is}"),
            (_, None, Some(is)) => format!("set {path} = {is}"),
            (_, _, None) => format!("unset {path}"),
        }
    }

    /// Whether it can change where the stored rows of this feed of the new definition go.
    fn moves_rows_of(&self, feed: &Feed, new: &Config) -> bool {
        match self.parts()[..] {
            ["default_language"] => feed.kind == Kind::Text,
            ["feeds", name, "country" | "amount" | "checks" | "release" | "replaces_legacy"] => feed.name == name,
            ["feeds", name, "columns", _] => feed.name == name && self.was.is_some(),
            ["domains", name, _] => feed.id_columns().any(|(_, id)| new.definition.domains[id.domain].name == name),
            _ => false,
        }
    }

    /// Even a new column or label counts as an alteration: the one can hold rows, the other scans adopted tables again.
    fn only_adds(&self, old: &Config) -> bool {
        match self.parts()[..] {
            ["feeds", feed, ..] => old.definition.feed(feed).is_none(),
            ["domains", domain, ..] => old.definition.domain(domain).is_none(),
            _ => false,
        }
    }
}

pub fn plan_definition(tx: &mut Tx<'_>, file: &Config, plan: &mut Plan) -> Result<()> {
    let stored = &tx.layout.config.clone();
    let steps: indexmap::IndexSet<_> =
        differences(stored, file).iter().map(|difference| difference.describe(stored, file)).collect();
    plan.outcome.summary = "apply the definition".into();
    plan.outcome.notes = steps.into_iter().collect();
    if file.stored_text == stored.stored_text {
        return Ok(());
    }
    if let Some(change) = replaced_by(tx, file)?.filter(|_| !file.means_the_same_as(stored)) {
        let message = format!("this is the definition as it was before change {change}, which it would take back");
        let hint = "is keybridge.toml an old copy? Get the current one; `keybridge log` says who changed it";
        plan.outcome.find(Finding::new(Code::Reverts, message).hint(hint));
    }
    if plan.outcome.notes.is_empty() {
        plan.outcome.notes.push("store the new sources, reading settings or order".into());
    }
    for feed in file.definition.feeds.iter().filter(|feed| feed.mode == Mode::Delta) {
        if stored.definition.feed(&feed.name).is_some_and(|was| !was.filter.is_empty() && was.filter != feed.filter) {
            let name = &feed.name;
            plan.outcome.notes.push(format!("rows that {name}'s filter left out come only with `load {name} --again`"));
        }
    }
    let side = |config: &Config| Some(DefinitionText { definition: config.stored_text.as_str().into() });
    plan.entries.push_own(OwnTarget::Definition, &Entry::new(side(stored), side(file)))
}

/// The last change that replaced a definition which means the same as this one.
fn replaced_by(tx: &mut Tx<'_>, file: &Config) -> Result<Option<i64>> {
    for (change, row) in change_rows::committed_with(tx.store, OwnTarget::Definition.into_str())? {
        let text = row.before.and_then(|Json(values)| values.into_values().next()).unwrap_or_default();
        if Config::parse("an earlier definition", &text)?.means_the_same_as(file) {
            return Ok(Some(change.change));
        }
    }
    Ok(None)
}

pub fn execute_definition(tx: &mut Tx<'_>, entry: &Entry<DefinitionText>, execution: &mut Execution) -> Result<()> {
    let old = tx.layout.clone();
    let Some(DefinitionText { definition: text }) = &entry.after else { return Ok(()) };
    if entry.before.as_ref().is_none_or(|before| before.definition != old.config.stored_text) {
        execution.stale("the stored definition".into());
        return Ok(());
    }
    let new = Layout { config: Config::parse(FILE_NAME, text)?.into(), ..Layout::clone(&old) };
    let differences = differences(&old.config, &new.config);
    execution.only_adds_feeds = differences.iter().all(|difference| difference.only_adds(&old.config));
    let rights = Rights::read(tx.store)?;
    let lifted = reshape::lift(tx, &old, &new)?;
    meta::set_definition(tx.store, text)?;
    tx.reload()?;
    // It counts feeds and domains by position, which has changed.
    execution.placing = Placing::new(tx, Purpose::Update, tx.now.clone());
    execution.grow_layout_with(tx, rights)?;
    reshape::put_back(tx, lifted)?;
    if let Some(sync) = &execution.sync {
        sync.index(tx.store)?;
    }

    let mut moved = BTreeSet::new();
    for feed in &new.definition().feeds {
        let Some(was) = old.definition().feed(&feed.name) else { continue };
        rescale::stored_amounts(tx, (old.definition(), was), feed, execution)?;
        let is_recomputed = recompute::stored_rows(tx, (old.definition(), was), feed, execution)?;
        let masters = feed.id_columns().filter_map(|(_, id)| Some(id.reference?.master));
        let follows_one = masters.chain(feed.parent().map(|(parent, _)| parent)).any(|other| moved.contains(&other));
        if is_recomputed
            || follows_one
            || differences.iter().any(|difference| difference.moves_rows_of(feed, &new.config))
        {
            moved.insert(feed.index);
            execution.placing.affected.whole_feed(feed);
            routing_values::refill(tx, feed)?;
        }
        let name = |feed: &Feed, column: Option<usize>| column.map(|column| feed.columns[column].name.clone());
        if was.id_columns().count() != feed.id_columns().count()
            || name(was, was.label) != name(feed, feed.label)
            || moved.contains(&feed.index)
        {
            for country in &new.countries {
                execution.recount_historic(tx, feed, country)?;
            }
        }
        let amount = |feed: &Feed| name(feed, feed.amount.map(|amount| amount.column));
        if amount(was) != amount(feed) {
            // A purged fact has kept only the old column's amount.
            ods::restore_purged(tx, feed)?;
        }
        if was.latest_by.is_some() && name(was, was.latest_by) != name(feed, feed.latest_by) {
            ods::clear_delete_stamps(tx, feed)?;
        }
        if was.manual_release && !feed.manual_release {
            waits::clear(tx.store, &feed.name)?;
        }
    }
    Ok(())
}
