package foreshore

import (
	"bytes"
	"crypto/subtle"
	"runtime"
	"sync"

	"foreshore.invalid/foreshore/go/internal/native"
)

// A secret owns bytes that are wiped on request, or else when it is collected.
type secret struct {
	lock sync.RWMutex
	// A closure, because fmt and other printers that use reflection cannot look into one. It is
	// nil once wiped.
	bytes func() []byte
}

func newSecret(owned []byte) *secret {
	s := &secret{bytes: func() []byte { return owned }}
	runtime.AddCleanup(s, native.Wipe, owned)
	return s
}

// lend passes the bytes to use, which must not keep them or lend the same secret again.
func lend[T any](s *secret, use func([]byte) (T, error)) (T, error) {
	s.lock.RLock()
	defer s.lock.RUnlock() // also keeps s from collection
	if s.bytes == nil {
		var none T
		return none, ErrWiped
	}
	return use(s.bytes())
}

func (s *secret) clone() ([]byte, error) {
	return lend(s, func(b []byte) ([]byte, error) { return bytes.Clone(b), nil })
}

func (s *secret) equal(other *secret) bool {
	theirs, err := other.clone()
	if err != nil {
		return false
	}
	defer native.Wipe(theirs)
	same, _ := lend(s, func(ours []byte) (bool, error) {
		return subtle.ConstantTimeCompare(ours, theirs) == 1, nil
	})
	return same
}

func (s *secret) wipe() {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.bytes != nil {
		native.Wipe(s.bytes())
		s.bytes = nil
	}
}
