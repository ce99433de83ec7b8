//! The system calls that a program is refused. It is a list of refusals, since a list of permissions
//! breaks with each new C library.

use libc::{c_long, sock_filter};

/// `AUDIT_ARCH_X86_64` or `AUDIT_ARCH_AARCH64`. Calls by another convention have other numbers.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xC000_003E } else { 0xC000_00B7 };

/// Calls from `fchmodat2` on are newer than this list, and seem not to exist. So do those of x32.
const FIRST_UNKNOWN: u32 = 452;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network, and other processes' sockets.
    libc::SYS_socket, libc::SYS_connect, libc::SYS_bind,
    // Leaving the process group, which is how everything is found and ended.
    libc::SYS_setsid, libc::SYS_setpgid, libc::SYS_unshare, libc::SYS_setns,
    // Changes to files that Landlock does not see, or sees only on newer kernels.
    libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr, libc::SYS_truncate,
    // Ways to learn of files without opening them.
    libc::SYS_getxattr, libc::SYS_lgetxattr, libc::SYS_inotify_add_watch, libc::SYS_fanotify_init,
    // What would outlive the program, or hold memory that is not counted as resident.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_semctl, libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_mq_open, libc::SYS_mq_unlink, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    // Reaching into other processes or the kernel.
    libc::SYS_ptrace, libc::SYS_process_vm_writev, libc::SYS_setpriority, libc::SYS_ioprio_set,
    libc::SYS_perf_event_open, libc::SYS_bpf, libc::SYS_userfaultfd, libc::SYS_syslog,
];

#[cfg(target_arch = "x86_64")]
const REFUSED_OLD: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_OLD: &[c_long] = &[];

/// Calls whose arguments a filter cannot see, or that take space by the gigabyte. Libraries do
/// without them when they seem not to exist.
const HIDDEN: &[c_long] = &[
    libc::SYS_io_uring_setup,
    libc::SYS_clone3,
    libc::SYS_openat2,
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_fallocate,
];

const SIGNALLING: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_send_signal,
];

/// Calls whose first argument is a process, or 0 for the caller.
const ONLY_ON_ITSELF: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
    libc::SYS_migrate_pages,
];

