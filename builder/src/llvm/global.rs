//! A module's variables and undefined functions, and who uses them.

use std::collections::BTreeSet;
use std::ffi::CStr;

use super::sys::{self, Ref};
use super::{Function, Module, list, name_of};

/// Valid until passes are run on its module, which takes the module mutably.
pub(crate) struct Variable<'m> {
    module: &'m Module<'m>,
    raw: Ref,
}

impl Module<'_> {
    pub(crate) fn variables(&self) -> Vec<Variable<'_>> {
        let api = self.context.api;
        // SAFETY: the module is live.
        let all = unsafe { list((api.LLVMGetFirstGlobal)(self.raw), api.LLVMGetNextGlobal) };
        all.into_iter().map(|raw| Variable { module: self, raw }).collect()
    }

    /// Every function, with a body or without.
    pub(crate) fn functions(&self) -> Vec<Function<'_>> {
        let api = self.context.api;
        // SAFETY: the module is live.
        let all = unsafe { list((api.LLVMGetFirstFunction)(self.raw), api.LLVMGetNextFunction) };
        all.into_iter().map(|raw| Function { context: self.context, raw }).collect()
    }

    /// The names of the functions that call this one.
    pub(crate) fn callers(&self, function: &Function) -> BTreeSet<String> {
        self.users(function.raw)
    }

    /// The names of the functions that use a value of this module, directly or within a constant.
    fn users(&self, value: Ref) -> BTreeSet<String> {
        let (api, mut names) = (self.context.api, BTreeSet::new());
        // SAFETY: the value is live, and so are its users. An instruction is in a block, which is in a function.
        unsafe {
            for usage in list((api.LLVMGetFirstUse)(value), api.LLVMGetNextUse) {
                let user = (api.LLVMGetUser)(usage);
                if !(api.LLVMIsAInstruction)(user).is_null() {
                    let raw = (api.LLVMGetBasicBlockParent)((api.LLVMGetInstructionParent)(user));
                    names.insert(Function { context: self.context, raw }.name());
                } else if !(api.LLVMIsAConstantExpr)(user).is_null() {
                    names.extend(self.users(user));
                }
            }
        }
        names
    }
}

impl Variable<'_> {
    pub(crate) fn name(&self) -> String {
        // SAFETY: the variable is live.
        unsafe { name_of(self.module.context.api, self.raw) }
    }

    pub(crate) fn is_defined(&self) -> bool {
        // SAFETY: the variable is live.
        unsafe { (self.module.context.api.LLVMIsDeclaration)(self.raw) == 0 }
    }

    /// Lets the variable be deleted if nothing uses it.
    pub(crate) fn make_internal(&self) {
        // SAFETY: the variable is live.
        unsafe { (self.module.context.api.LLVMSetLinkage)(self.raw, sys::INTERNAL_LINKAGE) }
    }

    pub(crate) fn is_in_section(&self, name: &CStr) -> bool {
        // SAFETY: the variable is live, and its section is null or a C string.
        unsafe {
            let section = (self.module.context.api.LLVMGetSection)(self.raw);
            !section.is_null() && CStr::from_ptr(section) == name
        }
    }

    pub(crate) fn address_space(&self) -> u32 {
        let api = self.module.context.api;
        // SAFETY: the variable is live, and is a pointer.
        unsafe { (api.LLVMGetPointerAddressSpace)((api.LLVMTypeOf)(self.raw)) }
    }

    /// Its size, rounded up to its alignment.
    pub(crate) fn bytes(&self) -> u64 {
        let api = self.module.context.api;
        // SAFETY: the variable and its module are live.
        unsafe {
            let layout = (api.LLVMGetModuleDataLayout)(self.module.raw);
            let size = (api.LLVMABISizeOfType)(layout, (api.LLVMGlobalGetValueType)(self.raw));
            size.next_multiple_of((api.LLVMGetAlignment)(self.raw).max(1).into())
        }
    }

    /// The names of the functions that use it.
    pub(crate) fn users(&self) -> BTreeSet<String> {
        self.module.users(self.raw)
    }

    /// Replaces it by one in another address space, which is not initialised. LLVM numbers the name to make it unique.
    pub(crate) fn relocate(self, address_space: u32, name: &CStr) {
        let api = self.module.context.api;
        // SAFETY: the variable and its module are live. It is deleted once nothing uses it, and `self` goes with it.
        unsafe {
            let contents = (api.LLVMGlobalGetValueType)(self.raw);
            let moved = (api.LLVMAddGlobalInAddressSpace)(self.module.raw, contents, name.as_ptr(), address_space);
            (api.LLVMSetInitializer)(moved, (api.LLVMGetUndef)(contents));
            (api.LLVMSetAlignment)(moved, (api.LLVMGetAlignment)(self.raw));
            (api.LLVMSetLinkage)(moved, sys::INTERNAL_LINKAGE);
            (api.LLVMReplaceAllUsesWith)(self.raw, (api.LLVMConstAddrSpaceCast)(moved, (api.LLVMTypeOf)(self.raw)));
            (api.LLVMDeleteGlobal)(self.raw);
        }
    }
}
