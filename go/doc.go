// Package foreshore is post-quantum non-interactive key exchange from the CSIDH family. Two parties
// who know each other's public key get a shared secret without sending a message, as with
// [crypto/ecdh].
//
// Nothing here has been audited, and the quantum strength of these schemes is disputed: prefer a
// [HybridPrivateKey], which adds X25519.
//
// Sets and keys are safe for use by many goroutines. Their zero values are not usable. The package
// needs cgo, and picks the fastest back end that the CPU can run.
package foreshore
