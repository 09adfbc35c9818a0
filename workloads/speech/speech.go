// Package speech carries the Python worker and the locks of its environments, so that an installed
// nova needs no checkout.
package speech

import "embed"

// Source is the worker's import path; it runs as `python -m nova_speech`.
//
//go:embed nova/engine/v1/*.py nova_speech/*.py nova_speech/runtimes/*.py nova_speech/sovits/*.py
var Source embed.FS

// Locks holds locks/ENVIRONMENT.txt, a requirements file with hashes, for each environment.
//
//go:embed locks/*.txt
var Locks embed.FS
