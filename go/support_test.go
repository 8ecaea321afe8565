package foreshore_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"testing"

	foreshore "foreshore.invalid/foreshore/go"
)

var cheap = must(foreshore.SetByName("highctidh512"))

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// failure keeps the error of a call, after checking that the call gave nothing else.
func failure[T []byte | []foreshore.Result](value T, err error) error {
	if value != nil {
		return errors.New("the call gave a result")
	}
	return err
}

func errOf[T any](_ T, err error) error { return err }

func seeded(number byte) *foreshore.PrivateKey {
	return must(cheap.NewPrivateKeyFromSeed(bytes.Repeat([]byte{number}, foreshore.SeedSize)))
}

func kat(path string) []byte { return must(os.ReadFile("../kat/" + path)) }

func katJSON[T any](path string) (value T) {
	if err := json.Unmarshal(kat(path), &value); err != nil {
		panic(err)
	}
	return value
}

func unhex(text string) []byte { return must(hex.DecodeString(text)) }

func same(t *testing.T, what string, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Errorf("%s is %x, want %x", what, got, want)
	}
}

func refused(t *testing.T, err, kind error, cause string) {
	t.Helper()
	if !errors.Is(err, kind) || !regexp.MustCompile("(?i)"+cause).MatchString(err.Error()) {
		t.Errorf("got the error %v, want %v with %q", err, kind, cause)
	}
}
