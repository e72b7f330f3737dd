//! Finding the HIP runtime.
#![expect(unsafe_code, reason = "loading a library runs its initialisers")]

use std::env;
use std::path::{Path, PathBuf};

use libloading::Library;

/// The bare name comes last, since only development packages install it.
const NAMES: [&str; 4] =
    ["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so"];

/// The first HIP runtime that loads: ROCM_PATH's, then the system's, then that in /opt/rocm.
pub fn open_runtime() -> Option<(PathBuf, Library)> {
    let chosen = env::var_os("ROCM_PATH").map(|rocm| Path::new(&rocm).join("lib"));
    let folders = chosen.into_iter().chain([PathBuf::new(), "/opt/rocm/lib".into()]);
    let mut paths = folders.flat_map(|folder| NAMES.map(|name| folder.join(name)));
    // SAFETY: the HIP runtime's initialisers ask nothing of the process that loads it.
    paths.find_map(|path| unsafe { Library::new(&path) }.ok().map(|library| (path, library)))
}

/// The HIP runtime that `bench` would use. A bare name is one that the system's loader finds.
pub(crate) fn runtime_path() -> Option<PathBuf> {
    let (path, library) = open_runtime()?;
    // Never unloaded: the runtime keeps threads of its own.
    std::mem::forget(library);
    Some(path)
}
