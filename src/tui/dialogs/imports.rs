//! Imports files and pastes. A steward table's rows go into the draft, and legacy history goes to the review.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::file_picker::FilePicker;
use super::import_form::{ImportForm, REMOVE, encoding_field, replaces};
use super::prompt::Prompt;
use super::review::Review;
use super::waiting::wait_for;
use crate::backend::{Change, Class, HistoryCountry, ImportOptions, Input, Staged, Staging, unread_warning};
use crate::model::steward::StewardTable;
use crate::model::value::Text;
use crate::model::words::{counted, quoted};
use crate::tui::draft::DraftedEdit;
use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;
use crate::tui::setup::SetUp;
use crate::tui::setup::history::{Filled, Incoming, country_in_name, other_countries_files};
use crate::tui::setup::step_review::review;
use crate::tui::state::context::{Action, Context};
use crate::tui::widgets::form::{Completion, Field, Form};

const IDS_OF: &str = "IDs of ";
const PICK: &str = "pick";

/// Reads rows into the draft, and shows them there.
pub fn stage(table: StewardTable, input: Input, options: ImportOptions, cx: &mut Context) {
    wait_for(
        "Reading the rows",
        cx,
        move |backend| backend.stage(table, &input, &options),
        move |Staging { rows, unread_columns, .. }, cx| {
            let read = rows.len();
            let entries: Vec<_> = rows.into_iter().filter_map(|row| drafted(row, unread_columns.clone())).collect();
            if entries.is_empty() {
                return cx.warn("It has no rows to add, change or remove");
            }
            let needless = if read > entries.len() {
                format!("; {} left out as repeated or already removed", read - entries.len())
            } else {
                String::new()
            };
            let added = format!("{} added to the draft{needless}", counted(entries.len() as u64, "row"));
            match unread_columns {
                Some(columns) => cx.warn(format!("{added}, but {}", unread_warning(&columns).message)),
                None => cx.tell(added),
            }
            cx.draft.add(entries);
            cx.actions.extend([Action::CloseAll, Action::ShowDraft]);
        },
    );
}

/// None for a row that only repeats another, or removes what is not there.
fn drafted(Staged { mut edit, class, unreadable }: Staged, unread_columns: Option<Text>) -> Option<DraftedEdit> {
    if edit.before.is_none() {
        if class == Class::Same {
            return None;
        }
        edit.after.get_or_insert_with(|| vec![Text::default(); edit.table.columns().len()]);
    }
    Some(DraftedEdit { edit, unreadable, unread_columns })
}

pub fn import_rows(table: StewardTable, cx: &mut Context) {
    cx.open(FilePicker::new(format!("Import {} from", table.into_str()), move |file, cx| {
        let about = named(&file).and(
            Slot::Text,
            format!("Our columns are {}. If its headings differ, you pick them next.", table.columns().join(", ")),
        );
        let input = Input::Files(vec![file.clone()]);
        let path = file.clone();
        let mut fields = import_option_fields();
        fields.extend([lacking_field(), encoding_field()]);
        let prompt =
            Prompt::new((format!("Import {}", table.into_str()), "add to draft"), about, fields, move |form, cx| {
                let options = ImportOptions { replace: replaces(form), ..import_options(form)? };
                let input = input.clone();
                let ready = move |options: ImportOptions, cx: &mut Context| {
                    if options.replace {
                        // A draft could be committed in part, or with rows mended that count as lacking.
                        cx.open(Review::of(Change::Import { table, input: input.clone(), options }));
                    } else {
                        stage(table, input.clone(), options, cx);
                    }
                };
                Incoming { file: path.clone(), filled: Filled::Table(table), options, always_picks: picks(form) }
                    .prepare(Rc::new(ready), cx);
                Ok(())
            });
        cx.open(ImportForm::new(prompt, file));
    }));
}

pub fn import_history(cx: &mut Context) {
    cx.open(FilePicker::new("Import history from".into(), |file, cx| {
        let later = other_countries_files(&file, &cx.catalog.countries);
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let feeds = cx.catalog.feeds.iter().map(|feed| feed.name.to_string());
        let kind = feeds.filter(|feed| name.starts_with(feed.as_str())).max_by_key(String::len);
        // The feed is offered only beside a country, as in suppliers_DE.csv.
        let kind = kind.filter(|_| country_in_name(&file, &cx.catalog.countries).is_some()).unwrap_or_default();
        history_form(file, &kind, later, cx);
    }));
}

