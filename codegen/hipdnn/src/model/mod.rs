//! An operation, with every default applied and every name resolved.

mod queries;

use std::collections::BTreeMap;

use rocsmith_base::lex::Name;
use rocsmith_base::source::Source;
use rocsmith_fbs::Definition;

use crate::expr::Formula;

/// The dims of a list's tensors in the tests of an op whose inputs are all lists.
pub(crate) const ELEMENT_DIMS: [i64; 4] = [2, 3, 4, 5];

/// A hipDNN operation.
#[derive(Clone, Debug)]
pub struct Op {
    pub name: Name,
    pub class: Name,
    pub table: Definition,
    /// The schema's file name, without `.fbs`.
    pub schema_stem: String,
    /// The schema and all that it includes.
    pub schema_files: Vec<Source>,
    /// The enums of the table's fields.
    pub enums: Vec<Definition>,
    pub descriptor_type: Name,
    pub attribute_prefix: Name,
    pub operation_type: Option<Name>,
    pub compute: Option<Constant>,
    pub labels: Labels,
    pub frontend: Frontend,
    pub tensors: Vec<Tensor>,
    pub arrays: Vec<TensorArray>,
    pub fields: Vec<Field>,
    pub helper: Option<Helper>,
    /// The existing constants header, if the op gets none of its own.
    pub shared_constants: Option<Name>,
    pub constant_prefix: Name,
    pub rules: Vec<ModeRule>,
    pub scenarios: Vec<Scenario>,
    pub shapes: Shapes,
    pub work: Option<Work>,
    pub json: JsonLayout,
    /// The parts that the tree has, or will have, of its own.
    pub hand_written: Vec<Part>,
    /// The comment that opens each file, where the project has settled it.
    pub banner: Option<String>,
}

rocsmith_base::words! {
    /// A piece of an op that a person may write in rocsmith's place.
    pub enum Part {
        Descriptor = "descriptor",
        Packer = "packer",
        Unpacker = "unpacker",
        Json = "json",
        Attributes = "attributes",
        Node = "node",
        GraphMethod = "graph_method",
        BackendTests = "backend_tests",
        FrontendTests = "frontend_tests",
        IntegrationTests = "integration_tests",
    }

    /// How JSON spells the members of an enum.
    pub enum EnumSpelling {
        Schema = "schema",
        Lower = "lower",
    }
}

/// How an op is written as JSON.
#[derive(Clone, Debug)]
pub struct JsonLayout {
    /// The group of the fields that are not tensors. `None` is the node itself.
    pub group: Option<String>,
    /// Whether the tensors are under `inputs` and `outputs`.
    pub groups_tensors: bool,
    pub spelling: EnumSpelling,
    /// Exceptions to the spelling, by the schema's names for the enum and the member.
    pub names: BTreeMap<(String, String), String>,
}

/// An enumerator of `hipdnnBackendAttributeName_t`.
#[derive(Clone, Debug)]
pub struct Constant {
    pub name: Name,
    /// Another op declares it.
    pub shared: bool,
}

/// Escaped for use inside a string literal.
#[derive(Clone, Debug)]
pub struct Labels {
    pub error: String,
    pub create: String,
    pub finalize: String,
}

/// An op's names in the frontend, and its Graph method.
#[derive(Clone, Debug)]
pub struct Frontend {
    pub packer: Name,
    pub unpacker: Name,
    pub node_class: Name,
    pub attributes_class: Name,
    /// Names the packer, the unpacker and the integration tests.
    pub node_stem: Name,
    /// Names the node's header and the frontend's tests.
    pub file_stem: Name,
    pub attributes_header: Name,
    pub method: Name,
    pub parameters: Vec<Parameter>,
    pub returns: Returns,
    /// Positions in [`Op::tensors`].
    pub returned: Vec<usize>,
    /// Without `NodeType::`.
    pub node_type: Name,
    pub alias: Option<Name>,
    pub generate_node: bool,
}

rocsmith_base::words! {
    /// How the Graph method returns the outputs.
    pub enum Returns {
        Single = "single",
        Array = "array",
        Tuple = "tuple",
    }
}

/// A parameter of the Graph method.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub tensor: usize,
    pub optional: bool,
}

/// A tensor that an op reads or writes.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub name: Name,
    pub fbs_field: Name,
    pub constant: Name,
    pub required: bool,
    pub data_dependent: bool,
    pub expected_type: Option<Name>,
    pub port: Port,
    pub test: TestTensor,
}

/// A tensor as the frontend knows it.
#[derive(Clone, Debug)]
pub struct Port {
    pub name: Name,
    pub is_output: bool,
    pub enumerator: Name,
    pub number: i64,
    pub required: bool,
    pub getter: Name,
    pub setter: Name,
}

/// A tensor as the generated tests make it.
#[derive(Clone, Debug)]
pub struct TestTensor {
    pub uid: Uid,
    pub dims: Vec<i64>,
    pub strides: Vec<i64>,
    pub data_type: Name,
    /// Whether the config gives the shape, so that a constants header has it.
    pub is_configured: bool,
}

/// A test tensor's UID, and where it is given.
#[derive(Clone, Debug)]
pub struct Uid {
    pub value: i64,
    pub place: rocsmith_base::source::Place,
}

