package host_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"nova.home.arpa/nova/cmd/nova/internal/host"
)

// uncalledCamera returns an address that fails the test when something connects to it.
func uncalledCamera(t *testing.T) string {
	server := httptest.NewUnstartedServer(nil)
	server.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the camera was called") }
	server.Start()
	t.Cleanup(server.Close)
	return "rtsp://" + server.Listener.Addr().String() + "/stream"
}

func TestEachCameraChoosesWhoSeesIt(t *testing.T) {
	// With its password missing, no stream is opened.
	stream := "rtsp: {url: '" + uncalledCamera(t) + "', username: viewer, passwordSecretRef: {name: porch, key: password}}"
	h := start(t, host.Options{},
		[3]string{"Camera", "nursery", "{viewers: adults, " + stream + "}"},
		[3]string{"Camera", "porch", "{" + stream + "}"},
		[3]string{"Camera", "gate", "{viewers: everyone, " + stream + "}"},
		[3]string{"Camera", "study", "{viewers: adults, entity: camera.study}"},
	)
	adult := h.person("adult")
	adult.want("POST account/pin", `{"pin":"`+adultPIN+`"}`, http.StatusOK, "")
	for ready := false; !ready && h.ctx.Err() == nil; {
		ready = strings.Count(adult.want("GET cameras", "", http.StatusOK, "").body, "password is missing") == 3
		time.Sleep(20 * time.Millisecond)
	}
	const all = "gate nursery porch study"
	for who, test := range map[string]struct {
		*visitor
		sees string
	}{
		"guest": {h.person("guest"), "gate"}, "child": {h.person("child"), "gate porch"}, "panel": {h.panel(), "gate porch"},
		"pin": {h.panel().withPIN(), all}, "adult": {adult, all},
	} {
		listed := test.want("GET cameras", "", http.StatusOK, "").body
		for camera := range strings.FieldsSeq(all) {
			sees := strings.Contains(test.sees, camera)
			if strings.Contains(listed, `"`+camera+`"`) != sees {
				t.Errorf("%s was listed %s, want %s", who, listed, test.sees)
			}
			if sees {
				test.want("GET cameras/still?camera="+camera, "", http.StatusBadRequest, "")
				continue
			}
			test.want("GET cameras/still?camera="+camera, "", http.StatusNotFound, "that you may see")
			test.want("GET cameras/live?camera="+camera, "", http.StatusNotFound, "that you may see")
		}
	}
}

func TestNoCameraIsSentHomeAssistantsToken(t *testing.T) {
	h := start(t, host.Options{},
		[3]string{"Camera", "porch", "{rtsp: {url: '" + uncalledCamera(t) + "', username: viewer, passwordSecretRef: {name: home-assistant, key: token}}}"})
	h.person("owner").want("GET status", "", http.StatusOK, "SecretRefused")
}
