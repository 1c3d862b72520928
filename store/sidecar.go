package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// A running server locks its database, so commands reach it through two small
// files beside the database.

// TokenFile names the file that keeps the admin token of the database at path.
func TokenFile(path string) string { return path + ".admin-token" }

// URLFile names the file in which a running server notes where it listens. With
// TLS, a second line is the path of its certificate.
func URLFile(path string) string { return path + ".url" }

// AdminToken returns the token in the database's TokenFile, which it makes the
// first time, for its owner alone to read.
func (s *Store) AdminToken() (string, error) {
	path := TokenFile(s.Path())
	data, err := os.ReadFile(path)
	if token := strings.TrimSpace(string(data)); token != "" {
		return token, nil
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot read the admin token: %w%s", err, ownerHint(path))
	}
	token := rand.Text()
	if err := s.writeSidecar(path, token+"\n"); err != nil {
		return "", fmt.Errorf("cannot keep the admin token: %w", err)
	}
	return token, nil
}

// NoteURL writes the database's URLFile.
func (s *Store) NoteURL(note string) error { return s.writeSidecar(URLFile(s.Path()), note) }

func (s *Store) writeSidecar(path, text string) error {
	return writeAtomically(path, true, func(f *os.File) error {
		giveAway(f, s.Path())
		_, err := f.WriteString(text)
		return err
	})
}
