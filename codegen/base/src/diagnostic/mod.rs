//! Findings: what is wrong, where, and what to do about it.

mod render;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::source::Place;
use crate::text::counted;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One kind of finding. Its code never changes meaning, since baselines store it.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    /// What `rocsmith explain` prints. The first paragraph is the summary.
    pub explanation: &'static str,
}

/// Declares a module's rules, and `RULES`, which lists them. A doc comment is the explanation.
#[macro_export]
macro_rules! rules {
    ($($(#[doc = $line:literal])+ $name:ident = $severity:ident $code:literal;)+) => {
        $(
            $(#[doc = $line])+
            pub static $name: $crate::diagnostic::Rule = $crate::diagnostic::Rule {
                code: $code,
                severity: $crate::diagnostic::Severity::$severity,
                explanation: concat!($($line, "\n"),+),
            };
        )+
        pub static RULES: &[&$crate::diagnostic::Rule] = &[$(&$name),+];
    };
}

impl Rule {
    /// A finding at a place in a file.
    pub fn at(&'static self, place: Place, message: impl Into<String>) -> Diagnostic {
        let mut diagnostic = self.in_file(place.source.path(), message);
        diagnostic.0.place = Some(place);
        diagnostic
    }

    /// A finding about a whole file or folder.
    pub fn in_file(
        &'static self,
        file: impl Into<PathBuf>,
        message: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic(Box::new(Finding {
            rule: self,
            severity: self.severity,
            message: message.into(),
            file: file.into(),
            place: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
            subject: None,
            is_advisory: false,
            is_waived: false,
        }))
    }

    /// The explanation's lines, without the space that follows `///`.
    pub fn lines(&self) -> impl Iterator<Item = &'static str> {
        self.explanation.lines().map(|line| line.strip_prefix(' ').unwrap_or(line))
    }

    pub fn summary(&self) -> String {
        self.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

/// A [`Finding`], boxed so that it is cheap to return in a `Result`.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Finding>);

/// One thing that is wrong, with its place and its cure.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    pub file: PathBuf,
    pub place: Option<Place>,
    pub related: Vec<(Place, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// Text that certainly belongs at `place`, which `check --fix` puts there.
    pub fix: Option<String>,
    subject: Option<String>,
    is_advisory: bool,
    is_waived: bool,
}

impl std::ops::Deref for Diagnostic {
    type Target = Finding;

    fn deref(&self) -> &Finding {
        &self.0
    }
}

impl Diagnostic {
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn with_related(mut self, place: Place, label: impl Into<String>) -> Self {
        self.0.related.push((place, label.into()));
        self
    }

    pub fn with_fix(mut self, replacement: impl Into<String>) -> Self {
        self.0.fix = Some(replacement.into());
        self
    }

    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Names what the finding is about, in words that outlive edits elsewhere in the file.
    /// Only a finding with a subject can be waived by a baseline, so leave it off any error
    /// after which the model is incomplete.
    pub fn with_subject(mut self, subject: impl Into<String>) -> Self {
        self.0.subject = Some(subject.into());
        self
    }

    /// Keeps only the lines that it shows, and lets go of the rest of their file.
    pub fn with_excerpts(mut self) -> Self {
        self.0.place = self.place.as_ref().map(Place::excerpt);
        for (place, _) in &mut self.0.related {
            *place = place.excerpt();
        }
        self
    }

    /// Makes it a warning that never fails a run.
    pub fn advisory(mut self) -> Self {
        self.0.is_advisory = true;
        self
    }

    /// Marks a finding that is shown although the baseline records it.
    pub fn waived(mut self) -> Self {
        self.0.is_waived = true;
        self.with_note("the baseline records this finding")
    }

    pub fn is_waived(&self) -> bool {
        self.is_waived
    }

    pub fn subject(&self) -> Option<&str> {
        self.0.subject.as_deref()
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it is a warning that fails a run in which warnings do.
    pub fn fails_when_strict(&self) -> bool {
        self.severity == Severity::Warning && !self.is_advisory
    }

    /// Line and column from 1; a finding about a whole file is at its start.
    pub fn line_column(&self) -> (usize, usize) {
        self.place.as_ref().map_or((1, 1), |place| place.source.line_column(place.span.start))
    }
}

/// Everything one run found. As an error, it holds at least one [`Severity::Error`].
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    /// The value, or `None` with the error recorded, so that checking can go on.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    pub fn retain(&mut self, keep: impl FnMut(&Diagnostic) -> bool) {
        self.0.retain(keep);
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(Diagnostic::is_error)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// Such as "2 warnings".
    pub fn counted(&self, severity: Severity) -> String {
        counted(self.count(severity), &severity.to_string())
    }

    /// Orders by file and position.
    pub fn sort(&mut self) {
        fn key(diagnostic: &Diagnostic) -> (&Path, Option<(usize, usize)>) {
            (&diagnostic.file, diagnostic.place.as_ref().map(Place::order))
        }
        self.0.sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// `Err` with everything if there is an error, else the warnings and notes.
    pub fn into_result(self) -> Result<Self, Self> {
        if self.has_errors() { Err(self) } else { Ok(self) }
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        self.0.extend(diagnostics);
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        Self(diagnostics.into_iter().collect())
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl std::error::Error for Diagnostic {}
impl std::error::Error for Diagnostics {}
