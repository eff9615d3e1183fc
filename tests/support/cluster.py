"""A PostgreSQL server of the test's own, which it may stop, crash and starve."""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psutil
import psycopg2

from tests.support.installation import free_port, wait_until

USER = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
PASSWORD = "not-a-secret"
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")


def programs():
    """The folder of initdb and pg_ctl, which Debian keeps off the PATH; None without PostgreSQL."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = debian[-1] if debian else shutil.which("initdb")
    return found and Path(found).resolve().parent


class Cluster:
    def __init__(self, folder):
        self.folder, self.data, self.port = folder, folder / "data", free_port()
        self.url = f"postgresql://keyjury:{PASSWORD}@127.0.0.1:{self.port}/keyjury"

    def run(self, *command, check=True):
        result = subprocess.run([*map(str, command)], user=USER, cwd=self.folder, capture_output=True, text=True)
        assert not check or result.returncode == 0, result.stderr

    def create(self):
        """As docs/deploy.md has it: a role with a password and no powers, which owns one database."""
        options = ["--encoding=UTF8", "--auth-local=trust", "--auth-host=scram-sha-256", "--no-sync"]
        self.run(programs() / "initdb", *options, self.data)
        self.start()
        self.execute(f"CREATE ROLE keyjury LOGIN PASSWORD '{PASSWORD}'")
        self.execute("CREATE DATABASE keyjury OWNER keyjury")

    def execute(self, statement):
        self.run(programs() / "psql", "-h", self.folder, "-p", self.port, "-c", statement, "postgres")

    def start(self):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1"
        self.run(programs() / "pg_ctl", "start", "-D", self.data, "-l", self.folder / "log", "-o", options)

    def stop(self, mode="fast"):
        """`immediate` is as a crash: nothing is written, and the next start recovers from the log."""
        self.run(programs() / "pg_ctl", "stop", "-D", self.data, "-m", mode, check=False)

    @contextmanager
    def pooler(self, size=20, idle_transaction_timeout=0):
        """The URL of a PgBouncer in transaction mode. Its sessions take turns, as they do on a busy server."""
        port, log = free_port(), self.folder / "pgbouncer.log"
        (self.folder / "users").write_text(f'"keyjury" "{PASSWORD}"\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\nserver_round_robin = 1\n"
            f"default_pool_size = {size}\nidle_transaction_timeout = {idle_transaction_timeout}\n"
            "query_wait_timeout = 20\n"
        )
        url = self.url.replace(f":{self.port}/", f":{port}/")
        with log.open("w") as output:
            process = subprocess.Popen([PGBOUNCER, "pgbouncer.ini"], user=USER, cwd=self.folder, stderr=output)
        try:
            wait_until(lambda: "process up" in log.read_text())
            with ExitStack() as clients:  # transactions at once open a session each
                for client in [clients.enter_context(closing(psycopg2.connect(url))) for _ in range(min(size, 3))]:
                    clients.enter_context(client).cursor().execute("SELECT 1")
            yield url
        finally:
            process.kill()
            process.wait()

    def limit_files(self, size):
        """Until its next start. Only a process's own user may limit it."""
        server = psutil.Process(int((self.data / "postmaster.pid").read_text().split()[0]))
        for process in [server, *server.children()]:
            self.run("prlimit", f"--fsize={size}", f"--pid={process.pid}", check=False)  # it may have ended


@contextmanager
def own_cluster():
    with tempfile.TemporaryDirectory(prefix="keyjury-pg-") as folder:
        if USER:
            shutil.chown(folder, USER)
        cluster = Cluster(Path(folder))
        try:
            cluster.create()
            yield cluster
        finally:
            cluster.stop("immediate")
