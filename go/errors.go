package foreshore

import (
	"cmp"
	"errors"
	"fmt"

	"foreshore.invalid/foreshore/go/internal/keyfile"
	"foreshore.invalid/foreshore/go/internal/native"
)

// Errors wrap these values, and add the cause. Test for them with [errors.Is].
var (
	// ErrPublicKey refuses a public key or a ciphertext.
	ErrPublicKey error = native.BadPublicKey
	// ErrPrivateKey refuses a private key or a seed.
	ErrPrivateKey error = native.BadSecretKey
	// ErrRandom reports a source of random bytes that failed, or never gave a key.
	ErrRandom error = native.NoRandom
	// ErrBackend reports that FORESHORE_BACKEND names nothing that this CPU can run.
	ErrBackend error = native.BadBackend
	// ErrUnknownSet reports that no set has a name.
	ErrUnknownSet = errors.New("foreshore: unknown parameter set")
	// ErrWiped reports the use of a private key after its Wipe.
	ErrWiped = errors.New("foreshore: the private key was wiped")
	// ErrKeyFile refuses a file that is damaged, unsupported, or holds another kind of key.
	ErrKeyFile = keyfile.ErrFile
	// ErrPassword reports a missing or wrong password.
	ErrPassword = keyfile.ErrPassword
)

func (s *Set) checkSize(kind error, what string, data []byte, size int) error {
	if len(data) != size {
		return fmt.Errorf("%w: a %s %s has %d bytes, not %d", kind, s, what, size, len(data))
	}
	return nil
}

var errNilPeer = fmt.Errorf("%w: it is nil", ErrPublicKey)

// refusal says why a call that reports only a verdict refused this key.
func (s *Set) refusal(key []byte) error {
	_, err := s.NewPublicKey(key)
	return cmp.Or(err, ErrPublicKey)
}
