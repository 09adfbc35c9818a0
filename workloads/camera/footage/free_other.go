//go:build !linux && !darwin

package footage

func nearlyFull(string) bool { return false }
