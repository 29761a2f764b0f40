"""Sets up `.venv` on first use, then runs the app or the tests. Needs only Python.

python run.py [OPTIONS]        the `wiki-assist` command
python run.py test [OPTIONS]   the tests; the options go to pytest
python run.py setup            install for development, and run nothing
"""

import hashlib
import os
import shutil
import subprocess
import sys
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


def install(extras: str) -> None:
    """Again only when the dependencies have changed."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing into .venv; the first time takes a few minutes.", file=sys.stderr)
    if not succeeds(PYTHON, "-m", "pip", "--version"):
        venv.create(VENV, with_pip=True)
    if sys.platform == "linux" and not any(map(shutil.which, ("nvidia-smi", "rocm-smi"))):
        choose_torch(for_development=bool(extras))
    if subprocess.call([*PIP, "install", "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("error: pip could not install wiki-assist; its message is above.")
    stamp.write_text(digest)


def choose_torch(for_development: bool) -> None:
    """Take PyTorch's CPU build where one can be had. Linux's default has 5 GB of CUDA."""
    installed = [path.name for path in VENV.glob("lib/*/site-packages/torch-*.dist-info")]
    if for_development:
        # The tests need torchvision, whose default build does not import beside the CPU one.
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
    try:
        return subprocess.run(command, capture_output=True, timeout=600).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file runs before anything is installed)
        sys.exit("error: wiki-assist needs Python 3.11 or later.")
    if arguments[:1] not in (["test"], ["setup"]):
        install("")
        command = [PYTHON, "-m", "wiki_assist", *arguments]
        if os.name == "posix":
            os.execv(PYTHON, command)  # so that a signal reaches the app itself
        return subprocess.call(command)
    install("[dev]")
    install_test_programs()
    if arguments[0] == "setup":
        return 0
    return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
