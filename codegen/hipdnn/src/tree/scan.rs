//! Enough of C++ to find a construct: comments, literals, brackets and `#if` are understood.
//!
//! Nothing here recurses, so no nesting is too deep. Ranges count tokens, not bytes.

use std::ops::Range;

use rocsmith_base::lex::{self, Kind, Token};
use rocsmith_base::source::{Source, Span};

/// A C++ file as tokens, with its brackets matched.
pub struct Code<'a> {
    pub source: &'a Source,
    /// Without comments and directives.
    pub tokens: Vec<Token<'a>>,
    pub comments: Vec<Token<'a>>,
    pub directives: Vec<Token<'a>>,
    /// For an opening bracket, the position of its partner; for any other token, its own.
    ends: Vec<usize>,
}

/// A declaration, definition or statement.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    pub range: Range<usize>,
    /// The last part of the enclosing namespace's name.
    pub namespace: &'a str,
    pub is_public: bool,
}

impl<'a> Code<'a> {
    pub fn new(source: &'a Source) -> Self {
        let (mut tokens, mut comments, mut directives) = (Vec::new(), Vec::new(), Vec::new());
        for token in lex::tokens(source.text()) {
            match token.kind {
                Kind::Comment => comments.push(token),
                Kind::Directive => directives.push(token),
                _ => tokens.push(token),
            }
        }
        let (mut ends, mut open): (Vec<usize>, Vec<usize>) =
            ((0..tokens.len()).collect(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            match token.text {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|opening| ends[opening] = index),
                _ => {}
            }
        }
        Self { source, tokens, comments, directives, ends }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// Empty past the end.
    pub fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The tokens with nothing between them, which is how code is compared.
    pub fn squeezed(&self, range: Range<usize>) -> String {
        lex::squeezed(&self.tokens[range])
    }

    /// `range` must not be empty.
    pub fn span(&self, range: Range<usize>) -> Span {
        self.tokens[range.start].span.to(self.tokens[range.end - 1].span)
    }

    /// What the bracket at `opening` encloses, if it is closed.
    pub fn inside(&self, opening: usize) -> Option<Range<usize>> {
        self.ends.get(opening).filter(|&&end| end > opening).map(|&end| opening + 1..end)
    }

    /// The positions in `range` that no bracket inside it encloses.
    pub fn top_level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |&index: &usize| Some(self.ends.get(index)? + 1);
        std::iter::successors(Some(range.start), next).take_while(move |&index| index < range.end)
    }

    /// Each place in `range` where whole tokens spell `code`, which has no spaces.
    pub fn find(&self, range: Range<usize>, code: &str) -> impl Iterator<Item = Range<usize>> {
        let limit = range.end;
        range.filter_map(move |start| {
            let (mut rest, mut end) = (code, start);
            while !rest.is_empty() {
                rest = rest.strip_prefix(self.tokens[..limit].get(end)?.text)?;
                end += 1;
            }
            Some(start..end)
        })
    }

    pub fn has(&self, range: Range<usize>, code: &str) -> bool {
        self.find(range, code).next().is_some()
    }

    /// The pieces between top-level commas.
    pub fn elements(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let commas = self.top_level(range.clone()).filter(|&index| self.text(index) == ",");
        let mut start = range.start;
        let pieces =
            commas.chain([range.end]).map(|end| std::mem::replace(&mut start, end + 1)..end);
        pieces.filter(|piece| !piece.is_empty()).collect()
    }

