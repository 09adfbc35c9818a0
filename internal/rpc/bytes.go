package rpc

import "bytes"

// ChunkWriter sends each write as one message of a stream.
type ChunkWriter func(chunk []byte) error

func (send ChunkWriter) Write(chunk []byte) (int, error) {
	// gRPC may still hold a message after sending it, and the writer's caller reuses its buffer.
	if err := send(bytes.Clone(chunk)); err != nil {
		return 0, err
	}
	return len(chunk), nil
}

// ChunkReader reads the bytes of a stream's messages as one run.
type ChunkReader[M interface{ GetChunk() []byte }] struct {
	Receive func() (M, error)
	// Rest is read before the next message is.
	Rest []byte
	// Err is how the stream ended, which is io.EOF when all went well.
	Err error
}

func (r *ChunkReader[M]) Read(into []byte) (int, error) {
	for len(r.Rest) == 0 {
		if r.Err != nil {
			return 0, r.Err
		}
		var message M
		message, r.Err = r.Receive()
		r.Rest = message.GetChunk()
	}
	n := copy(into, r.Rest)
	r.Rest = r.Rest[n:]
	return n, nil
}
