"""The command at a terminal: prompts, progress and Ctrl-C."""

import os
import signal
import subprocess
from pathlib import Path

import foreshore
import pexpect
from foreshore import PrivateKey
from support import CHEAP, COMMAND


def spawn(line, **variables):
    return pexpect.spawn(COMMAND, line.split(), timeout=120, env=os.environ | variables)


def finish(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.before


def answer(child, *prompts_and_replies):
    for prompt, reply in prompts_and_replies:
        child.expect_exact(prompt)
        child.sendline(reply)
    return finish(child)


def test_password_prompts():
    child = spawn(f"genkey --set {CHEAP} --encrypt -o a.key")
    assert b"differ" in answer(child, ("New password: ", "one"), ("again: ", "two"))
    assert child.exitstatus == 1 and not os.listdir()

    child = spawn(f"genkey --set {CHEAP} --encrypt -o a.key")
    assert b"sesame" not in answer(child, ("New password: ", "sesame"), ("again: ", "sesame"))
    public = PrivateKey.from_pem(Path("a.key").read_bytes(), "sesame").public_key()

    answer(spawn("pubkey a.key -o a.pub"), ("Password for a.key: ", "sesame"))
    assert Path("a.pub").read_bytes() == public.to_pem()


def test_progress_shows_and_ctrl_c_stops_the_work():
    slowest = max(foreshore.sets(), key=lambda set: (set.prime_bits, set.secret_key_bytes))
    child = spawn(f"genkey --set {slowest} -o a.key", FORESHORE_BACKEND="ref")
    child.expect(rf"making a {slowest} key\.\.\. \d+\.\d s")
    child.sendintr()
    assert b"Traceback" not in finish(child)
    assert child.signalstatus == signal.SIGINT
    assert not os.listdir()


def test_convert_and_show_ask_for_passwords(key_files, alice):
    answer(spawn("convert a.key --in-place --encrypt"), ("New password: ", "x"), ("again: ", "x"))
    shown = answer(spawn("show a.key"), ("Password for a.key: ", "x"))
    assert alice.fingerprint().encode() in shown


def test_binary_data_is_not_shown(key_files):
    for line in ("encrypt a.key b.pub -i a.pub", "export a.pub --format raw"):
        assert b"not for a terminal" in finish(spawn(line))


def test_a_mesh_shows_its_progress_and_stops_at_once(key_files):
    os.mkdir("peers")
    for number in range(1000):
        os.link("b.pub", f"peers/{number}.pub")
    child = spawn("psk a.key peers -o keys", FORESHORE_BACKEND="ref")
    child.expect(r"deriving keys, [1-9]\d* of 1000")
    child.sendintr()
    assert b"Traceback" not in finish(child)
    assert child.signalstatus == signal.SIGINT
    sizes = [path.stat().st_size for path in Path("keys").iterdir()]
    assert 0 < len(sizes) < 1000 and set(sizes) == {45}


def test_a_stopped_decryption_leaves_nothing(key_files, alice, bob):
    before = sorted(os.listdir())
    line = [COMMAND, *["decrypt", "b.key", "a.pub", "-o", "out"]]
    with subprocess.Popen(line, stdin=subprocess.PIPE) as child:
        # More than a pipe holds, so the first chunks have been written.
        child.stdin.write(foreshore.encrypt(alice, bob.public_key(), bytes(1 << 22))[:-1])
        child.stdin.flush()
        child.terminate()
        assert child.wait(120) == -signal.SIGTERM
    assert sorted(os.listdir()) == before