    /// Namespaces are looked through; classes and function bodies are not.
    pub fn items(&self, range: Range<usize>) -> Vec<Item<'a>> {
        let (mut items, mut namespaces, mut is_public) = (Vec::new(), Vec::new(), false);
        let (mut start, mut at) = (range.start, range.start);
        while at < range.end {
            let (first, text, mut next) = (self.text(start), self.text(at), self.ends[at] + 1);
            match text {
                "{" if first == "namespace" || first == "extern" && at == start + 2 => {
                    namespaces.push(self.text(at - 1));
                    next = at + 1;
                }
                "}" => drop(namespaces.pop()),
                ":" if matches!(first, "public" | "protected" | "private") => {
                    is_public = first == "public"
                }
                ";" | "{" if text == ";" || !matches!(self.text(next), ";" | "," | "{") => {
                    let namespace = namespaces.last().copied().unwrap_or_default();
                    items.push(Item { range: start..next.min(range.end), namespace, is_public });
                }
                _ => {
                    at = next;
                    continue;
                }
            }
            (start, at) = (next, next);
        }
        items
    }

    /// An item up to its body.
    pub fn head(&self, item: Range<usize>) -> Range<usize> {
        item.start
            ..self.top_level(item.clone()).find(|&at| self.text(at) == "{").unwrap_or(item.end)
    }

    /// Whether the item is a function that can be called with no argument. `name` ends with `(`.
    pub fn needs_no_argument(&self, item: Range<usize>, name: &str) -> bool {
        let name = self.find(self.head(item.clone()), name).next();
        let Some(parameters) = name.and_then(|name| self.inside(name.end - 1)) else {
            return false;
        };
        // Defaults come last, so with one on the first parameter all have one.
        let is_optional = |list: Range<usize>| {
            let mut angles = 0;
            for text in self.top_level(list).map(|at| self.text(at)) {
                match text {
                    "=" => return true,
                    "<" => angles += 1,
                    ">" if angles > 0 => angles -= 1,
                    "," | ">" if angles == 0 => return false,
                    _ => {}
                }
            }
            false
        };
        if self.text(item.start) == "template" && !is_optional(item.start + 2..parameters.start) {
            return false;
        }
        matches!(&*self.squeezed(parameters.clone()), "" | "void") || is_optional(parameters)
    }

    /// The body of each function definition with this name.
    pub fn functions(&self, name: &str) -> impl Iterator<Item = Range<usize>> {
        self.find(self.all(), name).filter_map(|name| {
            let mut at = name.end;
            if self.text(at) == "<" {
                at = (at..at + 16).find(|&index| self.text(index) == ">")? + 1;
            }
            at = self.inside(at).filter(|_| self.text(at) == "(")?.end + 1;
            at = (at..).find(|&index| !matches!(self.text(index), "const" | "noexcept"))?;
            self.inside(at).filter(|_| self.text(at) == "{")
        })
    }

    /// The body of the GoogleTest case with this name.
    pub fn test(&self, name: &str) -> Option<Range<usize>> {
        self.inside(self.find(self.all(), &format!(",{name})")).next()?.end)
    }

    /// The body of the definition that `keyword` and `name` introduce, or of a `typedef` of one.
    pub fn body(&self, keyword: &str, name: &str) -> Option<Range<usize>> {
        self.find(self.all(), keyword).find_map(|word| {
            let mut head =
                (word.end..word.end + 32).take_while(|&at| !matches!(self.text(at), ";" | ")"));
            let opening = head.find(|&at| self.text(at) == "{")?;
            let body = self.inside(opening)?;
            let mut names =
                (word.end..opening).take_while(|&at| self.text(at) != ":").chain([body.end + 1]);
            names.any(|at| self.text(at) == name).then_some(body)
        })
    }

    /// The labels of the first `switch` in `range`, each with its statements.
    pub fn cases(&self, range: Range<usize>) -> Option<Vec<(Range<usize>, Range<usize>)>> {
        let condition = self.inside(self.find(range, "switch").next()?.end)?;
        let body = self.inside(condition.end + 1)?;
        let is_label = |&at: &usize| matches!(self.text(at), "case" | "default");
        let starts: Vec<usize> =
            self.top_level(body.clone()).filter(is_label).chain([body.end]).collect();
        let case = |pair: &[usize]| {
            let colon = (pair[0]..pair[1]).find(|&at| self.text(at) == ":")?;
            Some((pair[0]..colon, colon + 1..pair[1]))
        };
        starts.windows(2).map(case).collect()
    }

    /// The start of the token's line, or of the comment lines directly above it. If other code
    /// comes first on that line, the token's own start.
    pub fn above(&self, index: usize) -> usize {
        let (source, mut offset) = (self.source, self.tokens[index].span.start);
        let starts_line = |at: usize| source.text()[source.line_start(at)..at].trim().is_empty();
        let earlier =
            &self.comments[..self.comments.partition_point(|comment| comment.span.start < offset)];
        for comment in earlier.iter().rev() {
            let gap = &source.text()[comment.span.end..offset];
            if !gap.trim().is_empty()
                || gap.matches('\n').count() > 1
                || !starts_line(comment.span.start)
            {
                break;
            }
            offset = comment.span.start;
        }
        if starts_line(offset) { source.line_start(offset) } else { offset }
    }

    /// The start of the line after the token and its trailing comments, past any `#endif` that
    /// leads back to `conditions`. If other code follows on the token's line, the token's end.
    pub fn below(&self, index: usize, conditions: usize) -> usize {
        let (source, token) = (self.source, self.tokens[index]);
        let next = self.tokens.get(index + 1).map_or(usize::MAX, |next| next.span.start);
        let mut end = token.span.end;
        let between = |directive: &&Token| (token.span.end..next).contains(&directive.span.start);
        if token.conditions > conditions {
            let mut closing = self.directives.iter().filter(between);
            end = closing
                .find(|directive| directive.conditions <= conditions)
                .map_or(end, |directive| directive.span.end);
        }
        for comment in self.comments.iter().filter(between) {
            let trails = comment.span.start < source.line_end(end)
                || comment.text.starts_with("///<")
                || comment.text.starts_with("// NOLINTEND");
            end = if trails { end.max(comment.span.end) } else { end };
        }
        if next < source.line_end(end) { end } else { source.line_end(end) }
    }

    /// The white space that starts the token's line.
    pub fn indent(&self, index: usize) -> &'a str {
        indent_at(self.source, self.tokens[index].span.start)
    }
}

