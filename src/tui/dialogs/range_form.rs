//! Allocates a range under its number line. A size fills in the next free block, and typed bounds are checked at once.

use ratatui::layout::Rect;

use super::row_form::RowForm;
use crate::backend::{
    Block, Dataset, Depth, NamedId, NumberLine, Offset, Page, Query, RangeAnswer, RangeQuery, Verdict,
};
use crate::model::country::{country_code, list};
use crate::model::finding::Code;
use crate::model::steward::{RangeCells, StewardTable};
use crate::model::value::Text;
use crate::model::words::{counted, grouped};
use crate::tui::commands::{Command, Scope, key_for};
use crate::tui::jobs::Fetch;
use crate::tui::keys::Key;
use crate::tui::render::canvas::{Canvas, padded, split_bottom, split_top};
use crate::tui::render::text::{self, StyledLine, sentence, wrap_all};
use crate::tui::render::theme::Slot;
use crate::tui::state::context::{Context, View};
use crate::tui::widgets::grid::GridRow;
use crate::tui::widgets::number_line::{self, TypedRange};

type Bounds = Option<(u128, u128)>;

const MOST_RANGES: usize = 10_000;

pub struct RangeForm {
    row: RowForm,
    first_hits: Fetch<RangeQuery, RangeAnswer>,
    whole: Fetch<RangeQuery, RangeAnswer>,
    line: Fetch<(RangeQuery, usize), (NumberLine, Bounds)>,
    /// The block for the size, while the steward has not typed over it.
    offer: Fetch<(RangeQuery, u128), RangeCells>,
    stored_ranges: Fetch<(), Page>,
    /// Within is filled in only once, so that it can be cleared.
    has_had_size: bool,
    /// Known once the form has been drawn.
    buckets: Option<usize>,
}

impl RangeForm {
    pub fn new(mut row: RowForm) -> Self {
        row.form.flowing = true;
        Self {
            row,
            first_hits: Fetch::default(),
            whole: Fetch::default(),
            line: Fetch::default(),
            offer: Fetch::default(),
            stored_ranges: Fetch::default(),
            has_had_size: false,
            buckets: None,
        }
    }

    fn size(&self) -> Option<u128> {
        self.row.form.value("size").replace([',', '.', ' ', '\''], "").parse().ok()
    }

    /// The names of the domain's ranges that are part of no other.
    fn outermost(&self) -> Vec<&str> {
        let Some(page) = self.stored_ranges.value() else { return Vec::new() };
        let ranges = page.rows.iter().map(|cells| GridRow { columns: &page.columns, cells });
        let domain = self.row.form.value("domain").trim();
        ranges.filter(|it| it.get("domain") == domain && it.get("within").is_empty()).map(|it| it.get("name")).collect()
    }

    /// A new range of some size is most often a part of the domain's only one.
    fn suggest_the_larger_range(&mut self) {
        if self.size().is_none() || std::mem::replace(&mut self.has_had_size, true) {
            return;
        }
        let is_open = self.row.subject.edit.before.is_none() && self.row.form.value("within").is_empty();
        if let ([only], true) = (&self.outermost()[..], is_open) {
            let only = Text::from(*only);
            self.row.form.field("within").set(&only);
        }
    }

    /// Follows the size, the larger range and the countries with the next free block.
    fn offer_a_block(&mut self, cx: &mut Context) {
        let query = self.query();
        let domain = cx.catalog.domains.iter().find(|domain| domain.name == query.domain);
        let wholes =
            domain.iter().flat_map(|domain| &domain.ranges).filter(|name| query.replaces.as_ref() != Some(name));
        self.row.form.field("within").choices =
            wholes.map(|name| NamedId { id: name.clone(), name: Text::default() }).collect();
        let has_types = domain.is_some_and(|domain| domain.has_range_types);
        let types = self.row.form.field("type");
        types.hidden = !has_types && types.value().is_empty();
        let Some(size) = self.size() else { return };
        let scope = RangeQuery { from: Text::default(), to: Text::default(), ..query };
        let has_come =
            self.offer.want(&mut cx.jobs, (scope, size), |backend, (scope, size)| backend.allocation(scope, *size));
        match self.offer.current() {
            Some(block) if has_come => {
                for (name, value) in [("from", &block.from), ("to", &block.to)] {
                    self.row.form.field(name).set(value);
                }
            }
            Some(_) => {}
            // The last offer was for another size or place.
            None => ["from", "to"].into_iter().for_each(|name| self.row.form.field(name).set("")),
        }
    }

