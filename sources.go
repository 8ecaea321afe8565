// Package sources shows the C library's files to the go command. The API is in the package
// foreshore.invalid/foreshore/go.
//
// The go command does not follow #include, but it does follow embedded files: it copies them when
// it vendors, and rebuilds when they change. Nothing reads them, so the linker drops them.
package sources

import "embed"

// Files is the C library.
//
//go:embed lib crypto_nike/common crypto_nike/*/set.h
var Files embed.FS
