//! A function in a module, and its attributes.

use super::sys::{self, FUNCTION_INDEX, Ref};
use super::{Context, name_of};

/// Valid until passes are run on its module, which takes the module mutably.
pub(crate) struct Function<'m> {
    pub(super) context: &'m Context,
    pub(super) raw: Ref,
}

impl Function<'_> {
    pub(crate) fn name(&self) -> String {
        // SAFETY: the function is live.
        unsafe { name_of(self.context.api, self.raw) }
    }

    pub(crate) fn is_defined(&self) -> bool {
        // SAFETY: the function is live.
        unsafe { (self.context.api.LLVMIsDeclaration)(self.raw) == 0 }
    }

    pub(crate) fn is_kernel(&self) -> bool {
        // SAFETY: the function is live.
        sys::KERNEL_CALLING_CONVENTIONS.contains(&unsafe { (self.context.api.LLVMGetFunctionCallConv)(self.raw) })
    }

    /// Lets the function be deleted once it has been inlined everywhere.
    pub(crate) fn make_internal(&self) {
        // SAFETY: the function is live.
        unsafe { (self.context.api.LLVMSetLinkage)(self.raw, sys::INTERNAL_LINKAGE) }
    }

    /// Adds one of LLVM's own attributes, which take no value here, or else a named one.
    pub(crate) fn add_attribute(&self, name: &str, value: &str) {
        let Context { api, raw: context, .. } = *self.context;
        let (key, text) = (name.as_ptr().cast(), value.as_ptr().cast());
        // SAFETY: the function and its context are live, and strings are passed with their lengths.
        unsafe {
            let attribute = match (api.LLVMGetEnumAttributeKindForName)(key, name.len()) {
                0 => (api.LLVMCreateStringAttribute)(context, key, name.len() as _, text, value.len() as _),
                kind => (api.LLVMCreateEnumAttribute)(context, kind, 0),
            };
            (api.LLVMAddAttributeAtIndex)(self.raw, FUNCTION_INDEX, attribute);
        }
    }

    pub(crate) fn remove_attribute(&self, name: &str) {
        let (api, key) = (self.context.api, name.as_ptr().cast());
        // SAFETY: the function is live, and the name is passed with its length.
        unsafe {
            match (api.LLVMGetEnumAttributeKindForName)(key, name.len()) {
                0 => (api.LLVMRemoveStringAttributeAtIndex)(self.raw, FUNCTION_INDEX, key, name.len() as _),
                kind => (api.LLVMRemoveEnumAttributeAtIndex)(self.raw, FUNCTION_INDEX, kind),
            }
        }
    }
}
