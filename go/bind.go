package foreshore

import (
	"bytes"
	"crypto/sha3"
	"slices"
)

// bind ties shared secrets to both public keys and to a context. Sorting the keys makes both sides
// agree. The label and the set fix every length but the last.
func (s *Set) bind(label string, own, peer, context []byte, shared ...[]byte) []byte {
	keys := [][]byte{own, peer}
	slices.SortFunc(keys, bytes.Compare)
	hash := sha3.NewSHAKE256()
	defer hash.Reset()
	hash.Write([]byte(label + s.Name() + "\x00"))
	for _, part := range slices.Concat(shared, keys, [][]byte{context}) {
		hash.Write(part)
	}
	out := make([]byte, SharedSecretSize)
	hash.Read(out)
	return out
}
