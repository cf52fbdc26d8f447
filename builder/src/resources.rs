//! What kernels ask of their target: shared memory of their own, and instructions and symbols that it may lack.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::iter::successors;

use crate::llvm::Module;
use crate::{Error, Result, Target};

/// `wavekit_kernels::block::shared!` declares a `static` in this section.
const SHARED_SECTION: &CStr = c".wavekit.shared";

/// Both vendors number it so.
const SHARED_ADDRESS_SPACE: u32 = 3;

/// NVIDIA's limit. It is applied to AMD too, so that what builds for one target builds for all.
const MAX_SHARED_BYTES: u64 = 48 * 1024;

/// In place of an instruction that the target lacks, `wavekit-kernels` calls a function with this before its name.
const LACKS_PREFIX: &str = "__wavekit_lacks_";

/// The functions that NVIDIA's driver supplies.
const PTX_SYSTEM_CALLS: &[&str] = &["vprintf", "malloc", "free", "__assertfail"];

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
    let is_supplied =
        |name: &str| name.starts_with("llvm.") || target == Target::Sm80 && PTX_SYSTEM_CALLS.contains(&name);
    let functions = module.functions().into_iter().filter(|function| !function.is_defined());
    let variables = module.variables().into_iter();
    let undefined =
        variables.filter(|variable| !variable.is_defined() && variable.address_space() != SHARED_ADDRESS_SPACE);
    let undefined = undefined.map(|variable| (variable.name(), variable.users()));
    for (symbol, users) in functions.map(|function| (function.name(), module.callers(&function))).chain(undefined) {
        if let Some(user) = users.into_iter().next().filter(|_| !is_supplied(&symbol)) {
            let kernel = outermost_caller(module, user);
            return Err(match symbol.strip_prefix(LACKS_PREFIX) {
                Some(instruction) => Error::NoInstruction { kernel, instruction: instruction.into(), target },
                None => Error::Undefined { kernel, symbol },
            });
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

/// The name of a kernel that is or reaches `function`. LLVM does not inline the functions between them if they never return.
fn outermost_caller(module: &Module, function: String) -> String {
    let caller =
        |callee: &String| module.callers(&module.function(callee)?).into_iter().find(|caller| caller != callee);
    // The limit ends any recursion.
    successors(Some(function), caller).take(module.functions().len()).last().unwrap_or_default()
}
