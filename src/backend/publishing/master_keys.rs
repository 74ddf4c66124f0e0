//! Looks for two masters that a report could take for one. Keys that are plain numbers never can be.

use compact_str::ToCompactString;

use super::tables::SourceTable;
use crate::backend::tables::transaction::Tx;
use crate::error::{Error, Result};
use crate::model::publishing::surrogate::{as_reports_compare, sid};
use crate::model::value::Text;
use crate::model::words::quoted;
use crate::spill::Sorter;

/// Refuses two keys with one surrogate key. Returns a warning of those that differ only in case or trailing spaces.
pub fn check(tx: &mut Tx<'_>, table: &SourceTable) -> Result<Vec<String>> {
    let (name, mut warnings) = (&table.shape.name, Vec::new());
    for &(field, column) in &table.master_keys {
        let (mut by_sid, mut by_looks) = (tx.sorter(8), tx.sorter(8));
        for branch in &table.branches {
            tx.store.each_as(&branch.only(field), &[], |key: Text| {
                by_sid.push_as(&sid(&key).to_compact_string(), &key)?;
                by_looks.push_as(&as_reports_compare(&key), &key)
            })?;
        }
        let [key, sid] = [column, column + 1].map(|at| &table.shape.columns[at].name);
        if let Some(pair) = first_pair(by_sid)? {
            return Err(Error::refused(format!("in {name}, {pair} would share one {sid}"))
                .hint("give one of them another warehouse ID with a mapping; nothing was published"));
        }
        warnings.extend(first_pair(by_looks)?.map(|pair| {
            format!(
                "in {name}, {pair} differ only in case or trailing spaces, which Power BI and SQL Server's usual \
                 collations ignore: join on {sid}, not on {key}"
            )
        }));
    }
    Ok(warnings)
}

/// The first two different keys that are sorted under one text.
fn first_pair(keys: Sorter) -> Result<Option<String>> {
    let (mut keys, mut previous) = (keys.finish()?, None);
    while let Some((under, key)) = keys.next_row()? {
        if let Some((_, other)) = previous.take_if(|(was, other)| *was == under && *other != key) {
            let [other, key] = [other, key].map(|row: Vec<Text>| quoted(&row[0]));
            return Ok(Some(format!("{other} and {key}")));
        }
        previous = Some((under, key));
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_different_keys_make_a_pair() {
        let pair = |keys: &[(&str, &str)]| {
            let mut sorter = Sorter::new(0);
            keys.iter().for_each(|(under, key)| sorter.push_row(under, &[(*key).into()]).unwrap());
            first_pair(sorter).unwrap()
        };
        assert_eq!(pair(&[("1", "a"), ("2", "b"), ("1", "a")]), None);
        assert_eq!(pair(&[("1", "a"), ("2", "b"), ("1", "c")]).unwrap(), "\"a\" and \"c\"");
    }
}
