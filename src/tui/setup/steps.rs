//! The steps of setting up, each with its key and with how far it is.

use ratatui::layout::Rect;

use super::step_review::review;
use super::{feed_editor, history, lists, new_feed};
use crate::backend::{Catalog, Change, Dataset, Query, SetUpState};
use crate::model::country::country_code;
use crate::model::steward::{CountryCells, Edit, StewardTable};
use crate::model::words::counted;
use crate::tui::commands::{Command, FeedCommand, Scope, key_for};
use crate::tui::dialogs::{self, LoadPreview, Prompt};
use crate::tui::jobs::Fetch;
use crate::tui::render::canvas::{Canvas, split_bottom};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::form::Field;
use crate::tui::widgets::scroll::Cursor;

struct Step {
    command: Command,
    title: &'static str,
    about: &'static str,
    /// What there is of it; empty while there is nothing.
    done: String,
    is_due: bool,
}

struct Progress {
    catalog: Catalog,
    state: SetUpState,
    mappings: u64,
}

#[derive(Default)]
pub struct SetUp {
    progress: Fetch<(), Progress>,
    steps: Vec<Step>,
    cursor: Cursor,
    has_moved: bool,
    /// It came back by itself after a step, which only a workspace without a load wants.
    is_resumed: bool,
}

fn listed(names: impl IntoIterator<Item = impl ToString>) -> String {
    names.into_iter().map(|name| name.to_string()).collect::<Vec<_>>().join(" ")
}

fn steps(Progress { catalog, state, mappings }: &Progress) -> Vec<Step> {
    use FeedCommand::*;
    let step = |command, title, done: String, is_due: bool, about| Step {
        command,
        title,
        about,
        is_due: is_due && done.is_empty(),
        done,
    };
    let some = |count: u64, what| if count > 0 { counted(count, what) } else { String::new() };
    let history: Vec<_> =
        state.history.iter().map(|(feed, countries)| format!("{feed} {}", listed(countries))).collect();
    let has_facts = catalog.feeds.iter().any(|feed| !feed.master);
    let mut steps = vec![
        step(
            Command::Feed(AddFeed),
            "Add a feed",
            listed(catalog.feeds.iter().map(|feed| &feed.name)),
            true,
            "A feed is one kind of file from the new system. Add masters such as suppliers first, then facts such as purchases.",
        ),
        step(
            Command::Feed(Countries),
            "Add countries",
            listed(&catalog.countries),
            true,
            "Each country has its own history and its own old IDs.",
        ),
        step(
            Command::ImportHistory,
            "Import history",
            history.join("; "),
            true,
            "The old systems' files, for each feed and country. Import them before the first load, so that old IDs are known.",
        ),
        step(
            Command::Feed(Rules),
            "Import country rules",
            some(state.rules, "rule"),
            !catalog.attributes.is_empty(),
            "A list that says which country a plant or another such value belongs to.",
        ),
        step(
            Command::Feed(Mappings),
            "Import mappings",
            some(*mappings, "mapping"),
            !catalog.domains.is_empty(),
            "A list of old and new IDs, if the project has one. After the load, Match finds the other pairs.",
        ),
        step(
            Command::Load,
            "Load all feeds",
            listed(&state.loaded),
            true,
            "You see a preview first. Afterwards Match pairs old and new masters, and Held shows the rows that wait for you.",
        ),
        step(Command::Feed(EditFeed), "Edit a feed", String::new(), false, "Its key, country, amount and columns."),
        step(
            Command::Feed(AdoptHistory),
            "Adopt a history table",
            String::new(),
            false,
            "For history that is in this database already. The table is only ever read.",
        ),
        step(
            Command::Feed(Apply),
            "Apply keybridge.toml",
            String::new(),
            catalog.needs_apply,
            "After the file was edited by hand. The review shows what will change.",
        ),
    ];
    steps[0].is_due |= !has_facts && catalog.countries.is_empty();
    steps[2].is_due |=
        state.history.len() < catalog.feeds.len() && state.loaded.is_empty() && state.rules + mappings == 0;
    steps
}

impl SetUp {
    /// After a step.
    pub fn resume(cx: &mut Context) {
        cx.open(Self { is_resumed: true, ..Self::default() });
    }
}

