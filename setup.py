"""The parts of the build that need a search: the packages, and the sources of the optional C extension."""

import os
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

KERNELS = Path("vconsole/hardware/ppu/kernels/c")
# Fused multiply-add and undefined overflow would each let C differ from NumPy, so both are ruled out.
FLAGS = ["-O3", "-ffp-contract=off", "-fwrapv", "-fvisibility=hidden"]
# Zig is a C compiler that pip can install. Without the marker, other machines could not install at all.
ZIG_REQUIREMENT = (
    'ziglang>=0.17,<0.18; platform_system in "Linux Darwin Windows" '
    'and platform_machine in "x86_64 AMD64 aarch64 arm64"'
)
ZIG = [sys.executable, "-m", "ziglang"]


def needs_zig():
    """64-bit Windows always takes Zig, so that it is built in the one way that is tested."""
    if sys.platform == "win32":
        return sysconfig.get_platform() == "win-amd64"
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    try:
        return subprocess.run([*compiler, "--version"], capture_output=True).returncode != 0
    except OSError:
        return True


def run_zig(arguments, folder):
    caches = {"ZIG_GLOBAL_CACHE_DIR": str(folder), "ZIG_LOCAL_CACHE_DIR": str(folder)}
    if subprocess.call([*ZIG, *arguments], cwd=folder, env=os.environ | caches):
        raise CompileError("Zig could not build the C extension")


def build_for_unix(arguments, folder, name):
    undefined = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []
    # Zig would otherwise use all of this processor's instructions, and a packaged game must run on others.
    run_zig(["cc", "-shared", "-s", "-mcpu=baseline", *undefined, *arguments, "-o", name], folder)


def build_for_windows(arguments, folder, name):
    """Link to the system's C runtime directly. `zig cc` would first build its own, which fails under Wine."""
    library = Path(find_spec("ziglang").origin).with_name("lib")
    headers = ["-isystem", library / "include", "-isystem", library / "libc/include/any-windows-any"]
    run_zig(
        ["clang", "--target=x86_64-windows-gnu", "-D_UCRT", "-nostdinc", *headers, "-c", *arguments], folder
    )
    system = Path(os.environ["SYSTEMROOT"], "System32")
    libraries = [Path(sys.base_prefix, "libs/python3.lib"), system / "ucrtbase.dll", system / "ntdll.dll"]
    # A function with a large frame calls a stack probe, which ntdll has under another name.
    options = ["-lldmingw", "-dll", "-noentry", "-alternatename:___chkstk_ms=__chkstk", f"-out:{name}"]
    run_zig(["lld-link", *options, *sorted(folder.glob("*.o")), *libraries], folder)


class BuildKernels(build_ext):
    def build_extension(self, extension):
        if needs_zig():
            self.build_with_zig(extension)
            return
        if self.compiler.compiler_type == "msvc":
            extension.extra_compile_args = ["/O2", "/std:c11", "/fp:precise"]
        else:
            extension.extra_compile_args = FLAGS
            extension.libraries = ["m"]
        super().build_extension(extension)

    def build_with_zig(self, extension):
        if find_spec("ziglang") is None:
            raise CompileError("there is no C compiler, and ziglang is not installed")
        arguments = [*FLAGS, "-I", sysconfig.get_path("include"), *map(os.path.abspath, extension.sources)]
        arguments += [f"-D{name}={value}" for name, value in extension.define_macros]
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        build = build_for_windows if sys.platform == "win32" else build_for_unix
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            build(arguments, Path(folder), target.name)
            self.copy_file(os.path.join(folder, target.name), str(target))


def kernel_files(pattern):
    return sorted(path.as_posix() for path in KERNELS.glob(pattern))


setup(
    packages=[*find_packages(include=["vconsole", "vconsole.*", "bios", "bios.*"]), "vconsole.cartridges"],
    package_dir={"vconsole.cartridges": "cartridges"},
    ext_modules=[
        Extension(
            "vconsole.hardware.ppu.kernels._native",
            sources=kernel_files("*.c"),
            depends=kernel_files("*.h"),
            define_macros=[("Py_LIMITED_API", "0x030B0000")],
            py_limited_api=True,
            optional=True,
        )
    ],
    setup_requires=[ZIG_REQUIREMENT] if needs_zig() else [],
    cmdclass={"build_ext": BuildKernels},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
