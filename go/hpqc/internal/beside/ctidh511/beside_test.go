//go:build all

package ctidh511_test

import (
	"testing"

	"github.com/katzenpost/hpqc/nike/ctidh/ctidh511"

	"foreshore.invalid/foreshore/go/hpqc"
	"foreshore.invalid/foreshore/go/hpqc/internal/beside"
)

var theirs = ctidh511.Scheme()

func TestBeside(t *testing.T)      { beside.Run(t, hpqc.Replace(theirs), theirs) }
func BenchmarkBeside(b *testing.B) { beside.Benchmark(b, hpqc.ByName("highctidh511"), theirs) }
