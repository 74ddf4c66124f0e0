//! The rows of the ODS that a full extract speaks for: the live ones inside the feed's window, and its headers'.

use chrono::NaiveDate;

use super::layout::{Layout, SOURCE_KEY};
use super::mends;
use crate::db::{Batch, Dialect, Lookup, SqlType, Store, literal, quote};
use crate::error::{Error, Result};
use crate::model::definition::{Feed, Reach};
use crate::model::diff::window_start;
use crate::model::key::parse_hash;
use crate::model::replay::Extent;
use crate::model::types::CountryCode;
use crate::model::value::{Text, date_text, day_of};

/// A date of a feed's rows, which may stand in their headers.
#[derive(Clone)]
pub struct DateColumn {
    pub name: Text,
    /// How many headers up it stands.
    depth: usize,
    expression: String,
    kind: SqlType,
}

/// In every statement here the feed's ODS is `t0`, its headers' is `t1`, and so on.
pub struct Window<'a> {
    layout: &'a Layout,
    feed: &'a Feed,
    /// The feed, then its header, then that one's.
    lineage: Vec<&'a Feed>,
    /// Each date that bounds the window, with its test.
    bounds: Vec<(DateColumn, String)>,
    is_chosen: bool,
    /// The first and last day of the feed's own window.
    days: Option<(NaiveDate, Option<NaiveDate>)>,
}

impl<'a> Window<'a> {
    /// `chosen` is `--window`.
    pub fn new(
        layout: &'a Layout,
        feed: &'a Feed,
        run_date: NaiveDate,
        chosen: Option<(NaiveDate, NaiveDate)>,
    ) -> Result<Self> {
        let lineage = std::iter::successors(Some(feed), |item| layout.definition().parent_of(item)).collect();
        let mut this = Self { layout, feed, lineage, bounds: Vec::new(), is_chosen: chosen.is_some(), days: None };
        for depth in 0..this.lineage.len() {
            let Some(window) = this.lineage[depth].window else { continue };
            let date = match window.column {
                Reach::Own(column) => this.date_column(depth, column),
                Reach::Parent(column) => this.date_column(depth + 1, column),
            };
            let first = chosen.map_or(window_start(run_date, window.days), |(from, _)| from);
            if depth == 0 {
                this.days = Some((first, chosen.map(|(_, to)| to)));
            }
            let inside = this.between(&date, first, chosen.map(|(_, to)| to));
            // Otherwise a row without a date could never be deleted.
            let test = format!("({} IS NULL OR {inside})", date.expression);
            this.bounds.push((date, test));
        }
        if chosen.is_some() && this.bounds.is_empty() {
            return Err(Error::usage(format!("{} has no date for --window to apply to", feed.name))
                .hint("give it, in full mode, window = { column = \"budat\", days = 90 }"));
        }
        Ok(this)
    }

    /// The rows that a full extract has spoken for. `earliest` is the first value that it showed, if that was sought.
    pub fn extent(&self, earliest: Option<Text>) -> Extent {
        match (self.bounds.as_slice(), self.days) {
            ([], _) => Extent::All,
            ([(date, _)], Some((first, last))) if date.depth == 0 => Extent::Dates {
                column: date.name.clone(),
                first_day: date_text(first),
                last_day: last.map(date_text),
                from: if self.is_chosen { Some(date_text(first)) } else { earliest },
            },
            _ => Extent::Unknown,
        }
    }

    /// Whether an extract speaks for all live rows.
    pub fn is_open(&self) -> bool {
        self.bounds.is_empty()
    }

    fn date_column(&self, depth: usize, column: usize) -> DateColumn {
        let feed = self.lineage[depth];
        let column = &feed.columns[column];
        let mut expression = format!("t{depth}.{}", quote(&column.name));
        if self.layout.mended.contains(&feed.name) {
            // Without its mended date, a row would count as inside for ever, and be deleted once extracts leave it out.
            let mended = mends::withheld_value(self.layout, feed, &column.name, &format!("t{depth}.{SOURCE_KEY}"));
            expression = format!("COALESCE({expression}, {})", self.layout.dialect.cast(&mended, column.kind.into()));
        }
        DateColumn { name: column.name.clone(), depth, expression, kind: column.kind.into() }
    }

