"""Walls a script in with the Linux kernel's own means, none of which needs root.

Landlock decides which files it can open, seccomp which system calls it can make, and rlimits how much it
can use. `docs/teachers.md` says what that does and does not promise.
"""

import errno
import importlib.util
import os
import resource
import socket
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock

from bugbot_classroom.running.order import MAX_FILE_BYTES, MAX_MEMORY

_SECRET_PACKAGE = "bugbot_lessons"  # it holds the solutions
_LIBRARY_FOLDERS = ("site-packages", "dist-packages")
_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/zoneinfo",
    "/usr/share/fonts",
)
_SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/proc/cpuinfo")

_HARMLESS_CALLS = """
    read write readv writev pread64 pwrite64 sendfile lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    fsync fdatasync ftruncate flock umask
    brk mmap mprotect munmap mremap madvise mbind get_mempolicy membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    select pselect6 poll ppoll epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg getsockopt getsockname getpeername shutdown
    futex set_robust_list rseq sched_yield sched_getaffinity getcpu exit exit_group
    time times getpid getppid gettid getuid geteuid getgid getegid getrlimit getrusage
    getrandom uname sysinfo sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
""".split()  # noqa: SIM905
# Landlock cannot limit these to the script's own files or threads, and shutil, SQLite and ZeroMQ give up
# if they fail. So they report success and do nothing.
_IGNORED_CALLS = ("chmod", "fchmod", "fchmodat", "fchown", "utimensat", "listxattr", "sched_setscheduler")
_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # duplicating, flags and locks; not F_SETOWN, which sends signals
_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # what Python asks of any file
_SET_NAME = 15
_CLONE_THREAD = 0x10000


class Walls:
    """Made once in the process that forks the scripts. From then on, it and they can open only
    Python's libraries and `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._filter = _system_call_filter()
        importlib.util.find_spec("_")  # has Python list its path now, as some of it will not be listable
        rules = Landlock(strict=False).allow_all_network()  # seccomp refuses every new socket instead
        rules.allow_read_write(scratch).add_path_rule(scratch, access=AccessFs.REFER)
        rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        rules.add_path_rule(*(path for path in _import_path() if _is_library(path)), access=AccessFs.READ_DIR)
        for path in set(_readable()):
            rules.add_path_rule(path, access=AccessFs.READ_FILE | (AccessFs.READ_DIR if path.is_dir() else 0))
        rules.apply()

    def close_in(self) -> None:
        """In the script's process, once its link to the robot is open."""
        for limit, most in (
            (resource.RLIMIT_DATA, MAX_MEMORY),
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
            (resource.RLIMIT_NOFILE, 64),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(limit, (most, most))
        for call in ("kill", "tgkill"):
            self._filter.add_rule(seccomp.ALLOW, call, seccomp.Arg(0, seccomp.EQ, os.getpid()))
        self._filter.load()


def _system_call_filter() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    calls.set_attr(seccomp.Attr.CTL_TSYNC, 1)  # ZeroMQ's threads too

    def answer(action: int, call: str, *conditions: seccomp.Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:
            calls.add_rule(action, call, *conditions)

    allow = partial(answer, seccomp.ALLOW)
    for call in _HARMLESS_CALLS:
        allow(call)
    for call, commands in (("fcntl", _FCNTLS), ("ioctl", _IOCTLS)):
        for command in commands:
            allow(call, seccomp.Arg(1, seccomp.EQ, command))
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be emptied by O_TRUNC.
    for mask, flags in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
        allow("open", seccomp.Arg(1, seccomp.MASKED_EQ, mask, flags))
        allow("openat", seccomp.Arg(2, seccomp.MASKED_EQ, mask, flags))
    allow("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # to read a limit, not to set one
    allow("socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, 1))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))  # threads, not processes
    allow("prctl", seccomp.Arg(0, seccomp.EQ, _SET_NAME))
    for call in _IGNORED_CALLS:
        answer(seccomp.ERRNO(0), call)
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be checked; libc then uses clone
    return calls


def _import_path() -> list[Path]:
    return [Path(entry).resolve() for entry in sys.path if Path(entry).is_dir()]


def _is_library(folder: Path) -> bool:
    return folder.name in _LIBRARY_FOLDERS or folder.is_relative_to(
        Path(sysconfig.get_path("stdlib")).resolve()
    )


def _readable() -> Iterator[Path]:
    roots = [Path(path) for path in (*_SYSTEM, *_SYSTEM_FILES)]
    roots += [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    for folder in _import_path():
        # Any other folder on the path may be a teacher's own, so only the packages in it are open.
        roots += [folder] if _is_library(folder) else [init.parent for init in folder.glob("*/__init__.py")]
    roots = [root.resolve() for root in roots if root.exists()]
    homes = [*_import_path(), *(home for root in roots for home in root.glob("python*/*-packages"))]
    secrets = {(home / _SECRET_PACKAGE).resolve() for home in homes if (home / _SECRET_PACKAGE).exists()}
    return _without(roots, secrets)


def _without(paths: Iterable[Path], secrets: set[Path]) -> Iterator[Path]:
    """Landlock can only grant, so a folder with a secret in it is granted piece by piece."""
    for path in paths:
        if path in secrets:
            continue
        if any(secret.is_relative_to(path) for secret in secrets):
            yield from _without((child for child in path.iterdir() if not child.is_symlink()), secrets)
        else:
            yield path
