package redact

import (
	"github.com/tfwarden/tfwarden/internal/access"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// surveyChange leaves out what does nothing to the object itself: a move, an import, and a forget, after which it is still there.
func surveyChange(survey *access.Survey, c *plan.Change, before, after *value.Value) *access.Entry {
	switch c.Action {
	case result.NoOp, result.Forget:
		return nil
	case result.ForgetCreate:
		before = nil
	default:
	}
	return survey.Add(access.Change{Type: c.Type, Before: before, After: after, Replaced: c.Action == result.Replace})
}
