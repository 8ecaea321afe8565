// A user's program: one party uses the Go package, and the other hpqc's interface.
package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"log"

	foreshore "foreshore.invalid/foreshore/go"
	"foreshore.invalid/foreshore/go/hpqc"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	set, scheme := must(foreshore.SetByName("highctidh512")), hpqc.ByName("highctidh512")
	alice, bob := must(set.GenerateKey(rand.Reader)), scheme.GeneratePrivateKey(rand.Reader)
	a := must(alice.DeriveRaw(must(set.NewPublicKey(bob.Public().Bytes()))))
	b := scheme.DeriveSecret(bob, must(scheme.UnmarshalBinaryPublicKey(must(alice.PublicKey()).Bytes())))
	if bytes.Equal(a, b) {
		fmt.Println("agreed")
	}
}
