"""What the command writes, and what it never loses."""

import os
import signal
import sys
from pathlib import Path

import pytest
from foreshore import PrivateKey
from support import CHEAP, COMMAND, error, mode, output, run

pytestmark = pytest.mark.usefixtures("key_files")

FILES = ["a.key", "a.pub", "b.key", "b.pub"]
GENKEY = f"genkey --set {CHEAP}"

REFUSE = """
def refuse(*arguments, **options):
    raise PermissionError(1, "Operation not permitted")
"""
SYSTEMS = {
    "usual": "",
    "no nameless files": "del os.O_TMPFILE",
    "no links": "os.link = refuse",
    "FAT": "del os.O_TMPFILE; os.link = os.chmod = os.fchmod = refuse",
}
every_system = pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)


def patched(line, *patches):
    """Runs the command after some lines of Python."""
    start = "from foreshore._command import main; sys.exit(main())"
    program = "\n".join(["import os, sys", REFUSE, *patches, start])
    return run(sys.executable, "-c", program, *line.split(), check=False)


def before(function, action):
    return f"real = os.{function}; os.{function} = lambda *a, **k: ({action}, real(*a, **k))[1]"


def shell(script):
    return run("sh", "-c", script, COMMAND, check=False)


@pytest.mark.parametrize("line", [GENKEY, "pubkey b.key", "derive b.key a.pub", "psk b.key a.pub"])
def test_a_private_key_is_overwritten_only_by_force(alice, line):
    assert "a.key: already exists; --force" in error(f"{line} -o a.key")
    assert Path("a.key").read_bytes() == alice.to_pem()
    output(f"{line} -o a.key --force", umask=0o022)
    assert Path("a.key").read_bytes() != alice.to_pem()
    assert mode("a.key") == (0o644 if "pubkey" in line else 0o600)
    assert sorted(os.listdir()) == FILES


@pytest.mark.parametrize(
    "more",
    [
        b"-----BEGIN PGP PRIVATE KEY BLOCK-----\nAAAA\n-----END PGP PRIVATE KEY BLOCK-----\n",
        b"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n",
        b"AGE-SECRET-KEY-1EXAMPLE\n",
        "b.pub",
    ],
)
def test_a_public_key_with_anything_else_is_kept(more):
    more = Path(more).read_bytes() if isinstance(more, str) else more
    public = Path("a.pub").read_bytes()
    for contents in (public + more, more + public):
        Path("both").write_bytes(contents)
        assert "both: already exists" in error("pubkey b.key -o both")
        assert Path("both").read_bytes() == contents


@pytest.mark.parametrize(
    "line",
    [
        "pubkey a.key -o a.key",
        "pubkey a.key -o ./soft",
        "pubkey soft -o hard",
        "pubkey - -o a.key <a.key",
        "pubkey a.key >>a.key",
        "derive a.key b.pub -o b.pub",
        "psk a.key b.pub -o a.key",
        "psk a.key b.pub --password-file password -o password",
        f"{GENKEY} --password-file password -o password",
    ],
)
def test_not_even_force_overwrites_an_input(line):
    Path("password").write_text("sesame")
    os.symlink("a.key", "soft")
    os.link("a.key", "hard")
    contents = {path: path.read_bytes() for path in Path().iterdir()}
    result = shell(f'"$0" {line} --force')
    assert result.returncode == 1 and b"also an input" in result.stderr
    assert contents == {path: path.read_bytes() for path in Path().iterdir()}


@every_system
def test_a_key_is_written(system):
    for flag in ("", "--force"):
        result = patched(f"{GENKEY} -o c.key {flag}", system)
        assert (result.returncode, result.stderr) == (0, b"")
        assert PrivateKey.from_pem(Path("c.key").read_bytes()).set.name == CHEAP
        assert (sorted(os.listdir()), mode("c.key")) == ([*FILES, "c.key"], 0o600)


@every_system
@pytest.mark.parametrize("moment", ["fsync", "link"])
def test_a_file_that_appears_meanwhile_is_kept(system, moment):
    result = patched(f"{GENKEY} -o late", system, before(moment, "open('late', 'w').write('1st')"))
    assert result.returncode == 1 and b"exists" in result.stderr
    assert Path("late").read_text() == "1st"
    assert sorted(os.listdir()) == [*FILES, "late"]


def test_a_public_key_that_becomes_a_private_one_meanwhile_is_kept(alice):
    swap = before("fsync", "os.path.exists('a.key') and os.rename('a.key', 'a.pub')")
    assert patched("pubkey b.key -o a.pub", swap).returncode == 1
    assert Path("a.pub").read_bytes() == alice.to_pem()


