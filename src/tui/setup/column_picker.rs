//! Says where each of our columns comes from: one of theirs, a fixed value, or nowhere.

use std::cell::RefCell;
use std::rc::Rc;

use ratatui::layout::Rect;

use super::values_of;
use crate::backend::{Catalog, ImportOptions, OurColumn, Sample};
use crate::tui::commands::{Command, FeedCommand, Scope};
use crate::tui::dialogs::{Choice, Chooser, Prompt};
use crate::tui::render::canvas::{Canvas, split_bottom};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::form::Field;
use crate::tui::widgets::scroll::Cursor;

/// Words in a header that suggest one of our columns.
const LIKELY: [(&str, &[&str]); 7] = [
    ("old_id", &["old", "legacy", "alt", "altkn"]),
    ("new_id", &["new", "sap", "neu"]),
    ("country", &["country", "land", "land1"]),
    ("value", &["plant", "werks", "werk"]),
    ("label", &["name", "name1"]),
    ("id", &["id", "number", "nr"]),
    ("note", &["comment", "remark"]),
];

#[derive(Clone, PartialEq)]
enum Filling {
    /// A place among their columns.
    Theirs(usize),
    Fixed(String),
    Nothing,
}

pub struct TheirColumn {
    pub header: String,
    pub values: String,
}

impl TheirColumn {
    pub fn all_of(sample: &Sample) -> Vec<Self> {
        sample
            .columns
            .iter()
            .map(|one| Self { header: one.header.clone(), values: values_of(sample, &one.header) })
            .collect()
    }
}

type Picked = Box<dyn Fn(ImportOptions, &mut Context)>;

pub struct ColumnPicker {
    ours: Vec<OurColumn>,
    theirs: Vec<TheirColumn>,
    fillings: Rc<RefCell<Vec<Filling>>>,
    /// A table is read where it stands, so nothing can be added to it.
    pub offers_fixed: bool,
    picked: Picked,
    cursor: Cursor,
}

fn named_so(ours: &OurColumn, theirs: &[TheirColumn]) -> Option<usize> {
    let find = |name: &str| theirs.iter().position(|their| their.header.trim().eq_ignore_ascii_case(name));
    find(&ours.header).or_else(|| find(&ours.name))
}

impl ColumnPicker {
    /// Columns of the same name are paired. `picked` gets the `columns` and `set` for the others.
    pub fn new(
        ours: Vec<OurColumn>,
        theirs: Vec<TheirColumn>,
        picked: impl Fn(ImportOptions, &mut Context) + 'static,
    ) -> Self {
        let fillings =
            ours.iter().map(|our| named_so(our, &theirs).map_or(Filling::Nothing, Filling::Theirs)).collect();
        let fillings = Rc::new(RefCell::new(fillings));
        Self { ours, theirs, fillings, offers_fixed: true, picked: Box::new(picked), cursor: Cursor::default() }
    }

    fn unread(&self) -> Vec<usize> {
        (0..self.theirs.len()).filter(|at| !self.fillings.borrow().contains(&Filling::Theirs(*at))).collect()
    }

    /// Fills in what is likely. True if a person should look: something was guessed, or may have been missed.
    pub fn guess(&mut self, catalog: Option<&Catalog>) -> bool {
        let mut has_guessed = false;
        for (index, our) in self.ours.iter().enumerate() {
            if self.fillings.borrow()[index] != Filling::Nothing {
                continue;
            }
            let likely =
                LIKELY.iter().filter(|(name, _)| *name == our.name).flat_map(|(_, words)| words.iter().copied());
            let attributes =
                catalog.filter(|_| our.name == "value").into_iter().flat_map(|catalog| &catalog.attributes);
            let words: Vec<&str> =
                likely.chain(attributes.map(|name| name.as_str())).chain([our.name.as_str()]).collect();
            let suggests = |at: &usize| {
                self.theirs[*at]
                    .header
                    .to_lowercase()
                    .split(|c: char| !c.is_alphanumeric())
                    .any(|word| words.contains(&word))
            };
            let only = match (our.name.as_str(), catalog) {
                ("domain", Some(Catalog { domains, .. })) if domains.len() == 1 => Some(domains[0].name.to_string()),
                ("attribute", Some(Catalog { attributes, .. })) if attributes.len() == 1 => {
                    Some(attributes[0].to_string())
                }
                _ => None,
            };
            if let Some(filling) =
                self.unread().into_iter().find(suggests).map(Filling::Theirs).or(only.map(Filling::Fixed))
            {
                self.fillings.borrow_mut()[index] = filling;
                has_guessed = true;
            }
        }
        has_guessed || (self.fillings.borrow().contains(&Filling::Nothing) && !self.unread().is_empty())
    }

