//! An edit in a plan. Its text is in memory, or waits on disk when a plan may be too large for that.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Seek as _, Write as _};
use std::ops::Range;
use std::os::unix::fs::FileExt as _;
use std::path::PathBuf;
use std::rc::Rc;

use rocsmith_base::digest::sha256;
use rocsmith_base::files::Edit;

#[derive(Clone)]
pub struct Planned {
    pub path: PathBuf,
    /// The file's SHA-256, or `None` where it does not exist.
    pub before: Option<String>,
    pub after: Option<String>,
    pub was_generated: bool,
    texts: Texts,
}

#[derive(Clone)]
enum Texts {
    Held(Edit),
    Spooled { file: Rc<File>, before: Option<Range<u64>>, after: Option<Range<u64>> },
}

impl From<Edit> for Planned {
    fn from(edit: Edit) -> Self {
        Self {
            path: edit.path.clone(),
            before: edit.before.as_ref().map(sha256),
            after: edit.after.as_ref().map(sha256),
            was_generated: edit.was_generated,
            texts: Texts::Held(edit),
        }
    }
}

impl Planned {
    /// Whether it replaces nothing, or only what rocsmith can prove that it wrote.
    pub fn is_disposable(&self) -> bool {
        self.before.is_none() || self.was_generated
    }

    /// Moves the text to the end of `spool`.
    pub fn spooled(self, spool: &Rc<File>) -> io::Result<Self> {
        let Texts::Held(edit) = &self.texts else { return Ok(self) };
        let append = |text: &String| -> io::Result<Range<u64>> {
            let mut file: &File = spool;
            let start = file.stream_position()?;
            file.write_all(text.as_bytes())?;
            Ok(start..start + text.len() as u64)
        };
        let before = edit.before.as_ref().map(append).transpose()?;
        let after = edit.after.as_ref().map(append).transpose()?;
        Ok(Self { texts: Texts::Spooled { file: Rc::clone(spool), before, after }, ..self })
    }

    /// The edit with its text.
    pub fn edit(&self) -> io::Result<Cow<'_, Edit>> {
        let (file, before, after) = match &self.texts {
            Texts::Held(edit) => return Ok(Cow::Borrowed(edit)),
            Texts::Spooled { file, before, after } => (file, before, after),
        };
        let read = |range: &Range<u64>| {
            let mut bytes = vec![0; (range.end - range.start) as usize];
            file.read_exact_at(&mut bytes, range.start)?;
            String::from_utf8(bytes).map_err(io::Error::other)
        };
        Ok(Cow::Owned(Edit {
            path: self.path.clone(),
            before: before.as_ref().map(read).transpose()?,
            after: after.as_ref().map(read).transpose()?,
            was_generated: self.was_generated,
        }))
    }
}
