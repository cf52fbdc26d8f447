// Written by `cargo xtask kernels`.
&[
    Bundle { module: "compact", frame: include_bytes!("cdna/compact.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 120088, stamp: "282e739bfd694eb774b3eca66839c06e" },
        Image { target: "gfx942", format: "hsaco", len: 113688, stamp: "b0150d8fa3a52d089658a8203a615fa1" },
        Image { target: "gfx950", format: "hsaco", len: 113688, stamp: "3ccd95f7cbe7cd6943a360f9768de745" },
    ] },
    Bundle { module: "compact", frame: include_bytes!("rdna/compact.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 115304, stamp: "1a01450114b1d26fa9234af20b0d3a9b" },
        Image { target: "gfx11-generic", format: "hsaco", len: 125992, stamp: "27d89126d73279428d1e8a927423a526" },
        Image { target: "gfx12-generic", format: "hsaco", len: 138280, stamp: "71e301a80addfe6ca671ad3dd978053a" },
    ] },
    Bundle { module: "compact-rows", frame: include_bytes!("cdna/compact-rows.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 182656, stamp: "b9ee2def0a5cfb3e4b82135dbc6a5cea" },
        Image { target: "gfx942", format: "hsaco", len: 176896, stamp: "65e369231ab8967b5e4ce4cd45e16197" },
        Image { target: "gfx950", format: "hsaco", len: 176896, stamp: "5a766a39a758885bb6048f47476c8715" },
    ] },
    Bundle { module: "compact-rows", frame: include_bytes!("rdna/compact-rows.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 168152, stamp: "8d5e40308fa6516d9df277d8a023fad8" },
        Image { target: "gfx11-generic", format: "hsaco", len: 184600, stamp: "65f33d3bcbe951f43029a6fb84f5a304" },
        Image { target: "gfx12-generic", format: "hsaco", len: 200984, stamp: "a8987d7e751400a4fdaae633ce33e8c6" },
    ] },
    Bundle { module: "sum", frame: include_bytes!("cdna/sum.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 51600, stamp: "16a601dcd69f274ed64074b421b3a70d" },
        Image { target: "gfx942", format: "hsaco", len: 49360, stamp: "9dca7bfd8cadfce4e4a5f3e68640681e" },
        Image { target: "gfx950", format: "hsaco", len: 49424, stamp: "3d7793df4a04ad643c1201e3bf40adf7" },
    ] },
    Bundle { module: "sum", frame: include_bytes!("rdna/sum.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 50120, stamp: "36c3e82ce22669c7a2e814db564a8f7f" },
        Image { target: "gfx11-generic", format: "hsaco", len: 55496, stamp: "adca0c5cd7bc46953eb89a2967e67036" },
        Image { target: "gfx12-generic", format: "hsaco", len: 59720, stamp: "94591ca24a7daee732949c5b29090e7d" },
    ] },
    Bundle { module: "float-sum", frame: include_bytes!("cdna/float-sum.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 84328, stamp: "484f57187e36034927d5c608c600ed64" },
        Image { target: "gfx942", format: "hsaco", len: 81768, stamp: "8a00d981b72beb73c9ccdade0ef45699" },
        Image { target: "gfx950", format: "hsaco", len: 81256, stamp: "da44a49d14e0f63a329e4b7abcb5be63" },
    ] },
    Bundle { module: "float-sum", frame: include_bytes!("rdna/float-sum.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 82016, stamp: "7d8f43f98e811a64bd3405a5284d3408" },
        Image { target: "gfx11-generic", format: "hsaco", len: 90208, stamp: "5386b41174f1f0ff5b6fafc051b7af37" },
        Image { target: "gfx12-generic", format: "hsaco", len: 97504, stamp: "e04c84b1ce9091bac2d0401b92281e91" },
    ] },
    Bundle { module: "extreme", frame: include_bytes!("cdna/extreme.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 110832, stamp: "0a843023b861f1da3fb273129cc4c92f" },
        Image { target: "gfx942", format: "hsaco", len: 108784, stamp: "8a9d54baea6eec60ed3359de91b14ed4" },
        Image { target: "gfx950", format: "hsaco", len: 109616, stamp: "f2007d30bccbc09c500114b415045033" },
    ] },
    Bundle { module: "extreme", frame: include_bytes!("rdna/extreme.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 109304, stamp: "71ce2aaf0abb781b4257d439cb9cf049" },
        Image { target: "gfx11-generic", format: "hsaco", len: 117432, stamp: "1a28c67502576b8473126a5fbf6a1569" },
        Image { target: "gfx12-generic", format: "hsaco", len: 128952, stamp: "cd1a3f12d4f2fca0ffcf4ddcfe8963d9" },
    ] },
    Bundle { module: "bitwise", frame: include_bytes!("cdna/bitwise.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 59104, stamp: "364dfb097b77d8c7fda483c56aacd978" },
        Image { target: "gfx942", format: "hsaco", len: 56928, stamp: "ba9ad44a37d59c58a38cd9e52ca17f44" },
        Image { target: "gfx950", format: "hsaco", len: 57184, stamp: "dbfa7f34ab8a194c646f485bd3429d23" },
    ] },
    Bundle { module: "bitwise", frame: include_bytes!("rdna/bitwise.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 56448, stamp: "dcf203269a8cf8c45f862f56bfa81f0b" },
        Image { target: "gfx11-generic", format: "hsaco", len: 62720, stamp: "fd3c6174526bdac7ec24039374279c9d" },
        Image { target: "gfx12-generic", format: "hsaco", len: 66944, stamp: "cab48a75101e34067feb4e47e4079d13" },
    ] },
    Bundle { module: "route", frame: include_bytes!("cdna/route.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 209272, stamp: "40ca0ef5cb98ff34c09bbd9567555cb9" },
        Image { target: "gfx942", format: "hsaco", len: 208056, stamp: "62bc6efd226c0d0f21e0b3b6a8b9c4d3" },
        Image { target: "gfx950", format: "hsaco", len: 207992, stamp: "28737dcc05295b77fe5ec7b88f24d6c3" },
    ] },
    Bundle { module: "route", frame: include_bytes!("rdna/route.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 219336, stamp: "3645c6d2924b942f5ffc64dad05d38ea" },
        Image { target: "gfx11-generic", format: "hsaco", len: 239688, stamp: "07904bb9c3021edb3ae9b161638b4674" },
        Image { target: "gfx12-generic", format: "hsaco", len: 258376, stamp: "4eac0e76aa0caa3634049999dd97b35c" },
    ] },
    Bundle { module: "plan", frame: include_bytes!("cdna/plan.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 8808, stamp: "c09fdf1eb4d52dbca83e3e899a90513f" },
        Image { target: "gfx942", format: "hsaco", len: 8488, stamp: "d764363a488a9020328650f9b330a25c" },
        Image { target: "gfx950", format: "hsaco", len: 8488, stamp: "016ae4a67b2e0bbc1441244456f306af" },
    ] },
    Bundle { module: "plan", frame: include_bytes!("rdna/plan.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 7408, stamp: "4ba952ef5830a83180db06513903cd51" },
        Image { target: "gfx11-generic", format: "hsaco", len: 8240, stamp: "c498029fe5f6feabcae8db18e4127b8e" },
        Image { target: "gfx12-generic", format: "hsaco", len: 8368, stamp: "7aa12399a8eaeda5562998cdf8967dcf" },
    ] },
    Bundle { module: "sort", frame: include_bytes!("cdna/sort.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 96952, stamp: "6201f23e95d162fbdd8a488adf5767ca" },
        Image { target: "gfx942", format: "hsaco", len: 97912, stamp: "6b55ec415cf3737f3a7d53b0ef68f2f4" },
        Image { target: "gfx950", format: "hsaco", len: 95672, stamp: "299393c2a78049a2e601bbbc8445a37f" },
    ] },
    Bundle { module: "sort", frame: include_bytes!("rdna/sort.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 92712, stamp: "7d88d04fc010f6927a8aa9ce1829d4de" },
        Image { target: "gfx11-generic", format: "hsaco", len: 97512, stamp: "8233a49e0fd735102d6899c74046a2ce" },
        Image { target: "gfx12-generic", format: "hsaco", len: 101736, stamp: "d9909b1b19465bf823adad13320c194e" },
    ] },
    Bundle { module: "rank", frame: include_bytes!("cdna/rank.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 253304, stamp: "23bd719fa27f1f8d1771ea122fcc8eb7" },
        Image { target: "gfx942", format: "hsaco", len: 253176, stamp: "a3ea8f1b9a54e4f0c3e242b778dfb7ba" },
        Image { target: "gfx950", format: "hsaco", len: 249976, stamp: "de3bccb1c25ad1737967ea2c7bf87002" },
    ] },
    Bundle { module: "rank", frame: include_bytes!("rdna/rank.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 240936, stamp: "a94f60780a45d777a5ab694c8fb204ac" },
        Image { target: "gfx11-generic", format: "hsaco", len: 252392, stamp: "9923cc069b15d18cf5ad18f52650e2ee" },
        Image { target: "gfx12-generic", format: "hsaco", len: 265576, stamp: "8463b0532fdaaf04aa126dea07617d0a" },
    ] },
    Bundle { module: "rank-wide", frame: include_bytes!("cdna/rank-wide.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 108616, stamp: "f12ef81bf6721a3eb4495070b9d56f05" },
        Image { target: "gfx942", format: "hsaco", len: 109832, stamp: "7175917c65c1d1581f5ad5c258c3ec1f" },
        Image { target: "gfx950", format: "hsaco", len: 108424, stamp: "b5704ce6050eccbb786190d112ce432c" },
    ] },
    Bundle { module: "rank-wide", frame: include_bytes!("rdna/rank-wide.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 106168, stamp: "12a7f9aff226b7107c46939e6e57bdb9" },
        Image { target: "gfx11-generic", format: "hsaco", len: 110520, stamp: "cef392197f270e8f37aa49e26cef4929" },
        Image { target: "gfx12-generic", format: "hsaco", len: 119224, stamp: "fdef52d5f417c851509b3fe35bc12626" },
    ] },
    Bundle { module: "ragged-sort", frame: include_bytes!("cdna/ragged-sort.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 59288, stamp: "07138777247449ba3f970e8d70f723d9" },
        Image { target: "gfx942", format: "hsaco", len: 57944, stamp: "754db72d9612f62465ad18cb4eaddeb5" },
        Image { target: "gfx950", format: "hsaco", len: 57368, stamp: "c966ac8355f1b95394c10c3a4b2bfba1" },
    ] },
    Bundle { module: "ragged-sort", frame: include_bytes!("rdna/ragged-sort.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 52360, stamp: "33e9131fa09def34df9b927f730475e9" },
        Image { target: "gfx11-generic", format: "hsaco", len: 55112, stamp: "d1ca54926ff158daadcb64e0bab336eb" },
        Image { target: "gfx12-generic", format: "hsaco", len: 57416, stamp: "a1e4f33a481258edf636733be68525dc" },
    ] },
    Bundle { module: "ragged-rank", frame: include_bytes!("cdna/ragged-rank.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 143256, stamp: "d816660b8d7fd71f793314d30e5bc7cd" },
        Image { target: "gfx942", format: "hsaco", len: 138712, stamp: "ebd3232de572485f2b54347bdd2fbd6e" },
        Image { target: "gfx950", format: "hsaco", len: 136920, stamp: "dbd7221c5476ef42feb9663f98c429a2" },
    ] },
    Bundle { module: "ragged-rank", frame: include_bytes!("rdna/ragged-rank.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 131144, stamp: "7e51463e2726f3076560fea189afef24" },
        Image { target: "gfx11-generic", format: "hsaco", len: 137416, stamp: "4e76a21f6fc2202f4986a3d3fef6fde1" },
        Image { target: "gfx12-generic", format: "hsaco", len: 144840, stamp: "7196af11fe9fc92ae9abd44650722109" },
    ] },
    Bundle { module: "ragged-rank-wide", frame: include_bytes!("cdna/ragged-rank-wide.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 100560, stamp: "08824e3e7622ec70e078521ed4e5cf82" },
        Image { target: "gfx942", format: "hsaco", len: 98256, stamp: "f3f376494dbed8ea2649795875ac422a" },
        Image { target: "gfx950", format: "hsaco", len: 96848, stamp: "62391bd196e52cea74e0a0c058e50627" },
    ] },
    Bundle { module: "ragged-rank-wide", frame: include_bytes!("rdna/ragged-rank-wide.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 103784, stamp: "07b73c29bb4514a95124316a616fdf85" },
        Image { target: "gfx11-generic", format: "hsaco", len: 108520, stamp: "c97cb156f2b5fa47854528c80ffd38a8" },
        Image { target: "gfx12-generic", format: "hsaco", len: 115048, stamp: "fcb02f3204030829cebcdf864f2830f1" },
    ] },
    Bundle { module: "merge", frame: include_bytes!("cdna/merge.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 43696, stamp: "00b13924cbc4c14247ccac3d41c0d78e" },
        Image { target: "gfx942", format: "hsaco", len: 42096, stamp: "6a999417c328d7052a2b1ce6a5cc42d0" },
        Image { target: "gfx950", format: "hsaco", len: 42096, stamp: "86fb57ad84d4e5f6b8d4ff192a66c7be" },
    ] },
    Bundle { module: "merge", frame: include_bytes!("rdna/merge.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 49560, stamp: "920b33aa4afea66a83234f045f7593a6" },
        Image { target: "gfx11-generic", format: "hsaco", len: 51032, stamp: "a0cab3730975635609596628a3b1b491" },
        Image { target: "gfx12-generic", format: "hsaco", len: 53464, stamp: "f18176417cfc689520f800812a7ae0ee" },
    ] },
    Bundle { module: "radix", frame: include_bytes!("cdna/radix.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 137272, stamp: "0587dfd5715678b12c9ddc2c2641adc4" },
        Image { target: "gfx942", format: "hsaco", len: 142392, stamp: "1d6c04cbfb9637dcb0be3595374cff58" },
        Image { target: "gfx950", format: "hsaco", len: 142648, stamp: "47b11812a378be3556baeb6252a70289" },
    ] },
    Bundle { module: "radix", frame: include_bytes!("rdna/radix.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 131712, stamp: "9765accd6f5106b31b14457f88c9fc2f" },
        Image { target: "gfx11-generic", format: "hsaco", len: 138368, stamp: "50971e746531cf064ed8d95c6ee0d852" },
        Image { target: "gfx12-generic", format: "hsaco", len: 150784, stamp: "833406eef224b2da71961fe656901744" },
    ] },
    Bundle { module: "radix-wide", frame: include_bytes!("cdna/radix-wide.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 104120, stamp: "c3946448b2d21b8c261999090f05f8b0" },
        Image { target: "gfx942", format: "hsaco", len: 106232, stamp: "4b9098c4637912393b60200640823892" },
        Image { target: "gfx950", format: "hsaco", len: 106232, stamp: "cda72b1593ef9f21df72a16513a0cb76" },
    ] },
    Bundle { module: "radix-wide", frame: include_bytes!("rdna/radix-wide.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 102256, stamp: "d0f6f8f97e754b535433c19bc8a507c6" },
        Image { target: "gfx11-generic", format: "hsaco", len: 108720, stamp: "2e985679bf5ce3277fb06a0f6f0e3c48" },
        Image { target: "gfx12-generic", format: "hsaco", len: 117168, stamp: "6faaf2e7d271c54c0861e50375ad82d5" },
    ] },
    Bundle { module: "top-k", frame: include_bytes!("cdna/top-k.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 253272, stamp: "aa64208a6e0b605e21d18162f131bbd3" },
        Image { target: "gfx942", format: "hsaco", len: 262744, stamp: "c1f58351e206d17f4c42b5e1e555b1a9" },
        Image { target: "gfx950", format: "hsaco", len: 257112, stamp: "39a43504c71117cb28c7b99294e88f33" },
    ] },
    Bundle { module: "top-k", frame: include_bytes!("rdna/top-k.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 265832, stamp: "3439797fa044cb3611a3bc2eacec7b45" },
        Image { target: "gfx11-generic", format: "hsaco", len: 294184, stamp: "f1844195258d2cef9e8b4a3ddb4611f3" },
        Image { target: "gfx12-generic", format: "hsaco", len: 319528, stamp: "cc0b1d906f9dbdf1b8ba8418918919c0" },
    ] },
    Bundle { module: "top-k-wide", frame: include_bytes!("cdna/top-k-wide.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 167400, stamp: "aea8bd7f278bf0bda68dccd1fa6df72b" },
        Image { target: "gfx942", format: "hsaco", len: 169000, stamp: "0523d60086832a5c4a985edd316d3793" },
        Image { target: "gfx950", format: "hsaco", len: 164776, stamp: "d334788689203564e1ab737fa5424735" },
    ] },
    Bundle { module: "top-k-wide", frame: include_bytes!("rdna/top-k-wide.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 170272, stamp: "6bfd857b5fbb30ffc5fee50411b88af0" },
        Image { target: "gfx11-generic", format: "hsaco", len: 188128, stamp: "00a1dda0bfda15b55406b1585f44606a" },
        Image { target: "gfx12-generic", format: "hsaco", len: 202336, stamp: "0be17a934c0ef5d1b599d37e5ceb79f8" },
    ] },
    Bundle { module: "top-k-skim", frame: include_bytes!("cdna/top-k-skim.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 223960, stamp: "110c63e5a10fe8cd871ab528a14c0e34" },
        Image { target: "gfx942", format: "hsaco", len: 224088, stamp: "021f9dab7c7be655e86359ec4559de08" },
        Image { target: "gfx950", format: "hsaco", len: 219800, stamp: "34dc81f2a412750ae1f576ae123c87b2" },
    ] },
    Bundle { module: "top-k-skim", frame: include_bytes!("rdna/top-k-skim.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 233992, stamp: "7466e7667221537ffea65cc9f49d5171" },
        Image { target: "gfx11-generic", format: "hsaco", len: 264392, stamp: "1b3b0d13fc1a566853c878ac6cf50a77" },
        Image { target: "gfx12-generic", format: "hsaco", len: 281288, stamp: "ea8a0508a8a77fe6e0132059c9d58540" },
    ] },
    Bundle { module: "top-k-long", frame: include_bytes!("cdna/top-k-long.zst"), images: &[
        Image { target: "gfx90a", format: "hsaco", len: 225024, stamp: "23b97677ac69fff27df7f1b2a970561c" },
        Image { target: "gfx942", format: "hsaco", len: 221952, stamp: "0cb108f9e8887a20eb3a82897c27ffd8" },
        Image { target: "gfx950", format: "hsaco", len: 216448, stamp: "0964a015798bf21c8c494610d6d1f3b5" },
    ] },
    Bundle { module: "top-k-long", frame: include_bytes!("rdna/top-k-long.zst"), images: &[
        Image { target: "gfx10-3-generic", format: "hsaco", len: 235384, stamp: "6e6a889030cab99405e968883c0bdd89" },
        Image { target: "gfx11-generic", format: "hsaco", len: 259000, stamp: "0d573d4d83e13d6c032377009262c927" },
        Image { target: "gfx12-generic", format: "hsaco", len: 279480, stamp: "193c005afda375d66ec0860eca4a3668" },
    ] },
]
