// Written by `cargo xtask kernels`.
&[
    Bundle { module: "compact", frame: include_bytes!("ptx/compact.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 495999, stamp: "24f86e8e9a70af5b9717d6e3ae4a293b" },
    ] },
    Bundle { module: "compact", frame: include_bytes!("cubin/compact.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 273376, stamp: "24f86e8e9a70af5b9717d6e3ae4a293b cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 267856, stamp: "24f86e8e9a70af5b9717d6e3ae4a293b cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "compact-rows", frame: include_bytes!("ptx/compact-rows.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 892828, stamp: "ae51ca3bb839889fcc9c9dba3a0d84ee" },
    ] },
    Bundle { module: "compact-rows", frame: include_bytes!("cubin/compact-rows.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 512992, stamp: "ae51ca3bb839889fcc9c9dba3a0d84ee cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 534608, stamp: "ae51ca3bb839889fcc9c9dba3a0d84ee cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "sum", frame: include_bytes!("ptx/sum.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 237374, stamp: "b21ab84e0654d125995846629a146f09" },
    ] },
    Bundle { module: "sum", frame: include_bytes!("cubin/sum.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 149856, stamp: "b21ab84e0654d125995846629a146f09 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 108512, stamp: "b21ab84e0654d125995846629a146f09 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "float-sum", frame: include_bytes!("ptx/float-sum.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 416968, stamp: "369062d65c70ec36e5b72bcf76ed5203" },
    ] },
    Bundle { module: "float-sum", frame: include_bytes!("cubin/float-sum.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 245792, stamp: "369062d65c70ec36e5b72bcf76ed5203 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 183208, stamp: "369062d65c70ec36e5b72bcf76ed5203 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "extreme", frame: include_bytes!("ptx/extreme.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 570707, stamp: "afbf2dddba03bee45957b750044c1dca" },
    ] },
    Bundle { module: "extreme", frame: include_bytes!("cubin/extreme.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 336800, stamp: "afbf2dddba03bee45957b750044c1dca cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 268840, stamp: "afbf2dddba03bee45957b750044c1dca cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "bitwise", frame: include_bytes!("ptx/bitwise.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 278646, stamp: "9d18f461288755a860b2322651e08c05" },
    ] },
    Bundle { module: "bitwise", frame: include_bytes!("cubin/bitwise.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 171616, stamp: "9d18f461288755a860b2322651e08c05 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 129760, stamp: "9d18f461288755a860b2322651e08c05 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "route", frame: include_bytes!("ptx/route.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 1201220, stamp: "d140857e405c3a3ebb8765cc6454a9f3" },
    ] },
    Bundle { module: "route", frame: include_bytes!("cubin/route.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 430176, stamp: "d140857e405c3a3ebb8765cc6454a9f3 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 427504, stamp: "d140857e405c3a3ebb8765cc6454a9f3 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "plan", frame: include_bytes!("ptx/plan.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 13707, stamp: "16e6aed69293adcd651b8c78c092350c" },
    ] },
    Bundle { module: "plan", frame: include_bytes!("cubin/plan.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 13664, stamp: "16e6aed69293adcd651b8c78c092350c cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 13368, stamp: "16e6aed69293adcd651b8c78c092350c cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "sort", frame: include_bytes!("ptx/sort.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 543744, stamp: "c589e131285829e34601c1c2b3cbd89e" },
    ] },
    Bundle { module: "sort", frame: include_bytes!("cubin/sort.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 189344, stamp: "c589e131285829e34601c1c2b3cbd89e cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 188416, stamp: "c589e131285829e34601c1c2b3cbd89e cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "rank", frame: include_bytes!("ptx/rank.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 1522731, stamp: "03de90c8acc0deee941b9bdce08516dc" },
    ] },
    Bundle { module: "rank", frame: include_bytes!("cubin/rank.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 535200, stamp: "03de90c8acc0deee941b9bdce08516dc cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 518072, stamp: "03de90c8acc0deee941b9bdce08516dc cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "rank-wide", frame: include_bytes!("ptx/rank-wide.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 665067, stamp: "094ca85bbd8790c826b0d4fc52e5fb85" },
    ] },
    Bundle { module: "rank-wide", frame: include_bytes!("cubin/rank-wide.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 221088, stamp: "094ca85bbd8790c826b0d4fc52e5fb85 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 216480, stamp: "094ca85bbd8790c826b0d4fc52e5fb85 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "ragged-sort", frame: include_bytes!("ptx/ragged-sort.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 312858, stamp: "374c739235a540dd4f2e7e723e2cf6d3" },
    ] },
    Bundle { module: "ragged-sort", frame: include_bytes!("cubin/ragged-sort.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 119264, stamp: "374c739235a540dd4f2e7e723e2cf6d3 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 119248, stamp: "374c739235a540dd4f2e7e723e2cf6d3 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "ragged-rank", frame: include_bytes!("ptx/ragged-rank.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 811612, stamp: "c0f864434d76bb3f94d537eef2cb03fe" },
    ] },
    Bundle { module: "ragged-rank", frame: include_bytes!("cubin/ragged-rank.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 301408, stamp: "c0f864434d76bb3f94d537eef2cb03fe cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 296184, stamp: "c0f864434d76bb3f94d537eef2cb03fe cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "ragged-rank-wide", frame: include_bytes!("ptx/ragged-rank-wide.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 515841, stamp: "129294692fd5e72d785ad9693c453c49" },
    ] },
    Bundle { module: "ragged-rank-wide", frame: include_bytes!("cubin/ragged-rank-wide.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 204000, stamp: "129294692fd5e72d785ad9693c453c49 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 205304, stamp: "129294692fd5e72d785ad9693c453c49 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "merge", frame: include_bytes!("ptx/merge.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 156659, stamp: "301318153ef2aafefbf74581b32c5ab4" },
    ] },
    Bundle { module: "merge", frame: include_bytes!("cubin/merge.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 75872, stamp: "301318153ef2aafefbf74581b32c5ab4 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 76016, stamp: "301318153ef2aafefbf74581b32c5ab4 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "radix", frame: include_bytes!("ptx/radix.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 856630, stamp: "72288026ca441d78321c4b512322e4cb" },
    ] },
    Bundle { module: "radix", frame: include_bytes!("cubin/radix.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 282976, stamp: "72288026ca441d78321c4b512322e4cb cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 277344, stamp: "72288026ca441d78321c4b512322e4cb cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "radix-wide", frame: include_bytes!("ptx/radix-wide.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 609805, stamp: "2a46f8083e52a9ebb767399bf0a373bb" },
    ] },
    Bundle { module: "radix-wide", frame: include_bytes!("cubin/radix-wide.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 210912, stamp: "2a46f8083e52a9ebb767399bf0a373bb cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 209632, stamp: "2a46f8083e52a9ebb767399bf0a373bb cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "top-k", frame: include_bytes!("ptx/top-k.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 1125401, stamp: "f67e68961fb6961b5094ba9b40dee55f" },
    ] },
    Bundle { module: "top-k", frame: include_bytes!("cubin/top-k.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 432352, stamp: "f67e68961fb6961b5094ba9b40dee55f cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 435048, stamp: "f67e68961fb6961b5094ba9b40dee55f cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "top-k-wide", frame: include_bytes!("ptx/top-k-wide.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 555698, stamp: "5b275f10e1d59d9660a13a3eab889203" },
    ] },
    Bundle { module: "top-k-wide", frame: include_bytes!("cubin/top-k-wide.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 336480, stamp: "5b275f10e1d59d9660a13a3eab889203 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 320960, stamp: "5b275f10e1d59d9660a13a3eab889203 cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "top-k-skim", frame: include_bytes!("ptx/top-k-skim.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 1058068, stamp: "b8297658597f6918194bdb19d681fc4a" },
    ] },
    Bundle { module: "top-k-skim", frame: include_bytes!("cubin/top-k-skim.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 493280, stamp: "b8297658597f6918194bdb19d681fc4a cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 459248, stamp: "b8297658597f6918194bdb19d681fc4a cuda-nvcc-tools=12.8.93" },
    ] },
    Bundle { module: "top-k-long", frame: include_bytes!("ptx/top-k-long.zst"), images: &[
        Image { target: "sm_80", format: "ptx", len: 975524, stamp: "f22ebcff354d170967d042dae7c56218" },
    ] },
    Bundle { module: "top-k-long", frame: include_bytes!("cubin/top-k-long.zst"), images: &[
        Image { target: "sm_80", format: "cubin", len: 430816, stamp: "f22ebcff354d170967d042dae7c56218 cuda-nvcc-tools=12.8.93" },
        Image { target: "sm_90", format: "cubin", len: 432680, stamp: "f22ebcff354d170967d042dae7c56218 cuda-nvcc-tools=12.8.93" },
    ] },
]
