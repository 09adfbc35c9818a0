package logs

import (
	"bytes"
	"io"
	"sync"
	"time"
)

const (
	maxLines = 1024
	// flushTime is how long an ending program waits for a reader that may have hung.
	flushTime = time.Second
)

// queue writes lines in order, behind their writers' backs. When full it drops the newest.
type queue struct {
	to io.Writer
	// missed is told how many were dropped, once there is room again.
	missed func(count int64)

	mu      sync.Mutex
	lines   [][]byte
	dropped int64
	// drained is nil while nothing is being written, and closes when all has been.
	drained chan struct{}
}

func newQueue(to io.Writer, missed func(count int64)) *queue { return &queue{to: to, missed: missed} }

func (q *queue) Write(line []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.lines) >= maxLines {
		q.dropped++
		return len(line), nil
	}
	if q.lines = append(q.lines, bytes.Clone(line)); q.drained == nil {
		q.drained = make(chan struct{})
		go q.drain()
	}
	return len(line), nil
}

func (q *queue) drain() {
	for {
		q.mu.Lock()
		lines, dropped := q.lines, q.dropped
		q.lines, q.dropped = nil, 0
		if len(lines) == 0 {
			close(q.drained)
			q.drained = nil
			q.mu.Unlock()
			return
		}
		q.mu.Unlock()
		if dropped > 0 {
			q.missed(dropped)
		}
		for _, line := range lines {
			_, _ = q.to.Write(line) // There is nowhere left to say so.
		}
	}
}

func (q *queue) flush() {
	q.mu.Lock()
	drained := q.drained
	q.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-time.After(flushTime):
		}
	}
}
