//! `wavekit-emulator`

use std::fmt::{Debug, Display};
use std::ops::{Add, Range};

use wavekit_emulator::{
    CodeObject, Counters, Error, Fault, FaultKind, Instruction, Kernel, Launch, Machine, Result, Schedule,
};

implement!(Machine: Debug + Default + Send + Sync + Unpin + 'static);
implement!(CodeObject, Kernel, Error, Fault, FaultKind: Clone + Debug + Send + Sync + Unpin + 'static);
implement!(Launch, Schedule, Counters, Instruction: Copy + Debug + Send + Sync + Unpin);
implement!(Schedule, Counters: Default + Eq);
implement!(Counters: Add<Output = Counters>);
implement!(Instruction: Display);
implement!(Error, Fault, FaultKind: std::error::Error);
implement!(FaultKind: Eq);

/// These variants are exhaustive, so a program may build them.
fn errors(fault: Box<Fault>, text: fn() -> String) -> [Error; 9] {
    [
        Error::OutOfMemory { requested: 0usize, available: 0usize },
        Error::OutOfBounds { address: 0u64, bytes: 0usize },
        Error::NotAllocated(0u64),
        Error::InvalidCodeObject(text()),
        Error::UnsupportedTarget(text()),
        Error::UnknownKernel(text()),
        Error::InvalidLaunch { kernel: text(), reason: text() },
        Error::Fault(fault.clone()),
        Error::from(fault),
    ]
}

const FAULT_KINDS: [FaultKind; 12] = [
    FaultKind::Unsupported("an instruction"),
    FaultKind::OutOfBounds { address: 0u64, bytes: 0u32 },
    FaultKind::LdsOutOfBounds { address: 0u32, bytes: 0u32, size: 0u32 },
    FaultKind::ScratchOutOfBounds { address: 0u32, bytes: 0u32, size: 0u32 },
    FaultKind::RegisterOutOfBounds { index: 0u32 },
    FaultKind::MisalignedAtomic { address: 0u64, bytes: 0u32 },
    FaultKind::LdsUnwritten { address: 0u32 },
    FaultKind::LdsRace { address: 0u32, other_wave: Some(0u32) },
    FaultKind::NoProgress,
    FaultKind::InstructionLimit(0u64),
    FaultKind::BadJump { address: 0u64 },
    FaultKind::Trap,
];

#[test]
fn memory() -> Result<(), Error> {
    let machine = Machine::with_capacity(1usize << 20);
    let (address, mut bytes): (u64, _) = (machine.allocate(4usize)?, [0u8; 4]);
    assert!(machine.capacity() == 1usize << 20 && machine.allocated() >= 4usize);
    machine.fill(address, 9u8, 4usize)?;
    machine.write(address, &[1u8])?;
    machine.copy(address, address + 2, 1usize)?;
    machine.read(address, &mut bytes)?;
    assert_eq!(bytes, [1, 9, 1, 9]);
    assert!(matches!(machine.read(address + 1, &mut bytes), Err(Error::OutOfBounds { .. })));
    assert!(matches!(machine.allocate(2 << 20), Err(Error::OutOfMemory { .. })));
    machine.free(address)?;
    assert!(matches!(machine.free(address), Err(Error::NotAllocated(_))));
    Ok(())
}

#[test]
fn code_objects() -> Result<()> {
    let object = CodeObject::load(&crate::fill_kernel())?;
    assert!(str::contains(object.target(), "gfx942"));
    assert_eq!(ExactSizeIterator::len(&object.kernels()), 1);
    assert!(matches!(object.kernel("other"), Err(Error::UnknownKernel(_))));
    assert!(matches!(CodeObject::load(b"not an object"), Err(Error::InvalidCodeObject(_))));

    let kernel: Kernel = object.kernels().next().unwrap();
    assert_eq!((kernel.name(), kernel.arguments().collect::<Vec<Range<usize>>>()), ("fill", vec![0..8, 8..12]));
    let sizes = [kernel.wave_size(), kernel.max_block_size(), kernel.lds_bytes(), kernel.max_lds_bytes()];
    assert_eq!(sizes, [64u32, 256, 0, 65_536]);
    assert_eq!([kernel.scratch_bytes(), kernel.vgprs(), kernel.sgprs()], [0u32, 8, 16]);
    let last: Instruction<'_> = kernel.instructions().last().unwrap();
    let Range::<u64> { start, end } = last.addresses();
    assert_eq!((&*last.to_string(), end - start, last.is_supported()), ("s_endpgm", 4, true));
    Ok(())
}

#[test]
fn launches() -> Result<()> {
    let (machine, kernel) = (Machine::new(), CodeObject::load(&crate::fill_kernel())?.kernel("fill")?);
    let (address, mut last) = (machine.allocate(4 * 64)?, [0; 4]);
    let arguments: [&[u8]; 2] = [&address.to_le_bytes(), &7u32.to_le_bytes()];
    for schedule in [Schedule::Parallel, Schedule::Hostile { seed: 1u64, resident: 2u32 }] {
        let launch = Launch::new([1u32; 3], [64u32, 1, 1]).schedule(schedule);
        let launch = launch.dynamic_lds_bytes(16u32).check_lds(false).instruction_limit(1000u64);
        let counters: Counters = machine.launch(&kernel, &launch, &arguments)?;
        let Counters { waves, vector, scalar, lds, memory, bank_conflicts, .. } = counters;
        assert_eq!([waves, vector, lds, bank_conflicts], [1u64, 2, 0, 0]);
        assert_eq!(counters.instructions(), vector + scalar + lds + memory);
        machine.read(address + 4 * 63, &mut last)?;
        assert_eq!(last, [7, 0, 0, 0]);
    }

    let Err(Error::Fault(fault)) = machine.launch(&kernel, &Launch::new([1; 3], [65, 1, 1]), &arguments) else {
        panic!("a store past the end did not fault");
    };
    let Fault { kind, kernel, address, instruction, block, wave, lane, .. } = *fault;
    let _: (String, u64, String) = (kernel, address, instruction);
    assert!(matches!(kind, FaultKind::OutOfBounds { .. }));
    assert_eq!((block, wave, lane), ([0u32; 3], 1u32, Some(0u32)));
    Ok(())
}
