//! Outputs that exist already: files with a mode and an owner, links, pipes and devices.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};

use crate::sandbox::{Sandbox, array, shell};

fn sandbox() -> Sandbox {
    Sandbox::with_input(&array("|u1", &[2], &[2, 1]))
}

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    fs::metadata(sandbox.path(name)).unwrap().mode() & 0o7777
}

#[test]
fn a_file_keeps_its_mode_and_a_new_one_follows_the_umask() {
    for kept in [0o600, 0o666, 0o750] {
        let sandbox = sandbox();
        fs::set_permissions(sandbox.path("in.npy"), Permissions::from_mode(kept)).unwrap();
        sandbox.expect(0, &mut shell("umask 027; wavekit sort in.npy -o in.npy --indices new.npy"));
        sandbox.assert_holds("in.npy", "|u1", &[2], &[1, 2]);
        assert_eq!((mode(&sandbox, "in.npy"), mode(&sandbox, "new.npy")), (kept, 0o640));
    }
}

#[test]
fn a_read_only_file_is_replaced_only_by_one_who_may_write_it() {
    let sandbox = sandbox();
    let path = sandbox.path("in.npy");
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    // Only root may, and then the file must not become root's.
    if File::options().write(true).open(&path).is_err() {
        return sandbox.fails("sort in.npy -o in.npy", "cannot write in.npy: Permission denied");
    }
    chown(&path, Some(1), Some(2)).unwrap();
    sandbox.succeeds("sort in.npy -o in.npy");
    let metadata = fs::metadata(&path).unwrap();
    assert_eq!((metadata.uid(), metadata.gid(), mode(&sandbox, "in.npy")), (1, 2, 0o444));
}

#[test]
fn an_output_is_written_through_links_even_to_a_file_that_is_not_there_yet() {
    let sandbox = sandbox();
    fs::create_dir(sandbox.path("folder")).unwrap();
    symlink("folder/second.npy", sandbox.path("link.npy")).unwrap();
    symlink("real.npy", sandbox.path("folder/second.npy")).unwrap();
    sandbox.fails("sort in.npy -o link.npy --indices folder/real.npy", "cannot both go to");
    for (option, expected) in [("", [1, 2]), (" --descending", [2, 1])] {
        sandbox.succeeds(&format!("sort in.npy -o link.npy{option}"));
        sandbox.assert_holds("folder/real.npy", "|u1", &[2], &expected);
        assert!(sandbox.path("link.npy").is_symlink());
    }
    symlink("loop.npy", sandbox.path("loop.npy")).unwrap();
    sandbox.fails("sort in.npy -o loop.npy", "cannot write loop.npy");
}

#[test]
fn results_can_be_thrown_away() {
    let sandbox = sandbox();
    assert_eq!(sandbox.succeeds("sort in.npy -o /dev/null --indices /dev/null").out, "");
    assert!(fs::metadata("/dev/null").unwrap().file_type().is_char_device());
}

#[test]
fn named_pipes_are_read_and_written() {
    let sandbox = sandbox();
    let script = "mkfifo in out; cat in.npy >in & wavekit sort in -o out & cat out >out.npy; wait $!";
    sandbox.expect(0, &mut shell(script));
    sandbox.assert_holds("out.npy", "|u1", &[2], &[1, 2]);
    sandbox.fails("sort in.npy -o out --indices ./out", "cannot both go to");
}

#[test]
fn the_name_of_standard_output_appends_as_it_does() {
    let sandbox = sandbox();
    let script = "wavekit sort in.npy -o - >out.npy; echo old >log; wavekit sort in.npy -o /dev/stdout >>log";
    sandbox.expect(0, &mut shell(script));
    let [log, out] = ["log", "out.npy"].map(|name| fs::read(sandbox.path(name)).unwrap());
    assert_eq!(log, [b"old\n", &out[..]].concat());
}
