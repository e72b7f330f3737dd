//! Expression syntax, in both directions. Operators bind as in C.

use std::fmt;

use rocsmith_base::lex::{self, Token};
use rocsmith_base::source::Span;
use rocsmith_base::text::listed;

use super::{Expr, Kind, Mistake};

/// Bounds the depth of every later walk over the tree.
const MAX_TOKENS: usize = 512;
const MAX_DEPTH: usize = 32;
const LEVELS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];

pub fn parse(text: &str) -> Result<Expr, Mistake> {
    let mut parser = Parser { tokens: lex::tokens(text), next: 0, depth: 0 };
    if parser.tokens.len() > MAX_TOKENS {
        return parser.too_big(&format!("is longer than {MAX_TOKENS} tokens"));
    }
    let expr = parser.choice()?;
    if parser.next < parser.tokens.len() { parser.expected("an operator") } else { Ok(expr) }
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    fn choice(&mut self) -> Result<Expr, Mistake> {
        self.nested(|parser| {
            let (first, condition) = (parser.next, parser.binary(0)?);
            if !parser.eat("?") {
                return Ok(condition);
            }
            let then = parser.choice()?;
            parser.symbol(":")?;
            let parts = Box::new([condition, then, parser.choice()?]);
            Ok(parser.since(first, Kind::Choice(parts)))
        })
    }

    fn binary(&mut self, level: usize) -> Result<Expr, Mistake> {
        let Some(symbols) = LEVELS.get(level) else { return self.unary() };
        let (first, mut left) = (self.next, self.binary(level + 1)?);
        while let Some(symbol) = symbols.iter().find(|symbol| self.eat(symbol)) {
            let sides = Box::new([left, self.binary(level + 1)?]);
            left = self.since(first, Kind::Binary(symbol, sides));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr, Mistake> {
        let first = self.next;
        if let Some(symbol) = ["!", "-"].into_iter().find(|symbol| self.eat(symbol)) {
            let operand = Box::new(self.nested(Self::unary)?);
            return Ok(self.since(first, Kind::Unary(symbol, operand)));
        }
        let mut expr = self.atom()?;
        while self.eat("[") {
            let (list, from) = (Box::new(expr), self.position());
            let kind = match (from, self.eat(":")) {
                (_, true) => Kind::Slice(list, from, self.position()),
                (Some(index), false) => Kind::Index(list, index),
                (None, false) => return self.expected("a position such as `0` or `-1`"),
            };
            self.symbol("]")?;
            expr = self.since(first, kind);
        }
        Ok(expr)
    }

    fn atom(&mut self) -> Result<Expr, Mistake> {
        let first = self.next;
        if self.eat("(") {
            let inner = self.choice()?;
            return self.symbol(")").and(Ok(inner));
        }
        let kind = if self.eat("[") {
            Kind::List(self.until("]")?)
        } else if let Some(name) = self.word() {
            if self.eat("(") {
                Kind::Call(name, self.until(")")?)
            } else if self.eat(".") {
                Kind::Property(name, self.word().map_or_else(|| self.expected("a name"), Ok)?)
            } else {
                Kind::Name(name)
            }
        } else {
            let text = self.tokens.get(first).map_or("", |token| token.text);
            let float = text.parse().ok().filter(|value: &f64| (*value as f32).is_finite());
            let number = text.parse().map(Kind::Int).ok().or(float.map(Kind::Float));
            let kind = number.map_or_else(|| self.expected("a value"), Ok)?;
            self.next += 1;
            kind
        };
        Ok(self.since(first, kind))
    }

    fn until(&mut self, close: &str) -> Result<Vec<Expr>, Mistake> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(self.choice()?);
        }
        Ok(items)
    }

    fn position(&mut self) -> Option<i64> {
        let negative = self.tokens.get(self.next)?.text == "-";
        let value: i32 = self.tokens.get(self.next + usize::from(negative))?.text.parse().ok()?;
        self.next += 1 + usize::from(negative);
        Some(i64::from(if negative { -value } else { value }))
    }

    fn word(&mut self) -> Option<String> {
        let token = self.tokens.get(self.next).filter(|token| token.kind == lex::Kind::Word)?;
        self.next += 1;
        Some(token.text.to_owned())
    }

    fn nested(&mut self, rule: fn(&mut Self) -> Result<Expr, Mistake>) -> Result<Expr, Mistake> {
        if self.depth == MAX_DEPTH {
            return self.too_big(&format!("nests deeper than {MAX_DEPTH} levels"));
        }
        self.depth += 1;
        let expr = rule(self);
        self.depth -= 1;
        expr
    }

    fn since(&self, first: usize, kind: Kind) -> Expr {
        Expr { kind, span: self.tokens[first].span.to(self.tokens[self.next - 1].span) }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let seen = self.tokens.get(self.next).is_some_and(|token| token.text == symbol);
        self.next += usize::from(seen);
        seen
    }

    fn symbol(&mut self, symbol: &str) -> Result<(), Mistake> {
        if self.eat(symbol) { Ok(()) } else { self.expected(&format!("`{symbol}`")) }
    }

    fn expected<T>(&self, what: &str) -> Result<T, Mistake> {
        let token = self.tokens.get(self.next);
        let found = token.map_or("the end".to_owned(), |token| format!("`{}`", token.text));
        let span = token.or(self.tokens.last()).map(|token| token.span).unwrap_or_default();
        let help = "docs/hipdnn-shapes.md describes expressions".to_owned();
        Err((span, format!("expected {what}, found {found}"), help))
    }

    fn too_big<T>(&self, how: &str) -> Result<T, Mistake> {
        Err((Span::default(), format!("the expression {how}"), "simplify it".to_owned()))
    }
}

