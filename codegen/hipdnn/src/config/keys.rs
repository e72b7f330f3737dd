//! Every key of an op config: its Rust type, its shape and its meaning.

use rocsmith_base::lex::Name;
use rocsmith_base::yaml::Shape::{self, Any, Bool, List, Named, Removed, Shorthand, Text, Word};
use rocsmith_base::yaml::{Conventions, Entries, Located, Part, Unused};
use rocsmith_base::{record, words};

use super::identifiers::{ACCESSOR, HEADER, IDENTIFIER, QUALIFIED, WORD};
use crate::attribute::FieldType;
use crate::model::{self, EnumSpelling, Returns};
use crate::rules::REMOVED_KEY;

/// Upstream's defaults are empty strings, so one stands for an absent key.
pub const CONVENTIONS: Conventions =
    Conventions { empty_is_absent: true, max_items: 1024, ..Conventions::PLAIN };

words! {
    /// A rule by which outputs get their dims.
    pub enum Strategy {
        Stub = "stub",
        /// Upstream's generator takes any word, and its configs have both spellings.
        MatchInput = "match_input" | "same_as_input",
        Broadcast = "broadcast",
        Matmul = "matmul",
        Window = "window",
        Reduction = "reduction",
        Custom = "custom",
    }

    /// What becomes of a mode that is left unset.
    pub enum SentinelPolicy {
        Required = "required",
        Optional = "optional",
        None = "none",
    }
}

record! {
    pub struct File as "an op config" => {
        /// The version of this format: 1.
        version: Unused = Shape::INT;
        /// It holds all the other keys.
        operation: Operation = Operation::SHAPE, required;
    }

    pub struct Operation as "the operation" => {
        /// The PascalCase stem of test names, labels and default node names.
        name: Name = IDENTIFIER, required;
        /// The backend class, by convention `<name>OperationDescriptor`.
        class_name: Name = IDENTIFIER, required;
        /// The schema table, by convention `<name>Attributes`.
        fbs_table: Name = IDENTIFIER, required;
        /// The header that flatc writes: `<schema>_generated.h`.
        fbs_generated_header: Name = HEADER, required;
        /// Holds enum_name, the hipdnnBackendDescriptorType_t enumerator.
        descriptor_type: DescriptorType = DescriptorType::SHAPE, required;
        /// The start of each tensor's attribute constant.
        operation_attr_prefix: Name = IDENTIFIER, required;
        /// The hipdnnOperationType_ext_t enumerator; lifting needs it.
        operation_type_enum: Option<Name> = IDENTIFIER;
        /// Whether the op has a compute type.
        has_compute_data_type: bool = Bool, default("true");
        /// The compute type's attribute constant.
        compute_data_type_attr: Located<Option<Name>> = IDENTIFIER;
        /// Another op declares the constant of `compute_data_type_attr`.
        compute_data_type_shared: bool = Bool;
        /// Starts the packer's and unpacker's error contexts.
        error_label: Option<Name> = Text;
        /// Names the op when its descriptor cannot be created.
        packer_operation_label: Option<Name> = Text;
        /// Names the op when its descriptor cannot be finalized.
        packer_finalize_label: Option<Name> = Text;
        /// Accepted for upstream's sake; it has no effect.
        test_params_method_name: Unused = IDENTIFIER;
        /// Accepted for upstream's sake; it has no effect.
        data_fields_section_label: Unused = Text;
        /// Accepted for upstream's sake; it has no effect.
        build_node_attrs_var: Unused = IDENTIFIER;
        /// The frontend's names.
        frontend: FrontendSection = FrontendSection::SHAPE, required;
        /// The tensors, in output order.
        tensor_fields: Located<Vec<TensorField>> = List(&TensorField::SHAPE);
        /// Scalars, vectors, strings and enums.
        data_fields: Vec<DataField> = List(&DataField::SHAPE);
        /// Lists of tensors.
        tensor_array_fields: Vec<TensorArrayField> = List(&TensorArrayField::SHAPE);
        /// DataType fields besides the compute type.
        extra_data_type_fields: Vec<DataTypeField> = List(&DataTypeField::SHAPE);
        /// Hand-written functions for all data fields and the compute type.
        data_fields_helper: Option<FieldsHelper> = FieldsHelper::SHAPE;
        /// The values that the generated tests use.
        test_data: TestData = TestData::SHAPE, required;
        /// What each member of the op's one mode enum allows.
        mode_rules: Located<Vec<ModeRuleEntry>> = List(&ModeRuleEntry::SHAPE);
        /// Lowering and lifting tests, one per mode.
        mode_integration_scenarios: Located<Vec<ScenarioEntry>> = List(&ScenarioEntry::SHAPE);
        /// How the outputs' dims follow from the inputs.
        infer_properties: Option<Inference> = Inference::SHAPE;
        /// What the node checks.
        validation: Option<Validation> = Validation::SHAPE;
        /// Either a FLOP formula, or the reason for having none.
        work_model: Option<Located<WorkModel>> = WorkModel::SHAPE;
        /// How the op is written as JSON.
        json: Option<JsonSection> = JsonSection::SHAPE;
        /// The parts that are the tree's own, which rocsmith registers and never writes.
        hand_written: Vec<model::Part> = List(&model::Part::SHAPE);
    }