    pub fn finish(&self, cx: &mut Context) {
        let mut options = ImportOptions::default();
        for (our, filling) in self.ours.iter().zip(self.fillings.borrow().iter()) {
            let unasked = named_so(our, &self.theirs);
            match filling {
                Filling::Theirs(at) if unasked != Some(*at) => {
                    options.columns.push((our.name.clone(), self.theirs[*at].header.clone()))
                }
                Filling::Fixed(value) => options.set.push((our.name.clone(), value.clone())),
                _ => {}
            }
        }
        (self.picked)(options, cx);
    }

    fn offer(&self, cx: &mut Context) {
        let index = self.cursor.at;
        let Some(our) = self.ours.get(index) else { return };
        let choice = |label: &str, note: &str, filling| {
            let fillings = self.fillings.clone();
            Choice::new(label, note, move |_| fillings.borrow_mut()[index] = filling)
        };
        let theirs = self.theirs.iter().enumerate();
        let mut choices: Vec<_> =
            theirs.map(|(at, their)| choice(&their.header, &their.values, Filling::Theirs(at))).collect();
        if self.offers_fixed {
            let (fillings, field) = (self.fillings.clone(), Field::new("value", "Value", "").wide(50));
            let about = StyledLine::plain(format!("Every row gets this {}.", our.name));
            let prompt = Prompt::new(("A fixed value", "done"), about, vec![field], move |form, cx| {
                fillings.borrow_mut()[index] = Filling::Fixed(form.value("value").trim().into());
                cx.close();
                Ok(())
            });
            choices.push(Choice::new("a fixed value", "the same in every row", move |cx| cx.open(prompt)));
        }
        // A column of our own name is read unasked.
        if named_so(our, &self.theirs).is_none() {
            choices.push(choice("nothing", "", Filling::Nothing));
        }
        cx.open(Chooser::new(format!("{} comes from", our.name), choices));
    }
}

impl View for ColumnPicker {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::ColumnPicker]
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match command {
            Command::Back => cx.close(),
            Command::Edit => self.offer(cx),
            Command::Feed(FeedCommand::Done) => self.finish(cx),
            _ => self.cursor.run(command, self.ours.len()),
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let (list, below) = split_bottom(canvas.dialog(area, "Where each column comes from", self.ours.len() + 2), 1);
        let unread: Vec<_> = self.unread().into_iter().map(|at| text::safe(&self.theirs[at].header)).collect();
        canvas.line(
            below,
            &match unread.is_empty() {
                true => StyledLine::of(Slot::Muted, "All of its columns are read."),
                false => StyledLine::signed(Slot::Warning, '!', format!("Not read: {}", unread.join(", "))),
            },
        );
        self.cursor.draw(canvas, list, self.ours.len(), |index| {
            let line = StyledLine::of(Slot::Heading, text::padded(&self.ours[index].name, 16));
            match &self.fillings.borrow()[index] {
                Filling::Theirs(at) => {
                    let TheirColumn { header, values } = &self.theirs[*at];
                    line.and(Slot::Key, text::padded(&text::safe(header), 20)).and(Slot::Muted, values)
                }
                Filling::Fixed(value) => line.and(Slot::Key, format!("always {}", text::safe(value))),
                Filling::Nothing => line.and(Slot::Muted, "nothing"),
            }
        });
    }
}
