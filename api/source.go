// Package api holds Nova's public contracts.
package api

import "embed"

// AdapterSource is the adapter contract and its kit, which nova adapter new copies.
//
//go:embed adapterkit/adapter.go adapterkit/serve.go adapterkit/shapes.go proto/nova/adapter/v1
var AdapterSource embed.FS
