//! The files of a hipDNN tree, and the places in them that take an entry.

use std::fmt;

pub const SCHEMAS: &str = "flatbuffers_sdk/schemas";

pub const GRAPH_SCHEMA: &str = "flatbuffers_sdk/schemas/graph.fbs";

pub const ATTRIBUTE_NAMES: &str = "backend/include/HipdnnBackendAttributeName.h";

pub const DESCRIPTOR_TYPES: &str = "backend/include/HipdnnBackendDescriptorType.h";

pub const OPERATION_TYPES: &str = "backend/include/HipdnnOperationType.h";

pub const NODE_TYPES: &str = "frontend/include/hipdnn_frontend/node/NodeType.hpp";

pub const GRAPH: &str = "frontend/include/hipdnn_frontend/Graph.hpp";

pub const CONVERSIONS: &str = "backend/src/descriptors/DataTypeConversion.cpp";

pub const ACCESSORS: &str = "backend/src/descriptors/DescriptorAttributeUtils.cpp";

pub const TYPES: &str = "frontend/include/hipdnn_frontend/Types.hpp";

pub const WORK_MODEL: &str = "plugin_sdk/include/hipdnn_plugin_sdk/heuristics/EngineFeatures.hpp";

pub const WORK_MODEL_TESTS: &str = "plugin_sdk/tests/heuristics/TestEngineFeatures.cpp";

pub const FACTORY: &str = "backend/src/descriptors/DescriptorFactory.cpp";

pub const UNCOUNTED: Site = Site::List { after: &["NO_COUNTING_CONVENTION"], before: None };

pub const COUNTED: Site = Site::Switch("logicalFlops");

pub const FRONTEND_ENUMS: Site = Site::After(Scope::Namespace("hipdnn_frontend"), "enumclass");

/// A construct of a shared file.
#[derive(Clone, Debug)]
pub enum Site {
    /// The sorted `#include`s that start with this text.
    Includes(&'static str),
    SchemaIncludes,
    Union(&'static str),
    CmakeList {
        command: &'static str,
        target: &'static str,
    },
    Enum(&'static str, Numbering),
    /// The first `switch` in a function of this name.
    Switch(&'static str),
    /// As `Switch`, in a function that some revisions of hipDNN lack.
    OptionalSwitch(&'static str),
    /// The first `switch` in the GoogleTest case of this name.
    TestSwitch(&'static str),
    /// The braced list that follows these pieces of code, which are written without spaces.
    List {
        after: &'static [&'static str],
        before: Option<&'static str>,
    },
    /// Next to the last item of the scope that holds this code, written without spaces.
    After(Scope, &'static str),
    /// The end of this namespace, for a function that is called with no argument. An overload
    /// that needs one is another function.
    Helper(&'static str),
}

/// The part of a file that an entry goes in.
#[derive(Clone, Copy, Debug)]
pub enum Scope {
    File,
    /// By the last part of its name.
    Namespace(&'static str),
    PublicIn(&'static str),
    /// The body of a GoogleTest case.
    Test(&'static str),
}

/// How a new enumerator gets its number. Numbers are ABI, so no gap is ever reused.
#[derive(Clone, Debug)]
pub enum Numbering {
    Next,
    /// The next below a range that is kept for extensions.
    Below(i128),
    /// In the op's own block of 100, which has this title.
    Block(String),
}

/// What becomes of an entry that differs from the wanted one, and is not as rocsmith left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Differing {
    /// It is an error, and `--force` replaces it.
    Refuse,
    /// Other ops may depend on it, so `--force` replaces it only if rocsmith added it.
    Protect,
    /// It serves as well as the wanted one.
    Keep,
}

/// Text to insert, and the key by which it is found again.
pub struct Entry {
    /// The code by which an existing entry is recognised.
    pub key: String,
    pub text: String,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Includes(_) | Self::SchemaIncludes => write!(f, "the includes"),
            Self::Union(name) => write!(f, "the end of `union {name}`"),
            Self::CmakeList { command, target } => write!(f, "`{command}({target} ...)`"),
            Self::Enum(name, Numbering::Next) => write!(f, "the end of the enum `{name}`"),
            Self::Enum(name, Numbering::Below(limit)) => {
                write!(f, "the enum `{name}`, below {limit}")
            }
            Self::Enum(name, Numbering::Block(_)) => {
                write!(f, "a block of 100 in the enum `{name}`")
            }
            Self::Switch(function) | Self::OptionalSwitch(function) => {
                write!(f, "the `switch` in `{function}()`")
            }
            Self::TestSwitch(name) => write!(f, "the `switch` in the test `{name}`"),
            Self::List { after, .. } => write!(f, "the list after `{}`", after.join(" ... ")),
            Self::After(Scope::File, holding) => write!(f, "the tests that start `{holding}`"),
            Self::After(Scope::Namespace(name), _) | Self::Helper(name) => {
                write!(f, "the namespace `{name}`")
            }
            Self::After(Scope::PublicIn(name), _) => write!(f, "the public op methods of `{name}`"),
            Self::After(Scope::Test(name), _) => write!(f, "the test `{name}`"),
        }
    }
}
