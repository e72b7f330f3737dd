//! What can be wrong with an op config, or with the tree that it is added to.

rocsmith_base::rules! {
    /// A name cannot be used in C++.
    ///
    /// It is not an identifier, is a keyword, holds a path, or is one that the generated class
    /// already uses. Names become identifiers and file names as they are.
    BAD_NAME = Error "H001";
    /// The key has been removed from upstream's format.
    REMOVED_KEY = Error "H002";
    /// A key that other settings make necessary is missing.
    ///
    /// Upstream would paste an empty string into the C++.
    NEEDED_KEY = Error "H003";
    /// Two things in one op share a name, constant, number or UID.
    DUPLICATE = Error "H004";
    /// A name refers to no tensor, field or enum member of the op.
    UNKNOWN_NAME = Error "H005";
    /// A value does not suit its field.
    BAD_VALUE = Error "H006";
    /// Two settings contradict each other.
    CONTRADICTION = Error "H007";
    /// The config is loose in a way that leaves the C++ right.
    ///
    /// For example, the frontend demands a tensor that the schema makes optional.
    LOOSE = Warning "H008";
    /// A tensor is missing from `frontend.inputs` and `frontend.outputs`.
    ///
    /// Its accessors and direction are derived from `tensor_fields`. List it to choose them.
    DERIVED_TENSOR = Warning "H009";
    /// The schema lacks the table, field or enum that the config names.
    NOT_IN_SCHEMA = Error "H010";
    /// The table has a field that the config lacks, so its value would be lost.
    ///
    /// `rocsmith hipdnn new CONFIG` adds the entries. It is a warning if upstream's format has
    /// no type for the field, as for a `string`.
    NOT_IN_CONFIG = Error "H011";
    /// A field's type differs between config and schema.
    ///
    /// The backend copies a scalar by its size, so this can compile and still corrupt the value.
    TYPE_MISMATCH = Error "H012";
    /// A field is optional in only one of config and schema.
    ///
    /// `= null` in the schema is `required: false` for a tensor or number, and
    /// `fbs_optional: true` for a bool.
    OPTIONALITY = Error "H013";
    /// An enum's members differ between config and schema.
    ///
    /// Members are matched by name, never by number. `sdk_name` gives the schema's spelling.
    ENUM_MISMATCH = Error "H014";
    /// A tensor is an input in one place and an output in another.
    DIRECTION = Error "H015";
    /// The schema's annotations or defaults differ from the config's.
    SCHEMA_DRIFT = Warning "H016";
    /// The schema does not mark its tensors with `cache_uid`.
    ///
    /// hipDNN then keys its caches on the UIDs that a caller happened to choose, and its
    /// heuristics take the tensors for numbers. The tree's tests demand the annotation.
    /// `hipdnn new` also reports each field that is named like a tensor and drafted as a number.
    NO_CACHE_UID = Warning "H017";
    /// hipDNN's scripts refuse the schema.
    ///
    /// A tensor `scale_tensor_uid` is published as `scale`, so no number or vector may have that
    /// name. `work_data_dependent` may stand only beside `cache_uid`.
    REFUSED_SCHEMA = Error "H018";
    /// A string or a vector of an op's table has a default.
    ///
    /// flatc 2.0.8 makes no C++ of such a schema, though rocsmith makes Rust of it.
    NO_CPP_DEFAULT = Warning "H019";
    /// Two ops declare the same constant, class, function or file.
    ///
    /// One op owns a constant or an enum, and the others say `shared: true`.
    COLLISION = Error "H020";
    /// Two ops use the same test UID.
    ///
    /// A test that joins both ops in a graph would take two tensors for one. By convention each op
    /// has a block of 100.
    UID_COLLISION = Warning "H021";
    /// The mode rules or scenarios are incomplete or inconsistent.
    BAD_MODE_RULE = Error "H030";
    /// An expression is malformed, or its types do not fit.
    BAD_EXPRESSION = Error "H031";
    /// Free text stands where a checked rule could.
    UNCHECKED = Warning "H032";
    /// The test data breaks the op's own rules, so the generated tests would fail.
    BAD_TEST_DATA = Error "H033";
    /// A file would be overwritten that rocsmith did not write, or that was edited since.
    ///
    /// Move the edit into the config, name the part in its `hand_written`, or pass `--force` to
    /// lose it.
    NOT_OURS = Error "H040";
    /// The hipDNN tree lacks a construct that the op must be added to.
    MISSING_ANCHOR = Error "H041";
    /// The hipDNN tree already has this entry, and it differs.
    ///
    /// Positions, numbers and C names are ABI, so after `integrate` an op's table and enums may only
    /// grow. Until the op is released, `--force` changes what rocsmith wrote for it. It never changes
    /// what a person wrote, or an enum that another op uses.
    DIFFERING_ENTRY = Error "H042";
    /// A config cannot be derived from the schema.
    ///
    /// hipDNN's descriptors carry tensors and lists of them; `int`, `long`, `float`, `double` and
    /// vectors of them; `bool`, `string`, `[ubyte]` and enums. An op that needs another type is
    /// written by hand. An op needs an input and an output, and only a `long` or a `[long]` can be
    /// marked as a tensor.
    CANNOT_DERIVE = Error "H050";
    /// A config was neither checked nor generated, because `exclude` in rocsmith.toml names it.
    EXCLUDED = Note "H060";
}
