"""Serve the form's notebook with Voilà: on loopback, behind a token, and with nothing from the network."""

import os
import secrets
import sys
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Any

from traitlets.config import Config
from voila.app import Voila

from faintpraise.form import desk
from faintpraise.plumbing.atomic import write_text
from faintpraise.reading.limits import MAX_BYTES
from faintpraise.runs import lab, steps

NOTEBOOK = steps.STEPS[1].notebook.with_name("00_start.ipynb")
_OWN_SOURCES = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"
)


class _Server(Voila):
    """Voilà leaves the token out of the link that it opens."""

    wants_browser = True

    def launch_browser(self) -> None:
        link = f"{self.connection_url}?token={self.token}"
        print(
            f"The form is at this link. Leave this window open, and press Ctrl+C to stop.\n\n  {link}\n",
            flush=True,
        )
        if self.wants_browser:
            page = (
                desk.create() / "open.html"
            )  # Other users of this machine can read a browser's command line.
            write_text(page, f'<meta http-equiv="refresh" content="0; url={link}">')
            Thread(
                target=webbrowser.open, args=[page.as_uri()], daemon=True
            ).start()  # Some browsers block.


def _let_the_page_end_its_kernel(request: Any, **_: Any) -> None:
    """A closing tab must send this cookie back, and Voilà does not set it for a visit with a token."""
    request.set_cookie("_xsrf", request.xsrf_token)


def serve(port: int, *, browser: bool) -> None:
    # A venv that borrows its base's packages needs the base's templates too.
    shares = [Path(prefix, "share", "jupyter") for prefix in (sys.prefix, sys.base_prefix)]
    os.environ.update(lab.environment(desk.create(), Path(__file__).parent, *shares))
    options = {
        "Voila": {
            "config_file_paths": [],  # A user's own voila.json would override all of these.
            "ip": "127.0.0.1",
            "port": port,
            "token": secrets.token_hex(24),
            "log_level": "ERROR",
            "tornado_settings": {
                "allow_remote_access": False,
                "headers": {"Content-Security-Policy": _OWN_SOURCES},
                "websocket_max_message_size": MAX_BYTES,  # An upload is one message.
                "ws_ping_interval": 0,  # A laptop that sleeps would miss a ping, and lose the page.
            },
        },
        "VoilaConfiguration": {
            "template": "faintpraise",
            "allow_template_override": "NO",
            "extension_allowlist": [
                "@jupyter-widgets/jupyterlab-manager",
                "@voila-dashboards/widgets-manager8",
            ],
            "prelaunch_hook": _let_the_page_end_its_kernel,
            "file_allowlist": [],  # Voilà would serve these to anyone, without the token.
        },
        "MappingKernelManager": {"transport_encryption": "auto", "cull_idle_timeout": 3600},
    }
    server = _Server(config=Config(options))
    server.wants_browser = browser
    server.initialize([str(NOTEBOOK)])
    server.start()
