//! Gives each meaning, such as an error or a heading, its style: from a built-in theme, or from the user's file.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::model::words::{did_you_mean, quoted};

const BUILT_IN: [(&str, &str); 5] = [
    ("default", include_str!("../../../themes/default.toml")),
    ("dark", include_str!("../../../themes/dark.toml")),
    ("light", include_str!("../../../themes/light.toml")),
    ("high-contrast", include_str!("../../../themes/high-contrast.toml")),
    ("monochrome", include_str!("../../../themes/monochrome.toml")),
];

/// What a piece of the screen means. Each is a key of a theme file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    Text,
    Muted,
    Heading,
    Border,
    Focus,
    Key,
    Active,
    Field,
    CursorRow,
    Cursor,
    Selected,
    Added,
    Changed,
    Removed,
    Good,
    Warning,
    Error,
    History,
    Range,
}

#[derive(Clone, Debug, Default)]
pub struct Theme {
    styles: HashMap<Slot, Style>,
}

impl Theme {
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    pub fn built_in(name: &str) -> Result<Self> {
        match BUILT_IN.iter().find(|(known, _)| *known == name) {
            Some((_, source)) => Self::default().overridden(source, name),
            None => Err(Error::usage(format!("there is no theme {}", quoted(name))).hint(did_you_mean(
                name,
                Self::names(),
                "",
            ))),
        }
    }

    /// The slots that the file names, over the theme that its `base` names, or else the default.
    pub fn from_file(file: &Path) -> Result<Self> {
        let place = file.display().to_string();
        let source = std::fs::read_to_string(file)
            .map_err(|error| Error::environment(format!("cannot read the theme: {error}")).at(&place))?;
        let base = parsed(&source, &place)?.remove("base");
        let base = Self::built_in(base.as_ref().map_or("default", |name| name.get_ref()));
        base.map_err(|error| error.at(&place))?.overridden(&source, &place)
    }

    /// `NO_COLOR` counts first, because crossterm obeys it too; then the choice, then the user's own file.
    pub(in crate::tui) fn for_user(choice: Option<&str>) -> Result<Self> {
        let theme = match (choice, user_file().filter(|file| file.is_file())) {
            (Some(file), _) if file.ends_with(".toml") => Self::from_file(Path::new(file)),
            (Some(name), _) => Self::built_in(name),
            (None, Some(file)) => Self::from_file(&file),
            (None, None) => Self::built_in("default"),
        }?;
        if colour_is_off() { Self::built_in("monochrome") } else { Ok(theme) }
    }

    pub(in crate::tui) fn style(&self, slot: Slot) -> Style {
        self.styles.get(&slot).copied().unwrap_or_default()
    }

    fn overridden(mut self, source: &str, place: &str) -> Result<Self> {
        for (name, words) in parsed(source, place)?.into_iter().filter(|(name, _)| name != "base") {
            let fault = |message: String| faulty(message, source, words.span().start, place);
            let slot = Slot::deserialize(toml::Value::String(name)).map_err(|error| {
                fault(error.message().replace("unknown variant", "there is no slot").trim().to_owned())
            })?;
            self.styles.insert(slot, style(words.get_ref()).map_err(fault)?);
        }
        Ok(self)
    }
}

pub(in crate::tui) fn colour_is_off() -> bool {
    env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

fn user_file() -> Option<PathBuf> {
    let folder = env::var_os("XDG_CONFIG_HOME").or_else(|| env::var_os("APPDATA")).map(PathBuf::from);
    Some(folder.or_else(|| Some(env::home_dir()?.join(".config")))?.join("keybridge").join("theme.toml"))
}

fn parsed(source: &str, place: &str) -> Result<HashMap<String, toml::Spanned<String>>> {
    toml::from_str(source)
        .map_err(|error| faulty(error.message().to_owned(), source, error.span().map_or(0, |span| span.start), place))
}

fn faulty(message: String, source: &str, offset: usize, place: &str) -> Error {
    let line = source.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    Error::usage(message).at(format!("{place}, line {line}")).hint("a slot reads like: error = \"white on red bold\"")
}

fn style(words: &str) -> Result<Style, String> {
    let colour = |word: &str| word.parse::<Color>().map_err(|_| format!("{} is no colour or effect", quoted(word)));
    let mut style = Style::new();
    let mut words = words.split_whitespace();
    while let Some(word) = words.next() {
        style = match word {
            "on" => style.bg(colour(words.next().unwrap_or_default())?),
            "bold" => style.add_modifier(Modifier::BOLD),
            "dim" => style.add_modifier(Modifier::DIM),
            "italic" => style.add_modifier(Modifier::ITALIC),
            "underlined" => style.add_modifier(Modifier::UNDERLINED),
            "reversed" => style.add_modifier(Modifier::REVERSED),
            _ => style.fg(colour(word)?),
        };
    }
    Ok(style)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_text(text: &str) -> Result<Theme> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Theme::from_file(file.path())
    }

    #[test]
    fn every_built_in_theme_fills_every_slot() {
        for name in Theme::names() {
            assert_eq!(Theme::built_in(name).unwrap().styles.len(), Slot::Range as usize + 1, "{name}");
        }
    }

    #[test]
    fn monochrome_has_no_colour() {
        let theme = Theme::built_in("monochrome").unwrap();
        assert!(theme.styles.values().all(|style| style.fg.is_none() && style.bg.is_none()));
    }

    #[test]
    fn a_file_overrides_its_base_in_part() {
        let theme = from_text("base = \"dark\"\nerror = \"white on #aa0000 bold\"\n").unwrap();
        assert_eq!(theme.style(Slot::Error), Style::new().white().bg(Color::Rgb(170, 0, 0)).bold());
        assert_eq!(theme.style(Slot::Key), Theme::built_in("dark").unwrap().style(Slot::Key));
    }

    #[test]
    fn a_faulty_file_names_its_line() {
        for (text, word) in [("\neror = \"red\"", "eror"), ("\nerror = \"rot\"", "rot"), ("\nerror = 3", "string")] {
            let error = from_text(text).unwrap_err().to_string();
            assert!(error.contains("line 2") && error.contains(word), "{error}");
        }
    }
}
