package identity

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"nova.home.arpa/nova/internal/problem"
)

// The cost of one guess. Each hash records its own, so these can rise.
const (
	hashMemoryKiB = 19 * 1024
	hashPasses    = 2
	hashBytes     = 32
	saltBytes     = 16
	costFormat    = "m=%d,t=%d,p=1"
	maxWaiting    = 16
)

var errBusy = problem.Busy.After(time.Second, "too many are signing in at once; try again in a moment")

// hashSecret returns a PHC string.
func hashSecret(secret string) string {
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // It never fails.
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s",
		argon2.Version, hashMemoryKiB, hashPasses, encode(salt), encode(derive(secret, salt, hashMemoryKiB, hashPasses)))
}

// matches takes as long when there is no hash, so that time does not tell which names exist.
func matches(hash, secret string) bool {
	var memoryKiB, passes uint32
	if parts := strings.Split(hash, "$"); len(parts) == 6 {
		_, costErr := fmt.Sscanf(parts[3], costFormat, &memoryKiB, &passes)
		salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
		want, keyErr := base64.RawStdEncoding.DecodeString(parts[5])
		if costErr == nil && saltErr == nil && keyErr == nil {
			return subtle.ConstantTimeCompare(derive(secret, salt, memoryKiB, passes), want) == 1
		}
	}
	hashSecret(secret)
	return false
}

// derive normalises first, because keyboards differ in how they write an accent.
func derive(secret string, salt []byte, memoryKiB, passes uint32) []byte {
	return argon2.IDKey(norm.NFKC.Bytes([]byte(secret)), salt, passes, memoryKiB, 1, hashBytes)
}

// queue runs one hash at a time, which bounds their memory, and turns callers away once many wait.
type queue struct {
	turn    chan struct{}
	waiting atomic.Int32
}

func newQueue() *queue { return &queue{turn: make(chan struct{}, 1)} }

func (q *queue) run(ctx context.Context, work func() error) error {
	defer q.waiting.Add(-1)
	if q.waiting.Add(1) > maxWaiting {
		return errBusy
	}
	select {
	case q.turn <- struct{}{}:
		defer func() { <-q.turn }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