    fn between(&self, date: &DateColumn, first: NaiveDate, last: Option<NaiveDate>) -> String {
        let bound = |day: NaiveDate| self.layout.dialect.cast(&literal(&date_text(day)), date.kind);
        let mut test = format!("{} >= {}", date.expression, bound(first));
        // The day after 9999-12-31 has no date that both databases read.
        if let Some(next) = last.and_then(|last| last.succ_opt()).filter(|next| date_text(*next).len() == 10) {
            test += &format!(" AND {} < {}", date.expression, bound(next));
        }
        test
    }

    /// What follows FROM, joined to this many headers.
    fn joined(&self, headers: usize) -> String {
        let mut from = format!("{} t0", self.layout.source_rows(self.feed));
        for (depth, (item, header)) in self.lineage.iter().zip(self.lineage.iter().skip(1)).enumerate().take(headers) {
            let next = depth + 1;
            let mut on = Vec::new();
            for (&ours, &theirs) in item.parent().into_iter().flat_map(|(_, on)| on).zip(&header.key) {
                let ours = format!("t{depth}.{}", quote(&item.columns[ours].name));
                on.push(self.layout.dialect.same(&ours, &format!("t{next}.{}", quote(&header.columns[theirs].name))));
            }
            let mut table = self.layout.source_rows(header);
            if self.layout.definition().citus {
                // Citus joins distributed tables only on their source keys. OFFSET has it gather the window's headers.
                let own = self.bounds.iter().filter(|(date, _)| date.depth == next);
                let inside: String = own.map(|(_, test)| format!(" AND {test}")).collect();
                table = format!("(SELECT * FROM {table} t{next} WHERE 1 = 1{inside} OFFSET 0)");
            }
            from += &format!(" JOIN {table} t{next} ON {}", on.join(" AND "));
        }
        from
    }

    /// The live rows inside the window, as they stand after FROM. `join` is a further one.
    fn live_rows(&self, join: &str) -> String {
        let headers = self.bounds.iter().map(|(date, _)| date.depth).max().unwrap_or(0);
        let inside: String = self.bounds.iter().map(|(_, test)| format!(" AND {test}")).collect();
        // Without a window, the narrow table of current versions says it all.
        let from = if self.bounds.is_empty() {
            format!("{} t0", self.layout.current(self.feed).sql)
        } else {
            self.joined(headers)
        };
        format!("{from}{join} WHERE t0._deleted_fg = 0{inside}")
    }

    /// Gives each live row's key and hash.
    pub fn each_hash(&self, store: &mut Store, mut each: impl FnMut(&str, u128) -> Result<()>) -> Result<()> {
        if store.dialect == Dialect::Postgres && self.bounds.is_empty() && !self.layout.definition().citus {
            return self.each_hash_by_pages(store, each);
        }
        let statement = format!("SELECT t0.{SOURCE_KEY}, t0._update_hash FROM {}", self.live_rows(""));
        // The cells are borrowed, since a hash is too long to be moved without an allocation.
        store.each(&statement, &[], |row| if let [key, hash] = &row[..] { each(key, parse_hash(hash)) } else { Ok(()) })
    }

    /// Sending a row costs PostgreSQL and its driver more than reading it, so many pages' rows come as one text.
    fn each_hash_by_pages(&self, store: &mut Store, mut each: impl FnMut(&str, u128) -> Result<()>) -> Result<()> {
        const PAGES_AT_ONCE: u32 = 256;
        let statement = format!(
            "SELECT (SELECT string_agg(t0._update_hash || ' ' || octet_length(t0.{SOURCE_KEY}) || ' ' || t0.{SOURCE_KEY}, '') \
             FROM {} AND t0.ctid >= CAST('(' || page || ',0)' AS tid) AND t0.ctid < CAST('(' || page + {PAGES_AT_ONCE} || ',0)' AS tid)) \
             FROM generate_series(0, pg_relation_size(to_regclass($1)) / CAST(current_setting('block_size') AS bigint), {PAGES_AT_ONCE}) page",
            self.live_rows("")
        );
        let table = self.layout.current(self.feed).sql;
        store.each(&statement, &[table.as_str().into()], |row| {
            let mut rest = row.first().map_or("", Text::as_str);
            while let Some((hash, after)) = rest.split_once(' ') {
                let key =
                    after.split_once(' ').and_then(|(length, after)| after.split_at_checked(length.parse().ok()?));
                let (key, after) = key.ok_or_else(|| Error::environment(format!("a hash in {table} is damaged")))?;
                each(key, parse_hash(hash))?;
                rest = after;
            }
            Ok(())
        })
    }

