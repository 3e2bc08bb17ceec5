"""bogofilter as a target.

Its configuration files may hold any option, `update_as_scored` and `register_spam` among them.
So it never reads them here: it is given a copy with only the settings that a score depends on.
"""

import os
import pwd
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from spamward.audit.targets.base import Target, digest_of_files, log_odds
from spamward.errors import InputError

_SCORING = frozenset(
    """block_on_subnets bogofilter_dir charset_default db_cachesize db_transaction ham_cutoff
    max_multi_token_len max_token_len min_dev min_token_len multi_token_count no_header_tags
    ns_esf replace_nonascii_characters robs robx sp_esf spam_cutoff spam_header_name token_count
    token_count_max token_count_min unicode wordlist""".split()
)
_SETTING = re.compile(r"^[ \t]*([\w-]+)[ \t=]+([^#\n]*)", re.MULTILINE)
_VERDICTS = 0, 1, 2  # the exit statuses for spam, ham and unsure


class Bogofilter(Target):
    """`unsure` is not spam."""

    def __init__(self, folder: str, timeout: float) -> None:
        name = f"bogofilter:{folder}" if folder else "bogofilter"
        if not (program := shutil.which("bogofilter")):
            raise InputError("bogofilter is not installed, or not on the PATH")
        self._command, self._timeout = [os.path.abspath(program)], timeout
        if folder:
            if not (path := Path(os.path.expanduser(folder))).is_dir():
                raise InputError(f"{folder} is not a folder; name the one that holds wordlist.db")
            self._command += ["-d", str(path.absolute())]
        self._settings = _scoring_settings(system_file(Path(program)))
        try:
            about = self._run(["-QQ"], ())
            lists = re.findall(r"^wordlist\s+\w+,[^,]*,(.*),\d+$", about, re.MULTILINE)
            for missing in (each for each in lists if not os.path.isfile(each)):
                raise OSError(f"there is no word list at {missing}; train it first")
            if not (cutoff := re.search(r"^spam_cutoff\s*=\s*([\d.]+)", about, re.MULTILINE)):
                raise OSError("bogofilter -QQ shows no spam_cutoff")
            self._spamicities([b"\n"])
            # With transactions, what was last learned may be only in the logs.
            logs = [log for each in lists for log in Path(each).parent.glob("log.*")]
            state = digest_of_files([Path(program), *map(Path, lists), *logs])
        except OSError as error:
            raise InputError(f"cannot use {name}: {error}") from error
        super().__init__(name, f"bogofilter {state} {self._settings}")
        self.threshold = float(cutoff[1])

    def score(self, messages: Sequence[bytes]) -> Sequence[float]:
        try:
            return log_odds(self._spamicities(messages)) if messages else []
        except OSError as error:
            return [self.failed(error)] * len(messages)

    def _spamicities(self, messages: Sequence[bytes]) -> list[float]:
        output = self._run(["-TT", "-b"], messages)
        found = dict(re.findall(r"/(\d+) (\d\.\d+)$", output, re.MULTILINE))
        return [
            float(found.get(str(at)) or self.failed("it gave no score for a message"))
            for at in range(len(messages))
        ]

    def _run(self, options: list[str], messages: Sequence[bytes]) -> str:
        with tempfile.TemporaryDirectory(prefix="spamward-") as scratch:
            settings = Path(scratch, "bogofilter.cf")
            settings.write_bytes(os.fsencode(self._settings))
            files = [Path(scratch, str(at)) for at in range(len(messages))]
            for file, raw in zip(files, messages, strict=True):
                file.write_bytes(raw)
            try:
                done = subprocess.run(
                    [*self._command, "-c", str(settings), *options],
                    input=b"".join(bytes(file) + b"\n" for file in files),
                    capture_output=True,
                    timeout=self._timeout,
                    env={**os.environ, "LC_ALL": "C"},
                )
            except subprocess.TimeoutExpired:
                raise TimeoutError(f"no answer within {self._timeout:g} s") from None
        if done.returncode not in _VERDICTS:
            said = " ".join(done.stderr.decode(errors="replace").split())[:200]
            raise OSError(said or f"it ended with status {done.returncode}")
        return os.fsdecode(done.stdout)


def system_file(program: Path) -> Path:
    prefix = program.parent.parent
    return Path("/" if prefix == Path("/usr") else prefix, "etc", "bogofilter.cf")


def _scoring_settings(system: Path) -> str:
    settings = _settings_in(system)
    own = dict(settings).get("user_config_file", "~/.bogofilter.cf")
    if own.startswith("~/"):  # bogofilter takes this from the account, whatever $HOME is
        with suppress(KeyError):
            own = pwd.getpwuid(os.getuid()).pw_dir + own[1:]
    settings += _settings_in(Path(os.path.expanduser(own)))
    return "".join(f"{name}={value}\n" for name, value in settings if name in _SCORING)


def _settings_in(path: Path) -> list[tuple[str, str]]:
    try:
        text = os.fsdecode(path.read_bytes())
    except OSError:  # bogofilter passes over such a file too
        return []
    found = _SETTING.findall(text)
    return [(name.lower().replace("-", "_"), value.strip()) for name, value in found]
