//! The expressions of computed columns and checks.
//!
//! Rhai parses and runs them. `language` sets it up with exact decimals and our functions, and `kinds` refuses,
//! before any row is read, all that a formula may not say.

mod kinds;
mod language;

use std::sync::Arc;

use rhai::{AST, Dynamic, EvalAltResult, Scope};
use rust_decimal::Decimal;

use self::kinds::{Inference, Kind};
use self::language::{ENGINE, text_of};
use super::definition::Column;
use super::value::{EMPTY, Text, Type, decimal_text, flag_text, parse_decimal};
use super::words::quoted;

const MOST_BYTES: usize = 10_000;
/// The least number with more digits than a decimal may have.
const TOO_MANY_DIGITS: u128 = 10_u128.pow(28);

/// What is wrong with a formula as it is written.
#[derive(Debug)]
pub struct Mistake {
    pub message: String,
    pub hint: String,
}

impl Mistake {
    fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { message: message.into(), hint: hint.into() }
    }
}

/// A column that a formula names.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Input {
    column: usize,
    name: Text,
    kind: Kind,
}

#[derive(Clone, Debug)]
pub struct Formula {
    text: Text,
    inputs: Vec<Input>,
    result: Type,
    compiled: Arc<AST>,
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, &self.inputs, self.result) == (&other.text, &other.inputs, other.result)
    }
}

impl Eq for Formula {}

/// A row for which the formula is false is held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowCheck {
    pub name: Text,
    pub formula: Formula,
}

impl RowCheck {
    /// An empty input passes. A row that the formula cannot be worked out for does not.
    pub fn passes(&self, values: &[Text]) -> bool {
        self.formula.evaluate(values).is_ok_and(|result| result != flag_text(false))
    }
}

impl Formula {
    pub fn compile(text: &str, columns: &[Column], result: Type) -> Result<Self, Mistake> {
        if text.len() > MOST_BYTES {
            let message = format!("the formula is longer than {MOST_BYTES} bytes");
            return Err(Mistake::new(message, "split it into several computed columns"));
        }
        let compiled = ENGINE.compile_expression(text).map_err(|error| {
            let place = error.position().position().map(|at| format!(" at character {at}")).unwrap_or_default();
            let message = format!("the formula cannot be read{place}: {}", error.err_type());
            Mistake::new(message, "write one expression, such as units * price")
        })?;
        let mut inference = Inference { columns, inputs: Vec::new() };
        let kind = inference.block(compiled.statements())?;
        if kind != Kind::of(result) && (kind, result) != (Kind::Number, Type::Text) {
            let message = format!("the formula gives {kind}, where {} is needed", Kind::of(result));
            return Err(Mistake::new(
                message,
                "a check compares, as in units >= 0; a column's type must fit its formula",
            ));
        }
        Ok(Self { text: text.into(), inputs: inference.inputs, result, compiled: Arc::new(compiled) })
    }

    /// The columns that it names.
    pub fn inputs(&self) -> impl Iterator<Item = usize> + '_ {
        self.inputs.iter().map(|input| input.column)
    }

    /// The result as canonical text; empty if any input is.
    pub fn evaluate(&self, values: &[Text]) -> Result<Text, String> {
        if self.inputs().any(|column| values[column].is_empty()) {
            return Ok(EMPTY);
        }
        self.run(values).map_err(|why| format!("{} {why}", quoted(&self.text)))
    }

    fn run(&self, values: &[Text]) -> Result<Text, String> {
        let mut scope = Scope::with_capacity(self.inputs.len());
        for Input { column, name, kind } in &self.inputs {
            let cell = values[*column].as_str();
            let value = match kind {
                Kind::Number => parse_decimal(cell).ok_or_else(|| format!("needs a number in {name}"))?.into(),
                Kind::Flag => Dynamic::from_bool(cell == flag_text(true)),
                Kind::Text => cell.into(),
            };
            scope.push_dynamic(name.as_str(), value);
        }
        let value: Dynamic = ENGINE.eval_ast_with_scope(&mut scope, &self.compiled).map_err(|error| worded(&error))?;
        let text = match value.as_decimal() {
            Ok(number) => decimal_text(within_digits(number).ok_or("gives a number of more than 28 digits")?),
            Err(_) => text_of(&value),
        };
        match self.result {
            kind if kind.is_canonical(&text) => Ok(text),
            Type::Integer => Err(format!("gives {text}, which is no integer; round it, or declare a decimal")),
            kind => Err(format!("gives {}, which is no {kind}", quoted(&text))),
        }
    }
}

/// A quotient such as 10 / 3 comes with one digit more than a decimal may have.
fn within_digits(number: Decimal) -> Option<Decimal> {
    if number.mantissa().unsigned_abs() < TOO_MANY_DIGITS {
        return Some(number);
    }
    Some(number.round_dp(number.scale().checked_sub(1)?))
}

fn worded(error: &EvalAltResult) -> String {
    match error.unwrap_inner() {
        EvalAltResult::ErrorTooManyOperations(_) => "takes too many steps".into(),
        EvalAltResult::ErrorDataTooLarge(..) => "makes a text that is too long".into(),
        EvalAltResult::ErrorArithmetic(why, _) => format!("fails: {}", why.to_lowercase()),
        EvalAltResult::ErrorRuntime(why, _) => format!("fails: {why}"),
        other => format!("fails: {other}"),
    }
}

/// The computed columns, each after those that it names. The error is a column that depends on itself.
pub fn computing_order(columns: &[Column]) -> Result<Vec<usize>, usize> {
    let mut waiting: Vec<usize> = (0..columns.len()).filter(|&column| columns[column].compute.is_some()).collect();
    let mut order = Vec::new();
    while let Some(&first) = waiting.first() {
        let awaited = |column: usize| columns[column].compute.as_ref()?.inputs().find(|input| waiting.contains(input));
        match waiting.iter().position(|&column| awaited(column).is_none()) {
            Some(ready) => order.push(waiting.remove(ready)),
            // So many steps lead from any of them into the circle itself.
            None => return Err(waiting.iter().fold(first, |column, _| awaited(column).unwrap_or(column))),
        }
    }
    Ok(order)
}
