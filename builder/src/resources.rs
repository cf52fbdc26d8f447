//! What kernels ask of their target: shared memory of their own, and instructions that it may lack.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::iter::successors;

use crate::llvm::{Function, Module};
use crate::{Error, Result, Target};

/// `wavekit_kernels::block::shared!` declares a `static` in this section.
const SHARED_SECTION: &CStr = c".wavekit.shared";

/// Both vendors number it so.
const SHARED_ADDRESS_SPACE: u32 = 3;

/// NVIDIA's limit. It is applied to AMD too, so that what builds for one target builds for all.
const MAX_SHARED_BYTES: u64 = 48 * 1024;

/// In place of an instruction that the target lacks, `wavekit-kernels` calls a function with this before its name.
const LACKS_PREFIX: &str = "__wavekit_lacks_";

/// Moves to shared memory what was declared to be there, which rustc cannot do.
pub(crate) fn place_shared(module: &Module) {
    for variable in module.variables() {
        if variable.is_in_section(SHARED_SECTION) {
            variable.relocate(SHARED_ADDRESS_SPACE, c"wavekit_shared");
        }
    }
}

/// Refuses what the target cannot give. The module must be optimised, so that only kernels and live code are left.
pub(crate) fn check(module: &Module, target: Target) -> Result<()> {
    let functions = module.functions();
    for function in &functions {
        if let Some(instruction) = function.name().strip_prefix(LACKS_PREFIX)
            && let Some(kernel) = outermost_caller(module, &functions, function)
        {
            return Err(Error::NoInstruction { kernel, instruction: instruction.into(), target });
        }
    }

    let mut declared = BTreeMap::<_, u64>::new();
    for variable in module.variables().iter().filter(|variable| variable.address_space() == SHARED_ADDRESS_SPACE) {
        variable.users().into_iter().for_each(|kernel| *declared.entry(kernel).or_default() += variable.bytes());
    }
    match declared.into_iter().find(|&(_, bytes)| bytes > MAX_SHARED_BYTES) {
        Some((kernel, bytes)) => Err(Error::SharedMemory { kernel, bytes, limit: MAX_SHARED_BYTES }),
        None => Ok(()),
    }
}

/// The name of a kernel that reaches `function`. LLVM does not inline the functions between them if they never return.
fn outermost_caller(module: &Module, functions: &[Function], function: &Function) -> Option<String> {
    let caller = |callee: &&Function| {
        let name = module.callers(callee).pop_first()?;
        functions.iter().find(|function| function.name() == name)
    };
    // The limit ends any recursion.
    successors(caller(&function), caller).take(functions.len()).last().map(Function::name)
}
