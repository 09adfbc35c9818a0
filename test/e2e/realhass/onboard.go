package realhass

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Owner is the name with which the owner logs in.
const Owner = "owner"

// PasswordFile holds the owner's password.
func (i *Instance) PasswordFile() string { return filepath.Join(i.dir, "password") }

// prepare waits for Home Assistant to run, and on its first run makes the owner and furnishes the house.
func (i *Instance) prepare(ctx context.Context) error {
	token, err := os.ReadFile(i.TokenFile)
	if !errors.Is(err, fs.ErrNotExist) {
		i.Token = strings.TrimSpace(string(token))
		return errors.Join(err, i.awaitRunning(ctx))
	}
	for _, step := range []func(context.Context) error{i.onboard, i.awaitRunning, i.furnish} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (i *Instance) awaitRunning(ctx context.Context) error {
	return until(ctx, func() error {
		var config struct {
			State    string `json:"state"`
			Recovery bool   `json:"recovery_mode"`
		}
		err := i.rest(ctx, http.MethodGet, "/api/config", nil, &config)
		if err == nil && (config.State != "RUNNING" || config.Recovery) {
			return fmt.Errorf("it is not running normally: %+v", config)
		}
		return err
	})
}

func (i *Instance) onboard(ctx context.Context) error {
	if err := until(ctx, func() error { return i.rest(ctx, http.MethodGet, "/api/onboarding", nil, nil) }); err != nil {
		return err
	}
	password := rand.Text()
	var grant struct {
		Code string `json:"auth_code"`
	}
	user := Fields{"client_id": i.URL + "/", "name": "Owner", "username": Owner, "password": password, "language": "en"}
	if err := i.rest(ctx, http.MethodPost, "/api/onboarding/users", user, &grant); err != nil {
		return err
	}
	var err error
	if i.Token, err = i.redeem(ctx, grant.Code); err != nil {
		return err
	}
	if err := i.Command(ctx, "auth/long_lived_access_token", Fields{"client_name": "Nova", "lifespan": 3650}, &i.Token); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(i.TokenFile, []byte(i.Token+"\n"), 0o600), os.WriteFile(i.PasswordFile(), []byte(password+"\n"), 0o600))
}

// redeem exchanges a login's code for a token that lasts half an hour.
func (i *Instance) redeem(ctx context.Context, code string) (string, error) {
	var token struct {
		Access string `json:"access_token"`
	}
	form := url.Values{"grant_type": {"authorization_code"}, "code": {code}, "client_id": {i.URL + "/"}}
	err := i.do(ctx, http.MethodPost, "/auth/token", "application/x-www-form-urlencoded", strings.NewReader(form.Encode()), &token)
	return token.Access, err
}

func (i *Instance) furnish(ctx context.Context) error {
	if !i.demo {
		return nil
	}
	for entityID, area := range map[string]string{
		"light.kitchen_lights": "kitchen", "cover.kitchen_window": "kitchen",
		"light.bed_light": "bedroom", "cover.bedroom_curtains": "bedroom",
		"light.ceiling_lights": "living_room", "cover.living_room_window": "living_room", "fan.living_room_fan": "living_room",
	} {
		if err := errors.Join(i.Move(ctx, entityID, area), i.Expose(ctx, true, entityID)); err != nil {
			return err
		}
	}
	_, err := i.Integrate(ctx, "shopping_list", Fields{})
	return err
}

// Integrate adds an integration whose form has one page, and returns its entry's id.
func (i *Instance) Integrate(ctx context.Context, integration string, form Fields) (string, error) {
	var created struct {
		Errors Fields
		Result struct {
			ID string `json:"entry_id"`
		}
	}
	err := i.flow(ctx, "/api/config/config_entries/flow", Fields{"handler": integration}, form, &created)
	if err == nil && created.Result.ID == "" {
		err = fmt.Errorf("%s was not added: %v", integration, created.Errors)
	}
	return created.Result.ID, err
}

// flow opens one of Home Assistant's forms and submits it.
func (i *Instance) flow(ctx context.Context, path string, open, submit Fields, result any) error {
	var form struct {
		ID string `json:"flow_id"`
	}
	if err := i.rest(ctx, http.MethodPost, path, open, &form); err != nil {
		return err
	}
	return i.rest(ctx, http.MethodPost, path+"/"+form.ID, submit, result)
}

// UserToken makes a user who is no administrator, and returns a token that lasts half an hour.
func (i *Instance) UserToken(ctx context.Context) (string, error) {
	var created struct {
		User struct {
			ID string `json:"id"`
		} `json:"user"`
	}
	if err := i.Command(ctx, "config/auth/create", Fields{"name": "User", "group_ids": []string{"system-users"}}, &created); err != nil {
		return "", err
	}
	name, password := "user-"+created.User.ID, rand.Text()
	login := Fields{"user_id": created.User.ID, "username": name, "password": password}
	if err := i.Command(ctx, "config/auth_provider/homeassistant/create", login, nil); err != nil {
		return "", err
	}
	var grant struct {
		Code string `json:"result"`
	}
	client := i.URL + "/"
	err := i.flow(ctx, "/auth/login_flow", Fields{"client_id": client, "handler": []any{"homeassistant", nil}, "redirect_uri": client},
		Fields{"client_id": client, "username": name, "password": password}, &grant)
	if err != nil {
		return "", err
	}
	return i.redeem(ctx, grant.Code)
}
