//! Results go to stdout and everything else to stderr. Colour follows the terminal and NO_COLOR.

mod digest;

use std::fmt::Display;
use std::io::{self, IsTerminal as _, Write as _};
use std::process::ExitCode;

use anstyle::AnsiColor;
use comfy_table::Table;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::text::inert;
use serde::Serialize;

pub use self::digest::{diagnostics, diagnostics_in_full, is_crowded};

/// A listing that is longer than this ends with its totals.
pub const SCREEN_LINES: usize = 40;

/// Shows what the libraries have to say, which they do through `log`.
struct Remarks;

impl log::Log for Remarks {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("rocsmith")
    }

    fn log(&self, record: &log::Record) {
        match record.level() {
            _ if !self.enabled(record.metadata()) => {}
            log::Level::Error | log::Level::Warn => warning(record.args()),
            _ => status(record.args()),
        }
    }

    fn flush(&self) {}
}

/// Sends the libraries' remarks and warnings to stderr.
pub fn show_remarks(verbose: bool) {
    if log::set_logger(&Remarks).is_ok() {
        log::set_max_level(if verbose { log::LevelFilter::Debug } else { log::LevelFilter::Info });
    }
}

/// Whether `--verbose` was given. Without it, long lists are cut to a screenful.
pub fn is_verbose() -> bool {
    log::max_level() >= log::LevelFilter::Debug
}

/// A progress bar, which is cleared at the end and shown only at a terminal.
pub fn progress(task: &'static str, steps: usize) -> Box<dyn Fn() + Sync> {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}, {eta} left");
    let style = style.expect("the template is valid").progress_chars("=> ");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(task);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    Box::new(move || bar.inc(1))
}

/// Writes a result and a newline. Unlike `println!`, it survives a closed pipe.
pub fn print(text: impl Display) -> io::Result<()> {
    print_styled(inert(&text.to_string()))
}

/// Writes a result that has colours of ours, and whose other text is already [`inert`].
pub fn print_styled(text: impl Display) -> io::Result<()> {
    match anstream::stdout().write_all(format!("{text}\n").as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes JSON as it is made, so that a large result is never in memory whole.
pub fn json(value: &impl Serialize) -> io::Result<()> {
    let mut stdout = Inert(io::BufWriter::with_capacity(1 << 16, io::stdout()));
    let written = serde_json::to_writer_pretty(&mut stdout, value).map_err(io::Error::from);
    match written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Applies [`inert`] to JSON, which is written in pieces of whole characters.
struct Inert<W>(W);

impl<W: io::Write> io::Write for Inert<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte < 0x7f) {
            self.0.write_all(bytes)?;
        } else {
            self.0.write_all(inert(&String::from_utf8_lossy(bytes)).as_bytes())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes progress, or a remark that is no part of the result.
pub fn status(text: impl Display) {
    status_styled(inert(&text.to_string()));
}

/// Writes a remark that has colours of ours, and whose other text is already [`inert`].
pub fn status_styled(text: impl Display) {
    // With stderr gone there is nowhere left to complain.
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn warning(text: impl Display) {
    let style = AnsiColor::Yellow.on_default().bold();
    status_styled(format_args!("{style}warning{style:#}: {}", inert(&text.to_string())));
}

pub fn findings_in(error: &anyhow::Error) -> Option<&[Diagnostic]> {
    let several = error.downcast_ref::<Diagnostics>().map(|all| &all[..]);
    several.or_else(|| error.downcast_ref().map(std::slice::from_ref))
}

pub fn error(error: &anyhow::Error) {
    if let Some(found) = findings_in(error) {
        return diagnostics(found);
    }
    let style = AnsiColor::BrightRed.on_default().bold();
    status_styled(format_args!("{style}error{style:#}: {}", inert(&format!("{error:#}"))));
}

/// Aligned columns under a heading, with no borders.
pub fn table<H: Display>(
    heading: impl IntoIterator<Item = H>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table
        .load_style(comfy_table::presets::NOTHING)
        .set_header(heading.into_iter().map(|title| inert(&title.to_string()).into_owned()));
    for row in rows {
        table.add_row(row.iter().map(|cell| inert(cell)));
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}

/// A line typed in answer to `question`, or `None` when there is no terminal to ask at.
pub fn ask(question: &str) -> io::Result<Option<String>> {
    if !io::stdin().is_terminal() {
        return Ok(None);
    }
    write!(io::stderr(), "{} ", inert(question))?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(Some(answer.trim().to_owned()))
}

pub fn exit_code(success: bool) -> ExitCode {
    if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
