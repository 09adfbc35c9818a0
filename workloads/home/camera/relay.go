package camera

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
)

const (
	maxStillBytes = 16 << 20
	// stillTimeout is a little over the time that Home Assistant gives a camera.
	stillTimeout = 12 * time.Second
)

var errNoAnswer = errors.New("no picture came from Home Assistant")

type wanted struct {
	entity string
	small  bool
}

// still lets the screens that ask at the same moment share one picture.
func (s *Service) still(ctx context.Context, homeAssistant string, picture wanted) (*camerav1.Still, error) {
	fetched := s.fetches.DoChan(fmt.Sprint(picture), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stillTimeout)
		defer cancel()
		return s.fetch(ctx, homeAssistant, picture)
	})
	select {
	case result := <-fetched:
		return result.Val.(*camerav1.Still), result.Err
	case <-ctx.Done():
		return nil, errNoAnswer
	}
}

// fetch uses a signed address, so that a token which has been revoked cannot get this host banned.
// Its errors leave that address out.
func (s *Service) fetch(ctx context.Context, homeAssistant string, picture wanted) (*camerav1.Still, error) {
	var signed struct {
		Path string `json:"path"`
	}
	if err := s.Ask(ctx, "auth/sign_path", map[string]any{"path": "/api/camera_proxy/" + picture.entity}, &signed); err != nil {
		return nil, errNoAnswer
	}
	base, baseErr := url.Parse(homeAssistant)
	path, pathErr := url.Parse(signed.Path)
	if baseErr != nil || pathErr != nil {
		return nil, errNoAnswer
	}
	address := base.JoinPath(path.Path)
	if address.RawQuery = path.RawQuery; picture.small {
		address.RawQuery += "&width=640&height=360"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, errNoAnswer
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, errNoAnswer
	}
	defer response.Body.Close()
	image, err := io.ReadAll(io.LimitReader(response.Body, maxStillBytes+1))
	// The content decides, because an SVG picture could hold a script.
	switch mediaType := http.DetectContentType(image); {
	case err != nil:
		return nil, errNoAnswer
	case response.StatusCode == http.StatusServiceUnavailable:
		return nil, errors.New("it is switched off in Home Assistant")
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%w, which answered %d", errNoAnswer, response.StatusCode)
	case len(image) > maxStillBytes:
		return nil, errors.New("its picture is over the limit of 16 MiB")
	case mediaType != "image/jpeg" && mediaType != "image/png":
		return nil, errors.New("its picture is neither JPEG nor PNG")
	default:
		return &camerav1.Still{Image: image, MediaType: mediaType}, nil
	}
}
