//! The model as schema text.

use std::fmt::{self, Display, Formatter};

use rocsmith_base::text::listed;

use crate::model::{Attributes, Definition, File, Kind};

impl Display for File {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for path in &self.includes {
            writeln!(f, "include \"{path}\";")?;
        }
        for name in &self.attributes {
            writeln!(f, "attribute \"{name}\";")?;
        }
        let mut namespace = "";
        for definition in &self.definitions {
            if definition.namespace != namespace {
                namespace = &definition.namespace;
                writeln!(f, "\nnamespace {namespace};")?;
            }
            write!(f, "\n{definition}")?;
        }
        if let Some((root, _)) = &self.root {
            writeln!(f, "\nroot_type {root};")?;
        }
        Ok(())
    }
}

impl Display for Definition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        doc(f, "", &self.doc)?;
        match &self.kind {
            Kind::Table => write!(f, "table {}", self.name),
            Kind::Struct => write!(f, "struct {}", self.name),
            Kind::Enum(base) => write!(f, "enum {} : {base}", self.name),
            Kind::Union => write!(f, "union {}", self.name),
        }?;
        writeln!(f, "{} {{", self.attributes)?;
        for field in &self.fields {
            doc(f, "    ", &field.doc)?;
            write!(f, "    {}: {}", field.name, field.type_text())?;
            if let Some(value) = &field.default {
                write!(f, " = {value}")?;
            }
            writeln!(f, "{};", field.attributes)?;
        }
        for (member, position) in self.members.iter().zip(1..) {
            doc(f, "    ", &member.doc)?;
            write!(f, "    {}", member.name)?;
            if let Some(target) = &member.target {
                write!(f, ": {target}")?;
            }
            if self.kind != Kind::Union || member.value != position {
                write!(f, " = {}", member.value)?;
            }
            writeln!(f, ",")?;
        }
        writeln!(f, "}}")
    }
}

impl Display for Attributes {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return Ok(());
        }
        let entries = self.0.iter().map(|(name, value)| match value {
            Some(value) => format!("{name}: {value}"),
            None => name.to_string(),
        });
        write!(f, " ({})", listed(entries))
    }
}

fn doc(f: &mut Formatter<'_>, indent: &str, text: &str) -> fmt::Result {
    text.lines().try_for_each(|line| writeln!(f, "{indent}/// {line}"))
}
