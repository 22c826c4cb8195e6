"""Finds a JDK and Maven on this machine, or takes them from conda-forge."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from .programs import from_conda_forge

VERSIONS_FOR_NEO4J = {"17", "21"}


def java_home() -> Path:
    candidates = [f"{home}/bin/java"] if (home := os.environ.get("JAVA_HOME")) else []
    for java in [*candidates, "java"]:
        if found := _suitable_jdk(java):
            return found
    return from_conda_forge("java", "openjdk=17") / "lib/jvm"


def maven() -> Path:
    if found := shutil.which("mvn"):
        return Path(found)
    return from_conda_forge("maven", "maven=3", "openjdk=17") / "bin/mvn"


def _suitable_jdk(java: str) -> Path | None:
    if not shutil.which(java):
        return None
    report = subprocess.run([java, "-XshowSettings:properties", "-version"], capture_output=True).stderr
    properties = dict(re.findall(r"^ +(java\.[a-z.]+) = (.*)$", os.fsdecode(report), re.MULTILINE))
    if properties.get("java.specification.version") not in VERSIONS_FOR_NEO4J:
        return None
    home = Path(properties["java.home"])
    return home if (home / "bin/javac").exists() else None
