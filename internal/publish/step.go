package publish

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
)

const (
	// maxMasks keeps the runner fast: it tries every mask on every log line.
	maxMasks = 500
	// leastSummary is the room that a summary takes however much the step has written before it.
	leastSummary = 8 << 10
)

// Step is the workflow step that a run is: its outputs, summary, annotations and
// masks. Outside a workflow they go nowhere.
type Step struct {
	Outputs *Outputs

	workflow *actions.Workflow
	log      *actions.Log
	summary  actions.Summary

	masks   bool
	mu      sync.Mutex
	given   []string // the secret inputs, which are masked first
	learned []string
}

// NewStep claims the rest of the step's summary. masks says that the log goes
// straight to the runner: a script may have redirected the CLI's, and a mask
// holds the secret in clear.
func NewStep(w *actions.Workflow, log *actions.Log, masks bool, secretInputs []string) *Step {
	return &Step{Outputs: newOutputs(w), workflow: w, log: log, summary: w.Summary(), masks: masks, given: secretInputs}
}

// MaskLater hides secrets in the logs of the job's later steps.
func (s *Step) MaskLater(secrets []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.learned = append(s.learned, secrets...)
}

// WatchCancellation writes outputs and a summary the moment that ctx ends. The
// runner allows ten seconds, and the tool may need longer to stop.
func (s *Step) WatchCancellation(ctx context.Context, cancelled result.Run) (stop func()) {
	cancelled.Failure = &result.Failure{Reason: result.ReasonCancelled, Message: "The run was cancelled. The tool was told to stop."}
	done := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		defer close(done)
		s.log.Print("Cancelled. If the tool is running, it gets the time to save its state and release its lock.")
		_ = s.write(&cancelled) // Publish tries again
	})
	return func() {
		if !unwatch() {
			<-done
		}
	}
}

// write writes the summary and the outputs, each whatever became of the other.
func (s *Step) write(run *result.Run) error {
	budget := max(report.SummaryBytes-s.summary.Taken(), leastSummary)
	outputsErr := s.Outputs.write(run)
	summaryErr := s.summary.Set(report.Markdown(run, budget))
	return errors.Join(summaryErr, outputsErr)
}

func (s *Step) annotate(run *result.Run) {
	for _, note := range report.Annotations(run) {
		s.log.Annotate(actions.Annotation{Error: note.Error, Title: note.Summary, Message: note.Detail, File: note.File, Line: note.Line})
	}
}

// mask comes last, when the outputs that a mask would wipe out are known.
// tfwarden itself prints no secret, so it can wait.
func (s *Step) mask() {
	if !s.masks {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	slices.Sort(s.learned)
	outputs := s.Outputs.current()
	masked := map[string]bool{}
	for _, text := range slices.Concat(s.given, s.learned) {
		if len(masked) < maxMasks && !masked[text] && actions.Maskable(text, outputs) {
			masked[text] = true
			s.log.Mask(text)
		}
	}
}
