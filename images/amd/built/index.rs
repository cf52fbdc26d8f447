// Written by `cargo xtask kernels`.
&[
    Bundle { module: "compact", frame: include_bytes!("cdna/compact.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 120088, stamp: "31f0c7efd11db615fd2bce683e95484f" },
        Image { target: "gfx942", format: "hsaco", len: 113688, stamp: "81bd6aa087434a9d7beef8538474bf42" },
        Image { target: "gfx950", format: "hsaco", len: 113688, stamp: "94f6754eb49201a806c301b4ddf4b800" },
    ] },
    Bundle { module: "compact", frame: include_bytes!("rdna/compact.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 115304, stamp: "2025ed20c5b2fbd20ea5d2503b857a60" },
        Image { target: "gfx11-generic", format: "hsaco", len: 125992, stamp: "4a7be8a5f62ba72aca0cad1f81e1a050" },
        Image { target: "gfx12-generic", format: "hsaco", len: 138280, stamp: "c636721f873757a9c52fc2b0872296e8" },
    ] },
    Bundle { module: "compact-rows", frame: include_bytes!("cdna/compact-rows.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 156800, stamp: "fe4c43cc91e4b2e443d9993b410ab53a" },
        Image { target: "gfx942", format: "hsaco", len: 152064, stamp: "25426a02dc4367823836550bdeebf560" },
        Image { target: "gfx950", format: "hsaco", len: 176896, stamp: "1e0815f003fb6cd27cf33bea05300c1b" },
    ] },
    Bundle { module: "compact-rows", frame: include_bytes!("rdna/compact-rows.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 168216, stamp: "2a965046cc08eca7e9781468b7eb859e" },
        Image { target: "gfx11-generic", format: "hsaco", len: 185240, stamp: "1bec8c7aa89907b71cea2ec5ea513275" },
        Image { target: "gfx12-generic", format: "hsaco", len: 201112, stamp: "1406d51202de43ce136cdb77465706f5" },
    ] },
    Bundle { module: "sum", frame: include_bytes!("cdna/sum.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 35216, stamp: "316b7e1b9307d49e3cd9377b6d6d18c6" },
        Image { target: "gfx942", format: "hsaco", len: 34192, stamp: "1e04ba67a8a3c0880e09c5705eb9a4cb" },
        Image { target: "gfx950", format: "hsaco", len: 49424, stamp: "ce16ecb7cb5c80d722c3dadc25f18819" },
    ] },
    Bundle { module: "sum", frame: include_bytes!("rdna/sum.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 50120, stamp: "9a86c30f5f6dfd413d08d9566246ca9c" },
        Image { target: "gfx11-generic", format: "hsaco", len: 55496, stamp: "c98b6d10e6526a611f00cee64fdf1154" },
        Image { target: "gfx12-generic", format: "hsaco", len: 59720, stamp: "3613647c06ef6f8ba87af20106daeca3" },
    ] },
    Bundle { module: "float-sum", frame: include_bytes!("cdna/float-sum.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 60904, stamp: "612eff503e8817e7af69131c80042234" },
        Image { target: "gfx942", format: "hsaco", len: 60520, stamp: "4b61a8048d06bb0cb51050eea1358d8a" },
        Image { target: "gfx950", format: "hsaco", len: 81256, stamp: "d75a7cb3ab168d92f08e66a6949d8e83" },
    ] },
    Bundle { module: "float-sum", frame: include_bytes!("rdna/float-sum.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 81952, stamp: "9ccbc5f06242cd5a6b313d2b5d761862" },
        Image { target: "gfx11-generic", format: "hsaco", len: 90208, stamp: "73aff1697811b50dbec5fe19795daa53" },
        Image { target: "gfx12-generic", format: "hsaco", len: 97376, stamp: "463d55901d8105b88ce7adbca9201c05" },
    ] },
    Bundle { module: "extreme", frame: include_bytes!("cdna/extreme.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 97456, stamp: "1aa8ff46b049d83525dc4b904d3c6ea3" },
        Image { target: "gfx942", format: "hsaco", len: 95472, stamp: "ffd7b982e80963d05ff635245b278171" },
        Image { target: "gfx950", format: "hsaco", len: 109616, stamp: "ff4be79442a3d76511bc73eec19ad134" },
    ] },
    Bundle { module: "extreme", frame: include_bytes!("rdna/extreme.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 109048, stamp: "634c33407ec60865fa81d31f71d3a635" },
        Image { target: "gfx11-generic", format: "hsaco", len: 117432, stamp: "68fe8c39dc6d2dcb9ff4c783b7a0f854" },
        Image { target: "gfx12-generic", format: "hsaco", len: 128824, stamp: "4335f7f635bebeec8644eae06e4c1aae" },
    ] },
    Bundle { module: "bitwise", frame: include_bytes!("cdna/bitwise.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 44384, stamp: "387c63b6240c5ff6e3d42c66892c24d9" },
        Image { target: "gfx942", format: "hsaco", len: 42784, stamp: "acc55e1aabfa7152df79e4787d704272" },
        Image { target: "gfx950", format: "hsaco", len: 57184, stamp: "71cfa790a030d6cf2a322e70d12cfdd7" },
    ] },
    Bundle { module: "bitwise", frame: include_bytes!("rdna/bitwise.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 56448, stamp: "858cc5dafd89a1535aadd90935747ecd" },
        Image { target: "gfx11-generic", format: "hsaco", len: 62720, stamp: "0d59027a8de1516bf91755319fb66a11" },
        Image { target: "gfx12-generic", format: "hsaco", len: 66944, stamp: "e6a2f4b2d9023e45957c9be702fd32c9" },
    ] },
    Bundle { module: "route", frame: include_bytes!("cdna/route.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 190392, stamp: "3e1dabf93ddc179b57d64733504edca7" },
        Image { target: "gfx942", format: "hsaco", len: 188280, stamp: "c7b2c67c0b34cd1c119eeb3d81fbe6aa" },
        Image { target: "gfx950", format: "hsaco", len: 188216, stamp: "81443031406a449eac35b3d7c06415aa" },
    ] },
    Bundle { module: "route", frame: include_bytes!("rdna/route.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 193608, stamp: "bb5a9253c3b6177b2eb76927fed8a1d4" },
        Image { target: "gfx11-generic", format: "hsaco", len: 210888, stamp: "50779142d341575546961f3e02646d01" },
        Image { target: "gfx12-generic", format: "hsaco", len: 227272, stamp: "4de039be190b6cfb9d8e693827df3f32" },
    ] },
    Bundle { module: "route-preset", frame: include_bytes!("cdna/route-preset.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 107376, stamp: "cad5452f21df5547f3bfaa14c52fa06b" },
        Image { target: "gfx942", format: "hsaco", len: 110576, stamp: "f45aabd44b3b36d968adf4c488141788" },
        Image { target: "gfx950", format: "hsaco", len: 108912, stamp: "0608a39012cdd0a81848c3b1109eb7c4" },
    ] },
    Bundle { module: "route-preset", frame: include_bytes!("rdna/route-preset.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 103568, stamp: "63629d532dba4aa6e20ffb12979db17c" },
        Image { target: "gfx11-generic", format: "hsaco", len: 112784, stamp: "79ee76ce5965a451532fa79709f36425" },
        Image { target: "gfx12-generic", format: "hsaco", len: 122256, stamp: "7b5f34a150e2168fceaeb68ee9bb474f" },
    ] },
    Bundle { module: "segments", frame: include_bytes!("cdna/segments.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 10856, stamp: "2d444d953c756acc8e1f4d17d207e831" },
        Image { target: "gfx942", format: "hsaco", len: 10856, stamp: "3e3aaf89da2279f36c2658fbd20a118e" },
        Image { target: "gfx950", format: "hsaco", len: 10856, stamp: "5617da6feae2db875c983473bb4a7339" },
    ] },
    Bundle { module: "segments", frame: include_bytes!("rdna/segments.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 10032, stamp: "cd4ca8722d2f0507ac83e41329d66c25" },
        Image { target: "gfx11-generic", format: "hsaco", len: 10928, stamp: "ddf826d05de11c4711e2cbc4a5087cf5" },
        Image { target: "gfx12-generic", format: "hsaco", len: 11184, stamp: "3c42ef9311464bb62116c28c4f6fbde4" },
    ] },
    Bundle { module: "sort", frame: include_bytes!("cdna/sort.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 115640, stamp: "9e6190fe06482fee5d1992faa3f53dc4" },
        Image { target: "gfx942", format: "hsaco", len: 117112, stamp: "07ef82fe7635eb4dace4aef8b137dd5e" },
        Image { target: "gfx950", format: "hsaco", len: 115128, stamp: "94f182c3d56d6517e756670ab324f554" },
    ] },
    Bundle { module: "sort", frame: include_bytes!("rdna/sort.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 109608, stamp: "3fef7ba4be52a409c9a5d25bb29f34bc" },
        Image { target: "gfx11-generic", format: "hsaco", len: 115944, stamp: "92ff3047e8f9ce0f46b2ac0b8c6935a0" },
        Image { target: "gfx12-generic", format: "hsaco", len: 121960, stamp: "d4da0ecb1047d3881eceaf37ddb9af8c" },
    ] },
    Bundle { module: "stable-sort", frame: include_bytes!("cdna/stable-sort.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 276744, stamp: "704aa93df5995a60a6be993a19e1bc1e" },
        Image { target: "gfx942", format: "hsaco", len: 278472, stamp: "42c1ff9a5a13ba01f21563d579b6df1a" },
        Image { target: "gfx950", format: "hsaco", len: 275016, stamp: "9a0606b9349f0a22484f3428ad406b13" },
    ] },
    Bundle { module: "stable-sort", frame: include_bytes!("rdna/stable-sort.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 268088, stamp: "02a8dbf512e85a23d0977c2a8c92db22" },
        Image { target: "gfx11-generic", format: "hsaco", len: 281336, stamp: "5ba60f6c7e682b67e2dd108fedb688ab" },
        Image { target: "gfx12-generic", format: "hsaco", len: 296952, stamp: "fa0c1273c637c17b0ea021071f6805f3" },
    ] },
    Bundle { module: "stable-sort-wide", frame: include_bytes!("cdna/stable-sort-wide.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 130128, stamp: "4ee79dabe74015090db2df41b06982d9" },
        Image { target: "gfx942", format: "hsaco", len: 132816, stamp: "f7a5cfb6218d0716ba5532ea99994133" },
        Image { target: "gfx950", format: "hsaco", len: 131408, stamp: "53baa3f0583cb1df68b1cfd4d3305600" },
    ] },
    Bundle { module: "stable-sort-wide", frame: include_bytes!("rdna/stable-sort-wide.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 129896, stamp: "f5344a6dd2f3167bcd299d34d7364872" },
        Image { target: "gfx11-generic", format: "hsaco", len: 136552, stamp: "b480cc2e1865f678d387a0b7e94676d2" },
        Image { target: "gfx12-generic", format: "hsaco", len: 147432, stamp: "1f52744cd107af80e114f4d3c191ff68" },
    ] },
    Bundle { module: "segmented-sort", frame: include_bytes!("cdna/segmented-sort.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 79480, stamp: "03cf17530c7b9585f8de628353dac4ec" },
        Image { target: "gfx942", format: "hsaco", len: 78904, stamp: "35ec5342c253ea107d1e46eb3d8a58d6" },
        Image { target: "gfx950", format: "hsaco", len: 77880, stamp: "6219354cf8ee6cdca6e4c3e0b05b4b1a" },
    ] },
    Bundle { module: "segmented-sort", frame: include_bytes!("rdna/segmented-sort.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 73368, stamp: "b0339e2778260d7aa8fe5cc4871a7abf" },
        Image { target: "gfx11-generic", format: "hsaco", len: 77400, stamp: "49e791540c84ee04b44bb045fffe6462" },
        Image { target: "gfx12-generic", format: "hsaco", len: 81752, stamp: "6a0c5d8d443da795f9dbd1d04e1c459f" },
    ] },
    Bundle { module: "segmented-stable-sort", frame: include_bytes!("cdna/segmented-stable-sort.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 173824, stamp: "9660105ff32333aff5f8c5361e8bc2d5" },
        Image { target: "gfx942", format: "hsaco", len: 169408, stamp: "9e0ad4a5d7a41f791d93f9ebc2f12d1a" },
        Image { target: "gfx950", format: "hsaco", len: 167424, stamp: "4b150854d636565d4d2b03bc015207c8" },
    ] },
    Bundle { module: "segmented-stable-sort", frame: include_bytes!("rdna/segmented-stable-sort.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 159440, stamp: "31e76036657782ac684ff8d737dea52b" },
        Image { target: "gfx11-generic", format: "hsaco", len: 167184, stamp: "59b1c57ebd7579015252f80c633a6bf2" },
        Image { target: "gfx12-generic", format: "hsaco", len: 176400, stamp: "295a328033bda60d7eeb1aecb696769c" },
    ] },
    Bundle { module: "segmented-stable-sort-wide", frame: include_bytes!("cdna/segmented-stable-sort-wide.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 122096, stamp: "5d0e1091e75bfa07512b5ebca79614ec" },
        Image { target: "gfx942", format: "hsaco", len: 120880, stamp: "2386bda626a9718e83613c1d8987fdec" },
        Image { target: "gfx950", format: "hsaco", len: 119472, stamp: "eabcad21fda14a984d6a5843c058f4ad" },
    ] },
    Bundle { module: "segmented-stable-sort-wide", frame: include_bytes!("rdna/segmented-stable-sort-wide.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 127472, stamp: "4dac7cab68e4a913832234c7a95d0124" },
        Image { target: "gfx11-generic", format: "hsaco", len: 134192, stamp: "6108bc5b419d8492445d764d68332872" },
        Image { target: "gfx12-generic", format: "hsaco", len: 142896, stamp: "36660d2034e95833ac2e3cf51e317134" },
    ] },
    Bundle { module: "tiny-sort", frame: include_bytes!("cdna/tiny-sort.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 103040, stamp: "f9cdec06746d68da499cc2e9f0255488" },
        Image { target: "gfx942", format: "hsaco", len: 94720, stamp: "693cdec4130148fb7f4bd83044e3465e" },
        Image { target: "gfx950", format: "hsaco", len: 94464, stamp: "1ff6b28e424a635baeb62e2953801d79" },
    ] },
    Bundle { module: "tiny-sort", frame: include_bytes!("rdna/tiny-sort.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 106320, stamp: "b14594e8d7997ad900dd391d3bcaa278" },
        Image { target: "gfx11-generic", format: "hsaco", len: 114192, stamp: "ee65dee613f85497c5b8c7f7c666c237" },
        Image { target: "gfx12-generic", format: "hsaco", len: 125456, stamp: "1371c19889d05d9f9db066f20915e13c" },
    ] },
    Bundle { module: "merge", frame: include_bytes!("cdna/merge.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 34992, stamp: "aee129badef3124871bdd6459041108c" },
        Image { target: "gfx942", format: "hsaco", len: 33968, stamp: "daf5f3524030be826561c7bf822d8ce7" },
        Image { target: "gfx950", format: "hsaco", len: 42096, stamp: "6c03cf8136eff3131a8c576cfb314316" },
    ] },
    Bundle { module: "merge", frame: include_bytes!("rdna/merge.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 49560, stamp: "4b086c7b3bcac21547292e9ee817138a" },
        Image { target: "gfx11-generic", format: "hsaco", len: 51032, stamp: "b1a23c77f6ab5000a323e1fefd987216" },
        Image { target: "gfx12-generic", format: "hsaco", len: 53464, stamp: "c1163c2922eee91cc6e8f642785eeb2c" },
    ] },
    Bundle { module: "onesweep", frame: include_bytes!("cdna/onesweep.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 153656, stamp: "bdf17cf7ce18e3f3a462d53e360a96aa" },
        Image { target: "gfx942", format: "hsaco", len: 158264, stamp: "88a11f4f2bb62fbcc814dbd6582c58c0" },
        Image { target: "gfx950", format: "hsaco", len: 155128, stamp: "a0f21afe44f2dfb7df3d5c4a7b4d1799" },
    ] },
    Bundle { module: "onesweep", frame: include_bytes!("rdna/onesweep.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 131752, stamp: "94deef3e57d2dbd5a733f134f40c66af" },
        Image { target: "gfx11-generic", format: "hsaco", len: 138408, stamp: "d780f5f6fe024eb75750fa0a21a833aa" },
        Image { target: "gfx12-generic", format: "hsaco", len: 150824, stamp: "eadf2a76cb455b6566d43c713c53652e" },
    ] },
    Bundle { module: "onesweep-wide", frame: include_bytes!("cdna/onesweep-wide.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 108400, stamp: "2649db9b0a354a4bb1e4bf1dc1d58f57" },
        Image { target: "gfx942", format: "hsaco", len: 110832, stamp: "9c23b7aed9ec4ea4c354dcdad597a602" },
        Image { target: "gfx950", format: "hsaco", len: 118448, stamp: "f28d5e94d25dc8f0ddac9005554f21bd" },
    ] },
    Bundle { module: "onesweep-wide", frame: include_bytes!("rdna/onesweep-wide.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 102296, stamp: "9702ea4236fe7d6be94d7b942c08fd1c" },
        Image { target: "gfx11-generic", format: "hsaco", len: 108760, stamp: "da1d3c28b823eec4a1e7dca79339af14" },
        Image { target: "gfx12-generic", format: "hsaco", len: 117208, stamp: "13f79c3ca482936cbe04f3492a0f662f" },
    ] },
    Bundle { module: "top-k-two-pass", frame: include_bytes!("cdna/top-k-two-pass.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 230232, stamp: "167fed5678ce18e5a635ab05e89b82b4" },
        Image { target: "gfx942", format: "hsaco", len: 229016, stamp: "5793792db7656ba731b673d4556945d0" },
        Image { target: "gfx950", format: "hsaco", len: 225240, stamp: "6472a6333768096b7bfd497a956acb7b" },
    ] },
    Bundle { module: "top-k-two-pass", frame: include_bytes!("rdna/top-k-two-pass.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 241064, stamp: "a2f4e2f60d1a28727b2514f4a9ceb17f" },
        Image { target: "gfx11-generic", format: "hsaco", len: 270888, stamp: "2d59184c7c463e84c45d4e8c64c8071a" },
        Image { target: "gfx12-generic", format: "hsaco", len: 288424, stamp: "0f429bd2f9edd8113aea7a47acf7a36a" },
    ] },
    Bundle { module: "top-k-wide", frame: include_bytes!("cdna/top-k-wide.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 170584, stamp: "d5f8d858403fb5fd14ec489cf5e3c385" },
        Image { target: "gfx942", format: "hsaco", len: 172440, stamp: "cd81a72361c51af78222801a64a78e83" },
        Image { target: "gfx950", format: "hsaco", len: 169752, stamp: "33f0e4632901171e0fd5bbf55b028f67" },
    ] },
    Bundle { module: "top-k-wide", frame: include_bytes!("rdna/top-k-wide.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 178408, stamp: "02a82cb6e08c08d4cf77b4755b0b3245" },
        Image { target: "gfx11-generic", format: "hsaco", len: 198632, stamp: "172200233d91a06f55b6f392bde1ad46" },
        Image { target: "gfx12-generic", format: "hsaco", len: 214504, stamp: "decad7f966bfe88d238b920638552e4a" },
    ] },
    Bundle { module: "top-k", frame: include_bytes!("cdna/top-k.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 238120, stamp: "caa440d7ccec8f478ce730798ff1954d" },
        Image { target: "gfx942", format: "hsaco", len: 246312, stamp: "aecbc56597c7482f11a7e5e724192798" },
        Image { target: "gfx950", format: "hsaco", len: 241960, stamp: "2a9dbcc584cb75665c7196a6a76be3f7" },
    ] },
    Bundle { module: "top-k", frame: include_bytes!("rdna/top-k.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 250368, stamp: "5501181a6b59a16e62df1b550f7496c7" },
        Image { target: "gfx11-generic", format: "hsaco", len: 277248, stamp: "3a21c0ac9fa2144b5d0bbe8a92d6d862" },
        Image { target: "gfx12-generic", format: "hsaco", len: 301824, stamp: "41cddb5bfc54ed296fd022de456b0aa2" },
    ] },
    Bundle { module: "top-k-long", frame: include_bytes!("cdna/top-k-long.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 139832, stamp: "a4b9dd7f522b2b0b9c4e1b7e11425aaa" },
        Image { target: "gfx942", format: "hsaco", len: 138936, stamp: "35f0c8c6484f2f9bee2c4ac2c71f900b" },
        Image { target: "gfx950", format: "hsaco", len: 135288, stamp: "122bbf22b7b0657c078f573bb381bac6" },
    ] },
    Bundle { module: "top-k-long", frame: include_bytes!("rdna/top-k-long.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 146664, stamp: "67a81e1bbe6c2f0b16e47fe17fea551f" },
        Image { target: "gfx11-generic", format: "hsaco", len: 161384, stamp: "cf0778edee1418f4085508c3691979b2" },
        Image { target: "gfx12-generic", format: "hsaco", len: 175208, stamp: "c95edf9cb5b593fcd5784c8594017da3" },
    ] },
    Bundle { module: "top-k-sample-filter", frame: include_bytes!("cdna/top-k-sample-filter.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 166360, stamp: "fb7b2b671625ee97b854ca7b1e0a2bfb" },
        Image { target: "gfx942", format: "hsaco", len: 160472, stamp: "60e46a36b6fe6d035f1cb18b5af39224" },
        Image { target: "gfx950", format: "hsaco", len: 158616, stamp: "5187de870cf477ffd7442a9c06065d6a" },
    ] },
    Bundle { module: "top-k-sample-filter", frame: include_bytes!("rdna/top-k-sample-filter.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 172032, stamp: "956ec262451d90bbe851e869cbfb5cdf" },
        Image { target: "gfx11-generic", format: "hsaco", len: 191872, stamp: "c6c2adf0e0ad9cace707821122ad8b69" },
        Image { target: "gfx12-generic", format: "hsaco", len: 205568, stamp: "111065d2eab548ac8a76d364418fa0f3" },
    ] },
]
