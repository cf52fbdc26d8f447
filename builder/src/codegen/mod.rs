//! From prepared bitcode to an image that a driver loads. This is where a build spends its time.

mod ptx;
mod waits;

use crate::llvm::{self, Context, Machine};
use crate::target::Vendor;
use crate::{Result, Target, resources, toolchain};

pub(crate) fn image(bitcode: &[u8], target: Target) -> Result<Vec<u8>> {
    let (context, machine) = (Context::new()?, Machine::new(target)?);
    let mut module = context.parse(bitcode, &machine)?;
    module.run_passes("default<O3>", &machine)?;
    resources::check(&module, target)?;
    if target.vendor() == Vendor::Nvidia {
        return Ok(ptx::truncate_before_stores(&String::from_utf8_lossy(&module.emit(&machine)?)).into());
    }

    // These come after the optimiser, which a wait would hinder and which deletes what follows a trap.
    module.link(context.parse(waits::definitions(target).as_bytes(), &machine)?)?;
    waits::insert(&module, target);
    if target == Target::Gfx11Generic {
        module.rename("llvm.trap", "wavekit_trap");
        module.link(context.parse(include_bytes!("gfx11_trap.ll"), &machine)?)?;
    }
    module.run_passes("always-inline,globaldce", &machine)?;
    toolchain::link(&module.emit(&machine)?)
}

/// All that decides what [`image`] makes of given bitcode: the toolchain's LLVM, its options, and this module's own code.
///
/// Comments are left out, so that editing one makes no image stale.
pub(crate) fn recipe(target: Target) -> Result<String> {
    let mends = match target.vendor() {
        Vendor::Amd => concat!(include_str!("waits.rs"), include_str!("gfx11_trap.ll")),
        Vendor::Nvidia => include_str!("ptx.rs"),
    };
    let lines = [include_str!("mod.rs"), mends].into_iter().flat_map(str::lines).map(str::trim);
    let code: String = lines.filter(|line| !line.starts_with("//") && !line.starts_with(';')).collect();
    Ok(format!("{} {:?} {:?} {code}", llvm::settings()?, target.processor(), toolchain::LINKER_FLAGS))
}
