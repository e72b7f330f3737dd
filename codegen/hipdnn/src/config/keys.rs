//! Every key of an op config: its shape, whether it is required (`!!`), and what it means.

use super::form::Form::*;
use super::form::{Form, Key};

macro_rules! record {
    ($what:literal { $($name:literal $(! $required:tt)? : $form:expr, $doc:expr;)* }) => {
        Record($what, &[$(Key {
            name: $name,
            form: $form,
            required: record!(@required $($required)?),
            doc: $doc,
        }),*])
    };
    (@required) => { false };
    (@required $required:tt) => { true };
}

const NO_EFFECT: &str = "Accepted for upstream's sake; it has no effect.";
const NAMES: Form = List(&Word);
pub const STRATEGIES: &[&str] =
    &["stub", "match_input", "broadcast", "matmul", "window", "reduction", "custom"];

/// Upstream's generator takes any word, and its configs also spell `match_input` this way.
pub const MATCH_INPUT_ALIAS: &str = "same_as_input";
const WRITTEN_STRATEGIES: [&str; STRATEGIES.len() + 1] = {
    let mut all = [MATCH_INPUT_ALIAS; STRATEGIES.len() + 1];
    all.split_at_mut(STRATEGIES.len()).0.copy_from_slice(STRATEGIES);
    all
};

pub const CONFIG: Form = record!("an op config" {
    "version": Int, "The version of this format: 1.";
    "operation"!!: OPERATION, "It holds all the other keys.";
});

const OPERATION: Form = record!("the operation" {
    "name"!!: Identifier, "The PascalCase stem of test names, labels and default node names.";
    "class_name"!!: Identifier, "The backend class, by convention <name>OperationDescriptor.";
    "fbs_table"!!: Identifier, "The schema table, by convention <name>Attributes.";
    "fbs_generated_header"!!: Header, "The header that flatc writes: <schema>_generated.h.";
    "descriptor_type"!!: record!("the descriptor type" {
        "enum_name"!!: Identifier, "The hipdnnBackendDescriptorType_t enumerator.";
    }), "Holds enum_name, the hipdnnBackendDescriptorType_t enumerator.";
    "operation_attr_prefix"!!: Identifier, "The start of each tensor's attribute constant.";
    "operation_type_enum": Identifier, "The hipdnnOperationType_ext_t enumerator; lifting needs it.";
    "has_compute_data_type": Bool, "Whether the op has a compute type. Default true.";
    "compute_data_type_attr": Identifier, "The compute type's attribute constant.";
    "compute_data_type_shared": Bool, "Another op declares that constant.";
    "error_label": Text, "Starts the packer's and unpacker's error contexts.";
    "packer_operation_label": Text, "Names the op when its descriptor cannot be created.";
    "packer_finalize_label": Text, "Names the op when its descriptor cannot be finalized.";
    "test_params_method_name": Identifier, NO_EFFECT;
    "data_fields_section_label": Text, NO_EFFECT;
    "build_node_attrs_var": Identifier, NO_EFFECT;
    "frontend"!!: FRONTEND, "The frontend's names.";
    "tensor_fields"!!: List(&TENSOR), "The tensors, in output order.";
    "data_fields": List(&DATA_FIELD), "Scalars, vectors and enums.";
    "tensor_array_fields": List(&TENSOR_ARRAY), "Lists of tensors.";
    "extra_data_type_fields": List(&DATA_TYPE_FIELD), "DataType fields besides the compute type.";
    "data_fields_helper": HELPER, "Hand-written functions for all data fields and the compute type.";
    "test_data"!!: TEST_DATA, "The values that the generated tests use.";
    "mode_rules": List(&MODE_RULE), "What each member of the op's one mode enum allows.";
    "mode_integration_scenarios": List(&SCENARIO), "Lowering and lifting tests, one per mode.";
    "infer_properties": INFERENCE, "How the outputs' dims follow from the inputs.";
    "validation": VALIDATION, "What the node checks.";
    "work_model": record!("the work model" {
        "flops": Text, "The op's logical work, such as 2 * y.numel * x.dims[-1].";
        "reason": Text, "Why the op has no formula.";
    }), "Either a FLOP formula, or the reason for having none.";
});

const FRONTEND: Form = record!("the frontend section" {
    "packer_function"!!: Identifier, "By convention create<name>Operation.";
    "unpacker_function"!!: Identifier, "By convention unpack<name>Operation.";
    "node_class"!!: Identifier, "By convention <name>Node.";
    "attributes_class"!!: Identifier, "By convention <name>Attributes.";
    "attributes_filename": Identifier, "The stem of the frontend's files, without Attributes.";
    "attributes_include": Identifier, "The attributes header's name, without .hpp.";
    "unpacker_include": Identifier, NO_EFFECT;
    "inputs": List(&NameOr(&PORT)), "The input tensors.";
    "outputs": List(&NameOr(&PORT)), "The output tensors.";
    "graph_method_name": Identifier, "The Graph member. Default: the name in snake case.";
    "graph_method_params": List(&NameOr(&PARAMETER)), "Its parameters. Default: the required inputs.";
    "graph_return_type": Choice(&["single", "array", "tuple"]), "How it returns outputs.";
    "graph_return_outputs": NAMES, "The outputs that it returns, in order.";
    "node_type_enum": Qualified, "The NodeType enumerator, such as NodeType::MATMUL.";
    "node_attributes_union_type": Identifier, "The union member, which must be the table.";
    "compatibility_typedef": Identifier, "An alias of the attributes class in cuDNN's spelling.";
    "generate_node": Bool, "False if the node class is written by hand.";
});

