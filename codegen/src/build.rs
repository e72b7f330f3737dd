//! A project as Rust source, for build scripts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::thread;

use proc_macro2::TokenStream;
use quote::quote;

use crate::check::{Checked, check, interrupted};
use crate::diagnostic::{Diagnostics, Severity};
use crate::project::Project;

/// The result of [`compile`].
#[derive(Debug)]
pub struct Compiled {
    rust: String,
    directives: Vec<String>,
}

impl Compiled {
    /// Source to write to `OUT_DIR` and `include!`. For a broken project it is `compile_error!`s.
    pub fn rust(&self) -> &str {
        &self.rust
    }

    /// Lines for the build script to print: the inputs to watch, and each warning and error.
    pub fn cargo_directives(&self) -> String {
        self.directives.iter().map(|directive| format!("cargo::{directive}\n")).collect()
    }
}

/// Checks the project at `root` and compiles it to typed Rust.
///
/// `scratch` is a folder for intermediate files, normally `OUT_DIR`. Nothing else is written.
pub fn compile(root: &Path, scratch: &Path) -> Compiled {
    // Unoptimised, syn and prettyplease use kilobytes of stack for each term of a long sum.
    const STACK_BYTES: usize = 128 << 20;
    let work = || compile_here(root, scratch);
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
            Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => work(),
        }
    })
}

fn compile_here(root: &Path, scratch: &Path) -> Compiled {
    let project = match Project::open(root) {
        Ok(project) => project,
        Err(problem) => return finish(TokenStream::new(), &problem.into(), Vec::new()),
    };
    let mut checked = check(&project);
    let mut found = std::mem::take(&mut checked.diagnostics);
    found.extend(interrupted(&project));
    let items =
        if found.has_errors() { TokenStream::new() } else { emit(&checked, scratch, &mut found) };
    finish(items, &found, watched(&project))
}

fn emit(checked: &Checked, scratch: &Path, found: &mut Diagnostics) -> TokenStream {
    let hipdnn = crate::hipdnn::rust(&checked.hipdnn, scratch, found);
    let metrics = checked.metrics.as_ref().map(crate::metrics::rust::emit);
    quote! { #hipdnn #metrics }
}

/// Cargo reruns a script for ever if it watches a missing path, so its folder stands in for it.
/// The root never does, since it may hold cargo's own output.
fn watched(project: &Project) -> Vec<String> {
    let watchable = |path: PathBuf| {
        let existing = path.ancestors().take(2).find(|path| path.exists())?;
        (existing != project.root()).then(|| existing.to_owned())
    };
    let inputs: BTreeSet<PathBuf> =
        project.files.inputs().into_iter().filter_map(watchable).collect();
    inputs.iter().map(|path| format!("rerun-if-changed={}", path.display())).collect()
}

fn finish(items: TokenStream, found: &Diagnostics, mut directives: Vec<String>) -> Compiled {
    let mut errors = Vec::new();
    for diagnostic in found.iter().filter(|diagnostic| diagnostic.severity > Severity::Note) {
        let text = diagnostic.to_string();
        let text = text.strip_prefix(&diagnostic.severity.to_string()).unwrap_or(&text);
        directives.extend(text.lines().map(|line| format!("{}={line}", diagnostic.severity)));
        errors.extend(diagnostic.is_error().then(|| text.to_owned()));
    }
    let tokens = if errors.is_empty() { items } else { quote!(#(compile_error!(#errors);)*) };
    // Unformatted tokens are still Rust, and rustc explains what is wrong with them better.
    let rust = syn::parse2(tokens.clone())
        .map_or_else(|_| tokens.to_string(), |file| prettyplease::unparse(&file));
    Compiled { rust, directives }
}
