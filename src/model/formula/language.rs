//! Rhai without its standard library: operators, exact decimals, and the functions here.

use std::sync::LazyLock;

use rhai::{Dynamic, Engine, EvalAltResult, OptimizationLevel, Token};
use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};

use super::kinds::Kind;
use crate::model::value::{Text, decimal_text, flag_text, parse_decimal, trim};
use crate::model::words::quoted;

const MOST_STEPS: u64 = 2_000;
const MOST_TEXT_BYTES: usize = 100_000;
const MOST_DEPTH: usize = 64;

pub const FUNCTIONS: &str = "trim(text), upper(text), lower(text), part(text, from, length), \
    part(text, separator, number), join(separator, 2 to 5 values), number(text), round(number, places), abs(number)";

type Outcome<T> = Result<T, Box<EvalAltResult>>;

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::new_raw();
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_operations(MOST_STEPS)
        .set_max_string_size(MOST_TEXT_BYTES)
        .set_max_expr_depths(MOST_DEPTH);
    #[expect(deprecated, reason = "Rhai marks the hook so because it may change, not because it will go")]
    engine.on_parse_token(|token, _, _| match token {
        // Otherwise 7 / 2 would be 3.
        Token::IntegerConstant(number) => Token::DecimalConstant(Box::new((number.into(), number.to_string().into()))),
        // Rhai keeps words such as `package` for later use, and columns have such names.
        Token::Reserved(word) if word.chars().all(char::is_alphabetic) => Token::Identifier(word),
        other => other,
    });
    engine
        .register_fn("-", |number: Decimal| -number)
        .register_fn("!", |flag: bool| !flag)
        .register_fn("abs", |number: Decimal| number.abs())
        .register_fn("round", round)
        .register_fn("number", number)
        .register_fn("trim", |text: &str| trim(text).to_owned())
        .register_fn("upper", |text: &str| text.to_uppercase())
        .register_fn("lower", |text: &str| text.to_lowercase())
        .register_fn("part", characters)
        .register_fn("part", piece)
        .register_fn("join", |by: &str, a: Dynamic, b: Dynamic| join(by, &[a, b]))
        .register_fn("join", |by: &str, a: Dynamic, b: Dynamic, c: Dynamic| join(by, &[a, b, c]))
        .register_fn("join", |by: &str, a: Dynamic, b: Dynamic, c: Dynamic, d: Dynamic| join(by, &[a, b, c, d]))
        .register_fn("join", |by: &str, a: Dynamic, b: Dynamic, c: Dynamic, d: Dynamic, e: Dynamic| {
            join(by, &[a, b, c, d, e])
        });
    engine
});

/// What an operator or a function gives for such arguments. None where it does not take them.
pub fn result_of(name: &str, arguments: &[Kind]) -> Option<Kind> {
    use Kind::{Flag, Number, Text};
    Some(match (name, arguments) {
        ("+" | "-" | "*" | "/" | "%" | "round", [Number, Number]) | ("-" | "abs", [Number]) | ("number", [Text]) => {
            Number
        }
        ("==" | "!=", [Flag, Flag]) | ("!", [Flag]) => Flag,
        ("==" | "!=" | "<" | "<=" | ">" | ">=", [Number, Number] | [Text, Text]) => Flag,
        ("+", [Text, Text]) | ("trim" | "upper" | "lower", [Text]) | ("part", [Text, Number | Text, Number]) => Text,
        ("join", [Text, values @ ..]) if (2..=5).contains(&values.len()) => Text,
        _ => return None,
    })
}

pub fn text_of(value: &Dynamic) -> Text {
    match (value.as_decimal(), value.as_bool()) {
        (Ok(number), _) => decimal_text(number),
        (_, Ok(flag)) => flag_text(flag),
        _ => value.to_string().into(),
    }
}

fn whole(number: Decimal, least: u16) -> Outcome<u16> {
    let whole = number.to_u16().filter(|whole| number.fract().is_zero() && *whole >= least);
    whole.ok_or_else(|| format!("{number} is not a whole number from {least} to {}", u16::MAX).into())
}

/// Halves go away from zero, as on a till.
fn round(number: Decimal, places: Decimal) -> Outcome<Decimal> {
    Ok(number.round_dp_with_strategy(whole(places, 0)?.into(), RoundingStrategy::MidpointAwayFromZero))
}

fn number(text: &str) -> Outcome<Decimal> {
    parse_decimal(trim(text))
        .filter(|_| !text.contains('_'))
        .ok_or_else(|| format!("{} is no number", quoted(text)).into())
}

fn characters(text: &str, from: Decimal, length: Decimal) -> Outcome<String> {
    Ok(text.chars().skip(usize::from(whole(from, 1)?) - 1).take(whole(length, 0)?.into()).collect())
}

fn piece(text: &str, separator: &str, number: Decimal) -> Outcome<String> {
    if separator.is_empty() {
        return Err("the separator is empty".into());
    }
    Ok(text.split(separator).nth(usize::from(whole(number, 1)?) - 1).unwrap_or_default().to_owned())
}

fn join(separator: &str, values: &[Dynamic]) -> String {
    values.iter().map(text_of).collect::<Vec<_>>().join(separator)
}
