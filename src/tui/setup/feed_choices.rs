//! The list behind each line of the feed editor.

use std::cell::RefCell;
use std::rc::Rc;

use super::values_of;
use crate::backend::{FeedText, Holds, Sample};
use crate::model::country::country_code;
use crate::tui::dialogs::{Choice, Chooser, Prompt};
use crate::tui::render::text::StyledLine;
use crate::tui::state::context::Context;
use crate::tui::widgets::form::Field;

/// Each setting's value, and the steward's words for it.
pub const KINDS: [(&str, &str); 3] = [
    ("master", "masters: things, such as suppliers"),
    ("fact", "facts: rows that reports add up"),
    ("text", "texts: a master's wording by language"),
];
pub const MODES: [(&str, &str); 3] = [
    ("full", "holds all rows; what it lacks is deleted"),
    ("delta", "holds new and changed rows; the others stay"),
    ("slice", "replaces the slices that it holds, such as weeks"),
];
const TYPES: [&str; 6] = ["text", "integer", "decimal", "date", "timestamp", "boolean"];
const ENCODINGS: [&str; 4] = ["utf-8", "windows-1252", "windows-1250", "windows-1251"];

pub fn worded(words: &[(&str, &str)], value: &str) -> String {
    words.iter().find(|(known, _)| *known == value).map_or(value, |(_, words)| words).into()
}

#[derive(Clone, PartialEq)]
pub enum Line {
    Source,
    Kind,
    Mode,
    Key,
    Slice,
    Label,
    Country,
    RuleDate,
    Amount,
    Currency,
    AmountDate,
    Encoding,
    Column(String),
    AddColumn,
}

/// Shared by the editor and the list that is open over it.
#[derive(Clone)]
pub struct Edited {
    pub text: Rc<RefCell<FeedText>>,
    pub sample: Option<Rc<Sample>>,
}

impl Edited {
    pub fn values(&self, column: &str) -> String {
        let text = self.text.borrow();
        let header = text.text(&["columns", column, "from"]).unwrap_or(column);
        self.sample.as_ref().map(|sample| values_of(sample, header)).unwrap_or_default()
    }

    /// Places in the sample.
    pub fn unread_columns(&self) -> Vec<usize> {
        let text = self.text.borrow();
        let declared = text.columns();
        let reads = |name: &str, header: &str| {
            declared.iter().any(|column| column == name || text.text(&["columns", column, "from"]) == Some(header))
        };
        let columns = self.sample.iter().flat_map(|sample| sample.columns.iter().enumerate());
        columns.filter(|(_, column)| !reads(&column.name, &column.header)).map(|(at, _)| at).collect()
    }

    fn choice(&self, label: impl AsRef<str>, note: &str, edit: impl FnOnce(&mut FeedText) + 'static) -> Choice {
        let text = self.text.clone();
        Choice::new(label, note, move |_| edit(&mut text.borrow_mut()))
    }

    /// One for each column of these types; for all columns if no type is named.
    fn columns(
        &self,
        prefix: &str,
        types: &[&str],
        edit: impl Fn(&mut FeedText, &str) + Copy + 'static,
    ) -> Vec<Choice> {
        let text = self.text.borrow();
        let fits = |column: &String| {
            types.is_empty() || types.iter().any(|kind| text.holds(column) == Holds::Type((*kind).into()))
        };
        let choice = |column: String| {
            self.choice(format!("{prefix}{column}"), &self.values(&column), move |text| edit(text, &column))
        };
        text.columns().into_iter().filter(fits).map(choice).collect()
    }

    fn part(&self, setting: &'static str, part: &'static str, types: &[&str]) -> Vec<Choice> {
        let mut choices = self.columns("", types, move |text, column| text.set_part(setting, part, Some(column)));
        choices.push(self.choice("none", "", move |text| match part {
            "column" => text.set(setting, None),
            _ => text.set_part(setting, part, None),
        }));
        choices
    }

    fn list(&self, setting: &'static str) -> Vec<Choice> {
        let mut choices = self.columns("", &[], move |text, column| text.set_list(setting, &[column.into()]));
        choices.extend(self.columns("also ", &[], move |text, column| {
            let mut columns = text.list_of(&text.name, &[setting]);
            columns.retain(|other| other != column);
            columns.push(column.into());
            text.set_list(setting, &columns);
        }));
        choices.push(self.choice("none", "only for slices", move |text| text.set(setting, None)));
        choices
    }

