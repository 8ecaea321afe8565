# The Go modules: see docs/go.md. `go get` needs none of this.
.PHONY: test-go bench-go fuzz-go

test-go:
	ci/test-go --all

bench-go:
	go run ./go/internal/overhead
	go -C go/hpqc test -tags all -p 1 -run '^$$' -bench . -benchtime 10x -count 3 ./internal/beside/ctidh...

fuzz-go:
	go test ./go/internal/keyfile -run '^$$' -fuzz . -fuzztime $(FUZZ_SECONDS)s -fuzzminimizetime 1s
