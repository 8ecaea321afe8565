// Package library compiles libforeshore. It is apart from the calls, in package native, because
// cgo needs debugging information for those, and that slows the compiler down on the kernels.
package library

// The first flags are those of lib/build.mk. They follow CGO_CFLAGS on the command line, and so
// override it.

// #cgo CFLAGS: -std=c11 -O2 -g0 -fvisibility=hidden
// #cgo windows LDFLAGS: -lbcrypt
import "C"

import _ "foreshore.invalid/foreshore" // brings the files that are included here
