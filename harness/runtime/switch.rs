//! The run-time switch that an instrumented tree links. The harness compiles it with the project's
//! own toolchain, so it uses only old, plain Rust and has no dependencies.
//!
//! Every process of one test maps the same switch file, made of 64-bit words:
//!
//! | Word | Meaning |
//! |---|---|
//! | first | the active site plus one, or 0 for none |
//! | one for each site | its hit count |
//! | next | the watched function plus one, or 0 for none |
//! | next three | what `watch.rs` recorded of it |
//! | last | how many threads ran the active mutant |
//!
//! Counts in a shared mapping survive any kind of exit, and the harness can read them at any time.

use std::cell::Cell;
use std::ffi::{OsString, c_void};
use std::fs::{self, OpenOptions};
use std::os::raw::{c_int, c_long};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::io::AsRawFd;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SWITCH_FILE_VARIABLE: &str = "MUTATE_SWITCH_FILE";
/// Counts the hits of processes that cannot tell which test started them. No mutant is active there.
const UNTRACKED_FILE: &str = env!("MUTATE_UNTRACKED_FILE");
/// The words that belong to no site.
const OTHER_WORDS: usize = 6;
const READ_WRITE: c_int = 3;
const SHARED: c_int = 1;

extern "C" {
    fn mmap(
        address: *mut c_void,
        length: usize,
        protection: c_int,
        flags: c_int,
        file: c_int,
        offset: c_long,
    ) -> *mut c_void;
}

static mut WORDS: &[AtomicU64] = &[];
/// False during constant evaluation, and in a constructor that runs before ours.
static mut MAPPED: bool = false;

thread_local!(static RAN_THE_MUTANT: Cell<bool> = const { Cell::new(false) });

/// The priority puts this before the project's own constructors, which may call a `const fn`.
#[used]
#[cfg_attr(target_vendor = "apple", link_section = "__DATA,__mod_init_func")]
#[cfg_attr(not(target_vendor = "apple"), link_section = ".init_array.00100")]
static BEFORE_MAIN: extern "C" fn() = map_once;

#[cold]
extern "C" fn map_once() {
    // SAFETY: this first runs before `main`, while the process has one thread.
    unsafe {
        if !MAPPED {
            // Set first, because the project's own allocator may hold a switch.
            MAPPED = true;
            WORDS = map_switch_file();
        }
    }
}

/// Counts a hit at `site`, and says whether its mutant is the active one.
pub fn on(site: usize) -> bool {
    // SAFETY: both statics are written only before `main`.
    let words = unsafe {
        if !MAPPED {
            map_once();
        }
        WORDS
    };
    if site + OTHER_WORDS >= words.len() {
        return false;
    }
    // Cheaper than an atomic addition. Threads may lose each other's hits, but never all of them.
    let hits = &words[site + 1];
    hits.store(hits.load(Relaxed) + 1, Relaxed);
    let active = words[0].load(Relaxed) == site as u64 + 1;
    if active && !RAN_THE_MUTANT.with(|ran| ran.replace(true)) {
        words[words.len() - 1].fetch_add(1, Relaxed);
    }
    active
}

/// The same for a `const fn`, which cannot count threads. A constant that calls this does not
/// compile, so its mutant gets a build of its own.
#[cfg(not(before_rust_1_83))]
#[inline(never)]
pub const fn on_in_const_fn(site: usize) -> bool {
    // SAFETY: as in `on`. Both words lie in the mapping.
    unsafe {
        let words = WORDS;
        assert!(MAPPED, "a constant depends on a mutant");
        if site + OTHER_WORDS >= words.len() {
            return false;
        }
        let words = words.as_ptr() as *mut u64;
        *words.add(site + 1) += 1;
        *words == site as u64 + 1
    }
}

/// Where to record the results of `function`, if it is the watched one.
pub fn watch_words(function: usize) -> Option<[&'static AtomicU64; 3]> {
    // SAFETY: as in `on`.
    match unsafe { WORDS } {
        [_, .., watched, a, b, c, _] if watched.load(Relaxed) == function as u64 + 1 => {
            Some([a, b, c])
        }
        _ => None,
    }
}

fn map_switch_file() -> &'static [AtomicU64] {
    let path = match std::env::var_os(SWITCH_FILE_VARIABLE).or_else(switch_file_of_an_ancestor) {
        Some(path) => path,
        None => UNTRACKED_FILE.into(),
    };
    // Running on without the file would look like a missed mutant.
    map(path.as_ref()).unwrap_or_else(|| {
        eprintln!("MUTATE-NO-ANSWER the run-time switch could not be read");
        std::process::abort()
    })
}

fn map(path: &Path) -> Option<&'static [AtomicU64]> {
    let file = OpenOptions::new().read(true).write(true).open(path).ok()?;
    let bytes = file.metadata().ok()?.len() as usize;
    // SAFETY: the mapping covers the file, is aligned to a page and is never unmapped.
    unsafe {
        let anywhere = std::ptr::null_mut();
        let start = mmap(anywhere, bytes, READ_WRITE, SHARED, file.as_raw_fd(), 0);
        if start as isize == -1 {
            return None;
        }
        Some(std::slice::from_raw_parts(start.cast(), bytes / 8))
    }
}

/// A test may start the project's binary with an empty environment.
fn switch_file_of_an_ancestor() -> Option<OsString> {
    let prefix = format!("{}=", SWITCH_FILE_VARIABLE);
    let mut process = "self".to_string();
    loop {
        let environment = fs::read(format!("/proc/{}/environ", process)).unwrap_or_default();
        for entry in environment.split(|byte| *byte == 0) {
            if entry.starts_with(prefix.as_bytes()) {
                return Some(OsString::from_vec(entry[prefix.len()..].to_vec()));
            }
        }
        let stat = fs::read_to_string(format!("/proc/{}/stat", process)).ok()?;
        let after_name = stat.rsplit(')').next()?;
        process = after_name.split_whitespace().nth(1)?.to_string();
    }
}
