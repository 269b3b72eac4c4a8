package result

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestWithReason(t *testing.T) {
	if err := WithReason(ReasonInit, nil); err != nil {
		t.Errorf("nil became %#v", err)
	}
	locked := Failf(ReasonStateLocked, "locked")
	for name, c := range map[string]struct {
		err  error
		want Failure
	}{
		"a plain error":     {errors.New("broken"), Failure{ReasonInit, "broken"}},
		"a failure":         {locked, Failure{ReasonStateLocked, "locked"}},
		"a wrapped failure": {fmt.Errorf("read state: %w", locked), Failure{ReasonStateLocked, "read state: locked"}},
	} {
		got, ok := errors.AsType[*Failure](WithReason(ReasonInit, c.err))
		if !ok || *got != c.want {
			t.Errorf("%s: got %#v, want %#v", name, got, c.want)
		}
	}
}

func TestFailureOf(t *testing.T) {
	running := t.Context()
	ended, cancel := context.WithCancel(running)
	cancel()
	wrapped := fmt.Errorf("read state: %w", Failf(ReasonStateLocked, "locked"))
	interrupted := Failf(ReasonCancelled, "The apply was interrupted.")
	cancelled := Failure{ReasonCancelled, "The run was cancelled."}
	for name, c := range map[string]struct {
		ctx  context.Context
		err  error
		want Failure
	}{
		"a plain error":                      {running, errors.New("broken"), Failure{ReasonPlan, "broken"}},
		"a wrapped failure":                  {running, wrapped, Failure{ReasonStateLocked, "read state: locked"}},
		"a plain error after the end":        {ended, errors.New("broken"), cancelled},
		"a failure after the end":            {ended, wrapped, cancelled},
		"a cancellation keeps its own words": {ended, interrupted, *interrupted},
	} {
		if got := FailureOf(c.ctx, c.err, ReasonPlan); *got != c.want {
			t.Errorf("%s: got %#v, want %#v", name, *got, c.want)
		}
	}
}
