package state

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/workloads/home/hass"
)

// Link keeps a connection to whichever Home Assistant the Household names.
type Link struct {
	State      *State
	SecretsDir string
	// TokenFile, when set, takes the place of the Household's Secret.
	TokenFile string
	// SendToAdapter delivers a command for an adapter's device, with errors like those of hass.Client.Send.
	SendToAdapter func(context.Context, hass.Command) error

	client   atomic.Pointer[hass.Client]
	handlers map[string]Handler
}

// destination is what cannot change without a new connection.
type destination struct{ url, tokenFile, unit string }

// Run reconnects whenever the destination changes.
func (l *Link) Run(ctx context.Context) error {
	var current *destination
	disconnect := func() {}
	for compiled := range l.State.Compiled.All(ctx) {
		spec := compiled.Spec.Household.Spec
		next := destination{url: spec.HomeAssistant.URL, tokenFile: l.TokenFile, unit: spec.Units.Temperature.Symbol()}
		if next.tokenFile == "" {
			next.tokenFile = filepath.Join(l.SecretsDir, spec.HomeAssistant.TokenSecretRef.Path())
		}
		if current == nil || next != *current {
			disconnect()
			current, disconnect = &next, l.connect(ctx, next)
		}
	}
	disconnect()
	return nil
}

func (l *Link) connect(ctx context.Context, to destination) (disconnect func()) {
	if to.url == "" {
		l.client.Store(nil)
		l.State.Lost(errors.New("no Home Assistant is named; set spec.homeAssistant.url in the Household, or pass --home-assistant to nova up"))
		return func() {}
	}
	l.State.Lost(fmt.Errorf("connecting to Home Assistant at %s", to.url))
	client := hass.New(hass.Config{URL: to.url, TemperatureUnit: to.unit, Token: func() (string, error) {
		token, err := secrets.Read(to.tokenFile)
		if err != nil {
			return "", fmt.Errorf("%w; save there a long-lived access token from the Security tab of your Home Assistant profile", err)
		}
		return token, nil
	}}, l.State)
	l.client.Store(client)
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		if err := client.Run(ctx); ctx.Err() == nil && err != nil {
			l.State.Lost(err)
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (l *Link) sendOut(ctx context.Context, commands []hass.Command) []error {
	if client := l.client.Load(); client != nil {
		return client.Send(ctx, commands)
	}
	return slices.Repeat([]error{hass.ErrNotSent}, len(commands))
}

// Items is hass.Client.Items on the current connection.
func (l *Link) Items(ctx context.Context, entityID string) ([]hass.Item, error) {
	if client := l.client.Load(); client != nil {
		return client.Items(ctx, entityID)
	}
	return nil, hass.ErrNotSent
}

// Ask is hass.Client.Ask on the current connection.
func (l *Link) Ask(ctx context.Context, command string, fields map[string]any, result any) error {
	if client := l.client.Load(); client != nil {
		return client.Ask(ctx, command, fields, result)
	}
	return hass.ErrNotSent
}

// Notify is hass.Client.Notify on the current connection.
func (l *Link) Notify(ctx context.Context, action string, data map[string]any) error {
	if client := l.client.Load(); client != nil {
		return client.Notify(ctx, action, data)
	}
	return hass.ErrNoNotifier
}

// Sync returns once the state holds all that Home Assistant did before the call.
func (l *Link) Sync(ctx context.Context) error {
	if client := l.client.Load(); client != nil {
		return client.Sync(ctx)
	}
	return hass.ErrNotSent
}
