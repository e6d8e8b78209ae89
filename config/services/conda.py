"""A child process that installs the newest versions of conda-forge packages. It prints only why it failed.

rattler's threads cannot be stopped, and crash an interpreter that shuts down under them. So rattler is loaded nowhere
else, and this process leaves without shutting down.
"""

import asyncio
import hashlib
import os
import sys

import rattler

from config import folders


async def install_newest(name: str, title: str, patience: float | None, packages: list[str]) -> None:
    downloads = folders.cache() / "conda"
    gateway, machine = rattler.Gateway(cache_dir=downloads), rattler.VirtualPackage.detect()
    solving = rattler.solve(["conda-forge"], packages, gateway=gateway, virtual_packages=machine)
    chosen = await asyncio.wait_for(solving, patience)
    versions = hashlib.sha256(ascii(sorted(package.file_name for package in chosen)).encode()).hexdigest()
    prefix = folders.cache() / f"{name}-{versions[:8]}"
    if not (prefix / "installed").exists():
        print(f"Downloading {title}…", file=sys.stderr, flush=True)
        await rattler.install(chosen, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty())
    (prefix / "installed").touch()


if __name__ == "__main__":
    status = 1
    try:
        asyncio.run(install_newest(sys.argv[1], sys.argv[2], float(sys.argv[3]) or None, sys.argv[4:]))
        status = 0
    except Exception as error:  # rattler's errors share no base class
        print(" ".join(str(error).split())[:200] or type(error).__name__, flush=True)
    finally:
        os._exit(status)
