//! An op's whole files, and where each goes.

use askama::Template;

use super::layout;
use super::spell::{Carrier, JsonKind};
use crate::model::{CEnum, Enum, Op, Returns};
use crate::names::{SDK, c_data_type, camel, pascal};

pub const SHAPE_RULES: &str = "frontend/include/hipdnn_frontend/detail/ShapeRules.hpp";

pub(super) const FRONTEND: &str = "frontend/include/hipdnn_frontend";

/// Which side of an op to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Backend,
    Frontend,
    Full,
}

impl Mode {
    pub fn includes(self, part: Self) -> bool {
        self == part || self == Self::Full
    }
}

/// A generated file.
pub struct Output {
    /// Relative to the root of a hipDNN tree.
    pub path: String,
    pub text: String,
}

macro_rules! templates {
    ($($name:ident $path:literal,)+) => {$(
        #[derive(Template)]
        #[template(path = $path, escape = "none")]
        struct $name<'a> {
            op: &'a Op,
        }
    )+};
}

templates! {
    DescriptorHeader "hipdnn/descriptor.hpp",
    DescriptorSource "hipdnn/descriptor.cpp",
    Packer "hipdnn/packer.hpp",
    Unpacker "hipdnn/unpacker.hpp",
    Json "hipdnn/json.hpp",
    Attributes "hipdnn/attributes.hpp",
    Node "hipdnn/node.hpp",
    Constants "hipdnn/tests/constants.hpp",
    DescriptorTest "hipdnn/tests/descriptor.cpp",
    GraphDescriptorTest "hipdnn/tests/graph_descriptor.cpp",
    FromNodeTest "hipdnn/tests/from_node.cpp",
    LoweringTest "hipdnn/tests/lowering.cpp",
    LiftingTest "hipdnn/tests/lifting.cpp",
    AttributesTest "hipdnn/tests/attributes.cpp",
    NodeTest "hipdnn/tests/node.cpp",
    GraphTest "hipdnn/tests/graph.cpp",
}

#[derive(Template)]
#[template(path = "hipdnn/enum.h", escape = "none")]
pub(super) struct EnumHeader<'a> {
    pub(super) op: &'a Op,
    pub(super) e: &'a Enum,
    pub(super) c: &'a CEnum,
}

pub(super) fn render(template: &impl Template) -> String {
    layout::tidy(&template.render().expect("views only format into a string"))
}

/// Where an op's files go. The paths are upstream's.
impl Op {
    pub(crate) fn descriptor_path(&self, extension: &str) -> String {
        format!("backend/src/descriptors/{}.{extension}", self.class)
    }

    pub(crate) fn node_path(&self) -> String {
        format!("{FRONTEND}/node/{}Node.hpp", self.frontend.file_stem)
    }

    pub(super) fn integration_test(&self, direction: &str) -> String {
        format!("tests/frontend/Integration{}Descriptor{direction}.cpp", self.frontend.node_stem)
    }
}

/// The path of each whole file, and the means to render it.
pub(super) type Planned<'a> = Vec<(String, Box<dyn Fn() -> String + 'a>)>;

pub(super) fn plan(op: &Op, mode: Mode) -> Planned<'_> {
    let mut planned = Planned::new();
    macro_rules! add {
        ($view:expr, $path:expr) => {
            planned.push(($path, Box::new(move || render(&$view))))
        };
    }
    let (name, frontend) = (&op.name, &op.frontend);
    if mode.includes(Mode::Backend) {
        let (stem, tests) = (&frontend.node_stem, "backend/tests/descriptors");
        let json = "flatbuffers_sdk/include/hipdnn_flatbuffers_sdk/utilities/json";
        add!(DescriptorHeader { op }, op.descriptor_path("hpp"));
        add!(DescriptorSource { op }, op.descriptor_path("cpp"));
        add!(Packer { op }, format!("{FRONTEND}/detail/{stem}Packer.hpp"));
        add!(Unpacker { op }, format!("{FRONTEND}/detail/{stem}Unpacker.hpp"));
        add!(Json { op }, format!("{json}/{}.hpp", op.table.name));
        add!(DescriptorTest { op }, format!("{tests}/Test{}.cpp", op.class));
        add!(GraphDescriptorTest { op }, format!("{tests}/TestGraphDescriptor{name}.cpp"));
        add!(FromNodeTest { op }, format!("{tests}/Test{name}OperationFromNode.cpp"));
        add!(LoweringTest { op }, op.integration_test("Lowering"));
        if op.operation_type.is_some() {
            add!(LiftingTest { op }, op.integration_test("Lifting"));
        }
        if op.shared_constants.is_none() {
            add!(
                Constants { op },
                format!("test_sdk/include/hipdnn_test_sdk/constants/{name}Constants.hpp")
            );
        }
        for (_, e) in op.owned_enums() {
            if let Some(c @ CEnum { header: Some(header), .. }) = &e.c {
                add!(EnumHeader { op, e, c }, format!("backend/include/{header}"));
            }
        }
    }
    if mode.includes(Mode::Frontend) {
        let stem = &frontend.file_stem;
        add!(
            Attributes { op },
            format!("{FRONTEND}/attributes/{}.hpp", frontend.attributes_header)
        );
        add!(AttributesTest { op }, format!("frontend/tests/Test{stem}Attributes.cpp"));
        add!(GraphTest { op }, format!("frontend/tests/TestGraph{stem}.cpp"));
        if frontend.generate_node {
            add!(Node { op }, op.node_path());
            add!(NodeTest { op }, format!("frontend/tests/Test{stem}Node.cpp"));
            let rules = include_str!("../../templates/hipdnn/ShapeRules.hpp");
            planned.push((SHAPE_RULES.to_owned(), Box::new(|| rules.to_owned())));
        }
    }
    planned
}

/// The paths of an op's whole files.
pub fn paths(op: &Op, mode: Mode) -> Vec<String> {
    plan(op, mode).into_iter().map(|(path, _)| path).collect()
}

/// An op's whole files, rendered.
pub fn files(op: &Op, mode: Mode) -> Vec<Output> {
    plan(op, mode).into_iter().map(|(path, render)| Output { path, text: render() }).collect()
}
