//! Works out what kind of value a formula gives, and which columns it names.
//!
//! Rhai would find a number unequal to any text, and say nothing. Here that is a mistake in the definition.

use rhai::{Expr, FnCallExpr, Stmt};

use super::language::{FUNCTIONS, result_of};
use super::{Input, Mistake};
use crate::model::definition::Column;
use crate::model::value::Type;
use crate::model::words::{did_you_mean, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Kind {
    #[strum(serialize = "a number")]
    Number,
    /// Also IDs, and dates and timestamps, which sort as their canonical texts do.
    #[strum(serialize = "text")]
    Text,
    #[strum(serialize = "true or false")]
    Flag,
}

impl Kind {
    pub fn of(kind: Type) -> Self {
        match kind {
            Type::Integer | Type::Decimal => Kind::Number,
            Type::Text | Type::Date | Type::Timestamp => Kind::Text,
            Type::Boolean => Kind::Flag,
        }
    }
}

pub struct Inference<'a> {
    pub columns: &'a [Column],
    pub inputs: Vec<Input>,
}

fn unsupported() -> Mistake {
    Mistake::new(
        "a formula has only columns, numbers, \"texts\", operators, functions and if … { … } else { … }",
        format!("every `if` needs its `else`, and texts stand in double quotes. The functions are {FUNCTIONS}"),
    )
}

impl Inference<'_> {
    pub fn block(&mut self, statements: &[Stmt]) -> Result<Kind, Mistake> {
        match statements {
            [Stmt::Expr(expression)] => self.expression(expression),
            [Stmt::FnCall(call, _)] => self.call(call),
            [Stmt::Block(block)] => self.block(block.statements()),
            [Stmt::If(choice, _)] => {
                self.condition(&choice.expr)?;
                match (self.block(choice.body.statements())?, self.block(choice.branch.statements())?) {
                    (then, otherwise) if then == otherwise => Ok(then),
                    (then, otherwise) => Err(Mistake::new(
                        format!("`if` gives {then}, and its `else` gives {otherwise}"),
                        "let both give the same kind of value",
                    )),
                }
            }
            _ => Err(unsupported()),
        }
    }

    fn expression(&mut self, expression: &Expr) -> Result<Kind, Mistake> {
        match expression {
            Expr::DynamicConstant(value, _) if value.is_decimal() => Ok(Kind::Number),
            Expr::StringConstant(..) => Ok(Kind::Text),
            Expr::BoolConstant(..) => Ok(Kind::Flag),
            Expr::Variable(variable, ..) => self.column(&variable.1),
            Expr::FnCall(call, _) => self.call(call),
            Expr::Stmt(block) => self.block(block.statements()),
            Expr::And(conditions, _) | Expr::Or(conditions, _) => {
                conditions.iter().try_for_each(|condition| self.condition(condition)).map(|()| Kind::Flag)
            }
            _ => Err(unsupported()),
        }
    }

    fn condition(&mut self, expression: &Expr) -> Result<(), Mistake> {
        match self.expression(expression)? {
            Kind::Flag => Ok(()),
            other => Err(Mistake::new(format!("{other} is no condition"), "compare it, as in units > 0")),
        }
    }

    fn call(&mut self, call: &FnCallExpr) -> Result<Kind, Mistake> {
        let kinds = call.args.iter().map(|argument| self.expression(argument)).collect::<Result<Vec<_>, _>>()?;
        result_of(&call.name, &kinds).ok_or_else(|| {
            let kinds: Vec<_> = kinds.iter().map(Kind::to_string).collect();
            let message = format!("there is no {} that takes ({})", quoted(&call.name), kinds.join(", "));
            Mistake::new(message, format!("IDs and dates count as text. The functions are {FUNCTIONS}"))
        })
    }

    fn column(&mut self, name: &str) -> Result<Kind, Mistake> {
        let names = self.columns.iter().map(|column| column.name.as_str());
        let column = names.clone().position(|known| known == name).ok_or_else(|| {
            Mistake::new(format!("there is no column {}", quoted(name)), did_you_mean(name, names, "declare it first"))
        })?;
        let input = Input { column, name: name.into(), kind: Kind::of(self.columns[column].kind) };
        let kind = input.kind;
        if !self.inputs.contains(&input) {
            self.inputs.push(input);
        }
        Ok(kind)
    }
}
