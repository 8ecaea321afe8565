package foreshore

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"foreshore.invalid/foreshore/go/internal/keyfile"
	"foreshore.invalid/foreshore/go/internal/native"
)

// A kind of key is told by the size of its X25519 half.
type kind int

const (
	plain  kind = 0
	hybrid kind = x25519Size
)

// ParsePublicKey reads and validates a public key file, in PEM or DER.
func ParsePublicKey(data []byte) (*PublicKey, error) {
	set, file, err := plain.identify(keyfile.ReadPublic(data))
	if err != nil {
		return nil, err
	}
	return set.NewPublicKey(file.Contents)
}

// ParseHybridPublicKey reads and validates a hybrid public key file, in PEM or DER.
func ParseHybridPublicKey(data []byte) (*HybridPublicKey, error) {
	set, file, err := hybrid.identify(keyfile.ReadPublic(data))
	if err != nil {
		return nil, err
	}
	return set.NewHybridPublicKey(file.Contents)
}

// ParsePrivateKey reads a private key file, in PEM or DER. The password is for an encrypted one,
// and may be nil.
func ParsePrivateKey(data, password []byte) (*PrivateKey, error) {
	set, file, err := plain.identify(keyfile.ReadPrivate(data, password))
	if err != nil {
		return nil, err
	}
	defer native.Wipe(file.Contents)
	return plain.loadPair(set, file)
}

// ParseHybridPrivateKey is [ParsePrivateKey] for a hybrid key.
func ParseHybridPrivateKey(data, password []byte) (*HybridPrivateKey, error) {
	set, file, err := hybrid.identify(keyfile.ReadPrivate(data, password))
	if err != nil {
		return nil, err
	}
	defer native.Wipe(file.Contents)
	ours, err := hybrid.loadPair(set, file)
	if err != nil {
		return nil, err
	}
	key, err := ours.withX25519(file.Contents[:x25519Size])
	if err == nil && file.Public != nil && !bytes.HasPrefix(file.Public, key.x25519Public.Bytes()) {
		key.Wipe()
		return nil, errPublicField
	}
	return key, err
}

var errPublicField = keyfile.Refuse("its publicKey field is not its public key")

// identify finds the set of a key that was read, and refuses a key of the other kind.
func (k kind) identify(file keyfile.Key, err error) (*Set, keyfile.Key, error) {
	for _, set := range allSets() {
		if err == nil && file.OID.Equal(k.oid(set)) {
			return set, file, nil
		}
	}
	native.Wipe(file.Contents)
	switch {
	case err != nil:
	case k == plain && file.IsHybrid():
		err = keyfile.Refuse("it holds a hybrid key, not a plain one")
	case k == hybrid && file.IsPlain():
		err = keyfile.Refuse("it holds a plain key, not a hybrid one")
	case file.IsPlain() || file.IsHybrid():
		err = keyfile.Refuse("this build lacks its parameter set (%s)", file.OID)
	default:
		err = keyfile.Refuse("its key is of another algorithm (%.64s)", file.OID)
	}
	return nil, keyfile.Key{}, err
}

func (k kind) oid(set *Set) []int { return keyfile.OID(set.Name(), k == hybrid) }

// loadPair takes the foreshore half of a private key file. The stored public key is checked when
// it is first needed.
func (k kind) loadPair(set *Set, file keyfile.Key) (*PrivateKey, error) {
	split := int(k) + set.PrivateKeySize()
	err := set.checkSize(ErrKeyFile, "key pair", file.Contents, split+set.PublicKeySize())
	if err != nil {
		return nil, err
	}
	stored := bytes.Clone(file.Contents[split:])
	if file.Public != nil && (len(file.Public) != int(k)+len(stored) || !bytes.HasSuffix(file.Public, stored)) {
		return nil, errPublicField
	}
	key, err := set.NewPrivateKey(file.Contents[k:split])
	if err != nil {
		return nil, err
	}
	key.findPublicBy(func(sk []byte) ([]byte, error) {
		err := key.context.CheckKeyPair(stored, sk)
		if errors.Is(err, ErrPublicKey) {
			err = keyfile.Refuse("it is damaged: its secret and public halves do not match")
		}
		return stored, err
	})
	return key, nil
}

// MarshalPEM returns the key as a SubjectPublicKeyInfo file.
func (k *PublicKey) MarshalPEM() []byte {
	return keyfile.WritePublic(keyfile.Key{OID: plain.oid(k.set), Contents: k.bytes})
}

// MarshalPEM returns the key as a SubjectPublicKeyInfo file.
func (k *HybridPublicKey) MarshalPEM() []byte {
	return keyfile.WritePublic(keyfile.Key{OID: hybrid.oid(k.Set()), Contents: k.Bytes()})
}

// MarshalPEM returns the key as a PKCS #8 file, in the clear.
func (k *PrivateKey) MarshalPEM() ([]byte, error) { return plain.write(k, k.Bytes, nil) }

// MarshalPEM returns the key as a PKCS #8 file, in the clear.
func (k *HybridPrivateKey) MarshalPEM() ([]byte, error) { return hybrid.write(k.key, k.Bytes, nil) }

// MarshalEncryptedPEM returns the key as an encrypted PKCS #8 file. The password may not be empty.
func (k *PrivateKey) MarshalEncryptedPEM(password []byte) ([]byte, error) {
	return plain.writeEncrypted(k, k.Bytes, password)
}

// MarshalEncryptedPEM returns the key as an encrypted PKCS #8 file. The password may not be empty.
func (k *HybridPrivateKey) MarshalEncryptedPEM(password []byte) ([]byte, error) {
	return hybrid.writeEncrypted(k.key, k.Bytes, password)
}

func (k kind) writeEncrypted(key *PrivateKey, secrets func() ([]byte, error), password []byte) ([]byte, error) {
	if len(password) == 0 {
		return nil, fmt.Errorf("%w: it is empty", ErrPassword)
	}
	return k.write(key, secrets, password)
}

func (k kind) write(key *PrivateKey, secrets func() ([]byte, error), password []byte) ([]byte, error) {
	sk, err := secrets()
	if err != nil {
		return nil, err
	}
	defer native.Wipe(sk)
	public, err := key.PublicKey()
	if err != nil {
		return nil, err
	}
	contents := slices.Concat(sk, public.bytes)
	defer native.Wipe(contents)
	return keyfile.WritePrivate(keyfile.Key{OID: k.oid(key.set), Contents: contents}, password)
}
