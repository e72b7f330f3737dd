//! The report as JSON, of which only a few objects are in memory at a time.

use std::cell::RefCell;
use std::io;

use rocsmith_amdgpu::report;
use rocsmith_amdgpu::survey::Omissions;
use serde::ser::{Serialize, SerializeMap as _, SerializeSeq as _, Serializer};

use super::Objects;
use crate::output;

pub fn print(objects: &Objects) -> io::Result<Omissions> {
    let list = List { objects, omissions: RefCell::default() };
    output::json(&Report(&list))?;
    Ok(list.omissions.take())
}

/// What `report::Report` reads back.
struct Report<'a>(&'a List<'a>);

/// Reads the objects while it is serialised, and keeps what could not be read.
struct List<'a> {
    objects: &'a Objects<'a>,
    omissions: RefCell<Omissions>,
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("version", &report::VERSION)?;
        fields.serialize_entry("launch", &self.0.objects.options.launch)?;
        fields.serialize_entry("objects", self.0)?;
        let omissions = self.0.omissions.borrow();
        fields.serialize_entry("errors", &omissions.errors())?;
        fields.serialize_entry("unread", &omissions.unread())?;
        fields.end()
    }
}

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut items = serializer.serialize_seq(None)?;
        let mut written = Ok(());
        self.omissions.replace(self.objects.each(&mut |object| {
            if written.is_ok() {
                written = items.serialize_element(&object);
            }
        }));
        written.and_then(|()| items.end())
    }
}
