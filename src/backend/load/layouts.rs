//! Chooses the layout of each file, and says which columns the reader is to get under it.

use std::path::{Path, PathBuf};

use super::extract::cell_of;
use super::patterns::finds;
use crate::config::{FeedSource, FileLayout};
use crate::error::{Error, ErrorKind, Result};
use crate::model::definition::Feed;
use crate::model::value::{Text, Type};
use crate::model::words::{did_you_mean, first_few, printable, quoted};
use crate::read;
use crate::read::Way;
use crate::read::{Cell, Copies, Input, KeyPart, Origin, ReadOptions, Wanted};

/// All that decides how a run's input is read.
#[derive(Clone)]
pub struct Layouts {
    pub folder: PathBuf,
    pub source: FeedSource,
    /// The layout that the request names, for every file.
    pub named: Option<Text>,
    /// The year of the run, around which two-digit years lie.
    pub this_year: Option<i32>,
    pub copies: Copies,
}

/// Parts of an extract that follow each other, and share a layout.
pub struct Stretch<'a> {
    pub layout: &'a FileLayout,
    pub input: Input,
    /// How many parts come before it.
    pub first_part: usize,
}

pub fn named<'a>(feed: &Feed, source: &'a FeedSource, name: &str) -> Result<&'a FileLayout> {
    source.layouts.iter().find(|layout| layout.name == name).ok_or_else(|| {
        let names = source.layouts.iter().map(|layout| layout.name.as_str());
        Error::usage(format!("{} has no layout {}", feed.name, quoted(name))).hint(did_you_mean(
            name,
            names,
            "it has none; leave out --layout",
        ))
    })
}

/// The declared columns, then those of `filter`, then those of `delete_when`.
pub fn wanted(feed: &Feed, layout: &FileLayout) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    for (index, column) in feed.columns.iter().enumerate() {
        let way = match column.compute {
            // It only keeps its place in the row.
            Some(_) => Way { origin: Origin::Constant("".into()), default: None },
            None => layout.ways.get(&column.name).cloned().unwrap_or_default(),
        };
        let first_header = if let Origin::Headers(headers) = &way.origin { headers.first().cloned() } else { None };
        let header = first_header.unwrap_or_else(|| column.name.to_string());
        let part = match feed.key.contains(&index) {
            true => KeyPart::Yes,
            false if feed.key.is_empty() => KeyPart::NoKey,
            false => KeyPart::No,
        };
        wanted.push(Wanted { null: column.null.clone(), way, part, ..Wanted::new(&header, cell_of(feed, index)) });
    }
    for test in feed.filter.iter().chain(&feed.delete_when) {
        let cell = if test.kind == Type::Text { Cell::Trimmed } else { Cell::Typed(test.kind) };
        wanted.push(match feed.column(&test.name) {
            Some(declared) => Wanted { cell, ..wanted[declared].clone() },
            None => {
                let same_header = wanted.iter().find(|column| column.header == test.name);
                let null = same_header.map(|column| column.null.clone()).unwrap_or_default();
                Wanted { null, ..Wanted::new(&test.name, cell) }
            }
        });
    }
    wanted
}

impl Layouts {
    pub fn options(&self, layout: &FileLayout) -> ReadOptions {
        ReadOptions { this_year: self.this_year, copies: self.copies.clone(), ..layout.read.clone() }
    }

    /// The input's parts, in their order.
    pub fn stretches(&self, feed: &Feed, input: &Input) -> Result<Vec<Stretch<'_>>> {
        let files = match input {
            Input::Files(files) if !files.is_empty() => files,
            _ => {
                let layout =
                    self.named.as_ref().map_or(Ok(&self.source.own), |name| named(feed, &self.source, name))?;
                return Ok(vec![Stretch { layout, input: input.clone(), first_part: 0 }]);
            }
        };
        let mut stretches: Vec<Stretch<'_>> = Vec::new();
        for (first_part, file) in files.iter().enumerate() {
            let layout = self.of_file(feed, file)?;
            match stretches.last_mut() {
                Some(Stretch { layout: last, input: Input::Files(files), .. }) if last.name == layout.name => {
                    files.push(file.clone());
                }
                _ => stretches.push(Stretch { layout, input: Input::Files(vec![file.clone()]), first_part }),
            }
        }
        Ok(stretches)
    }

    /// The layout that is named, else the one whose `source` finds the file, else the one whose headers fit.
    pub fn of_file(&self, feed: &Feed, file: &Path) -> Result<&FileLayout> {
        let FeedSource { own, layouts, .. } = &self.source;
        if let Some(name) = &self.named {
            return named(feed, &self.source, name);
        } else if layouts.is_empty() {
            return Ok(own);
        }
        let is_from = |layout: &&FileLayout| layout.source.as_ref().is_some_and(|at| finds(&self.folder, at, file));
        let mut candidates: Vec<&FileLayout> = layouts.iter().filter(is_from).collect();
        if candidates.is_empty() {
            // Layouts without a source share the feed's.
            candidates.extend(layouts.iter().filter(|layout| layout.source.is_none() || !is_from(&own)));
            candidates.extend(self.source.source.is_some().then_some(own));
        }
        match candidates[..] {
            [only] => Ok(only),
            _ => self.by_headers(feed, file, &candidates),
        }
    }

    fn by_headers<'a>(&self, feed: &Feed, file: &Path, candidates: &[&'a FileLayout]) -> Result<&'a FileLayout> {
        const SHOWN: usize = 6;
        let refused = |message: String| Error::refused(message).at(printable(&file.display().to_string()));
        if file.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(refused("a pipe gives its bytes once, so layouts cannot be tried on it".into())
                .hint("name its layout with --layout"));
        }
        let (mut fitting, mut misfits) = (Vec::new(), Vec::new());
        for &layout in candidates {
            match read::check_headers(file, &wanted(feed, layout), &self.options(layout)) {
                Ok(()) => fitting.push(layout),
                Err(error) if error.kind == ErrorKind::Refused => {
                    misfits.push(format!("{}: {}", title(layout), error.message));
                }
                Err(error) => return Err(error),
            }
        }
        match fitting[..] {
            [only] => Ok(only),
            [] => {
                let misfits = first_few(misfits, SHOWN, "; ");
                Err(refused(format!("the file fits no layout of {} ({misfits})", feed.name))
                    .hint("add a layout or a header to `from`; with --layout, the message shows the file's headers"))
            }
            _ => {
                let names: Vec<_> = fitting.iter().map(|layout| title(layout)).collect();
                Err(refused(format!("the file fits several layouts of {}: {}", feed.name, names.join(", ")))
                    .hint("name one with --layout, or put the file where only that layout's `source` finds it"))
            }
        }
    }
}

fn title(layout: &FileLayout) -> &str {
    if layout.name.is_empty() { "the feed's own columns" } else { &layout.name }
}