    /// Bounds that are typed by hand take the size's place.
    fn after_typing(&mut self, before: RangeQuery) {
        let now = self.query();
        if (before.from, before.to) != (now.from, now.to) {
            self.row.form.field("size").set("");
        }
        self.suggest_the_larger_range();
    }

    /// What a part leaves open, it takes from its larger range.
    fn take_the_rest_of_the_offer(&mut self) {
        let Some(block) = self.offer.current().filter(|_| self.size().is_some()) else { return };
        for (name, value) in
            [("countries", &block.countries), ("from_year", &block.from_year), ("to_year", &block.to_year)]
        {
            self.row.form.field(name).set(value);
        }
    }

    fn query(&self) -> RangeQuery {
        let value = |name| self.row.form.value(name).trim();
        let stays_in_domain = self.row.subject.stored_cell("domain").is_some_and(|domain| domain == value("domain"));
        RangeQuery {
            domain: value("domain").into(),
            from: value("from").into(),
            to: value("to").into(),
            countries: list(value("countries")).map(country_code).collect(),
            // A half-typed year does not narrow the search. The row's own check says what is wrong with it.
            from_year: value("from_year").parse().ok(),
            to_year: value("to_year").parse().ok(),
            replaces: self.row.subject.stored_cell("name").filter(|_| stays_in_domain).cloned(),
            within: value("within").into(),
        }
    }

    fn has_bounds(&self) -> bool {
        ["domain", "from", "to"].iter().all(|name| !self.row.form.value(name).trim().is_empty())
    }

    fn answer(&self) -> Option<&RangeAnswer> {
        let query = self.query();
        [&self.whole, &self.first_hits]
            .into_iter()
            .find_map(|fetch| fetch.last().filter(|(asked, _)| **asked == query))
            .map(|(_, answer)| answer)
    }

    fn suggestion(&self) -> Option<&Block> {
        self.answer().filter(|answer| answer.verdict == Verdict::Collides)?.suggestion.as_ref()
    }

