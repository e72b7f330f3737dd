//! Carries out one insertion. Bytes outside the added text never change.

use std::ops::Range;

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::files::Files;
use rocsmith_base::source::{Place, Source, Span};

use super::claims::SHARE_THE_ENUM;
use super::outcome::{Outcome, Splice, at};
use super::scan::{Code, Item};
use super::sites::{Differing, Entry, Scope, Site};
use super::{cmake, enums};
use crate::emit::insertions::Insertion;
use crate::manifest::Manifest;
use crate::rules::{DIFFERING_ENTRY, MISSING_ANCHOR};

/// Adds the entries that an insertion's file lacks.
pub fn apply(
    files: &mut Files,
    insertion: &Insertion,
    manifest: &mut Manifest,
) -> Result<(), Diagnostic> {
    let Insertion { file, site, entries, differing, .. } = insertion;
    let missing = |what: String| {
        let help = "this hipDNN differs from those that rocsmith knows; `hipdnn generate` writes \
                    the entry as a fragment";
        MISSING_ANCHOR.in_file(file, what).with_help(help)
    };
    for entry in entries {
        let source =
            files.read_optional(file)?.ok_or_else(|| missing(format!("the tree has no {file}")))?;
        let code = Code::new(&source);
        let outcome = locate(&code, site, entry, entries);
        let wanted = Source::new("", &*entry.text);
        let wanted = Code::new(&wanted);
        let (name, new) = (entry_name(file, site, &entry.key), wanted.squeezed(wanted.all()));
        let splices =
            match outcome.ok_or_else(|| missing(format!("cannot find {site} in {file}")))? {
                Outcome::Refuse(finding) => return Err(finding),
                Outcome::Add(splices) => splices,
                Outcome::Compare(range) => {
                    let (old, span) = (code.squeezed(range.clone()), code.span(range.clone()));
                    let text = &entry.text[wanted.span(wanted.all()).range()];
                    // A comment is no difference, unless clang-tidy reads it.
                    let lacks_nolint =
                        text.contains("NOLINT") && !source.text()[span.range()].contains("NOLINT");
                    let may_force = *differing == Differing::Refuse || manifest.added(&name);
                    let is_ours = manifest.is_unedited(&name, &old);
                    let mut splices = if old == new && !(lacks_nolint && is_ours)
                        || *differing == Differing::Keep && !is_ours
                    {
                        Vec::new()
                    } else if is_ours || manifest.is_forced() && may_force {
                        let indent = if matches!(site, Site::List { .. }) {
                            code.indent(range.start)
                        } else {
                            ""
                        };
                        vec![(span, text.replace('\n', &format!("\n{indent}")))]
                    } else {
                        let place = source.at(code.tokens[range.start].span);
                        return Err(differs(place, site, entry, may_force));
                    };
                    if text.contains("NOLINT") && (is_ours || !splices.is_empty()) {
                        splices.extend(without_old_nolint(&code, range.start));
                    }
                    splices
                }
            };
        // Only these can change when the config does, and then must be told from a person's.
        let can_change = match site {
            Site::After(Scope::Test(_), _) => false,
            Site::After(..) | Site::Helper(_) | Site::List { before: None, .. } => true,
            _ => false,
        };
        if !splices.is_empty() && can_change {
            manifest.record(name, &new);
        }
        files.write(file, spliced(&source, splices));
    }
    Ok(())
}

/// What the manifest calls an entry.
pub(super) fn entry_name(file: &str, site: &Site, key: &str) -> String {
    format!("{file}: {site}: {key}")
}

/// The first release put this comment above a method, where it misses a name on the second line.
fn without_old_nolint(code: &Code<'_>, first_token: usize) -> Option<Splice> {
    let source = code.source;
    let end = source.line_start(code.tokens[first_token].span.start);
    let start = source.line_start(end.checked_sub(1)?);
    let is_old =
        source.text()[start..end].trim() == "// NOLINTNEXTLINE(readability-identifier-naming)";
    is_old.then(|| (Span::new(start, end), String::new()))
}

fn differs(place: Place, site: &Site, entry: &Entry, may_force: bool) -> Diagnostic {
    let key = entry.key.trim_matches(['(', ')']);
    let help = match may_force {
        true => "make the config agree, or replace the entry with `--force`",
        false => SHARE_THE_ENUM,
    };
    DIFFERING_ENTRY
        .at(place, format!("in {site}, the entry for `{key}` differs"))
        .with_note(format!("the config gives:\n{}", entry.text.trim_end()))
        .with_help(help)
}

/// Splices at one offset keep their order.
pub fn spliced(source: &Source, mut splices: Vec<Splice>) -> String {
    let mut text = source.text().to_owned();
    splices.sort_by_key(|(span, _)| span.start);
    for (span, mut new) in splices.into_iter().rev() {
        let is_whole_lines = span.start == span.end && new.ends_with('\n');
        if is_whole_lines && source.line_start(span.start) != span.start {
            new.insert(0, '\n');
        }
        text.replace_range(span.range(), &new.replace('\n', source.newline()));
    }
    text
}

