//! An AMD GPU, through a HIP runtime that is loaded at run time, so that building needs no ROCm.

#![allow(unsafe_code, reason = "calls into the HIP runtime")]

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::fmt;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::rc::Rc;

use anyhow::{Context as _, Result, bail, ensure};
use libloading::Library;
use rocsmith_system::hip::open_runtime;
use rocsmith_tuning::source::FLUSH_ENTRY;

use super::device::{Code, Device, Memory, Module};

/// Enough work-groups of the flush kernel for some to reach every compute unit.
const FLUSH_GROUPS_PER_UNIT: u32 = 60;

type Handle = *mut c_void;

/// Declares the calls. Each method turns a status other than 0 into an error that names it.
macro_rules! runtime {
    ($($name:ident($($argument:ident: $type:ty),*);)+) => {
        #[expect(non_snake_case, reason = "HIP's own names")]
        struct Runtime {
            $($name: unsafe extern "C" fn($($type),*) -> c_int,)+
            error_name: unsafe extern "C" fn(c_int) -> *const c_char,
            /// Never unloaded: the runtime keeps threads of its own.
            library: ManuallyDrop<Library>,
            path: PathBuf,
        }

        #[expect(non_snake_case, reason = "HIP's own names")]
        #[allow(clippy::too_many_arguments, reason = "HIP's own signatures")]
        impl Runtime {
            fn bind((path, library): (PathBuf, Library)) -> Result<Self> {
                // SAFETY: the signatures are those of hip_runtime_api.h.
                unsafe {
                    Ok(Self {
                        $($name: *library.get(stringify!($name))?,)+
                        error_name: *library.get("hipGetErrorName")?,
                        library: ManuallyDrop::new(library),
                        path,
                    })
                }
            }

            $(unsafe fn $name(&self, $($argument: $type),*) -> Result<()> {
                // SAFETY: the caller vouches for the arguments.
                self.check(stringify!($name), unsafe { (self.$name)($($argument),*) })
            })+
        }
    };
}

runtime! {
    hipGetDeviceCount(count: *mut c_int);
    hipSetDevice(device: c_int);
    hipDeviceSynchronize();
    hipMalloc(address: *mut Handle, bytes: usize);
    hipFree(address: Handle);
    hipMemset(address: Handle, value: c_int, bytes: usize);
    hipMemcpyHtoD(to: Handle, from: *const u8, bytes: usize);
    hipMemcpyDtoH(to: *mut u8, from: Handle, bytes: usize);
    hipModuleLoadData(module: *mut Handle, image: *const u8);
    hipModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char);
    hipModuleUnload(module: Handle);
    hipModuleLaunchKernel(
        function: Handle, groups_x: c_uint, groups_y: c_uint, groups_z: c_uint,
        threads_x: c_uint, threads_y: c_uint, threads_z: c_uint, lds: c_uint,
        stream: Handle, parameters: *mut Handle, extra: *mut usize
    );
    hipEventCreate(event: *mut Handle);
    hipEventRecord(event: Handle, stream: Handle);
    hipEventSynchronize(event: Handle);
    hipEventElapsedTime(milliseconds: *mut f32, start: Handle, stop: Handle);
    hipEventDestroy(event: Handle);
}

/// There is no GPU to use, as opposed to one that fails.
#[derive(Debug)]
pub struct Absent(String);

impl fmt::Display for Absent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no GPU: {}", self.0)
    }
}

impl std::error::Error for Absent {}

impl Runtime {
    fn load() -> Result<Self> {
        let absent = || Absent("the HIP runtime, libamdhip64, is not installed".to_owned());
        Self::bind(open_runtime().ok_or_else(absent)?)
    }