    /// The verdict and its evidence in at most `height` lines; the list of owners gives way first.
    fn report(&self, cx: &Context, width: u16, height: usize) -> Vec<StyledLine> {
        let Some(answer) = self.answer() else {
            return wrap_all(
                &[match self.first_hits.error() {
                    _ if !self.has_bounds() => match self.offer.error().filter(|_| self.size().is_some()) {
                        Some(error) => StyledLine::error(error),
                        None if self.size().is_some() => StyledLine::of(Slot::Muted, "looking for a free block…"),
                        None => StyledLine::of(
                            Slot::Muted,
                            "Type a size to get the next unused numbers, or type both bounds.",
                        ),
                    },
                    Some(error) => StyledLine::error(error),
                    None => StyledLine::of(Slot::Muted, "checking…"),
                }],
                width,
            );
        };
        let query = self.query();
        let is_base24 = cx.catalog.domains.iter().any(|domain| domain.base24 && domain.name == query.domain);
        let ids =
            answer.capacity.map(|capacity| format!("{} ID{}", grouped(capacity), if capacity == 1 { "" } else { "s" }));
        let mut above: Vec<StyledLine> = answer
            .overlaps
            .iter()
            .map(|range| StyledLine::signed(Slot::Error, '✗', format!("It overlaps {range}")))
            .collect();
        if answer.collisions > 0 {
            let at_least = if answer.complete { "" } else { "At least " };
            above.push(StyledLine::signed(
                Slot::Error,
                '✗',
                format!("{at_least}{} would be overwritten", counted(answer.collisions, "historic ID")),
            ));
        } else if answer.verdict != Verdict::Collides {
            let free = ids.as_ref().map_or_else(|| "No collision".into(), |ids| format!("No collision in its {ids}"));
            above.extend([
                StyledLine::signed(Slot::Good, '✓', free),
                StyledLine::plain("  ").hanging().and(Slot::Muted, sentence(&answer.searched)),
            ]);
        }

        // The draft's check adds what the range check cannot know, such as a name in use or a drafted range.
        let is_news = |code| {
            !matches!(code, Code::Collision | Code::NoHistory) && (code != Code::Overlap || answer.overlaps.is_empty())
        };
        let findings = self.row.findings().unwrap_or_default().iter();
        let mut below: Vec<StyledLine> =
            findings.filter(|finding| is_news(finding.code)).map(StyledLine::finding).collect();
        if self.size().is_some() && query.within.is_empty() && self.outermost().len() > 1 {
            below.push(StyledLine::plain("For a part of a larger range, ↓ in Within chooses one"));
        }
        if !answer.without_history.is_empty() {
            let unproven = format!(
                "No {} history for {}: nothing is proven there",
                query.domain,
                answer.without_history.join(", ")
            );
            below.push(StyledLine::signed(Slot::Warning, '!', unproven));
        }
        if answer.in_use > 0 {
            below
                .push(StyledLine::plain(format!("The new system uses {} of it already", counted(answer.in_use, "ID"))));
        }
        if is_base24 && let Some(ids) = ids {
            below.push(StyledLine::plain(format!("Capacity in Base 24: {ids}")));
        }
        match self.suggestion() {
            Some(Block { from, to }) => {
                let size = answer.capacity.map(|capacity| format!(" of {}", grouped(capacity))).unwrap_or_default();
                let line = StyledLine::plain(format!("Nearest free block{size}: "))
                    .and(Slot::Heading, format!("{from}–{to}   "));
                below.push(line.then(StyledLine::key_hint(key_for(Command::UseSuggestion), "use it")));
            }
            None if self.whole.is_working() && answer.verdict == Verdict::Collides => {
                below.push(StyledLine::of(Slot::Muted, "looking for a free block…"))
            }
            None => below.extend(self.whole.error().map(StyledLine::error)),
        }

        let above = wrap_all(&above, width);
        let below = wrap_all(&below, width);
        let room = height.saturating_sub(above.len() + below.len()).max(1);
        [above, owners(answer, room), below].concat()
    }
}

fn owners(answer: &RangeAnswer, room: usize) -> Vec<StyledLine> {
    let shown = if answer.collisions > room as u64 { (room - 1).max(1) } else { room };
    let hits = &answer.hits[..shown.min(answer.hits.len())];
    let ids = hits.iter().map(|hit| text::width(&hit.id)).max().unwrap_or(0) + 2;
    let line = |hit: &crate::backend::Hit| {
        let name = hit.label.as_deref().map_or_else(|| "(no master)".into(), text::cell);
        StyledLine::plain(format!("  {}  {}", hit.country, text::padded(&hit.id, ids)))
            .and(Slot::Heading, text::padded(&name, 26))
            .and(Slot::Muted, format!(" {}", hit.seen))
    };
    let mut lines: Vec<StyledLine> = hits.iter().map(line).collect();
    let rest = answer.collisions.saturating_sub(lines.len() as u64);
    if rest > 0 && lines.len() < room {
        lines.push(StyledLine::of(Slot::Muted, format!("  and {} more", grouped(rest))));
    }
    lines
}

impl View for RangeForm {
    fn scopes(&self) -> Vec<Scope> {
        vec![Scope::RangeForm, Scope::Form]
    }

