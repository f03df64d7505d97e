"""Handing freed memory back to the system."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def release_free_memory() -> None:
    """Tensors of ever-changing sizes leave holes in glibc's heap, which a long run grows to most of a gigabyte."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
