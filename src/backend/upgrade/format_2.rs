//! What format 2 needs beyond its SQL migration.

use serde_json::Value;

use crate::backend::layout::Own;
use crate::backend::layout::own::{MAPPINGS, new_address, old_address};
use crate::backend::store::{Batch, Json, Table};
use crate::backend::tables::rejects::RejectLine;
use crate::backend::tables::run_files::RunFile;
use crate::backend::transaction::{BATCH, Tx};
use crate::error::Result;
use crate::model::guard::name_shape;
use crate::model::id::Domain;
use crate::model::key::Fingerprint;
use crate::model::value::{Row, Text};

pub fn fill_in(tx: &mut Tx<'_>) -> Result<()> {
    readdress_ids(tx)?;
    list_the_last_runs_files(tx)?;
    take_whole_lines_out_of_the_log(tx)
}

/// IDs that differ only in case now stand together, so those with a lower-case letter get new addresses.
fn readdress_ids(tx: &mut Tx<'_>) -> Result<()> {
    readdress(tx, &tx.own(Own::HistoricIds), &["address", "year", "origin"], &[("address", "id", old_address)])?;
    let addresses: [Addressed; 2] = [("new_address", "new_id", new_address), ("old_address", "old_id", old_address)];
    readdress(tx, &tx.own(MAPPINGS), &["old_address", "year"], &addresses)
}

/// A column with an address, the column with its ID, and what makes the one of the other.
type Addressed = (&'static str, &'static str, fn(&Domain, &str, &str) -> Text);

fn readdress(tx: &mut Tx<'_>, table: &Table, key: &[&str], addresses: &[Addressed]) -> Result<()> {
    let layout = tx.layout.clone();
    let at = |name: &str| table.fields.iter().position(|field| field.name == name).unwrap_or_default();
    let key: Vec<usize> = key.iter().map(|name| at(name)).collect();
    let (mut outdated, mut current) = (tx.sorter(8), tx.sorter(8));
    let has_words: Vec<_> = addresses.iter().map(|(address, ..)| format!("{address} LIKE '%~%'")).collect();
    tx.store.each(&format!("{} WHERE {}", table.select(), has_words.join(" OR ")), &[], |row| {
        let Some((_, domain)) = layout.definition().domain(&row[at("domain")]) else { return Ok(()) };
        let mut new = row.clone();
        for (address, id, make) in addresses {
            new[at(address)] = make(domain, &row[at("country")], &row[at(id)]);
        }
        if new != *row {
            outdated.push_row("", &key.iter().map(|&field| row[field].clone()).collect::<Row>())?;
            current.push_row("", &new)?;
        }
        Ok(())
    })?;
    let (mut outdated, mut current) = (outdated.finish()?, current.finish()?);
    while let Some(keys) = Some(outdated.next_rows(BATCH)?).filter(|keys| !keys.is_empty()) {
        tx.store.delete(table, &key, &Batch::of(keys))?;
        tx.store.insert(table, &Batch::of(current.next_rows(BATCH)?))?;
    }
    Ok(())
}

/// Discarding a line that was rejected as a whole logged its text, where the reader role can see it.
fn take_whole_lines_out_of_the_log(tx: &mut Tx<'_>) -> Result<()> {
    let (changes, rows) = (tx.own(Own::Changes).sql, tx.own(Own::ChangeRows).sql);
    let lines = tx.store.name_of::<RejectLine>();
    let is_whole_line = |tx: &mut Tx<'_>, run: &Value, position: &Value| {
        let number = |value: &Value| value.as_str().and_then(|text| text.parse::<i64>().ok()).unwrap_or(-1).into();
        tx.store.any(&format!("{lines} WHERE run = $1 AND position = $2"), &[number(run), number(position)])
    };
    let mut touched = std::collections::BTreeSet::new();
    for side in ["before", "after"] {
        let statement =
            format!("SELECT change, position, {side} FROM {rows} WHERE target = 'rejects' AND {side} <> ''");
        for (change, position, Json(mut reject)) in tx.store.select::<(i64, i64, Json<Value>)>(&statement, &[])? {
            if !is_whole_line(tx, &reject["run"], &reject["position"])? {
                continue;
            }
            reject.as_object_mut().map(|fields| fields.shift_remove("raw"));
            let update = format!("UPDATE {rows} SET {side} = $3 WHERE change = $1 AND position = $2");
            tx.store.execute(&update, &[change.into(), position.into(), reject.to_string().as_str().into()])?;
            touched.insert(change);
        }
    }
    // A change also keeps the first edits that its author was shown, as pairs of column and value.
    for change in touched {
        let statement = format!("SELECT outcome FROM {changes} WHERE change = $1");
        let Some(Json::<Value>(mut outcome)) = tx.store.first(&statement, &[change.into()])? else { continue };
        for edit in outcome["edits"].as_array_mut().into_iter().flatten().filter(|edit| edit["table"] == "rejects") {
            for side in ["before", "after"] {
                let Some(pairs) = edit[side].as_array_mut() else { continue };
                let value = |column: &str| {
                    pairs.iter().find(|pair| pair[0] == column).map_or(Value::Null, |pair| pair[1].clone())
                };
                if is_whole_line(tx, &value("run"), &value("position"))? {
                    pairs.retain(|pair| pair[0] != "raw");
                }
            }
        }
        let update = format!("UPDATE {changes} SET outcome = $2 WHERE change = $1");
        tx.store.execute(&update, &[change.into(), outcome.to_string().as_str().into()])?;
    }
    Ok(())
}

/// Format 1 kept only their names. That is enough to miss a part, and to pass over a delta that has not been touched.
fn list_the_last_runs_files(tx: &mut Tx<'_>) -> Result<()> {
    let last = format!(
        "SELECT run, source FROM {} WHERE feed = $1 AND status = 'loaded' ORDER BY run DESC LIMIT 1",
        tx.own(Own::Runs).sql
    );
    for feed in &tx.layout.clone().definition().feeds {
        let Some((run, source)) = tx.store.first::<(i64, Text)>(&last, &[(&feed.name).into()])? else { continue };
        let file = |(name, position): (&str, u32)| RunFile {
            run,
            position,
            feed: feed.name.clone(),
            name: name.into(),
            name_shape: name_shape(name),
            content_hash: None,
            rows_hash: Fingerprint::default(),
            row_count: 1,
            ends_its_last_line: None,
            headers: Json(Vec::new()),
        };
        tx.store.insert_records(&source.split(", ").zip(1..).map(file).collect::<Vec<_>>())?;
    }
    Ok(())
}