    fn hint(&self, command: Command, cx: &Context) -> Option<&'static str> {
        self.row.hint(command, cx)
    }

    fn obstacle(&self, command: Command, _cx: &Context) -> Option<&'static str> {
        (command == Command::UseSuggestion && self.suggestion().is_none())
            .then_some("A free block is offered when the typed range collides")
    }

    fn must_wait(&self, command: Option<Command>, _cx: &Context) -> bool {
        let is_checking = self.has_bounds() && (self.first_hits.is_pending() || self.whole.is_pending());
        let is_offering = self.size().is_some() && self.offer.is_pending();
        let is_opening = self.stored_ranges.value().is_none() && self.stored_ranges.is_pending();
        (command.is_none() && is_opening)
            || (command == Some(Command::UseSuggestion) && is_checking)
            || (command == Some(Command::Enter) && is_offering)
    }

    fn run(&mut self, command: Command, cx: &mut Context) {
        match (command, self.suggestion().cloned()) {
            (Command::UseSuggestion, Some(Block { from, to })) => {
                self.row.form.field("from").set(&from);
                self.row.form.field("to").set(&to);
            }
            (Command::Enter, _) => {
                self.take_the_rest_of_the_offer();
                self.row.run(command, cx);
            }
            _ => self.row.run(command, cx),
        }
    }

    fn type_key(&mut self, key: Key) {
        let before = self.query();
        self.row.type_key(key);
        self.after_typing(before);
    }

    fn paste(&mut self, text: &str, cx: &mut Context) {
        let before = self.query();
        self.row.paste(text, cx);
        self.after_typing(before);
    }

    fn sync(&mut self, cx: &mut Context) {
        self.stored_ranges.want(&mut cx.jobs, (), |backend, ()| {
            backend.page(&Query::of(Dataset::Steward(StewardTable::Ranges)), Offset::FromStart(0), MOST_RANGES)
        });
        self.offer_a_block(cx);
        let query = self.query();
        if self.has_bounds() {
            self.first_hits
                .want(&mut cx.jobs, query.clone(), |backend, query| backend.check_range(query, Depth::FirstHits));
            if self.first_hits.current().is_some() {
                self.whole.want(&mut cx.jobs, query.clone(), |backend, query| backend.check_range(query, Depth::Whole));
            }
        }
        self.row.sync(cx);
        if let Some(buckets) =
            self.buckets.filter(|_| cx.catalog.domains.iter().any(|domain| domain.name == query.domain))
        {
            // Half-typed bounds leave the line as it is.
            let drawn = if self.answer().is_some() {
                query
            } else {
                RangeQuery { domain: query.domain, ..RangeQuery::default() }
            };
            if drawn.from.is_empty()
                && self.line.last().is_some_and(|((last, size), _)| (&last.domain, *size) == (&drawn.domain, buckets))
            {
                return;
            }
            self.line.want(&mut cx.jobs, (drawn, buckets), |backend, (query, buckets)| {
                let bounds = if query.from.is_empty() { None } else { backend.stored_bounds(query)? };
                Ok((backend.number_line(&query.domain, *buckets, bounds)?, bounds))
            });
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, cx: &Context) {
        let domain = self.line.last().map_or(self.row.form.value("domain"), |((query, _), _)| &query.domain);
        let inside = canvas.frame(area, &StyledLine::of(Slot::Heading, domain), Slot::Focus);
        let (above, rest) = split_top(inside, (cx.catalog.countries.len() + 1).min(usize::from(inside.height / 3)));
        self.buckets = Some(number_line::buckets(padded(above).width));
        if let Some(((query, _), (line, bounds))) = self.line.last() {
            let hits = self.answer().map_or(&[][..], |answer| &answer.hits);
            let typed = bounds.filter(|_| self.answer().is_some()).map(|bounds| TypedRange {
                bounds,
                label: format!("{} ─ {}", query.from, query.to),
                hits,
            });
            canvas.lines(padded(above), &number_line::lines(line, typed.as_ref(), above.height.into()));
        }
        let (rule, rest) = split_top(rest, 1);
        canvas.divider(rule, &StyledLine::of(Slot::Heading, self.row.title()), Slot::Focus);
        let rest = padded(rest);
        let (form, report) =
            split_bottom(rest, usize::from(rest.height).saturating_sub(self.row.form.height(rest.width)));
        self.row.form.draw(canvas, form);
        canvas.lines(report, &self.report(cx, report.width, report.height.into()));
    }
}