    fn check(&self, call: &str, status: c_int) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        // SAFETY: it gives a static string for any status.
        let name = unsafe { CStr::from_ptr((self.error_name)(status)) }.to_string_lossy();
        bail!("{call} gave {name}")
    }

    fn identity(&self, device: c_int) -> Result<Identity> {
        // The unversioned symbol keeps the old layout in every release, so the name tells which.
        for (symbol, units_at, target_at) in
            [("hipGetDevicePropertiesR0600", 388, 1160), ("hipGetDeviceProperties", 336, 396)]
        {
            // SAFETY: both take a pointer to the struct, and a device.
            let Ok(get) = (unsafe {
                self.library.get::<unsafe extern "C" fn(*mut u64, c_int) -> c_int>(symbol)
            }) else {
                continue;
            };
            let mut words = [0u64; 512];
            // SAFETY: the buffer is aligned, and over twice the size of either struct.
            self.check(symbol, unsafe { get(words.as_mut_ptr(), device) })?;
            let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            let text = |at: usize| {
                CStr::from_bytes_until_nul(&bytes[at..])
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned()
            };
            let compute_units = u32::from_le_bytes(bytes.as_chunks().0[units_at / 4]).max(1);
            return Ok(Identity { name: text(0), target: text(target_at), compute_units });
        }
        bail!("the HIP runtime has no hipGetDeviceProperties")
    }
}

/// What the runtime says of a GPU.
#[derive(Clone)]
pub struct Identity {
    pub name: String,
    /// Such as `gfx942:sramecc+:xnack-`.
    pub target: String,
    pub compute_units: u32,
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}, {} CUs", self.name, self.target, self.compute_units)
    }
}

/// A GPU as a device.
pub struct Hip {
    pub identity: Identity,
    /// How many GPUs the machine has.
    pub device_count: u32,
    runtime: Rc<Runtime>,
    flush: Option<Rc<dyn Module>>,
    events: [Handle; 2],
}

struct Loaded {
    runtime: Rc<Runtime>,
    handle: Handle,
    /// Those that have been launched.
    functions: RefCell<HashMap<String, Handle>>,
    /// The runtime may read it for as long as the module is loaded.
    image: Vec<u8>,
}

struct Buffer {
    runtime: Rc<Runtime>,
    address: Handle,
    bytes: usize,
}

impl Hip {
    pub fn open(device: u32) -> Result<Self> {
        let runtime = Rc::new(Runtime::load()?);
        let mut count = 0;
        // SAFETY: it writes one integer.
        unsafe { runtime.hipGetDeviceCount(&mut count) }
            .map_err(|error| Absent(format!("{error} in {}", runtime.path.display())))?;
        ensure!(count > 0, Absent(format!("{} finds none", runtime.path.display())));
        let index = c_int::try_from(device).ok().filter(|&index| index < count);
        let index = index.with_context(|| {
            format!("there is no GPU {device}: they run from 0 to {}", count - 1)
        })?;
        let mut events = [null_mut(); 2];
        // SAFETY: the device exists, and each event is written to a handle of ours.
        unsafe {
            runtime.hipSetDevice(index)?;
            for event in events.iter_mut() {
                runtime.hipEventCreate(event)?;
            }
        }
        Ok(Self {
            identity: runtime.identity(index)?,
            device_count: count.unsigned_abs(),
            runtime,
            flush: None,
            events,
        })
    }

    /// The file of the HIP runtime.
    pub fn library(&self) -> &Path {
        &self.runtime.path
    }

    pub(crate) fn load_flush(&mut self, path: &Path) -> Result<()> {
        self.flush = Some(self.load(&Code::read(path, 64)?)?);
        Ok(())
    }
}

impl Loaded {
    fn function(&self, entry: &str) -> Result<Handle> {
        if let Some(&function) = self.functions.borrow().get(entry) {
            return Ok(function);
        }
        let (name, mut function) = (CString::new(entry)?, null_mut());
        // SAFETY: the module is loaded, and the name ends in a zero.
        unsafe { self.runtime.hipModuleGetFunction(&mut function, self.handle, name.as_ptr())? };
        self.functions.borrow_mut().insert(entry.to_owned(), function);
        Ok(function)
    }
}

