//! Recursive descent over a formula's text.

use rocsmith_base::diagnostic::Rule;
use rocsmith_base::limits::TOO_LARGE;
use rocsmith_base::source::Span;
use rocsmith_base::suggest::did_you_mean;
use rocsmith_base::text::counted;

use super::Function;
use super::syntax::{Channel, Comparison, Expr, Kind, Operator};
use crate::rules::{ARITY, FORMULA_SYNTAX, UNKNOWN_FUNCTION};

const MAX_NESTING: usize = 100;
/// Bounds the tree's height, and so the recursion of everything that walks it.
const MAX_OPERATORS: usize = 1024;

/// A mistake in a formula, at a span of its text.
#[derive(Debug)]
pub struct SyntaxError {
    pub rule: &'static Rule,
    pub span: Span,
    pub message: String,
    pub help: String,
    pub fix: Option<String>,
}

type Parsed<T> = Result<T, Box<SyntaxError>>;

/// `channel_token` is the token of the table's `placeholder_range`, if it has one.
pub fn parse(text: &str, channel_token: Option<&str>) -> Parsed<Expr> {
    let mut parser = Parser { text, channel_token, at: 0, end: 0, nesting: 0, operators: 0 };
    parser.advance(0);
    let formula = parser.formula()?;
    if parser.rest().is_empty() { Ok(formula) } else { Err(parser.unexpected("an operator")) }
}

struct Parser<'a> {
    text: &'a str,
    channel_token: Option<&'a str>,
    /// The start of the next token.
    at: usize,
    /// The end of the last token.
    end: usize,
    nesting: usize,
    operators: usize,
}

/// What brackets hold: Python lets a comparison stand in them too.
enum Bracketed {
    Value(Expr),
    Test(Comparison, Expr, Expr),
}

impl<'a> Parser<'a> {
    fn formula(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let value = self.binary(1)?;
        self.conditional(start, value)
    }

    fn conditional(&mut self, start: usize, value: Expr) -> Parsed<Expr> {
        if !self.eat_word("if") {
            return Ok(value);
        }
        let test_start = self.at;
        let Bracketed::Test(comparison, left, right) = self.nested(Self::test)? else {
            return Err(error(
                &FORMULA_SYNTAX,
                Span::new(test_start, self.end),
                "the test after `if` compares nothing",
                "compare it, as in `if (X != 0)`",
            ));
        };
        if !self.eat_word("else") {
            return Err(self.unexpected("`else`"));
        }
        let otherwise = self.nested(Self::formula)?;
        Ok(self
            .node(start, Kind::Conditional(comparison, Box::new([value, left, right, otherwise]))))
    }

    fn test(&mut self) -> Parsed<Bracketed> {
        let start = self.at;
        let mut left = if self.eat("(") {
            let inner = match self.nested(Self::test)? {
                Bracketed::Value(value) => Bracketed::Value(self.conditional(start, value)?),
                test => test,
            };
            self.close(start)?;
            let Bracketed::Value(value) = inner else { return Ok(inner) };
            value
        } else {
            self.unary()?
        };
        left = self.continue_binary(start, left, 1)?;
        match Comparison::ALL.into_iter().find(|comparison| self.eat(comparison.symbol())) {
            Some(comparison) => Ok(Bracketed::Test(comparison, left, self.binary(1)?)),
            None => Ok(Bracketed::Value(left)),
        }
    }

    fn binary(&mut self, precedence: u8) -> Parsed<Expr> {
        let start = self.at;
        let left = self.unary()?;
        self.continue_binary(start, left, precedence)
    }

