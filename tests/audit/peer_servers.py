"""Debian's spamd and rspamd with private settings and no network checks, and a stand-in server."""

import shutil
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

from daemons import free_port, program, running


@contextmanager
def spamd(folder, users):
    """Yields its port. It also listens on `socket` in `folder`. `users` maps names to prefs."""
    executable, port, site = program("spamd"), free_port(), folder / "site"
    site.mkdir()
    plugins = (
        "Check AutoLearnThreshold Bayes BodyEval HeaderEval HTMLEval MIMEEval MIMEHeader "
        "RelayEval ReplaceTags URIEval WLBLEval"
    )
    (site / "init.pre").write_text(
        "".join(f"loadplugin Mail::SpamAssassin::Plugin::{name}\n" for name in plugins.split())
    )
    (site / "local.cf").write_text("dns_available no\nskip_rbl_checks 1\nbayes_auto_learn 0\n")
    for name, prefs in users.items():
        (folder / name).mkdir()
        (folder / name / "user_prefs").write_text(prefs)
    command = [
        *(executable, "--local", "--nouser-config", "--max-children=1", "--syslog=stderr"),
        *("--configpath=/usr/share/spamassassin", f"--siteconfigpath={site}"),
        *(f"--listen=127.0.0.1:{port}", f"--listen={folder}/socket"),
        *(f"--virtual-config-dir={folder}/%u", "--username=nobody"),
    ]
    with running(folder, command, "child states: I"):
        yield port


_RSPAMD = """
lua = "$RULESDIR/rspamd.lua";
options {{
  filters = "regexp"; disable_hyperscan = true; disable_monitoring = true; tempdir = "$DBDIR";
  url_tld = "$DBDIR/suffixes"; hs_cache_dir = "$DBDIR"; explicit_modules = ["settings"];
  dns {{ nameserver = ["127.0.0.1:{dns}"]; }}
}}
logging {{ type = "console"; level = "info"; }}
lang_detection {{ languages = "$DBDIR/languages"; }}
modules {{ path = "$PLUGINSDIR/settings.lua"; }}
settings {{ }}
actions {{ reject = 15; add_header = 7; greylist = 4; }}
regexp {{
  PILLS {{ re = "/pills/P"; score = 20; }}
  MINUTES {{ re = "/minutes/P"; score = -20; }}
}}
classifier "bayes" {{
  tokenizer {{ name = "osb"; }}
  cache {{ }}
  backend = "redis"; servers = "$DBDIR/redis"; new_schema = true; min_tokens = 11; min_learns = 200;
  statfile {{ symbol = "BAYES_HAM"; spam = false; }}
  statfile {{ symbol = "BAYES_SPAM"; spam = true; }}
  {autolearn}
}}
worker "normal" {{ bind_socket = "127.0.0.1:{scanner}"; count = 1; }}
worker "controller" {{ bind_socket = "127.0.0.1:{controller}"; secure_ip = "127.0.0.1"; }}
"""


@contextmanager
def rspamd(folder, autolearn):
    """Yields the ports of its scanner and its controller. Redis listens on `redis` in `folder`."""
    executable, redis = program("rspamd"), program("redis-server")
    scanner, controller = free_port(), free_port()
    with socket.socket(type=socket.SOCK_DGRAM) as dns:  # where any look-up would end
        dns.bind(("127.0.0.1", 0))
        (folder / "rspamd.conf").write_text(
            _RSPAMD.format(
                dns=dns.getsockname()[1],
                scanner=scanner,
                controller=controller,
                autolearn=autolearn,
            )
        )
        (folder / "suffixes").write_text("com\norg\n")  # the whole list takes long to compile
        (folder / "languages").mkdir()
        shutil.copy("/usr/share/rspamd/languages/en.json", folder / "languages")
        store = [redis, "--port", "0", "--unixsocket", f"{folder}/redis", "--save", ""]
        command = [executable, "--no-fork", "--config", f"{folder}/rspamd.conf"]
        command += [f"--var={name}DIR={folder}" for name in "CONF LOCAL_CONF DB RUN LOG".split()]
        with (
            running(folder, store, "ready to accept"),
            running(folder, command, "starting controller process"),
        ):
            yield scanner, controller


@contextmanager
def stand_in(answer):
    """A server for faults that real ones will not show on demand. Yields its port and requests.

    `answer` takes the head and the body of a request, and gives the pieces of the reply.
    """
    requests = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            head = b"".join(iter(lambda: self.rfile.readline().removeprefix(b"\r\n"), b""))
            length = head.lower().partition(b"content-length:")[2].split()[:1] or [0]
            requests.append((head, self.rfile.read(int(length[0]))))
            with suppress(OSError):
                for piece in answer(*requests[-1]):
                    self.wfile.write(piece)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.server_address[1], requests
        finally:
            server.shutdown()
