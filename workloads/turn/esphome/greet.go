// Package esphome makes satellites of ESPHome voice devices, such as Home Assistant Voice PE.
package esphome

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/workloads/turn/dialled"
	"nova.home.arpa/nova/workloads/turn/esphome/native"
)

// The version of the API that Nova was written against.
const apiMajor, apiMinor = 1, 14

// muteSwitches are the names of a switch that turns the microphone off. The API has no mark for one.
var muteSwitches = []string{"mute", "mute microphone", "microphone mute"}

// Driver connects devices, and serves the sounds that they fetch.
type Driver struct {
	SecretsDir string
	// Listener is where all devices fetch their sounds, and Serve must then be running. Without one,
	// each gets a free port on the address from which Nova calls it.
	Listener net.Listener
	// Host, when set, is the name or address at which devices reach Listener.
	Host string

	shelf shelf
}

// Serve answers on Listener until ctx ends.
func (d *Driver) Serve(ctx context.Context) error {
	if d.Listener == nil {
		return nil
	}
	return d.shelf.serve(ctx, d.Listener)
}

// Greet is a dialled.Driver.
func (d *Driver) Greet(ctx context.Context, conn net.Conn, satellite *householdv1.Satellite) (dialled.Device, error) {
	key, err := d.key(satellite.GetDial().GetSecret())
	if err != nil {
		return nil, err
	}
	v := &device{shelf: &d.shelf}
	switch v.conn, err = native.Client(conn, key, dialled.Patience); {
	case errors.Is(err, native.ErrKey):
		return nil, refusal("KeyRefused", "%v; copy api.encryption.key from its ESPHome configuration into the Secret %s", err, satellite.GetDial().GetSecret())
	case errors.Is(err, native.ErrPlaintext):
		return nil, refusal("NotEncrypted", "%v; set api.encryption.key in its ESPHome configuration", err)
	case errors.Is(err, native.ErrProtocol):
		return nil, refusal("Unsupported", "%v; check the address and the port, which is usually 6053", err)
	case err != nil:
		return nil, err
	}
	if err := v.introduce(); err != nil {
		return nil, err
	}
	if err := v.subscribe(); err != nil {
		return nil, err
	}
	local, _, _ := net.SplitHostPort(conn.LocalAddr().String())
	listener := d.Listener
	if listener == nil {
		if v.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(local, "0")); err != nil {
			return nil, fmt.Errorf("open a port for its replies: %w", err)
		}
		listener = v.listener
	}
	if v.replyAddress = satellite.GetDial().GetReplyAddress(); v.replyAddress == "" {
		v.replyAddress = d.addressOf(listener, local)
	}
	return v, nil
}

func (d *Driver) addressOf(listener net.Listener, local string) string {
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if d.Host != "" {
		host = d.Host
	} else if net.ParseIP(host).IsUnspecified() {
		host = local
	}
	return net.JoinHostPort(host, port)
}

func refusal(reason, format string, args ...any) error {
	return dialled.Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// key is read at each attempt, so that a new one needs no restart.
func (d *Driver) key(secret string) ([]byte, error) {
	text, err := secrets.Read(filepath.Join(d.SecretsDir, secret))
	if err != nil {
		return nil, refusal("KeyMissing", "%v; put the device's api.encryption.key in the Secret %s", err, secret)
	}
	key, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(key) != native.KeyBytes {
		return nil, refusal("KeyRefused", "the Secret %s is not an ESPHome encryption key, which is 44 characters of base64", secret)
	}
	return key, nil
}

// introduce learns what the device can do.
func (v *device) introduce() error {
	var features uint32
	err := v.conn.Write(&native.HelloRequest{ClientInfo: "Nova", ApiVersionMajor: apiMajor, ApiVersionMinor: apiMinor},
		&native.AuthenticationRequest{}, &native.DeviceInfoRequest{}, &native.ListEntitiesRequest{})
	for listed := false; !listed && err == nil; {
		var message proto.Message
		switch message, err = v.conn.Read(); message := message.(type) {
		case *native.AuthenticationResponse:
			if message.GetInvalidPassword() {
				return refusal("Unsupported", "it wants a password; remove api.password from its ESPHome configuration")
			}
		case *native.DeviceInfoResponse:
			features = message.GetVoiceAssistantFeatureFlags()
		case *native.ListEntitiesMediaPlayerResponse:
			if v.player == nil || announcing(v.player) == nil && announcing(message) != nil {
				v.player = message
			}
		case *native.ListEntitiesSwitchResponse:
			if slices.Contains(muteSwitches, strings.ToLower(message.GetName())) {
				v.mute = message
			}
		case *native.ListEntitiesDoneResponse:
			listed = true
		}
	}
	const needed = native.FeatureVoice | native.FeatureAPIAudio | native.FeatureAnnounce
	switch {
	case err != nil:
		return err
	case features&native.FeatureVoice == 0:
		return refusal("Unsupported", "it has no voice_assistant in its ESPHome configuration")
	case features&needed != needed:
		return refusal("Unsupported", "its voice_assistant has no media_player; give it one, with ESPHome 2024.10 or later")
	}
	v.format, err = formatFor(announcing(v.player))
	return err
}

// subscribe makes sure that Nova has the microphone, since a device tells no second subscriber that it has not.
func (v *device) subscribe() error {
	err := v.conn.Write(&native.SubscribeVoiceAssistantRequest{Subscribe: true, Flags: native.SubscribeAPIAudio}, &native.VoiceAssistantConfigurationRequest{})
	for err == nil {
		var message proto.Message
		switch message, err = v.conn.Read(); message := message.(type) {
		case *native.VoiceAssistantRequest:
			// Only the subscriber is asked.
			v.early = message
			return nil
		case *native.VoiceAssistantConfigurationResponse:
			if message.GetMaxActiveWakeWords() > 0 {
				return nil
			}
			return refusal("InUse", "another client has its voice assistant, or it has no micro_wake_word; disable its Assist satellite entity in Home Assistant")
		}
	}
	return err
}
