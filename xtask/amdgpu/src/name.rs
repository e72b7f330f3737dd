//! The names of kernels: demangling them, and telling which one a user means.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use glob::Pattern;
use rocsmith_base::suggest::nearest;
use rocsmith_base::text::listed;

/// Demangling can expand a name exponentially.
const MAX_NAME_BYTES: usize = 16 << 10;
const NAMES_SHOWN: usize = 8;
/// One of Tensile's names fills several lines of a terminal.
const LONG_NAME: usize = 200;
const LONG_NAMES_SHOWN: usize = 2;
/// Edit distance is slow on names of hundreds of characters, so only so many are measured.
const NAMES_MEASURED: usize = 200;

/// What stands in a shortened name for the part that was left out. It matches any text.
pub const GAP: &str = "...";

/// The name itself if it is not a mangled one.
pub fn demangle(name: &str) -> String {
    struct Bounded(String);
    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            if self.0.len() <= MAX_NAME_BYTES { Ok(()) } else { Err(std::fmt::Error) }
        }
    }
    let mut text = Bounded(String::new());
    // The demangler knows only some of the suffixes that a linker adds after a dot.
    let parse = |name| cpp_demangle::Symbol::new(name).ok();
    let symbol = Some(name)
        .filter(|name| name.starts_with("_Z"))
        .and_then(|name| parse(name).or_else(|| parse(name.split_once('.')?.0)));
    symbol
        .and_then(|symbol| symbol.structured_demangle(&mut text, &Default::default()).ok())
        .map_or_else(|| name.to_owned(), |()| text.0)
}

/// A demangled name less its parameters.
pub fn without_parameters(demangled: &str) -> &str {
    let end = demangled.rfind(')').map_or(0, |last| last + 1);
    group_start(&demangled[..end]).map_or(demangled, |start| &demangled[..start])
}

/// Where the parenthesis opens that the text ends by closing.
fn group_start(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, character) in text.strip_suffix(')')?.char_indices().rev() {
        match character {
            '(' if depth == 0 => return Some(at),
            '(' => depth -= 1,
            ')' => depth += 1,
            _ => {}
        }
    }
    None
}

/// How well a name fits a kernel, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Symbol,
    Demangled,
    /// As another demangler writes it.
    Respelt,
    Glob,
}

/// What a user calls a kernel: its symbol, or its demangled name with or without result, scope,
/// template arguments and parameters, or a glob of one of these.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    text: String,
    neutral: String,
    globs: Option<[Pattern; 2]>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let mut glob = text.replace(GAP, "*");
        while glob.contains("**") {
            glob = glob.replace("**", "*");
        }
        let neutral_glob = Pattern::new(&neutral(&glob).replace("**", "*")).unwrap_or_default();
        let globs = glob
            .contains(['*', '?', '['])
            .then(|| [Pattern::new(&glob).unwrap_or_default(), neutral_glob]);
        Self { text: text.to_owned(), neutral: neutral(text), globs }
    }

    pub fn matches(&self, symbol: &str) -> bool {
        self.fit(symbol).is_some()
    }

    pub fn fit(&self, symbol: &str) -> Option<Fit> {
        let is_globbed = |which: usize, name: &str| {
            self.globs.as_ref().is_some_and(|globs| globs[which].matches(name))
        };
        if symbol == self.text {
            return Some(Fit::Symbol);
        }
        let forms = if symbol.starts_with("_Z") { forms(&demangle(symbol)) } else { Vec::new() };
        if forms.contains(&self.text) {
            return Some(Fit::Demangled);
        }
        let respelt: Vec<String> = forms.iter().map(|form| neutral(form)).collect();
        if respelt.contains(&self.neutral) {
            return Some(Fit::Respelt);
        }
        let is_match = is_globbed(0, symbol)
            || forms.iter().any(|form| is_globbed(0, form))
            || respelt.iter().any(|form| is_globbed(1, form));
        is_match.then_some(Fit::Glob)
    }

    /// What to write instead, given the symbols that there are.
    pub fn help<'a>(&self, symbols: impl IntoIterator<Item = &'a str>) -> String {
        let symbols: BTreeSet<&str> = symbols.into_iter().collect();
        let wanted = self.text.trim_matches('*').to_lowercase();
        let demangled: Vec<String> = symbols.iter().map(|symbol| demangle(symbol)).collect();
        let containing = demangled.iter().filter(|name| name.to_lowercase().contains(&wanted));
        let containing: Vec<&str> =
            containing.map(|name| name.trim_start_matches("void ")).collect();
        if !containing.is_empty() {
            return format!("`*` matches any text, and these contain it: {}", some_of(containing));
        }
        let mut candidates: BTreeSet<String> =
            demangled.iter().flat_map(|name| forms(name)).collect();
        candidates.extend(symbols.iter().map(|&symbol| symbol.to_owned()));
        let mut candidates: Vec<&str> = candidates.iter().map(String::as_str).collect();
        candidates.sort_by_cached_key(|candidate| Reverse(shared_ends(&self.text, candidate)));
        match nearest(&self.text, candidates.into_iter().take(NAMES_MEASURED)) {
            Some(near) => format!("did you mean `{near}`?"),
            None if symbols.is_empty() => "it has no kernels".to_owned(),
            None => format!("`*` matches any text, and it has {}", some_of(symbols)),
        }
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// The first few names, each cut to a length that a message can hold.
pub(crate) fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: BTreeSet<&str> =
        names.into_iter().map(|name| &name[..name.floor_char_boundary(400)]).collect();
    let longest = names.iter().map(|name| name.len()).max().unwrap_or_default();
    let shown = if longest > LONG_NAME { LONG_NAMES_SHOWN } else { NAMES_SHOWN };
    let some = listed(names.iter().take(shown));
    if names.len() > shown { format!("{some} and {} more", names.len() - shown) } else { some }
}

