// Package version says which build this is.
package version

// Version is set by the linker in a release build.
var Version = "dev"
