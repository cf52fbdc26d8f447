//! What no AMD kernel may contain.

use wavekit_emulator::{CodeObject, Kernel};

/// The starts of mnemonics that show slow code, and what each shows.
const BANNED: &[(&str, &str)] = &[
    ("flat_", "an access whose address space is unknown"),
    ("scratch_", "an access to scratch memory"),
    ("s_call", "a call"),
    ("s_swappc", "a call"),
];

/// The text of each of a kernel's instructions.
pub fn listing(kernel: &Kernel) -> Vec<String> {
    kernel.instructions().map(|instruction| instruction.to_string()).collect()
}

/// What is wrong with the kernels of a code object: scratch memory, `flat_*` accesses and calls.
pub fn flaws(image: &[u8]) -> Vec<String> {
    let mut flaws = Vec::new();
    for kernel in CodeObject::load(image).unwrap().kernels() {
        let (name, listing) = (kernel.name(), listing(&kernel));
        assert!(!listing.is_empty(), "`{name}` has no code");
        if kernel.scratch_bytes() > 0 {
            flaws.push(format!("`{name}` has {} bytes of scratch memory", kernel.scratch_bytes()));
        }
        for (start, meaning) in BANNED {
            let found = listing.iter().find(|text| text.starts_with(start));
            flaws.extend(found.map(|text| format!("`{name}` has {meaning}: {text}")));
        }
    }
    flaws
}