    pub struct JsonSection as "the JSON section" => {
        /// The group of the fields that are not tensors, or `none`. Default: parameters.
        group: Option<Name> = WORD;
        /// Whether the tensors are under inputs and outputs.
        group_tensors: bool = Bool, default("true");
        /// How the members of enums are spelt.
        enum_spelling: EnumSpelling = EnumSpelling::SHAPE, default("schema");
        /// Exceptions to `enum_spelling`, as in `ConvMode: { CONVOLUTION: CONVOLUTION }`.
        enum_names: Entries<Entries<Name>> = Named(&Named(&Text));
    }

    pub struct DescriptorType as "the descriptor type" => {
        /// The hipdnnBackendDescriptorType_t enumerator.
        enum_name: Name = IDENTIFIER, required;
    }

    pub struct WorkModel as "the work model" => {
        /// The op's logical work, such as `2 * y.numel * x.dims[-1]`.
        flops: Option<Name> = Text;
        /// Why the op has no formula.
        reason: Option<Name> = Text;
    }

    pub struct FrontendSection as "the frontend section" => {
        /// By convention `create<name>Operation`.
        packer_function: Name = IDENTIFIER, required;
        /// By convention `unpack<name>Operation`.
        unpacker_function: Name = IDENTIFIER, required;
        /// By convention `<name>Node`.
        node_class: Name = IDENTIFIER, required;
        /// By convention `<name>Attributes`.
        attributes_class: Name = IDENTIFIER, required;
        /// The stem of the frontend's files, without Attributes.
        attributes_filename: Option<Name> = IDENTIFIER;
        /// The attributes header's name, without .hpp.
        attributes_include: Option<Name> = IDENTIFIER;
        /// Accepted for upstream's sake; it has no effect.
        unpacker_include: Unused = IDENTIFIER;
        /// The input tensors.
        inputs: Vec<FrontendTensor> = List(&Shorthand(&FrontendTensor::RECORD));
        /// The output tensors.
        outputs: Vec<FrontendTensor> = List(&Shorthand(&FrontendTensor::RECORD));
        /// The Graph member. Default: the name in snake case.
        graph_method_name: Option<Name> = IDENTIFIER;
        /// The parameters of the `Graph` method. Default: the required inputs.
        graph_method_params: Vec<MethodParameter> = List(&Shorthand(&MethodParameter::RECORD));
        /// How it returns outputs.
        graph_return_type: Returns = Returns::SHAPE, default("single");
        /// The outputs that it returns, in order.
        graph_return_outputs: Vec<Name> = List(&WORD);
        /// The NodeType enumerator, such as NodeType::MATMUL.
        node_type_enum: Located<Option<Name>> = QUALIFIED;
        /// The union member, which must be the table.
        node_attributes_union_type: Located<Option<Name>> = IDENTIFIER;
        /// An alias of the attributes class in cuDNN's spelling.
        compatibility_typedef: Option<Name> = IDENTIFIER;
        /// False if the node class is written by hand.
        generate_node: bool = Bool, default("true");
    }

