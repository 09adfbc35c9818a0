// Package page cuts lists into pages, as AIP-158 describes. A token holds the key of the last item
// sent, so what is added or removed meanwhile neither repeats an item nor hides one.
//
// A list in memory needs only Of. One in SQL reads After, fetches Size+1 rows past that key, and gives those to Of.
package page

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"nova.home.arpa/nova/internal/problem"
)

// The sizes of a page.
const (
	// Usual suits a list that grows without end.
	Usual = 50
	// Most is the largest that can be asked for.
	Most = 200
	// Whole, as the usual size of a bounded list, sends it at once unless a size is asked for.
	Whole = 1 << 30
)

var errToken = problem.BadPageToken.Errorf("the pageToken is not one that this list gave; send the last response's nextPageToken with the same other fields, or none to start again")

// Request is a message with the fields page_size and page_token.
type Request interface {
	proto.Message
	GetPageSize() uint32
	GetPageToken() string
}

// Key is an item's place: by Number, then by Name. No two items of a list may share one.
type Key struct {
	Number int64
	Name   string
}

// Oldest orders by time, oldest first.
func Oldest(at time.Time, id string) Key { return Key{at.UnixMicro(), id} }

// Newest orders by time, newest first. Its Number is the negated Unix microseconds.
func Newest(at time.Time, id string) Key { return Key{-at.UnixMicro(), id} }

// Compare orders keys.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Number, other.Number), cmp.Compare(k.Name, other.Name))
}

// Size is how many items to send.
func Size(request Request, usual int) int {
	return cmp.Or(int(min(request.GetPageSize(), Most)), usual)
}

// Asked reports whether a page is asked for, for a list that otherwise comes whole in an order of its own.
func Asked(request Request) bool { return request.GetPageSize() > 0 || request.GetPageToken() != "" }

// Of sorts items by key, in place, and returns the page that is asked for, with the token of the next.
func Of[T any](request Request, usual int, items []T, key func(T) Key) (page []T, next string, err error) {
	after, err := After(request)
	if err != nil {
		return nil, "", err
	}
	slices.SortStableFunc(items, func(a, b T) int { return key(a).Compare(key(b)) })
	for after != nil && len(items) > 0 && key(items[0]).Compare(*after) <= 0 {
		items = items[1:]
	}
	if size := Size(request, usual); len(items) > size {
		return items[:size], Token(request, key(items[size-1])), nil
	}
	return items, "", nil
}

// Token asks for what follows a key.
func Token(request Request, last Key) string {
	content := append(binary.BigEndian.AppendUint64(nil, uint64(last.Number)), last.Name...)
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(content, check(request, content)))
}

// After is the key of the last item sent, and nil for the first page.
func After(request Request) (*Key, error) {
	if request.GetPageToken() == "" {
		return nil, nil
	}
	token, err := base64.RawURLEncoding.DecodeString(request.GetPageToken())
	end := len(token) - crc32.Size
	if err != nil || end < 8 || binary.BigEndian.Uint32(token[end:]) != check(request, token[:end]) {
		return nil, errToken
	}
	return &Key{int64(binary.BigEndian.Uint64(token)), string(token[8:end])}, nil
}

// check ties a token to its list and its filters. It catches mistakes, and guards nothing: a token
// reaches only what its holder may list anyway.
func check(request Request, content []byte) uint32 {
	filters := proto.Clone(request).ProtoReflect()
	fields := filters.Descriptor().Fields()
	filters.Clear(fields.ByName("page_size"))
	filters.Clear(fields.ByName("page_token"))
	encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(filters.Interface()) // It arrived encoded.
	return crc32.ChecksumIEEE(slices.Concat([]byte(filters.Descriptor().FullName()), encoded, content))
}
