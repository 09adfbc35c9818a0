package training

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	trainingv1 "nova.home.arpa/nova/api/proto/nova/training/v1"
)

const (
	pieceBytes = 1 << 20
	// mostBytes bounds a trained voice, which takes about 240 MB.
	mostBytes = 400 << 20
)

// ErrNotAVoice marks pieces that do not make up a trained voice.
var ErrNotAVoice = errors.New("this is no trained voice")

// SendFiles passes on the trained voice in dir.
func SendFiles(dir string, send func(*trainingv1.Piece) error) error {
	for _, name := range Files {
		if err := sendFile(filepath.Join(dir, name), send); err != nil {
			return err
		}
	}
	return nil
}

func sendFile(path string, send func(*trainingv1.Piece) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for {
		data, err := io.ReadAll(io.LimitReader(file, pieceBytes))
		if err != nil || len(data) == 0 {
			return err
		}
		if err := send(&trainingv1.Piece{File: filepath.Base(path), Data: data}); err != nil {
			return err
		}
	}
}

// ReceiveFiles writes pieces into dir until next gives io.EOF, and returns once they are on the disk.
func ReceiveFiles(dir string, next func() (*trainingv1.Piece, error)) (err error) {
	files := map[string]*os.File{}
	defer func() {
		for _, file := range files {
			err = errors.Join(err, file.Sync(), file.Close())
		}
	}()
	for size := 0; ; {
		piece, err := next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		name := piece.GetFile()
		if !slices.Contains(Files, name) {
			return fmt.Errorf("%w: it has a file %q", ErrNotAVoice, name)
		}
		if size += len(piece.GetData()); size > mostBytes {
			return fmt.Errorf("%w: it is over %d MiB", ErrNotAVoice, mostBytes>>20)
		}
		if files[name] == nil {
			file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
			if err != nil {
				return err
			}
			files[name] = file
		}
		if _, err := files[name].Write(piece.GetData()); err != nil {
			return err
		}
	}
	for _, name := range Files {
		if files[name] == nil {
			return fmt.Errorf("%w: it lacks %s", ErrNotAVoice, name)
		}
	}
	return nil
}