fn add_countries(cx: &mut Context) {
    let field = Field::new("codes", "Countries", "e.g. DE AT HR").required().wide(50);
    let about = StyledLine::plain("Their two-letter codes, with spaces between.");
    cx.open(Prompt::new(("Add countries", "review"), about, vec![field], |form, cx| {
        let codes = form.value("codes").split([' ', ',', ';']).filter(|code| !code.is_empty()).map(country_code);
        let rows =
            codes.map(|code| CountryCells { country: code.as_str().into(), ..CountryCells::default() }.into_row());
        let edits = rows.map(|row| Edit::adding(StewardTable::Countries, row)).collect();
        review(Change::Edits(edits), "add countries", cx, SetUp::resume);
        Ok(())
    }));
}

impl View for SetUp {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::SetUp]
    }

    fn must_wait(&self, _command: Option<Command>, _cx: &Context) -> bool {
        self.progress.is_pending()
    }

    fn obstacle(&self, command: Command, cx: &Context) -> Option<&'static str> {
        use FeedCommand::*;
        let command = if command == Command::Enter { self.steps.get(self.cursor.at)?.command } else { command };
        match command {
            Command::ImportHistory | Command::Load | Command::Feed(EditFeed | AdoptHistory | Rules | Mappings)
                if cx.catalog.feeds.is_empty() =>
            {
                Some("Add a feed first")
            }
            Command::ImportHistory | Command::Feed(AdoptHistory | Rules | Mappings)
                if cx.catalog.countries.is_empty() =>
            {
                Some("Add the countries first")
            }
            _ => None,
        }
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match command {
            Command::Back => cx.close(),
            Command::Enter => {
                if let Some(step) = self.steps.get(self.cursor.at) {
                    self.run(step.command, cx);
                }
            }
            Command::Feed(FeedCommand::AddFeed) => new_feed::start(cx),
            Command::Feed(FeedCommand::EditFeed) => feed_editor::choose_feed(cx),
            Command::Feed(FeedCommand::Countries) => add_countries(cx),
            Command::ImportHistory => dialogs::import_history(cx),
            Command::Feed(FeedCommand::AdoptHistory) => history::adopt(cx),
            Command::Feed(FeedCommand::Rules) => lists::import(StewardTable::Rules, cx),
            Command::Feed(FeedCommand::Mappings) => lists::import(StewardTable::Mappings, cx),
            Command::Feed(FeedCommand::Apply) => review(Change::Apply, "apply keybridge.toml", cx, Self::resume),
            Command::Load => {
                cx.close();
                cx.show(Query::of(Dataset::Runs));
                LoadPreview::of_all_feeds(cx);
            }
            _ => {
                self.has_moved = true;
                self.cursor.run(command, self.steps.len());
            }
        }
    }

    fn sync(&mut self, cx: &mut Context) {
        let has_come = self.progress.want(&mut cx.jobs, (), |backend, ()| {
            let mappings = backend.count(&Query::of(Dataset::Bare(StewardTable::Mappings)))?;
            Ok(Progress { catalog: backend.catalog()?, state: backend.set_up_state()?, mappings })
        });
        let Some(progress) = self.progress.current().filter(|_| has_come) else { return };
        if self.is_resumed && !progress.state.loaded.is_empty() {
            return cx.close();
        }
        cx.catalog = progress.catalog.clone();
        self.steps = steps(progress);
        if !self.has_moved {
            // Nothing else can be written while an edit waits.
            let due = self.steps.iter().position(|step| step.is_due).unwrap_or(0);
            self.cursor.at = if progress.catalog.needs_apply { self.steps.len() - 1 } else { due };
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _cx: &Context) {
        let (list, about) = split_bottom(canvas.dialog(area, "Set up: F on Loads opens this again", 12), 2);
        if let Some(error) = self.progress.error() {
            return canvas.paragraph(list, &[StyledLine::error(error)]);
        }
        self.cursor.draw(canvas, list, self.steps.len(), |index| {
            let step = &self.steps[index];
            let state = match (step.done.as_str(), step.is_due) {
                ("", true) => StyledLine::of(Slot::Warning, "to do"),
                ("", false) => StyledLine::default(),
                (done, _) => StyledLine::signed(Slot::Good, '✓', done),
            };
            StyledLine::of(Slot::Key, format!("{}  ", key_for(step.command)))
                .and(Slot::Text, text::padded(step.title, 24))
                .then(state)
        });
        canvas.paragraph(
            about,
            &Vec::from_iter(self.steps.get(self.cursor.at).map(|step| StyledLine::of(Slot::Muted, step.about))),
        );
    }
}
