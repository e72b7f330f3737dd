//! From a problem's tensors on a device to the launches that compute it, for any kind of kernel.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use rocsmith_emulator::{Cause, Fault};
use rocsmith_reference::gemm::Gemm;
use rocsmith_reference::tensor::{Role, Spec};
use rocsmith_tuning::config::sizes::Size;

use super::device::{Call, Device, Memory};

/// A calling convention: rocsmith's own, or Tensile's.
pub trait Launcher {
    /// The memory that one GEMM needs besides its tensors.
    fn scratch(&self, size: &Size) -> ScratchBytes;

    /// The launches for these GEMMs, in order. There are several GEMMs only if they are grouped.
    fn calls(&self, members: &[Member<'_>], tables: &mut Tables<'_>) -> Result<Vec<Call>>;
}

/// The sizes of a GEMM's scratch memory.
pub struct ScratchBytes {
    pub workspace: u64,
    /// Whether the kernels expect the workspace to be zero.
    pub is_workspace_zeroed: bool,
    /// Counters and flags, which start at zero and which the kernels leave so.
    pub counters: u64,
}

/// A GEMM whose tensors are on the device.
pub struct Member<'a> {
    pub gemm: &'a Gemm,
    pub addresses: BTreeMap<Role, u64>,
    pub workspace: u64,
    pub counters: u64,
}

impl Member<'_> {
    /// Null for a tensor that the problem lacks.
    pub fn address(&self, role: Role) -> u64 {
        self.addresses.get(&role).copied().unwrap_or(0)
    }

    /// A tensor's leading dimension and batch stride, in elements. An absent C has those of D.
    pub fn strides(&self, role: Role) -> [u64; 2] {
        let tensors = &self.gemm.tensors;
        let tensor =
            tensors.get(&role).or_else(|| tensors.get(&Role::D).filter(|_| role == Role::C));
        tensor.map_or([0; 2], |tensor| {
            let Spec { ld, batch_stride, .. } = tensor.spec;
            [ld as u64, batch_stride as u64]
        })
    }
}

/// Small buffers that arguments point to. They last as long as the launches that use them.
pub struct Tables<'a> {
    pub device: &'a dyn Device,
    pub buffers: Vec<Box<dyn Memory>>,
}

impl Tables<'_> {
    /// The address of a copy of the bytes on the device.
    pub fn add(&mut self, bytes: &[u8]) -> Result<u64> {
        let memory = self.device.allocate(bytes.len(), 0)?;
        memory.write(bytes)?;
        let address = memory.address();
        self.buffers.push(memory);
        Ok(address)
    }
}

/// Why rocsmith cannot run a kernel, which says nothing against the kernel.
#[derive(Debug)]
pub struct CannotRun(pub String);

impl CannotRun {
    /// Whether an error is of this kind, or is the emulator's lack of an instruction.
    pub fn explains(error: &anyhow::Error) -> bool {
        let fault = error.downcast_ref::<Fault>();
        error.is::<Self>()
            || fault.is_some_and(|fault| matches!(fault.cause, Cause::Unsupported(_)))
    }

    /// The text of such an error, without the part of a record that showed it.
    pub fn reason(error: &anyhow::Error) -> String {
        match error.root_cause().downcast_ref::<Self>() {
            Some(reason) => reason.to_string(),
            None => format!("{error:#}"),
        }
    }
}

impl fmt::Display for CannotRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CannotRun {}
