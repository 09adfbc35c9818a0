// Package api holds Nova's public contracts.
package api

import "embed"

// Swagger describes the routes that map to an RPC. The dashboard completes it, and serves it as OpenAPI.
//
//go:embed proto/openapi.swagger.yaml
var Swagger []byte

// AdapterSource is the adapter contract and its kit, which nova adapter new copies.
//
//go:embed adapterkit/adapter.go adapterkit/serve.go adapterkit/shapes.go proto/nova/adapter/v1
var AdapterSource embed.FS