    fn words(&self, setting: &'static str, words: [(&'static str, &str); 3]) -> Vec<Choice> {
        words.map(|(value, label)| self.choice(label, "", move |text| text.set(setting, Some(value)))).into()
    }

    fn typed(
        &self,
        label: &'static str,
        about: &str,
        now: &str,
        edit: impl Fn(&mut FeedText, &str) + 'static,
    ) -> Prompt {
        let (text, field) = (self.text.clone(), Field::new("value", label, "").required().wide(50).holding(now));
        Prompt::new((label, "done"), StyledLine::plain(about), vec![field], move |form, cx| {
            edit(&mut text.borrow_mut(), form.value("value").trim());
            cx.close();
            Ok(())
        })
    }

    fn countries(&self) -> Vec<Choice> {
        let text = self.text.borrow();
        let one = self
            .typed("Country", "Its two-letter code.", "", |text, code| text.set("country", Some(&country_code(code))));
        let mut choices = vec![Choice::new("one country", "", move |cx| cx.open(one))];
        if text.text(&["kind"]) != Some("fact") {
            choices.push(self.choice("every country", "", |text| text.set("country", Some("all"))));
        }
        choices.extend(self.columns("the code in ", &["text"], |text, column| text.route_by(column, None)));
        choices.extend(self.columns("by rules for ", &[], |text, column| text.route_by(column, Some(column))));
        for (parent, key) in text.others("fact") {
            if !key.is_empty() && key.iter().all(|column| text.columns().contains(column)) {
                let label = format!("that of its header in {parent}");
                choices.push(self.choice(label, &key.join(" + "), move |text| text.route_as_header(&parent, &key)));
            }
        }
        choices
    }

    fn contents(&self, column: &str) -> Vec<Choice> {
        let text = self.text.borrow();
        let choice = |label: String, note: &str, holds: Holds| {
            let column = column.to_owned();
            self.choice(label, note, move |text| text.set_holds(&column, &holds))
        };
        let mut choices = Vec::from(TYPES.map(|kind| choice(kind.into(), "", Holds::Type(kind.into()))));
        for (master, _) in text.masters() {
            choices.push(choice(
                format!("one of {master}"),
                "translated; a row waits for its master",
                Holds::References(master),
            ));
        }
        for domain in text.domains() {
            choices.push(choice(format!("{domain} ID"), "translated", Holds::Domain(domain)));
        }
        let (about, name) = ("A name for this series of IDs, such as supplier.", column.to_owned());
        let new = self
            .typed("Domain", about, column, move |text, domain| text.set_holds(&name, &Holds::Domain(domain.into())));
        choices.push(Choice::new("a new kind of ID", "that the new system renumbered", move |cx| cx.open(new)));
        choices
    }

    fn additions(&self) -> Vec<Choice> {
        let Some(sample) = &self.sample else { return Vec::new() };
        let choice = |at: usize| {
            let column = &sample.columns[at];
            let (name, kind) = (column.name.clone(), column.kind.into_str());
            let header = Some(column.header.clone()).filter(|header| !header.trim().eq_ignore_ascii_case(&name));
            self.choice(&column.header, &values_of(sample, &column.header), move |text| {
                text.add_column(&name, kind, header.as_deref())
            })
        };
        self.unread_columns().into_iter().map(choice).collect()
    }
}

pub fn offer(feed: &Edited, line: &Line, cx: &mut Context) {
    let (title, choices) = match line {
        Line::Source => {
            let now = feed.text.borrow().text(&["source"]).unwrap_or_default().to_owned();
            let about = "A path from the workspace's folder, such as sap/purchases*.csv.";
            return cx.open(feed.typed("Files", about, &now, |text, source| text.set("source", Some(source))));
        }
        Line::Kind => ("The feed holds".into(), feed.words("kind", KINDS)),
        Line::Mode => ("Each file".into(), feed.words("mode", MODES)),
        Line::Key => ("What tells one row from another?".into(), feed.list("key")),
        Line::Slice => ("What makes a slice?".into(), feed.list("slice")),
        Line::Label => {
            let mut choices = feed.columns("", &[], |text, column| text.set("label", Some(column)));
            choices.push(feed.choice("none", "", |text| text.set("label", None)));
            ("Which column names a row?".into(), choices)
        }
        Line::Country => ("A row's country is".into(), feed.countries()),
        Line::RuleDate => {
            ("On which date must the rule be valid?".into(), feed.part("country", "date", &["date", "timestamp"]))
        }
        Line::Amount => ("Which column is the amount?".into(), feed.part("amount", "column", &["decimal", "integer"])),
        Line::Currency => ("Which column is its currency?".into(), feed.part("amount", "currency", &[])),
        Line::AmountDate => ("Which date gives its month?".into(), feed.part("amount", "date", &["date", "timestamp"])),
        Line::Encoding => {
            let choice = |name| feed.choice(name, "", move |text| text.set_part("read", "encoding", Some(name)));
            ("The files' encoding".into(), ENCODINGS.map(choice).into())
        }
        Line::Column(column) => (format!("{column} holds"), feed.contents(column)),
        Line::AddColumn => (String::from("Add which column?"), feed.additions()),
    };
    cx.open(Chooser::new(title, choices));
}