    /// Counts the live rows, or those that are live in one country, but no further than `most`.
    pub fn count_live(&self, store: &mut Store, country: Option<&CountryCode>, most: u64) -> Result<u64> {
        let placed = country.map_or(String::new(), |country| {
            let loaded = self.layout.loaded(self.feed, country).sql;
            format!(" JOIN {loaded} l ON l.{SOURCE_KEY} = t0.{SOURCE_KEY} AND l._deleted_fg = 0")
        });
        store.one(&format!("SELECT COUNT(*) FROM (SELECT 1 FROM {} LIMIT {most}) live", self.live_rows(&placed)), &[])
    }

    /// The dates whose start follows from the run's date, which the extract may not agree with.
    pub fn rolling_dates(&self) -> Vec<DateColumn> {
        self.bounds.iter().filter(|_| !self.is_chosen).map(|(date, _)| date.clone()).collect()
    }

    /// The dates that say when a row happened: its own, or else its nearest header's.
    pub fn dating_columns(&self) -> Vec<DateColumn> {
        for (depth, feed) in self.lineage.iter().enumerate() {
            if let Some(Reach::Parent(column)) = feed.window.map(|window| window.column) {
                return vec![self.date_column(depth + 1, column)];
            }
            let own = feed.dating_columns();
            if !own.is_empty() {
                return own.into_iter().map(|column| self.date_column(depth, column)).collect();
            }
        }
        Vec::new()
    }

    /// Each of these source keys that has this date, with its value.
    pub fn dates_of(&self, store: &mut Store, date: &DateColumn, keys: &[Text]) -> Result<Vec<(Text, Text)>> {
        let key = format!("t0.{SOURCE_KEY}");
        let statement = format!("SELECT {key}, {} FROM {}", date.expression, self.joined(date.depth));
        let indexed = date.depth == 0 || !self.lineage.iter().any(|feed| self.layout.is_purged(feed));
        let lookup = Lookup { indexed, ..Lookup::by_code(statement, &key) };
        let mut dates: Vec<(Text, Text)> = store.find_as(&lookup, &Batch::singles(keys))?;
        dates.retain(|(_, value)| !value.is_empty());
        Ok(dates)
    }

    /// The lowest `count` values of a date among the live rows, in order.
    pub fn earliest(
        &self,
        store: &mut Store,
        date: &DateColumn,
        count: u64,
        each: impl FnMut(Text) -> Result<()>,
    ) -> Result<()> {
        let (value, rows) = (&date.expression, self.live_rows(""));
        store.each_as(
            &format!("SELECT {value} FROM {rows} AND {value} IS NOT NULL ORDER BY 1 LIMIT {count}"),
            &[],
            each,
        )
    }

    /// The first and the last day of the live rows that were there before this run, inside the window or not.
    pub fn days_left(&self, store: &mut Store, date: &DateColumn, run: i64) -> Result<Option<(Text, Text)>> {
        let (value, from) = (&date.expression, self.joined(date.depth));
        let older = "t0._deleted_fg = 0 AND NOT (t0._run = $1 AND t0._dcr = t0._dmr)";
        let statement = format!("SELECT MIN({value}), MAX({value}) FROM {from} WHERE {older}");
        let ends: Option<(Text, Text)> = store.first(&statement, &[run.into()])?;
        let ends = ends.filter(|(first, _)| !first.is_empty());
        Ok(ends.map(|(first, last)| (day_of(&first).into(), day_of(&last).into())))
    }

    pub fn has_live_row_on(&self, store: &mut Store, date: &DateColumn, day: NaiveDate) -> Result<bool> {
        let on_that_day = self.between(date, day, Some(day));
        store.any(&format!("{} WHERE t0._deleted_fg = 0 AND {on_that_day}", self.joined(date.depth)), &[])
    }
}
