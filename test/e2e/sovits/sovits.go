// Package sovits stands in for GPT-SoVITS, whose source and weights tests cannot fetch. Its scripts
// have upstream's names, variables, configuration and files, and learn nothing. `make check-sovits`
// runs the same calls against the real ones.
package sovits

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

//go:embed source
var source embed.FS

// Model is a folder of pretrained weights, with the stand-in as its source.
type Model string

// NewModel fills dir.
func NewModel(dir string) (Model, error) {
	model, err := Model(dir), os.CopyFS(dir, source)
	for _, file := range []string{
		"chinese-hubert-base/config.json", "chinese-hubert-base/preprocessor_config.json", "chinese-hubert-base/pytorch_model.bin",
		"gsv-v2final-pretrained/s2G2333k.pth", "gsv-v2final-pretrained/s2D2333k.pth",
		"gsv-v2final-pretrained/s1bert25hz-5kh-longer-epoch=12-step=369668.ckpt", "nltk_data/none",
	} {
		err = errors.Join(err, model.write(file, ""))
	}
	return model, err
}

func (m Model) write(name, content string) error {
	path := filepath.Join(string(m), name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755))
}

// Environments makes a folder for NOVA_ENVIRONMENTS, in which that Python runs gpt-sovits. Training
// needs no package, and speaking those of any worker.
func (m Model) Environments(python string) (string, error) {
	return filepath.Join(string(m), "environments"), m.write("environments/gpt-sovits/bin/python", fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", python))
}

// AddVoice puts a trained voice into the folder, for an engine that has no home.
func (m Model) AddVoice(name string) (err error) {
	for _, file := range []string{"sovits.pth", "gpt.ckpt", "reference.wav", "reference.txt"} {
		err = errors.Join(err, m.write(filepath.Join("voices", name, file), name))
	}
	return err
}

// Hold makes the scripts wait before a step, such as "sovits 2" or "export gpt 1", until release.
func (m Model) Hold(step string) (release func() error, err error) {
	return func() error { return os.Remove(filepath.Join(string(m), "hold "+step)) }, m.write("hold "+step, "")
}

// Waiting is the id of the process that last waited before the step, or 0.
func (m Model) Waiting(step string) (pid int) {
	text, _ := os.ReadFile(filepath.Join(string(m), "waiting "+step))
	_, _ = fmt.Sscanln(string(text), &pid)
	return pid
}

// Break makes a step fail with that cause, or work again if there is none.
func (m Model) Break(step, cause string) error { return m.write("break "+step, cause) }

// Done lists the steps that the scripts have taken, in order.
func (m Model) Done() string {
	text, _ := os.ReadFile(filepath.Join(string(m), "done"))
	return strings.Join(strings.Split(strings.TrimSpace(string(text)), "\n"), ", ")
}
