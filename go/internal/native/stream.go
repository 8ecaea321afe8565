package native

// #include "../../../lib/include/foreshore.h"
// int foreshoreReadStream(void *user, uint8_t *out, size_t size);
import "C"

import (
	"fmt"
	"io"
	"runtime/cgo"
	"unsafe"
)

type stream struct {
	reader io.Reader
	err    error
	panic  any
}

// SecretKeyFromStream is foreshore_secret_key_from_stream. It wraps the reader's error.
func (c *Context) SecretKeyFromStream(reader io.Reader) ([]byte, error) {
	s := &stream{reader: reader}
	handle := cgo.NewHandle(s)
	defer handle.Delete()
	sk, err := fill(c.set.SecretKeySize, func(out *C.uint8_t) C.int {
		read := (*[0]byte)(C.foreshoreReadStream)
		return C.foreshore_secret_key_from_stream(c.ctx, out, read, unsafe.Pointer(&handle))
	})
	switch {
	case s.panic != nil:
		panic(s.panic)
	case s.err != nil:
		return nil, fmt.Errorf("%w: %w", err, s.err)
	case err == NoRandom:
		return nil, fmt.Errorf("%w: its bytes yield no key", err)
	}
	return sk, err
}

//export foreshoreReadStream
func foreshoreReadStream(user unsafe.Pointer, out *C.uint8_t, size C.size_t) (failed C.int) {
	s := (*cgo.Handle)(user).Value().(*stream)
	// A panic waits until the library has wiped and released its workspace.
	defer func() {
		if s.panic = recover(); s.panic != nil {
			failed = 1
		}
	}()
	// The reader gets Go's memory, which stays valid even if it wrongly keeps the slice.
	buffer := make([]byte, size)
	defer Wipe(buffer)
	if _, s.err = io.ReadFull(s.reader, buffer); s.err != nil {
		return 1
	}
	copy(unsafe.Slice((*byte)(out), size), buffer)
	return 0
}
