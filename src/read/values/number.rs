//! Numbers as people and SAP write them, made canonical without ever passing through a float.

use crate::model::value::Text;

const MAX_DIGITS: usize = 28;
const NOT_A_NUMBER: &str = "is not a number";
const TOO_LONG: &str = "has more than 28 digits";

/// The canonical form of the common case: digits with at most a minus and the decimal mark.
/// With it comes the number of digits that followed the mark.
pub fn plain(text: &str, mark: u8) -> Option<(Text, usize)> {
    let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let whole = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if whole == 0 || unsigned.len() > MAX_DIGITS || (whole > 1 && unsigned[0] == b'0') {
        return None;
    }
    let (canonical, decimals) = match &unsigned[whole..] {
        [] => (text, 0),
        [first, decimals @ ..] if *first == mark && !decimals.is_empty() && decimals.iter().all(u8::is_ascii_digit) => {
            let zeros = decimals.iter().rev().take_while(|&&byte| byte == b'0').count();
            (&text[..text.len() - zeros - usize::from(zeros == decimals.len())], decimals.len())
        }
        _ => return None,
    };
    let canonical = match canonical.split_at_checked(text.len() - unsigned.len() + whole) {
        _ if canonical == "-0" => Text::const_new("0"),
        Some((whole, rest)) if rest.starts_with(',') => {
            let mut text = Text::from(whole);
            text.push('.');
            text.push_str(&rest[1..]);
            text
        }
        _ => canonical.into(),
    };
    Some((canonical, decimals))
}

/// Reads trimmed text under a decimal point or a decimal comma. The error completes a sentence about the text.
pub fn parse(text: &str, decimal_comma: bool) -> Result<Text, &'static str> {
    let (text, outer_percent) = without_percent(text);
    let (negative, unsigned) = split_sign(without_currency(text));
    let (unsigned, percent) = if outer_percent { (unsigned, true) } else { without_percent(unsigned) };
    let unsigned = without_currency(unsigned);
    if !unsigned.bytes().any(|byte| byte.is_ascii_digit()) {
        return Err(NOT_A_NUMBER);
    }
    if unsigned.contains('%') || unsigned.ends_with(char::is_alphabetic) {
        return Err("is not a number: it holds a unit or other text");
    }
    let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i16>().map_err(|_| NOT_A_NUMBER)?)),
        None => (unsigned, None),
    };
    let (whole, decimals) = mantissa.split_once(if decimal_comma { ',' } else { '.' }).unwrap_or((mantissa, ""));
    let well_formed = all_digits(whole) || (exponent.is_none() && is_grouped(whole));
    if !well_formed || !all_digits(decimals) || whole.len() + decimals.len() == 0 {
        return Err(NOT_A_NUMBER);
    }
    let mut digits = Text::default();
    for group in whole.split(|c: char| !c.is_ascii_digit()) {
        digits.push_str(group);
    }
    let point = digits.len() as isize + isize::from(exponent.unwrap_or(0));
    digits.push_str(decimals);
    // A spreadsheet saves a number that is too wide for its column as it shows it: 4.00638E+12.
    if unsigned.contains("E+") && point > 8 && point > digits.len() as isize {
        return Err("has lost digits: a spreadsheet shortened it to scientific notation");
    }
    canonical(negative, &digits, if percent { point - 2 } else { point })
}

fn without_percent(text: &str) -> (&str, bool) {
    text.strip_suffix('%').map_or((text, false), |number| (number.trim_end(), true))
}

/// A spreadsheet saves a cell as it shows it: `-$1,234.50`, `1.234,50 €`.
fn without_currency(text: &str) -> &str {
    const SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];
    let text = split_currency_code(text).map_or(text, |(_, number)| number);
    text.strip_prefix(SIGNS).or_else(|| text.strip_suffix(SIGNS)).map_or(text, str::trim)
}

/// The code of `AED 4,426.00` or `12,50 EUR`, and the rest. Codes that are also words or units are left out.
pub fn split_currency_code(text: &str) -> Option<(&str, &str)> {
    const CODES: &str = "AED ARS AUD BAM BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HRK HUF IDR ILS INR JPY KRW \
        MXN MYR NOK NZD PLN RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR";
    let is_code = |code: &str| code.len() == 3 && !code.contains(' ') && CODES.split(' ').any(|known| known == code);
    if !text.starts_with(|sign: char| sign.is_ascii_uppercase())
        && !text.ends_with(|sign: char| sign.is_ascii_uppercase())
    {
        return None;
    }
    let before = text.split_once(char::is_whitespace).filter(|(code, _)| is_code(code));
    let after =
        || text.rsplit_once(char::is_whitespace).map(|(rest, code)| (code, rest)).filter(|(code, _)| is_code(code));
    before.or_else(after).map(|(code, rest)| (code, rest.trim()))
}

