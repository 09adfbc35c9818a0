// Package fakenvml simulates NVIDIA cards for tests, as a libnvidia-ml.so.1 that the real node
// agent loads. It needs a C compiler.
package fakenvml

import (
	_ "embed" // The library's source travels with the package.
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

//go:embed testdata/nvml.c
var source string

// Card is one simulated GPU.
type Card struct {
	UUID, Product      string
	Major, Minor       int
	MemoryMiB, UsedMiB int
	// Processes gives the MiB that each process id uses, which UsedMiB should include.
	Processes map[int]int
	// Lost cards have fallen off the bus: they are counted, but answer nothing.
	Lost bool
}

// GTX1070 is an idle card whose UUID begins with the serial.
func GTX1070(serial int) Card {
	return Card{
		UUID:    fmt.Sprintf("GPU-%08x-0000-4000-8000-000000000000", serial),
		Product: "NVIDIA GeForce GTX 1070", Major: 6, Minor: 1, MemoryMiB: 8192,
	}
}

// Driver is an installed library.
type Driver struct {
	dir string
}

// Install puts a driver with those cards into the file system at root.
func Install(root string, cards ...Card) (*Driver, error) {
	driver := &Driver{dir: filepath.Join(root, "usr", "lib")}
	if err := os.MkdirAll(driver.dir, 0o755); err != nil {
		return nil, err
	}
	if err := driver.SetCards(cards...); err != nil {
		return nil, err
	}
	// A running agent must never find half a library.
	built := filepath.Join(driver.dir, "unfinished.so")
	compile := exec.Command("cc", "-shared", "-fPIC", "-Wall", "-Werror", "-o", built, "-x", "c", "-", "-ldl")
	compile.Stdin = strings.NewReader(source)
	if output, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compile the simulated driver: %w\n%s", err, output)
	}
	return driver, os.Rename(built, filepath.Join(driver.dir, "libnvidia-ml.so.1"))
}

// SetCards replaces the cards, with effect at once.
func (d *Driver) SetCards(cards ...Card) error {
	var text []byte
	for _, card := range cards {
		lost := 0
		if card.Lost {
			lost = 1
		}
		text = fmt.Appendln(text, "card", card.UUID, card.Major, card.Minor, card.MemoryMiB, card.UsedMiB, lost, card.Product)
		for pid, used := range card.Processes {
			text = fmt.Appendln(text, "process", pid, used)
		}
	}
	return renameio.WriteFile(filepath.Join(d.dir, "cards"), text, 0o644)
}

// Unload leaves the library without its kernel module, until SetCards.
func (d *Driver) Unload() error { return os.Remove(filepath.Join(d.dir, "cards")) }
