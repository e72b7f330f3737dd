//! Tensors and tensor arrays: their links to the frontend, their directions and their test data.

use rocsmith_base::lex::Name;
use rocsmith_base::suggest::did_you_mean;
use rocsmith_fbs as schema;

use super::fields::access;
use super::{At, Binder};
use crate::carried::{Carried, direction};
use crate::model::*;
use crate::names::camel;
use crate::rules::*;

impl Binder<'_> {
    pub(super) fn tensors(&mut self) -> Vec<Tensor> {
        let entries: Vec<At> = self.at.items("tensor_fields").collect();
        let listed = self.listed_ports();
        let links: Vec<_> = entries.iter().map(|entry| link(*entry, &listed)).collect();
        let unlinked =
            listed.iter().enumerate().filter(|(index, _)| !links.contains(&Some(*index)));
        let unlinked: Vec<&Port> = unlinked.map(|(_, port)| port).collect();
        for port in &unlinked {
            let message =
                format!("no tensor field is linked to `{}`, so it is left out", port.name);
            self.report(&LOOSE, port.name.at(), message, "add it to `tensor_fields`, or remove it");
        }

        let prefix = self.at.key("operation_attr_prefix").name();
        let mut tensors: Vec<Tensor> = Vec::new();
        for (&entry, link) in entries.iter().zip(links) {
            let (name, fbs_field) = (entry.key("name").name(), entry.key("fbs_field").name());
            let field = self.schema_field(&fbs_field);
            let required = entry.flag("required").unwrap_or(true);
            let mut port = match link {
                Some(index) => listed[index].clone(),
                None => {
                    let taken = listed.iter().chain(tensors.iter().map(|it| &it.port));
                    self.derived_port(entry, field, &unlinked, taken)
                }
            };
            if port.required != required {
                let message = format!("`{name}` is required on one side and optional on the other");
                let finding = LOOSE.at(entry.key("required").place(), message);
                let finding = finding.with_related(port.name.at(), "in the frontend");
                self.found.push(finding.with_help("give both the same `required`"));
                port.required = true;
            }
            self.flagged_direction(entry, &port);
            if let Some(field) = field {
                self.uid_field(entry, field, "scalar_int64", port.is_output);
                self.nullability(entry, field, !required);
            }
            let suffix = entry.key("attr_suffix").name();
            let expected_type = entry.text("expected_data_type");
            expected_type.iter().for_each(|name| self.data_type(name));
            tensors.push(Tensor {
                test: self.test_tensor(&name, expected_type.as_ref()),
                constant: suffix.derive(format!("{prefix}_{suffix}")),
                data_dependent: entry.is("work_data_dependent"),
                name,
                fbs_field,
                required,
                expected_type,
                port,
            });
        }
        for (is_output, side) in [(false, "input"), (true, "output")] {
            if tensors.iter().all(|tensor| tensor.port.is_output != is_output) {
                let help = format!("list one in `tensor_fields` and `frontend.{side}s`");
                let place = self.at.key("tensor_fields").place();
                self.report(&NEEDED_KEY, place, format!("the op has no {side} tensor"), &help);
            }
        }
        for key in ["tensor_uids", "tensor_configs"] {
            for (name, _) in self.at.key("test_data").entries(key) {
                self.pick(&name, "a tensor field", tensors.iter().map(|it| (0, &*it.name)));
            }
        }
        tensors
    }

    fn listed_ports(&mut self) -> Vec<Port> {
        let mut ports = Vec::new();
        for (key, is_output) in [("inputs", false), ("outputs", true)] {
            let mut next = 0;
            for entry in self.at.key("frontend").items(key) {
                let name = entry.key("name").name();
                let named = |key, usual| entry.text(key).unwrap_or_else(|| name.derive(usual));
                let number = entry.int("enum_value").filter(|&value| value >= 0).unwrap_or(next);
                next = self.enumerator_value(entry.key("enum_value"), number) + 1;
                ports.push(Port {
                    enumerator: named("enum_name", name.to_uppercase()),
                    getter: named("getter_name", format!("get_{name}")),
                    setter: named("setter_name", format!("set_{name}")),
                    required: entry.flag("required").unwrap_or(true),
                    number: next - 1,
                    is_output,
                    name,
                });
            }
        }
        ports
    }

    pub(super) fn enumerator_value(&mut self, at: At<'_>, value: i64) -> i64 {
        i32::try_from(value).map(i64::from).unwrap_or_else(|_| {
            let message = format!("{value} is too large for an enumerator");
            self.report(&BAD_VALUE, at.place(), message, "use a number that fits in an `int`");
            0
        })
    }

    fn derived_port<'p>(
        &mut self,
        entry: At<'_>,
        field: Option<&schema::Field>,
        unlinked: &[&Port],
        taken: impl Iterator<Item = &'p Port>,
    ) -> Port {
        let name = entry.key("name").name();
        let annotated = field.and_then(|field| direction(self.table, field));
        let is_output = entry.flag("output_tensor").or(annotated).unwrap_or(false);
        let (side, kind) = if is_output { ("outputs", "output") } else { ("inputs", "input") };
        let given = getter_of(entry);
        // With a frontend tensor left over, a slip of the hand is likelier than an omission.
        let is_slip = |port: &&&Port| given.is_none() || port.name == name;
        if let Some(port) = unlinked.iter().find(is_slip) {
            let message = format!("the tensor `{name}` is linked to no frontend tensor");
            let help = match &given {
                Some(_) => format!("did you mean `{}()`?", port.getter),
                None => did_you_mean(&name, unlinked.iter().map(|port| &*port.name)),
            };
            self.report(&UNKNOWN_NAME, given.as_ref().unwrap_or(&name).at(), message, &help);
        } else {
            let message =
                format!("`{name}` is not listed in `frontend`, and is taken as an {kind}");
            self.report(
                &DERIVED_TENSOR,
                name.at(),
                message,
                &format!("add it to `frontend.{side}`"),
            );
        }
        let getter = given.unwrap_or_else(|| name.derive(format!("get_{name}")));
        let numbers = taken.filter(|port| port.is_output == is_output).map(|port| port.number);
        Port {
            enumerator: name.derive(name.to_uppercase()),
            number: numbers.max().map_or(0, |last| last + 1),
            required: entry.flag("required").unwrap_or(true),
            setter: getter.derive(format!("set_{}", getter.strip_prefix("get_").unwrap_or(&name))),
            getter,
            is_output,
            name,
        }
    }

    fn flagged_direction(&mut self, entry: At<'_>, port: &Port) {
        let side = if port.is_output { "outputs" } else { "inputs" };
        let message =
            format!("`{}` is in `frontend.{side}`, but `output_tensor` disagrees", port.name);
        let help =
            format!("write `output_tensor: {}`, or move it to the other list", port.is_output);
        let place = entry.key("output_tensor").place();
        match entry.flag("output_tensor") {
            Some(flag) if flag != port.is_output => self.report(&DIRECTION, place, message, &help),
            None if port.is_output => self.report(&LOOSE, place, message, &help),
            _ => {}
        }
    }

    fn uid_field(
        &mut self,
        entry: At<'_>,
        field: &schema::Field,
        ty: &'static str,
        is_output: bool,
    ) {
        let (name, place) = (&field.name, entry.key("fbs_field").place());
        if Carried::data(self.schemas, self.table, field) != Some(Carried::Data(ty)) {
            let wanted = if ty == "vector_int64" { "[long]" } else { "long" };
            let message = format!("`{name}` is a `{}`, and cannot hold this", field.type_text());
            let help = format!("the schema field must be `{wanted}`");
            return self.disagree(&TYPE_MISMATCH, place, &field.element, message, &help);
        }
        if matches!(Carried::of(self.schemas, self.table, field), Some(Carried::Data(_)))
            && self.table.fields.iter().any(|it| it.attributes.has("cache_uid"))
        {
            let message = format!("the schema does not mark `{name}` as a tensor");
            self.disagree(&SCHEMA_DRIFT, place.clone(), name, message, "annotate it `cache_uid`");
        }
        if direction(self.table, field).is_some_and(|writes| writes != is_output) {
            let [ours, theirs] = if is_output { ["output", "input"] } else { ["input", "output"] };
            let message = format!("`{name}` is an {ours} here, and an {theirs} in the schema");
            self.disagree(&DIRECTION, place, name, message, "correct the one that is wrong");
        }
        if entry.is("work_data_dependent") != field.attributes.has("work_data_dependent") {
            let message =
                format!("only one of config and schema says `work_data_dependent` of `{name}`");
            let place = entry.key("work_data_dependent").place();
            self.disagree(&SCHEMA_DRIFT, place, name, message, "say it in both, or in neither");
        }
    }

    pub(super) fn data_type(&mut self, name: &Name) {
        let Some(types) = self.schemas.resolve(&self.table.namespace, "DataType") else { return };
        let real = types.members.iter().filter(|member| member.name.text != "UNSET");
        self.pick(name, "a `DataType`", real.map(|member| (0, &*member.name)));
    }

    fn test_tensor(&mut self, name: &Name, expected: Option<&Name>) -> TestTensor {
        let test_data = self.at.key("test_data");
        let uid = test_data.key("tensor_uids").get(name);
        if uid.is_none() {
            let (message, place) = (format!("`{name}` has no test UID"), name.at());
            self.report(&NEEDED_KEY, place, message, "add it to `test_data.tensor_uids`");
        }
        let uid = uid.map_or(Uid { value: i64::MIN, place: name.at() }, uid_of);
        let shape = test_data.get("tensor_configs").and_then(|configs| configs.get(name));
        let list = |key| match shape {
            Some(shape) => shape.items(key).filter_map(|item| item.node.as_int()).collect(),
            None => vec![1],
        };
        let (dims, strides): (Vec<i64>, Vec<i64>) = (list("dims"), list("strides"));
        let given = shape.and_then(|shape| shape.text("data_type"));
        given.iter().for_each(|name| self.data_type(name));
        if let (Some(given), Some(expected)) = (&given, expected)
            && given != expected
        {
            let message = format!("the op demands `{expected}` of `{name}`");
            self.report(&BAD_TEST_DATA, given.at(), message, &format!("write `{expected}`"));
        }
        if let Some(shape) = shape {
            if dims.is_empty() || dims.iter().any(|&extent| extent < 1) {
                let place = shape.key("dims").place();
                self.report(&BAD_VALUE, place, "a tensor needs positive dims", "correct them");
            } else if dims.len() != strides.len() || strides.iter().any(|&stride| stride < 0) {
                let message = format!("`{name}` needs {} strides, none negative", dims.len());
                self.report(&BAD_VALUE, shape.key("strides").place(), message, "give one per dim");
            }
        }
        let data_type = given.or(expected.cloned()).unwrap_or_else(|| name.derive("FLOAT"));
        TestTensor { uid, dims, strides, data_type, is_configured: shape.is_some() }
    }

    pub(super) fn arrays(&mut self, tensors: &[Tensor]) -> Vec<TensorArray> {
        let entries: Vec<At> = self.at.items("tensor_array_fields").collect();
        let given = entries.iter().flat_map(|it| it.items("test_uids")).map(|it| uid_of(it).value);
        let mut last = tensors.iter().map(|it| it.test.uid.value).chain(given).max().unwrap_or(0);
        let mut arrays = Vec::new();
        for entry in entries {
            let (name, fbs_field) = (entry.key("name").name(), entry.key("fbs_field").name());
            let field = self.schema_field(&fbs_field);
            let annotated = field.and_then(|field| direction(self.table, field));
            let is_output = entry.flag("output_tensor").or(annotated).unwrap_or(false);
            field.inspect(|field| self.uid_field(entry, field, "vector_int64", is_output));
            let mut test_uids: Vec<Uid> = entry.items("test_uids").map(uid_of).collect();
            if test_uids.is_empty() {
                last = last.saturating_add(2);
                test_uids.extend([last - 1, last].map(|value| Uid { value, place: name.at() }));
            }
            arrays.push(TensorArray {
                constant: Constant {
                    name: entry.key("attr_name").name(),
                    shared: entry.is("shared"),
                },
                access: access(entry, &name),
                required: entry.is("required"),
                data_dependent: entry.is("work_data_dependent"),
                name,
                fbs_field,
                is_output,
                test_uids,
            });
        }
        arrays
    }

    pub(super) fn parameters(&mut self, tensors: &[Tensor]) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for entry in self.at.key("frontend").items("graph_method_params") {
            let name = entry.key("name").name();
            let target = entry.text("tensor_name").unwrap_or_else(|| name.clone());
            let Some(tensor) = self.pick(&target, "an input", side(tensors, false)) else {
                continue;
            };
            let (optional, required) = (entry.is("optional"), tensors[tensor].port.required);
            if optional && required {
                let message = format!("`{name}` may be null, but the node demands `{target}`");
                self.report(&LOOSE, entry.key("optional").place(), message, "remove `optional`");
            }
            parameters.push(Parameter { name, tensor, optional });
        }
        if parameters.is_empty() {
            let ports = tensors.iter().map(|tensor| &tensor.port).enumerate();
            for (tensor, port) in ports.filter(|(_, port)| port.required && !port.is_output) {
                let name = port.name.derive(camel(&port.name));
                parameters.push(Parameter { name, tensor, optional: false });
            }
        }
        parameters
    }

    pub(super) fn returned(&mut self, tensors: &[Tensor]) -> (Returns, Vec<usize>) {
        let frontend = self.at.key("frontend");
        let returns = match frontend.text("graph_return_type").as_deref() {
            Some("array") => Returns::Array,
            Some("tuple") => Returns::Tuple,
            _ => Returns::Single,
        };
        let named = frontend.names("graph_return_outputs");
        let pick = |name| self.pick(name, "an output", side(tensors, true));
        let mut returned: Vec<usize> = named.iter().filter_map(pick).collect();
        if returned.is_empty() {
            returned = (0..tensors.len()).filter(|&it| tensors[it].port.is_output).collect();
            returned.sort_by_key(|&it| tensors[it].port.number);
        }
        if returns == Returns::Single {
            if let Some(extra) = named.get(1) {
                let message = "a `single` method returns only its first output";
                self.report(&LOOSE, extra.at(), message, "write `graph_return_type: array`");
            }
            returned.truncate(1);
        }
        (returns, returned)
    }
}

