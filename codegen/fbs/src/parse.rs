//! The schema grammar. It has no recursion, so no input can nest deeply.

use rocsmith_base::cursor::Cursor;
use rocsmith_base::damage::cause_of;
use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::lex::{self, Name, Token};
use rocsmith_base::source::{Source, Span};

use crate::model::{Attributes, Count, Definition, Field, File, Kind, Member};
use crate::rules::SYNTAX;

const END: &str = "the end of the file";

type Parsed<T> = Result<T, Diagnostic>;

/// Parses one file, up to its first mistake.
pub fn parse(source: &Source) -> Parsed<File> {
    let (comments, tokens) =
        lex::tokens(source.text()).into_iter().partition(|token| token.kind == lex::Kind::Comment);
    Parser { source, cursor: Cursor::new(tokens), comments }.file().map_err(cause_of)
}

struct Parser<'a> {
    source: &'a Source,
    cursor: Cursor<'a>,
    comments: Vec<Token<'a>>,
}

impl Parser<'_> {
    fn file(&mut self) -> Parsed<File> {
        let mut file = File {
            source: self.source.clone(),
            includes: Vec::new(),
            attributes: Vec::new(),
            definitions: Vec::new(),
            root: None,
        };
        let mut namespace = String::new();
        while let Some(&Token { text: keyword, .. }) = self.cursor.rest().first() {
            let unexpected = self.cursor.expected("a declaration such as `table` or `enum`", END);
            self.cursor.eat(keyword);
            match keyword {
                "include" if file.definitions.is_empty() => file.includes.push(self.quoted()?),
                "attribute" => file.attributes.push(self.quoted().or_else(|_| self.word())?),
                "namespace" if self.cursor.sees(";") => namespace.clear(),
                "namespace" => namespace = self.path()?.text,
                "root_type" => file.root = Some((self.path()?, namespace.clone())),
                "file_identifier" | "file_extension" | "native_include" => drop(self.quoted()?),
                "table" | "struct" | "enum" | "union" => {
                    file.definitions.push(self.definition(keyword, &namespace)?);
                    continue;
                }
                "rpc_service" => {
                    while self.cursor.take_if(|token| token.text != "}").is_some() {}
                    self.cursor.eat("}");
                    continue;
                }
                _ => return Err(self.syntax_error(unexpected)),
            }
            self.symbol(";")?;
        }
        Ok(file)
    }

    fn definition(&mut self, keyword: &str, namespace: &str) -> Parsed<Definition> {
        let doc = self.comment_above(self.cursor.position() - 1);
        let name = self.word()?;
        let kind = match keyword {
            "table" => Kind::Table,
            "struct" => Kind::Struct,
            "union" => Kind::Union,
            _ => Kind::Enum(self.symbol(":").and_then(|()| self.word())?),
        };
        let attributes = self.attributes()?;
        let (mut fields, mut members) = (Vec::new(), Vec::<Member>::new());
        self.symbol("{")?;
        while !self.cursor.eat("}") {
            if matches!(kind, Kind::Table | Kind::Struct) {
                fields.push(self.field()?);
            } else {
                let first = i128::from(kind == Kind::Union);
                let value = members.last().map_or(first, |last| last.value + 1);
                members.push(self.member(value, kind == Kind::Union)?);
            }
        }
        let namespace = namespace.to_owned();
        Ok(Definition { name, namespace, doc, attributes, kind, fields, members })
    }

    fn field(&mut self) -> Parsed<Field> {
        let first = self.cursor.position();
        let name = self.word()?;
        self.symbol(":")?;
        let bracketed = self.cursor.eat("[");
        let element = self.path()?;
        let mut count = Count::One;
        if bracketed {
            count =
                if self.cursor.eat(":") { Count::Array(self.integer()?) } else { Count::Vector };
            self.symbol("]")?;
        }
        let default = self.cursor.eat("=").then(|| self.value()).transpose()?;
        let attributes = self.attributes()?;
        self.symbol(";")?;
        Ok(Field { name, element, count, default, attributes, doc: self.comment_on(first) })
    }

    fn member(&mut self, implied: i128, in_union: bool) -> Parsed<Member> {
        let first = self.cursor.position();
        let name = if in_union { self.path()? } else { self.word()? };
        let target = (in_union && self.cursor.eat(":")).then(|| self.path()).transpose()?;
        let value = if self.cursor.eat("=") { self.integer()? } else { implied };
        self.attributes()?;
        if !self.cursor.sees("}") {
            self.symbol(",")?;
        }
        Ok(Member { name, value, target, doc: self.comment_on(first) })
    }

    fn attributes(&mut self) -> Parsed<Attributes> {
        let mut attributes = Attributes::default();
        let mut more = self.cursor.eat("(");
        while more {
            let name = self.word().or_else(|error| self.quoted().map_err(|_| error))?;
            let value = self.cursor.eat(":").then(|| self.value()).transpose()?;
            attributes.0.push((name, value.map(|value| value.text)));
            more = self.cursor.eat(",");
            if !more {
                self.symbol(")")?;
            }
        }
        Ok(attributes)
    }

    fn value(&mut self) -> Parsed<Name> {
        let first = self.cursor.position();
        if self.cursor.eat("[") {
            self.symbol("]")?;
        } else {
            let _signed = self.cursor.eat("-") || self.cursor.eat("+");
            let is_literal =
                |token: &Token| matches!(token.kind, lex::Kind::Number | lex::Kind::Quoted);
            if self.cursor.take_if(is_literal).is_none() {
                self.path().map_err(|_| self.expected("a value"))?;
            }
        }
        Ok(self.since(first))
    }

    fn integer<T: TryFrom<i128>>(&mut self) -> Parsed<T> {
        let value = self.value()?;
        let number = lex::integer(&value).and_then(|number| T::try_from(number).ok());
        number.ok_or_else(|| SYNTAX.at(value.at(), format!("`{value}` is not a usable integer")))
    }

    fn path(&mut self) -> Parsed<Name> {
        let first = self.cursor.position();
        self.word()?;
        while self.cursor.eat(".") {
            self.word()?;
        }
        Ok(self.since(first))
    }

    fn word(&mut self) -> Parsed<Name> {
        self.take(lex::Kind::Word, "a name")
    }

    fn quoted(&mut self) -> Parsed<Name> {
        let name = self.take(lex::Kind::Quoted, "text in quotes")?;
        Ok(name.derive(&name[1..name.len() - 1]))
    }

    fn take(&mut self, kind: lex::Kind, what: &str) -> Parsed<Name> {
        self.cursor.take(kind).ok_or_else(|| self.expected(what))?;
        Ok(self.since(self.cursor.position() - 1))
    }

    fn since(&self, first: usize) -> Name {
        let (tokens, span) = (self.cursor.since(first), self.cursor.span_since(first));
        Name { text: tokens.iter().map(|token| token.text).collect(), place: self.source.at(span) }
    }

    /// A missing symbol is reported where it belongs: after the token before.
    fn symbol(&mut self, symbol: &str) -> Parsed<()> {
        if self.cursor.eat(symbol) {
            return Ok(());
        }
        let before = self.cursor.since(self.cursor.position() - 1)[0];
        let message = self.expected(&format!("`{symbol}`")).message.clone();
        Err(SYNTAX
            .at(self.source.at(before.span), message)
            .with_help(format!("put `{symbol}` after `{}`", before.text)))
    }

    fn expected(&self, what: &str) -> Diagnostic {
        self.syntax_error(self.cursor.expected(what, END))
    }

    fn syntax_error(&self, (span, message): (Span, String)) -> Diagnostic {
        SYNTAX.at(self.source.first_line_of(span), message)
    }

    /// The comment that ends the line of the item just read, or else the one above it.
    fn comment_on(&self, first: usize) -> String {
        let end = self.cursor.since(self.cursor.position() - 1)[0].span.end;
        let after = self.comments.get(self.comments.partition_point(|c| c.span.start < end));
        let is_beside = |comment: &&Token| {
            self.source.text()[end..comment.span.start].bytes().all(|b| matches!(b, b' ' | b'\t'))
        };
        after.filter(is_beside).map_or_else(|| self.comment_above(first), |c| prose(c).to_owned())
    }

    fn comment_above(&self, token: usize) -> String {
        let text = self.source.text();
        let mut below = self.cursor.since(token)[0].span.start;
        let above = &self.comments[..self.comments.partition_point(|c| c.span.start < below)];
        let mut lines = Vec::new();
        for comment in above.iter().rev() {
            let gap = &text[comment.span.end..below];
            if !gap.trim_start().is_empty() || gap.matches('\n').count() > 1 {
                break;
            }
            below = comment.span.start;
            if !text[self.source.line_start(below)..below].trim().is_empty() {
                break;
            }
            lines.push(prose(comment));
        }
        lines.reverse();
        lines.join("\n")
    }
}

