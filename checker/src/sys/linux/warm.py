"""The server for Python: compiles a script once, and runs it after a fork or a reset.

It follows protocol.rs. A run must be hard to tell from `python SCRIPT`, also in how it ends.
"""

import sys

# `-c` puts the working directory first, where a script would have its own folder.
del sys.path[0]

import atexit
import gc
import os
import resource  # noqa: F401 (`os.wait4` would import it later, past the script's folder)
from _collections_abc import Callable
from _io import _IOBase
from _struct import pack
from types import CodeType, ModuleType

CONTROL, SHIM = 3, 4
RESET = "2"
LONGEST_REQUEST = 64 << 10
READY, ENDED, NOT_STARTED = 1, 2, 3
IS_CPYTHON = sys.implementation.name == "cpython"

# Importing these reads no input and starts no thread. `random` reseeds itself after a fork.
HARMLESS = (
    "array bisect cmath collections copy dataclasses datetime decimal enum fractions functools "
    "heapq io itertools json math operator queue random re statistics string threading time typing"
)


def reply(kind: int, status: int = 0, cpu: int = 0, peak: int = 0, left_processes: int = 0) -> None:
    os.write(CONTROL, pack("5q", kind, status, cpu, peak, left_processes))


def import_ahead(code: CodeType, folder: str) -> None:
    """Imports the harmless modules that the script names, unless a file beside it hides one."""
    standard = getattr(sys, "stdlib_module_names", HARMLESS.split())
    if any(name.partition(".")[0] in standard for name in os.listdir(folder)):
        return
    for name in HARMLESS.split():
        if name in code.co_names:
            __import__(name)


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def prepare_resets() -> "Callable[[], bytes]":
    """The result returns once for each run, with its request. The shim restores all memory."""
    import ctypes

    serve = ctypes.PyDLL(f"/proc/self/fd/{SHIM}").hackwood_serve
    os.close(SHIM)
    request = ctypes.create_string_buffer(LONGEST_REQUEST)
    view = memoryview(request)

    def serve_resets() -> bytes:
        length = serve(request)
        if "random" in sys.modules:
            sys.modules["random"].seed()
        return bytes(view[:length])

    return serve_resets


def serve_forks() -> bytes:
    """Returns only in a child, with its request."""
    reply(READY)
    while True:
        request = os.read(CONTROL, LONGEST_REQUEST)
        if not request:
            os._exit(0)
        try:
            child = os.fork()
        except OSError as error:
            reply(NOT_STARTED, error.errno or 0)
            continue
        if child == 0:
            os.close(CONTROL)
            return request
        _, status, usage = os.wait4(child, 0)
        cpu = int((usage.ru_utime + usage.ru_stime) * 1e6)
        reply(ENDED, status, cpu, usage.ru_maxrss, has_children())


def main_module(script: str) -> ModuleType:
    module = ModuleType("__main__")
    vars(module).update(
        __file__=script, __cached__=None, __builtins__=sys.modules["builtins"], __annotations__={}
    )
    return module


def execute(code: CodeType) -> int:
    """Runs the script, and returns its exit code."""
    try:
        exec(code, vars(sys.modules["__main__"]))
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 255
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        # The first frame is this function's.
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


def flush_one(stream: object) -> bool:
    try:
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()  # type: ignore[attr-defined]
    except Exception:
        return False
    return True


def flush() -> bool:
    """Only a failure of standard output changes the exit code."""
    flushed = flush_one(sys.stdout)
    flush_one(sys.stderr)
    return flushed


def finish(status: int, inherited_modules: int) -> None:
    """Ends as CPython does, but spares the inherited modules: freeing them copies every page."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flushed = flush()
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
    del sys.modules["__main__"]
    while len(sys.modules) >= inherited_modules:
        sys.modules.popitem()
    gc.collect()
    # These are the script's own objects that an inherited module still holds.
    for survivor in gc.get_objects():
        if isinstance(survivor, _IOBase):
            flush_one(survivor)
    os._exit(status if flush() and flushed else 120)


def main() -> None:
    way, script = sys.argv.pop(1), sys.argv[1]
    del os.environ["LD_BIND_NOW"]
    folder = os.path.dirname(os.path.realpath(script))
    with open(script, "rb") as file:
        code = compile(file.read(), script, "exec", dont_inherit=True)
    import_ahead(code, folder)
    serve = prepare_resets() if way == RESET else serve_forks
    sys.path.insert(0, folder)
    server = sys.modules["__main__"]
    inherited_modules = len(sys.modules)
    gc.collect()
    if IS_CPYTHON:
        gc.freeze()
    request = serve()
    sys.modules[server.__name__] = main_module(script)
    sys.argv = [*sys.argv[1:], *map(os.fsdecode, request[1:].split(b"\0")[:-1])]
    status = execute(code)
    if IS_CPYTHON:
        finish(status, inherited_modules)
    sys.exit(status)


main()
