//! Which files a program may open.

use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetStatus, Scope, make_bitflags, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};

/// The rights that are asked for. An older kernel enforces those that it knows, and seccomp the rest.
const ABI_WANTED: ABI = ABI::V6;

/// Programs and libraries, but not all of `/usr` or `/etc`: people keep work in `/usr/src`, and
/// secrets in `/etc`.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/sbin", "/lib", "/lib32", "/lib64",
    "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/include", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec", "/usr/local/include",
    "/nix/store", "/home/linuxbrew/.linuxbrew/Cellar",
    "/etc/ld.so.cache", "/etc/localtime", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies",
    "/dev/zero", "/dev/random", "/dev/urandom",
    "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu",
];

/// Plain files and folders. With no links there, the parent can trust the paths that it finds.
const SCRATCH: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    Execute | ReadFile | ReadDir | WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer
});

pub(super) fn is_supported() -> bool {
    strict().handle_access(AccessFs::from_all(ABI::V1)).is_ok()
}

pub(super) fn can_scope_signals() -> bool {
    strict().scope(Scope::Signal).is_ok()
}

fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

pub(in crate::stress::sandbox) struct FileRules(RulesetCreated);

impl FileRules {
    pub(super) fn new(readable: &[PathBuf], scratch: &Path) -> io::Result<Self> {
        let readable = SYSTEM.iter().map(Path::new).chain(readable.iter().map(PathBuf::as_path));
        let rules = || {
            Ruleset::default()
                .handle_access(AccessFs::from_all(ABI_WANTED))?
                .scope(Scope::from_all(ABI_WANTED))?
                .create()?
                .add_rules(path_beneath_rules(readable, AccessFs::from_read(ABI_WANTED)))?
                .add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], SCRATCH))
        };
        rules().map(Self).map_err(io::Error::other)
    }

    /// Binds this process and its children for good. It allocates nothing.
    pub(in crate::stress::sandbox) fn enforce(self) -> io::Result<()> {
        // Runtimes look up their own memory map, and no one else's entry is any of their business.
        let own = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let rules = self.0.add_rule(PathBeneath::new(own, AccessFs::ReadFile | AccessFs::ReadDir));
        match rules.and_then(RulesetCreated::restrict_self) {
            Ok(status) if status.ruleset != RulesetStatus::NotEnforced && status.no_new_privs => Ok(()),
            _ => Err(rustix::io::Errno::PERM.into()),
        }
    }
}
