package realhass

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"nova.home.arpa/nova/workloads/home/hass/wire"
)

// Fields are those of a request or a service call.
type Fields = map[string]any

// State is an entity's, as Home Assistant's REST API gives it.
type State struct {
	State      string `json:"state"`
	Attributes Fields `json:"attributes"`
}

// State reads one entity.
func (i *Instance) State(ctx context.Context, entityID string) (State, error) {
	var state State
	err := i.rest(ctx, http.MethodGet, "/api/states/"+entityID, nil, &state)
	return state, err
}

// SetState overwrites what Home Assistant says of an entity, or makes one up. No device is told.
func (i *Instance) SetState(ctx context.Context, entityID string, state State) error {
	return i.rest(ctx, http.MethodPost, "/api/states/"+entityID, state, nil)
}

// Call calls a service, as in Call(ctx, "light", "turn_off", Fields{"entity_id": "light.kitchen_lights"}).
func (i *Instance) Call(ctx context.Context, domain, service string, data Fields) error {
	return i.Command(ctx, "call_service", Fields{"domain": domain, "service": service, "service_data": data}, nil)
}

// Command sends any WebSocket request as the owner, and decodes its result unless that is nil.
func (i *Instance) Command(ctx context.Context, kind string, fields Fields, result any) error {
	conn, err := wire.Dial(ctx, i.client, i.URL, i.Token)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.Call(ctx, kind, fields, result); err != nil {
		return fmt.Errorf("%s: %w", kind, err)
	}
	return nil
}

// RegisterPhone adds notify.mobile_app_NAME, which pushes to an address. It takes "mobile_app:" in extra.yaml.
func (i *Instance) RegisterPhone(ctx context.Context, name, pushURL string) error {
	return i.rest(ctx, http.MethodPost, "/api/mobile_app/registrations", Fields{
		"device_id": name, "device_name": name, "app_id": "test", "app_name": "Test", "app_version": "1",
		"manufacturer": "Test", "model": "Test", "os_name": "Test", "os_version": "1", "supports_encryption": false,
		"app_data": Fields{"push_token": "token", "push_url": pushURL},
	}, nil)
}

// CreateArea makes an area and returns its id. "kitchen", "living_room" and "bedroom" exist already.
func (i *Instance) CreateArea(ctx context.Context, name string) (string, error) {
	var area struct {
		ID string `json:"area_id"`
	}
	err := i.Command(ctx, "config/area_registry/create", Fields{"name": name}, &area)
	return area.ID, err
}

// Move puts an entity in an area, along with the rest of its device if it has one.
func (i *Instance) Move(ctx context.Context, entityID, areaID string) error {
	var entry struct {
		DeviceID string `json:"device_id"`
	}
	if err := i.Command(ctx, "config/entity_registry/get", Fields{"entity_id": entityID}, &entry); err != nil {
		return err
	}
	if entry.DeviceID != "" {
		return i.Command(ctx, "config/device_registry/update", Fields{"device_id": entry.DeviceID, "area_id": areaID}, nil)
	}
	return i.Command(ctx, "config/entity_registry/update", Fields{"entity_id": entityID, "area_id": areaID}, nil)
}

// Expose offers entities to voice assistants, or withholds them.
func (i *Instance) Expose(ctx context.Context, exposed bool, entityIDs ...string) error {
	return i.Command(ctx, "homeassistant/expose_entity",
		Fields{"assistants": []string{"conversation"}, "entity_ids": entityIDs, "should_expose": exposed}, nil)
}

func (i *Instance) rest(ctx context.Context, method, path string, body, result any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return i.do(ctx, method, path, "application/json", bytes.NewReader(encoded), result)
}

func (i *Instance) do(ctx context.Context, method, path, contentType string, body io.Reader, result any) error {
	request, err := http.NewRequestWithContext(ctx, method, i.URL+path, body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
	if i.Token != "" {
		request.Header.Set("Authorization", "Bearer "+i.Token)
	}
	response, err := i.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		text, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, text)
	}
	if result == nil {
		return nil
	}
	return json.NewDecoder(response.Body).Decode(result)
}
