package redact

import (
	"github.com/tfwarden/tfwarden/internal/access"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// planSurvey puts the changes of a plan before access.
type planSurvey struct {
	survey    access.Survey
	providers *plan.Providers
	inDoubt   bool // the provider configuration of some grant
}

// add leaves out what does nothing to the object itself: a move, an import, and a forget, after which it is still there.
func (s *planSurvey) add(c *plan.Change, before, after *value.Value) *access.Entry {
	switch c.Action {
	case result.NoOp, result.Forget:
		return nil
	case result.ForgetCreate:
		before = nil
	default:
	}
	provider := access.Provider(s.providers.Of(c))
	entry := s.survey.Add(access.Change{Type: c.Type, Before: before, After: after, Replaced: c.Action == result.Replace, Provider: provider})
	s.inDoubt = s.inDoubt || entry != nil && provider.InDoubt
	return entry
}

// settleDoubts lets unchanged resources show that a grant was there already. Call it once every change is added.
func (s *planSurvey) settleDoubts(changes []plan.Change) {
	if !s.inDoubt {
		return
	}
	for i := range changes {
		c := &changes[i]
		if c.Action == result.NoOp && s.providers.IsCopyOfOthers(c) {
			before, _ := c.Values()
			s.survey.Hold(access.Change{Type: c.Type, Before: before, Provider: access.Provider(s.providers.Of(c))})
		}
	}
}
