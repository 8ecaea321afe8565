package foreshore_test

import (
	"bytes"
	"crypto/sha3"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	foreshore "foreshore.invalid/foreshore/go"
)

func TestSetNames(t *testing.T) {
	if must(foreshore.SetByName(" HighCTIDH512\r\n")) != cheap {
		t.Error("letter case and white space matter")
	}
	s := foreshore.DefaultSet()
	got := fmt.Sprintln(s, s.Family(), s.PrimeBits(), s.KeySpaceBits(), s.Deterministic(), s.DummyFree())
	if got != "dctidh2048p194 dctidh 2047 221 true false\n" {
		t.Errorf("the default set is %s", got)
	}
	refused(t, errOf(foreshore.SetByName("ctidh512")), foreshore.ErrUnknownSet, "highctidh512")
	refused(t, errOf(foreshore.SetByName("")), foreshore.ErrUnknownSet, `""`)
}

func TestBadKeys(t *testing.T) {
	key, peer := seeded(1), must(seeded(2).PublicKey())
	zeros := make([]byte, cheap.PublicKeySize())
	for cause, bad := range map[string][]byte{
		"starting curve":   zeros,
		"not below":        bytes.Repeat([]byte{0xff}, len(zeros)),
		"64 bytes, not 63": peer.Bytes()[1:],
		"64 bytes, not 0":  nil,
	} {
		refused(t, errOf(cheap.NewPublicKey(bad)), foreshore.ErrPublicKey, cause)
		refused(t, failure(key.Decapsulate(bad)), foreshore.ErrPublicKey, cause)
	}
	for _, bad := range [][]byte{nil, zeros, make([]byte, 74), bytes.Repeat([]byte{9}, 74)} {
		refused(t, errOf(cheap.NewPrivateKey(bad)), foreshore.ErrPrivateKey, "highctidh512")
	}
	refused(t, errOf(cheap.NewPrivateKeyFromSeed(zeros)), foreshore.ErrPrivateKey, "32 bytes, not 64")
	refused(t, failure(key.Derive(nil)), foreshore.ErrPublicKey, "nil")
	refused(t, failure(key.DeriveBound(nil, nil)), foreshore.ErrPublicKey, "nil")

	// The sets share a prime, so the bytes are a key of both.
	foreign := must(must(foreshore.SetByName("highctidh511")).NewPublicKey(peer.Bytes()))
	refused(t, failure(key.Derive(foreign)), foreshore.ErrPublicKey, "highctidh511.*highctidh512")
	if foreign.Equal(peer) {
		t.Error("keys of different sets are equal")
	}
}

func TestKeysOwnTheirBytes(t *testing.T) {
	sk, pk := must(seeded(1).Bytes()), must(seeded(1).PublicKey()).Bytes()
	key, public := must(cheap.NewPrivateKey(sk)), must(cheap.NewPublicKey(pk))
	for _, data := range [][]byte{sk, pk, must(key.Bytes()), public.Bytes()} {
		clear(data)
	}
	if !key.Equal(seeded(1)) || !public.Equal(must(key.PublicKey())) {
		t.Error("a key changed with the caller's bytes")
	}
	if key.Equal(seeded(2)) || key.Equal(public) || public.Equal(must(seeded(2).PublicKey())) {
		t.Error("different keys are equal")
	}
}

type panicker struct{}

func (panicker) Read([]byte) (int, error) { panic("from the reader") }

func TestReaders(t *testing.T) {
	if must(cheap.GenerateKey(nil)).Equal(must(cheap.GenerateKey(nil))) {
		t.Error("two random keys are equal")
	}
	whole := must(cheap.GenerateKey(sha3.NewSHAKE256()))
	if !whole.Equal(must(cheap.GenerateKey(iotest.OneByteReader(sha3.NewSHAKE256())))) {
		t.Error("short reads change the key")
	}
	refused(t, errOf(cheap.GenerateKey(bytes.NewReader(make([]byte, 1<<20)))), foreshore.ErrRandom, "no key")
	for _, set := range []*foreshore.Set{cheap, foreshore.DefaultSet()} {
		err := errOf(set.GenerateKey(io.LimitReader(sha3.NewSHAKE256(), 31)))
		refused(t, err, foreshore.ErrRandom, "EOF")
		refused(t, err, io.ErrUnexpectedEOF, "")
		for _, size := range []int64{31, 33} {
			refused(t, errOf(set.GenerateHybridKey(io.LimitReader(sha3.NewSHAKE256(), size))), foreshore.ErrRandom, "EOF")
		}
	}
	defer func() {
		if got := recover(); got != "from the reader" {
			t.Errorf("recovered %v", got)
		}
	}()
	cheap.GenerateKey(panicker{})
}

func TestKEM(t *testing.T) {
	key := seeded(1)
	first, ciphertext, err := must(key.PublicKey()).Encapsulate()
	same(t, "the secret", must(key.Decapsulate(must(ciphertext, err))), first)
	if second, _, err := must(key.PublicKey()).Encapsulate(); bytes.Equal(must(second, err), first) {
		t.Error("two secrets are equal")
	}
}