const PORT: Form = record!("a frontend tensor" {
    "name"!!: Identifier, "The tensor's name in the frontend.";
    "enum_name": Identifier, "Its enumerator. Default: the name in upper case.";
    "enum_value": Int, "Its number. Default, or if negative: the previous one plus 1.";
    "required": Bool, "Whether the node demands it. Default true.";
    "getter_name": Identifier, "Default get_<name>.";
    "setter_name": Identifier, "Default set_<name>.";
});

const PARAMETER: Form = record!("a parameter" {
    "name"!!: Identifier, "The C++ parameter.";
    "tensor_name": Word, "The input that it sets. Default: the name.";
    "type": Choice(&["std::shared_ptr<TensorAttributes>"]), "Every parameter is a tensor.";
    "optional": Bool, "Whether the argument may be null.";
});

const TENSOR: Form = record!("a tensor field" {
    "name"!!: Identifier, "The tensor's name.";
    "fbs_field"!!: Word, "The schema field that holds its UID.";
    "attr_suffix"!!: Word, "The end of its attribute constant, with any _EXT.";
    "required": Bool, "False exactly if the schema field is = null. Default true.";
    "frontend_getter": Accessor, "Picks the frontend tensor by its getter.";
    "expected_data_type": Identifier, "The DataType member that finalize() demands.";
    "work_data_dependent": Bool, "Its values decide how much work the op does.";
    "output_tensor": Bool, "The op writes it.";
});

const DATA_FIELD: Form = record!("a data field" {
    "name"!!: Identifier, "The frontend member.";
    "fbs_field"!!: Word, "The schema field.";
    "attr_name"!!: Identifier, "The whole attribute constant.";
    "type"!!: Choice(&[
        "vector_int64", "scalar_float", "scalar_int32", "scalar_int64", "bool", "mode", "enum",
    ]), "The field's type.";
    "required": Bool, "A vector must not be empty; a number is not = null. Default true.";
    "fbs_optional": Bool, "A bool is = null; a mode's frontend member is an optional.";
    "shared": Bool, "Another op declares the attribute constant and the enum.";
    "frontend_getter"!!: Accessor, "get_x() for accessors, or x for a public member.";
    "default_value": Text, "A literal or Enum::MEMBER. Default: the schema's.";
    "cpp_enum": Qualified, "The schema's enum, fully qualified.";
    "frontend_type": Identifier, "The frontend's enum. Default: the schema's name for it.";
    "frontend_converter": Qualified, NO_EFFECT;
    "backend_type_name": Identifier, "A mode's type tag.";
    "backend_setter": Identifier, "A mode's backend setter.";
    "backend_getter": Identifier, "A mode's backend getter.";
    "backend_converter": Identifier, "Converts the frontend's enum to the C enum.";
    "frontend_inverse_converter": Identifier, "Converts the C enum to the frontend's.";
    "test_c_type": Identifier, "The C enum's typedef.";
    "enum_def": ENUM, "The enum's members.";
    "mode_sentinel": Choice(&["required", "optional", "none"]), "Whether an unset mode is refused.";
    "mode_converter_optional": Bool, "Whether backend_converter returns an optional.";
    "frontend_sentinel_only": Bool, "The schema's enum lacks the sentinel.";
    "test_enum_value": Identifier, "The member that tests use.";
    "test_backend_value": Identifier, "The same member as a C constant.";
    "test_alt_enum_value": Identifier, "A second member for tests.";
    "test_default_value": Identifier, "A C constant of the enum.";
    "test_value": Value, "The value in tests of the setters.";
    "test_alt_value": Value, NO_EFFECT;
    "test_label": Word, NO_EFFECT;
    "test_constant_name": Identifier, "Names a vector's test constant.";
    "build_node_check": Bool, NO_EFFECT;
    "frontend_getter_returns_optional": Removed, "use `fbs_optional`";
});

const ENUM: Form = record!("an enum definition" {
    "backend_header": Header, "The C header, such as HipdnnPaddingMode.h.";
    "backend_prefix": Identifier, "The start of each C constant.";
    "shared": Bool, "The enum exists already, but the attribute constant is this op's.";
    "values": List(&record!("an enum member" {
        "name"!!: Word, "The end of the C constant.";
        "value"!!: Int, "Its number in the C enum.";
        "sentinel": Bool, "It means unset, and is left out of the C enum.";
        "frontend_name": Identifier, "Default: the name.";
        "sdk_name": Word, "The schema's name for it. Default: the frontend's.";
        "frontend_value": Int, "Its number in the frontend. Default: the value.";
        "description": Text, "Its comment.";
    })), "The members.";
});