/// Whether a site has the entry with this key.
pub fn holds(code: &Code<'_>, site: &Site, key: &str) -> bool {
    let entry = Entry { key: key.to_owned(), text: String::new() };
    matches!(locate(code, site, &entry, &[]), Some(Outcome::Compare(_)))
}

/// `None` if the file lacks the site.
fn locate(code: &Code<'_>, site: &Site, entry: &Entry, entries: &[Entry]) -> Option<Outcome> {
    let key: String = entry.key.split_whitespace().collect();
    match site {
        Site::Includes(among) => include(code, among, entry),
        Site::SchemaIncludes => schema_include(code, entry),
        Site::Union(name) => {
            let members = code.elements(code.body("union", name)?);
            let is_there = members.iter().any(|member| code.has(member.clone(), &key));
            Some(Outcome::Add(if is_there {
                Vec::new()
            } else {
                append(code, members.last()?, &entry.text)
            }))
        }
        Site::CmakeList { command, target } => cmake::add(code.source, command, target, &entry.key),
        Site::Enum(name, numbering) => enums::add(code, name, numbering, entry, entries),
        Site::OptionalSwitch(function) if code.functions(function).next().is_none() => {
            Some(Outcome::Add(Vec::new()))
        }
        Site::Switch(function) | Site::OptionalSwitch(function) => {
            case(code, &code.functions(function).find_map(|body| code.cases(body))?, &key, entry)
        }
        Site::TestSwitch(name) => case(code, &code.cases(code.test(name)?)?, &key, entry),
        Site::List { after, before } => element(code, after, *before, &key, entry),
        Site::After(scope, holding) => {
            let is_entry = |item: &Item| code.has(code.head(item.range.clone()), &key);
            item(code, *scope, holding, is_entry, entry)
        }
        Site::Helper(namespace) => {
            let is_entry = |item: &Item| {
                item.namespace == *namespace && code.needs_no_argument(item.range.clone(), &key)
            };
            item(code, Scope::Namespace(namespace), "", is_entry, entry)
        }
    }
}

fn include(code: &Code<'_>, among: &str, entry: &Entry) -> Option<Outcome> {
    let includes = code.directives.iter().filter_map(|directive| {
        let header =
            directive.text[1..].trim_start().strip_prefix("include")?.split_whitespace().next()?;
        Some((header, directive))
    });
    let mut includes: Vec<_> = includes.collect();
    if includes.iter().any(|(header, _)| *header == entry.key) {
        return Some(Outcome::Add(Vec::new()));
    }
    let outermost = includes.iter().map(|(_, include)| include.conditions).min()?;
    includes.retain(|(_, include)| include.conditions == outermost);
    // A source file's own header stays first, wherever it would sort.
    let own = format!("\"{}.hpp\"", code.source.path().file_stem()?.to_string_lossy());
    let run: Vec<_> =
        includes.iter().filter(|(header, _)| header.starts_with(among) && *header != own).collect();
    let offset = match run.iter().find(|(header, _)| *header > entry.key.as_str()) {
        Some((_, later)) => code.source.line_start(later.span.start),
        None => code.source.line_end(run.last().copied().or(includes.last())?.1.span.end),
    };
    Some(Outcome::Add(vec![at(offset, format!("{}\n", entry.text))]))
}

fn schema_include(code: &Code<'_>, entry: &Entry) -> Option<Outcome> {
    if code.has(code.all(), &entry.text.replace(' ', "")) {
        return Some(Outcome::Add(Vec::new()));
    }
    let last = code
        .find(code.all(), "include")
        .filter(|tokens| code.text(tokens.end + 1) == ";")
        .last()?;
    Some(Outcome::Add(vec![at(code.below(last.end + 1, 0), format!("{}\n", entry.text))]))
}

fn indented(text: &str, indent: &str) -> String {
    text.lines().map(|line| format!("{indent}{line}")).collect::<Vec<_>>().join("\n")
}

/// Adds an element after the last of a list, which keeps or lacks its final comma as before.
fn append(code: &Code<'_>, last: &Range<usize>, text: &str) -> Vec<Splice> {
    let (text, end) = (indented(text, code.indent(last.start)), code.span(last.clone()).end);
    let conditions = code.tokens[last.end].conditions.min(code.tokens[last.start].conditions);
    match code.text(last.end) {
        "," => vec![at(
            code.below(last.end, code.tokens[last.end + 1].conditions),
            format!("{text},\n"),
        )],
        _ => vec![at(end, ","), at(code.below(last.end - 1, conditions), format!("{text}\n"))],
    }
}

fn case(
    code: &Code<'_>,
    cases: &[(Range<usize>, Range<usize>)],
    key: &str,
    entry: &Entry,
) -> Option<Outcome> {
    if let Some((label, body)) = cases.iter().find(|(label, _)| code.text(label.end - 1) == key) {
        return Some(Outcome::Compare(label.start..body.end));
    }
    let mut default = cases.iter().position(|(label, _)| code.text(label.start) == "default")?;
    // Labels that fall through to the default must go on doing so.
    while default > 0 && cases[default - 1].1.is_empty() {
        default -= 1;
    }
    Some(Outcome::Add(vec![at(code.above(cases[default].0.start), &*entry.text)]))
}

