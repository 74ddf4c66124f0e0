//! Adds or edits one row of a steward table, with the names behind its IDs and a check as the steward types.

use ratatui::layout::Rect;

use super::edited_row::EditedRow;
use super::row_fields::{countries, fields};
use crate::backend::{NamedId, Side};
use crate::model::finding::{Finding, Level};
use crate::model::steward::{Edit, StewardTable};
use crate::model::value::Row;
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::draft;
use crate::tui::jobs::Fetch;
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, dialog_width, split_top};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::form::{Field, Form};

const IDS_OFFERED: usize = 30;
const FINDING_ROWS: usize = 4;

pub struct RowForm {
    pub subject: EditedRow,
    pub form: Form,
    check: Fetch<Row, Vec<Finding>>,
    /// For the new and the old ID, by domain, country and what is typed.
    names: [Fetch<[String; 3], Vec<NamedId>>; 2],
}

impl RowForm {
    pub fn new(subject: EditedRow, cx: &Context) -> Self {
        let table = subject.edit.table;
        let filled = |field: Field| {
            let value = subject.cell(field.name);
            field.holding(value)
        };
        let mut form = Form::new(fields(table, &cx.catalog, &countries(cx)).into_iter().map(filled).collect());
        if table == StewardTable::Mappings && form.is_filled() {
            form.focus("old_id");
        }
        Self { subject, form, check: Fetch::default(), names: Default::default() }
    }

    fn edit(&self) -> Edit {
        let after = self.subject.edit.table.columns().iter().map(|column| self.form.value(column).into()).collect();
        Edit { after: Some(after), ..self.subject.edit.clone() }
    }

    pub fn title(&self) -> String {
        let noun = match self.subject.edit.table {
            StewardTable::Countries => "country",
            StewardTable::Rules => "rule",
            StewardTable::Mappings => "mapping",
            StewardTable::Ranges => "range",
            StewardTable::Codes => "code",
        };
        format!(
            "{} {noun}",
            if self.subject.edit.before.is_some() || self.subject.place.is_some() { "Edit" } else { "New" }
        )
    }

    /// What the check says about the row as it stands in the form.
    pub fn findings(&self) -> Option<&[Finding]> {
        self.check.current().filter(|_| self.form.is_filled()).map(Vec::as_slice)
    }

    fn add_to_draft(&mut self, cx: &mut Context) {
        if let Err(why) = self.form.finish() {
            return cx.warn(why);
        }
        cx.close();
        let edit = self.edit();
        let is_checked = self.check.last().is_some_and(|(row, _)| Some(row) == edit.after.as_ref());
        match self.subject.place {
            None if edit.before == edit.after => return cx.tell("Nothing was changed"),
            None => cx.draft.add(vec![edit.into()]),
            Some(place) => cx.draft.mend(place, edit),
        }
        if is_checked && self.findings().into_iter().flatten().any(|finding| finding.level == Level::Error) {
            cx.warn(format!(
                "In the draft, but faulty: it cannot be committed. {} takes it out",
                key_for(Command::Undo)
            ));
        }
    }

    /// `ids` are the fields that hold IDs.
    fn show_names(&mut self, ids: &[(Side, &str)], country: String, cx: &mut Context) {
        let domain = self.form.value("domain").trim().to_owned();
        let known = cx.catalog.domains.iter().any(|known| known.name == domain)
            && cx.catalog.countries.iter().any(|code| *code == country);
        for (names, &(side, name)) in self.names.iter_mut().zip(ids) {
            let field = self.form.field(name);
            names.want(
                &mut cx.jobs,
                [domain.clone(), country.clone(), field.stem().trim().to_owned()],
                move |backend, [domain, country, typed]| {
                    if known { backend.complete_id(domain, country, side, typed, IDS_OFFERED) } else { Ok(Vec::new()) }
                },
            );
            field.choices = names.current().cloned().unwrap_or_default();
            // The backend puts the exact match first, also where it is typed with leading zeros.
            let typed = field.value().trim();
            let padded = || {
                field.choices.first().filter(|first| {
                    first.id.trim_start_matches('0').eq_ignore_ascii_case(typed.trim_start_matches('0'))
                })
            };
            field.note = match field.choices.iter().find(|choice| choice.id == typed).or_else(padded) {
                _ if typed.is_empty() || !known || names.current().is_none() => StyledLine::default(),
                Some(named) if named.name.is_empty() => StyledLine::of(Slot::Muted, "known, without a name"),
                Some(named) => StyledLine::of(Slot::Heading, text::cell(&named.name)),
                None => {
                    StyledLine::of(Slot::Muted, if side == Side::New { "not loaded yet" } else { "not in history" })
                }
            };
        }
    }

    /// Checks the row together with the rest of the draft, and keeps what is said about this row.
    fn check(&mut self, cx: &mut Context) {
        let edit = self.edit();
        let entries = cx.draft.entries().clone();
        let replaced = self.subject.place.or_else(|| cx.draft.place_taken_by(&edit));
        self.check.want(&mut cx.jobs, edit.after.clone().unwrap_or_default(), move |backend, _| {
            let mut edits = draft::edits(&entries);
            if let Some(place) = replaced {
                edits.remove(place);
            }
            edits.push(Edit { line: None, ..edit });
            let mut findings = backend.check(&edits)?;
            findings.retain(|finding| finding.edit == Some(edits.len() - 1));
            Ok(findings)
        });
    }
}

impl View for RowForm {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::Form]
    }

    fn hint(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::Enter).then_some("add to draft")
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        matches!(command, Some(Command::Up | Command::Down)) && self.names.iter().any(Fetch::is_pending)
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match command {
            Command::Back => cx.close(),
            Command::Enter => self.add_to_draft(cx),
            _ => self.form.run(command),
        }
    }

    fn type_key(&mut self, key: Key) {
        self.form.type_key(key);
    }

    fn paste(&mut self, text: &str, _cx: &mut Context) {
        self.form.paste(text);
    }

    fn sync(&mut self, cx: &mut Context) {
        let table = self.subject.edit.table;
        let yearly = cx.catalog.domains.iter().any(|domain| domain.yearly && domain.name == self.form.value("domain"));
        for column in table.columns().iter().filter(|column| column.ends_with("year")) {
            let field = self.form.field(column);
            field.hidden = !yearly && field.value().is_empty();
        }
        if table == StewardTable::Mappings {
            let country = self.form.value("country").trim().to_uppercase();
            self.show_names(&[(Side::New, "new_id"), (Side::Old, "old_id")], country, cx);
        } else if table == StewardTable::Codes {
            // A new ID has the same name in every country.
            let country = cx.catalog.countries.first().map(ToString::to_string).unwrap_or_default();
            self.show_names(&[(Side::New, "id")], country, cx);
        }
        if self.form.is_filled() {
            self.check(cx);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let height = self.form.height(dialog_width(area));
        let (form, below) = split_top(canvas.dialog(area, &self.title(), height + FINDING_ROWS), height);
        self.form.draw(canvas, form);
        let lines = match (self.check.error(), self.findings()) {
            (Some(error), _) => vec![StyledLine::error(error)],
            (_, Some([])) => vec![StyledLine::signed(Slot::Good, '✓', "The check finds nothing wrong")],
            (_, findings) => findings.unwrap_or_default().iter().map(StyledLine::finding).collect(),
        };
        canvas.paragraph(below, &lines);
    }
}
