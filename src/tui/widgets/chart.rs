//! Figures as bars of block characters.

use crate::tui::render::text::StyledLine;
use crate::tui::render::theme::Slot;

const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// A share, rounded down, so that only the whole fills it.
pub fn bar(per_mille: usize, width: usize) -> StyledLine {
    let filled = per_mille.min(1000) * width / 1000;
    StyledLine::of(Slot::Good, "━".repeat(filled)).and(Slot::Muted, "─".repeat(width - filled))
}

/// A column for each value, `width` wide and up to `height` lines high. Zero is a dot, and no other value is.
pub fn columns(values: &[(f64, Slot)], width: usize, height: usize) -> Vec<StyledLine> {
    let most = values.iter().map(|(value, _)| value.abs()).fold(0.0, f64::max);
    let line = |level: usize| {
        values.iter().fold(StyledLine::default(), |line, &(value, slot)| {
            if value == 0.0 {
                return line.and(Slot::Muted, format!("{:width$}", if level == 0 { "·" } else { "" }));
            }
            // One eighth stays free, so that sparklines above each other do not run together.
            let eighths = (value.abs() / most * (height * 8 - 1) as f64).ceil() as usize;
            line.and(slot, EIGHTHS[eighths.saturating_sub(level * 8).min(8)].to_string().repeat(width))
        })
    };
    (0..height).rev().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_value_is_told_from_none_and_a_large_share_from_all() {
        let values = [0.0, 0.001, 50.0, 100.0].map(|value| (value, Slot::Text));
        assert_eq!(columns(&values, 1, 1)[0].text(), "·▁▄▇");
        assert_eq!(bar(999, 4).text(), "━━━─");
    }
}
