package messenger

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"google.golang.org/protobuf/types/known/timestamppb"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const longPoll = 25 * time.Second

type telegram struct{ *link }

func (t telegram) call(ctx context.Context, method string, body map[string]any, result any, patience time.Duration) error {
	answer := struct {
		OK     bool
		Result any
	}{Result: result}
	err := t.do(ctx, exchange{method: http.MethodPost, path: "/bot" + t.token + "/" + method, body: body, result: &answer, patience: patience})
	if err == nil && !answer.OK {
		return t.impostor()
	}
	return advise(err, "save the token that BotFather gave in its Secret", http.StatusUnauthorized, http.StatusNotFound)
}

func (t telegram) check(ctx context.Context) error {
	return t.call(ctx, "getMe", map[string]any{}, nil, 0)
}

func (t telegram) deliver(ctx context.Context, request *outsidev1.DeliverRequest) error {
	// Without a parse_mode, the text has no markup.
	err := t.call(ctx, "sendMessage", map[string]any{
		"chat_id": request.GetAccount(), "text": request.GetText(), "link_preview_options": map[string]bool{"is_disabled": true},
	}, nil, 0)
	return advise(err, "they must open the bot in Telegram, and press Start", http.StatusBadRequest, http.StatusForbidden)
}

// listen moves the offset past an update only when home has dealt with it, and Telegram keeps it until then.
func (t telegram) listen(ctx context.Context, home *subscriber) error {
	var offset int64
	for patience := time.Duration(0); ; patience = longPoll {
		var updates []struct {
			ID      int64 `json:"update_id"`
			Message *telegramMessage
		}
		err := t.call(ctx, "getUpdates", map[string]any{"offset": offset, "timeout": int(patience.Seconds()), "allowed_updates": []string{"message"}}, &updates, patience)
		if err == nil && patience == 0 {
			err = home.connected()
		}
		if err != nil {
			return advise(err, "another program reads this bot's messages; give Nova a bot of its own", http.StatusConflict)
		}
		// An offset that was heard is not sent again, since the numbers start anywhere after an idle week.
		offset = 0
		for _, update := range updates {
			if m := update.Message; m != nil && m.Chat.Type == "private" && !m.From.IsBot && m.From.ID == m.Chat.ID {
				if err := home.hand(m.chat()); err != nil {
					return err
				}
			}
			offset = update.ID + 1
		}
	}
}

type telegramMessage struct {
	ID   int64 `json:"message_id"`
	Date int64
	From struct {
		ID    int64
		IsBot bool `json:"is_bot"`
	}
	Chat struct {
		ID   int64
		Type string
	}
	Text     string
	Entities []struct {
		Type           string
		Offset, Length int
	}
	ForwardOrigin *struct{} `json:"forward_origin"`
	ViaBot        *struct{} `json:"via_bot"`
}

// chat never reads the message that this one replies to.
func (m *telegramMessage) chat() *outsidev1.ChatMessage {
	message := &outsidev1.ChatMessage{
		// Another bot would count from 1 again.
		Id:      strconv.FormatInt(m.ID, 10) + "@" + strconv.FormatInt(m.Date, 10),
		Account: strconv.FormatInt(m.From.ID, 10), SentAt: timestamppb.New(time.Unix(m.Date, 0)), Quotes: m.ForwardOrigin != nil || m.ViaBot != nil,
	}
	if message.GetQuotes() {
		return message
	}
	units := utf16.Encode([]rune(m.Text))
	for _, entity := range m.Entities {
		if slices.Contains([]string{"blockquote", "expandable_blockquote", "pre"}, entity.Type) {
			message.Quotes = true
			for i := max(entity.Offset, 0); i < min(entity.Offset+entity.Length, len(units)); i++ {
				units[i] = ' '
			}
		}
	}
	message.Text = strings.TrimSpace(string(utf16.Decode(units)))
	return message
}
