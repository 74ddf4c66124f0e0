//! The words and stars with which reports mark their totals.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::model::value::{Text, trim};

/// How much a label claims to cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Open,
    Part,
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label<'a> {
    pub reach: Reach,
    /// What stands beside the word: the `11` of `11 Total`.
    pub rest: &'a str,
}

const OPEN: &str = "total totals totale totali totaal totalt totaux totales totais sum sums summe summen summa suma somme \
    soma somma result results ergebnis résultat resultado risultato resultaat rezultat gesamt insgesamt ukupno skupaj \
    razem ogółem celkem celkom součet spolu összesen összeg yhteensä kokku kopā viso toplam σύνολο итого итог всего \
    сумма разом всього общо укупно вкупно 合計 合计 計 集計 汇总 결과 합계 المجموع";
const PART: &str = "subtotal subtotals subtotale subtotaal zwischensumme teilsumme teilergebnis zwischenergebnis \
    međuzbroj mezisoučet delsumma 小計 小计 소계";
const WHOLE: &str =
    "gesamtsumme gesamtergebnis endsumme eindtotaal totalsumma sveukupno végösszeg 総計 总计 총계 총합계";
/// These count only beside one of the words above.
const OF_PART: &str = "sub sous page";
const OF_WHOLE: &str = "grand overall general général geral generale complessivo report genel общий celkový końcowa";

struct Word {
    reach: Reach,
    stands_alone: bool,
}

fn word(text: &str) -> Option<&'static Word> {
    static WORDS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
        let lists = [
            (OPEN, Reach::Open, true),
            (PART, Reach::Part, true),
            (WHOLE, Reach::Whole, true),
            (OF_PART, Reach::Part, false),
            (OF_WHOLE, Reach::Whole, false),
        ];
        let words = |(list, reach, stands_alone): (&'static str, _, _)| {
            list.split_whitespace().map(move |word| (word, Word { reach, stands_alone }))
        };
        lists.into_iter().flat_map(words).collect()
    });
    if !(3..=24).contains(&text.len()) || text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    WORDS.get(Text::from_str_to_lowercase(text).as_str())
}

fn is_gap(character: char) -> bool {
    !character.is_alphanumeric()
}

pub fn label(cell: &str) -> Option<Label<'_>> {
    const LONGEST: usize = 150;
    let cell = trim(cell);
    let after_stars = cell.trim_start_matches('*');
    if after_stars.len() < cell.len() && (after_stars.is_empty() || after_stars.starts_with(' ')) {
        return Some(Label { reach: Reach::Part, rest: trim(after_stars) });
    }
    let mut rest = Some(cell.trim_matches(is_gap)).filter(|text| text.len() <= LONGEST)?;
    let (mut reach, mut is_label) = (Reach::Open, false);
    while !rest.is_empty() {
        let (first, after) = rest.split_once(is_gap).unwrap_or((rest, ""));
        let at_the_end = || rest.rsplit_once(is_gap).and_then(|(before, last)| Some((word(last)?, before)));
        let Some((found, left)) = word(first).map(|found| (found, after)).or_else(at_the_end) else { break };
        (reach, is_label) = (reach.max(found.reach), is_label || found.stands_alone);
        rest = left.trim_matches(is_gap);
    }
    let rest = ["for ", "of ", "für ", "pour ", "za "].iter().find_map(|link| rest.strip_prefix(link)).unwrap_or(rest);
    is_label.then_some(Label { reach, rest })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_a_whole_word_at_either_end() {
        let read = |cell| label(cell).map(|label| (label.reach, label.rest));
        assert_eq!(read("Grand Total:"), Some((Reach::Whole, "")));
        assert_eq!(read("11 Total"), Some((Reach::Open, "11")));
        assert_eq!(read("Sub-total for North"), Some((Reach::Part, "North")));
        assert_eq!(read("ИТОГО"), Some((Reach::Open, "")));
        assert_eq!(read("** 1000"), Some((Reach::Part, "1000")));
        assert_eq!(["Summer hat", "Grand Hotel", "*NEW*", "a total loss"].map(read), [None; 4]);
    }
}
