//! Confines the thread of a generated test. The project's own toolchain compiles this, so it has no
//! dependencies: the harness compiles the seccomp filter, and this only installs it.

use std::os::raw::{c_int, c_long, c_ulong};

const PR_SET_SECCOMP: c_int = 22;
const PR_SET_NO_NEW_PRIVS: c_int = 38;
const SECCOMP_MODE_FILTER: c_ulong = 2;
/// Counts CPU time, and ends the process with SIGPROF.
const ITIMER_PROF: c_int = 2;
const STEP_MICROSECONDS: c_long = 300_000;

#[repr(C)]
struct Program {
    length: u16,
    instructions: *const u64,
}

extern "C" {
    fn prctl(option: c_int, ...) -> c_int;
    fn setitimer(which: c_int, new: *const [c_long; 4], old: *mut [c_long; 4]) -> c_int;
}

/// Returns the test's input. From then on, any system call that the filter does not allow ends the
/// process. Panics if the filter cannot be installed.
pub fn enter() -> String {
    let read = |variable: &str| {
        let path = std::env::var_os(variable).expect("only mutate runs this test");
        std::fs::read_to_string(path).expect("mutate wrote this file")
    };
    let (filter, input) = (read("MUTATE_FILTER"), read("MUTATE_INPUT"));
    let instructions = filter.lines().map(|line| line.parse().expect("a number"));
    let instructions: Vec<u64> = instructions.collect();
    let program = Program {
        length: instructions.len() as u16,
        instructions: instructions.as_ptr(),
    };
    let (yes, unused): (c_ulong, c_ulong) = (1, 0);
    // SAFETY: these are the arguments that prctl(2) documents, and the kernel copies the program.
    let installed = unsafe {
        prctl(PR_SET_NO_NEW_PRIVS, yes, unused, unused, unused) == 0
            && prctl(
                PR_SET_SECCOMP,
                SECCOMP_MODE_FILTER,
                &program as *const Program,
            ) == 0
    };
    if !installed {
        let cause = std::io::Error::last_os_error();
        panic!("MUTATE-NOT-CONFINED {}", cause);
    }
    input
}

/// Ends the process unless this is called again within a fraction of a second of CPU time.
pub fn restart_timer() {
    // SAFETY: an `itimerval` is these four words, the last two being the time left.
    unsafe {
        setitimer(
            ITIMER_PROF,
            &[0, 0, 0, STEP_MICROSECONDS],
            std::ptr::null_mut(),
        )
    };
}
