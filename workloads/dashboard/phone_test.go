package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"nova.home.arpa/nova/workloads/dashboard"
)

func TestAPhoneHearsThatNovaIsAwayAndIsNeverRedirected(t *testing.T) {
	handler, err := dashboard.New(dashboard.Options{Ingress: dashboard.Ingress{BasePath: "/nova"}})
	if err != nil {
		t.Fatal(err)
	}
	const want = "Nova is not answering, so nothing was done. Try again in a minute.\n"
	for _, path := range []string{"/api/v1/phone", "/api/v1/phone/leave", "/nova/api/v1/phone/leave/", "/nova//api/v1/phone/leave//"} {
		request, response := httptest.NewRequest(http.MethodPost, path, nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer nova_token")
		handler.ServeHTTP(response, request)
		if response.Code != http.StatusServiceUnavailable || response.Body.String() != want {
			t.Errorf("%s gave %d %q, want 503 %q", path, response.Code, response.Body, want)
		}
	}
}
