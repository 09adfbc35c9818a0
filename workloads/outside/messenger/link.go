package messenger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/internal/version"
	"nova.home.arpa/nova/workloads/outside/fetch"
)

const (
	callTimeout = 15 * time.Second
	maxBytes    = 4 << 20
	maxProblem  = 300
	longestWait = 24 * time.Hour
)

// link is the way to one service, with its token.
type link struct {
	base, host, token string
	client            *http.Client
}

func open(messenger *outsidev1.Messenger, secretsDir string) (*link, error) {
	address, err := url.Parse(messenger.GetUrl())
	if err != nil {
		return nil, errors.New("its url is not valid")
	}
	secret := messenger.GetTokenSecret()
	policy := fetch.Policy{Allowed: messenger.GetAllowedAddresses(), InClear: secret != "" && address.Scheme == "http"}
	l := &link{base: strings.TrimRight(messenger.GetUrl(), "/"), host: address.Hostname(), client: policy.Client()}
	l.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if secret == "" {
		return l, nil
	}
	if l.token, err = secrets.Read(filepath.Join(secretsDir, secret)); err != nil {
		return nil, fmt.Errorf("the Secret %s is missing or empty; save the token there", secret)
	}
	if strings.Trim(l.token, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:") != "" {
		return nil, fmt.Errorf("the Secret %s holds something other than a token; save the token alone, with no quotes or other words", secret)
	}
	return l, nil
}

// refusal is a service's answer to a request that it did not carry out.
type refusal struct {
	fetch.StatusError
	// said is in the service's own words, and advice in Nova's.
	said, advice string
	wait         time.Duration
}

func (r *refusal) Error() string {
	text := r.StatusError.Error()
	if r.said != "" {
		text += " (" + r.said + ")"
	}
	if r.advice != "" {
		text += "; " + r.advice
	}
	return text
}

// final is false of a wrong token, so that what waits is sent once that is put right.
func (r *refusal) final() bool {
	return r.Code == http.StatusBadRequest || r.Code == http.StatusForbidden || r.Code == http.StatusRequestEntityTooLarge
}

// advise adds the remedy to a refusal with one of the codes.
func advise(err error, advice string, codes ...int) error {
	if refused, is := errors.AsType[*refusal](err); is {
		for _, code := range codes {
			if refused.Code == code {
				refused.advice = advice
			}
		}
	}
	return err
}

// exchange is a request in JSON. Its body and its result may be nil.
type exchange struct {
	method, path, authorization string
	body, result                any
	// patience is how long the service may hold it, beyond the usual.
	patience time.Duration
}

func (l *link) do(ctx context.Context, e exchange) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout+e.patience)
	defer cancel()
	var body bytes.Buffer
	if e.body != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false) // ntfy limits the size of the JSON too.
		if err := encoder.Encode(e.body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, e.method, l.base+e.path, &body)
	if err != nil {
		return errors.New("its url is not valid")
	}
	// Discord asks for this form, and the others take any.
	request.Header.Set("User-Agent", "DiscordBot (https://nova.home.arpa, "+version.Version+")")
	if e.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if e.authorization != "" {
		request.Header.Set("Authorization", e.authorization)
	}
	response, err := l.client.Do(request)
	if err != nil {
		return fetch.Explain(l.host, err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxBytes))
	switch {
	case err != nil:
		return fetch.Explain(l.host, err)
	case response.StatusCode/100 != 2:
		return l.refusal(response, content)
	case e.result != nil && json.Unmarshal(content, e.result) != nil:
		return l.impostor()
	}
	return nil
}

func (l *link) impostor() error {
	return fmt.Errorf("%s does not answer as this service would; check the url", l.host)
}

func (l *link) refusal(response *http.Response, content []byte) *refusal {
	// Each service fills in only its own fields.
	var answer struct {
		Error, Description, Message string
		RetryAfter                  float64 `json:"retry_after"`
		Parameters                  struct {
			RetryAfter float64 `json:"retry_after"`
		}
	}
	_ = json.Unmarshal(content, &answer) // A proxy answers in HTML.
	header, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	seconds := min(max(answer.RetryAfter, answer.Parameters.RetryAfter, float64(header)), longestWait.Seconds())
	r := &refusal{
		StatusError: fetch.StatusError{Host: l.host, Code: response.StatusCode},
		said:        fmt.Sprintf("%.150s", l.withoutToken(answer.Error+answer.Description+answer.Message)), wait: time.Duration(seconds * float64(time.Second)),
	}
	switch r.Code {
	case http.StatusUnauthorized:
		r.advice = "save a valid token in its Secret"
	case http.StatusTooManyRequests:
		if r.wait == 0 {
			r.wait = 10 * time.Second
		}
	}
	return r
}

func (l *link) withoutToken(text string) string {
	// Telegram's token has the bot's number before a colon, which an echoed path may escape.
	if secret := l.token[strings.LastIndex(l.token, ":")+1:]; secret != "" {
		text = strings.ReplaceAll(text, secret, "…")
	}
	return strings.Join(strings.Fields(text), " ")
}

func (l *link) setback(err error) *outsidev1.Setback {
	if err == nil {
		return nil
	}
	setback := &outsidev1.Setback{Problem: fmt.Sprintf("%.*s", maxProblem, strings.ToValidUTF8(l.withoutToken(err.Error()), ""))}
	if refused, is := errors.AsType[*refusal](err); is {
		setback.Final, setback.Wait = refused.final(), durationpb.New(refused.wait)
	}
	return setback
}