pub(crate) fn indent_at(source: &Source, offset: usize) -> &str {
    let line = &source.text()[source.line_start(offset)..offset];
    &line[..line.len() - line.trim_start().len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_know_their_namespace_and_access() {
        let source = Source::new(
            "a.hpp",
            "namespace a::b { class C; class C : public D { int x{1}; public: C() : y{2}, z{3} {} \
             /* } */ void f() { \"}\"; } }; } int g();",
        );
        let code = Code::new(&source);
        let namespaces: Vec<_> = code.items(code.all()).iter().map(|item| item.namespace).collect();
        assert_eq!(namespaces, ["b", "b", ""]);
        let members = code.items(code.body("class", "C").unwrap());
        let public = members
            .iter()
            .filter(|member| member.is_public)
            .map(|member| code.squeezed(member.range.clone()));
        assert_eq!(public.collect::<Vec<_>>(), ["C():y{2},z{3}{}", "voidf(){\"}\";}"]);
    }

    #[test]
    fn a_function_needs_an_argument_unless_the_first_has_a_default() {
        for (text, needs_none) in [
            ("B f() {}", true),
            ("B f(void);", true),
            ("B f(map<int, vector<int>> m = {{1, {}}}, int n = 2) {}", true),
            ("template <class T = float> B f() {}", true),
            ("B f(int) {}", false),
            ("B f(vector<vector<int>> v, int n = 2) {}", false),
            ("template <class T> B f(int n = 2) {}", false),
            ("B g() { f(); }", false),
        ] {
            let source = Source::new("a.hpp", text);
            let code = Code::new(&source);
            assert_eq!(code.needs_no_argument(code.all(), "f("), needs_none, "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn no_text_makes_it_panic(
            text in "(f|E|enum |namespace |switch|case |default|[(){}<>:;,\"]|\n|//|/\\*|#if\n|#endif\n){0,30}"
        ) {
            let source = Source::new("a.hpp", text);
            let code = Code::new(&source);
            let bodies = code.functions("f").chain(code.body("enum", "E")).chain([code.all()]);
            for body in bodies {
                let _ = (code.cases(body.clone()), code.elements(body.clone()));
                for Item { range, .. } in code.items(body) {
                    assert!(code.above(range.start) <= code.below(range.end - 1, 0));
                }
            }
        }
    }
}
