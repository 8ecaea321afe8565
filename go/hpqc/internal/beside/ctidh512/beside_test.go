package ctidh512_test

import (
	"testing"

	"github.com/katzenpost/hpqc/nike/ctidh/ctidh512"

	"foreshore.invalid/foreshore/go/hpqc"
	"foreshore.invalid/foreshore/go/hpqc/internal/beside"
)

var theirs = ctidh512.Scheme()

func TestBeside(t *testing.T)      { beside.Run(t, hpqc.Replace(theirs), theirs) }
func BenchmarkBeside(b *testing.B) { beside.Benchmark(b, hpqc.ByName("highctidh512"), theirs) }
