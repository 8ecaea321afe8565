package foreshore

import (
	"bytes"
	"crypto"
	"fmt"
	"sync"

	"foreshore.invalid/foreshore/go/internal/native"
)

// A PublicKey is a valid public key.
type PublicKey struct {
	set   *Set
	bytes []byte
	peer  func() (*native.Peer, error)
}

// NewPublicKey validates a public key, once and for all, and copies it.
func (s *Set) NewPublicKey(key []byte) (*PublicKey, error) {
	if err := s.checkSize(ErrPublicKey, "public key", key, s.PublicKeySize()); err != nil {
		return nil, err
	}
	k := s.publicKey(bytes.Clone(key))
	if _, err := k.peer(); err != nil {
		return nil, err
	}
	return k, nil
}

// publicKey leaves validation until the first use: a key that we computed is mostly just sent.
func (s *Set) publicKey(owned []byte) *PublicKey {
	return &PublicKey{s, owned, sync.OnceValues(func() (*native.Peer, error) {
		context, err := s.context()
		if err != nil {
			return nil, err
		}
		return context.NewPeer(owned)
	})}
}

// Set returns the key's parameter set.
func (k *PublicKey) Set() *Set { return k.set }

// Bytes returns a copy of the key, as the C library and the schemes' authors store it.
func (k *PublicKey) Bytes() []byte { return bytes.Clone(k.bytes) }

// Equal reports whether x is a *PublicKey of the same set with the same bytes.
func (k *PublicKey) Equal(x crypto.PublicKey) bool {
	other, ok := x.(*PublicKey)
	return ok && other != nil && k.set == other.set && bytes.Equal(k.bytes, other.bytes)
}

// String names the set and gives the key's first bytes.
func (k *PublicKey) String() string {
	return fmt.Sprintf("foreshore.PublicKey(%s %.8x...)", k.set, k.bytes)
}

// Encapsulate is the KEM: it returns a fresh secret, and the ciphertext from which
// [PrivateKey.Decapsulate] gets it.
func (k *PublicKey) Encapsulate() (sharedSecret, ciphertext []byte, err error) {
	peer, err := k.peer()
	if err != nil {
		return nil, nil, err
	}
	return peer.Encapsulate()
}
