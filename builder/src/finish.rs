//! From rustc's unoptimised bitcode to a module that a driver loads.

use crate::llvm::{Context, Function, Machine, Module};
use crate::target::Vendor;
use crate::{Error, Result, Target, ptx, resources, toolchain};

pub(crate) fn image(bitcode: &[u8], target: Target) -> Result<Vec<u8>> {
    let vendor = target.vendor();
    let context = Context::new()?;
    let machine = Machine::new(target)?;
    let mut module = context.parse(bitcode, &machine)?;
    let (support, scope) = match vendor {
        Vendor::Amd => (include_str!("support/amdgpu.ll"), "agent"),
        Vendor::Nvidia => (include_str!("support/nvptx.ll"), "device"),
    };
    for text in [support, &include_str!("support/portable.ll").replace("GPU", scope)] {
        module.link(context.parse(text.as_bytes(), &machine)?)?;
    }

    let definitions = module.definitions();
    if !definitions.iter().any(Function::is_kernel) {
        return Err(Error::NoKernel);
    }
    for function in &definitions {
        for attribute in ["target-cpu", "target-features", "noinline", "cold"] {
            function.remove_attribute(attribute);
        }
        // rustc does not say that a function may hold a barrier or a shuffle. LLVM takes this off those that do not.
        function.add_attribute("convergent", "");
        if function.is_kernel() {
            declare_bounds(&module, function, vendor);
        } else {
            function.make_internal();
        }
    }

    resources::place_shared(&module);
    module.run_passes("globaldce,default<O3>", &machine)?;
    resources::check(&module, target)?;
    if target == Target::Gfx11Generic {
        // Only now, because the optimiser would delete what follows a trap.
        module.rename("llvm.trap", "wavekit_trap");
        module.link(context.parse(include_bytes!("support/gfx11_trap.ll"), &machine)?)?;
        module.run_passes("always-inline", &machine)?;
    }
    let output = module.emit(&machine)?;
    match vendor {
        Vendor::Amd => toolchain::link(&output),
        Vendor::Nvidia => Ok(ptx::truncate_before_stores(&String::from_utf8_lossy(&output)).into()),
    }
}

/// Without bounds, a kernel gets only as many registers as would let 1,024 threads run.
fn declare_bounds(module: &Module, kernel: &Function, vendor: Vendor) {
    // `wavekit_kernels::kernel!` exports them as statics.
    let bound = |what| module.take_constant(&format!("__wavekit_{what}_{}", kernel.name()));
    let (Some(threads), blocks) = (bound("threads"), bound("blocks")) else { return };
    match vendor {
        // Too low a limit on registers would send values to scratch memory, so only the threads set one.
        Vendor::Amd => kernel.add_attribute("amdgpu-flat-work-group-size", &format!("1,{threads}")),
        Vendor::Nvidia => {
            kernel.add_attribute("nvvm.maxntid", &threads.to_string());
            blocks.inspect(|blocks| kernel.add_attribute("nvvm.minctasm", &blocks.to_string()));
        }
    }
}
