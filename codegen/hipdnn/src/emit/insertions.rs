//! What an op adds to the files that all ops share, and where.
//!
//! `generate` prints this list as fragments, and `integrate` carries it out.

use askama::Template;

use super::files::{Mode, hand_written_paths, paths, render};
use super::layout;
use super::view::{CacheKeyView, EnumView, MethodView, OpView, StoredGraph, WorkView};
use crate::model::{Enum, Op, Part, Returns, Work};
use crate::names::SDK;
use crate::tree::{self, Differing, Entry, FACTORY, GRAPH, Numbering, Scope, Site};

/// Entries to add at one site of a shared file.
pub struct Insertion {
    /// The fragment file that shows it.
    pub fragment: String,
    pub part: Mode,
    pub file: &'static str,
    pub site: Site,
    pub entries: Vec<Entry>,
    /// Files without which it would not compile.
    pub requires: Vec<String>,
    pub differing: Differing,
    /// The C header of the enum that it belongs to.
    pub enum_header: Option<String>,
    /// Whether the op works without it, so that a tree may lack the site.
    pub is_optional: bool,
}

#[derive(Template)]
#[template(
    path = "hipdnn/entries/op.cpp",
    escape = "none",
    blocks = [
        "factory_case", "node_factory_case", "unpacker_case", "unpacker_test", "graph_method",
        "to_json_case", "from_json_case", "flops_case",
    ]
)]
struct OpEntries<'a> {
    op: OpView<'a>,
    method: MethodView<'a>,
}

impl<'a> OpEntries<'a> {
    fn new(op: &'a Op) -> Self {
        Self { op: OpView::new(op), method: MethodView::new(op) }
    }
}

#[derive(Template)]
#[template(path = "hipdnn/entries/work.cpp", escape = "none", blocks = ["overload", "test_case"])]
struct WorkEntries<'a> {
    table: &'a str,
    work: WorkView<'a>,
}

#[derive(Template)]
#[template(
    path = "hipdnn/entries/enum.cpp",
    escape = "none",
    blocks = ["to_sdk", "from_sdk", "setter", "getter", "frontend", "to_backend", "from_backend", "tests"]
)]
struct EnumEntries<'a> {
    e: EnumView<'a>,
    /// Declarations for a header, rather than definitions.
    is_header: bool,
}

#[derive(Template)]
#[template(
    path = "hipdnn/entries/tree_tests.cpp",
    escape = "none",
    blocks = ["graph_helper", "json_case", "cache_key"]
)]
struct TreeTests<'a> {
    name: &'a str,
    table: &'a str,
    graph: StoredGraph<'a>,
    key: CacheKeyView,
}

const GRAPH_HELPERS: &str =
    "test_sdk/include/hipdnn_test_sdk/utilities/FlatbufferGraphTestUtils.hpp";
const JSON_TESTS: &str = "flatbuffers_sdk/tests/utilities/TestJson.cpp";
const CACHE_KEY_TESTS: &str = "flatbuffers_sdk/tests/flatbuffer_utilities/TestGraphContentKey.cpp";
const STRINGS: &str = "backend/src/BackendEnumStringUtils.hpp";
const STRING_TESTS: &str = "backend/tests/TestBackendEnumStringUtils.cpp";
const UNPACKER: &str = "frontend/include/hipdnn_frontend/detail/OperationUnpacker.hpp";
const UNPACKER_TESTS: &str = "frontend/tests/TestOperationUnpacker.cpp";
const JSON: &str = "flatbuffers_sdk/include/hipdnn_flatbuffers_sdk/utilities/json/Graph.hpp";
const NODE_INCLUDES: &str = "<hipdnn_frontend/node/";

struct List<'a> {
    op: &'a Op,
    all: Vec<Insertion>,
    fragment: String,
    part: Mode,
    requires: Vec<String>,
    differing: Differing,
    enum_header: Option<String>,
    is_optional: bool,
}

