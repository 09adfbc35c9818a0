package secrets

import (
	"errors"
	"io/fs"
	"path/filepath"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Resolve reads a Secret's NAME/KEY under a directory. Its errors have a code, and a clause for the householder.
func Resolve(dir, ref string) (string, error) {
	if !filepath.IsLocal(ref) {
		return "", status.Errorf(codes.InvalidArgument, "%q does not name a Secret", ref)
	}
	secret, err := Read(filepath.Join(dir, ref))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", status.Errorf(codes.FailedPrecondition, "the Secret %s is missing; make it, or on one host save it as secrets/%[1]s in Nova's data directory", ref)
	case err != nil:
		return "", status.Errorf(codes.FailedPrecondition, "the Secret %s cannot be read: %v", ref, err)
	}
	return secret, nil
}