/// The `later` files are offered in turn, each with its own country and encoding.
fn history_form(file: PathBuf, kind: &str, later: Vec<PathBuf>, cx: &mut Context) {
    let feeds = cx.catalog.feeds.iter().map(|feed| feed.name.text());
    let kinds: Vec<_> =
        feeds.chain(cx.catalog.domains.iter().map(|domain| format!("{IDS_OF}{}", domain.name).into())).collect();
    let country = country_in_name(&file, &cx.catalog.countries).map_or("", |code| code.as_str());
    let mut fields = vec![
        Field::new("kind", "It holds", "a feed's rows, or IDs")
            .required()
            .among(Completion::OneOf, &kinds)
            .holding(kind),
        Field::new("country", "Of country", "").among(Completion::OneOf, &cx.catalog.countries).holding(country),
        Field::new("country_column", "or by column", "for several countries"),
    ];
    fields.extend(import_option_fields());
    fields.push(encoding_field());
    let mut about =
        named(&file).and(Slot::Text, "Legacy rows are stored under their old IDs, which then count as historic.");
    if !later.is_empty() {
        about = about.and(Slot::Muted, format!(" Then {} like it.", counted(later.len() as u64, "more file")));
    }
    let path = file.clone();
    let prompt = Prompt::new(("Import history", "review"), about, fields, move |form, cx| {
        let country = match (form.value("country").trim(), form.value("country_column").trim()) {
            (code, "") if !code.is_empty() => HistoryCountry::Code(code.into()),
            ("", column) if !column.is_empty() => HistoryCountry::Column(column.into()),
            _ => return Err("give either the country or the column that holds it".into()),
        };
        let kind = form.value("kind").trim().to_owned();
        let filled = if kind.starts_with(IDS_OF) { Filled::Ids } else { Filled::Feed(kind.clone()) };
        let incoming =
            Incoming { file: path.clone(), filled, options: import_options(form)?, always_picks: picks(form) };
        let (path, later) = (path.clone(), later.clone());
        let ready = move |options, cx: &mut Context| {
            let (input, country) = (Input::Files(vec![path.clone()]), country.clone());
            let change = match kind.strip_prefix(IDS_OF) {
                Some(domain) => Change::HistoryIds { domain: domain.into(), input, country, options },
                None => Change::HistoryRows { feed: kind.as_str().into(), input, country, options },
            };
            let (kind, later) = (kind.clone(), later.clone());
            let reason = format!("history from {}", path.file_name().unwrap_or_default().to_string_lossy());
            review(change, &reason, cx, move |cx| {
                SetUp::resume(cx);
                if let Some((next, rest)) = later.split_first() {
                    history_form(next.clone(), &kind, rest.to_vec(), cx);
                }
            });
        };
        incoming.prepare(Rc::new(ready), cx);
        Ok(())
    });
    cx.open(ImportForm::new(prompt, file));
}

fn picks(form: &Form) -> bool {
    form.value("columns").trim() == PICK
}

fn named(file: &Path) -> StyledLine {
    StyledLine::of(Slot::Heading, format!("{}. ", file.file_name().unwrap_or_default().to_string_lossy()))
}

fn import_option_fields() -> Vec<Field> {
    vec![
        Field::new("columns", "Columns", "by their headings").choosing(Completion::OneOf, [(PICK, "them from a list")]),
        Field::new("only", "Only rows with", "e.g. Plant=1000, for the rows of one plant").wide(50),
        Field::new("read", "Read with", "e.g. dates=dmy decimal=, for 31.12.2026 and 1,50").wide(50),
    ]
}

fn lacking_field() -> Field {
    let choices = [("keep", ""), (REMOVE, "skips the draft, and opens the review")];
    Field::new("lacking", "Rows it lacks", "keep, or remove").choosing(Completion::OneOf, choices)
}

fn import_options(form: &Form) -> Result<ImportOptions, String> {
    let pair = |pair: &str| match pair.split_once('=') {
        Some((name, value)) => Ok((name.trim().to_owned(), value.trim().to_owned())),
        None => Err(format!("{} lacks its =; write pairs such as mandt=800", quoted(pair.trim()))),
    };
    let pairs =
        |name| form.value(name).split(',').filter(|part| !part.trim().is_empty()).map(pair).collect::<Result<_, _>>();
    // A comma may be a setting's value, so spaces part these.
    let mut read: Vec<_> = form.value("read").split_whitespace().map(pair).collect::<Result<_, _>>()?;
    let encoding = form.value("encoding").trim();
    if !encoding.is_empty() {
        read.push(("encoding".into(), encoding.into()));
    }
    Ok(ImportOptions { only: pairs("only")?, read, ..ImportOptions::default() })
}
