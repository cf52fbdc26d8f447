//! Our bindings of HIP and CUDA, against bindings generated from the vendors' headers.

#[macro_use]
#[path = "../../../../host/src/runtime/backend/functions.rs"]
mod functions;

/// Compares every function of a table with its namesake in `generated`. Each is listed with a `_` for each parameter.
macro_rules! compare {
    ($abi:literal, $table:ident { $($name:ident($($parameter:tt)*))* }) => {
        // This does not compile if a function is left out.
        let _ = |sys::$table { $($name: _),* }| ();
        $(
            let theirs = generated::$name as unsafe extern $abi fn($($parameter),*) -> _;
            let ours = super::field_type(|table: sys::$table| table.$name);
            assert_eq!(super::c_type(ours), super::c_type(std::any::type_name_of_val(&theirs)), stringify!($name));
        )*
    };
}

mod cuda;
mod hip;

use std::any::type_name;

/// A function's parameters and result, less what C's calling convention ignores: `const`, what an opaque handle points to,
/// and the name of an enumeration.
fn c_type(name: &str) -> String {
    let name = name[name.find("fn(").unwrap()..].replace("*const", "*mut");
    let word = |word: &str| match word.rsplit("::").next().unwrap() {
        opaque if opaque.starts_with("ihip") || opaque.ends_with("_st") => "c_void".to_owned(),
        enumeration if enumeration.ends_with("_enum") => "u32".to_owned(),
        other => other.to_owned(),
    };
    name.split([' ', '(', ')', ',']).map(word).collect::<Vec<_>>().join(" ")
}

fn field_type<Table, Field>(_: fn(Table) -> Field) -> &'static str {
    type_name::<Field>()
}

#[test]
fn the_comparison_tells_types_apart() {
    let names =
        [type_name::<fn(i32)>(), type_name::<fn(u32)>(), type_name::<fn(*mut i32)>(), type_name::<fn() -> i32>()];
    assert_eq!(names.map(c_type).iter().collect::<std::collections::HashSet<_>>().len(), names.len());
}
