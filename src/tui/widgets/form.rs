//! Labelled fields, with choices to complete from.

use ratatui::layout::Rect;

use super::input::TextInput;
use crate::backend::NamedId;
use crate::model::value::Text;
use crate::tui::commands::Command;
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, split_left};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;

/// Fields that stand side by side break into the same rows in every window of 80 columns or more.
const FLOW_WIDTH: u16 = 76;

/// How a field uses its choices.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Completion {
    /// Any text will do; the choices are offers.
    #[default]
    Offered,
    /// One of the choices: a start that fits only one is completed on leaving.
    OneOf,
    /// Several of the choices, with spaces between.
    SomeOf,
    /// The choices come from the backend, already narrowed to what is typed.
    Fetched,
}

#[derive(Default)]
pub struct Field {
    pub name: &'static str,
    label: &'static str,
    placeholder: &'static str,
    required: bool,
    width: u16,
    completion: Completion,
    pub choices: Vec<NamedId>,
    pub hidden: bool,
    /// Shown beside the field, such as the name behind an ID.
    pub note: StyledLine,
    input: TextInput,
    /// The text as typed, which stays while ↓ steps through the choices.
    stem: String,
    pick: Option<usize>,
}

impl Field {
    pub fn new(name: &'static str, label: &'static str, placeholder: &'static str) -> Self {
        Self { name, label, placeholder, width: 28, ..Self::default() }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub fn wide(self, width: u16) -> Self {
        Self { width, ..self }
    }

    pub fn choosing<T: Into<Text>>(
        self,
        completion: Completion,
        choices: impl IntoIterator<Item = (T, &'static str)>,
    ) -> Self {
        let choices = choices.into_iter().map(|(id, name)| NamedId { id: id.into(), name: name.into() }).collect();
        Self { completion, choices, ..self }
    }

    pub fn among(self, completion: Completion, choices: &[impl AsRef<str>]) -> Self {
        self.choosing(completion, choices.iter().map(|id| (Text::from(id.as_ref()), "")))
    }

    pub fn holding(mut self, value: &str) -> Self {
        self.set(value);
        self
    }

    pub fn set(&mut self, value: &str) {
        self.input = TextInput::holding(value);
        self.typed();
    }

    pub fn value(&self) -> &str {
        self.input.text()
    }

    pub fn stem(&self) -> &str {
        &self.stem
    }

    fn typed(&mut self) {
        self.stem = self.value().to_owned();
        self.pick = None;
    }

    /// The words that are settled, and the one that is being completed.
    fn split_stem(&self) -> (&str, &str) {
        let several = self.completion == Completion::SomeOf;
        self.stem.split_at(self.stem.rfind(' ').filter(|_| several).map_or(0, |space| space + 1))
    }

    fn offers(&self) -> Vec<&NamedId> {
        let word = self.split_stem().1.to_lowercase();
        let all = self.completion == Completion::Fetched || self.choices.iter().any(|choice| choice.id == self.stem);
        self.choices.iter().filter(|choice| all || choice.id.to_lowercase().starts_with(&word)).collect()
    }

    fn step(&mut self, forward: bool) {
        let offers = self.offers();
        let count = offers.len();
        let now = offers.iter().position(|offer| offer.id == self.value());
        let pick = match self.pick.or(now) {
            Some(pick) => (pick + if forward { 1 } else { count - 1 }) % count,
            None if forward => 0,
            None => count - 1,
        };
        self.input = TextInput::holding(&format!("{}{}", self.split_stem().0, offers[pick].id));
        self.pick = Some(pick);
    }

    fn complete(&mut self) {
        if self.completion == Completion::OneOf && self.pick.is_none() && !self.stem.is_empty() {
            let offers = self.offers();
            let exact = offers.iter().find(|offer| offer.id.eq_ignore_ascii_case(&self.stem));
            if let Some(id) = exact.or(offers.first().filter(|_| offers.len() == 1)).map(|offer| offer.id.clone()) {
                self.set(&id);
            }
        }
        self.typed();
    }
}

struct FieldPlace {
    index: usize,
    row: u16,
    column: u16,
    label_width: u16,
}

pub struct Form {
    fields: Vec<Field>,
    focus: usize,
    /// Fields stand side by side, to leave room for something else.
    pub flowing: bool,
}

impl Form {
    /// Starts in the first required field that is empty.
    pub fn new(fields: Vec<Field>) -> Self {
        let mut form = Self { fields, focus: 0, flowing: false };
        form.focus_on(form.first_missing().unwrap_or(0));
        form
    }

    pub fn field(&mut self, name: &str) -> &mut Field {
        self.fields.iter_mut().find(|field| field.name == name).expect("a form is asked for its own fields")
    }

    pub fn value(&self, name: &str) -> &str {
        self.fields.iter().find(|field| field.name == name).map_or("", Field::value)
    }

    pub fn focus(&mut self, name: &str) {
        self.focus_on(self.fields.iter().position(|field| field.name == name).unwrap_or(self.focus));
    }

    fn focus_on(&mut self, index: usize) {
        self.focus = index;
        self.fields[index].input.select_all();
    }

    fn first_missing(&self) -> Option<usize> {
        self.fields.iter().position(|field| field.required && field.value().trim().is_empty())
    }

    pub fn is_filled(&self) -> bool {
        self.first_missing().is_none()
    }

    /// Completes the current field. If a required one is empty, goes there and says so.
    pub fn finish(&mut self) -> Result<(), String> {
        self.fields[self.focus].complete();
        let Some(missing) = self.first_missing() else { return Ok(()) };
        self.focus_on(missing);
        Err(format!("{} is needed", self.fields[missing].label))
    }

    pub fn run(&mut self, command: Command) {
        let field = &mut self.fields[self.focus];
        let forward = matches!(command, Command::Next | Command::Down);
        match command {
            Command::Up | Command::Down if !field.offers().is_empty() => field.step(forward),
            Command::Up | Command::Down | Command::Next | Command::Previous => {
                field.complete();
                let count = self.fields.len();
                let mut order =
                    (1..=count).map(|step| (self.focus + if forward { step } else { count - step }) % count);
                self.focus_on(order.find(|index| !self.fields[*index].hidden).unwrap_or(self.focus));
            }
            _ => {}
        }
    }

    pub fn type_key(&mut self, key: Key) {
        let field = &mut self.fields[self.focus];
        if field.input.type_key(key) {
            field.typed();
        }
    }

    pub fn paste(&mut self, text: &str) {
        let field = &mut self.fields[self.focus];
        field.input.paste(text);
        field.typed();
    }

    /// Where each field in sight stands.
    fn places(&self, width: u16) -> Vec<FieldPlace> {
        let shown = || self.fields.iter().enumerate().filter(|(_, field)| !field.hidden);
        let widest = shown().map(|(_, field)| field.label.len()).max().unwrap_or(0) as u16;
        let mut row = 0;
        let mut column = 0;
        let place = |(index, field): (usize, &Field)| {
            let label = if self.flowing && column > 0 { field.label.len() as u16 } else { widest } + 2;
            if column > 0 && (!self.flowing || column + label + field.width > width.min(FLOW_WIDTH)) {
                row += 1;
                column = 0;
            }
            let label = if column == 0 { widest + 2 } else { label };
            let place = FieldPlace { index, row, column, label_width: label };
            column += label + field.width + 1;
            place
        };
        shown().map(place).collect()
    }

    /// Its rows, and one for the choices.
    pub fn height(&self, width: u16) -> usize {
        self.places(width).last().map_or(0, |place| usize::from(place.row) + 2)
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let row_at = |row: u16| Rect { y: area.y + row, height: 1, ..area }.intersection(area);
        for FieldPlace { index, row, column, label_width } in self.places(area.width) {
            let field = &self.fields[index];
            let focused = index == self.focus;
            let (label, rest) = split_left(split_left(row_at(row), column.into()).1, label_width.into());
            let (input, rest) = split_left(rest, field.width.into());
            let (slot, sign) = if focused { (Slot::Active, "›") } else { (Slot::Text, " ") };
            canvas.line(label, &StyledLine::of(slot, sign).and(slot, field.label));
            canvas.tint(input, Slot::Field);
            field.input.draw(canvas, input, focused, field.placeholder);
            canvas.line(split_left(rest, 2).1, &field.note);
        }
        canvas.line(row_at(self.height(area.width) as u16 - 1), &self.choices_line(area.width));
    }

    fn choices_line(&self, width: u16) -> StyledLine {
        let field = &self.fields[self.focus];
        let label = |offer: &&NamedId| {
            format!("{} {}", offer.id, text::cut(&text::safe(&offer.name), 40)).trim_end().to_owned()
        };
        let labels: Vec<String> = field.offers().iter().map(label).collect();
        let pick = field.pick.filter(|pick| *pick < labels.len());
        let fits = |first: &usize| {
            let span = &labels[*first..=pick.unwrap_or(0)];
            span.iter().map(|label| text::width(label) + 3).sum::<usize>() + 3 <= width.into()
        };
        let first = pick.map_or(0, |pick| (0..pick).find(fits).unwrap_or(pick));
        labels.iter().enumerate().skip(first).fold(StyledLine::default(), |line, (index, label)| {
            let line = if index == first { line.and(Slot::Key, " ↓ ") } else { line.and(Slot::Muted, " · ") };
            line.and(if pick == Some(index) { Slot::Cursor } else { Slot::Muted }, label)
        })
    }
}
