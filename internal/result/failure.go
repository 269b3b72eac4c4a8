package result

import (
	"context"
	"errors"
	"fmt"
)

// Reason is the failure-reason output.
type Reason string

// The reasons why a run does not pass.
const (
	ReasonInput       Reason = "input"
	ReasonInit        Reason = "init"
	ReasonPlan        Reason = "plan"
	ReasonStateLocked Reason = "state-locked"
	ReasonDenied      Reason = "denied"
	ReasonNotReviewed Reason = "not-reviewed"
	ReasonPlanChanged Reason = "plan-changed"
	ReasonSuperseded  Reason = "superseded"
	ReasonApply       Reason = "apply"
	ReasonPublish     Reason = "publish"
	ReasonUnavailable Reason = "unavailable"
	ReasonCancelled   Reason = "cancelled"
)

// IsRefusal reports whether the reason is a decision, as opposed to an error.
func (r Reason) IsRefusal() bool {
	return r == ReasonDenied || r == ReasonNotReviewed || r == ReasonPlanChanged || r == ReasonSuperseded
}

// Failure is why a run or a root stopped. Its message gives cause and remedy.
type Failure struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// Failf makes a Failure.
func Failf(reason Reason, format string, args ...any) *Failure {
	return &Failure{reason, fmt.Sprintf(format, args...)}
}

// ReasonOf returns the reason of the Failure in err, or else the fallback.
func ReasonOf(err error, fallback Reason) Reason {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Reason
	}
	return fallback
}

// WithReason gives an error the reason, unless it has one. Nil stays nil.
func WithReason(reason Reason, err error) error {
	if err == nil {
		return nil
	}
	return &Failure{ReasonOf(err, reason), err.Error()}
}

// FailureOf is the Failure for work that ended in err. Once ctx has ended,
// whatever else went wrong is only a consequence.
func FailureOf(ctx context.Context, err error, fallback Reason) *Failure {
	reason := ReasonOf(err, fallback)
	if ctx.Err() != nil && reason != ReasonCancelled {
		return &Failure{ReasonCancelled, "The run was cancelled."}
	}
	return &Failure{reason, err.Error()}
}
