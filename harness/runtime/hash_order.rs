//! A library, preloaded into a test process, that derives `HashMap`'s hash keys from a seed. A test that
//! depends on iteration order then does the same on every run. All other randomness is left alone.

#![no_std]

use core::ffi::{c_char, c_int, c_uint, c_ulong, c_void};

/// The standard library asks for its hash keys, and only for those, with this flag.
const INSECURE: c_uint = 4;
const KEY_BYTES: usize = 16;
/// `AT_EXECFN`: the path that was given to `execve`.
const EXECUTED_FILE: c_ulong = 31;
const NEXT_LIBRARY: *mut c_void = -1_isize as *mut c_void;

type GetRandom = unsafe extern "C" fn(*mut u8, usize, c_uint) -> isize;

#[link(name = "c")]
extern "C" {
    fn abort() -> !;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn getauxval(entry: c_ulong) -> c_ulong;
    fn getenv(name: *const c_char) -> *const c_char;
    fn mkdir(path: *const c_char, mode: c_uint) -> c_int;
    fn setenv(name: *const c_char, value: *const c_char, overwrite: c_int) -> c_int;
    fn strcmp(one: *const c_char, other: *const c_char) -> c_int;
    fn unsetenv(name: *const c_char) -> c_int;
}

static mut SEED: u8 = 0;

#[used]
#[link_section = ".init_array"]
static ON_LOAD: unsafe extern "C" fn() = on_load;

/// Runs before the process has threads. A runner passes the library on to the test binary, which
/// does not pass it on: its children may be any program.
unsafe extern "C" fn on_load() {
    let seed = getenv(name(b"MUTATE_HASH_SEED\0"));
    SEED = if seed.is_null() { 0 } else { *seed as u8 };
    let binary = getenv(name(b"MUTATE_HASH_BINARY\0"));
    if binary.is_null() || strcmp(binary, getauxval(EXECUTED_FILE) as *const c_char) != 0 {
        return;
    }
    take(b"MUTATE_HASH_SEED\0");
    take(b"MUTATE_HASH_BINARY\0");
    // Tells the harness that the order is fixed.
    let mark = take(b"MUTATE_HASH_MARK\0");
    if !mark.is_null() {
        mkdir(mark, 0o700);
    }
    let users_own = take(b"MUTATE_USER_PRELOAD\0");
    if users_own.is_null() {
        unsetenv(name(b"LD_PRELOAD\0"));
    } else {
        setenv(name(b"LD_PRELOAD\0"), users_own, 1);
    }
}

/// Removes a variable and returns its value, which stays valid in the initial environment.
unsafe fn take(variable: &[u8]) -> *const c_char {
    let value = getenv(name(variable));
    unsetenv(name(variable));
    value
}

fn name(terminated: &[u8]) -> *const c_char {
    terminated.as_ptr().cast()
}

/// # Safety
///
/// As for the C library's function: `buffer` must have room for `length` bytes.
#[no_mangle]
pub unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, flags: c_uint) -> isize {
    if flags == INSECURE && length == KEY_BYTES {
        buffer.write_bytes(SEED, length);
        return length as isize;
    }
    let real: GetRandom = core::mem::transmute(dlsym(NEXT_LIBRARY, name(b"getrandom\0")));
    real(buffer, length, flags)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: `abort` has no precondition.
    unsafe { abort() }
}
