package actions

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// SetOutputs writes step outputs. The last write of a name wins.
func (w *Workflow) SetOutputs(outputs map[string]string) error {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		if text := outputs[name]; strings.ContainsAny(text, "\r\n") {
			// With a delimiter that could be guessed, a value could forge other outputs.
			fmt.Fprintf(&b, "%s<<%s\n%s\n%[2]s\n", name, rand.Text(), text)
		} else {
			fmt.Fprintf(&b, "%s=%s\n", name, text)
		}
	}
	return appendTo(w.outputFile, b.String())
}

// Summary is our part of the step's summary, which earlier commands of the
// same step may already have written to.
type Summary struct {
	path  string
	start int64
}

// Summary claims the rest of the step's summary.
func (w *Workflow) Summary() Summary {
	s := Summary{path: w.summaryFile}
	if info, err := os.Stat(s.path); err == nil {
		s.start = info.Size()
	}
	return s
}

// Taken is how many bytes others wrote before us.
func (s Summary) Taken() int { return int(s.start) }

// Set replaces our part.
func (s Summary) Set(markdown string) error {
	if info, err := os.Stat(s.path); err == nil && info.Size() > s.start {
		if err := os.Truncate(s.path, s.start); err != nil {
			return err
		}
	}
	return appendTo(s.path, markdown)
}

func appendTo(path, text string) error {
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, writeErr := f.WriteString(text)
	closeErr := f.Close()
	return errors.Join(writeErr, closeErr)
}
