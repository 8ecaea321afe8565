// Overhead prints what a derive from Go costs beside the same call in C, with validation.
//
// Usage: go run ./go/internal/overhead [SET...]
package main

/*
#include <time.h>
#include "../../../lib/include/foreshore.h"

static double thread_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

static double time_derive(const foreshore_ctx *ctx, uint8_t *ss, const uint8_t *pk, const uint8_t *sk)
{
    const double start = thread_time();
    foreshore_derive(ctx, ss, pk, sk);
    return thread_time() - start;
}
*/
import "C"

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"

	foreshore "foreshore.invalid/foreshore/go"
)

const rounds = 61

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func compare(set *foreshore.Set, backend string) {
	key := must(set.GenerateKey(nil))
	sk, pk := must(key.Bytes()), must(must(set.GenerateKey(nil)).PublicKey()).Bytes()
	var ctx *C.foreshore_ctx
	C.foreshore_ctx_new(&ctx, C.CString(set.Name()), C.CString(backend), nil)
	defer C.foreshore_ctx_free(ctx)

	var inC, inGo, ratios []float64
	ss := make([]byte, foreshore.SharedSecretSize)
	for range rounds {
		c := float64(C.time_derive(ctx, (*C.uint8_t)(&ss[0]), (*C.uint8_t)(&pk[0]), (*C.uint8_t)(&sk[0])))
		start := C.thread_time()
		secret := must(key.Derive(must(set.NewPublicKey(pk))))
		g := float64(C.thread_time() - start)
		if !bytes.Equal(secret, ss) {
			log.Fatalf("C and Go disagree on %s", set)
		}
		inC, inGo, ratios = append(inC, c), append(inGo, g), append(ratios, g/c)
	}
	fmt.Printf("%s (%s): C %.2f ms, Go %.2f ms, ratio %.3f\n",
		set, backend, 1000*median(inC), 1000*median(inGo), median(ratios))
}

func main() {
	runtime.LockOSThread()
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{foreshore.DefaultSet().Name(), "highctidh512"}
	}
	for _, name := range names {
		compare(must(foreshore.SetByName(name)), must(foreshore.Backend()))
	}
}