@pytest.mark.parametrize(
    ("system", "moment", "name"),
    [
        ("usual", "fsync", "SIGKILL"),
        ("usual", "link", "SIGTERM"),
        ("usual", "unlink", "SIGTERM"),
        ("no nameless files", "fsync", "SIGTERM"),
        ("no nameless files", "fsync", "SIGHUP"),
        ("no nameless files", "link", "SIGINT"),
        ("FAT", "replace", "SIGTERM"),
    ],
)
def test_a_signal_leaves_a_whole_key_or_nothing(system, moment, name):
    number = signal.Signals[name]
    once = f"""
import signal
signal.signal(signal.SIGHUP, signal.SIG_DFL); signal.signal(signal.SIGINT, signal.SIG_DFL)
pending = [{number.value}]
def kill(path):
    if pending and ("{moment}" != "unlink" or os.path.exists(path)):
        os.kill(os.getpid(), pending.pop())
"""
    result = patched(f"{GENKEY} -o c.key", SYSTEMS[system], once, before(moment, "kill(a[0])"))
    assert (result.returncode, result.stderr) == (-number, b"")
    whole = ["c.key"] if moment in ("unlink", "replace") else []
    assert sorted(os.listdir()) == FILES + whole
    for path in whole:
        PrivateKey.from_pem(Path(path).read_bytes())


def test_an_ignored_signal_stays_ignored():
    nohup = "import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)"
    result = patched(f"{GENKEY} -o c.key", nohup, before("fsync", "os.kill(os.getpid(), 1)"))
    assert result.returncode == 0 and Path("c.key").exists()


def test_the_file_is_synced_and_then_its_folder():
    os.mkdir("keys")
    report = "print(os.fstat(a[0]).st_ino, os.listdir('keys'))"
    result = patched(f"{GENKEY} -o keys/c.key", before("fsync", report))
    file, folder = (os.stat(path).st_ino for path in ("keys/c.key", "keys"))
    assert result.stdout.decode() == f"{file} []\n{folder} ['c.key']\n"


def test_a_file_system_without_modes_gets_a_warning():
    ignore = "real = os.open; os.umask(0); os.open = lambda path, flags, *_: real(path, flags)"
    result = patched(f"{GENKEY} -o c.key", ignore)
    assert result.returncode == 0 and b"c.key: this file system lets others" in result.stderr


@pytest.mark.parametrize(
    ("path", "cause"),
    [("missing/c", "No such file"), ("a.key/c", "Not a directory"), ("c" * 300, "File name too")],
)
def test_a_bad_output_is_noticed_before_the_work(path, cause):
    assert f"{path}: {cause}" in error(f"pubkey absent.key -o {path}")


@pytest.mark.parametrize(("line", "status"), [("pubkey missing", 1), ("pubkey", 2)])
def test_an_error_never_goes_to_standard_output(line, status):
    result = shell(f'"$0" {line} 2>&-')
    assert (result.returncode, result.stdout) == (status, b"")


def test_closed_streams(alice):
    assert b"standard output: Bad file" in shell('"$0" pubkey a.key >&-').stderr
    assert b"standard input: Bad file" in shell('"$0" pubkey - -o c.pub <&-').stderr
    assert shell('"$0" pubkey a.key -o c.pub <&- >&- 2>&-').returncode == 0
    assert Path("c.pub").read_bytes() == alice.public_key().to_pem()


def test_a_public_key_may_replace_another(bob):
    output("pubkey b.key -o a.pub")
    assert Path("a.pub").read_bytes() == bob.public_key().to_pem()


def test_only_regular_files_are_written():
    os.mkfifo("pipe")
    os.symlink("elsewhere", "dangling")
    assert "pipe: not a regular file" in error("genkey -o pipe --force")
    assert "dangling: already exists" in error("genkey -o dangling")
    assert Path("pipe").is_fifo() and not Path("elsewhere").exists()


def test_a_failed_write_leaves_the_old_key(alice):
    script = f'ulimit -f 0; exec "$0" genkey --set {CHEAP} -o a.key --force'
    result = run("sh", "-c", script, COMMAND, check=False)
    assert (result.returncode, result.stderr) == (1, b"foreshore: a.key: File too large\n")
    assert Path("a.key").read_bytes() == alice.to_pem()
    assert not list(Path().glob(".*"))


def test_a_full_output_is_an_error():
    result = run("sh", "-c", '"$0" pubkey a.key >/dev/full', COMMAND, check=False)
    assert result.returncode == 1
    assert result.stderr == b"foreshore: standard output: No space left on device\n"
