package home

import "context"

// wireNATS adds nothing in a browser's tab, which has no sockets.
func (*Home) wireNATS(context.Context, Options) error { return nil }