/// A field that holds any number of tensors.
#[derive(Clone, Debug)]
pub struct TensorArray {
    pub name: Name,
    pub fbs_field: Name,
    pub constant: Constant,
    pub access: Access,
    pub required: bool,
    pub is_output: bool,
    pub data_dependent: bool,
    pub test_uids: Vec<Uid>,
}

/// How the attributes class exposes a value.
#[derive(Clone, Debug)]
pub struct Access {
    pub member: Name,
    /// The getter and setter, unless the member is used directly.
    pub methods: Option<(Name, Name)>,
}

/// A scalar, vector or enum of an op.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub fbs_field: Name,
    pub constant: Constant,
    pub access: Access,
    pub label: String,
    pub ty: Type,
    /// Whether it may be absent: null, empty or, for a data type, unset.
    pub optional: bool,
    /// Whether it is an enum or a data type that is `= null` in the schema.
    pub is_nullable_enum: bool,
    /// What the frontend starts with.
    pub default: Option<Value>,
    /// What the schema's table holds until the field is set.
    pub stored_default: Option<Value>,
    /// A value that makes a valid graph, if the config gives one.
    pub graph_value: Option<Value>,
    pub test_value: Option<Value>,
    pub test_constant: Option<Name>,
}

/// The type of a data field.
#[derive(Clone, Debug)]
pub enum Type {
    Vector(Element),
    Text,
    Float,
    Double,
    Int32,
    Int64,
    Bool,
    DataType,
    Enum(Box<Enum>),
}

/// What a vector holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int64,
    Int32,
    Byte,
    Float,
    Double,
}

/// A value of a data field.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Int(i64),
    Float(f64),
    Bool(bool),
    List(Vec<i64>),
    Floats(Vec<f64>),
    Text(String),
    /// A position in [`Enum::members`].
    Member(usize),
    DataType(String),
}

/// One enum in its three spellings: the schema's, the frontend's and the C API's.
#[derive(Clone, Debug)]
pub struct Enum {
    pub sdk: Name,
    pub schema_stem: String,
    pub frontend: Name,
    /// The real members in ascending C value. Without an `enum_def`, only those the config names.
    pub members: Vec<Member>,
    /// Whether the config lists every member.
    pub is_complete: bool,
    /// The default of an enum whose members are not listed.
    pub written_default: Option<Name>,
    /// Whether the frontend's enum starts with `NOT_SET`.
    pub has_sentinel: bool,
    /// The schema's member that `finalize()` refuses.
    pub refused: Option<String>,
    /// Whether this op declares the enum.
    pub is_owned: bool,
    /// Whether the frontend holds it in a `std::optional`.
    pub is_wrapped: bool,
    /// `None` for the legacy type `enum`, which travels as the schema's number.
    pub c: Option<CEnum>,
}

/// An enum as the backend's C API has it.
#[derive(Clone, Debug)]
pub struct CEnum {
    pub name: Name,
    pub header: Option<Name>,
    pub tag: Name,
    pub setter: Name,
    pub getter: Name,
    pub to_backend: Name,
    pub from_backend: Name,
    pub converts_to_optional: bool,
}

/// A member of an enum, in each of its spellings.
#[derive(Clone, Debug)]
pub struct Member {
    /// The C constant, or for a legacy enum the schema's number.
    pub c: Name,
    pub c_value: i64,
    pub sdk: Name,
    pub frontend: Name,
    pub frontend_value: i64,
    /// Escaped for use in a comment.
    pub description: String,
}

/// Hand-written functions that pack and unpack an op's data fields.
#[derive(Clone, Debug)]
pub struct Helper {
    pub pack: Name,
    pub unpack: Name,
    pub header: Name,
    pub label: String,
}

/// Numbers are positions in the op's lists.
#[derive(Clone, Debug)]
pub struct ModeRule {
    pub member: usize,
    pub tensors: Vec<usize>,
    pub scalars: Vec<usize>,
    pub constraints: Vec<Constraint>,
}

/// The limits that a mode puts on one scalar.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub field: usize,
    pub equals: Option<Value>,
    pub minimum: Option<Value>,
    /// A tensor and one of its dimensions.
    pub maximum: Option<(usize, usize)>,
}

/// A test of lowering and lifting in one mode.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: Name,
    pub member: usize,
    pub provided: Vec<usize>,
    pub scalars: Vec<(usize, Value)>,
}

/// How an op's node infers and checks dims.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    /// The input that the outputs follow, unless they name another.
    pub reference: Reference,
    pub outputs: Vec<OutputRule>,
    pub needs_dims: Vec<usize>,
    pub checks: Vec<Formula>,
    /// The config's free text, escaped for use in a comment.
    pub remarks: Vec<String>,
}

/// An input that an output follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    Tensor(usize),
    /// The first tensor of this list.
    List(usize),
}

impl Default for Reference {
    fn default() -> Self {
        Self::Tensor(0)
    }
}

/// How one output gets its dims.
#[derive(Clone, Debug)]
pub struct OutputRule {
    pub tensor: usize,
    /// `None` leaves the dims to the caller.
    pub dims: Option<Formula>,
    /// Whether dims that the caller set must agree with the rule.
    pub is_binding: bool,
    /// The input whose order of strides it takes.
    pub layout: Reference,
}

/// How an op's work is counted, or why it is not.
#[derive(Clone, Debug)]
pub enum Work {
    Flops(Formula),
    /// The reason, escaped for use in a comment.
    Uncounted(String),
}