    pub struct FrontendTensor as "a frontend tensor" => {
        /// The tensor's name in the frontend.
        name: Name = IDENTIFIER, required;
        /// Its enumerator. Default: the name in upper case.
        enum_name: Option<Name> = IDENTIFIER;
        /// Its number. Default, or if negative: the previous one plus 1.
        enum_value: Located<Option<i64>> = Shape::INT;
        /// Whether the node demands it.
        required: bool = Bool, default("true");
        /// Default `get_<name>`.
        getter_name: Option<Name> = IDENTIFIER;
        /// Default `set_<name>`.
        setter_name: Option<Name> = IDENTIFIER;
    }

    pub struct MethodParameter as "a parameter" => {
        /// The C++ parameter.
        name: Name = IDENTIFIER, required;
        /// The input that it sets. Default: the name.
        tensor_name: Option<Name> = WORD;
        /// Every parameter is a tensor.
        "type" => ty: Unused = Word(&["std::shared_ptr<TensorAttributes>"]);
        /// Whether the argument may be null.
        optional: Located<bool> = Bool;
    }

    pub struct TensorField as "a tensor field" => {
        /// The tensor's name.
        name: Name = IDENTIFIER, required;
        /// The schema field that holds its UID.
        fbs_field: Name = WORD, required;
        /// The end of its attribute constant, with any _EXT.
        attr_suffix: Name = WORD, required;
        /// False exactly if the schema field is = null.
        required: Located<bool> = Bool, default("true");
        /// Picks the frontend tensor by its getter.
        frontend_getter: Option<Name> = ACCESSOR;
        /// The DataType member that finalize() demands.
        expected_data_type: Option<Name> = IDENTIFIER;
        /// Its values decide how much work the op does.
        work_data_dependent: Located<bool> = Bool;
        /// The op writes it.
        output_tensor: Located<Option<bool>> = Bool;
    }

    pub struct DataField as "a data field" => {
        /// The frontend member.
        name: Name = IDENTIFIER, required;
        /// The schema field.
        fbs_field: Name = WORD, required;
        /// The whole attribute constant.
        attr_name: Name = IDENTIFIER, required;
        /// The field's type.
        "type" => ty: Located<FieldType> = FieldType::SHAPE, required;
        /// A vector or string must not be empty; a number is not = null.
        required: Located<bool> = Bool, default("true");
        /// For a bool or a mode: it may be absent. A field that is `= null` in the schema needs this.
        fbs_optional: Located<bool> = Bool;
        /// Another op declares the attribute constant and the enum.
        shared: bool = Bool;
        /// get_x() for accessors, or x for a public member.
        frontend_getter: Name = ACCESSOR, required;
        /// A literal or Enum::MEMBER. Default: the schema's.
        default_value: Option<Name> = Text;
        /// The schema's enum, fully qualified.
        cpp_enum: Located<Option<Name>> = QUALIFIED;
        /// The frontend's enum. Default: the schema's name for it.
        frontend_type: Option<Name> = IDENTIFIER;
        /// Accepted for upstream's sake; it has no effect.
        frontend_converter: Unused = QUALIFIED;
        /// A mode's type tag.
        backend_type_name: Located<Option<Name>> = IDENTIFIER;
        /// A mode's backend setter.
        backend_setter: Located<Option<Name>> = IDENTIFIER;
        /// A mode's backend getter.
        backend_getter: Located<Option<Name>> = IDENTIFIER;
        /// Converts the frontend's enum to the C enum.
        backend_converter: Located<Option<Name>> = IDENTIFIER;
        /// Converts the C enum to the frontend's.
        frontend_inverse_converter: Located<Option<Name>> = IDENTIFIER;
        /// The C enum's typedef.
        test_c_type: Located<Option<Name>> = IDENTIFIER;
        /// The enum's members.
        enum_def: Option<Located<EnumDef>> = EnumDef::SHAPE;
        /// Whether an unset mode is refused.
        mode_sentinel: Option<Located<SentinelPolicy>> = SentinelPolicy::SHAPE;
        /// Whether backend_converter returns an optional.
        mode_converter_optional: Option<bool> = Bool;
        /// The schema's enum lacks the sentinel.
        frontend_sentinel_only: Located<bool> = Bool;
        /// The member that tests use.
        test_enum_value: Located<Option<Name>> = IDENTIFIER;
        /// The same member as a C constant.
        test_backend_value: Located<Option<Name>> = IDENTIFIER;
        /// A second member for tests.
        test_alt_enum_value: Option<Name> = IDENTIFIER;
        /// A C constant of the enum.
        test_default_value: Option<Name> = IDENTIFIER;
        /// The value in tests of the setters.
        test_value: Option<Part> = Any;
        /// Accepted for upstream's sake; it has no effect.
        test_alt_value: Unused = Any;
        /// Accepted for upstream's sake; it has no effect.
        test_label: Unused = WORD;
        /// Names a vector's test constant.
        test_constant_name: Option<Name> = IDENTIFIER;
        /// Accepted for upstream's sake; it has no effect.
        build_node_check: Unused = Bool;
        /// use `fbs_optional`
        frontend_getter_returns_optional: Unused = Removed(&REMOVED_KEY);
    }