fn split_sign(text: &str) -> (bool, &str) {
    const MINUS: [char; 3] = ['-', '−', '–'];
    let bracketed = || text.strip_prefix('(')?.strip_suffix(')');
    match text.strip_prefix(MINUS).or_else(|| text.strip_suffix(MINUS)).or_else(bracketed) {
        Some(unsigned) => (true, unsigned.trim()),
        None => (false, text.strip_prefix('+').or_else(|| text.strip_suffix('+')).unwrap_or(text).trim()),
    }
}

pub fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1.234.567`, `1 234`, `1'234`, and India's `12,34,567`.
fn is_grouped(whole: &str) -> bool {
    const SEPARATORS: [char; 8] = ['.', ',', ' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];
    let Some(separator) = whole.chars().find(|c| SEPARATORS.contains(c)) else { return false };
    let mut groups = whole.split(separator);
    let (Some(first), Some(last)) = (groups.next(), groups.next_back()) else { return false };
    let between = |size: usize| groups.clone().all(|group| group.len() == size);
    whole.split(separator).all(all_digits)
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (between(3) || (separator == ',' && first.len() < 3 && between(2)))
}

/// `point` is how many of the digits stand before the decimal mark; it may lie outside them.
fn canonical(negative: bool, digits: &str, point: isize) -> Result<Text, &'static str> {
    let significant = digits.trim_start_matches('0');
    let point = point - (digits.len() - significant.len()) as isize;
    let significant = significant.trim_end_matches('0');
    if significant.is_empty() {
        return Ok(Text::const_new("0"));
    }
    let whole = point.max(0).unsigned_abs();
    let zeros_after_point = point.min(0).unsigned_abs();
    if whole.max(significant.len() + zeros_after_point) > MAX_DIGITS {
        return Err(TOO_LONG);
    }
    let (before, after) = significant.split_at(whole.min(significant.len()));
    let mut text = Text::const_new(if negative { "-" } else { "" });
    text.push_str(before);
    text.extend(std::iter::repeat_n('0', whole.max(1) - before.len()));
    if !after.is_empty() {
        text.push('.');
        text.extend(std::iter::repeat_n('0', zeros_after_point));
        text.push_str(after);
    }
    Ok(text)
}

/// Whether a canonical number is also an integer.
pub fn check_integer(canonical: &str) -> Result<(), &'static str> {
    if canonical.contains('.') {
        Err("is not a whole number")
    } else if canonical.len() > 18 && canonical.parse::<i64>().is_err() {
        Err("is too large for an integer; declare the column as decimal or text")
    } else {
        Ok(())
    }
}

/// Whether trimmed text is a number under either mark.
pub fn is_number(text: &str) -> bool {
    parse(text, false).is_ok() || parse(text, true).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_forms_become_canonical() {
        for (text, comma, canonical) in [
            ("1.234,50", true, "1234.5"),
            ("1,234.50", false, "1234.5"),
            ("1\u{a0}234,5", true, "1234.5"),
            ("1'234.5", false, "1234.5"),
            ("12,34,567.00", false, "1234567"),
            ("12,50-", true, "-12.5"),
            ("(12.5)", false, "-12.5"),
            ("($1,300.00)", false, "-1300"),
            ("- $220.00", false, "-220"),
            ("-1.234,50 €", true, "-1234.5"),
            ("−.05", false, "-0.05"),
            ("0,00-", true, "0"),
            ("+0000000010", false, "10"),
            ("1.2345E+03", false, "1234.5"),
            ("1e+16", false, "10000000000000000"),
            ("5,5E-3", true, "0.0055"),
            ("9999999999999999999999999999", false, "9999999999999999999999999999"),
        ] {
            assert_eq!(parse(text, comma).as_deref(), Ok(canonical), "{text}");
        }
    }

    #[test]
    fn broken_forms_are_no_numbers_under_either_mark() {
        for text in ["-", ".", "1.2.3", "1,23,4", "31.12.2026", "-5-", "--5", "1 2", "NaN", "e5", "1e", "5 kg", "5%%"] {
            assert!(!is_number(text), "{text}");
        }
        assert_eq!(parse("1e28", false), Err(TOO_LONG));
        assert_eq!(parse("1e-29", false), Err(TOO_LONG));
        assert!(parse("4.00638E+12", false).unwrap_err().contains("spreadsheet"));
    }

    #[test]
    fn the_fast_path_drops_only_zeros() {
        assert_eq!(plain("100.00", b'.'), Some(("100".into(), 2)));
        assert_eq!(plain("-0.0", b'.'), Some(("0".into(), 1)));
        assert_eq!(plain("-10,50", b','), Some(("-10.5".into(), 2)));
        assert_eq!(plain("100", b','), Some(("100".into(), 0)));
        assert!(["007", "1.", "1,5"].iter().all(|text| plain(text, b'.').is_none()));
    }
}