impl Expr {
    /// How tightly it binds: 0 for `?:`, and most for what needs no parentheses.
    pub(super) fn binding(&self) -> usize {
        match &self.kind {
            Kind::Choice(_) => 0,
            Kind::Binary(symbol, _) => {
                1 + LEVELS.iter().take_while(|it| !it.contains(symbol)).count()
            }
            Kind::Unary(..) => LEVELS.len() + 1,
            _ => LEVELS.len() + 2,
        }
    }

    /// `text`, which spells this expression, in parentheses if it binds less than `least`.
    pub(super) fn enclosed(&self, least: usize, text: impl fmt::Display) -> String {
        if self.binding() < least { format!("({text})") } else { text.to_string() }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let own = self.binding();
        let part = |expr: &Expr, least| expr.enclosed(least, expr);
        match &self.kind {
            Kind::Int(value) => write!(f, "{value}"),
            Kind::Float(value) => write!(f, "{value:?}"),
            Kind::Name(name) => f.write_str(name),
            Kind::Property(name, property) => write!(f, "{name}.{property}"),
            Kind::List(items) => write!(f, "[{}]", listed(items)),
            Kind::Index(list, index) => write!(f, "{}[{index}]", part(list, own)),
            Kind::Slice(list, from, to) => {
                write!(f, "{}[{}:{}]", part(list, own), listed(from), listed(to))
            }
            Kind::Call(name, arguments) => write!(f, "{name}({})", listed(arguments)),
            Kind::Unary(symbol, operand) => write!(f, "{symbol}{}", part(operand, own)),
            Kind::Binary(symbol, it) => {
                write!(f, "{} {symbol} {}", part(&it[0], own), part(&it[1], own + 1))
            }
            Kind::Choice(it) => write!(f, "{} ? {} : {}", part(&it[0], 1), it[1], it[2]),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn expression() -> impl Strategy<Value = String> {
        let leaf = "[0-9]{1,2}|1\\.5|x|x\\.dims(\\[-?[0-3]\\]|\\[[0-3]?:(-1)?\\])?";
        leaf.prop_recursive(4, 24, 3, |inner| {
            prop_oneof![
                (inner.clone(), "[-+*/%<>]|==|&&|\\|\\|", inner.clone())
                    .prop_map(|(a, symbol, b)| format!("({a}) {symbol} {b}")),
                ("[!-]|max", inner.clone()).prop_map(|(prefix, a)| format!("{prefix}({a})")),
                (inner.clone(), inner).prop_map(|(a, b)| format!("({a} ? [{a}, {b}] : {b})")),
            ]
        })
    }

    proptest! {
        #[test]
        fn what_is_printed_parses_back(text in expression()) {
            let expr = parse(&text).unwrap();
            assert_eq!(parse(&expr.to_string()), Ok(expr));
        }

        #[test]
        fn a_mistake_lies_inside_the_text(text in "[x1.,:?()\\[\\]!<=&é\"# -]{0,16}") {
            if let Err((span, ..)) = parse(&text) {
                assert!(text.get(span.range()).is_some());
            }
        }
    }

    #[test]
    fn size_is_limited() {
        assert!(parse(&"(".repeat(100)).unwrap_err().1.contains("nests deeper"));
        assert!(parse(&"1+".repeat(1000)).unwrap_err().1.contains("is longer"));
    }
}
