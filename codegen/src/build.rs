//! A project as Rust source, for build scripts.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io, thread};

use proc_macro2::TokenStream;
use quote::quote;
use rocsmith_base::diagnostic::{Diagnostics, Severity};
use rocsmith_project::check::{Checked, check, interrupted};
use rocsmith_project::project::Project;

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
    finish(items, &found, watched(&project, scratch))
}

fn emit(checked: &Checked, scratch: &Path, found: &mut Diagnostics) -> TokenStream {
    let hipdnn = crate::hipdnn::rust(&checked.hipdnn, scratch, found);
    let metrics = checked.metrics.as_ref().map(crate::metrics::emit);
    quote! { #hipdnn #metrics }
}

/// The directives that rerun the script when an input changes, or when a missing one appears.
///
/// Cargo reruns a script for ever if it watches a missing path, so the path's folder stands in for
/// it. The root may hold cargo's own output, and is then never watched.
fn watched(project: &Project, scratch: &Path) -> Vec<String> {
    let root = project.root();
    let resolved = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let holds_output = |folder: &Path| resolved(scratch).starts_with(resolved(folder));
    let (mut paths, mut awaited) = (BTreeSet::new(), Vec::new());
    for input in project.files.inputs() {
        match input.parent() {
            _ if input.is_dir() && holds_output(&input) => {}
            _ if input.exists() => _ = paths.insert(input),
            Some(folder) if folder.exists() && folder != root && !holds_output(folder) => {
                paths.insert(folder.to_owned());
            }
            _ => awaited.push(input),
        }
    }
    let links = scratch.join("rocsmith-awaited");
    let mut directives = Vec::new();
    match link_to(&awaited, &links) {
        Ok(()) => _ = paths.insert(links),
        Err(error) => directives.push(format!(
            "warning=a new file in {} will not rerun this build script: {error}",
            root.display()
        )),
    }
    directives.extend(paths.iter().map(|path| format!("rerun-if-changed={}", path.display())));
    directives
}

/// Fills `folder` with links to paths that do not exist. Cargo passes over a link that leads
/// nowhere, and sees a change in the folder once one leads somewhere.
fn link_to(missing: &[PathBuf], folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    for (number, path) in missing.iter().enumerate() {
        std::os::unix::fs::symlink(path, folder.join(number.to_string()))?;
    }
    // Filling the folder is itself no change.
    File::open(folder)?.set_modified(SystemTime::UNIX_EPOCH)
}

fn finish(items: TokenStream, found: &Diagnostics, mut directives: Vec<String>) -> Compiled {
    let mut errors = Vec::new();
    for diagnostic in found.iter().filter(|diagnostic| diagnostic.severity > Severity::Note) {
        let text = diagnostic.to_string();
        let text = text.strip_prefix(&diagnostic.severity.to_string()).unwrap_or(&text);
        directives.extend(text.lines().map(|line| format!("{}={line}", diagnostic.severity)));
        if diagnostic.is_error() {
            errors.push(text.to_owned());
        }
    }
    let tokens = if errors.is_empty() { items } else { quote!(#(compile_error!(#errors);)*) };
    // Unformatted tokens are still Rust, and rustc explains what is wrong with them better.
    let rust = syn::parse2(tokens.clone())
        .map_or_else(|_| tokens.to_string(), |file| prettyplease::unparse(&file));
    Compiled { rust, directives }
}
