"""Builds a site with the real Hugo or Jekyll."""

import os
import shutil
import subprocess

import pytest


def build(generator, source):
    """Returns the folder that it wrote."""
    if not shutil.which(generator):
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") == "1" else pytest.skip)(f"This test needs {generator}.")
    built = source.with_name(f"{source.name}-built")
    command = (
        ["hugo", "--quiet", "--noBuildLock"]
        if generator == "hugo"
        else ["jekyll", "build", "--quiet", "--disable-disk-cache"]
    )
    subprocess.run(
        [*command, "-d", built],
        cwd=source,
        check=True,
        timeout=120,
        env=os.environ | {"TZ": "UTC", "LC_ALL": "C.UTF-8"},
    )
    return built
