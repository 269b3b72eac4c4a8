package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

const (
	// maxMasks keeps the runner fast: it tries every mask on every log line.
	maxMasks = 500
)

// reportCancellation writes outputs and a summary the moment that ctx ends. The
// runner allows ten seconds, and the tool may need longer to stop. The function
// that it returns ends the watch.
func (s *session) reportCancellation(ctx context.Context) (finish func()) {
	cancelled := *s.run
	cancelled.Failure = &result.Failure{Reason: result.ReasonCancelled, Message: "The run was cancelled. The tool was told to stop."}
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(done)
		s.Log.Print("Cancelled. If the tool is running, it gets the time to save its state and release its lock.")
		_ = errors.Join(s.setOutputs(&cancelled), s.summary.Set(report.Markdown(&cancelled, report.SummaryBytes))) // publish tries again
	})
	return func() {
		if !stop() {
			<-done
		}
	}
}

// publish tells everyone. The outputs go first, since GitHub may hang.
func (s *session) publish(ctx context.Context) {
	err := s.setOutputs(s.run)
	if s.Command == result.CommandDrift && ctx.Err() == nil {
		s.deliver(ctx)
	}
	if !s.Workflow.Active {
		return
	}
	if failed := guarded(func() error { return s.tellPullRequest(ctx) }); failed != nil {
		s.warn("%v", failed)
	}
	s.annotate()
	const leastSummary = 8 << 10
	budget := max(report.SummaryBytes-s.summary.Taken(), leastSummary)
	if failed := s.writeReport(); failed != nil {
		s.warn("the report file was not written: %v", failed)
	}
	if err = errors.Join(err, s.summary.Set(report.Markdown(s.run, budget)), s.setOutputs(s.run)); err != nil {
		s.run.Failure = result.Failf(result.ReasonPublish, "Write the step's outputs and summary: %v.", err)
		_ = s.setOutputs(s.run) // the exit status tells, should this fail too
	}
	s.mask()
}

// deliver fails a drift check whose issues or alerts did not get through. One
// that had failed already keeps its own reason.
func (s *session) deliver(ctx context.Context) {
	switch err := guarded(func() error { return s.tellOfDrift(ctx) }); {
	case err == nil:
	case s.run.State() == result.StateError:
		s.warn("%v", err)
	default:
		s.run.Failure = failure(ctx, err, result.ReasonPublish, s.secrets)
	}
}

// setOutputs writes the outputs that differ from those written so far.
func (s *session) setOutputs(run *result.Run) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	outputs := report.Outputs(run)
	maps.Copy(outputs, s.extra)
	maps.DeleteFunc(outputs, func(name, text string) bool {
		old, ok := s.written[name]
		return ok && old == text
	})
	maps.Copy(s.written, outputs)
	return s.Workflow.SetOutputs(outputs)
}

func (s *session) setOutput(name, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.extra[name] = text
}

// addOutputLine adds to an output that is a list.
func (s *session) addOutputLine(name, line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.extra[name] = strings.TrimPrefix(s.extra[name]+"\n"+line, "\n")
}

// reportDir is not hidden, because upload-artifact leaves hidden files out.
func (s *session) reportDir() string {
	return filepath.Join(cmp.Or(s.Workflow.Workspace, s.Dir), "tfwarden-reports")
}

func (s *session) writeReport() error {
	names := []string{string(s.Command), s.identity()}
	for i := range s.run.Roots {
		names = append(names, s.run.Roots[i].Name)
	}
	file := filepath.Join(s.reportDir(), string(s.Command)+"-"+review.ID(names...)+".json")
	var data bytes.Buffer
	if err := errors.Join(s.run.Encode(&data), s.writeFile(file, data.Bytes(), 0o644)); err != nil {
		return err
	}
	s.setOutput("report-path", s.inWorkspace(file))
	return nil
}

// writeFile writes a file and the folders above it.
func (s *session) writeFile(file string, data []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, data, mode)
}

func (s *session) annotate() {
	for _, note := range report.Annotations(s.run) {
		s.Log.Annotate(actions.Annotation{Error: note.Error, Title: note.Summary, Message: note.Detail, File: note.File, Line: note.Line})
	}
}

// mask protects the rest of the job. tfwarden itself prints no secret, so this
// can wait until the outputs that a mask would wipe out are known.
func (s *session) mask() {
	if !s.IsAction {
		return
	}
	slices.Sort(s.learned)
	masked := map[string]bool{}
	for _, text := range slices.Concat(s.Secrets, s.learned) {
		if len(masked) < maxMasks && !masked[text] && actions.Maskable(text, s.written) {
			masked[text] = true
			s.Log.Mask(text)
		}
	}
}
