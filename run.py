"""Sets up `.venv` on first use, then runs the app or the tests. Needs only Python.

python run.py [OPTIONS]        the `wiki-assist` command
python run.py test [OPTIONS]   the tests; the options go to pytest
python run.py setup            install for development, and run nothing
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
PIP = [PYTHON, "-m", "pip", "--quiet"]
TEST_PROGRAMS = {
    "chromium": "chromium",
    "java": "default-jre-headless",
    "curl": "curl",
    "/usr/sbin/nginx": "nginx-light",
}
CPU_TORCH_VERSION = "2.13.0"
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
PRINT_BUILD = "import sys, sysconfig; print(sys.version_info[:2], sysconfig.get_platform())"


def obstacle(version: "tuple[int, ...]", system: str, machine: str) -> str:
    """Say why the libraries have no builds for this Python, if they have none."""
    if not OLDEST_PYTHON <= version <= NEWEST_PYTHON:
        own, oldest, newest = ("{}.{}".format(*v) for v in (version, OLDEST_PYTHON, NEWEST_PYTHON))
        return (
            f"wiki-assist needs Python {oldest} to {newest}, and this is {own}. "
            f"Install Python {newest} from python.org, and run this file with it."
        )
    if system.startswith("macosx") and machine == "x86_64":
        return (
            "PyTorch has no builds for Intel Macs. If this Mac has an Apple chip, run this file "
            "with a Python that was built for it, such as python.org's."
        )
    if system in ("win-arm64", "win32"):
        return (
            "the libraries have no builds for an Arm or 32-bit Python on Windows. "
            'Install the "64-bit" Python from python.org, and run this file with it.'
        )
    return ""


def install(extras: str) -> None:
    """Install again only when the dependencies, the folder or the Python have changed."""
    inputs = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT) + sys.version.encode()
    digest, stamp = hashlib.sha256(inputs).hexdigest(), VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == digest and succeeds(PYTHON, "-c", ""):
        return
    print("Installing into .venv; the first time takes a few minutes.", file=sys.stderr)
    make_environment()
    if sys.platform == "linux" and not any(map(shutil.which, ("nvidia-smi", "rocm-smi"))):
        choose_torch(with_torchvision="open-clip" in extras)
    if subprocess.call([*PIP, "install", "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("error: pip could not install wiki-assist; its message is above.")
    stamp.write_text(digest)


def make_environment() -> None:
    """Make `.venv`, and make it anew if its Python is gone or is another than this one."""
    if output_of(PYTHON, "-c", PRINT_BUILD) != output_of(sys.executable, "-c", PRINT_BUILD):
        venv.create(VENV, with_pip=True, clear=True)
    elif not succeeds(PYTHON, "-m", "pip", "--version"):
        venv.create(VENV, with_pip=True)


def choose_torch(with_torchvision: bool) -> None:
    """Take PyTorch's CPU build where one can be had. Linux's default has 5 GB of CUDA."""
    installed = [path.name for path in VENV.glob("lib/*/site-packages/torch-*.dist-info")]
    if with_torchvision:  # whose default build does not import beside the CPU one
        if any("+cpu" in name for name in installed):
            succeeds(*PIP, "uninstall", "--yes", "torch")
    elif not installed and not succeeds(*PIP, "install", f"torch=={CPU_TORCH_VERSION}+cpu"):
        # pip's own sources have none. uv knows where PyTorch publishes them.
        uv = [PYTHON, "-m", "uv", "pip", "install", "--torch-backend=cpu"]
        if succeeds(*PIP, "install", "uv"):
            succeeds(*uv, f"torch=={CPU_TORCH_VERSION}")
            succeeds(*PIP, "uninstall", "--yes", "uv")


def install_test_programs() -> None:
    """As root on Debian, add what the tests need. Elsewhere the tests say what is missing."""
    if not (shutil.which("apt-get") and os.geteuid() == 0):
        return
    missing = [package for program, package in TEST_PROGRAMS.items() if not shutil.which(program)]
    subprocess.call(["apt-get", "update", "-qq"], stdout=sys.stderr)
    if missing:
        command = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
        subprocess.call(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


def succeeds(*command: str) -> bool:
    return output_of(*command) is not None


def output_of(*command: str) -> "bytes | None":
    try:
        return subprocess.run(command, capture_output=True, timeout=600, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return None


def main(arguments: "list[str]") -> int:
    if reason := obstacle(sys.version_info[:2], sysconfig.get_platform(), platform.machine()):
        sys.exit(f"error: {reason}")
    if arguments[:1] not in (["test"], ["setup"]):
        install("")
        command = [PYTHON, "-m", "wiki_assist", *arguments]
        if os.name == "posix":
            os.execv(PYTHON, command)  # so that a signal reaches the app itself
        return subprocess.call(command)
    install("[dev,open-clip]" if os.environ.get("CI") else "[dev]")
    install_test_programs()
    if arguments[0] == "setup":
        return 0
    return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