func TestBatch(t *testing.T) {
	key := seeded(0)
	var peers [][]byte
	for i := range byte(17) {
		peers = append(peers, must(seeded(i).PublicKey()).Bytes())
	}
	peers[0], peers[9] = peers[0][1:], make([]byte, cheap.PublicKeySize())
	results := must(key.DeriveBatch(peers))
	for i, data := range peers {
		if peer, err := cheap.NewPublicKey(data); err != nil {
			refused(t, failure(results[i].Secret, results[i].Err), foreshore.ErrPublicKey, err.Error())
		} else {
			same(t, fmt.Sprint("secret ", i), must(results[i].Secret, results[i].Err), must(key.Derive(peer)))
		}
	}
	if len(must(key.DeriveBatch(nil))) != 0 {
		t.Error("an empty batch has results")
	}
}

func TestHybridBytes(t *testing.T) {
	key := must(cheap.GenerateHybridKey(nil))
	public := must(key.PublicKey())
	sk, pk := must(key.Bytes()), public.Bytes()
	if !key.Equal(must(cheap.NewHybridPrivateKey(sk))) || !public.Equal(must(cheap.NewHybridPublicKey(pk))) {
		t.Error("a key changed on its way through bytes")
	}
	other := must(cheap.GenerateHybridKey(nil))
	sk2, pk2 := must(other.Bytes()), must(other.PublicKey()).Bytes()
	if key.Equal(must(cheap.NewHybridPrivateKey(slices.Concat(sk[:32], sk2[32:])))) ||
		key.Equal(must(cheap.NewHybridPrivateKey(slices.Concat(sk2[:32], sk[32:])))) ||
		public.Equal(must(cheap.NewHybridPublicKey(slices.Concat(pk[:32], pk2[32:])))) ||
		public.Equal(must(cheap.NewHybridPublicKey(slices.Concat(pk2[:32], pk[32:])))) {
		t.Error("keys that differ in one half are equal")
	}
	refused(t, errOf(cheap.NewHybridPrivateKey(sk[32:])), foreshore.ErrPrivateKey, "106 bytes, not 74")
	refused(t, errOf(cheap.NewHybridPublicKey(pk[32:])), foreshore.ErrPublicKey, "96 bytes, not 64")
	refused(t, failure(key.Derive(nil, nil)), foreshore.ErrPublicKey, "nil")
	key.Wipe()
	refused(t, failure(key.Derive(public, nil)), foreshore.ErrWiped, "")
	refused(t, failure(key.MarshalPEM()), foreshore.ErrWiped, "")
}

// A call that races with Wipe gives the right secret or none.
func TestWipeAmongGoroutines(t *testing.T) {
	key, peer := seeded(1), must(seeded(2).PublicKey())
	want := must(seeded(2).Derive(must(seeded(1).PublicKey())))
	var started, done sync.WaitGroup
	for range 4 {
		started.Add(1)
		done.Add(1)
		go func() {
			defer done.Done()
			must(key.PublicKey())
			secret, err := key.Derive(peer)
			started.Done()
			for same(t, "the first secret", secret, want); err == nil; secret, err = key.Derive(peer) {
				same(t, "the secret", secret, want)
			}
			refused(t, failure(secret, err), foreshore.ErrWiped, "")
		}()
	}
	started.Wait()
	key.Wipe()
	key.Wipe()
	done.Wait()
	for _, err := range []error{
		failure(key.Bytes()), failure(key.MarshalPEM()), failure(key.DeriveRaw(peer)), errOf(key.Blind(peer)),
		failure(key.Decapsulate(peer.Bytes())), failure(key.DeriveBatch([][]byte{peer.Bytes()})),
	} {
		if !errors.Is(err, foreshore.ErrWiped) {
			t.Errorf("a wiped key gave the error %v", err)
		}
	}
	if key.Equal(key) {
		t.Error("a wiped key equals something")
	}
}

func TestNoSecretIsPrinted(t *testing.T) {
	hybrid := must(cheap.GenerateHybridKey(sha3.NewSHAKE256()))
	secrets := must(hybrid.Bytes())
	key := must(cheap.NewPrivateKey(secrets[32:]))
	shows := func(value any) bool {
		for _, verb := range strings.Fields("%v %+v %#v %s %q %x %X %d %p") {
			// fmt calls no method of a field that is not exported.
			text := fmt.Sprintf(verb+verb, value, struct{ hidden any }{value})
			for _, part := range [][]byte{secrets[:8], secrets[32:40]} {
				for _, form := range []string{"%d", "%x", "%X", "%s", "%#v"} {
					digits := strings.TrimPrefix(fmt.Sprintf(form, part), "[]byte")
					if strings.Contains(text, strings.Trim(digits, "[]{}")) {
						return true
					}
				}
			}
		}
		return false
	}
	for _, value := range []any{key, *key, hybrid, *hybrid} {
		if shows(value) {
			t.Errorf("a %T prints its secret", value)
		}
	}
	if !shows(&struct{ bytes []byte }{secrets}) {
		t.Error("the test cannot see a secret")
	}
	if got := fmt.Sprint(key, hybrid); got != "foreshore.PrivateKey(highctidh512) foreshore.HybridPrivateKey(highctidh512)" {
		t.Errorf("the keys print as %s", got)
	}
}
