//! Help and the palette, both made from the command table; and the choice of a theme.

use super::chooser::{Choice, Chooser};
use super::reader::Reader;
use crate::tui::commands::{self, Binding, Command, Scope};
use crate::tui::render::text::{self, StyledLine};
use crate::tui::render::theme::{Slot, Theme};
use crate::tui::state::context::Action;

const KEYS_WIDTH: usize = 16;

/// Commands, each with why it cannot be used now.
type Offer = [(&'static Binding, Option<&'static str>)];

/// `screen` is the title and the purpose of the screen, if no dialog is open.
pub fn help(screen: Option<(&str, &str)>, offer: &Offer) -> Reader {
    let mut lines: Vec<StyledLine> =
        screen.iter().flat_map(|(_, about)| [StyledLine::plain(about), StyledLine::default()]).collect();
    for group in offer.chunk_by(|(left, _), (right, _)| left.scope == right.scope) {
        lines.push(StyledLine::of(Slot::Heading, group[0].0.scope.title()));
        for (binding, obstacle) in group {
            let keys =
                StyledLine::of(Slot::Key, text::padded(&format!("  {}", binding.keys.join(" ")), KEYS_WIDTH)).hanging();
            lines.push(match obstacle {
                Some(why) => keys.and(Slot::Muted, format!("{} (not now: {why})", binding.title)),
                None => keys.and(Slot::Text, binding.title),
            });
        }
        lines.push(StyledLine::default());
    }
    lines.pop();
    Reader::new(&screen.map_or_else(|| "Help".into(), |(title, _)| format!("Help: {title}")), lines)
}

/// `others` are the other screens, by place, title and scopes: what they can do without a row is offered too.
pub fn palette(offer: &Offer, others: impl Iterator<Item = (usize, &'static str, Vec<Scope>)>) -> Chooser {
    use Command::{Back, Down, First, Interrupt, Last, Left, PageDown, PageUp, Palette, Right, Up};
    let is_listed = |binding: &Binding| {
        !matches!(
            binding.command,
            Up | Down | Left | Right | PageUp | PageDown | First | Last | Back | Palette | Interrupt
        ) && (binding.command, binding.scope) != (Command::Help, Scope::Always)
    };
    let choice = |label: String, binding: &'static Binding, screen| {
        Choice::new(label, "", move |cx| cx.actions.push(Action::Run(binding, screen)))
    };
    let mut here: Vec<_> = offer.iter().filter(|(binding, _)| is_listed(binding)).collect();
    here.sort_by_key(|(_, obstacle)| obstacle.is_some());
    let mut choices: Vec<Choice> = Vec::new();
    for (binding, obstacle) in here {
        let note = obstacle.map_or_else(
            || StyledLine::of(Slot::Key, binding.keys[0]),
            |why| StyledLine::of(Slot::Muted, format!("✗ {why}")),
        );
        choices.push(choice(binding.title.into(), binding, None).noted(note));
    }
    for (screen, title, scopes) in others {
        let own = commands::in_scopes(&scopes).filter(|binding| binding.writes && !binding.command.needs_row());
        for binding in own {
            let keys = StyledLine::of(
                Slot::Key,
                format!("{} {}", commands::key_for(Command::Screen(screen)), binding.keys[0]),
            );
            choices.push(choice(format!("{title}: {}", binding.title), binding, Some(screen)).noted(keys));
        }
    }
    Chooser::new("Commands", choices)
}

pub fn themes() -> Chooser {
    let choice = |name| Choice::new(name, "", move |cx| cx.actions.extend(Theme::built_in(name).map(Action::Theme)));
    Chooser::new("Theme, until you quit", Theme::names().map(choice).collect())
}
