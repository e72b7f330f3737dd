//! Formulas as Rust functions. One that many metrics share is compiled once.

use indexmap::IndexMap;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use rocsmith_metrics::eval::UNSETTLED_AVERAGE;
use rocsmith_metrics::formula::{
    Channel, Expr, Function, Kind, Operator, UNIT_COLUMN, Variable, denominator,
};
use rocsmith_metrics::runtime::Normalisation;
use syn::Ident;

/// Each function's body, by the formula's printed form.
#[derive(Default)]
pub struct Formulas(IndexMap<String, TokenStream>);

impl Formulas {
    pub fn function(&mut self, formula: &Expr) -> Ident {
        let text = formula.to_string();
        let index = self.0.get_index_of(&text).unwrap_or_else(|| {
            let body = self.expression(formula);
            self.0.insert_full(text, body).0
        });
        format_ident!("f{index}")
    }

    pub fn into_items(mut self) -> TokenStream {
        use Normalisation::*;
        let arms = [PerWave, PerCycle, PerSecond, PerKernel].map(|normalisation| {
            let (variant, function) =
                (format_ident!("{normalisation:?}"), self.function(&denominator(normalisation)));
            quote!(Normalisation::#variant => #function(scope))
        });
        let functions = self.0.values().enumerate().map(|(index, body)| {
            let name = format_ident!("f{index}");
            quote!(pub fn #name(scope: Scope<'_>) -> Value { #body })
        });
        quote! {
            #![allow(unused_variables)]
            use super::workload::Scope;
            use super::{Normalisation, Value};
            fn denominator(scope: Scope<'_>) -> Value {
                match scope.normalisation() { #(#arms),* }
            }
            #(#functions)*
        }
    }

    fn expression(&mut self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            Kind::Number(number) => {
                let number = Literal::f64_unsuffixed(*number);
                quote!(Value::Scalar(#number))
            }
            Kind::Text(text) => quote!(Value::Text(String::from(#text))),
            Kind::None => quote!(Value::Scalar(f64::NAN)),
            Kind::Variable(name) => match Variable::named(name) {
                Some(Variable::Denominator) => quote!(denominator(scope)),
                Some(Variable::Derived(definition)) => {
                    let function = self.function(definition);
                    quote!(#function(scope.without_level()))
                }
                _ => quote!(scope.variable(#name)),
            },
            Kind::Counter(name, None) if &**name == UNIT_COLUMN => quote!(scope.ones()),
            Kind::Counter(name, None) => quote!(scope.counter(#name)),
            Kind::Counter(name, Some(Channel::Each)) => quote!(scope.this_channel(#name)),
            Kind::Counter(name, Some(Channel::Number(channel))) => {
                let column = format!("{name}[{channel}]");
                quote!(scope.counter(#column))
            }
            Kind::Negate(operand) => {
                let operand = self.binding(operand, 3);
                quote!(-#operand)
            }
            Kind::Binary(operator, operands) => {
                let left = self.binding(&operands[0], operator.precedence());
                let right = self.binding(&operands[1], operator.precedence() + 1);
                match operator {
                    Operator::Add => quote!(#left + #right),
                    Operator::Subtract => quote!(#left - #right),
                    Operator::Multiply => quote!(#left * #right),
                    Operator::Divide => quote!(#left / #right),
                }
            }
            Kind::Conditional(comparison, parts) => {
                let [value, left, right, otherwise] =
                    parts.each_ref().map(|part| self.expression(part));
                let test =
                    format_ident!("{}", ["ne", "eq", "le", "ge", "lt", "gt"][*comparison as usize]);
                quote!(Value::when(#value, #left, f64::#test, #right, #otherwise))
            }
            Kind::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    fn binding(&mut self, expr: &Expr, precedence: u8) -> TokenStream {
        let tokens = self.expression(expr);
        if (1..precedence).contains(&expr.precedence()) { quote!((#tokens)) } else { tokens }
    }

    fn call(&mut self, function: Function, arguments: &[Expr]) -> TokenStream {
        let method = match function {
            Function::WeightedAvg => {
                return quote!(Value::Missing(String::from(#UNSETTLED_AVERAGE)));
            }
            Function::Min if arguments.len() > 1 => format_ident!("lesser"),
            Function::Max if arguments.len() > 1 => format_ident!("greater"),
            Function::ToInt => format_ident!("truncate"),
            Function::Mod => format_ident!("modulo"),
            _ => format_ident!("{}", function.name().to_lowercase()),
        };
        let first = self.expression(&arguments[0]);
        let rest: Vec<_> =
            arguments[1..].iter().map(|argument| self.expression(argument)).collect();
        if rest.is_empty() {
            quote!(Value::#method(#first))
        } else {
            rest.into_iter().fold(first, |so_far, next| quote!(Value::#method(#so_far, #next)))
        }
    }
}
