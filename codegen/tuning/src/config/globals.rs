//! GlobalParameters.

use rocsmith_base::yaml::Shape::{self, *};

use crate::setting::settings;

const COUNT: Shape = Range(0, 1 << 30);
const LARGE: Shape = Range(0, i64::MAX);
/// The position in Tensile's list of patterns.
const INIT: Shape = Range(0, 26);

settings! {
    /// Every key of GlobalParameters.
    pub const GLOBALS;
    /// The settings that steer a run. Those that only the client reads are in `client`.
    pub struct Globals { ..client }

    honoured("MinimumRequiredVersion", Text, "0.0.0");
    honoured("ISA", Array(&Array(&Range(0, 15), &[3]), &[]), "[]");
    honoured("ForceRedoBenchmarkProblems", Bool, "true") => force_redo_benchmark_problems: bool;
    honoured("ForceRedoLibraryLogic", Bool, "true") => force_redo_library_logic: bool;
    honoured("GenerateSourcesAndExit", Bool, "false") => generate_sources_and_exit: bool;
    honoured("ExitOnFails", Range(0, 2), "1") => exit_on_fails: u8;
    honoured("CpuThreads", Range(-1, 4096), "-1") => cpu_threads: i32;
    honoured("KeepBuildTmp", Bool, "false") => keep_build_tmp: bool;
    honoured("PrintSolutionRejectionReason", Bool, "false") => print_solution_rejection_reason: bool;
    honoured("Device", Range(0, 1023), "0") => device: u32;
    honoured("MaxLDS", Range(0, 1 << 20), "null") => max_lds: Option<u32>;
    honoured("NumWarmups", COUNT, "0");
    honoured("NumBenchmarks", Range(1, 1000), "1");
    honoured("SyncsPerBenchmark", COUNT, "1");
    honoured("EnqueuesPerSync", COUNT, "1");
    honoured("MaxEnqueuesPerSync", Range(-1, 1 << 30), "-1");
    honoured("MinFlopsPerSync", LARGE, "1");
    honoured("SleepPercent", COUNT, "300");
    honoured("RotatingBufferSize", Range(0, 1 << 20), "0");
    honoured("PerformanceMetric", Word(&["DeviceEfficiency", "CUEfficiency"]), "DeviceEfficiency");
    honoured("NumElementsToValidate", Range(-1, i64::MAX), "128");
    honoured("CEqualD", Bool, "false") => c_equal_d: bool;
    honoured("MaxWorkspaceSize", LARGE, "134217728");
    honoured("DataInitTypeAB", INIT, "3");
    honoured("DataInitTypeA", Range(-1, 26), "-1");
    honoured("DataInitTypeB", Range(-1, 26), "-1");
    honoured("DataInitTypeC", INIT, "3");
    honoured("DataInitTypeE", INIT, "0");
    honoured("DataInitTypeAlpha", INIT, "2");
    honoured("DataInitTypeBeta", INIT, "2");
    honoured("DataInitTypeBias", INIT, "3");
    honoured("DataInitTypeGate", INIT, "3");
    honoured("DataInitTypeScaleA", INIT, "2");
    honoured("DataInitTypeScaleB", INIT, "2");
    honoured("DataInitTypeScaleC", INIT, "2");
    honoured("DataInitTypeScaleD", INIT, "2");
    honoured("DataInitTypeScaleAlphaVec", INIT, "3");
    honoured("DataInitSeed", LARGE, "0");
    honoured("DataInitValueActivationArgs", Array(&Number(f64::MIN, f64::MAX), &[1, 2]), "[2.0, 2.0]");
    honoured("CSVExportWinner", Bool, "false") => csv_export_winner: bool;
    honoured("CSVMergeSameProblemID", Bool, "false");
    honoured("SkipSlowSolutionRatio", Number(0.0, 1.0), "0.0");
    honoured("ParallelGpuExecution", COUNT, "1");
    honoured("NumElementsToValidateWinner", Range(-1, i64::MAX), "null");
    inert("DataInitTypeD", INIT, "0");
    inert("BoundsCheck", Range(0, 4), "0");
    inert("KernelTime", Bool, "false");
    inert("RotatingMode", Range(0, 1), "0");
    inert("LibraryFormat", Word(&["yaml", "msgpack"]), "yaml");
    inert("LogicFormat", Word(&["yaml", "json"]), "yaml");
    inert("UseEffLike", Bool, "true");
    inert("UseUserArgs", Bool, "false");
    inert("AsanBuild", Bool, "null");
    inert("AsmDebug", Bool, "null");
    inert("CheckASMCodeSize", Bool, "null");
    inert("DisableAsmComments", Bool, "null");
    inert("DumpTensors", Bool, "null");
    inert("EnableMarker", Bool, "null");
    inert("ForceRedoLibraryClient", Bool, "null");
    inert("HardwareMonitor", Bool, "null");
    inert("LazyLibraryLoading", Bool, "null");
    inert("LibraryUpdateComment", Bool, "null");
    inert("MergeFiles", Bool, "null");
    inert("PinClocks", Bool, "null");
    inert("PreciseKernelTime", Bool, "null");
    inert("PrintCodeCommands", Bool, "null");
    inert("PrintWinnersOnly", Bool, "null");
    inert("PristineOnGPU", Bool, "null");
    inert("SeparateArchitectures", Bool, "null");
    inert("ShowProgressBar", Bool, "null");
    inert("TimingInstrumentation", Bool, "null");
    inert("ValidationPrintValids", Bool, "null");
    inert("ClientLogLevel", Range(-1, i64::MAX), "null");
    inert("DataInitTypeMXSA", Range(-1, i64::MAX), "null");
    inert("DataInitTypeMXSB", Range(-1, i64::MAX), "null");
    inert("DeviceLDS", Range(-1, i64::MAX), "null");
    inert("IcacheRotateCopies", Range(-1, i64::MAX), "null");
    inert("IcacheRotateSize", Range(-1, i64::MAX), "null");
    inert("MaxFileName", Range(-1, i64::MAX), "null");
    inert("MinKForGSU", Range(-1, i64::MAX), "null");
    inert("MXScaleFormat", Range(-1, i64::MAX), "null");
    inert("NewClient", Range(-1, i64::MAX), "null");
    inert("Platform", Range(-1, i64::MAX), "null");
    inert("PrintLevel", Range(-1, i64::MAX), "null");
    inert("PrintTensorA", Range(-1, i64::MAX), "null");
    inert("PrintTensorB", Range(-1, i64::MAX), "null");
    inert("PrintTensorBias", Range(-1, i64::MAX), "null");
    inert("PrintTensorC", Range(-1, i64::MAX), "null");
    inert("PrintTensorD", Range(-1, i64::MAX), "null");
    inert("PrintTensorRef", Range(-1, i64::MAX), "null");
    inert("PruneSparseMode", Range(-1, i64::MAX), "null");
    inert("SolutionSelectionAlg", Range(-1, i64::MAX), "null");
    inert("ValidationMaxToPrint", Range(-1, i64::MAX), "null");
    inert("GranularityThreshold", Number(0.0, f64::MAX), "null");
    inert("PredictionThreshold", Number(0.0, f64::MAX), "null");
    inert("Architecture", Text, "null");
    inert("ClientExecutionLockPath", Text, "null");
    inert("CMakeBuildType", Text, "null");
    inert("CMakeCXXFlags", Text, "null");
    inert("CodeObjectVersion", Word(&["default", "3", "4", "5", "6", "V3", "V4", "V5", "V6"]), "null");
    inert("LibraryUpdateFile", Text, "null");
    inert("RuntimeLanguage", Word(&["HIP", "OCL"]), "null");
}
