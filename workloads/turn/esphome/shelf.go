package esphome

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/latest"
)

const (
	// shelfLife is how long after it should have played a sound is kept for a device that says nothing.
	shelfLife = 30 * time.Second
	// maxClip of a sound is kept, and the rest is dropped.
	maxClip = 3 * time.Minute
)

// clip is one sound, which can be fetched while it is still being made.
type clip struct {
	// path holds 128 random bits, which are all that guards it.
	path    string
	encoder *encoder
	offered time.Time
	length  time.Duration
	// whole says that its last piece has come.
	whole   bool
	expiry  *time.Timer
	fetched atomic.Bool
	file    latest.Value[file]
}

type file struct {
	content []byte
	closed  bool
}

func newClip(f format) *clip {
	return &clip{path: "/" + rand.Text() + "." + f.name, encoder: &encoder{format: f}}
}

func (c *clip) add(piece *satellitev1.Play) error {
	pcm, rate := piece.GetPcm(), int(piece.GetSampleRate())
	if c.whole = piece.GetLast(); c.length >= maxClip || rate < audio.MinRate || rate > audio.MaxRate {
		pcm = nil
	} else {
		c.length += audio.Duration(pcm, rate)
	}
	c.expiry.Reset(c.length + shelfLife)
	content, err := c.encoder.add(pcm, rate, c.whole)
	c.file.Set(file{content: content})
	return err
}

func (c *clip) close() { c.file.Set(file{content: c.file.Now().content, closed: true}) }

// shelf holds, in memory, the sounds that devices are playing.
type shelf struct{ clips sync.Map }

func (s *shelf) add(c *clip) {
	c.offered, c.expiry = time.Now(), time.AfterFunc(shelfLife, func() { s.remove(c) })
	s.clips.Store(c.path, c)
}

func (s *shelf) remove(c *clip) {
	s.clips.Delete(c.path)
	c.file.Set(file{closed: true})
}

func (s *shelf) serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: shelfLife, WriteTimeout: maxClip + shelfLife, IdleTimeout: time.Second, MaxHeaderBytes: 4 << 10}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *shelf) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	found, known := s.clips.Load(r.URL.Path)
	if !known || r.Method != http.MethodGet {
		http.NotFound(w, r)
		return
	}
	c := found.(*clip)
	c.fetched.Store(true)
	w.Header().Set("Content-Type", "audio/"+c.encoder.format.name)
	w.Header().Set("Cache-Control", "no-store")
	sent := 0
	for now := range c.file.All(r.Context()) {
		if len(now.content) > sent {
			if _, err := w.Write(now.content[sent:]); err != nil || http.NewResponseController(w).Flush() != nil {
				return
			}
			sent = len(now.content)
		}
		if now.closed {
			return
		}
	}
}
