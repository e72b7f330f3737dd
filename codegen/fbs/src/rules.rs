//! The rules of FlatBuffers schemas.

rocsmith_base::rules! {
    /// A schema is not valid FlatBuffers syntax.
    SYNTAX = Error "S001";
    /// An included schema does not exist.
    ///
    /// An include is looked for beside the file that names it, and then in the schema folder.
    MISSING_INCLUDE = Error "S002";
    /// A schema uses a type or attribute that neither it nor its includes declare.
    UNDECLARED = Error "S003";
    /// A schema declares a name or an enum number twice.
    REPEATED = Error "S004";
    /// A default value or enum number does not suit its type.
    ///
    /// An enum field with no default takes the member numbered 0, so there must be one.
    /// A field of a struct takes no default.
    BAD_VALUE = Error "S005";
    /// FlatBuffers does not allow this type or name here.
    ///
    /// A struct holds only scalars, enums, structs and fixed arrays; a table holds no fixed array;
    /// a scalar cannot be `required`; and flatc adds `MIN` and `MAX` to every C++ enum, so no
    /// member may have those names.
    NOT_ALLOWED = Error "S006";
    /// The schemas are valid, but planus cannot turn them into Rust.
    NO_RUST = Error "S007";
}
