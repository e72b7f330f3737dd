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
    /// A mapping in a tuning config or a logic file has the same key twice.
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
    /// A file of results, client parameters or a search's state is damaged, or a log is.
    ///
    /// A run that was killed while the file was written is the usual cause.
    DAMAGED = Error "T012";
    /// A kernel that CustomKernels or a logic file names has no file.
    ///
    /// The files are looked for in CustomKernels beside the config. `custom_kernels` under `[tuning]`
    /// in rocsmith.toml names another folder for `check`, and `--custom-kernels DIR` for `bench`.
    /// For a logic file, the default is Tensile's own folder in the checkout around it.
    NO_KERNEL = Error "T013";
    /// Part of a tuning config or a logic file went unchecked.
    ///
    /// It names no target, asks for kernels that only Tensile can build, or lies in a subfolder. It
    /// is a warning when a group is too large to settle and no permutation that was tried is valid.
    /// A logic file's custom kernels go unchecked when no folder of them is known, and so does a
    /// target that rocsmith does not know.
    UNCHECKED = Note "T014";
    /// A size in a logic file points at no solution.
    ///
    /// The number is a position in the list of solutions, from 0. Tensile does not look at
    /// SolutionIndex, so a solution that is removed by hand shifts all those after it.
    NO_SUCH_SOLUTION = Error "T015";
    /// A solution's SolutionIndex is repeated, or is not its position.
    ///
    /// Sizes point at positions, so one that was written with SolutionIndex in mind gets another
    /// kernel than was meant. `rocsmith bench merge` renumbers the solutions.
    WRONG_INDEX = Warning "T016";
    /// A logic file lists a size twice.
    ///
    /// Tensile matches on M, N, the batch and K, so sizes that differ only in their leading
    /// dimensions are the same size.
    REPEATED_SIZE = Warning "T017";
    /// No size of a logic file points at one of its solutions.
    ///
    /// Its kernel is built and shipped, and the library's table never chooses it. This does not
    /// apply to a library type that has no sizes, such as FreeSize.
    UNUSED_SOLUTION = Note "T018";
    /// Two solutions of a logic file differ only in their index and names.
    DUPLICATE_SOLUTION = Note "T019";
    /// A logic file's problem type disagrees with one of its solutions, or with the file's name.
    ///
    /// Tensile stops at a solution of another problem type. A wrong name is a warning: the library
    /// builds, but merges go by file name.
    OTHER_PROBLEM = Error "T020";
    /// A logic file's target or library type disagrees with its solutions, its name or its folder.
    ///
    /// The file was probably copied from another target's. Tensile goes by the file's header alone.
    /// Solutions from a target of the same family get one note for the whole run.
    OTHER_TARGET = Warning "T021";
    /// A size's winner asserts that M, N or K is a multiple of a number, and it is not.
    ///
    /// The library tests the assertion when it looks the size up, and passes the winner over.
    BROKEN_MULTIPLE = Warning "T022";
    /// Two logic files cannot be merged.
    ///
    /// They have different problem types, or only one has rocsmith's built-in kernels, or only one
    /// has times that no GPU measured.
    CANNOT_MERGE = Error "T023";
    /// A call in a hipBLASLt log is left out of the drafted config.
    ///
    /// The config format, the kernel generator or the target lacks something that the call needs.
    LEFT_OUT = Warning "T024";
}