/// The calls that open a file, and the place of their flags.
const OPENING: &[(c_long, u32)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

const F_SETOWN_EX: i32 = 15;

/// A condition on the low half of an argument: its place, a mask, and a value for the masked bits.
#[derive(Clone, Copy)]
enum When {
    Is(u32, i32, i32),
    IsNot(u32, i32, i32),
}

/// Where Landlock cannot keep signals inside the sandbox, none can be sent at all.
pub(super) fn filter(are_signals_scoped: bool) -> Vec<sock_filter> {
    use When::{Is, IsNot};
    let mut program = vec![
        load(4),
        jump(libc::BPF_JEQ, ARCHITECTURE, 1, 0),
        give(libc::SECCOMP_RET_KILL_PROCESS),
        load(0),
        jump(libc::BPF_JGE, FIRST_UNKNOWN, 0, 1),
        fail(libc::ENOSYS),
    ];
    let signalling = if are_signals_scoped { &[] } else { SIGNALLING };
    for (calls, error) in [
        (REFUSED, libc::EPERM),
        (REFUSED_OLD, libc::EPERM),
        (signalling, libc::EPERM),
        (HIDDEN, libc::ENOSYS),
    ] {
        program.extend(calls.iter().flat_map(|&call| [jump(libc::BPF_JEQ, number(call), 0, 1), fail(error)]));
    }
    let conditional = [
        // A pair of datagram sockets can send to any address.
        (libc::SYS_socketpair, IsNot(1, 0b1011, libc::SOCK_STREAM)),
        (libc::SYS_socketpair, IsNot(0, !0, libc::AF_UNIX)),
        (libc::SYS_clone, IsNot(0, libc::CLONE_NEWUSER | libc::CLONE_PARENT, 0)),
        (libc::SYS_prctl, Is(0, !0, libc::PR_SET_CHILD_SUBREAPER)),
        // The owner of a descriptor gets signals from it, and a lease holds up whoever opens the file.
        (libc::SYS_fcntl, Is(1, !0, libc::F_SETOWN)),
        (libc::SYS_fcntl, Is(1, !0, F_SETOWN_EX)),
        (libc::SYS_fcntl, Is(1, !0, libc::F_SETLEASE)),
        // Only the requests of terminals and pipes, and none that changes a file's attributes.
        (libc::SYS_ioctl, IsNot(1, 0xFF00, 0x5400)),
    ];
    let on_others = ONLY_ON_ITSELF.iter().map(|&call| (call, IsNot(0, !0, 0)));
    // Opening a file can empty it, even if that is for reading or for no access at all.
    let emptying = OPENING.iter().flat_map(|&(call, flags)| {
        [libc::O_RDONLY, 0b11].map(|mode| (call, Is(flags, libc::O_TRUNC | 0b11, libc::O_TRUNC | mode)))
    });
    for (call, when) in conditional.into_iter().chain(on_others).chain(emptying) {
        let (Is(place, mask, value) | IsNot(place, mask, value)) = when;
        let is_refused_if_equal = matches!(when, Is(..));
        program.extend([
            load(0),
            jump(libc::BPF_JEQ, number(call), 0, 4),
            load(16 + 8 * place),
            step(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, mask.cast_unsigned()),
            jump(
                libc::BPF_JEQ,
                value.cast_unsigned(),
                (!is_refused_if_equal).into(),
                is_refused_if_equal.into(),
            ),
            fail(libc::EPERM),
        ]);
    }
    program.push(give(libc::SECCOMP_RET_ALLOW));
    program
}

fn number(call: c_long) -> u32 {
    call.cast_unsigned() as u32
}

fn step(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Loads a word of `seccomp_data`: the call at 0, the architecture at 4, and the arguments from 16.
fn load(offset: u32) -> sock_filter {
    step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

/// Skips `jt` steps if the comparison holds, and `jf` if not.
fn jump(comparison: u32, value: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { jt, jf, ..step(libc::BPF_JMP | comparison | libc::BPF_K, value) }
}

fn give(action: u32) -> sock_filter {
    step(libc::BPF_RET | libc::BPF_K, action)
}

fn fail(error: i32) -> sock_filter {
    give(libc::SECCOMP_RET_ERRNO | error.cast_unsigned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The error that the filter gives a call, or 0. This reaches what only other kernels would.
    fn error(program: &[sock_filter], call: c_long, arguments: [i32; 3]) -> i32 {
        let [first, second, third] = arguments.map(i32::cast_unsigned);
        let data = [number(call), ARCHITECTURE, 0, 0, first, 0, second, 0, third, 0];
        let (mut at, mut held) = (0, 0);
        loop {
            let sock_filter { code, jt, jf, k } = program[at];
            let skip = |holds| usize::from(if holds { jt } else { jf });
            match u32::from(code) {
                libc::BPF_RET => return (k & libc::SECCOMP_RET_DATA).cast_signed(),
                libc::BPF_ABS => held = data[k as usize / 4],
                code if code == libc::BPF_ALU | libc::BPF_AND => held &= k,
                code if code == libc::BPF_JMP | libc::BPF_JGE => at += skip(held >= k),
                _ => at += skip(held == k),
            }
            at += 1;
        }
    }

    #[test]
    fn it_covers_what_an_older_landlock_does_not() {
        let (old, new) = (filter(false), filter(true));
        assert_eq!([&old, &new].map(|program| error(program, libc::SYS_kill, [1, 9, 0])), [libc::EPERM, 0]);
        let opening = |mode| error(&old, libc::SYS_openat, [0, 0, libc::O_TRUNC | mode]);
        assert_eq!(
            [libc::O_RDONLY, libc::O_WRONLY, libc::O_RDWR, 3].map(opening),
            [libc::EPERM, 0, 0, libc::EPERM]
        );
        assert_eq!(error(&old, libc::SYS_openat, [0, 0, libc::O_RDONLY]), 0);
        assert_eq!(error(&old, 0x4000_0000 | libc::SYS_socket, [0; 3]), libc::ENOSYS);
    }
}
