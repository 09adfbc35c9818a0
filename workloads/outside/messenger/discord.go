package messenger

import (
	"context"
	"crypto/sha256"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const (
	suppressEmbeds = 1 << 2
	// Types of message, and of reference.
	usualMessage, replyMessage = 0, 19
	forwardReference           = 1
)

type discord struct {
	*link
	directChannels *sync.Map
}

func (d discord) call(ctx context.Context, method, path string, body, result any) error {
	return d.do(ctx, exchange{method: method, path: path, authorization: "Bot " + d.token, body: body, result: result})
}

func (d discord) check(ctx context.Context) error {
	return d.call(ctx, http.MethodGet, "/users/@me", nil, &struct{}{})
}

// messagesPath is that of the bot's direct messages with a user.
func (d discord) messagesPath(ctx context.Context, account string) (string, error) {
	key := sha256.Sum256([]byte(d.base + " " + d.token + " " + account))
	if path, known := d.directChannels.Load(key); known {
		return path.(string), nil
	}
	var channel struct{ ID string }
	if err := d.call(ctx, http.MethodPost, "/users/@me/channels", map[string]string{"recipient_id": account}, &channel); err != nil {
		return "", advise(err, "check their user id", http.StatusBadRequest, http.StatusNotFound)
	}
	path := "/channels/" + url.PathEscape(channel.ID) + "/messages"
	d.directChannels.Store(key, path)
	return path, nil
}

func (d discord) deliver(ctx context.Context, request *outsidev1.DeliverRequest) error {
	path, err := d.messagesPath(ctx, request.GetAccount())
	if err != nil {
		return err
	}
	err = d.call(ctx, http.MethodPost, path, map[string]any{
		"content": withoutMarkdown(request.GetText()), "allowed_mentions": map[string][]string{"parse": {}}, "flags": suppressEmbeds,
		"nonce": request.GetId(), "enforce_nonce": true,
	}, &struct{}{})
	return advise(err, "they must share a server with the bot, and allow direct messages from it", http.StatusForbidden)
}

var (
	// markdown matches an address, or else what ends in a character that Discord would take for markup.
	markdown = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?m)https?://[^\\s<>()[\\]`*|~\\\\]+|^[ \t]*(?:[>#+-]|[0-9]+\\.)|[\\\\*_~`|[\\]<@]")
	})
	quotation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?ms)^ *>>> .*|^ *> [^\n]*|```.*?```") })
)

// withoutMarkdown adds at most one character for each ASCII mark, which is what home allows for.
func withoutMarkdown(text string) string {
	return markdown().ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "http") {
			return match
		}
		return match[:len(match)-1] + `\` + match[len(match)-1:]
	})
}

type discordMessage struct {
	ID        string
	Type      int
	GuildID   string `json:"guild_id"`
	Content   string
	Timestamp time.Time
	Author    struct {
		ID  string
		Bot bool
	}
	Reference struct{ Type int } `json:"message_reference"`
}

// direct reports whether a person wrote it to the bot alone. A bot cannot be in a group's direct messages.
func (m discordMessage) direct() bool {
	return m.GuildID == "" && !m.Author.Bot && (m.Type == usualMessage || m.Type == replyMessage)
}

func (m discordMessage) chat() *outsidev1.ChatMessage {
	own := quotation().ReplaceAllString(m.Content, "")
	if m.Reference.Type == forwardReference {
		own = ""
	}
	return &outsidev1.ChatMessage{
		Id: m.ID, Account: m.Author.ID, SentAt: timestamppb.New(m.Timestamp), Text: strings.TrimSpace(own),
		Quotes: own != m.Content || m.Reference.Type == forwardReference,
	}
}
