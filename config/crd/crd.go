// Package crd holds the generated CustomResourceDefinitions, so that a program can judge a manifest
// by the schema that the API server uses.
package crd

import "embed"

// Bases holds one file a kind, under bases/.
//
//go:embed bases/*.yaml
var Bases embed.FS
