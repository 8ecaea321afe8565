import pytest
from foreshore import HybridPrivateKey, InvalidKey, PublicKey, _native
from support import CHEAP, DEFAULT, invalid_keys, seeded, seeded_hybrid


@pytest.fixture(scope="module")
def peers():
    return [seeded(number).public_key() for number in range(10, 29)]


@pytest.mark.parametrize("threads", [None, 1, 3, 100])
def test_a_batch_equals_single_exchanges(alice, peers, threads):
    assert alice.exchange_many(iter(peers), threads=threads) == [*map(alice.exchange, peers)]


@pytest.mark.parametrize("set", [CHEAP, DEFAULT])
def test_a_bad_key_spoils_nothing_else(set):
    key, peer = seeded(1, set), seeded(2, set).public_key()
    bad = invalid_keys(set)
    other_set = seeded(1, "highctidh511").public_key()
    first, short, foreign, *refused, last = key.exchange_many(
        [peer, b"short", other_set, *bad, bytearray(peer.public_bytes_raw())]
    )
    assert first == last == key.exchange(peer)
    assert "bytes, not 5" in str(short)
    assert "different sets" in str(foreign)
    for data, verdict in zip(bad, refused, strict=True):
        with pytest.raises(InvalidKey) as alone:
            PublicKey.from_public_bytes(set, data)
        assert (type(verdict), str(verdict)) == (InvalidKey, str(alone.value))


@pytest.mark.parametrize(("count", "sizes"), [(19, [3, 8, 8]), (6, [3, 3]), (0, [])])
def test_chunks_fill_the_lanes_then_the_cores(alice, peers, monkeypatch, count, sizes):
    seen = []
    derive_batch = _native.derive_batch

    def spy(ctx, keys, secret):
        seen.append(len(keys) // alice.set.public_key_bytes)
        return derive_batch(ctx, keys, secret)

    monkeypatch.setattr(_native, "derive_batch", spy)
    assert len(alice.exchange_many(peers[:count], threads=2)) == count
    assert sorted(seen) == sizes


def test_bad_arguments(alice, peers):
    with pytest.raises(ValueError, match="threads"):
        alice.exchange_many(peers, threads=0)
    with pytest.raises(TypeError):
        alice.exchange_many(peers[0].public_bytes_raw())


def test_a_hybrid_batch():
    key, peer = seeded_hybrid(1), seeded_hybrid(2).public_key()
    raw = peer.public_bytes_raw()
    foreign = HybridPrivateKey.generate("highctidh511").public_key()
    bad = {
        "96 bytes, not 5": b"short",
        "small order": bytes(32) + raw[32:],
        "starting curve": raw[:32] + bytes(64),
        "different sets": foreign,
    }
    first, *refused, last = key.exchange_many([peer, *bad.values(), bytearray(raw)], "text")
    assert first == last == key.exchange(peer, "text")
    for cause, verdict in zip(bad, refused, strict=True):
        assert isinstance(verdict, InvalidKey) and cause in str(verdict)
    with pytest.raises(TypeError):
        key.exchange_many([seeded(2).public_key()])