fn element(
    code: &Code<'_>,
    after: &[&str],
    before: Option<&str>,
    key: &str,
    entry: &Entry,
) -> Option<Outcome> {
    let rest = |from: usize| from..code.tokens.len();
    let (last, earlier) = after.split_last()?;
    let from =
        earlier.iter().try_fold(0, |from, piece| Some(code.find(rest(from), piece).next()?.end))?;
    let opening = code.find(rest(from), last).find(|found| code.text(found.end) == "{")?.end;
    let elements = code.elements(code.inside(opening)?);
    let holding = |text: &str| elements.iter().find(|element| code.has((*element).clone(), text));
    Some(match (holding(key), before.and_then(holding)) {
        (Some(existing), _) => Outcome::Compare(existing.clone()),
        (None, Some(later)) => {
            let text = indented(&entry.text, code.indent(later.start));
            Outcome::Add(vec![at(code.above(later.start), format!("{text},\n"))])
        }
        (None, None) => Outcome::Add(append(code, elements.last()?, &entry.text)),
    })
}

fn item(
    code: &Code<'_>,
    scope: Scope,
    holding: &str,
    is_entry: impl Fn(&Item) -> bool,
    entry: &Entry,
) -> Option<Outcome> {
    let mut items = code.items(match scope {
        Scope::File | Scope::Namespace(_) => code.all(),
        Scope::PublicIn(class) => code.body("class", class)?,
        Scope::Test(name) => code.test(name)?,
    });
    if let Some(existing) = items.iter().find(|item| is_entry(item)) {
        return Some(Outcome::Compare(existing.range.clone()));
    }
    items.retain(|item| match scope {
        Scope::Namespace(name) => item.namespace == name,
        Scope::PublicIn(_) => item.is_public,
        Scope::File | Scope::Test(_) => true,
    });
    if holding == "enumclass" {
        // The ops' enums come first. Others follow among the functions, far from them.
        let is_enum = |item: &Item| code.text(item.range.start) == "enum";
        let first = items.iter().position(is_enum)?;
        let is_function = |item: &Item| code.has(code.head(item.range.clone()), "inline");
        let functions = items[first..].iter().position(is_function);
        items.truncate(functions.map_or(items.len(), |offset| first + offset));
    }
    let conditions = |item: &Item| code.tokens[item.range.start].conditions;
    let anchors =
        || items.iter().enumerate().filter(|(_, item)| code.has(item.range.clone(), holding));
    let outermost = anchors().map(|(_, item)| conditions(item)).min()?;
    let (index, _) = anchors().rfind(|(_, item)| conditions(item) == outermost)?;
    // An enum's alias belongs with it.
    let is_alias = |item: &&Item| matches!(code.text(item.range.start), "typedef" | "using");
    let aliases =
        items[index + 1..].iter().take_while(|item| holding == "enumclass" && is_alias(item));
    let anchor = aliases.last().unwrap_or(&items[index]);
    let is_close = matches!(scope, Scope::Test(_)) || entry.text.starts_with("typedef");
    let gap = if is_close { "" } else { "\n" };
    Some(Outcome::Add(vec![at(
        code.below(anchor.range.end - 1, outermost),
        format!("{gap}{}", entry.text),
    )]))
}

#[cfg(test)]
mod tests {
    use super::super::Numbering;
    use super::*;

    #[track_caller]
    fn added(site: Site, key: &str, text: &str, file: &str) -> String {
        let source = Source::new("a.cpp", file);
        let entry = Entry { key: key.to_owned(), text: text.to_owned() };
        match locate(&Code::new(&source), &site, &entry, &[]) {
            Some(Outcome::Add(splices)) => spliced(&source, splices),
            _ => panic!("nothing to add"),
        }
    }

    #[test]
    fn comments_and_conditions_are_not_anchors() {
        let file = "\u{feff}#include <n/A>\r\n// #include <n/Y>\r\n#ifdef S\r\n#include <n/S>\r\n#endif\r\n";
        assert_eq!(
            added(Site::Includes("<n/"), "<n/Y>", "#include <n/Y>", file),
            file.replace("<n/A>\r\n", "<n/A>\r\n#include <n/Y>\r\n")
        );
        let file = "void f() { switch(x) {\n// case B: }\ncase A:\ndefault: g(\"default:\"); } }";
        assert_eq!(
            added(Site::Switch("f"), "B", "case B: break;\n", file),
            file.replace("// case B", "case B: break;\n// case B")
        );
    }

    #[test]
    fn an_enumerator_follows_the_highest_number_and_leaves_an_ifdef() {
        let file =
            "enum class E\n{\n    A = 7,\n#ifdef S\n    B\n    = 0x2 // Wrapped.\n#endif\n};";
        assert_eq!(
            added(Site::Enum("E", Numbering::Next), "C", "", file),
            file.replace("0x2", "0x2,").replace("#endif\n", "#endif\n    C = 8\n")
        );
    }
}