impl Module for Loaded {
    fn launch(
        &self,
        entry: &str,
        [x, y, z]: [u32; 3],
        threads: u32,
        arguments: &[u8],
    ) -> Result<()> {
        let function = self.function(entry)?;
        let size = arguments.len();
        // HIP_LAUNCH_PARAM_BUFFER_POINTER, _BUFFER_SIZE and _END.
        let mut extra = [1, arguments.as_ptr() as usize, 2, &raw const size as usize, 3];
        let none = null_mut();
        // SAFETY: the runtime copies the arguments before it returns. Their layout was held to the
        // kernel's metadata.
        unsafe {
            self.runtime.hipModuleLaunchKernel(
                function,
                x,
                y,
                z,
                threads,
                1,
                1,
                0,
                none,
                none.cast(),
                extra.as_mut_ptr(),
            )
        }
    }
}

impl Device for Hip {
    fn allocate(&self, bytes: usize, _copy: usize) -> Result<Box<dyn Memory>> {
        let mut address = null_mut();
        // SAFETY: it writes one handle.
        unsafe { self.runtime.hipMalloc(&mut address, bytes.max(1))? };
        Ok(Box::new(Buffer { runtime: self.runtime.clone(), address, bytes }))
    }

    fn load(&self, code: &Code) -> Result<Rc<dyn Module>> {
        let (runtime, image) = (self.runtime.clone(), code.bytes.clone());
        let mut module =
            Loaded { runtime, handle: null_mut(), functions: RefCell::default(), image };
        // SAFETY: the image is a code object, and the module keeps it.
        unsafe { self.runtime.hipModuleLoadData(&mut module.handle, module.image.as_ptr())? };
        Ok(Rc::new(module))
    }

    fn flush_instruction_cache(&self) -> Result<()> {
        let flush = self
            .flush
            .as_ref()
            .with_context(|| format!("the library has no kernel {FLUSH_ENTRY}; build again"))?;
        flush.launch(
            FLUSH_ENTRY,
            [self.identity.compute_units * FLUSH_GROUPS_PER_UNIT, 1, 1],
            64,
            &[],
        )
    }

    fn time(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<Option<f64>> {
        let ([start, stop], mut milliseconds) = (self.events, 0.0);
        // SAFETY: the events are live, and null is the default stream.
        unsafe {
            self.runtime.hipDeviceSynchronize()?;
            self.runtime.hipEventRecord(start, null_mut())?;
            work()?;
            self.runtime.hipEventRecord(stop, null_mut())?;
            self.runtime.hipEventSynchronize(stop)?;
            self.runtime.hipEventElapsedTime(&mut milliseconds, start, stop)?;
        }
        Ok(Some(f64::from(milliseconds) * 1000.0))
    }
}

impl Memory for Buffer {
    fn address(&self) -> u64 {
        self.address as u64
    }

    fn write(&self, bytes: &[u8]) -> Result<()> {
        ensure!(bytes.len() <= self.bytes, "a write overruns its buffer");
        // SAFETY: both sides hold that many bytes.
        unsafe { self.runtime.hipMemcpyHtoD(self.address, bytes.as_ptr(), bytes.len()) }
    }

    fn read(&self, bytes: &mut [u8]) -> Result<()> {
        ensure!(bytes.len() <= self.bytes, "a read overruns its buffer");
        // SAFETY: both sides hold that many bytes.
        unsafe { self.runtime.hipMemcpyDtoH(bytes.as_mut_ptr(), self.address, bytes.len()) }
    }

    fn zero(&self) -> Result<()> {
        // SAFETY: the buffer holds that many bytes.
        unsafe { self.runtime.hipMemset(self.address, 0, self.bytes) }
    }
}

// A release can fail only after the device has, which is reported where it happens.

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the address came from hipMalloc.
        let _ = unsafe { self.runtime.hipFree(self.address) };
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: a handle that is not null came from hipModuleLoadData.
        let _ =
            (!self.handle.is_null()).then(|| unsafe { self.runtime.hipModuleUnload(self.handle) });
    }
}

impl Drop for Hip {
    fn drop(&mut self) {
        // SAFETY: the events came from hipEventCreate.
        let _ = self.events.map(|event| unsafe { self.runtime.hipEventDestroy(event) });
    }
}
