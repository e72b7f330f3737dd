//! The rules of tuning configs and of the files that tuning writes.

rocsmith_base::rules! {
    /// A tuning config has a name that means nothing in its position.
    ///
    /// Tensile stops at an unknown solution parameter too, but only once it reaches that group.
    UNKNOWN_NAME = Error "T001";
    /// A value in a tuning file has the wrong type, or is not one that its key accepts.
    BAD_VALUE = Error "T002";
    /// A tuning file lacks something that it needs.
    MISSING = Error "T003";
    /// Two settings of a tuning config cannot both hold.
    CONFLICT = Error "T004";
    /// GlobalParameters or a ProblemType has an unknown key.
    ///
    /// Real configs carry stale keys, so this is no error. A misspelt key has no effect, though,
    /// and the setting that was meant keeps its default.
    STRAY_KEY = Warning "T005";
    /// A mapping in a tuning config has the same key twice.
    ///
    /// The last value wins, as it does in Tensile.
    REPEATED_KEY = Warning "T006";
    /// Something that a tuning config asks for is switched off by another setting, or is not run.
    IGNORED = Warning "T007";
    /// A config of dialect 4 uses a name that came with Tensile 5.
    ///
    /// rocsmith reads it, and Tensile 4 would refuse it. The dialect is 4 when
    /// MinimumRequiredVersion starts with 4, or under `--dialect 4`.
    NEWER_NAME = Warning "T008";
    /// No permutation of a group is valid on a target that the config's `ISA` names or, if it names
    /// none, on any target.
    ///
    /// `rocsmith bench plan` shows why each is rejected.
    NO_SOLUTION = Error "T009";
    /// A group has more sizes or permutations than can be listed.
    ///
    /// Split the group, sample it with `--max-solutions`, or search it with the `ductile` backend.
    TOO_MANY = Error "T010";
    /// A custom kernel is for another problem type than the group that names it.
    WRONG_PROBLEM = Error "T011";
    /// A file of results, client parameters or a search's state is damaged.
    ///
    /// A run that was killed while Tensile wrote the file is the usual cause.
    DAMAGED = Error "T012";
    /// A kernel that CustomKernels names has no file.
    ///
    /// The files are looked for in CustomKernels beside the config. `custom_kernels` under `[tuning]`
    /// in rocsmith.toml names another folder for `check`, and `--custom-kernels DIR` for `bench`.
    NO_KERNEL = Error "T013";
    /// Part of a tuning config went unchecked.
    ///
    /// It names no target, asks for kernels that only Tensile can build, or lies in a subfolder. It
    /// is a warning when a group is too large to settle and no permutation that was tried is valid.
    UNCHECKED = Note "T014";
}
