"""Plain and hybrid keys, side by side."""

from typing import NamedTuple

from ._errors import InvalidKey
from ._hybrid import HybridPrivateKey, HybridPublicKey
from ._keys import PrivateKey, PublicKey
from ._sets import ParameterSet

AnyPrivateKey = PrivateKey | HybridPrivateKey
AnyPublicKey = PublicKey | HybridPublicKey


class Kind(NamedTuple):
    """Two keys work together only if they are of one kind."""

    set: ParameterSet
    hybrid: bool

    @classmethod
    def of(cls, key: AnyPrivateKey | AnyPublicKey) -> "Kind":
        return cls(key.set, isinstance(key, HybridPrivateKey | HybridPublicKey))

    @property
    def private_class(self) -> type[AnyPrivateKey]:
        return HybridPrivateKey if self.hybrid else PrivateKey

    @property
    def public_class(self) -> type[AnyPublicKey]:
        return HybridPublicKey if self.hybrid else PublicKey

    def require(self, other: "Kind", own_name: str) -> None:
        """Raises InvalidKey about the other key. A hybrid never falls back on one of its halves."""
        if other.hybrid != self.hybrid:
            here, there = ("hybrid", "plain") if other.hybrid else ("plain", "hybrid")
            raise InvalidKey(f"a {here} key here, but a {there} one in {own_name}")
        if other.set != self.set:
            raise InvalidKey(f"different sets: {other.set} here, but {self.set} in {own_name}")

    def __str__(self) -> str:
        return f"hybrid {self.set}" if self.hybrid else self.set.name
