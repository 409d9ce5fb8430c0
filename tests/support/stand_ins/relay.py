"""The lab's registry on port 5000 of a host, and a place where a test watches work and holds it up.

A request of Docker's for a layer is the work `pull`, and a request for /work/NAME is the work NAME. Each is logged in
`events`. It waits while the file `hold-NAME` exists, and fails if `fail-NAME` does.
"""

import os
import select
import shutil
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

os.chdir("/var/tmp/relay")


def log(event):
    with open("events", "a") as events:
        print(event, file=events)


class Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        is_pull = "/blobs/" in self.path and "docker/" in self.headers.get("User-Agent", "")
        if self.path.startswith("/work/"):
            if self.may_go(self.path.removeprefix("/work/")):
                self.send_response(200)
                self.end_headers()
        elif not is_pull or self.may_go("pull"):
            self.pass_on()

    do_HEAD = do_GET

    def may_go(self, name):
        log(f"{name} began")
        while os.path.exists(f"hold-{name}"):
            if select.select([self.connection], [], [], 0.1)[0]:
                log(f"{name} cancelled")
                return False
        if os.path.exists(f"fail-{name}"):
            self.send_error(404)
            return False
        log(f"{name} passed")
        return True

    def pass_on(self):
        try:
            answer = urllib.request.urlopen(
                urllib.request.Request(f"http://198.18.0.254{self.path}", method=self.command)
            )
        except urllib.error.HTTPError as error:
            answer = error
        self.send_response_only(answer.status)
        for header in answer.headers.items():
            self.send_header(*header)
        self.end_headers()
        shutil.copyfileobj(answer, self.wfile)


ThreadingHTTPServer(("", 5000), Relay).serve_forever()
