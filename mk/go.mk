# The Go modules: see docs/go.md. `go get` needs none of this.
.PHONY: test-go bench-go

test-go:
	ci/test-go --all

bench-go:
	go run ./go/internal/overhead
	go -C go/hpqc test -tags all -p 1 -run '^$$' -bench . -benchtime 10x -count 3 ./internal/beside/ctidh...