pub(crate) fn insertions(op: &Op) -> Vec<Insertion> {
    let mut list = List {
        op,
        all: Vec::new(),
        fragment: String::new(),
        part: Mode::Backend,
        requires: Vec::new(),
        differing: Differing::Refuse,
        enum_header: None,
        is_optional: false,
    };
    list.schemas();
    list.c_api();
    list.factories();
    list.json();
    list.work_model();
    list.tree_tests();
    for (field, enumeration) in op.owned_enums() {
        (list.differing, list.enum_header) = (Differing::Protect, enumeration.header_path());
        list.backend_enum(&field.name, enumeration);
        list.frontend_enum(&field.name, enumeration);
    }
    list.enum_header = None;
    list.lifting();
    list.frontend();
    list.all
}

fn entry(key: impl Into<String>, text: impl AsRef<str>) -> Entry {
    Entry { key: key.into(), text: layout::tidy(text.as_ref()) }
}

/// An entry whose text is its key, or for an enumerator its description.
fn plain(key: impl ToString, text: impl ToString) -> Entry {
    Entry { key: key.to_string(), text: text.to_string() }
}

fn name_case(constant: &str) -> Entry {
    entry(constant, format!("    case {constant}:\n        return \"{constant}\";"))
}

impl List<'_> {
    fn begin(&mut self, fragment: impl Into<String>) {
        self.fragment = fragment.into();
    }

    fn add(&mut self, file: &'static str, site: Site, entries: impl IntoIterator<Item = Entry>) {
        self.all.push(Insertion {
            fragment: self.fragment.clone(),
            part: self.part,
            file,
            site,
            entries: entries.into_iter().collect(),
            requires: self.requires.clone(),
            differing: self.differing,
            enum_header: self.enum_header.clone(),
            is_optional: self.is_optional,
        });
    }

    /// The entries that follow register this part. Whoever wrote it may have registered it too.
    fn registers(&mut self, part: Part) {
        let is_theirs = self.op.is_hand_written(part);
        self.differing = if is_theirs { Differing::Keep } else { Differing::Refuse };
    }

    fn include(&mut self, file: &'static str, among: &'static str, header: String) {
        self.add(file, Site::Includes(among), [plain(&header, format!("#include {header}"))]);
    }

    /// Lists the op's sources that lie in the folder of a CMake file.
    fn sources(&mut self, file: &'static str, command: &'static str, target: &'static str) {
        let (mut all, folder) =
            (paths(self.op, Mode::Full), file.trim_end_matches("CMakeLists.txt"));
        let hand_written = hand_written_paths(self.op, Mode::Full).into_iter();
        all.extend(
            hand_written.filter(|(part, _)| *part == Part::Descriptor).map(|(_, path)| path),
        );
        let sources = all
            .iter()
            .filter_map(|path| path.strip_prefix(folder).filter(|source| source.ends_with(".cpp")));
        self.add(
            file,
            Site::CmakeList { command, target },
            sources.map(|source| plain(source, source)),
        );
    }

    fn schemas(&mut self) {
        let (own, table) = (format!("{}.fbs", self.op.schema_stem), &self.op.table.name);
        self.begin("schema_registration");
        self.add(
            tree::GRAPH_SCHEMA,
            Site::SchemaIncludes,
            [plain(&own, format!("include \"{own}\";"))],
        );
        self.add(tree::GRAPH_SCHEMA, Site::Union("NodeAttributes"), [plain(table, table)]);
        let names =
            self.op.schema_files.iter().map(|file| rocsmith_base::files::file_name(file.path()));
        let listed = names.map(|name| format!("schemas/{name}")).map(|path| plain(&path, &path));
        let site = Site::CmakeList { command: "set", target: "_hipdnn_flatbuffers_sdk_schemas" };
        self.add("flatbuffers_sdk/CMakeLists.txt", site, listed);
    }

    fn c_api(&mut self) {
        let (op, name) = (self.op, &self.op.name);
        let constants = op.own_constants();
        self.begin("attribute_enum_block");
        let site = Site::Enum(
            "hipdnnBackendAttributeName_t",
            Numbering::Block(format!("{name} Operation Attributes")),
        );
        let described = constants
            .iter()
            .map(|(constant, subject)| plain(constant, format!("The {subject} of {name}")));
        self.add(tree::ATTRIBUTE_NAMES, site, described);

        self.begin("descriptor_type_enum");
        let site = Site::Enum("hipdnnBackendDescriptorType_t", Numbering::Next);
        self.add(
            tree::DESCRIPTOR_TYPES,
            site,
            [plain(&op.descriptor_type, format!("Describes a {name} operation"))],
        );

        self.begin("operation_type_enum");
        let site = Site::Enum("hipdnnOperationType_ext_t", Numbering::Next);
        let described =
            op.operation_type.iter().map(|constant| plain(constant, format!("{name} operation")));
        self.add(tree::OPERATION_TYPES, site, described);

        self.begin("string_utils_block");
        let site = Site::OptionalSwitch("hipdnnGetOperationTypeString");
        self.add(STRINGS, site, op.operation_type.iter().map(|constant| name_case(constant)));
        let attributes: Vec<&str> = constants.iter().map(|(constant, _)| &constant[..]).collect();
        for (function, test, names) in [
            (
                "hipdnnGetBackendDescriptorTypeName",
                "GetBackendDescriptorTypeName",
                vec![&*op.descriptor_type],
            ),
            ("hipdnnGetAttributeNameString", "GetBackendAttributeName", attributes),
        ] {
            self.begin("string_utils_block");
            self.add(STRINGS, Site::Switch(function), names.iter().map(|name| name_case(name)));
            self.begin("string_utils_tests");
            let expect = |constant: &&str| {
                entry(
                    format!("({constant})"),
                    format!("    EXPECT_STREQ({function}({constant}), \"{constant}\");"),
                )
            };
            self.add(
                STRING_TESTS,
                Site::After(Scope::Test(test), "EXPECT_STREQ"),
                names.iter().map(expect),
            );
        }
    }

    fn factories(&mut self) {
        let (op, text) = (self.op, OpEntries::new(self.op));
        let header = format!("\"{}.hpp\"", op.class);
        self.registers(Part::Descriptor);
        self.begin("factory_case");
        self.include(FACTORY, "\"", header.clone());
        self.add(
            FACTORY,
            Site::Switch("create"),
            [entry(&*op.descriptor_type, render(&text.as_factory_case()))],
        );

        self.begin("node_factory_case");
        self.include("backend/src/descriptors/NodeFactory.hpp", "\"", header);
        let case = entry(&*op.table.name, render(&text.as_node_factory_case()));
        self.add(
            "backend/src/descriptors/NodeFactory.cpp",
            Site::Switch("createOperationFromNode"),
            [case],
        );

        self.begin("cmake_entries");
        self.sources("backend/src/CMakeLists.txt", "add_library", "hipdnn_backend_private");
        self.sources("backend/tests/CMakeLists.txt", "add_executable", "hipdnn_backend_tests");
    }

    fn json(&mut self) {
        let (table, text) = (&*self.op.table.name, OpEntries::new(self.op));
        let folder = "<hipdnn_flatbuffers_sdk/utilities/json/";
        self.registers(Part::Json);
        self.requires = vec![self.op.json_path()];
        self.begin("json_registration");
        self.include(JSON, folder, format!("{folder}{table}.hpp>"));
        let site = Site::List {
            after: &["NLOHMANN_JSON_SERIALIZE_ENUM(NodeAttributes,"],
            before: Some("NONE"),
        };
        self.add(JSON, site, [plain(table, format!("{{NodeAttributes::{table}, \"{table}\"}}"))]);
        self.add(JSON, Site::Switch("to_json"), [entry(table, render(&text.as_to_json_case()))]);
        self.add(JSON, Site::Switch("to"), [entry(table, render(&text.as_from_json_case()))]);
    }

    fn work_model(&mut self) {
        let (op, table) = (self.op, &*self.op.table.name);
        self.requires = vec![tree::WORK_MODEL.to_owned()];
        self.differing = Differing::Refuse;
        self.begin("logical_flops_case");
        match &op.work {
            Some(Work::Uncounted(reason)) => {
                let listed = entry(table, format!("// {reason}\nNodeAttributes::{table}"));
                self.add(tree::WORK_MODEL, tree::UNCOUNTED, [listed]);
            }
            Some(Work::Flops(formula)) => {
                let text = WorkEntries { table, work: WorkView::new(op, formula) };
                self.add(
                    tree::WORK_MODEL,
                    tree::COUNTED,
                    [entry(table, render(&OpEntries::new(op).as_flops_case()))],
                );
                self.begin("node_flops_overload");
                let site = Site::After(Scope::Namespace("detail"), "nodeFlops(constGraph&");
                self.add(
                    tree::WORK_MODEL,
                    site,
                    [entry(format!("::{table}&"), render(&text.as_overload()))],
                );
                self.begin("work_model_test_case");
                let after = &["EveryNodeTypeHasDeclaredWorkOrNoCountingConvention", "cases="];
                let case = entry(format!("{table}T"), render(&text.as_test_case()));
                self.add(tree::WORK_MODEL_TESTS, Site::List { after, before: None }, [case]);
            }
            None => {}
        }
        self.requires.clear();
    }

    /// The tree's tests that want a case for every op. A case that a person wrote is as good.
    fn tree_tests(&mut self) {
        let (name, table) = (&*self.op.name, &*self.op.table.name);
        let (graph, key) = (StoredGraph::new(self.op), CacheKeyView::new(self.op));
        let text = TreeTests { name, table, graph, key };
        (self.differing, self.is_optional) = (Differing::Keep, true);

        self.requires = vec![GRAPH_HELPERS.to_owned(), JSON_TESTS.to_owned()];
        self.begin("json_test_case");
        let helper = entry(format!("createValid{name}Graph("), render(&text.as_graph_helper()));
        self.add(GRAPH_HELPERS, Site::Helper("utilities"), [helper]);
        let case = entry(table, render(&text.as_json_case()));
        self.add(JSON_TESTS, Site::TestSwitch("GraphToJsonAndBack"), [case]);

        self.requires = vec![CACHE_KEY_TESTS.to_owned()];
        self.begin("cache_key_test");
        let test = entry(format!("KeysOnEachFieldOf{name})"), render(&text.as_cache_key()));
        self.add(CACHE_KEY_TESTS, Site::After(Scope::File, "TEST(TestGraphContentKey,"), [test]);
        self.requires.clear();
        self.is_optional = false;
    }

    fn backend_enum(&mut self, field: &str, e: &Enum) {
        let Some(c) = &e.c else { return };
        let header = format!("\"{}\"", c.header.as_deref().unwrap_or_default());
        self.begin(format!("mode_backend_plumbing_{field}"));
        let site = Site::Enum("hipdnnBackendAttributeType_t", Numbering::Below(10_000));
        self.add(
            "backend/include/HipdnnBackendAttributeType.h",
            site,
            [plain(&c.tag, format!("A {} value", c.name))],
        );
        self.add(STRINGS, Site::Switch("hipdnnGetAttributeTypeString"), [name_case(&c.tag)]);
        self.include("backend/include/hipdnn_backend.h", "\"Hipdnn", header.clone());

        let generated = "<hipdnn_flatbuffers_sdk/data_objects/";
        for (is_header, conversions, accessors) in [
            (
                true,
                "backend/src/descriptors/DataTypeConversion.hpp",
                "backend/src/descriptors/DescriptorAttributeUtils.hpp",
            ),
            (false, tree::CONVERSIONS, tree::ACCESSORS),
        ] {
            for file in [conversions, accessors].into_iter().filter(|_| is_header) {
                self.include(file, "\"Hipdnn", header.clone());
                self.include(file, generated, format!("{generated}{}_generated.h>", e.schema_stem));
            }
            let (text, site) = (EnumEntries { e: EnumView::new(e), is_header }, || {
                Site::After(Scope::Namespace("hipdnn_backend"), "")
            });
            let to_sdk = entry(format!("toSdk{}(", e.sdk), render(&text.as_to_sdk()));
            self.add(
                conversions,
                site(),
                [to_sdk, entry(format!("fromSdk{}(", e.sdk), render(&text.as_from_sdk()))],
            );
            let setter = entry(format!("{}(", c.setter), render(&text.as_setter()));
            self.add(
                accessors,
                site(),
                [setter, entry(format!("{}(", c.getter), render(&text.as_getter()))],
            );
        }
    }

    fn frontend_enum(&mut self, field: &str, e: &Enum) {
        let (text, name) = (EnumEntries { e: EnumView::new(e), is_header: true }, &e.frontend);
        self.begin(format!("mode_frontend_plumbing_{field}"));
        let alias = format!("typedef {name} {name}_t; // NOLINT(readability-identifier-naming)");
        let declarations = [
            entry(e.frontend_key(), render(&text.as_frontend())),
            entry(format!("{name}_t"), alias),
        ];
        self.add(tree::TYPES, tree::FRONTEND_ENUMS, declarations);
        let Some(c) = &e.c else { return };
        self.include(
            tree::TYPES,
            "<Hipdnn",
            format!("<{}>", c.header.as_deref().unwrap_or_default()),
        );
        let converters = [
            entry(format!("{}(", c.to_backend), render(&text.as_to_backend())),
            entry(format!("{}(", c.from_backend), render(&text.as_from_backend())),
        ];
        self.add(tree::TYPES, Site::After(Scope::Namespace("hipdnn_frontend"), ""), converters);

        self.begin(format!("mode_frontend_tests_{field}"));
        let tests = render(&text.as_tests());
        let tests =
            tests.split("\nTEST").map(|test| format!("TEST{}", test.trim_start_matches("TEST")));
        let tests = tests.map(|test| entry(test.lines().next().unwrap_or_default(), &test));
        self.add(
            "frontend/tests/TestTypes.cpp",
            Site::After(Scope::File, "TEST(TestTypes,"),
            tests,
        );
    }

    /// Upstream counts these as the backend's, although they need the node class.
    fn lifting(&mut self) {
        let (op, text) = (self.op, OpEntries::new(self.op));
        self.requires = vec![op.node_path()];
        self.registers(Part::Node);
        self.begin("cmake_entries");
        self.sources(
            "tests/frontend/CMakeLists.txt",
            "add_executable",
            "hipdnn_public_frontend_tests",
        );
        let Some(operation_type) = &op.operation_type else { return };
        let header = format!("{NODE_INCLUDES}{}Node.hpp>", op.frontend.file_stem);
        self.begin("operation_unpacker_case");
        self.include(UNPACKER, NODE_INCLUDES, header.clone());
        self.add(
            UNPACKER,
            Site::Switch("createNodeForType"),
            [entry(&**operation_type, render(&text.as_unpacker_case()))],
        );
        self.begin("operation_unpacker_test");
        self.include(UNPACKER_TESTS, NODE_INCLUDES, header);
        let test =
            entry(format!("Creates{})", op.frontend.node_class), render(&text.as_unpacker_test()));
        self.add(UNPACKER_TESTS, Site::After(Scope::File, "TEST(TestCreateNodeForType,"), [test]);
    }

    fn frontend(&mut self) {
        let (op, frontend) = (self.op, &self.op.frontend);
        self.part = Mode::Frontend;
        self.requires.clear();
        self.begin("node_type_enum");
        let site = Site::Enum("NodeType", Numbering::Next);
        self.add(tree::NODE_TYPES, site, [plain(&frontend.node_type, "")]);

        self.requires = vec![op.node_path()];
        self.begin("graph_includes");
        let folder = "<hipdnn_frontend/attributes/";
        self.include(GRAPH, folder, format!("{folder}{}.hpp>", frontend.attributes_header));
        self.include(
            GRAPH,
            NODE_INCLUDES,
            format!("{NODE_INCLUDES}{}Node.hpp>", frontend.file_stem),
        );
        if !op.is_hand_written(Part::GraphMethod) {
            self.differing = Differing::Refuse;
            self.begin("graph_method");
            let text = render(&OpEntries::new(op).as_graph_method());
            let site = Site::After(Scope::PublicIn("Graph"), "_sub_nodes.emplace_back(");
            self.add(GRAPH, site, [entry(format!("{}(", frontend.method), text)]);
        }
        self.begin("frontend_cmake_entries");
        self.sources("frontend/tests/CMakeLists.txt", "add_executable", "hipdnn_frontend_tests");
    }
}
