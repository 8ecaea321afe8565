"""docs/algorithms/kem/foreshore.yml, which liboqs's tests and oqs-provider's generator read."""

from ...backends import PLUGINS, Backend
from ...params import ParameterSet
from ..sources import version
from .insertions import PREFIX

# liboqs's documentation scripts stop unless a source holds the address of a GitHub or GitLab
# repository. foreshore has none, so the source names the tree that holds the copy.
_LIBOQS = "https://github.com/open-quantum-safe/liboqs"

# Table 1 of "Optimizations and Practicality of High-Security CSIDH": the smallest prime and key
# space, in bits, with which that paper targets each NIST level.
_LEVELS = ((3, 8191, 332), (2, 5119, 234), (1, 2047, 221))


def nist_level(s: ParameterSet) -> int:
    """0 stands for no claim."""
    for level, prime_bits, key_space_bits in _LEVELS:
        if s.bits >= prime_bits and s.key_space_bits >= key_space_bits:
            return level
    return 0


def _implementation(backend: Backend) -> str:
    platforms, flags = "all", ", ".join(backend.cpu_flags)
    if backend.architecture:
        platforms = f"[{{architecture: {backend.architecture.liboqs}, required_flags: [{flags}]}}]"
    return f"""\
  - upstream: primary-upstream
    upstream-id: {backend.name}
    supported-platforms: {platforms}
    no-secret-dependent-branching-claimed: true
    no-secret-dependent-branching-checked-by-valgrind: false
    large-stack-usage: false
    default: {"false" if backend.architecture else "true"}
"""


def _parameter_set(s: ParameterSet) -> str:
    return f"""\
- name: {PREFIX}{s.name}
  claimed-nist-level: {nist_level(s)}
  claimed-security: IND-CCA2
  length-public-key: {s.public_key_bytes}
  length-ciphertext: {s.public_key_bytes}
  length-secret-key: {s.secret_key_bytes + s.public_key_bytes}
  length-shared-secret: 32
  length-keypair-seed: 32
  length-encaps-seed: 32
  implementations-switch-on-runtime-cpu-features: true
  implementations:
""" + "".join(map(_implementation, reversed(PLUGINS)))


def datasheet(sets: list[ParameterSet]) -> str:
    return f"""\
# Written by foreshore's liboqs_patch/apply.
name: foreshore
type: kem
principal-submitters: []
crypto-assumption: strong Diffie-Hellman for the CSIDH group action, with a random oracle
website: none
nist-round: none
spec-version: "{version()}"
standardization-status: Not submitted for standardization; added by a patch, and no part of liboqs
primary-upstream:
  source: foreshore {version()}, patched into src/kem/foreshore of this copy of {_LIBOQS}
  spdx-license-identifier: MIT OR Apache-2.0
advisories:
- The quantum strength of these sizes is disputed. A level is the one that Table 1 of
  "Optimizations and Practicality of High-Security CSIDH" targets with such a prime and key space.
  Level 0 means that none is claimed.
- The code has not been audited.
parameter-sets:
""" + "".join(map(_parameter_set, sets))
