//! `history adopt --renamed`: an adoption follows its table to a new name, which frees the old one for a view.

use super::adopt::find_table;
use crate::backend::change::entry::{Entry, OwnTarget};
use crate::backend::change::outcome::Plan;
use crate::backend::tables::adopted_names::{Astray, renamed_to};
use crate::backend::tables::adoptions::{Adoption, AdoptionRow};
use crate::backend::tables::transaction::Tx;
use crate::db::Name;
use crate::error::{Error, Result};
use crate::model::country;
use crate::model::definition::Feed;
use crate::model::finding::{Code, Finding};
use crate::model::types::CountryCode;
use crate::model::words::quoted;

/// `former` is the name under which the table was adopted, if the user gave it.
pub fn plan_following(
    tx: &mut Tx<'_>,
    feed: &str,
    country: &str,
    former: Option<&str>,
    renamed: &str,
    plan: &mut Plan,
) -> Result<()> {
    let (layout, stewards) = (tx.layout.clone(), tx.stewards.clone());
    let (feed, plain) = (layout.feed(feed)?, |name: &Name| layout.dialect.plain(name));
    let country = match country::known(country, &stewards.countries) {
        Ok(country) => &country.code,
        Err(finding) => {
            plan.outcome.find(finding);
            return Ok(());
        }
    };
    let history = format!("{country}'s {} history", feed.name);
    let Some(Adoption { table: old, .. }) = layout.adoption(feed, country) else {
        return Err(Error::usage(format!("{history} is no adopted table")).hint("adopt one without --renamed"));
    };
    let new = find_table(tx, renamed)?;
    plan.outcome.summary = format!("follow {} to its new name {}", plain(old), plain(&new));
    if new == *old {
        return Ok(());
    }
    let names_old = |typed: &&str| {
        [plain(old), old.name.to_string()].iter().any(|name| name.eq_ignore_ascii_case(&typed.replace('"', "")))
    };
    if let Some(former) = former.filter(|typed| !names_old(typed)) {
        let message = format!("{history} was adopted as {}, not as {}", plain(old), quoted(former));
        return Err(Error::usage(message).hint("leave that name out"));
    }
    let to_adopt = "to adopt another table, name it without --renamed";
    match renamed_to(tx.store, &layout, feed, country)? {
        Some(found) if found == new => {}
        Some(found) => {
            let message = format!("{} was renamed to {}, not to {}", plain(old), plain(&found), plain(&new));
            return Err(Error::refused(message).hint(to_adopt));
        }
        None if Astray::of(tx.store, old)?.is_none() => {
            let hint = format!("rename it first, with ALTER TABLE; {to_adopt}");
            return Err(Error::refused(format!("{} has not been renamed", plain(old))).hint(hint));
        }
        // It was dropped and made anew, which is the only way to rename one of SQLite's views.
        None => {
            let message = format!("{history} will be read from {}, which may be another table", plain(&new));
            plan.outcome.find(Finding::new(Code::Restates, message));
        }
    }
    follow(plan, feed, country, &layout.adoptions[&(feed.name.clone(), country.clone())], &new)?;

    // No view can be written while any adopted name leads nowhere, so other renamed tables cannot wait for their turn.
    for ((other, code), adoption) in
        layout.adoptions.iter().filter(|((name, code), _)| (name, code) != (&feed.name, country))
    {
        let other = layout.feed(other)?;
        let found = match Astray::of(tx.store, &adoption.table)? {
            _ if adoption.table == *old => Some(new.clone()),
            Some(_) => renamed_to(tx.store, &layout, other, code)?,
            None => None,
        };
        if let Some(found) = found {
            let (from, to) = (plain(&adoption.table), plain(&found));
            plan.outcome.notes.push(format!("{code}'s {} history also follows {from} to {to}", other.name));
            follow(plan, other, code, adoption, &found)?;
        }
    }
    Ok(())
}

fn follow(plan: &mut Plan, feed: &Feed, country: &CountryCode, adoption: &Adoption, table: &Name) -> Result<()> {
    let row = |adoption: &Adoption| Some(AdoptionRow::new(&feed.name, country, adoption));
    let renamed = Adoption { table: table.clone(), ..adoption.clone() };
    plan.entries.push_own(OwnTarget::Adoptions, &Entry::new(row(adoption), row(&renamed)))
}