const TENSOR_ARRAY: Form = record!("a tensor array" {
    "name"!!: Identifier, "The frontend member.";
    "fbs_field"!!: Word, "The schema's [long] field.";
    "attr_name"!!: Identifier, "The whole attribute constant.";
    "frontend_getter"!!: Accessor, "get_x() for accessors, or x for a public member.";
    "required": Bool, "Whether it must hold a tensor. Default false.";
    "shared": Bool, "Another op declares the attribute constant.";
    "test_uids": List(&Int), "The UIDs of its test tensors.";
    "test_label": Word, NO_EFFECT;
    "work_data_dependent": Bool, "Its values decide how much work the op does.";
    "output_tensor": Bool, "The op writes it.";
});

const DATA_TYPE_FIELD: Form = record!("a data type field" {
    "name"!!: Identifier, "The frontend member.";
    "attr_name"!!: Identifier, "The whole attribute constant.";
    "fbs_field": Word, "The schema field. Default: the name.";
    "shared": Bool, "Another op declares the attribute constant.";
    "frontend_getter": Accessor, "Default get_<name>().";
    "sentinel": Choice(&["DataType::NOT_SET"]), "With this, the field may stay unset.";
    "error_label": Text, "Ends its error context. Default: the name.";
});

const HELPER: Form = record!("the helper" {
    "pack_function"!!: Identifier, "Takes the descriptor, the attributes and the error label.";
    "unpack_function"!!: Identifier, "Takes the descriptor, the attributes and the error label.";
    "include"!!: Identifier, "Their header under hipdnn_frontend/detail/, without .hpp.";
    "label": Text, "Names them in a comment.";
});

const TEST_DATA: Form = record!("the test data" {
    "tensor_uids"!!: Named(&Int), "A UID for each tensor field.";
    "tensor_configs": Named(&record!("a test tensor" {
        "dims"!!: List(&Int), "Its extents.";
        "strides"!!: List(&Int), "One stride per dim.";
        "data_type": Identifier, "A DataType member. Default FLOAT.";
    })), "The shape of each test tensor.";
    "field_values": Named(&Value), "Values of data fields that make a valid graph.";
    "constants_include": Identifier, "An existing constants header to use, without .hpp.";
    "tensor_const_prefix": Identifier, "The start of each test constant.";
});

const MODE_RULE: Form = record!("a mode rule" {
    "mode"!!: Word, "The member's frontend name.";
    "required_optional_tensors": NAMES, "The optional tensors it needs; it forbids the others.";
    "serialized_scalars": NAMES, "The rule-controlled scalars that the packer sends.";
    "scalar_constraints": Named(&record!("a constraint" {
        "equals": Number, "The only value allowed.";
        "minimum": Number, "The least value allowed.";
        "maximum": record!("a maximum" {
            "tensor"!!: Word, "The bounding tensor.";
            "dimension"!!: Int, "Which of its dims, from 0.";
        }), "The greatest value allowed: a tensor's extent.";
    })), "Limits on scalars.";
});

const SCENARIO: Form = record!("a scenario" {
    "name"!!: Word, "The scenario's name.";
    "mode"!!: Word, "The member's frontend name.";
    "provided_optional_inputs": NAMES, "The optional inputs that the test passes.";
    "expected_optional_inputs": NAMES, "Those that survive lowering.";
    "scalar_overrides": Named(&Value), "The scalars that the test sets.";
    "expected_scalar_values": Named(&Value), "Their values after lowering.";
});

const INFERENCE: Form = record!("the shape rule" {
    "strategy": Choice(&WRITTEN_STRATEGIES), "The rule for every output. Default stub.";
    "reference_input": Word, "The input whose dims and layout count. Default: the first.";
    "inputs": NAMES, "For broadcast and matmul: the operands. Default: the inputs in order.";
    "filter": Word, "For window: the tensor of weights, as in a convolution.";
    "window": Word, "For window: the vector of extents, as in pooling.";
    "pre_padding": Word, "For window. Default: the field of this name, if any.";
    "post_padding": Word, "For window. Default: the field of this name, if any.";
    "stride": Word, "For window. Default: the field of this name, if any.";
    "dilation": Word, "For window. Default: the field of this name, if any.";
    "axes": Text, "For reduction: a list of the axes that shrink to 1.";
    "outputs": Named(&Text), "An expression for an output's dims, which overrides the strategy.";
    "dimension_formula": Text, "Free text, which becomes a comment.";
});

const VALIDATION: Form = record!("the validation section" {
    "required_input_tensors": NAMES, "Tensors that must be set, besides the required ones.";
    "required_input_dims": NAMES, "Tensors whose dims must be set.";
    "checks": List(&Text), "Conditions that must hold, such as x.dims[1] % groups == 0.";
    "custom_checks": List(&Text), "Free text, which checks nothing.";
    "dim_consistency_checks": Removed, "use `checks`, as in `checks: [\"x.dims[1] == w.dims[1]\"]`";
});
