//! The seccomp filter that confines generated calls to memory and their own output.

use std::process::ExitStatus;

/// The filter's instructions, one number on each line, as `runtime/confinement.rs` reads them.
/// The error says why this system has no such filter.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub(super) fn compile() -> Result<String, String> {
    let program = linux::program().map_err(|cause| cause.to_string())?;
    let lines = program.iter().map(|it| {
        let ([c0, c1], [k0, k1, k2, k3]) = (it.code.to_ne_bytes(), it.k.to_ne_bytes());
        format!(
            "{}\n",
            u64::from_ne_bytes([c0, c1, it.jt, it.jf, k0, k1, k2, k3])
        )
    });
    Ok(lines.collect())
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
pub(super) fn compile() -> Result<String, String> {
    Err("that needs seccomp, on 64-bit Linux".to_owned())
}

/// Whether the filter ended the process. It also ends one that aborts, since `abort` sends a signal.
pub(super) fn was_violated(status: ExitStatus, stderr: &str) -> bool {
    use std::os::unix::process::ExitStatusExt;
    let aborts = ["memory allocation of", "has overflowed its stack"];
    status.signal() == Some(signal_hook::consts::SIGSYS)
        && !aborts.iter().any(|it| stderr.contains(it))
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod linux {
    use std::collections::BTreeMap;

    use seccompiler::{
        BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
        SeccompFilter, SeccompRule,
    };

    /// What an allocator, a hash map, a lock, a panic and the end of a thread need.
    const ALLOWED: [i64; 19] = [
        libc::SYS_brk,
        libc::SYS_clock_gettime,
        libc::SYS_exit,
        libc::SYS_exit_group,
        libc::SYS_futex,
        libc::SYS_getpid,
        libc::SYS_getrandom,
        libc::SYS_gettid,
        libc::SYS_madvise,
        libc::SYS_mprotect,
        libc::SYS_mremap,
        libc::SYS_munmap,
        libc::SYS_rt_sigaction,
        libc::SYS_rt_sigprocmask,
        libc::SYS_rt_sigreturn,
        libc::SYS_sched_getaffinity,
        libc::SYS_sched_yield,
        libc::SYS_setitimer,
        libc::SYS_sigaltstack,
    ];

    pub(super) fn program() -> Result<BpfProgram, BackendError> {
        let only_if = |argument, test, value: i32| {
            let value = u64::from(value.cast_unsigned());
            let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?;
            SeccompRule::new(vec![condition])
        };
        let mut rules = BTreeMap::from(ALLOWED.map(|call| (call, Vec::new())));
        let anonymous = SeccompCmpOp::MaskedEq(u64::from(libc::MAP_ANONYMOUS.cast_unsigned()));
        let memory = only_if(3, anonymous, libc::MAP_ANONYMOUS)?;
        rules.insert(libc::SYS_mmap, vec![memory]);
        for call in [libc::SYS_write, libc::SYS_writev] {
            let streams = [libc::STDOUT_FILENO, libc::STDERR_FILENO].into_iter();
            let streams = streams.map(|stream| only_if(0, SeccompCmpOp::Eq, stream));
            rules.insert(call, streams.collect::<Result<_, _>>()?);
        }
        // Not an error code, which a constructor could ignore and so end up in a test.
        let (otherwise, architecture) = (SeccompAction::KillProcess, std::env::consts::ARCH);
        SeccompFilter::new(
            rules,
            otherwise,
            SeccompAction::Allow,
            architecture.try_into()?,
        )?
        .try_into()
    }
}
