// Package skills reads the packaged skills, so that tests can follow their steps.
package skills

import (
	"os"
	"regexp"
)

// The labels of a skill's blocks.
const (
	Shell = "sh"
	Unrun = "sh unrun"
	Tool  = "yaml tool"
	Draft = "yaml draft"
)

// Block is one fenced block of a Markdown file.
type Block struct{ Label, Text string }

var fenced = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")

// Blocks returns a file's blocks, in order.
func Blocks(path string) (blocks []Block, _ error) {
	page, err := os.ReadFile(path)
	for _, found := range fenced.FindAllStringSubmatch(string(page), -1) {
		blocks = append(blocks, Block{found[1], found[2]})
	}
	return blocks, err
}
