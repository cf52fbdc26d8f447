// Written by `cargo xtask kernels`.
&[
    Bundle { module: "compact", frame: include_bytes!("ptx/compact.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 495999, stamp: "00359bd98684b91e33eb8c63e2e4eba4" },
    ] },
    Bundle { module: "compact", frame: include_bytes!("cubin/compact.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 273376, stamp: "00359bd98684b91e33eb8c63e2e4eba4 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 267856, stamp: "00359bd98684b91e33eb8c63e2e4eba4 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "compact-rows", frame: include_bytes!("ptx/compact-rows.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 892821, stamp: "9fa5ce10251366028f8346b040a44e77" },
    ] },
    Bundle { module: "compact-rows", frame: include_bytes!("cubin/compact-rows.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 512992, stamp: "9fa5ce10251366028f8346b040a44e77 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 534608, stamp: "9fa5ce10251366028f8346b040a44e77 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "sum", frame: include_bytes!("ptx/sum.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 237374, stamp: "5d8fdf8b9c5e726c073cd1023120e543" },
    ] },
    Bundle { module: "sum", frame: include_bytes!("cubin/sum.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 149856, stamp: "5d8fdf8b9c5e726c073cd1023120e543 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 108512, stamp: "5d8fdf8b9c5e726c073cd1023120e543 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "float-sum", frame: include_bytes!("ptx/float-sum.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 416043, stamp: "c016102f2bd50dada0bd4e7afcfe798b" },
    ] },
    Bundle { module: "float-sum", frame: include_bytes!("cubin/float-sum.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 245792, stamp: "c016102f2bd50dada0bd4e7afcfe798b cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 183208, stamp: "c016102f2bd50dada0bd4e7afcfe798b cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "extreme", frame: include_bytes!("ptx/extreme.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 570707, stamp: "abdbc51caf06c03afebb6ff4bc15ff48" },
    ] },
    Bundle { module: "extreme", frame: include_bytes!("cubin/extreme.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 336800, stamp: "abdbc51caf06c03afebb6ff4bc15ff48 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 268840, stamp: "abdbc51caf06c03afebb6ff4bc15ff48 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "bitwise", frame: include_bytes!("ptx/bitwise.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 278609, stamp: "5245c8d10c5fa60be64decd0b6d7dc22" },
    ] },
    Bundle { module: "bitwise", frame: include_bytes!("cubin/bitwise.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 171616, stamp: "5245c8d10c5fa60be64decd0b6d7dc22 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 129760, stamp: "5245c8d10c5fa60be64decd0b6d7dc22 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "route", frame: include_bytes!("ptx/route.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 1100290, stamp: "1136ced0d186e76045eef9c9e87335fa" },
    ] },
    Bundle { module: "route", frame: include_bytes!("cubin/route.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 366944, stamp: "1136ced0d186e76045eef9c9e87335fa cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 366960, stamp: "1136ced0d186e76045eef9c9e87335fa cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "route-preset", frame: include_bytes!("ptx/route-preset.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 515203, stamp: "6eb39917a1e9839fc6c157a0a4bfca02" },
    ] },
    Bundle { module: "route-preset", frame: include_bytes!("cubin/route-preset.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 175328, stamp: "6eb39917a1e9839fc6c157a0a4bfca02 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 181136, stamp: "6eb39917a1e9839fc6c157a0a4bfca02 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "segments", frame: include_bytes!("ptx/segments.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 16585, stamp: "12bfbe6f734519a78fb29df16a6ec761" },
    ] },
    Bundle { module: "segments", frame: include_bytes!("cubin/segments.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 16864, stamp: "12bfbe6f734519a78fb29df16a6ec761 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 17344, stamp: "12bfbe6f734519a78fb29df16a6ec761 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "sort", frame: include_bytes!("ptx/sort.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 656098, stamp: "ceb6d6487c59e3c941520d10fc7d979b" },
    ] },
    Bundle { module: "sort", frame: include_bytes!("cubin/sort.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 229280, stamp: "ceb6d6487c59e3c941520d10fc7d979b cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 227072, stamp: "ceb6d6487c59e3c941520d10fc7d979b cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "stable-sort", frame: include_bytes!("ptx/stable-sort.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 1715689, stamp: "4275399ab1091fdb719f74186248cb32" },
    ] },
    Bundle { module: "stable-sort", frame: include_bytes!("cubin/stable-sort.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 596256, stamp: "4275399ab1091fdb719f74186248cb32 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 577720, stamp: "4275399ab1091fdb719f74186248cb32 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "stable-sort-wide", frame: include_bytes!("ptx/stable-sort-wide.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 748234, stamp: "0d9391ab43e3a2c659c66f2078f2a5ad" },
    ] },
    Bundle { module: "stable-sort-wide", frame: include_bytes!("cubin/stable-sort-wide.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 306336, stamp: "0d9391ab43e3a2c659c66f2078f2a5ad cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 291232, stamp: "0d9391ab43e3a2c659c66f2078f2a5ad cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "segmented-sort", frame: include_bytes!("ptx/segmented-sort.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 464934, stamp: "b3c90eb7becd76fbe26f02a8b5845ec2" },
    ] },
    Bundle { module: "segmented-sort", frame: include_bytes!("cubin/segmented-sort.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 184672, stamp: "b3c90eb7becd76fbe26f02a8b5845ec2 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 181584, stamp: "b3c90eb7becd76fbe26f02a8b5845ec2 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "segmented-stable-sort", frame: include_bytes!("ptx/segmented-stable-sort.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 1002952, stamp: "625cec4b2166a165bd22f7b90a33fa3b" },
    ] },
    Bundle { module: "segmented-stable-sort", frame: include_bytes!("cubin/segmented-stable-sort.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 371296, stamp: "625cec4b2166a165bd22f7b90a33fa3b cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 363256, stamp: "625cec4b2166a165bd22f7b90a33fa3b cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "segmented-stable-sort-wide", frame: include_bytes!("ptx/segmented-stable-sort-wide.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 597991, stamp: "c1ec2a1d840a0807e54071b5bc6d4673" },
    ] },
    Bundle { module: "segmented-stable-sort-wide", frame: include_bytes!("cubin/segmented-stable-sort-wide.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 294432, stamp: "c1ec2a1d840a0807e54071b5bc6d4673 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 289144, stamp: "c1ec2a1d840a0807e54071b5bc6d4673 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "tiny-sort", frame: include_bytes!("ptx/tiny-sort.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 379800, stamp: "24461afee7986ad87a7fa98330e7921b" },
    ] },
    Bundle { module: "tiny-sort", frame: include_bytes!("cubin/tiny-sort.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 198688, stamp: "24461afee7986ad87a7fa98330e7921b cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 197512, stamp: "24461afee7986ad87a7fa98330e7921b cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "merge", frame: include_bytes!("ptx/merge.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 156659, stamp: "f396db98195113cf35adc318ac61fb23" },
    ] },
    Bundle { module: "merge", frame: include_bytes!("cubin/merge.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 75872, stamp: "f396db98195113cf35adc318ac61fb23 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 76016, stamp: "f396db98195113cf35adc318ac61fb23 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "onesweep", frame: include_bytes!("ptx/onesweep.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 856915, stamp: "d456c7eeecc744a9ff6aec99fa3b2066" },
    ] },
    Bundle { module: "onesweep", frame: include_bytes!("cubin/onesweep.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 282976, stamp: "d456c7eeecc744a9ff6aec99fa3b2066 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 277472, stamp: "d456c7eeecc744a9ff6aec99fa3b2066 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "onesweep-wide", frame: include_bytes!("ptx/onesweep-wide.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 610090, stamp: "4f11ded38e1111b2c606477f37023fdd" },
    ] },
    Bundle { module: "onesweep-wide", frame: include_bytes!("cubin/onesweep-wide.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 210912, stamp: "4f11ded38e1111b2c606477f37023fdd cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 209632, stamp: "4f11ded38e1111b2c606477f37023fdd cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "top-k-two-pass", frame: include_bytes!("ptx/top-k-two-pass.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 1081136, stamp: "f1ba3e22a99ca918bdae684af4cac000" },
    ] },
    Bundle { module: "top-k-two-pass", frame: include_bytes!("cubin/top-k-two-pass.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 498912, stamp: "f1ba3e22a99ca918bdae684af4cac000 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 463760, stamp: "f1ba3e22a99ca918bdae684af4cac000 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "top-k-wide", frame: include_bytes!("ptx/top-k-wide.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 659008, stamp: "f80bfbe73aca1ae4dbfee61081dffff2" },
    ] },
    Bundle { module: "top-k-wide", frame: include_bytes!("cubin/top-k-wide.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 391904, stamp: "f80bfbe73aca1ae4dbfee61081dffff2 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 368800, stamp: "f80bfbe73aca1ae4dbfee61081dffff2 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "top-k", frame: include_bytes!("ptx/top-k.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 1102316, stamp: "dedba704a7f272b501aec169eb5aec78" },
    ] },
    Bundle { module: "top-k", frame: include_bytes!("cubin/top-k.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 414048, stamp: "dedba704a7f272b501aec169eb5aec78 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 415024, stamp: "dedba704a7f272b501aec169eb5aec78 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "top-k-long", frame: include_bytes!("ptx/top-k-long.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 603770, stamp: "37d66dc40c79837784ea29ef704df317" },
    ] },
    Bundle { module: "top-k-long", frame: include_bytes!("cubin/top-k-long.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 251104, stamp: "37d66dc40c79837784ea29ef704df317 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 248432, stamp: "37d66dc40c79837784ea29ef704df317 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "top-k-sample-filter", frame: include_bytes!("ptx/top-k-sample-filter.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 793072, stamp: "043e88102b93e59d5239f7fe46a5a4eb" },
    ] },
    Bundle { module: "top-k-sample-filter", frame: include_bytes!("cubin/top-k-sample-filter.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 349536, stamp: "043e88102b93e59d5239f7fe46a5a4eb cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 344512, stamp: "043e88102b93e59d5239f7fe46a5a4eb cuda-nvcc-tools=12.8.93" },
    ] },
]
