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
    for path in folders.flat_map(|folder| NAMES.map(|name| folder.join(name))) {
        // SAFETY: the HIP runtime's initialisers ask nothing of the process that loads it.
        match unsafe { Library::new(&path) } {
            Ok(library) if path.is_absolute() => return Some((path, library)),
            Ok(library) => return Some((mapped_runtime().unwrap_or(path), library)),
            Err(error) if path.is_absolute() && path.exists() => {
                log::warn!("{} does not load: {:#}", path.display(), anyhow::Error::from(error));
            }
            Err(_) => {}
        }
    }
    None
}

/// The file that the system's loader chose for a bare name.
fn mapped_runtime() -> Option<PathBuf> {
    let maps = std::fs::read_to_string("/proc/self/maps").ok()?;
    let line = maps.lines().find(|line| line.contains("libamdhip64"))?;
    Some(line[line.find('/')?..].into())
}

/// The HIP runtime that `bench` would use.
pub(crate) fn runtime_path() -> Option<PathBuf> {
    let (path, library) = open_runtime()?;
    // Never unloaded: the runtime keeps threads of its own.
    std::mem::forget(library);
    Some(path)
}
