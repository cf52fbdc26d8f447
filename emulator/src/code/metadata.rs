//! The MessagePack note in which a code object describes its kernels.

use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Metadata {
    /// Such as `amdgcn-amd-amdhsa--gfx90a:xnack-`.
    #[serde(rename = "amdhsa.target")]
    target: String,
    #[serde(rename = "amdhsa.kernels")]
    pub(super) kernels: Vec<KernelMetadata>,
}

impl Metadata {
    /// The processor's name, without the triple or features.
    pub(super) fn processor(&self) -> &str {
        let name = self.target.find("gfx").map_or(&*self.target, |start| &self.target[start..]);
        name.split_once(':').map_or(name, |(name, _features)| name)
    }
}

#[derive(Deserialize)]
pub(crate) struct KernelMetadata {
    #[serde(rename = ".name")]
    pub(crate) name: String,
    /// The name of the kernel's descriptor.
    #[serde(rename = ".symbol")]
    pub(crate) symbol: String,
    #[serde(rename = ".args", default)]
    pub(crate) arguments: Vec<Argument>,
    #[serde(rename = ".kernarg_segment_size")]
    pub(crate) argument_bytes: u16,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub(crate) max_block_size: u32,
    #[serde(rename = ".reqd_workgroup_size")]
    pub(crate) required_block: Option<[u32; 3]>,
    #[serde(rename = ".sgpr_count")]
    pub(crate) sgprs: u32,
    #[serde(rename = ".vgpr_count")]
    pub(crate) vgprs: u32,
}

#[derive(Deserialize)]
pub(crate) struct Argument {
    #[serde(rename = ".offset")]
    offset: u16,
    #[serde(rename = ".size")]
    size: u16,
    #[serde(rename = ".value_kind")]
    kind: String,
}

impl Argument {
    /// Where the argument lies in the argument segment.
    pub(crate) fn range(&self) -> std::ops::Range<usize> {
        let start = usize::from(self.offset);
        start..start + usize::from(self.size)
    }

    /// The name of an argument that the runtime supplies, such as `block_count_x`.
    pub(crate) fn hidden(&self) -> Option<&str> {
        self.kind.strip_prefix("hidden_")
    }
}
