package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/publish"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
)

const (
	notChecked     = "Nothing was destroyed, because GitHub did not say whether the environment is still due"
	teardownRemedy = "Give the teardown the `backend-config` and `workspace` of its apply"
)

// tearDown spares an environment that is in use again, and clears the root's record once all of it is destroyed.
func (l lifetimes) tearDown(ctx context.Context, r *rootRun, isWhole bool, destroy func() error) error {
	record := l.recordOf(r)
	thread, err := l.records.Thread(ctx)
	if err != nil {
		return l.tearDownUnread(err, destroy)
	}
	entry, isRecorded := thread.Of(record.Location)
	if l.mustLookAgain() || (l.isClosing && isRecorded) {
		isSpared, err := l.spareIfInUse(ctx, r, thread)
		if isSpared || err != nil {
			return err
		}
	}
	if !isRecorded && thread.HasNamesake(record) {
		r.warn("The temporary environment of this name has another state, and stays. " + teardownRemedy + ".")
	}
	if err := destroy(); err != nil {
		return err
	}
	if isRecorded && isWhole {
		l.clear(ctx, r, record, entry)
	}
	return nil
}

// mustLookAgain reports whether nobody has asked for this teardown but a list or an event, which may be out of date.
// A closing counts only with expires-after, so that other workflows' teardowns do not depend on GitHub.
func (l lifetimes) mustLookAgain() bool {
	return l.isScheduled || (l.isClosing && l.lifetime != nil)
}

// tearDownUnread goes on without the records, unless they are all that keeps a live environment from this run.
func (l lifetimes) tearDownUnread(readErr error, destroy func() error) error {
	if l.mustLookAgain() {
		return change.Explain(notChecked, readErr, "Give the job `pull-requests: write`")
	}
	l.notices.Warnf("if the root is a temporary environment, its record stays, and `command: expired` lists it again: %v", readErr)
	return destroy()
}

// spareIfInUse stops the teardown of a state that was taken into use again since it was listed, or since its pull request was closed.
func (l lifetimes) spareIfInUse(ctx context.Context, r *rootRun, thread expiry.Thread) (bool, error) {
	record := l.recordOf(r)
	teardown, err := l.finder.Teardown(ctx, record, thread)
	if err != nil {
		return false, change.Explain(notChecked, err, "Give the job `pull-requests: write`")
	}
	teardown.Now = l.records.Now()
	user, err := teardown.KeptFor()
	switch {
	case errors.Is(err, expiry.ErrNotRecorded):
		return false, l.checkUnrecorded(r, thread.HasNamesake(record))
	case err != nil:
		return false, result.Failf(result.ReasonInput, "Nothing was destroyed: the environment's record does not say whether it is still due, since %v. "+
			"Apply the pull request again, or close it.", err)
	case user == 0:
		return false, nil
	}
	emptyPlan(r.draft)
	r.draft.Apply = &result.Apply{Spared: true}
	r.draft.Notes = append(r.draft.Notes, whySpared(record, thread, user))
	return true, nil
}

func whySpared(record expiry.Record, thread expiry.Thread, user int) string {
	if user != record.PullRequest {
		return report.SharedWith(record.Environment(), user)
	}
	entry, _ := thread.Of(record.Location)
	return report.Lifetime(entry.Record.Environment()) + " This run tears down only what is due."
}

// checkUnrecorded refuses a scheduled teardown that has found another state than the one that was listed.
// An empty state is no fault where the environment is gone: another job was quicker.
func (l lifetimes) checkUnrecorded(r *rootRun, hasNamesake bool) error {
	isGone := !r.draft.HasChanges() && !hasNamesake
	if isGone || !l.isScheduled {
		return nil
	}
	return result.Failf(result.ReasonInput, "Nothing was destroyed: a scheduled run tears down only what is due, and %v. "+
		"%s, and its `github-token`. To destroy this state all the same, start a run by hand.", expiry.ErrNotRecorded, teardownRemedy)
}

// clear only warns: a record that stays is listed again, and the next teardown finds nothing left and clears it.
func (l lifetimes) clear(ctx context.Context, r *rootRun, record expiry.Record, before expiry.Entry) {
	err := l.records.Clear(ctx, record.Scrubbed(r.secrets.Scrub), before)
	switch {
	case err == nil:
		r.draft.Notes = append(r.draft.Notes, "The temporary environment is torn down, and its record is cleared.")
	case errors.Is(err, publish.ErrRenewed):
		r.warn(fmt.Sprintf("The environment's record stays, since %v.", err))
	case change.LacksPermission(err):
		r.warn(fmt.Sprintf("The environment's record stays, so `command: expired` lists it again: %v. Give the job `pull-requests: write`.", err))
	default:
		r.warn(fmt.Sprintf("The environment's record stays, so `command: expired` lists it again: %v.", err))
	}
}
