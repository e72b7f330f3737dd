//! The flags that every command takes, and the project they select.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::ValueEnum;
use rocsmith_base::text::listed;
use rocsmith_project::project::Project;
use rocsmith_system::Usage;

use crate::transaction::Lock;
use crate::workspace;

#[derive(clap::Args)]
pub struct Context {
    /// The project [default: the nearest one above the current folder]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Global options")]
    pub root: Option<PathBuf>,
    /// The form of the output; beyond human and json, a command's help names those it has
    #[arg(
        long,
        global = true,
        value_name = "F",
        default_value = "human",
        hide_possible_values = true,
        help_heading = "Global options"
    )]
    pub format: Format,
    /// List every file, show every warning in full, and leave no detail out
    #[arg(long, short, global = true, help_heading = "Global options")]
    pub verbose: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Json,
    Csv,
    Markdown,
    Rst,
    Html,
    Dot,
    Github,
    Sarif,
}

impl Context {
    /// The chosen format, if it is human, JSON or one of `others`.
    pub fn format(&self, others: &[Format]) -> Result<Format, Usage> {
        let offered = [&[Format::Human, Format::Json], others].concat();
        if offered.contains(&self.format) {
            return Ok(self.format);
        }
        let names = offered.iter().map(|format| format!("{format:?}").to_lowercase());
        Err(Usage(format!("this command's `--format` is one of {}", listed(names))))
    }

    /// Opens the project to read it. No other run writes to it while the lock lives.
    pub fn read_project(&self) -> Result<(Project, Lock)> {
        let root = self.project_root()?;
        let lock = Lock::shared(&root)?;
        Ok((Project::open(&root)?, lock))
    }

    /// Opens the project to change it. No other run reads or writes it while the lock lives.
    pub fn edit_project(&self) -> Result<(Project, Lock)> {
        let root = self.project_root()?;
        let lock = Lock::exclusive(&root)?;
        Ok((Project::open(&root)?, lock))
    }

    pub fn project_root(&self) -> Result<PathBuf> {
        match &self.root {
            Some(root) if root.is_dir() => Ok(root.clone()),
            Some(root) => Ok(Project::open(root)?.root().to_owned()),
            None => {
                nearest_project(&std::env::current_dir().context("cannot find the current folder")?)
            }
        }
    }
}

/// The project that holds `folder`, unless a cargo workspace nearer to it names another.
fn nearest_project(folder: &Path) -> Result<PathBuf> {
    let around = Project::find(folder);
    match workspace::named_project(folder, around.as_deref().ok())? {
        Some(named) => Ok(Project::open(&named)?.root().to_owned()),
        None => Ok(around?),
    }
}
