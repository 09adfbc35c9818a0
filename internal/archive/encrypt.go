package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"filippo.io/age"
)

// ageHeader begins every file that age has encrypted.
const ageHeader = "age-encryption.org/"

// ErrEncrypted means that a backup needs a passphrase or a key, and none was given.
var ErrEncrypted = errors.New("it is encrypted")

// Recipients parses public keys as age-keygen prints them.
func Recipients(keys []string) ([]age.Recipient, error) {
	var recipients []age.Recipient
	for i, key := range keys {
		parsed, err := age.ParseRecipients(strings.NewReader(key))
		if err != nil {
			// Age's error quotes the key, which may be a private one.
			return nil, fmt.Errorf("recipient %d is not a public key; copy all of the one that age-keygen prints, which begins with age1", i+1)
		}
		recipients = append(recipients, parsed...)
	}
	return recipients, nil
}

func encrypt(out io.Writer, recipients []age.Recipient, write func(io.Writer) error) error {
	if len(recipients) == 0 {
		return write(out)
	}
	encrypted, err := age.Encrypt(out, recipients...)
	if err != nil {
		return fmt.Errorf("encrypt: %w", err)
	}
	if err := write(encrypted); err != nil {
		return err
	}
	return encrypted.Close()
}

// Decrypt returns the archive within a file. Whoever gives a key is refused a file that is not
// encrypted, since anyone could have put that in the backup's place.
func Decrypt(file io.Reader, identities []age.Identity) (io.Reader, error) {
	buffered := bufio.NewReader(file)
	start, _ := buffered.Peek(len(ageHeader)) // The next read fails in the same way.
	switch encrypted := string(start) == ageHeader; {
	case !encrypted && len(identities) == 0:
		return buffered, nil
	case !encrypted:
		return nil, errors.New("it is not encrypted; if that is as you expect, give no passphrase or key")
	case len(identities) == 0:
		return nil, ErrEncrypted
	}
	plain, err := age.Decrypt(buffered, identities...)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, errors.New("that passphrase or key does not open it")
	}
	return plain, damaged(err)
}
