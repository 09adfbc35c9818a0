// Package corpus reads the recordings that benchmarks play.
package corpus

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/simhouse"
)

// Dir is the corpus's folder.
var Dir = flag.String("corpus", "../shared/corpus", "the folder with spoken.jsonl, homes and audio")

// Case is a spoken command, in the format of nova eval.
type Case struct {
	ID, Home, Text, Area, Audio string
	Setup, Expect               map[string]simhouse.State
	AlsoOK                      []map[string]simhouse.State `json:"also_ok"`
	Answers                     []string                    `json:"expect_answer_any"`
	Task                        Task                        `json:"expect_task"`
	Given                       struct{ Timers []GivenTimer }
	StartMS                     int `json:"speech_start_ms"`
	EndMS                       int `json:"speech_end_ms"`
	PCM                         []byte
}

// Task is what a case asks beyond a device's state.
type Task struct {
	Timer    *struct{ Seconds int }
	TimerOp  *struct{ Op string }   `json:"timer_op"`
	ListAdd  *struct{ List string } `json:"list_add"`
	Activate string
}

// GivenTimer is running when a case begins.
type GivenTimer struct {
	Seconds int
	Paused  bool
}

// Speech is the recording from its first word to its last.
func (c Case) Speech() []byte { return c.PCM[Offset(c.Start()):min(Offset(c.End()), len(c.PCM))] }

// Start is where the speech starts in the recording.
func (c Case) Start() time.Duration { return time.Duration(c.StartMS) * time.Millisecond }

// End is where it ends.
func (c Case) End() time.Duration { return time.Duration(c.EndMS) * time.Millisecond }

// Offset is how many bytes of audio last so long.
func Offset(length time.Duration) int { return 2 * int(length*audio.Rate/time.Second) }

// HomeFile describes the house in which the case is spoken.
func (c Case) HomeFile() (string, error) {
	return filepath.Abs(filepath.Join(*Dir, "homes", c.Home+".json"))
}

// Spoken reads the spoken commands, with their audio.
func Spoken() ([]Case, error) {
	file, err := os.Open(filepath.Join(*Dir, "spoken.jsonl"))
	if err != nil {
		return nil, fmt.Errorf("%w; name the corpus with -corpus", err)
	}
	defer file.Close()
	var cases []Case
	for lines := json.NewDecoder(file); lines.More(); {
		var c Case
		if err := lines.Decode(&c); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
		if c.PCM, err = decode(filepath.Join(*Dir, c.Audio)); err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// Recordings reads those of one kind, such as "noise".
func Recordings(kind string) ([][]byte, error) {
	paths, err := recordingPaths(kind)
	if err != nil {
		return nil, err
	}
	all := make([][]byte, len(paths))
	for i, path := range paths {
		if all[i], err = decode(path); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Readers reads each reader's utterances. A file's name starts with its reader's, up to a hyphen.
func Readers() (map[string][][]byte, error) {
	paths, err := recordingPaths("speakers")
	if err != nil {
		return nil, err
	}
	readers := map[string][][]byte{}
	for _, path := range paths {
		pcm, err := decode(path)
		if err != nil {
			return nil, err
		}
		name, _, _ := strings.Cut(filepath.Base(path), "-")
		readers[name] = append(readers[name], pcm)
	}
	return readers, nil
}

func recordingPaths(kind string) ([]string, error) {
	paths, _ := filepath.Glob(filepath.Join(*Dir, "audio", kind, "*.flac"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no audio/%s; name the corpus with -corpus", *Dir, kind)
	}
	return paths, nil
}

func decode(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return audio.Decode(file)
}
