"""Neo4j Community, run from its Maven artifacts with Bolt and authentication on."""

import os
from pathlib import Path

from .accounts import Command
from .java import java_home, maven
from .programs import cached, run_installer
from .service import Service
from .state import HOST, write_private

POM = Path(__file__).with_name("pom.xml")
LAUNCHER = Path(__file__).with_name("Neo4jServer.java")
# Bolt's greeting, then four slots for protocol versions: 5.0 and three left empty.
BOLT_5 = bytes([0, 0, 0, 5])
HANDSHAKE = bytes.fromhex("6060b017") + BOLT_5 + bytes(12)

SETTINGS = {
    "server.bolt.enabled": "true",
    "dbms.security.auth_enabled": "true",
    # No lock-out: a test of a wrong password must not shut out the tests beside it.
    "dbms.security.auth_max_failed_attempts": "0",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "server.memory.pagecache.size": "128m",
    # By default every stop idles for five seconds or more.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    # By default each database claims 256 MiB of disk at its first start.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
}
JAVA_OPTIONS = [
    "-Xms128m",
    "-Xmx768m",
    "-XX:+UseSerialGC",
    "-XX:+ExitOnOutOfMemoryError",
    "-Djava.net.preferIPv4Stack=true",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
]


class Neo4j(Service):
    name = "neo4j"

    @property
    def ready_file(self) -> Path:
        return self.data / "ready"

    def variables(self) -> dict[str, str]:
        return {
            "LORE_GRAPH_BACKEND": "neo4j",
            "LORE_NEO4J_URI": f"bolt://neo4j:{self.password}@{HOST}:{self.port}",
        }

    def prepare(self) -> Command:
        jdk = java_home()
        recipe = POM.read_text(encoding="utf-8") + LAUNCHER.read_text(encoding="utf-8")
        build = cached(self.name, recipe, lambda folder: _build(folder, jdk))
        self.data.mkdir(mode=0o700, exist_ok=True)
        settings = SETTINGS | {"server.bolt.listen_address": f"{HOST}:{self.port}"}
        write_private(self.data / "neo4j.conf", "".join(f"{k}={v}\n" for k, v in settings.items()))
        write_private(self.data / "password", self.password)
        self.ready_file.unlink(missing_ok=True)
        return [jdk / "bin/java", *JAVA_OPTIONS, "-cp", _class_path(build), LAUNCHER.stem, self.data]

    def answers(self) -> bool:
        return self.ready_file.exists() and self.reply_to(HANDSHAKE, len(BOLT_5)) == BOLT_5


def _class_path(build: Path) -> str:
    return os.pathsep.join([str(build), str(build / "lib/*")])


def _build(folder: Path, jdk: Path) -> None:
    folder.mkdir()
    # Maven writes beside its pom, and the checkout should stay clean.
    pom = folder / POM.name
    pom.write_bytes(POM.read_bytes())
    # Named in full: given only a prefix, Maven hides why a download failed.
    goal = "org.apache.maven.plugins:maven-dependency-plugin:copy-dependencies"
    run_installer([maven(), "--batch-mode", "--quiet", "--file", pom, goal], JAVA_HOME=str(jdk))
    options = ["--release", "17", "-proc:none", "-cp", _class_path(folder)]
    run_installer([jdk / "bin/javac", *options, "-d", folder, LAUNCHER])
