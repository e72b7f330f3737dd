//! A formula as text, with only the brackets that it needs.

use std::fmt::{self, Display};

use rocsmith_base::text::listed;

use super::syntax::{Channel, Expr, Kind};

impl Expr {
    pub fn precedence(&self) -> u8 {
        match &self.kind {
            Kind::Conditional(..) => 0,
            Kind::Binary(operator, _) => operator.precedence(),
            _ => 3,
        }
    }

    fn binding(&self, precedence: u8) -> impl Display {
        fmt::from_fn(move |f| {
            if self.precedence() < precedence { write!(f, "({self})") } else { self.fmt(f) }
        })
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Number(value) => write!(f, "{value}"),
            Kind::Text(text) if text.contains('"') => write!(f, "'{text}'"),
            Kind::Text(text) => write!(f, "\"{text}\""),
            Kind::None => f.write_str("None"),
            Kind::Variable(name) => write!(f, "${name}"),
            Kind::Counter(name, None) => f.write_str(name),
            Kind::Counter(name, Some(Channel::Number(channel))) => write!(f, "{name}[{channel}]"),
            Kind::Counter(name, Some(Channel::Each)) => write!(f, "{name}[::_1]"),
            Kind::Negate(operand) => write!(f, "-{}", operand.binding(3)),
            Kind::Binary(operator, operands) => {
                let [left, right] = &**operands;
                let precedence = operator.precedence();
                write!(
                    f,
                    "{} {} {}",
                    left.binding(precedence),
                    operator.symbol(),
                    right.binding(precedence + 1)
                )
            }
            Kind::Call(function, arguments) => {
                write!(f, "{}({})", function.name(), listed(arguments))
            }
            Kind::Conditional(comparison, parts) => {
                let [value, left, right, otherwise] = &**parts;
                write!(
                    f,
                    "{} if {} {} {} else {otherwise}",
                    value.binding(1),
                    left.binding(1),
                    comparison.symbol(),
                    right.binding(1)
                )
            }
        }
    }
}
