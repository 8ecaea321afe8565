//go:build all

package ctidh1024_test

import (
	"testing"

	"github.com/katzenpost/hpqc/nike/ctidh/ctidh1024"

	"foreshore.invalid/foreshore/go/hpqc"
	"foreshore.invalid/foreshore/go/hpqc/internal/beside"
)

var theirs = ctidh1024.Scheme()

func TestBeside(t *testing.T)      { beside.Run(t, hpqc.Replace(theirs), theirs) }
func BenchmarkBeside(b *testing.B) { beside.Benchmark(b, hpqc.ByName("highctidh1024"), theirs) }