    fn continue_binary(&mut self, start: usize, mut left: Expr, precedence: u8) -> Parsed<Expr> {
        loop {
            let operator = match self.rest().as_bytes() {
                [b'*', b'*', ..] | [b'/', b'/', ..] => return Ok(left),
                [b'+', ..] => Operator::Add,
                [b'-', ..] => Operator::Subtract,
                [b'*', ..] => Operator::Multiply,
                [b'/', ..] => Operator::Divide,
                _ => return Ok(left),
            };
            if operator.precedence() < precedence {
                return Ok(left);
            }
            self.operators += 1;
            if self.operators > MAX_OPERATORS {
                return Err(
                    self.too_large(format!("the formula has more than {MAX_OPERATORS} operators"))
                );
            }
            self.advance(1);
            let right = self.binary(operator.precedence() + 1)?;
            left = self.node(start, Kind::Binary(operator, Box::new([left, right])));
        }
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let kind = match self.rest().as_bytes() {
            [b'(', ..] => {
                self.advance(1);
                let inner = self.nested(Self::formula)?;
                return self.close(start).map(|()| inner);
            }
            [b'-', ..] => {
                self.advance(1);
                Kind::Negate(Box::new(self.nested(Self::unary)?))
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number()?,
            [b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                self.at += 1;
                Kind::Variable(self.take_word().into())
            }
            [quote @ (b'"' | b'\''), rest @ ..] => {
                let length = rest
                    .iter()
                    .position(|byte| byte == quote)
                    .ok_or_else(|| self.unexpected("a value"))?;
                let text = &self.rest()[1..=length];
                self.advance(length + 2);
                Kind::Text(text.into())
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] if !matches!(self.word(), "if" | "else") => {
                self.named()?
            }
            _ => return Err(self.unexpected("a value")),
        };
        Ok(self.node(start, kind))
    }

    fn number(&mut self) -> Parsed<Kind> {
        let bytes = self.rest().as_bytes();
        let is_part = |index: usize| {
            let is_exponent_sign = matches!(bytes[..=index], [.., b'e' | b'E', b'+' | b'-']);
            bytes[index].is_ascii_alphanumeric()
                || matches!(bytes[index], b'.' | b'_')
                || is_exponent_sign
        };
        let length = (0..bytes.len()).take_while(|&index| is_part(index)).count();
        let (span, digits) = (Span::new(self.at, self.at + length), &self.rest()[..length]);
        let value = digits.replace('_', "").parse().ok().filter(|value: &f64| value.is_finite());
        self.advance(length);
        value.map(Kind::Number).ok_or_else(|| {
            error(
                &FORMULA_SYNTAX,
                span,
                format!("`{digits}` is not a number"),
                "write it as in `64`, `0.5` or `1e9`",
            )
        })
    }

    fn named(&mut self) -> Parsed<Kind> {
        let start = self.at;
        let name = self.take_word();
        if self.rest().starts_with('(') {
            return self.call(name, start);
        }
        if name == "None" {
            return Ok(Kind::None);
        }
        if !self.eat("[") {
            return Ok(Kind::Counter(name.into(), None));
        }
        let channel = if self.channel_token.is_some_and(|token| self.eat(token)) {
            Channel::Each
        } else {
            let expected = "a channel number, or the token of this table's `placeholder_range`";
            let number = self.word().parse().map_err(|_| self.unexpected(expected))?;
            self.take_word();
            Channel::Number(number)
        };
        if self.eat("]") {
            Ok(Kind::Counter(name.into(), Some(channel)))
        } else {
            Err(self.unexpected("`]`"))
        }
    }

    fn call(&mut self, name: &str, start: usize) -> Parsed<Kind> {
        let name_span = Span::new(start, self.end);
        let Some(function) = Function::named(name) else {
            let mut unknown = error(
                &UNKNOWN_FUNCTION,
                name_span,
                format!("unknown function `{name}`"),
                did_you_mean(name, Function::names()),
            );
            unknown.fix =
                Function::named(&name.to_uppercase()).map(|function| function.name().to_owned());
            return Err(unknown);
        };
        let open = self.at;
        self.advance(1);
        let mut arguments = Vec::new();
        while !self.rest().starts_with(')') && (arguments.is_empty() || self.eat(",")) {
            arguments.push(self.nested(Self::formula)?);
        }
        self.close(open)?;
        let arity = function.arity();
        if arity.contains(&arguments.len()) {
            return Ok(Kind::Call(function, arguments));
        }
        let at_least = if arity.start() == arity.end() { "" } else { "at least " };
        let message = format!(
            "`{name}` takes {at_least}{}, not {}",
            counted(*arity.start(), "argument"),
            arguments.len()
        );
        Err(error(&ARITY, name_span, message, "check where its brackets close"))
    }

    fn close(&mut self, open: usize) -> Parsed<()> {
        if self.rest().is_empty() {
            return Err(error(
                &FORMULA_SYNTAX,
                Span::new(open, open + 1),
                "this bracket is never closed",
                "add the missing `)`",
            ));
        }
        if self.eat(")") { Ok(()) } else { Err(self.unexpected("an operator or `)`")) }
    }

    fn nested<T>(&mut self, rule: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.too_large(format!("the formula nests more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    fn node(&self, start: usize, kind: Kind) -> Expr {
        Expr { kind, span: Span::new(start, self.end) }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn advance(&mut self, length: usize) {
        self.end = self.at + length;
        self.at = self.text.len() - self.text[self.end..].trim_ascii_start().len();
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest().starts_with(token).then(|| self.advance(token.len())).is_some()
    }

    fn word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
            .count()]
    }

    fn take_word(&mut self) -> &'a str {
        let word = self.word();
        self.advance(word.len());
        word
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(word)
    }

    fn too_large(&self, message: String) -> Box<SyntaxError> {
        error(
            &TOO_LARGE,
            Span::new(self.at, self.at),
            message,
            "simplify it, or split it into several metrics",
        )
    }

    fn unexpected(&self, expected: &str) -> Box<SyntaxError> {
        let rest = self.rest();
        let doubled = ["**", "//"].into_iter().find(|operator| rest.starts_with(operator));
        let token = doubled
            .or(Some(self.word()).filter(|word| !word.is_empty()))
            .unwrap_or(&rest[..rest.ceil_char_boundary(1)]);
        let (message, help) = match token {
            "" => (format!("the formula ends where {expected} should be"), "complete the formula"),
            "," => (
                "this comma makes a tuple".to_owned(),
                "a bracket is misplaced: a comma belongs directly inside a function's brackets",
            ),
            ")" if self.nesting == 0 => {
                ("this bracket closes nothing".to_owned(), "remove it, or add the missing `(`")
            }
            "**" | "//" | "%" | "^" | "&" | "|" => (
                format!("`{token}` is not a formula operator"),
                "use `+ - * /`, `MOD(x, n)` or `TO_INT(x)`",
            ),
            _ => (
                format!("expected {expected}, found `{token}`"),
                "check the operators and brackets around it",
            ),
        };
        let start = if token.is_empty() {
            self.text.floor_char_boundary(self.end.saturating_sub(1))
        } else {
            self.at
        };
        error(&FORMULA_SYNTAX, Span::new(start, self.end.max(start + token.len())), message, help)
    }
}

fn error(
    rule: &'static Rule,
    span: Span,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Box<SyntaxError> {
    Box::new(SyntaxError { rule, span, message: message.into(), help: help.into(), fix: None })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn precedence_is_pythons() {
        for (text, printed) in [
            ("((100 * A) / B) if ((B != 0)) else None", "100 * A / B if B != 0 else None"),
            ("A - (B - C) * -(D + 1e3)", "A - (B - C) * -(D + 1000)"),
            ("AVG(A if ((B + C) * 2 >= $x) else 0)", "AVG(A if (B + C) * 2 >= $x else 0)"),
            ("(A if B != 0 else 0) + T[ 3 ] / T[::_1]", "(A if B != 0 else 0) + T[3] / T[::_1]"),
        ] {
            assert_eq!(parse(text, Some("::_1")).unwrap().to_string(), printed);
        }
    }

    #[test]
    fn errors_point_at_the_cause() {
        for (text, cause, message) in [
            ("ROUND((AVG(A), 0))", ",", "tuple"),
            ("AVG((A)", "(", "never closed"),
            ("AVG(A))", ")", "closes nothing"),
            ("ROUND(A)", "ROUND", "takes 2 arguments"),
            ("A ** 2", "**", "not a formula operator"),
            ("A if B else 0", "B", "compares nothing"),
        ] {
            let error = parse(text, None).unwrap_err();
            assert_eq!(&text[error.span.range()], cause);
            assert!(error.message.contains(message), "{error:?}");
        }
        for huge in
            ["(".repeat(9999), "-".repeat(9999), "A+".repeat(9999), "A if B > 0 else ".repeat(999)]
        {
            assert_eq!(parse(&huge, None).unwrap_err().rule, &TOO_LARGE);
        }
    }

    fn formula() -> impl Strategy<Value = String> {
        "A|T\\[7\\]|\\$x|None|2\\.5|1e30|'é'".prop_recursive(4, 24, 4, |inner| {
            let shapes = ["#+#", "#-#", "#*#", "#/#", "-#", "MAX(#,#)", "# if #<# else #"];
            (proptest::sample::select(shapes.to_vec()), proptest::collection::vec(inner, 4))
                .prop_map(|(shape, parts)| {
                    parts.iter().fold(shape.to_owned(), |text, part| {
                        text.replacen('#', &format!("({part})"), 1)
                    })
                })
        })
    }

    proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(1000))]

        #[test]
        fn what_is_printed_parses_back(text in formula()) {
            let tree = parse(&text, None).unwrap();
            prop_assert_eq!(parse(&tree.to_string(), None).unwrap(), tree);
        }

        #[test]
        fn errors_have_spans_within_the_text(text in "([-+*/(),\\[\\]$'é1.eA ]| if | else |!=|AVG){0,12}") {
            if let Err(error) = parse(&text, Some("::_1")) {
                prop_assert!(text.get(error.span.range()).is_some(), "{error:?}");
            }
        }
    }
}