    pub struct EnumDef as "an enum definition" => {
        /// The C header, such as HipdnnPaddingMode.h.
        backend_header: Located<Option<Name>> = HEADER;
        /// The start of each C constant.
        backend_prefix: Located<Option<Name>> = IDENTIFIER;
        /// The enum exists already, but the attribute constant is this op's.
        shared: bool = Bool;
        /// The members.
        values: Located<Vec<EnumValue>> = List(&EnumValue::SHAPE);
    }

    pub struct EnumValue as "an enum member" => {
        /// The end of the C constant.
        name: Name = WORD, required;
        /// Its number in the C enum.
        value: Located<i64> = Shape::INT, required;
        /// It means unset, and is left out of the C enum.
        sentinel: bool = Bool;
        /// Default: the name.
        frontend_name: Option<Name> = IDENTIFIER;
        /// The schema's name for it. Default: the frontend's.
        sdk_name: Option<Name> = WORD;
        /// Its number in the frontend. Default: the value.
        frontend_value: Located<Option<i64>> = Shape::INT;
        /// Its comment.
        description: Option<Name> = Text;
    }

    pub struct TensorArrayField as "a tensor array" => {
        /// The frontend member.
        name: Name = IDENTIFIER, required;
        /// The schema's `[long]` field.
        fbs_field: Name = WORD, required;
        /// The whole attribute constant.
        attr_name: Name = IDENTIFIER, required;
        /// get_x() for accessors, or x for a public member.
        frontend_getter: Name = ACCESSOR, required;
        /// Whether it must hold a tensor.
        required: bool = Bool;
        /// Another op declares the attribute constant.
        shared: bool = Bool;
        /// The UIDs of its test tensors.
        test_uids: Vec<Located<i64>> = List(&Shape::INT);
        /// Accepted for upstream's sake; it has no effect.
        test_label: Unused = WORD;
        /// Its values decide how much work the op does.
        work_data_dependent: Located<bool> = Bool;
        /// The op writes it.
        output_tensor: Option<bool> = Bool;
    }

    pub struct DataTypeField as "a data type field" => {
        /// The frontend member.
        name: Name = IDENTIFIER, required;
        /// The whole attribute constant.
        attr_name: Name = IDENTIFIER, required;
        /// The schema field. Default: the name.
        fbs_field: Option<Name> = WORD;
        /// Another op declares the attribute constant.
        shared: bool = Bool;
        /// Default `get_<name>`().
        frontend_getter: Option<Name> = ACCESSOR;
        /// With this, the field may stay unset.
        sentinel: Option<Name> = Word(&["DataType::NOT_SET"]);
        /// Ends its error context. Default: the name.
        error_label: Option<Name> = Text;
    }

    pub struct FieldsHelper as "the helper" => {
        /// Takes the descriptor, the attributes and the error label.
        pack_function: Name = IDENTIFIER, required;
        /// Takes the descriptor, the attributes and the error label.
        unpack_function: Name = IDENTIFIER, required;
        /// Their header under hipdnn_frontend/detail/, without .hpp.
        include: Name = IDENTIFIER, required;
        /// Names them in a comment.
        label: Option<Name> = Text;
    }

    pub struct TestData as "the test data" => {
        /// A UID for each tensor field.
        tensor_uids: Entries<Located<i64>> = Named(&Shape::INT), required;
        /// The shape of each test tensor.
        tensor_configs: Entries<TensorConfig> = Named(&TensorConfig::SHAPE);
        /// Values of data fields that make a valid graph.
        field_values: Entries<Part> = Named(&Any);
        /// An existing constants header to use, without .hpp.
        constants_include: Option<Name> = IDENTIFIER;
        /// The start of each test constant.
        tensor_const_prefix: Option<Name> = IDENTIFIER;
    }

