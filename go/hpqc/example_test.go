package hpqc_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"log"

	"github.com/katzenpost/hpqc/nike/x25519"

	"foreshore.invalid/foreshore/go/hpqc"
)

func ExampleByName() {
	scheme := hpqc.ByName("highctidh1024") // was: ctidh1024.Scheme()

	alice, bob := scheme.GeneratePrivateKey(rand.Reader), scheme.GeneratePrivateKey(rand.Reader)
	peer, err := scheme.UnmarshalBinaryPublicKey(bob.Public().Bytes())
	if err != nil {
		log.Fatal(err)
	}
	secret := scheme.DeriveSecret(alice, peer)
	fmt.Println(scheme.Name(), bytes.Equal(secret, scheme.DeriveSecret(bob, alice.Public())))
	// Output: ctidh1024 true
}

func ExampleHybrid() {
	scheme := hpqc.Hybrid("X25519-dCTIDH2048", x25519.Scheme(rand.Reader), hpqc.ByName("dctidh2048p194"))
	fmt.Println(scheme.PublicKeySize())
	// Output: 296
}
