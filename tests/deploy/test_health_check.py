import json
import os
import re
import subprocess
import sys

from tests.support.installation import ROOT, free_port


def test_dockers_health_check_asks_the_server_itself_and_no_proxy(installation):
    _, *arguments = json.loads(re.search(r"^HEALTHCHECK .*?CMD (.*)", (ROOT / "Dockerfile").read_text(), re.M)[1])
    environment = {**os.environ, "http_proxy": f"http://127.0.0.1:{free_port()}", "no_proxy": "", "NO_PROXY": ""}
    with installation.serve("--workers", 1) as server:
        command = [sys.executable, *(part.replace(":8000", f":{server.port}") for part in arguments)]
        assert subprocess.run(command, env=environment).returncode == 0
    assert subprocess.run(command, env=environment, capture_output=True).returncode == 1
