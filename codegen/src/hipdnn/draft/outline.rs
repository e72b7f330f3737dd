//! A first schema for an op: from flags, or from its attributes class in cudnn-frontend.

use std::ops::Range;

use askama::Template;

use super::Cudnn;
use crate::hipdnn::names::{SDK, snake};
use crate::hipdnn::tree::scan::Code;
use crate::lex::is_identifier;
use crate::suggest::{did_you_mean, listed};

#[derive(Default, Template)]
#[template(path = "hipdnn/schema.fbs", escape = "none")]
pub struct Outline {
    /// In PascalCase.
    pub name: String,
    /// The files that declare types which the fields use.
    pub includes: Vec<String>,
    tensors: Vec<Tensor>,
    /// Each with its type, and any default after that.
    fields: Vec<(String, String)>,
    enums: Vec<(String, Vec<String>)>,
    /// Members of cuDNN's class whose types have no counterpart.
    pub left_out: Vec<String>,
}

struct Tensor {
    name: String,
    ty: &'static str,
    is_output: bool,
}

const OPTIONAL: &str = "long = null";

/// Errors are mistakes on the command line.
impl Outline {
    pub fn new(name: &str) -> Result<Self, String> {
        let is_pascal = name.starts_with(char::is_uppercase) && !name.contains('_');
        let name =
            if is_pascal { name.to_owned() } else { heck::AsUpperCamelCase(name).to_string() };
        Ok(Self { name: identifier(&name)?, ..Self::default() })
    }

    pub fn file_name(&self) -> String {
        format!("{}_attributes.fbs", snake(&self.name))
    }

    /// `x`, `bias?` or `peers[]`.
    pub fn add_tensor(&mut self, written: &str, is_output: bool) -> Result<(), String> {
        let mut forms = [("?", OPTIONAL), ("[]", "[long]")].into_iter();
        let marked = forms.find_map(|(mark, ty)| Some((written.strip_suffix(mark)?, ty)));
        let (name, ty) = marked.unwrap_or((written, "long"));
        self.tensors.push(Tensor { name: identifier(name)?, ty, is_output });
        Ok(())
    }

    pub fn make_optional(&mut self, name: &str) -> Result<(), String> {
        let help = did_you_mean(name, self.tensors.iter().map(|tensor| &*tensor.name));
        let tensor = self.tensors.iter_mut().find(|tensor| tensor.name == name);
        tensor.ok_or(format!("the op has no tensor `{name}`; {help}"))?.ty = OPTIONAL;
        Ok(())
    }

    /// `axis:long`, `alpha:float=1.0` or `bound:int?`.
    pub fn add_field(&mut self, written: &str) -> Result<(), String> {
        let is_plain =
            |ty: &&str| ty.chars().all(|c| c.is_ascii_alphanumeric() || "_[]=?.+-".contains(c));
        let parts = written.split_once(':').filter(|(_, ty)| is_plain(ty));
        let (name, ty) =
            parts.ok_or(format!("expected NAME:TYPE, as in `alpha:float=1.0`, not `{written}`"))?;
        self.fields.push((identifier(name)?, ty.replace('?', "=null").replace('=', " = ")));
        Ok(())
    }

    /// `Rounding=NOT_SET,UP,DOWN`.
    pub fn add_enum(&mut self, written: &str) -> Result<(), String> {
        let (name, members) =
            written.split_once('=').ok_or(format!("expected NAME=A,B, not `{written}`"))?;
        self.declare_enum(
            &identifier(name)?,
            &members.split(',').map(identifier).collect::<Result<Vec<_>, _>>()?,
        );
        Ok(())
    }

    fn declare_enum(&mut self, name: &str, members: &[String]) {
        let member =
            |it: &String| if it == "MIN" || it == "MAX" { format!("{it}_OP") } else { it.clone() };
        if self.enums.iter().all(|(known, _)| known != name) {
            self.enums.push((name.to_owned(), members.iter().map(member).collect()));
        }
    }

    /// Includes the file that declares each type, where `declaring` knows one.
    pub fn include_types(&mut self, declaring: impl Fn(&str) -> Option<String>) {
        for (_, ty) in &self.fields {
            let ty = ty.split(' ').next().unwrap_or(ty);
            let Some(file) = declaring(ty) else { continue };
            self.enums.retain(|(name, _)| name != ty);
            if !self.includes.contains(&file) {
                self.includes.push(file);
            }
        }
    }

