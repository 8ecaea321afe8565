package foreshore

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"foreshore.invalid/foreshore/go/internal/native"
)

// The library walks up to this many keys at once, one in each lane of a vector.
const lanes = 8

// A Result is the outcome of [PrivateKey.DeriveBatch] for one peer: a secret, or an error.
type Result struct {
	Secret []byte
	Err    error
}

// DeriveBatch validates every peer's public key and derives with it, on [runtime.GOMAXPROCS]
// cores. The results are in the order of peers. The call itself fails only for a reason that
// concerns them all.
func (k *PrivateKey) DeriveBatch(peers [][]byte) ([]Result, error) {
	results := make([]Result, len(peers))
	var wellSized []int
	for i, peer := range peers {
		results[i].Err = k.set.checkSize(ErrPublicKey, "public key", peer, k.set.PublicKeySize())
		if results[i].Err == nil {
			wellSized = append(wellSized, i)
		}
	}
	chunks := slices.Collect(slices.Chunk(wellSized, lanes))
	_, err := lend(k.secret, func(sk []byte) (any, error) {
		return nil, onAllCores(len(chunks), func(n int) error {
			return k.deriveChunk(results, peers, chunks[n], sk)
		})
	})
	if err != nil {
		for _, result := range results {
			native.Wipe(result.Secret)
		}
		return nil, err
	}
	return results, nil
}

func (k *PrivateKey) deriveChunk(results []Result, peers [][]byte, chunk []int, sk []byte) error {
	keys := make([][]byte, len(chunk))
	for n, i := range chunk {
		keys[n] = peers[i]
	}
	secrets, err := k.context.DeriveBatch(keys, sk)
	for n, secret := range secrets {
		results[chunk[n]].Secret = secret
		if secret == nil {
			results[chunk[n]].Err = k.set.refusal(keys[n])
		}
	}
	return err
}

// onAllCores runs jobs 0 to count-1, and returns the first error. A goroutine in C holds a thread
// that the scheduler does not count, so the limit is ours to keep.
func onAllCores(count int, job func(int) error) error {
	errs := make([]error, count)
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for n := range count {
		cores <- struct{}{}
		running.Add(1)
		go func() {
			defer running.Done()
			errs[n] = job(n)
			<-cores
		}()
	}
	running.Wait()
	return cmp.Or(errs...)
}
