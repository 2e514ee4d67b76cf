"""Process-wide settings that make JAX start and run faster on a CPU."""

import contextlib
import ctypes
import functools
import platform

import platformdirs

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -3, -4, -8


@functools.cache
def keep_compilations() -> None:
    """Keeps compiled programs in a private per-user folder, unless JAX was given another."""
    import jax

    if jax.config.values["jax_compilation_cache_dir"]:
        return
    folder = platformdirs.user_cache_path("chemextract") / "jax"
    # A read-only home only costs the compilation time.
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        jax.config.update("jax_compilation_cache_dir", str(folder))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


@functools.cache
def keep_freed_memory(of_any_size: bool = False) -> None:
    """Stops glibc from returning each step's buffers to the system, only to fault them back in.

    Up to 32 MB, this only raises two thresholds. Training needs `of_any_size`, which is too much
    to ask of a program that merely uses the tagger.
    """
    if platform.system() == "Linux" and platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 1 << 25)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 29)
        if of_any_size:
            libc.mallopt(_M_MMAP_MAX, 0)
            # A thread's own arena maps every block above 64 MB afresh, whatever the other settings.
            libc.mallopt(_M_ARENA_MAX, 1)
