package hpqc

import (
	"encoding/base64"

	"github.com/katzenpost/hpqc/nike"
)

// encodings gives a key hpqc's binary and text forms, from its Bytes and FromBytes.
type encodings struct {
	of interface {
		Bytes() []byte
		FromBytes([]byte) error
		Reset()
	}
}

func (e encodings) MarshalBinary() ([]byte, error)    { return e.of.Bytes(), nil }
func (e encodings) UnmarshalBinary(data []byte) error { return e.of.FromBytes(data) }

func (e encodings) MarshalText() ([]byte, error) {
	data := e.of.Bytes()
	defer clear(data)
	return base64.StdEncoding.AppendEncode(nil, data), nil
}

func (e encodings) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	defer clear(data)
	if err != nil {
		e.of.Reset()
		return err
	}
	return e.of.FromBytes(data)
}

func load[Key nike.Key](empty Key, data []byte) (Key, error) {
	if err := empty.FromBytes(data); err != nil {
		var none Key
		return none, err
	}
	return empty, nil
}
