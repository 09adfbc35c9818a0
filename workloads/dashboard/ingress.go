package dashboard

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// Ingress is how browsers reach the dashboard. The zero value is at the root of any address.
type Ingress struct {
	// BasePath is a prefix that the page is served under too; PublicURL's path when empty.
	BasePath string
	// PublicURL is where browsers reach the page. Signing in to other apps needs it.
	PublicURL string
}

var basePathForm = regexp.MustCompile(`^(/[A-Za-z0-9][-._~A-Za-z0-9]*)*$`)

// IsPageURL reports whether an address can be a page's.
func IsPageURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "" && parsed.User == nil &&
		!strings.ContainsAny(address, "?#")
}

// Resolve checks the settings, and completes each of BasePath and PublicURL from the other.
// Neither ends in a slash afterwards.
func (i Ingress) Resolve() (Ingress, error) {
	if i.PublicURL != "" && !IsPageURL(i.PublicURL) {
		return i, fmt.Errorf("--public-url is %q; give the address that a browser opens, such as https://nova.example.net", i.PublicURL)
	}
	public, _ := url.Parse(strings.TrimRight(i.PublicURL, "/"))
	i.BasePath = cmp.Or(strings.TrimRight(i.BasePath, "/"), public.Path)
	first, _, _ := strings.Cut(strings.TrimPrefix(i.BasePath, "/"), "/")
	switch {
	case !basePathForm.MatchString(i.BasePath):
		return i, fmt.Errorf("the page cannot be under %q; give --base-path a path such as /nova", i.BasePath)
	case first == "api" || first == "assets" || first == "healthz" || first == "readyz":
		return i, fmt.Errorf("the page cannot be under %q, because /%s is Nova's own; choose another path, such as /nova", i.BasePath, first)
	case public.Path != "" && public.Path != i.BasePath:
		return i, fmt.Errorf("--public-url ends in %q and --base-path is %q; give --public-url alone", public.Path, i.BasePath)
	case i.PublicURL != "":
		public.Path = i.BasePath
		i.PublicURL = public.String()
	}
	return i, nil
}

// under serves the same routes with the prefix and without, since some proxies strip it and some do not.
func under(prefix string, routes http.Handler) http.Handler {
	if prefix == "" {
		return routes
	}
	mux := http.NewServeMux()
	mux.Handle(prefix+"/", http.StripPrefix(prefix, routes))
	mux.Handle("/", routes)
	return mux
}
