package dashboard

import "net/http"

// serveAgents adds nothing, since no agent can reach a Nova that runs in a page.
func serveAgents(*http.ServeMux, backends) {}
