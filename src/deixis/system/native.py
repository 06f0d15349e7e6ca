"""Compile a numba kernel once, and afterwards load its machine code without importing numba.

Numba's own cache still pays half a second per process to start the compiler, which is more than most jobs take.
A kernel is a `cfunc` named `kernel` that takes array pointers, allocates nothing and returns an integer.
"""

import ctypes
import hashlib
import importlib
import importlib.util
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import platformdirs
from numpy.typing import NDArray

from deixis.errors import OutputError
from deixis.system import files, progress

_ENTRY = "deixis_kernel"
_llvm_lock = threading.Lock()


def cache_folder() -> Path:
    return Path(os.environ.get("DEIXIS_CACHE") or platformdirs.user_cache_dir("deixis"))


def _compile(module: str, machine: Any) -> bytes:
    progress.report(f"compiling {module} for this machine, once", announce=True)
    kernel = importlib.import_module(module).kernel
    code = llvm.parse_assembly(kernel.inspect_llvm())
    code.get_function(kernel.native_name).name = _ENTRY
    return machine.emit_object(code)


def _machine_code(module: str, machine: Any) -> bytes:
    spec = importlib.util.find_spec(module)
    assert spec and spec.origin
    source = Path(spec.origin)
    inputs = b"".join(path.read_bytes() for path in (source, source.with_name("layout.py")) if path.exists())
    host = f"{llvmlite.__version__} {machine.triple} {llvm.get_host_cpu_features().flatten()}"
    path = cache_folder() / f"{hashlib.sha256(inputs + host.encode()).hexdigest()[:32]}.o"
    with suppress(OSError):
        saved = path.read_bytes()
        if hashlib.sha256(saved[32:]).digest() == saved[:32]:  # never run a damaged file
            return saved[32:]
    code = _compile(module, machine)
    with suppress(OutputError):  # without a cache it still works, and compiles again next time
        files.write_folder(path.parent, {path.name: hashlib.sha256(code).digest() + code})
    return code


@cache
def load(module: str) -> Callable[..., int]:
    """The kernel of `module`, as a function of contiguous arrays. It runs without the GIL."""
    with _llvm_lock:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
            cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=3, jit=True
        )
        code = _machine_code(module, machine)
        linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        linker.add_object_file(llvm.ObjectFileRef.from_data(code))
        linker.finalize_object()
        entry = ctypes.CFUNCTYPE(ctypes.c_int64)(linker.get_function_address(_ENTRY))

    def call(*arrays: NDArray[Any], _keep_alive: object = linker) -> int:
        return entry(*[ctypes.byref(ctypes.c_char.from_buffer(array.data)) for array in arrays])

    return call
