"""The parts of the build that need a search: the packages, and the sources of the optional C extension."""

from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

KERNELS = Path("vconsole/hardware/ppu/kernels/c")


class BuildKernels(build_ext):
    """Fused multiply-add and undefined overflow would each let C differ from NumPy, so both are ruled out."""

    def build_extension(self, extension):
        if self.compiler.compiler_type == "msvc":
            extension.extra_compile_args = ["/O2", "/std:c11", "/fp:precise"]
        else:
            extension.extra_compile_args = ["-O3", "-ffp-contract=off", "-fwrapv", "-fvisibility=hidden"]
            extension.libraries = ["m"]
        super().build_extension(extension)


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
    cmdclass={"build_ext": BuildKernels},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
