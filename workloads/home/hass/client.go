// Package hass is Nova's link to Home Assistant. It mirrors the registries and live states as zones
// and devices, and turns capability changes into service calls.
package hass

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/workloads/home/hass/wire"
)

const (
	firstRetry   = 200 * time.Millisecond
	longestRetry = 5 * time.Second
	// Home Assistant notifies the owner of each failed login and can ban the host, so a refused
	// token is seldom tried again. A new one is noticed within tokenCheck.
	refusedRetry = 10 * time.Minute
	tokenCheck   = time.Second
)

// Config says where Home Assistant is.
type Config struct {
	URL string
	// Token is called for each connection, so that a replaced token needs no restart.
	Token func() (string, error)
	// TemperatureUnit is "°C" or "°F". When it is empty, each entity keeps the unit that Home
	// Assistant shows for it.
	TemperatureUnit string
	// HTTPClient is http.DefaultClient when nil.
	HTTPClient *http.Client
}

// Observer is called one at a time, in order, and must not block for long. It may keep what it is
// given, and must not change it.
type Observer interface {
	// Imported comes after each connection, and whenever names, zones, exposure or the set of
	// devices or capabilities change.
	Imported(Inventory)
	// Changed gives new states of devices in the last inventory.
	Changed([]*housev1.Device)
	// Lost says that the link is down, with cause and remedy, and again when the cause changes.
	Lost(error)
}

// Client keeps one connection to Home Assistant.
type Client struct {
	config   Config
	observer Observer
	mirror   *mirror
	live     atomic.Pointer[session] // nil while the link is down
}

// New makes a client that does nothing until Run.
func New(config Config, observer Observer) *Client {
	return &Client{config: config, observer: observer, mirror: newMirror(config.TemperatureUnit)}
}

// Run connects, and reconnects, until ctx ends. It then returns nil.
func (c *Client) Run(ctx context.Context) error {
	retry := backoff.NewExponentialBackOff()
	retry.InitialInterval, retry.MaxInterval = firstRetry, longestRetry
	var said string
	for {
		began := time.Now()
		token, err := c.token()
		if err == nil {
			var imported bool
			if imported, err = c.attend(ctx, token); imported {
				said = ""
			}
		}
		select {
		case <-ctx.Done():
			return nil
		default:
		}
		if err.Error() != said {
			said = err.Error()
			c.observer.Lost(err)
		}
		if time.Since(began) > time.Minute {
			retry.Reset()
		}
		if errors.Is(err, wire.ErrTokenRefused) {
			c.awaitAnotherToken(ctx, token)
		} else {
			pause(ctx, retry.NextBackOff())
		}
	}
}

// Sync returns once the observer has been told of all that Home Assistant did before the call.
func (c *Client) Sync(ctx context.Context) error {
	s := c.live.Load()
	if s == nil {
		return errLinkDown
	}
	return s.sync(ctx)
}

func (c *Client) token() (string, error) {
	token, err := c.config.Token()
	if err != nil {
		return "", fmt.Errorf("read Home Assistant's token: %w", err)
	}
	if token = strings.Trim(token, "\ufeff \t\r\n"); token == "" {
		return "", errors.New("the token for Home Assistant is empty; create a long-lived access token under Profile, Security there, and save it as Nova's token")
	}
	return token, nil
}

func (c *Client) awaitAnotherToken(ctx context.Context, refused string) {
	ctx, cancel := context.WithTimeout(ctx, refusedRetry)
	defer cancel()
	for pause(ctx, tokenCheck) {
		if token, _ := c.token(); token != refused {
			return
		}
	}
}

// pause reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
