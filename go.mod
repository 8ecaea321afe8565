// The Go package is in go/. Its module starts here, so that it holds the C sources.
module foreshore.invalid/foreshore

go 1.24.0

require golang.org/x/crypto v0.36.0