fn prose<'a>(comment: &Token<'a>) -> &'a str {
    let text = comment.text.trim_start_matches(['/', '*']);
    text.strip_suffix("*/").unwrap_or(text).trim()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parsed(text: &str) -> Parsed<File> {
        parse(&Source::new("a.fbs", text))
    }

    #[test]
    fn comments_defaults_and_attributes_are_kept() {
        let text = "\u{feff}namespace a.b;\r\n/// Doc.\r\ntable T (op: \"t\") {\r\n  x: long = null (uid); // Ex.\r\n  y: [float];\r\n}";
        let table = &parsed(text).unwrap().definitions[0];
        assert_eq!((table.full_name(), &*table.doc), ("a.b.T".to_owned(), "Doc."));
        let [x, y] = &table.fields[..] else { panic!("two fields") };
        assert!(x.is_optional() && x.attributes.has("uid"));
        assert_eq!((&*x.doc, &*y.doc, y.count), ("Ex.", "", Count::Vector));
        assert_eq!(y.name.place.to_string(), "a.fbs:5:3");
    }

    fn definition() -> impl Strategy<Value = String> {
        prop_oneof![
            "(table|struct) [A-Z]{1,3} (\\(k: \"v\", j\\) )?\\{( [a-z]{1,3}: (int|a\\.B|\\[long\\]|\\[ubyte:4\\])( = (null|-1|1\\.5e-3|X))?( \\(id: 1\\))?;( // doc\n)?){0,4}\\}",
            "enum [A-Z]{1,3} : byte \\{( [A-Z]{1,3}( = -?[0-9])?,){0,4}\\}",
            "union [A-Z]{1,3} \\{( [A-Z]{1,3}(: T)?,){0,4}\\}",
            "namespace [a-z](\\.[a-z])?;",
        ]
    }

    proptest! {
        #[test]
        fn what_is_printed_parses_back(parts in prop::collection::vec(definition(), 0..5)) {
            let file = parsed(&parts.join("\n")).unwrap();
            assert_eq!(parsed(&file.to_string()).unwrap().definitions, file.definitions);
        }

        #[test]
        fn damage_never_panics(text in definition(), at in 0..60_usize, junk in "[\"'/*#{}:;=é]{0,2}") {
            let (before, after) = text.split_at(at.min(text.len()));
            for damaged in [format!("{before}{junk}"), format!("{before}{junk}{after}")] {
                if let Err(error) = parsed(&damaged) {
                    assert!(error.to_string().contains("a.fbs:"));
                }
            }
        }
    }
}