    /// Reads the class `<name>_attributes`, whatever its case.
    pub fn add_class(&mut self, cudnn: &Cudnn) -> Result<(), String> {
        let bare = |name: &str| name.replace('_', "").to_lowercase();
        let mut classes = Vec::new();
        for source in cudnn.sources.iter().filter(|source| source.text().contains("input_names")) {
            let code = Code::new(source);
            for class in code.find(code.all(), "class").map(|word| code.text(word.end)) {
                let Some(name) = class.strip_suffix("_attributes") else { continue };
                match code.body("class", class) {
                    Some(body) if bare(name) == bare(&self.name) => {
                        return self.add_members(cudnn, &code, body);
                    }
                    body => classes.extend(body.map(|_| name.to_lowercase())),
                }
            }
        }
        let name = snake(&self.name);
        let help = if classes.is_empty() {
            "give `--inputs` and `--outputs`".to_owned()
        } else {
            did_you_mean(&name, classes.iter().map(|it| &**it))
        };
        Err(format!("cudnn-frontend has no attributes class for `{name}`; {help}"))
    }

    fn add_members(
        &mut self,
        cudnn: &Cudnn,
        code: &Code<'_>,
        class: Range<usize>,
    ) -> Result<(), String> {
        let names = |code: &Code<'_>, body| -> Vec<String> {
            code.elements(body).iter().map(|it| code.text(it.start).to_owned()).collect()
        };
        for item in code.items(class).into_iter().map(|item| item.range) {
            let head = code.head(item.clone());
            // A macro call has no `;`, so it starts the item that follows it.
            let is_macro = code.text(head.start).starts_with("NLOHMANN");
            let start = code
                .inside(head.start + 1)
                .filter(|_| is_macro)
                .map_or(head.start, |it| it.end + 1);
            let end = (start..head.end)
                .find(|&at| matches!(code.text(at), "=" | ";"))
                .unwrap_or(head.end);
            let (declared, name) = (start..end.max(start + 1) - 1, code.text(end.max(1) - 1));
            if matches!(name, "input_names" | "output_names") && code.text(start) == "enum" {
                for tensor in
                    code.inside(head.end).map(|body| names(code, body)).unwrap_or_default()
                {
                    self.add_tensor(&tensor.to_lowercase(), name == "output_names")?;
                }
                continue;
            }
            let ty = code.squeezed(declared).replace("std::", "");
            let is_data = !ty.contains('(')
                && !matches!(code.text(start), "friend" | "using" | "static" | "enum");
            if !is_data || !is_identifier(name) || matches!(name, "inputs" | "outputs") {
                continue;
            }
            let inner = ty.strip_prefix("optional<").and_then(|it| it.strip_suffix('>'));
            let nullable = if inner.is_some() { " = null" } else { "" };
            let name = snake(name);
            let ty = match inner.unwrap_or(&ty) {
                "vector<shared_ptr<Tensor_attributes>>" => {
                    self.add_tensor(&format!("{name}[]"), false)?;
                    continue;
                }
                "vector<int64_t>" => "[long]".to_owned(),
                "int64_t" => format!("long{nullable}"),
                "int" | "int32_t" => format!("int{nullable}"),
                plain @ ("float" | "bool") => format!("{plain}{nullable}"),
                other => {
                    let mut sources =
                        cudnn.sources.iter().filter(|source| source.text().contains(other));
                    let members = sources.find_map(|source| {
                        let code = Code::new(source);
                        code.body("enum", other).map(|body| names(&code, body))
                    });
                    let Some(members) = members else {
                        self.left_out.push(format!("{name} ({ty})"));
                        continue;
                    };
                    self.declare_enum(other.trim_end_matches("_t"), &members);
                    other.trim_end_matches("_t").to_owned()
                }
            };
            self.fields.push((name, ty));
        }
        Ok(())
    }

    /// The lines that a person confirms.
    pub fn summary(&self) -> Vec<(&'static str, String)> {
        let tensors = |keep: fn(&Tensor) -> bool| {
            self.tensors.iter().filter(move |it| keep(it)).map(|it| &it.name)
        };
        let nullable =
            self.fields.iter().filter(|(_, ty)| ty.ends_with("null")).map(|(name, _)| name);
        vec![
            ("inputs", listed(tensors(|it| !it.is_output))),
            ("outputs", listed(tensors(|it| it.is_output))),
            ("optional", listed(tensors(|it| it.ty == OPTIONAL).chain(nullable))),
            (
                "enums",
                listed(
                    self.enums
                        .iter()
                        .map(|(name, members)| format!("{name} ({})", listed(members))),
                ),
            ),
            ("left out", listed(&self.left_out)),
        ]
    }

    pub fn text(&self) -> String {
        format!("{}\n", self.to_string().trim_end())
    }
}

fn identifier(name: &str) -> Result<String, String> {
    if is_identifier(name) {
        Ok(name.to_owned())
    } else {
        Err(format!("`{name}` is not an identifier"))
    }
}
