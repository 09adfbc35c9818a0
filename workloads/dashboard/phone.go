package dashboard

import (
	"context"
	"net/http"
	"path"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/workloads/dashboard/phone"
)

const phoneRoutes = "/api/v1/phone/"

// withPhones serves these ahead of any ServeMux, which would redirect an untidy path:
//
//	POST /api/v1/phone/routine
//	POST /api/v1/phone/zone
//	POST /api/v1/phone/say
//	POST /api/v1/phone/arrive
//	POST /api/v1/phone/leave
func (s *server) withPhones(basePath string, turn workload, next http.Handler) http.Handler {
	phones := phone.New(phone.Deps{
		SignIn: s.signInPhone, House: housev1.NewHouseServiceClient(s.home),
		Routines: routinev1.NewRoutineServiceClient(s.home), Turn: turnv1.NewTurnServiceClient(turn),
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tidy := path.Clean("/"+r.URL.Path) + "/"
		for _, prefix := range []string{basePath + phoneRoutes, phoneRoutes} {
			if route, found := strings.CutPrefix(tidy, prefix); found {
				phones.Serve(w, r, strings.TrimSuffix(route, "/"), cookieValue(r, sessionCookie) != "")
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func (s *server) signInPhone(ctx context.Context, token string) (context.Context, *identityv1.Session, error) {
	ctx, err := s.admit(ctx, visitor{token: token, bearer: true}, http.MethodPost)
	return ctx, visitorOf(ctx).session, err
}
