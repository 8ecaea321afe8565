//go:build !cgo

package native

// The library is C. This undefined name is the error message of a build without cgo.
var _ = foreshore_needs_cgo__set_CGO_ENABLED_to_1_and_install_a_C_compiler