    pub struct TensorConfig as "a test tensor" => {
        /// Its extents.
        dims: Located<Vec<i64>> = List(&Shape::INT), required;
        /// One stride per dim.
        strides: Located<Vec<i64>> = List(&Shape::INT), required;
        /// A DataType member. Default FLOAT.
        data_type: Option<Name> = IDENTIFIER;
    }

    pub struct ModeRuleEntry as "a mode rule" => {
        /// The member's frontend name.
        mode: Name = WORD, required;
        /// The optional tensors it needs; it forbids the others.
        required_optional_tensors: Vec<Name> = List(&WORD);
        /// The rule-controlled scalars that the packer sends.
        serialized_scalars: Vec<Name> = List(&WORD);
        /// Limits on scalars.
        scalar_constraints: Entries<Located<ScalarConstraint>> = Named(&ScalarConstraint::SHAPE);
    }

    pub struct Maximum as "a maximum" => {
        /// The bounding tensor.
        tensor: Name = WORD, required;
        /// Which of its dims, from 0.
        dimension: Located<i64> = Shape::INT, required;
    }

    pub struct ScalarConstraint as "a constraint" => {
        /// The only value allowed.
        equals: Option<Part> = Shape::FLOAT;
        /// The least value allowed.
        minimum: Option<Part> = Shape::FLOAT;
        /// The greatest value allowed: a tensor's extent.
        maximum: Option<Maximum> = Maximum::SHAPE;
    }

    pub struct ScenarioEntry as "a scenario" => {
        /// The scenario's name.
        name: Name = WORD, required;
        /// The member's frontend name.
        mode: Name = WORD, required;
        /// The optional inputs that the test passes.
        provided_optional_inputs: Vec<Name> = List(&WORD);
        /// The optional inputs that survive lowering.
        expected_optional_inputs: Located<Vec<Name>> = List(&WORD);
        /// The scalars that the test sets.
        scalar_overrides: Entries<Part> = Named(&Any);
        /// The values that scalar fields have after lowering.
        expected_scalar_values: Entries<Part> = Named(&Any);
    }

    pub struct Inference as "the shape rule" => {
        /// The rule for every output.
        strategy: Located<Strategy> = Strategy::SHAPE, default("stub");
        /// The input whose dims and layout count. Default: the first.
        reference_input: Option<Name> = WORD;
        /// For broadcast and matmul: the operands. Default: the inputs in order.
        inputs: Vec<Name> = List(&WORD);
        /// For window: the tensor of weights, as in a convolution.
        filter: Option<Name> = WORD;
        /// For window: the vector of extents, as in pooling.
        window: Located<Option<Name>> = WORD;
        /// For window. Default: the field of this name, if any.
        pre_padding: Located<Option<Name>> = WORD;
        /// For window. Default: the field of this name, if any.
        post_padding: Located<Option<Name>> = WORD;
        /// For window. Default: the field of this name, if any.
        stride: Located<Option<Name>> = WORD;
        /// For window. Default: the field of this name, if any.
        dilation: Located<Option<Name>> = WORD;
        /// For reduction: a list of the axes that shrink to 1.
        axes: Option<Name> = Text;
        /// The input whose dims and order of strides an output takes.
        follows: Entries<Name> = Named(&WORD);
        /// An expression for an output's dims, which overrides the strategy.
        outputs: Entries<Name> = Named(&Text);
        /// Free text, which becomes a comment.
        dimension_formula: Option<Name> = Text;
    }

    pub struct Validation as "the validation section" => {
        /// Tensors that must be set, besides the required ones.
        required_input_tensors: Vec<Name> = List(&WORD);
        /// Tensors whose dims must be set.
        required_input_dims: Vec<Name> = List(&WORD);
        /// Conditions that must hold, such as `x.dims[1] % groups == 0`.
        checks: Vec<Name> = List(&Text);
        /// Free text, which checks nothing.
        custom_checks: Vec<Name> = List(&Text);
        /// use `checks`, as in `checks: ["x.dims[1] == w.dims[1]"]`
        dim_consistency_checks: Unused = Removed(&REMOVED_KEY);
    }
}
