//! Names that an op wants and something else in the tree has. `--force` never takes them over.

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::files::Files;
use rocsmith_base::lex::Name;

use super::scan::Code;
use super::sites::{ATTRIBUTE_NAMES, DESCRIPTOR_TYPES, GRAPH, NODE_TYPES, OPERATION_TYPES};
use crate::model::Op;
use crate::rules::DIFFERING_ENTRY;

/// An op that is new to the tree cannot be the owner of a constant that the tree has.
pub(crate) fn constants_are_free(files: &Files, op: &Op) -> Result<(), Diagnostic> {
    let Some(types) = files.read_optional(DESCRIPTOR_TYPES)? else { return Ok(()) };
    let types = Code::new(&types);
    if types.has(types.all(), &op.descriptor_type) {
        return Ok(());
    }
    let attributes = op.own_constants().into_iter().map(|(constant, _)| constant);
    are_absent(files, ATTRIBUTE_NAMES, attributes, "rename it, or mark it as `shared: true`")?;
    are_absent(files, OPERATION_TYPES, &op.operation_type, "rename it")?;
    // A node written by hand may have come before the backend.
    let node_type = (!files.is_file(op.node_path())).then_some(&op.frontend.node_type);
    are_absent(files, NODE_TYPES, node_type, "give `frontend.node_type_enum` another name")
}

fn are_absent<'a>(
    files: &Files,
    file: &str,
    constants: impl IntoIterator<Item = &'a Name>,
    help: &str,
) -> Result<(), Diagnostic> {
    let Some(source) = files.read_optional(file)? else { return Ok(()) };
    let code = Code::new(&source);
    constants.into_iter().try_for_each(|constant| {
        let Some(taken) = code.find(code.all(), constant).next() else { return Ok(()) };
        Err(DIFFERING_ENTRY
            .at(constant.at(), format!("the tree has `{constant}` already"))
            .with_related(source.at(code.span(taken)), "here")
            .with_help(help))
    })
}

/// A method of `Graph` is the op's own only if it takes the op's attributes.
pub(crate) fn method_is_free(files: &Files, op: &Op) -> Result<(), Diagnostic> {
    let Some(source) = files.read_optional(GRAPH)? else { return Ok(()) };
    let (code, method) = (Code::new(&source), &op.frontend.method);
    let members = code.body("class", "Graph").map(|body| code.items(body)).unwrap_or_default();
    let mut heads = members.into_iter().map(|member| code.head(member.range));
    let Some(head) = heads.find(|head| code.has(head.clone(), &format!("{method}("))) else {
        return Ok(());
    };
    let is_ours = |class: &Name| code.has(head.clone(), class);
    if op.frontend.alias.iter().chain([&op.frontend.attributes_class]).any(is_ours) {
        return Ok(());
    }
    Err(DIFFERING_ENTRY
        .at(method.at(), format!("`Graph` has a method `{method}` that is not this op's"))
        .with_related(source.at(code.span(head)), "here")
        .with_help("give `frontend.graph_method_name` another name"))
}
