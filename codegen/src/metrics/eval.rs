//! Computes metrics from a workload's readings.

use super::formula::{Channel, Comparison, Expr, Function, Kind, Operator, Variable, denominator};
use super::model::{Content, MAX_CHANNELS, Row};
use super::runtime::{Normalisation, Value};

/// The quantiles that a cell with a value per dispatch is shown as.
const QUARTILES: [(&str, f64); 5] =
    [("Min", 0.0), ("Q1", 0.25), ("Median", 0.5), ("Q3", 0.75), ("Max", 1.0)];

pub trait Readings {
    /// A column, with a value per dispatch. `level` is the metric's `coll_level`.
    fn counter(&self, level: Option<&str>, name: &str) -> Option<Vec<f64>>;
    fn variable(&self, name: &str) -> Option<f64>;
}

/// One line of a table: a metric, or one channel of it.
#[derive(Debug)]
pub struct Line<'a> {
    pub name: String,
    /// By column label. None is a [`Value::Vector`].
    pub cells: Vec<(&'a str, Value)>,
}

pub fn evaluate<'a>(
    row: Row<'a>,
    readings: &dyn Readings,
    normalisation: Normalisation,
) -> Vec<Line<'a>> {
    let denominator = &denominator(normalisation);
    let scope = Scope {
        readings,
        denominator,
        level: row.metric.level.as_ref().map(|(level, _)| &**level),
        channel: None,
    };
    let line = |name: String, scope: Scope| Line { name, cells: scope.cells(row) };
    let Some(channels) = &row.table.channels else {
        return vec![line(row.metric.name.clone(), scope)];
    };
    let from_workload = || {
        readings
            .variable("total_l2_chan")
            .filter(|count| (1.0..=f64::from(MAX_CHANNELS)).contains(count))
            .map(|count| count as u32)
    };
    match channels.count.or_else(from_workload) {
        Some(count) => (0..count)
            .map(|channel| {
                line(
                    row.metric.name.replace(&channels.token, &channel.to_string()),
                    Scope { channel: Some(channel), ..scope },
                )
            })
            .collect(),
        None => vec![line(row.metric.name.clone(), scope)],
    }
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    readings: &'a dyn Readings,
    denominator: &'a Expr,
    level: Option<&'a str>,
    channel: Option<u32>,
}

impl Scope<'_> {
    fn cells<'r>(self, row: Row<'r>) -> Vec<(&'r str, Value)> {
        let named = |keys: &[&str]| {
            keys.iter()
                .find_map(|key| row.formula(key))
                .map_or(Value::Scalar(f64::NAN), |(_, formula)| self.value(formula))
        };
        let mut cells = Vec::new();
        for (column, cell) in row.cells().filter(|(column, _)| column.holds_formulas) {
            let value = match &cell.content {
                Content::Formula(formula) => self.value(formula),
                Content::Flag(true) => {
                    Value::Scalar(100.0) * named(&["value", "avg"]) / named(&["peak"])
                }
                _ => Value::Scalar(f64::NAN),
            };
            match value {
                _ if column.is_distribution() => {
                    cells.extend(QUARTILES.map(|(label, fraction)| {
                        (label, value.clone().quantile(Value::Scalar(fraction)))
                    }))
                }
                // Only a formula that the checker refuses gives one, and it has no single value.
                Value::Vector(_) => cells.push((&column.label, Value::Scalar(f64::NAN))),
                _ => cells.push((&column.label, value)),
            }
        }
        cells
    }

    fn value(self, expr: &Expr) -> Value {
        match &expr.kind {
            Kind::Number(number) => Value::Scalar(*number),
            Kind::Text(text) => Value::Text(text.to_string()),
            Kind::None => Value::Scalar(f64::NAN),
            Kind::Variable(name) => match Variable::named(name) {
                Some(Variable::Denominator) => self.value(self.denominator),
                // The profiler computes these once, from the main file.
                Some(Variable::Derived(definition)) => {
                    Self { level: None, ..self }.value(definition)
                }
                _ => self
                    .readings
                    .variable(name)
                    .map_or_else(|| Value::Missing(format!("${name}")), Value::Scalar),
            },
            Kind::Counter(name, None) => self.counter(name),
            Kind::Counter(name, Some(Channel::Number(channel))) => {
                self.counter(&format!("{name}[{channel}]"))
            }
            Kind::Counter(name, Some(Channel::Each)) => match self.channel {
                Some(channel) => self.counter(&format!("{name}[{channel}]")),
                None => Value::Missing("$total_l2_chan".to_owned()),
            },
            Kind::Negate(operand) => -self.value(operand),
            Kind::Binary(operator, operands) => {
                let (left, right) = (self.value(&operands[0]), self.value(&operands[1]));
                match operator {
                    Operator::Add => left + right,
                    Operator::Subtract => left - right,
                    Operator::Multiply => left * right,
                    Operator::Divide => left / right,
                }
            }
            Kind::Conditional(comparison, parts) => {
                let [value, left, right, otherwise] = parts.each_ref().map(|part| self.value(part));
                let test = match comparison {
                    Comparison::NotEqual => f64::ne,
                    Comparison::Equal => f64::eq,
                    Comparison::LessOrEqual => f64::le,
                    Comparison::GreaterOrEqual => f64::ge,
                    Comparison::Less => f64::lt,
                    Comparison::Greater => f64::gt,
                };
                value.when(left, test, right, otherwise)
            }
            Kind::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    fn counter(self, name: &str) -> Value {
        self.readings
            .counter(self.level, name)
            .map_or_else(|| Value::Missing(name.to_owned()), Value::Vector)
    }

    fn call(self, function: Function, arguments: &[Expr]) -> Value {
        let unary = |apply: fn(Value) -> Value| apply(self.value(&arguments[0]));
        let folded = |apply: fn(Value, Value) -> Value| {
            arguments[1..]
                .iter()
                .fold(self.value(&arguments[0]), |so_far, next| apply(so_far, self.value(next)))
        };
        match function {
            Function::Avg => unary(Value::avg),
            Function::Sum => unary(Value::sum),
            Function::Std => unary(Value::std),
            Function::Median => unary(Value::median),
            Function::ToInt => unary(Value::truncate),
            Function::Min if arguments.len() == 1 => unary(Value::min),
            Function::Max if arguments.len() == 1 => unary(Value::max),
            Function::Min => folded(Value::lesser),
            Function::Max => folded(Value::greater),
            Function::Quantile => folded(Value::quantile),
            Function::Round => folded(Value::round),
            Function::Mod => folded(Value::modulo),
            Function::Concat => folded(Value::concat),
            Function::NoiseClamp => folded(Value::noise_clamp),
            Function::WeightedAvg => Value::Missing(UNSETTLED_AVERAGE.to_owned()),
        }
    }
}

/// Upstream's revisions disagree on what `WEIGHTED_AVG` computes, so its cell is blank for want of this.
pub(super) const UNSETTLED_AVERAGE: &str = "a settled definition of WEIGHTED_AVG";