fn shared_ends(a: &str, b: &str) -> usize {
    let is_same = |(a, b): &(u8, u8)| a == b;
    a.bytes().zip(b.bytes()).take_while(is_same).count()
        + a.bytes().rev().zip(b.bytes().rev()).take_while(is_same).count()
}

/// `void ns::k<1>(int)`, `ns::k<1>(int)`, `ns::k<1>`, `ns::k`, `k<1>(int)`, `k<1>` and `k`.
fn forms(demangled: &str) -> Vec<String> {
    let public = demangled.replace("(anonymous namespace)::", "");
    let instance = without_parameters(&public);
    let qualified = instance.split('<').next().unwrap_or_default();
    let after_result = qualified.rfind(' ').map_or(0, |at| at + 1);
    let after_scope = qualified.rfind("::").map_or(0, |at| at + 2).max(after_result);
    let mut forms = vec![demangled.to_owned(), demangled.trim_start_matches("void ").to_owned()];
    for start in [after_result, after_scope] {
        forms.extend([&public, instance, qualified].map(|form| form[start..].to_owned()));
    }
    forms.dedup();
    forms
}

/// A name without what demanglers disagree on: spaces, the type of a constant as in `256u` and
/// `(unsigned int)256`, `true` for 1, and how a vector is written.
fn neutral(name: &str) -> String {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let (mut text, mut at) = (String::new(), 0);
    for bytes in name.as_bytes().chunk_by(|a, b| is_in_word(a) && is_in_word(b)) {
        let token = &name[at..at + bytes.len()];
        at += bytes.len();
        let is_number = bytes[0].is_ascii_digit();
        if let Some(cast) = group_start(&text).filter(|_| is_number || token == "-") {
            text.truncate(cast);
        }
        text += match token {
            " " => "",
            "true" => "1",
            "false" => "0",
            "__vector" => "vector",
            "[" => "(",
            "]" => ")",
            _ if is_number => token.trim_end_matches(['u', 'l']),
            _ => token,
        };
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_answers_to_each_form_of_its_name() {
        let symbol = "_ZN2ns1tILj64ELb1EEEvPfi";
        let whole =
            ["void ns::t<64u, true>(float*, int)", "ns::t<64, true>(float *, int)", "ns::t<64u,1>"];
        for wanted in
            [symbol, &demangle(symbol), "ns::t", "t<64, true>", "t<*", "t", "ns::t<...>(fl..."]
                .iter()
                .chain(&whole)
        {
            assert!(Name::new(wanted).matches(symbol), "{wanted}");
        }
        for other in ["t<32u, true>", "t<64u, false>", "ns", "float"] {
            assert!(!Name::new(other).matches(symbol), "{other}");
        }
    }

    #[test]
    fn a_miss_is_answered_with_what_is_near() {
        let help = |wanted| Name::new(wanted).help(["_ZN2ns4gemmILi64EEEvPfi", "softmax_fwd"]);
        assert_eq!(help("gemn"), "did you mean `gemm`?");
        assert!(help("Softmax").ends_with("contain it: softmax_fwd"));
    }
}
