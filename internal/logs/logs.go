// Package logs gives a program one log on standard error, which never makes its writers wait.
// Nova's code writes to it through log/slog, and libraries through logr.
package logs

import (
	"fmt"
	"io"
	"log"
	"log/slog"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
)

const levelFlag, formatFlag = "log-level", "log-format"

// levels go no lower than logr's V(4). Beyond it, Kubernetes' clients log requests, with their Secrets.
var levels = map[string]slog.Level{"error": slog.LevelError, "warn": slog.LevelWarn, "info": slog.LevelInfo, "debug": slog.LevelDebug}

// Logger is the program's log.
func Logger() logr.Logger { return logr.FromSlogHandler(slog.Default().Handler()) }

// Keep gives a command, and those under it so far, the flags that choose the log's level and format.
// Their own error output joins the log's queue, and under JSON becomes its records.
func Keep(command *cobra.Command) *cobra.Command {
	level := &choice{"info", []string{"error", "warn", "info", "debug"}}
	format := &choice{"text", []string{"text", "json"}}
	command.PersistentFlags().Var(level, levelFlag, "the least that is logged")
	command.PersistentFlags().Var(format, formatFlag, "the form of the log's lines")
	var wrap func(*cobra.Command)
	wrap = func(command *cobra.Command) {
		if run := command.RunE; run != nil {
			command.RunE = func(command *cobra.Command, args []string) error {
				out, flush := open(command.ErrOrStderr(), levels[level.value], format.value == "json")
				defer flush()
				command.SetErr(out)
				return run(command, args)
			}
		}
		for _, child := range command.Commands() {
			wrap(child)
		}
	}
	wrap(command)
	return command
}

// Args would have another of Nova's programs log as the running command does.
func Args(command *cobra.Command) (args []string) {
	for _, name := range []string{levelFlag, formatFlag} {
		if flag := command.Flag(name); flag.Value.String() != flag.DefValue {
			args = append(args, "--"+name+"="+flag.Value.String())
		}
	}
	return args
}

// open returns a writer for plain lines, and a function to call before the program ends.
func open(to io.Writer, level slog.Level, asJSON bool) (plain io.Writer, flush func()) {
	lines := newQueue(to, func(count int64) { slog.Error("the log was not read in time, so lines are missing", "count", count) })
	if !asJSON {
		log.SetOutput(lines)
		slog.SetLogLoggerLevel(level)
		return lines, lines.flush
	}
	slog.SetDefault(slog.New(slog.NewJSONHandler(lines, &slog.HandlerOptions{Level: level})))
	return log.Writer(), lines.flush
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, strings.ToLower(value)) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = strings.ToLower(value)
	return nil
}
