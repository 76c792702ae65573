"""Separate Python environments for other dbt versions, adapters and peer tools, made on first use."""

import fcntl
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = (Path(__file__).parent.parent / ".envs").resolve()


def environment(name, *requirements):
    """The bin folder of an environment with these arguments to `uv pip install`. A failed install raises."""
    FOLDER.mkdir(exist_ok=True)
    folder, wanted = FOLDER / name, "\n".join(requirements)
    stamp = folder / "requirements.txt"
    with (FOLDER / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != wanted:
            uv = [sys.executable, "-m", "uv", "--quiet"]
            subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
            install = ["pip", "install", "--compile-bytecode", "--python", folder / "bin" / "python"]
            subprocess.run([*uv, *install, *requirements], check=True)
            stamp.write_text(wanted)
    return folder / "bin"


def conda_environment(package):
    """The folder of an environment with one package from conda-forge."""
    folder = FOLDER / package
    if not list(folder.glob(f"conda-meta/{package}-*.json")):
        assert shutil.which("micromamba"), f"micromamba is needed to install {package} from conda-forge"
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", package], check=True
        )
    return folder