/// The inputs or outputs, under their frontend and backend names.
pub(super) fn side(tensors: &[Tensor], outputs: bool) -> Vec<(usize, &str)> {
    let mut names = names_of(tensors);
    names.retain(|(index, _)| tensors[*index].port.is_output == outputs);
    names
}

pub(super) fn names_of(tensors: &[Tensor]) -> Vec<(usize, &str)> {
    let frontend = tensors.iter().map(|tensor| &*tensor.port.name).enumerate();
    let backend = tensors.iter().enumerate().filter(|(_, it)| it.name != it.port.name);
    frontend.chain(backend.map(|(index, tensor)| (index, &*tensor.name))).collect()
}

fn uid_of(at: At<'_>) -> Uid {
    Uid { value: at.node.as_int().unwrap_or_default(), place: at.place() }
}

fn getter_of(entry: At<'_>) -> Option<Name> {
    entry.text("frontend_getter").map(|getter| getter.derive(getter.trim_end_matches("()")))
}

/// The frontend tensor that a tensor field stands for, by upstream's three rules.
fn link(entry: At<'_>, ports: &[Port]) -> Option<usize> {
    if let Some(getter) = getter_of(entry) {
        return ports.iter().position(|port| port.getter == getter);
    }
    let name = entry.key("name").name();
    let spelt_out = match name.split_once('_') {
        Some((side @ ("in" | "out"), rest)) => format!("{side}put_{rest}"),
        _ => name.to_string(),
    };
    let named = |name: &str| ports.iter().position(|port| port.name.text == name);
    named(&name).or_else(|| named(&spelt_out))
}
